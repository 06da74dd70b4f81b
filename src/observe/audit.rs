//! What an audit record says of a tool call, in the Python server's terms.

use serde_json::{Value, json};

use crate::{
    bedrock::syntax,
    config::{Redactor, names_a_secret},
    model::{Language, Text, ToolCall, clip},
};

/// These hold a player's words or a file's text.
const UNRECORDED: [&str; 4] = ["fact", "content", "edits", "use_cache"];
const MAX_CHARACTERS: usize = 120;
/// Enough to see what a build was made of.
const MAX_PROGRAM_CHARACTERS: usize = 4000;
const MAX_ITEMS: usize = 40;
/// What follows these commands is speech.
const SPEECH: [&str; 5] = ["say", "me", "tell", "msg", "w"];

pub fn parameters(call: &ToolCall, redactor: &Redactor) -> Value {
    shortened("", &call.sendable_arguments(), redactor)
}

fn without_speech(command: &str) -> Option<String> {
    let parsed = syntax::parse(command)?;
    let unspoken = command.trim_end().strip_suffix(parsed.arguments.trim_end())?;
    SPEECH.contains(&parsed.root.as_str()).then(|| format!("{} …", unspoken.trim()))
}

fn shortened(name: &str, value: &Value, redactor: &Redactor) -> Value {
    match value {
        Value::String(words) => {
            let most = if name == "program" { MAX_PROGRAM_CHARACTERS } else { MAX_CHARACTERS };
            // Masking comes first, since half a secret would not be recognised.
            let unspoken = without_speech(words).filter(|_| name.starts_with("command"));
            redactor
                .redact(unspoken.as_ref().unwrap_or(words))
                .chars()
                .take(most)
                .collect::<String>()
                .into()
        }
        Value::Array(items) => {
            items.iter().take(MAX_ITEMS).map(|it| shortened(name, it, redactor)).collect()
        }
        Value::Object(fields) => {
            let recorded = fields
                .iter()
                .filter(|(name, _)| !UNRECORDED.contains(&name.as_str()))
                .take(MAX_ITEMS);
            recorded
                .map(|(name, it)| {
                    (
                        name,
                        if names_a_secret(name) {
                            json!("[REDACTED]")
                        } else {
                            shortened(name, it, redactor)
                        },
                    )
                })
                .collect()
        }
        other => other.clone(),
    }
}

pub fn is_outcome_unknown(error: &Text) -> bool {
    ["outcome-unknown", "addon-unanswered", "mcp-unanswered", "stopped"].contains(&&*error.key)
}

pub fn error_kind(error: &Text) -> &'static str {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| error.key.starts_with(it));
    match () {
        () if starts(&["stopped"]) => "CANCELLED",
        () if starts(&[
            "denied-",
            "call-",
            "approval-",
            "admin-only",
            "blocked",
            "inventory-own",
        ]) =>
        {
            "DENIED"
        }
        () if starts(&[
            "tool-unknown",
            "tool-bad",
            "script-bad",
            "batch-",
            "command-empty",
            "command-too",
            "command-line",
            "message-",
        ]) =>
        {
            "INVALID_ARGUMENT"
        }
        () if starts(&[
            "id-",
            "state-",
            "mend-",
            "build-problems",
            "build-too",
            "build-heights",
            "build-empty",
        ]) =>
        {
            "MODEL_RETRYABLE"
        }
        () if is_outcome_unknown(error) || starts(&["outcome-", "wiki-failed", "llm-"]) => {
            "TRANSIENT"
        }
        () if starts(&["turn-crashed"]) => "INTERNAL",
        () => "PERMANENT",
    }
}

/// Some errors quote a tool's output, and of those only the kind is kept.
pub fn failure_reason(error: &Text, language: Language) -> String {
    let quotes_output = ["verbatim", "tool-failed", "script-broken", "script-bad-arguments"]
        .contains(&&*error.key)
        || error.key.starts_with("workspace-")
        || error.key == "tool-bad-arguments";
    if quotes_output {
        error.key.replace("verbatim", "tool-error")
    } else {
        clip(&error.render(language), 200).into_owned()
    }
}

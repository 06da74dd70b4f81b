//! What an audit record says of a tool call, in the Python server's terms.

use chrono::{SecondsFormat, Utc};
use serde_json::{Value, json};

use crate::{
    config::names_a_secret,
    minecraft::syntax,
    model::{CommandLine, Failure, FailureKind, Language, ToolCall, clip},
};

/// These hold a player's words or a file's text.
const UNRECORDED: [&str; 4] = ["fact", "content", "edits", "use_cache"];
/// The characters of a string among a call's arguments in the audit.
const MAX_CHARACTERS: usize = 120;
/// The characters of a build's program in the audit.
const MAX_PROGRAM_CHARACTERS: usize = 4000;
/// The items of a list or an object among a call's arguments in the audit.
const MAX_ITEMS: usize = 40;
/// The characters of a failure's reason in the audit.
const MAX_REASON_CHARACTERS: usize = 200;
/// What follows these commands is speech.
const SPEECH: [&str; 5] = ["say", "me", "tell", "msg", "w"];

pub fn timestamp() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Micros, false)
}

pub fn parameters(call: &ToolCall) -> Value {
    shortened("", &call.sendable_arguments())
}

fn without_speech(command: &str) -> Option<String> {
    let parsed = syntax::parse(command)?;
    let unspoken = command.trim_end().strip_suffix(parsed.arguments.trim_end())?;
    SPEECH.contains(&parsed.root.as_str()).then(|| format!("{} …", unspoken.trim()))
}

fn shortened(name: &str, value: &Value) -> Value {
    match value {
        Value::String(words) => {
            let is_command = name.starts_with("command");
            let most = match name {
                "program" => MAX_PROGRAM_CHARACTERS,
                _ if is_command => CommandLine::MAX_BYTES,
                _ => MAX_CHARACTERS,
            };
            let unspoken = without_speech(words).filter(|_| is_command);
            unspoken.as_ref().unwrap_or(words).chars().take(most).collect::<String>().into()
        }
        Value::Array(items) => items.iter().take(MAX_ITEMS).map(|it| shortened(name, it)).collect(),
        Value::Object(fields) => {
            let recorded = fields.iter().filter(|(name, _)| !UNRECORDED.contains(&name.as_str()));
            let shown = |name, it| match names_a_secret(name) {
                true => json!("[REDACTED]"),
                false => shortened(name, it),
            };
            recorded.take(MAX_ITEMS).map(|(name, it)| (name, shown(name, it))).collect()
        }
        other => other.clone(),
    }
}

pub fn is_outcome_unknown(error: &Failure) -> bool {
    matches!(error.kind, FailureKind::OutcomeUnknown | FailureKind::Stopped)
}

/// The Python server's name for a kind of failure.
pub fn error_kind(error: &Failure) -> &'static str {
    use FailureKind::*;
    match error.kind {
        Stopped => "CANCELLED",
        Forbidden | Declined => "DENIED",
        Invalid | BadArguments | UnknownTool => "INVALID_ARGUMENT",
        Mendable | UnknownId => "MODEL_RETRYABLE",
        OutcomeUnknown | Unavailable => "TRANSIENT",
        Internal => "INTERNAL",
        _ => "PERMANENT",
    }
}

/// Some errors quote a tool's output, and of those only the message's name is kept.
pub fn failure_reason(error: &Failure, language: Language) -> String {
    use FailureKind::*;
    match error.kind {
        Reported | BrokenScript | BadArguments => error.text.key.replace("verbatim", "tool-error"),
        _ => clip(&error.render(language), MAX_REASON_CHARACTERS).into_owned(),
    }
}

/// A record is read later, in a language that is not known yet.
pub fn reason_in_both(error: &Failure) -> Value {
    json!({"en": failure_reason(error, Language::En), "zh": failure_reason(error, Language::Zh)})
}

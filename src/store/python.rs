//! The conversations that the Python server saved as files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::Value;

use super::{
    conversations::title_of,
    records::{History, Save, Turn},
};
use crate::{
    config::read_json,
    model::{Failure, Message, Reply, ToolCall, ToolResult, sealed},
};

const SUMMARY_MARK: &str = "[历史摘要]";

#[derive(Deserialize)]
struct PythonSave {
    player_name: Option<String>,
    conversation_id: Option<String>,
    title: Option<String>,
    provider: Option<String>,
    model: Option<String>,
    updated_at: Option<String>,
    messages: Vec<PythonMessage>,
}

#[derive(Deserialize)]
struct PythonMessage {
    kind: String,
    parts: Vec<Value>,
}

/// A save of the Python server, converted to our records.
pub struct SaveFile {
    pub path: PathBuf,
    pub about: Save,
    pub history: History,
}

impl SaveFile {
    fn stem(&self) -> &str {
        self.path.file_stem().and_then(|it| it.to_str()).unwrap_or_default()
    }

    /// The random digits that end a generated name, or else the whole name.
    pub fn id(&self) -> &str {
        let is_random = |end: &&str| end.len() == 8 && end.chars().all(|c| c.is_ascii_hexdigit());
        self.stem().rsplit('_').next().filter(is_random).unwrap_or(self.stem())
    }

    pub fn is_called(&self, id: &str) -> bool {
        id == self.stem() || id.eq_ignore_ascii_case(self.id())
    }
}

/// The saves whose owner is `wanted`, and each file that cannot be read, with the reason.
pub fn read_folder(
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
) -> (Vec<SaveFile>, Vec<(PathBuf, Failure)>) {
    let (mut saves, mut bad) = (Vec::new(), Vec::new());
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_json =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
    for path in paths.filter(is_json) {
        match read_json::<PythonSave>(&path) {
            Ok(Some(contents)) if contents.player_name.as_deref().is_some_and(&wanted) => {
                saves.push(convert(path, contents));
            }
            Ok(_) => {}
            Err(reason) => bad.push((path, reason)),
        }
    }
    (saves, bad)
}

fn convert(path: PathBuf, contents: PythonSave) -> SaveFile {
    let history = history_of(&contents.messages);
    let first_question = || match history.turns.first()?.messages.first()? {
        Message::User { text } => Some(text.clone()),
        _ => None,
    };
    let time = contents.updated_at.and_then(|it| it.parse::<chrono::NaiveDateTime>().ok());
    let time = time.and_then(|it| it.and_local_timezone(chrono::Local).earliest());
    let time = time.or_else(|| Some(path.metadata().and_then(|it| it.modified()).ok()?.into()));
    let about = Save {
        number: 0,
        at: time.map_or(0, |it| it.timestamp_micros()),
        title: title_of(&contents.title.or_else(first_question).unwrap_or_default()),
        conversation: contents.conversation_id.unwrap_or(super::DEFAULT_CONVERSATION.into()),
        model: [contents.provider, contents.model].map(Option::unwrap_or_default).join("/"),
        message_count: history.message_count(),
        digest: String::new(),
    };
    SaveFile { path, about, history }
}

fn history_of(entries: &[PythonMessage]) -> History {
    let (mut summary, mut turns) = (String::new(), Vec::<Vec<Message>>::new());
    for entry in entries {
        if entry.kind == "response" {
            turns.last_mut().into_iter().for_each(|turn| turn.push(reply_of(&entry.parts)));
            continue;
        }
        for part in &entry.parts {
            let text = words(&part["content"]);
            match (part["part_kind"].as_str(), turns.last_mut()) {
                (Some("user-prompt"), _) => match text.strip_prefix(SUMMARY_MARK) {
                    Some(rest) => {
                        summary = rest.split_once("\n---").map_or(rest, |it| it.1).trim().into()
                    }
                    None => turns.push(vec![Message::User { text }]),
                },
                (Some(kind @ ("tool-return" | "retry-prompt")), Some(turn)) => {
                    let (call_id, failed) = (words(&part["tool_call_id"]), kind == "retry-prompt");
                    turn.push(Message::Tool(ToolResult { call_id, text, failed }));
                }
                _ => {}
            }
        }
    }
    let turns = turns.iter().map(|turn| sealed(turn, "")).filter(|turn| !turn.is_empty());
    History { summary, turns: turns.map(|it| Turn { at: 0, messages: it.into() }).collect() }
}

fn reply_of(parts: &[Value]) -> Message {
    let of_kind = |kind: &'static str| parts.iter().filter(move |part| part["part_kind"] == kind);
    let call = |part: &Value| ToolCall {
        id: words(&part["tool_call_id"]),
        name: words(&part["tool_name"]),
        arguments: words(&part["args"]),
    };
    Message::Assistant(Reply {
        text: of_kind("text").map(|part| words(&part["content"])).collect(),
        calls: of_kind("tool-call").map(call).collect(),
        ..Reply::default()
    })
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;
    use serde_json::json;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn any_save_gives_turns_that_a_provider_takes(
            entries in fuzz::mutant(
                json!([
                    {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": "a"}]},
                    {"kind": "response", "parts": [{"part_kind": "tool-call", "tool_call_id": "1", "tool_name": "f", "args": {}}]},
                    {"kind": "request", "parts": [{"part_kind": "tool-return", "tool_call_id": "1", "content": "b"}]},
                    {"kind": "response", "parts": [{"part_kind": "text", "content": "c"}]},
                ]),
                include_str!("python.rs"),
            ),
        ) {
            for turn in history_of(&serde_json::from_value::<Vec<PythonMessage>>(entries).unwrap_or_default()).turns {
                let unanswered = turn.messages.iter().map(|message| match message {
                    Message::Assistant(reply) => reply.calls.len() as i32,
                    Message::Tool(_) => -1,
                    Message::User { .. } => 0,
                });
                assert!(unanswered.sum::<i32>() == 0 && matches!(turn.messages.last(), Some(Message::Assistant(_))));
            }
        }
    }
}

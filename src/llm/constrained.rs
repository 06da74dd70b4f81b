//! Tool calls for a model that cannot make them by itself. The server holds each reply to a schema
//! by which it is `{"<tool>": {<arguments>}}` or `{"say": "<words>"}`.

use serde_json::{Value, json};

use super::{
    Request,
    arguments::parse_loosely,
    wire::{items, string},
};
use crate::model::{Message, Reply, ToolCall, ToolSpec};

const RULE: &str =
    "Reply with one JSON object. {\"say\": \"…\"} talks to the player, and changes nothing.";
const SAY_OPENING: &str = "{\"say\":\"";
/// The bytes for which a reply under a schema may repeat one short piece.
const LOOP_BYTES: usize = 400;
/// The bytes for which a tool call under a schema may repeat one short piece.
const CALL_LOOP_BYTES: usize = 2000;

/// What a small model is shown and may do in one request.
#[derive(Default)]
pub struct SmallModelGuide {
    /// Each is a player's line, and the reply to it as JSON.
    pub examples: Vec<(&'static str, String)>,
    /// Offered tools that may not be called now. They stay in the prompt, which servers cache.
    pub withdrawn: Vec<String>,
    /// Words alone are no answer.
    pub must_call: bool,
    /// The question, to be said again after the newest result.
    pub reminder: Option<String>,
}

/// A request with its tools in the prompt, and its calls and results as plain messages.
pub struct ConstrainedRequest {
    pub system: String,
    pub messages: Vec<Message>,
    pub schema: Value,
}

impl ConstrainedRequest {
    pub fn of(request: &Request<'_>) -> Self {
        let unguided = SmallModelGuide::default();
        let guide = request.guide.unwrap_or(&unguided);
        let mut system = format!("{}\n{RULE}", request.system);
        if !request.tool_specs().is_empty() {
            system += " To act, name a tool:";
            system.extend(request.tool_specs().iter().map(|it| format!("\n{}", described(it))));
        }
        if !guide.examples.is_empty() {
            system += "\n\nExamples:";
            system.extend(guide.examples.iter().map(|(line, reply)| format!("\n{line}\n{reply}")));
        }

        let callable = request.tool_specs().iter().filter(|it| !guide.withdrawn.contains(&it.name));
        let mut choices: Vec<Value> = callable.map(|it| only(&it.name, &it.parameters)).collect();
        if !guide.must_call || choices.is_empty() {
            choices.push(only("say", &json!({"type": "string"})));
        }
        let mut messages = plain(request.messages);
        if let (Some(Message::User { text }), Some(question)) =
            (messages.last_mut(), &guide.reminder)
        {
            *text += &format!("\nI had said: {question}");
        }
        Self { system, messages, schema: json!({"anyOf": choices}) }
    }
}

fn only(key: &str, value: &Value) -> Value {
    json!({"type": "object", "properties": {key: value}, "required": [key], "additionalProperties": false})
}

fn described(tool: &ToolSpec) -> String {
    let argument = |(name, schema): (&String, &Value)| {
        let is_required = items(&tool.parameters["required"]).iter().any(|it| it == name);
        let notes = [
            schema.get("enum").map(Value::to_string),
            schema["description"].as_str().map(str::to_owned),
        ];
        let notes: String = notes.iter().flatten().map(|it| format!(": {it}")).collect();
        format!("{name}{}{notes}", if is_required { "" } else { "?" })
    };
    let arguments = tool.parameters["properties"].as_object().into_iter().flatten();
    let arguments: Vec<_> = arguments.map(argument).collect();
    format!("{}({}): {}", tool.name, arguments.join(", "), tool.description)
}

/// Some templates want the roles to alternate, so neighbours of one role are joined.
fn plain(messages: &[&Message]) -> Vec<Message> {
    let line = |message: &&Message| match message {
        Message::User { text } => text.clone(),
        Message::Tool(result) if result.failed => format!("That failed: {}", result.text),
        Message::Tool(result) => format!("Result: {}", result.text),
        Message::Assistant(reply) if reply.calls.is_empty() => {
            format!("{{\"say\": {}}}", json!(reply.text))
        }
        Message::Assistant(reply) => {
            let call =
                |it: &ToolCall| format!("{{{}: {}}}", json!(it.name), it.sendable_arguments());
            reply.calls.iter().map(call).collect::<Vec<_>>().join("\n")
        }
    };
    let is_reply = |message: &Message| matches!(message, Message::Assistant(_));
    let joined = |group: &[&Message]| {
        let text = group.iter().map(line).collect::<Vec<_>>().join("\n");
        match is_reply(group[0]) {
            true => Message::Assistant(Reply { text, ..Reply::default() }),
            false => Message::User { text },
        }
    };
    messages.chunk_by(|a, b| is_reply(a) == is_reply(b)).map(joined).collect()
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Opening,
    Saying,
    Said,
    Calling,
    /// The server has ignored the schema.
    Plain,
}

/// A reply under the schema as it streams in. The words of `say` are passed on as they come.
#[derive(Default)]
pub struct ConstrainedReply {
    raw: String,
    /// How much of `raw` has been dealt with.
    read: usize,
    /// How much of `SAY_OPENING` has come.
    matched: usize,
    stage: Stage,
}

impl ConstrainedReply {
    /// Returns the words that can be shown now.
    pub fn push(&mut self, chunk: &str) -> String {
        self.raw += chunk;
        while self.stage == Stage::Opening
            && let Some(c) = self.raw[self.read..].chars().next()
        {
            self.read += c.len_utf8();
            if SAY_OPENING[self.matched..].starts_with(c) {
                self.matched += 1;
                if self.matched == SAY_OPENING.len() {
                    self.stage = Stage::Saying;
                }
            } else if !c.is_whitespace() {
                self.stage = if self.matched == 0 { Stage::Plain } else { Stage::Calling };
                self.read = 0;
            }
        }
        match self.stage {
            Stage::Plain => {
                self.raw[std::mem::replace(&mut self.read, self.raw.len())..].to_owned()
            }
            Stage::Saying => self.words(),
            Stage::Opening | Stage::Said | Stage::Calling => String::new(),
        }
    }

    /// Decodes the string up to its end, or up to an escape that is not whole yet.
    fn words(&mut self) -> String {
        let (rest, mut end) = (&self.raw[self.read..], 0);
        loop {
            let length = match rest.as_bytes()[end..] {
                [] => break,
                [b'"', ..] => {
                    self.stage = Stage::Said;
                    break;
                }
                // The first half of a surrogate pair.
                [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
                [b'\\', b'u', ..] => 6,
                [b'\\', ..] => 2,
                _ => 1,
            };
            if end + length > rest.len() {
                break;
            }
            end += length;
        }
        let written = &rest[..rest.floor_char_boundary(end)];
        self.read += written.len();
        parse_loosely(&format!("\"{written}\""))
            .map_or_else(|| written.into(), |it| string(&it).into())
    }

    pub fn is_looping(&self) -> bool {
        let length = if self.stage == Stage::Calling { CALL_LOOP_BYTES } else { LOOP_BYTES };
        let Some(start) = self.raw.len().checked_sub(length) else { return false };
        let end = &self.raw.as_bytes()[start..];
        (1..=LOOP_BYTES / 4).any(|period| end[period..] == end[..length - period])
    }

    pub fn is_plain(&self) -> bool {
        self.stage == Stage::Plain
    }

    /// The reply's call, or else the text that could not be read as one.
    pub fn finish(self) -> (Option<ToolCall>, String) {
        if self.stage != Stage::Calling {
            return (None, String::new());
        }
        let reply = parse_loosely(&self.raw).unwrap_or_default();
        let only = reply.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
        match only.filter(|(_, arguments)| arguments.is_object()) {
            Some((name, arguments)) => {
                let (name, arguments) = (name.clone(), arguments.to_string());
                (Some(ToolCall { id: String::new(), name, arguments }), String::new())
            }
            None => (None, self.raw.trim().to_owned()),
        }
    }
}

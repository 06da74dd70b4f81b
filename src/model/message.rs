//! A conversation, in a form that belongs to no provider.

use std::{ops::AddAssign, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One entry of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum Message {
    User { text: String },
    Assistant(Reply),
    Tool(ToolResult),
}

impl Message {
    /// What the player wrote, without the note of who asks and when that goes before it.
    pub fn question(&self) -> Option<&str> {
        let Self::User { text } = self else { return None };
        let parts = text.split_once("\n\n").filter(|_| text.starts_with("I am "));
        Some(parts.map_or(text, |(_, question)| question))
    }
}

/// What the model said in answer to one request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
    /// On a turn's last reply: moderation has refused the turn, so no model is shown it again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_set_aside: bool,
}

/// Reasoning and other data that only the model which wrote it may be sent again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The provider, its wire API and the model.
    pub origin: String,
    pub data: Value,
}

/// A model's or a player's request to run a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON text as the model wrote it, which may be broken.
    pub arguments: String,
}

impl ToolCall {
    pub fn parsed_arguments(&self) -> serde_json::Result<Value> {
        match self.arguments.trim() {
            "" | "null" => Ok(Value::Object(Default::default())),
            json => serde_json::from_str(json).map(Value::Object),
        }
    }

    /// Providers refuse a history that holds broken arguments, so those go back as `{}`.
    pub fn sendable_arguments(&self) -> Value {
        self.parsed_arguments().unwrap_or_else(|_| Value::Object(Default::default()))
    }
}

/// What a tool call returned, as the model reads it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call_id: String,
    pub text: String,
    pub failed: bool,
}

/// A tool as the model reads about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON schema. It is shared, since added tools are copied for every turn.
    pub parameters: Arc<Value>,
}

impl ToolSpec {
    /// Providers take only these characters in a name, and only so many.
    pub fn safe_name(name: &str) -> String {
        name.chars()
            .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' })
            .take(64)
            .collect()
    }
}

/// Tokens spent. `input` includes both cache counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Usage {
    pub fn total(&self) -> u64 {
        self.input + self.output
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input += other.input;
        self.output += other.output;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
    }
}

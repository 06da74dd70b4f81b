//! What the wire APIs share: the request, and the reply as it is put together.

use serde::Serialize;
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use super::{ErrorKind, LlmError};
use crate::{
    config::Endpoint,
    model::{Event, Message, Replay, Reply, ToolCall, ToolSpec, Usage},
};

/// Far past any output limit. A server that sends more is not going to stop.
const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_CALLS: usize = 256;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub system: &'a str,
    pub messages: &'a [&'a Message],
    pub tools: &'a [ToolSpec],
}

impl Request<'_> {
    pub fn estimated_tokens(&self) -> u64 {
        let tool = |it: &ToolSpec| {
            estimate_tokens(&it.description) + estimate_tokens(&it.parameters.to_string()) + 16
        };
        estimate_tokens(self.system)
            + self.tools.iter().map(tool).sum::<u64>()
            + self.messages.iter().map(|it| it.estimated_tokens()).sum::<u64>()
    }
}

/// Errs high: three bytes are one Chinese character, and less than one token of English.
pub fn estimate_tokens(words: &str) -> u64 {
    words.len().div_ceil(3) as u64
}

impl Message {
    pub fn estimated_tokens(&self) -> u64 {
        4 + match self {
            Self::User { text } => estimate_tokens(text),
            Self::Assistant(reply) => reply.estimated_tokens(),
            Self::Tool(result) => estimate_tokens(&result.text),
        }
    }
}

impl Reply {
    fn estimated_tokens(&self) -> u64 {
        estimate_tokens(&self.text)
            + self.calls.iter().map(|call| estimate_tokens(&call.arguments) + 16).sum::<u64>()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Stop,
    /// The output limit cut the reply.
    Length,
    Refusal,
}

#[derive(Debug)]
pub struct Completion {
    pub reply: Reply,
    pub finish: Finish,
    pub usage: Usage,
}

/// What a server has shown that it cannot take.
#[derive(Clone, Copy, Default)]
pub struct Quirks {
    pub no_stream_options: bool,
    pub no_tools: bool,
    pub no_replay: bool,
}

impl Quirks {
    /// Whether the error names something that the next attempt can leave out.
    pub fn adapt_to(&mut self, error: &LlmError) -> bool {
        let quirk = match &error.detail {
            _ if error.kind != ErrorKind::Rejected => return false,
            said if said.contains("stream_options") || said.contains("include_usage") => {
                &mut self.no_stream_options
            }
            said if said.contains("does not support tools") => &mut self.no_tools,
            said if said.contains("bound to a different conversation")
                || said.contains("encrypted content") =>
            {
                &mut self.no_replay
            }
            _ => return false,
        };
        !std::mem::replace(quirk, true)
    }

    /// The quirks of the server, without those of one conversation.
    pub fn lasting(self) -> Self {
        Self { no_replay: false, ..self }
    }
}

/// One attempt at a request.
pub struct Call<'a> {
    pub endpoint: &'a Endpoint,
    pub model: &'a str,
    pub origin: &'a str,
    pub quirks: Quirks,
    pub request: Request<'a>,
}

impl<'a> Call<'a> {
    /// The body as it is sent. The tools are most of it, so they are written out with no copy.
    pub fn encode<T: Serialize>(
        &self,
        mut fields: Value,
        tool: fn(&'a ToolSpec) -> T,
    ) -> Result<Box<RawValue>, LlmError> {
        #[derive(Serialize)]
        struct Body<T> {
            #[serde(flatten)]
            fields: Value,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            tools: Vec<T>,
        }
        for (key, value) in &self.endpoint.extra_body {
            fields[key] = value.clone();
        }
        let ours = if fields.get("tools").is_some() { &[] } else { self.request.tools };
        to_raw_value(&Body { fields, tools: ours.iter().map(tool).collect() })
            .map_err(|error| LlmError::new(ErrorKind::Rejected, error))
    }

    /// The opaque data of a reply, if this very model wrote it.
    pub fn replay<'r>(&self, reply: &'r Reply) -> Option<&'r Value> {
        reply
            .replay
            .as_ref()
            .filter(|it| it.origin == self.origin && !self.quirks.no_replay)
            .map(|it| &it.data)
    }
}

/// Turns the events of one wire API into a reply. Every field of an event is optional.
pub trait Reader: Send {
    fn read(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), LlmError>;
}

#[derive(Default)]
pub struct Assembly {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub replay: Option<Value>,
    pub usage: Option<Usage>,
    /// Set by the stream's end marker.
    pub finish: Option<Finish>,
    /// Events that have not been passed on yet.
    pub news: Vec<Event>,
    /// Grows with every byte that the model writes, shown or not.
    pub progress: usize,
    text_ended: bool,
}

impl Assembly {
    pub fn say(&mut self, words: &str) {
        if !words.is_empty() {
            self.progress += words.len();
            self.text += words;
            self.news.push(Event::Text(words.to_owned()));
        }
    }

    pub fn think(&mut self, words: &str) {
        if !words.is_empty() {
            self.progress += words.len();
            self.news.push(Event::Reasoning(words.to_owned()));
        }
    }

    /// A tool call begins, and its arguments may take long.
    pub fn end_text(&mut self) {
        self.progress += 1;
        if !self.text.trim().is_empty() && !std::mem::replace(&mut self.text_ended, true) {
            self.news.push(Event::TextEnd);
        }
    }

    /// Whether a sentence can have reached a reader, after which a retry would repeat it.
    pub fn may_have_been_read(&self) -> bool {
        self.text_ended
            || self.text.len() > 200
            || self.text.trim_start().contains(['。', '！', '？', '.', '!', '?', '\n'])
    }

    pub fn check_size(&self) -> Result<(), LlmError> {
        if self.progress > MAX_REPLY_BYTES || self.calls.len() > MAX_CALLS {
            return Err(LlmError::new(ErrorKind::Runaway, "the reply is past every limit"));
        }
        Ok(())
    }

    /// Of a reply that was cut. Some APIs have told the input by then, and none the whole output.
    pub fn usage_so_far(&self, request: &Request<'_>) -> Usage {
        let told = self.usage.filter(|it| it.input > 0);
        let usage =
            told.unwrap_or_else(|| Usage { input: request.estimated_tokens(), ..Usage::default() });
        Usage { output: usage.output.max(self.progress.div_ceil(3) as u64), ..usage }
    }

    pub fn complete(self, origin: String, request: &Request<'_>) -> Completion {
        let usage =
            self.usage.filter(|it| it.total() > 0).unwrap_or_else(|| self.usage_so_far(request));
        let mut reply = Reply {
            text: self.text,
            calls: self.calls,
            replay: self.replay.map(|data| Replay { origin, data }),
        };
        let finish = self.finish.unwrap_or(Finish::Stop);
        if finish != Finish::Stop {
            // Its calls may be incomplete, so none of them runs.
            (reply.calls, reply.replay) = (Vec::new(), None);
        }
        Completion { reply, finish, usage }
    }

    /// The id that the server gave a new call, or one of ours if it gave none or one in use.
    pub fn call_id(&self, given: &Value) -> String {
        match string(given) {
            id if id.is_empty() || self.calls.iter().any(|call| call.id == id) => {
                format!("call_{}", uuid::Uuid::new_v4().simple())
            }
            id => id.to_owned(),
        }
    }
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// A count of tokens, small enough that sums of them cannot overflow.
pub fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default().min(u32::MAX.into())
}

/// Arguments come as JSON text, as an object, or not at all.
pub fn arguments(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(json) => json.clone(),
        other => other.to_string(),
    }
}

/// A name that every provider accepts in history, whatever a model made up.
pub fn safe_name(name: &str) -> String {
    ToolSpec::safe_name(if name.is_empty() { "unnamed" } else { name })
}

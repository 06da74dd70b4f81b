//! Puts a reply together from the pieces of a stream.

use serde_json::{Map, Value, json};

use super::{
    Completion, ErrorKind, Finish, LlmError, Request, arguments,
    constrained::ConstrainedReply,
    held_text::{self, HeldText},
    think::ThinkTags,
    wire::string,
};
use crate::model::{Event, Replay, Reply, ToolCall, ToolSpec, Usage};

/// Limit: the bytes of one reply. A server that sends more is not going to stop.
const MAX_REPLY_BYTES: usize = 1 << 20;
/// Limit: the tool calls of one reply.
const MAX_CALLS: usize = 256;

/// A reply that is still streaming in.
#[derive(Default)]
pub struct PartialReply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub replay: Option<Value>,
    /// The fields of a chat message that must be sent back with it.
    pub returned: Map<String, Value>,
    pub usage: Option<Usage>,
    /// Set by the stream's end marker.
    pub finish: Option<Finish>,
    /// Events that have not been passed on yet.
    pub events: Vec<Event>,
    /// Grows with every byte that the model writes, shown or not.
    pub progress: usize,
    /// A call had begun, which a limit may have cut.
    has_begun_call: bool,
    text_ended: bool,
    tags: ThinkTags,
    constrained: Option<ConstrainedReply>,
    held: HeldText,
}

impl PartialReply {
    pub fn new(starts_in_thought: bool, is_constrained: bool) -> Self {
        Self {
            tags: ThinkTags::new(starts_in_thought),
            constrained: is_constrained.then(ConstrainedReply::default),
            ..Self::default()
        }
    }

    /// Adds words that the API has marked as the answer.
    pub fn say(&mut self, words: &str) {
        self.progress += words.len();
        self.show(words);
    }

    pub fn think(&mut self, words: &str) {
        self.progress += words.len();
        self.show_thought(words);
    }

    /// Adds a model's raw text, which may hold thoughts and calls too.
    pub fn write(&mut self, words: &str) {
        self.progress += words.len();
        let mut tags = std::mem::take(&mut self.tags);
        tags.push(words, |piece, is_thought| self.sort(piece, is_thought));
        self.tags = tags;
    }

    fn sort(&mut self, piece: &str, is_thought: bool) {
        if is_thought {
            // Some templates leave out `<think>`, so what was held turns out to be a thought too.
            let thought = self.held.take() + piece;
            return self.show_thought(&thought);
        }
        let shown = match self.constrained.as_mut().map(|it| (it.push(piece), it.is_plain())) {
            Some((said, false)) => said,
            Some((plain, true)) => self.held.push(&plain),
            None => self.held.push(piece),
        };
        self.show(&shown);
    }

    fn show(&mut self, words: &str) {
        if !words.is_empty() {
            self.text += words;
            self.events.push(Event::Text(words.to_owned()));
        }
    }

    fn show_thought(&mut self, words: &str) {
        if !words.is_empty() {
            self.events.push(Event::Reasoning(words.to_owned()));
        }
    }

    /// A tool call begins, and its arguments may take long.
    pub fn begin_call(&mut self) {
        (self.progress, self.has_begun_call) = (self.progress + 1, true);
        if !self.text.trim().is_empty() && !std::mem::replace(&mut self.text_ended, true) {
            self.events.push(Event::TextEnd);
        }
    }

    /// Once the reply has finished, turns what was held back into calls or into text.
    pub fn release(&mut self, tools: &[ToolSpec]) {
        std::mem::take(&mut self.tags).finish(|piece, is_thought| self.sort(piece, is_thought));
        let (call, unread) = self.constrained.take().map(|it| it.finish()).unwrap_or_default();
        let held = self.held.take() + &unread;
        let (calls, prose) = match held_text::intended_calls(&self.text, &held, tools) {
            Some(act) => act,
            // Half a call is of no use to a reader.
            None if self.finish != Some(Finish::Stop)
                && (!unread.is_empty() || held_text::is_unfinished_call(&held)) =>
            {
                self.has_begun_call = true;
                return;
            }
            None => (Vec::from_iter(call), held),
        };
        self.show(prose.trim_end());
        // A server that has read the calls itself may have left their text in as well.
        if self.calls.is_empty() {
            self.calls.extend(calls.into_iter().map(|it| ToolCall { id: new_call_id(), ..it }));
        }
    }

    /// Whether a whole sentence can have reached a reader.
    pub fn may_have_been_read(&self) -> bool {
        self.text_ended
            || self.text.len() > 200
            || self.text.trim_start().contains(['。', '！', '？', '.', '!', '?', '\n'])
    }

    pub fn check_size(&self) -> Result<(), LlmError> {
        let is_looping = self.constrained.as_ref().is_some_and(ConstrainedReply::is_looping);
        if self.progress > MAX_REPLY_BYTES || self.calls.len() > MAX_CALLS || is_looping {
            return Err(LlmError::new(ErrorKind::Runaway, "the reply does not end"));
        }
        Ok(())
    }

    /// Estimates the usage of a cut reply. Some APIs have told the input by then, none the output.
    pub fn usage_so_far(&self, request: &Request<'_>) -> Usage {
        let told = self.usage.filter(|it| it.input > 0);
        let usage =
            told.unwrap_or_else(|| Usage { input: request.estimated_tokens(), ..Usage::default() });
        Usage { output: usage.output.max(self.progress.div_ceil(3) as u64), ..usage }
    }

    pub fn complete(self, origin: String, request: &Request<'_>) -> Completion {
        let usage =
            self.usage.filter(|it| it.total() > 0).unwrap_or_else(|| self.usage_so_far(request));
        let is_call_cut = self.has_begun_call || !self.calls.is_empty();
        let mut reply = Reply {
            text: self.text,
            calls: self.calls,
            replay: self.replay.map(|data| Replay { origin, data }),
            is_set_aside: false,
        };
        let finish = match self.finish.unwrap_or(Finish::Stop) {
            Finish::Length if is_call_cut => Finish::LengthInCall,
            other => other,
        };
        if finish != Finish::Stop {
            // Its calls may be incomplete, so none of them runs.
            (reply.calls, reply.replay) = (Vec::new(), None);
        }
        for call in &mut reply.calls {
            let any = json!({"type": "object"});
            let tool =
                request.tool_specs().iter().find(|it| it.name.eq_ignore_ascii_case(&call.name));
            let schema = tool.map_or(&any, |it| &it.parameters);
            if let Some(repaired) = arguments::repaired(&call.arguments, schema) {
                call.arguments = repaired;
            }
        }
        Completion { reply, finish, usage }
    }

    /// Adds a call that has begun, and returns it.
    pub fn add_call(&mut self, given_id: &Value, name: &str, arguments: String) -> &ToolCall {
        let call = ToolCall { id: self.call_id(given_id), name: name.to_owned(), arguments };
        self.calls.push(call);
        &self.calls[self.calls.len() - 1]
    }

    /// The id that the server gave a new call, or one of ours if it gave none or one in use.
    fn call_id(&self, given: &Value) -> String {
        match string(given) {
            id if id.is_empty() || self.calls.iter().any(|call| call.id == id) => new_call_id(),
            id => id.to_owned(),
        }
    }
}

fn new_call_id() -> String {
    format!("call_{}", uuid::Uuid::new_v4().simple())
}

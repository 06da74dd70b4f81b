//! Chat Completions: DeepSeek, Ollama and every compatible server.

use std::collections::HashMap;

use async_trait::async_trait;
use serde::Serialize;
use serde_json::{Map, Value, json, value::RawValue};

use super::{
    ErrorKind, Finish, LlmError,
    api::Api,
    think::ThinkTags,
    transport::{Events, Transport, library_events},
    wire::{Assembly, Call, Reader, arguments, count, items, safe_name, string},
};
use crate::{
    config::{Endpoint, Vendor},
    model::{Message, Reply, ToolCall, ToolSpec, Usage},
};

/// Reasoning goes back under the name that it came in.
const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];

struct Chat;

inventory::submit!(&Chat as &dyn Api);

#[async_trait]
impl Api for Chat {
    fn name(&self) -> &'static str {
        "Chat"
    }

    fn encode(&self, call: &Call<'_>) -> Result<Box<RawValue>, LlmError> {
        call.encode(body(call), tool)
    }

    async fn open(&self, transport: &Transport, body: Box<RawValue>) -> Result<Events, LlmError> {
        library_events(transport.openai.chat().create_stream_byot(body).await)
    }

    fn reader(&self, endpoint: &Endpoint) -> Box<dyn Reader> {
        Box::new(ChatReader::new(endpoint.starts_in_thought))
    }
}

pub fn body(call: &Call<'_>) -> Value {
    let (endpoint, request) = (call.endpoint, call.request);
    let history = request.messages.iter().map(|message| match message {
        Message::User { text } => json!({"role": "user", "content": text}),
        Message::Assistant(reply) => assistant(call, reply),
        Message::Tool(result) => {
            json!({"role": "tool", "tool_call_id": result.call_id, "content": result.text})
        }
    });
    let mut body = json!({"model": call.model, "stream": true});
    body["messages"] =
        [json!({"role": "system", "content": request.system})].into_iter().chain(history).collect();
    let is_openai = endpoint.vendor == Vendor::OpenAi && endpoint.official;
    body[if is_openai { "max_completion_tokens" } else { "max_tokens" }] =
        endpoint.max_tokens.into();
    if !call.quirks.no_stream_options {
        body["stream_options"] = json!({"include_usage": true});
    }
    match (endpoint.vendor, endpoint.reasoning_effort.as_deref()) {
        (Vendor::DeepSeek, None | Some("none")) => body["thinking"] = json!({"type": "disabled"}),
        (_, Some(effort)) => body["reasoning_effort"] = effort.into(),
        (Vendor::Ollama, None) => body["reasoning_effort"] = "none".into(),
        // On this route it takes tools only while it does not reason.
        (Vendor::OpenAi, None) if call.model.starts_with("gpt-6-luna") => {
            body["reasoning_effort"] = "none".into()
        }
        (_, None) => {}
    }
    body
}

pub fn tool(function: &ToolSpec) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "function")]
    struct Tool<'a> {
        function: &'a ToolSpec,
    }
    Tool { function }
}

fn assistant(call: &Call<'_>, reply: &Reply) -> Value {
    let replay = call.replay(reply).unwrap_or(&Value::Null);
    let mut message = json!({"role": "assistant", "content": reply.text});
    if call.endpoint.vendor == Vendor::DeepSeek || call.model.starts_with("deepseek") {
        // While thinking, it refuses any earlier message without the field.
        message["reasoning_content"] = "".into();
    }
    for (field, value) in replay["message"].as_object().into_iter().flatten() {
        message[field] = value.clone();
    }
    if !reply.calls.is_empty() {
        let calls = reply.calls.iter().map(|it| {
            let function = json!({"name": safe_name(&it.name), "arguments": it.sendable_arguments().to_string()});
            let mut entry = json!({"id": it.id, "type": "function", "function": function});
            if let Some(extra) = replay["calls"].get(&it.id) {
                entry["extra_content"] = extra.clone();
            }
            entry
        });
        message["tool_calls"] = calls.collect();
    }
    message
}

pub struct ChatReader {
    tags: ThinkTags,
    reasoning: Option<(&'static str, String)>,
    reasoning_details: Vec<Value>,
    message_extra: Option<Value>,
    call_extras: Map<String, Value>,
    /// From the server's `index` to the place in the list of calls.
    places: HashMap<u64, usize>,
    /// The id that the server gave each call, which ours may differ from.
    given_ids: Vec<String>,
}

impl ChatReader {
    pub fn new(starts_in_thought: bool) -> Self {
        Self {
            tags: ThinkTags::new(starts_in_thought),
            reasoning: None,
            reasoning_details: Vec::new(),
            message_extra: None,
            call_extras: Map::new(),
            places: HashMap::new(),
            given_ids: Vec::new(),
        }
    }

    fn read_fragment(&mut self, fragment: &Value, assembly: &mut Assembly) {
        let (index, id) = (fragment["index"].as_u64(), string(&fragment["id"]));
        let name = string(&fragment["function"]["name"]);
        let more = arguments(&fragment["function"]["arguments"]);
        let at_index = index.and_then(|index| self.places.get(&index).copied());
        let current = at_index.or(assembly.calls.len().checked_sub(1));
        // Servers repeat the name, repeat or renew the id, and reuse an index. A named fragment
        // opens a call unless it can only be more of the current one.
        let continues = |&place: &usize| {
            let call = &assembly.calls[place];
            let whole = || serde_json::from_str::<Value>(&call.arguments).is_ok();
            let same_call = || match id {
                "" => !whole() || more.is_empty(),
                id if id == self.given_ids[place] => !whole() || more.trim().is_empty(),
                _ => !call.arguments.is_empty() && !whole() && !more.is_empty(),
            };
            let same_index = at_index.is_some() || index.is_none();
            name.is_empty()
                || call.name.is_empty() && same_index
                || (name == call.name && same_index && same_call())
        };
        let place = current.filter(continues).unwrap_or_else(|| {
            assembly.end_text();
            assembly
                .calls
                .push(ToolCall { id: assembly.call_id(&fragment["id"]), ..ToolCall::default() });
            self.given_ids.push(id.to_owned());
            self.places.extend(index.map(|index| (index, assembly.calls.len() - 1)));
            assembly.calls.len() - 1
        });
        let call = &mut assembly.calls[place];
        if call.name.is_empty() {
            name.clone_into(&mut call.name);
            assembly.progress += name.len();
        }
        call.arguments += &more;
        assembly.progress += more.len();
        if let Some(extra) = fragment.get("extra_content") {
            self.call_extras.insert(call.id.clone(), extra.clone());
        }
    }

    fn replay(&self) -> Option<Value> {
        let mut message = Map::new();
        message.extend(
            self.reasoning
                .as_ref()
                .map(|(field, words)| ((*field).to_owned(), words.as_str().into())),
        );
        message.extend(self.message_extra.clone().map(|extra| ("extra_content".to_owned(), extra)));
        if !self.reasoning_details.is_empty() {
            message.insert("reasoning_details".into(), self.reasoning_details.clone().into());
        }
        (!message.is_empty() || !self.call_extras.is_empty())
            .then(|| json!({"message": message, "calls": self.call_extras}))
    }
}

impl Reader for ChatReader {
    fn read(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), LlmError> {
        if !event["error"].is_null() {
            return Err(LlmError::from_event(&event["error"]));
        }
        if let usage @ Value::Object(_) = &event["usage"] {
            let cached = count(&usage["prompt_tokens_details"]["cached_tokens"])
                .max(count(&usage["prompt_cache_hit_tokens"]));
            let (input, output) =
                (count(&usage["prompt_tokens"]), count(&usage["completion_tokens"]));
            assembly.usage = Some(Usage { input, output, cache_read: cached, cache_write: 0 });
        }
        let choice = &event["choices"][0];
        let whole = choice.get("delta").is_none() && choice["message"].is_object();
        let delta = &choice[if whole { "message" } else { "delta" }];

        if let Some(field) =
            REASONING_FIELDS.into_iter().find(|field| !string(&delta[field]).is_empty())
        {
            assembly.think(string(&delta[field]));
            self.reasoning.get_or_insert((field, String::new())).1 += string(&delta[field]);
        }
        for detail in items(&delta["reasoning_details"]) {
            assembly.progress += detail.to_string().len() / 8;
            self.reasoning_details.push(detail.clone());
        }
        if let Some(extra) = delta.get("extra_content") {
            self.message_extra = Some(extra.clone());
        }
        for words in [&delta["content"], &delta["refusal"]].into_iter().filter_map(Value::as_str) {
            self.tags.push(words, |piece, thought| sort(piece, thought, assembly));
        }
        for fragment in items(&delta["tool_calls"]) {
            self.read_fragment(fragment, assembly);
        }

        // Some servers say `stop` after tool calls, so the calls themselves decide what follows.
        assembly.finish = Some(match string(&choice["finish_reason"]) {
            "" if !whole => return Ok(()),
            "length" => Finish::Length,
            "content_filter" => Finish::Refusal,
            reason @ ("insufficient_system_resource" | "error") => {
                return Err(LlmError::new(ErrorKind::Overloaded, reason));
            }
            _ => assembly.finish.unwrap_or(Finish::Stop),
        });
        self.tags.finish(|piece, thought| sort(piece, thought, assembly));
        assembly.replay = self.replay();
        Ok(())
    }
}

fn sort(piece: &str, thought: bool, assembly: &mut Assembly) {
    if thought { assembly.think(piece) } else { assembly.say(piece) }
}

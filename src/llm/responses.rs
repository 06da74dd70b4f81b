//! OpenAI's Responses API.

use async_trait::async_trait;
use serde::Serialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    Finish, LlmError,
    api::Api,
    assembly::Assembly,
    transport::{Events, Transport, library_events},
    wire::{Call, Reader, arguments, count, items, safe_name, string},
};
use crate::{
    config::Secret,
    model::{Message, Reply, ToolCall, ToolSpec, Usage},
};

struct Responses;

inventory::submit!(&Responses as &dyn Api);

#[async_trait]
impl Api for Responses {
    fn name(&self) -> &'static str {
        "Responses"
    }

    fn encode(&self, call: &Call<'_>) -> Result<Box<RawValue>, LlmError> {
        call.encode(body(call), tool)
    }

    async fn open(&self, transport: &Transport, body: Box<RawValue>) -> Result<Events, LlmError> {
        library_events(transport.openai.responses().create_stream_byot(body).await)
    }

    fn reader(&self) -> Box<dyn Reader> {
        Box::<ResponsesReader>::default()
    }
}

pub fn tool(spec: &ToolSpec) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(tag = "type", rename = "function")]
    struct Tool<'a> {
        #[serde(flatten)]
        spec: &'a ToolSpec,
        strict: bool,
    }
    Tool { spec, strict: false }
}

pub fn body(call: &Call<'_>) -> Value {
    let request = call.request;
    let input = request.messages.iter().enumerate().flat_map(|(place, message)| match message {
        Message::User { text } => vec![json!({"role": "user", "content": text})],
        Message::Assistant(reply) => call.replay(place).map_or_else(|| output_items(reply), |it| items(it).to_vec()),
        Message::Tool(result) => vec![json!({"type": "function_call_output", "call_id": result.call_id, "output": result.text})],
    });
    let cache_key = &Secret::fingerprint(request.system)[..16];
    let mut body = json!({
        "model": call.model,
        "stream": true,
        // Otherwise OpenAI keeps the players' chat.
        "store": false,
        "instructions": request.system,
        "max_output_tokens": call.output_limit,
        "prompt_cache_key": cache_key,
    });
    body["input"] = input.collect();
    if let Some(reasoning) = reasoning(call) {
        body["reasoning"] = reasoning;
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    body
}

fn reasoning(call: &Call<'_>) -> Option<Value> {
    let effort = call.effort().filter(|_| !call.shape.never_reasons)?;
    Some(match call.endpoint.reasoning_effort.as_deref() {
        None | Some("none") => json!({"effort": effort}),
        Some(_) => json!({"effort": effort, "summary": "auto"}),
    })
}

fn output_items(reply: &Reply) -> Vec<Value> {
    let message = (!reply.text.is_empty()).then(|| {
        json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply.text}]})
    });
    let calls = reply.calls.iter().map(|it| {
        json!({"type": "function_call", "call_id": it.id, "name": safe_name(&it.name), "arguments": it.sendable_arguments().to_string()})
    });
    message.into_iter().chain(calls).collect()
}

#[derive(Default)]
pub struct ResponsesReader {
    output: Vec<Value>,
    /// Whether deltas have already brought the text of the current message.
    text_streamed: bool,
}

impl ResponsesReader {
    fn read_item(&mut self, item: &Value, assembly: &mut Assembly) {
        let mut item = item.clone();
        match string(&item["type"]) {
            "function_call" => {
                let (id, name) =
                    (assembly.call_id(&item["call_id"]), string(&item["name"]).to_owned());
                let call = ToolCall { id, name, arguments: arguments(&item["arguments"]) };
                item["call_id"] = call.id.as_str().into();
                item["name"] = safe_name(&call.name).into();
                if serde_json::from_str::<Value>(string(&item["arguments"])).is_err() {
                    item["arguments"] = call.sendable_arguments().to_string().into();
                }
                assembly.calls.push(call);
            }
            "message" if !std::mem::take(&mut self.text_streamed) => {
                for part in items(&item["content"]) {
                    assembly.say(part["text"].as_str().unwrap_or(string(&part["refusal"])));
                }
            }
            _ => {}
        }
        assembly.progress += 64;
        self.output.push(item);
    }

    fn read_end(&mut self, response: &Value, incomplete: bool, assembly: &mut Assembly) {
        if self.output.is_empty() {
            items(&response["output"]).iter().for_each(|item| self.read_item(item, assembly));
        }
        let (usage, cache) = (&response["usage"], &response["usage"]["input_tokens_details"]);
        assembly.usage = Some(Usage {
            input: count(&usage["input_tokens"]),
            output: count(&usage["output_tokens"]),
            cache_read: count(&cache["cached_tokens"]),
            cache_write: count(&cache["cache_write_tokens"]),
        });
        assembly.finish = Some(match string(&response["incomplete_details"]["reason"]) {
            "content_filter" => Finish::Refusal,
            _ if incomplete => Finish::Length,
            _ => Finish::Stop,
        });
        // Items that do not hold the whole reply cannot stand for it.
        if !self.text_streamed && !self.output.is_empty() {
            assembly.replay = Some(self.output.clone().into());
        }
    }
}

impl Reader for ResponsesReader {
    fn read(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), LlmError> {
        let delta = string(&event["delta"]);
        match string(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => {
                self.text_streamed = true;
                assembly.say(delta);
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                assembly.think(delta)
            }
            "response.function_call_arguments.delta" => assembly.progress += delta.len(),
            "response.output_item.added" => match string(&event["item"]["type"]) {
                "function_call" => assembly.begin_call(),
                "message" if !assembly.text.is_empty() => assembly.say("\n"),
                _ => {}
            },
            "response.output_item.done" if event["item"].is_object() => {
                self.read_item(&event["item"], assembly)
            }
            "response.completed" => self.read_end(&event["response"], false, assembly),
            "response.incomplete" => self.read_end(&event["response"], true, assembly),
            "response.failed" => return Err(LlmError::from_event(&event["response"]["error"])),
            "error" => return Err(LlmError::from_event(event)),
            "" if !event["error"].is_null() => return Err(LlmError::from_event(&event["error"])),
            "" if event["output"].is_array() => {
                self.read_end(event, event["status"] == "incomplete", assembly)
            }
            _ => {}
        }
        Ok(())
    }
}

//! The JSON of Google's Agent Development Kit. Its client refuses any key that it does not know.

use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::auth::ApiError;
use crate::store::{AppEvent, AppEventKind, AppSession, StateMap};

pub fn seconds(stamp: i64) -> f64 {
    stamp as f64 / 1e6
}

/// A session without its events.
pub fn session(app: &str, about: &AppSession, state: StateMap) -> Value {
    json!({"id": about.id, "appName": app, "userId": about.player, "state": state, "lastUpdateTime": seconds(about.updated)})
}

pub fn event(app: &str, entry: &AppEvent) -> Value {
    let actions = json!({"stateDelta": {}, "artifactDelta": {}, "requestedAuthConfigs": {}, "requestedToolConfirmations": {}});
    let mut event = json!({"id": entry.id, "invocationId": entry.invocation, "author": app, "timestamp": seconds(entry.at), "actions": actions});
    let content = |role: &str, parts: Value| json!({"role": role, "parts": parts});
    match &entry.what {
        AppEventKind::Asked { text, state } => {
            event["author"] = "user".into();
            event["actions"]["stateDelta"] = state.clone().into();
            if let Some(text) = text {
                event["content"] = content("user", json!([{"text": text}]));
            }
        }
        AppEventKind::Replied { text, calls, usage } => {
            let words = (!text.is_empty() || calls.is_empty()).then(|| json!({"text": text}));
            let calls = calls.iter().map(|it| json!({"functionCall": {"id": it.id, "name": it.name, "args": it.sendable_arguments()}}));
            event["content"] = content("model", words.into_iter().chain(calls).collect());
            if let Some(usage) = usage {
                event["finishReason"] = "STOP".into();
                event["usageMetadata"] = json!({"promptTokenCount": usage.input, "candidatesTokenCount": usage.output, "totalTokenCount": usage.total()});
            }
        }
        AppEventKind::Result { tool, result } => {
            let response = json!({(if result.failed { "error" } else { "result" }): result.text});
            let part = json!({"id": result.call_id, "name": tool, "response": response});
            event["content"] = content("user", json!([{"functionResponse": part}]));
        }
        AppEventKind::Failed { code, message } => {
            (event["errorCode"], event["errorMessage"]) = (json!(code), json!(message))
        }
        AppEventKind::Compacted { from, until, summary } => {
            event["author"] = "user".into();
            let compacted = content("model", json!([{"text": summary}]));
            event["actions"]["compaction"] = json!({"startTimestamp": seconds(*from), "endTimestamp": seconds(*until), "compactedContent": compacted});
        }
        AppEventKind::Imported(own) => {
            let fields = own.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
            fields.for_each(|(key, it)| event[camel(key)] = it.clone());
        }
    }
    event
}

fn camel(key: &str) -> String {
    let mut words = key.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    camel
}

/// The text parts of a content or a message, joined.
pub fn text_of(content: &Value) -> String {
    let parts = content["parts"].as_array().into_iter().flatten();
    parts.filter_map(|it| it["text"].as_str()).collect::<Vec<_>>().join("\n")
}

/// A request's body, whose keys may be in camelCase or snake_case.
pub struct Body(pub StateMap);

impl Body {
    pub fn parse(bytes: &[u8]) -> Result<Self, ApiError> {
        let body: Option<StateMap> =
            if bytes.trim_ascii().is_empty() { Ok(None) } else { serde_json::from_slice(bytes) }
                .map_err(|error| invalid("json_invalid", None, &error.to_string()))?;
        Ok(Self(body.unwrap_or_default()))
    }

    pub fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, ApiError> {
        let value = self.0.iter().find(|(key, value)| camel(key) == name && !value.is_null());
        let parsed = value.map(|(_, it)| T::deserialize(it)).transpose();
        parsed.map_err(|error| invalid("value_error", Some(name), &error.to_string()))
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, ApiError> {
        self.optional(name)?.ok_or_else(|| invalid("missing", Some(name), "Field required"))
    }
}

fn invalid(kind: &str, field: Option<&str>, message: &str) -> ApiError {
    let place: Vec<&str> = ["body"].into_iter().chain(field).collect();
    let detail = json!([{"type": kind, "loc": place, "msg": message}]);
    ApiError(StatusCode::UNPROCESSABLE_ENTITY, detail)
}

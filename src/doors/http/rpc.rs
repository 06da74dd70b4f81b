//! A2A's JSON-RPC, and event streams.

use std::convert::Infallible;

use axum::{
    http::StatusCode,
    response::{
        IntoResponse, Response,
        sse::{Event, KeepAlive, Sse},
    },
};
use futures_util::{Stream, StreamExt};
use serde_json::{Value, json};

use super::auth::ApiError;

pub const INVALID_PARAMS: i32 = -32602;
pub const UNKNOWN_METHOD: i32 = -32601;
const INTERNAL: i32 = -32603;

/// A JSON-RPC request.
pub struct Request {
    /// Null for a notification.
    pub id: Value,
    pub method: String,
    pub params: Value,
}

impl Request {
    /// The error is the answer to send.
    pub fn parse(bytes: &[u8]) -> Result<Self, Value> {
        let mut message: Value = serde_json::from_slice(bytes)
            .map_err(|_| RpcError::new(-32700, "Parse error").answer_to(&Value::Null))?;
        let mut take = |key: &str| message.get_mut(key).map(Value::take).unwrap_or_default();
        match (take("jsonrpc"), take("id"), take("method"), take("params")) {
            (version, id, Value::String(method), params) if version == "2.0" => {
                Ok(Self { id, method, params })
            }
            (_, id, ..) => Err(RpcError::new(-32600, "Invalid request").answer_to(&id)),
        }
    }
}

pub fn result(id: &Value, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

/// A JSON-RPC error: its code and its message.
pub struct RpcError(i32, String);

impl RpcError {
    pub fn new(code: i32, message: impl ToString) -> Self {
        Self(code, message.to_string())
    }

    pub fn answer_to(&self, id: &Value) -> Value {
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": self.0, "message": self.1}})
    }
}

impl From<ApiError> for RpcError {
    fn from(error: ApiError) -> Self {
        let code = if error.0 == StatusCode::BAD_REQUEST { INVALID_PARAMS } else { INTERNAL };
        Self(code, error.words())
    }
}

/// The comments between frames keep proxies from hanging up during a long build.
pub fn event_stream(frames: impl Stream<Item = Value> + Send + 'static) -> Response {
    Sse::new(frames.map(|frame| Ok::<_, Infallible>(Event::default().data(frame.to_string()))))
        .keep_alive(KeepAlive::default())
        .into_response()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn any_body_is_a_request_or_gets_an_error(
            body in fuzz::mutant(json!({"jsonrpc": "2.0", "id": 1, "method": "a", "params": {}}), include_str!("rpc.rs")),
        ) {
            match Request::parse(body.to_string().as_bytes()) {
                Ok(request) => assert_eq!(body["method"], request.method),
                Err(answer) => assert!(answer["error"]["code"].is_i64()),
            }
        }
    }
}

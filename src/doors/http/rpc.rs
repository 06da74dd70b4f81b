//! A2A's JSON-RPC, and event streams.

use std::convert::Infallible;

use axum::response::{
    IntoResponse, Response,
    sse::{Event, KeepAlive, Sse},
};
use futures_util::{Stream, StreamExt, stream};
use serde_json::{Value, json};

use super::run::{Run, Update};

pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL: i32 = -32603;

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
            .map_err(|_| error(&Value::Null, -32700, "Parse error"))?;
        let mut take = |key: &str| message.get_mut(key).map(Value::take).unwrap_or_default();
        match (take("jsonrpc"), take("id"), take("method"), take("params")) {
            (version, id, Value::String(method), params) if version == "2.0" => {
                Ok(Self { id, method, params })
            }
            (_, id, ..) => Err(error(&id, -32600, "Invalid request")),
        }
    }

    pub fn unknown(&self) -> Value {
        error(&self.id, -32601, "Method not found")
    }
}

pub fn result(id: &Value, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

pub fn error(id: &Value, code: i32, message: impl ToString) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message.to_string()}})
}

pub fn updates(mut run: Run) -> impl Stream<Item = Update> {
    stream::poll_fn(move |context| run.poll_recv(context))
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

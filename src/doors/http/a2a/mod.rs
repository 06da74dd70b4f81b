//! A2A: the agent's card, and its JSON-RPC methods in versions 1.0 and 0.3.

mod tasks;
mod version;

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use super::{
    adk::text_of,
    apps::{Apps, default_app},
    auth::{ApiError, Caller, header},
    listener::HttpConnection,
    rest::description,
    rpc::{self, INVALID_PARAMS, Request, RpcError, event_stream, result},
};
use crate::model::{PlayerName, text};
use tasks::Task;
use version::Version;

pub use tasks::Tasks;

const NOT_CANCELABLE: i32 = -32002;
const NO_PUSH: i32 = -32003;
const UNSUPPORTED: i32 = -32004;
const CONTENT_TYPE: i32 = -32005;
const BAD_VERSION: i32 = -32009;

/// The tasks on one page of A2A's `ListTasks`.
const MAX_PAGE_SIZE: u64 = 100;

pub fn routes() -> Router<Arc<Apps>> {
    Router::new()
        .route("/.well-known/agent-card.json", get(card))
        .route("/", post(handle).get(async || axum::response::Redirect::to("/dashboard/")))
}

async fn card(
    apps: State<Arc<Apps>>,
    connection: Extension<Arc<HttpConnection>>,
    headers: HeaderMap,
) -> Json<Value> {
    let is_encrypted =
        connection.is_encrypted || header(&headers, "x-forwarded-proto") == Some("https");
    let scheme = if is_encrypted { "https" } else { "http" };
    let url = format!("{scheme}://{}/", header(&headers, "host").unwrap_or("localhost"));
    let app = default_app(&apps.config());
    Json(json!({
        "name": app, "description": description(app), "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "url": url, "preferredTransport": "JSONRPC", "protocolVersion": "0.3.0",
        "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}, "security": [{"bearer": []}],
        "capabilities": {"streaming": true}, "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
        "skills": [{"id": app, "name": app, "description": description(app), "tags": ["minecraft"]}],
    }))
}

async fn handle(
    apps: State<Arc<Apps>>,
    caller: Caller,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, ApiError> {
    caller.may_act_as(apps.default_for(&caller), caller.user().map_or("", String::as_str))?;
    let request = match Request::parse(&body) {
        Ok(request) => request,
        Err(answer) => return Ok(Json(answer).into_response()),
    };
    let allows_v1 = header(&headers, "a2a-version").is_some_and(|it| it.starts_with("1."));
    let answer = dispatch(&apps, &caller, &request, allows_v1).await;
    Ok(answer.unwrap_or_else(|error| Json(error.answer_to(&request.id)).into_response()))
}

async fn dispatch(
    apps: &Apps,
    caller: &Caller,
    request: &Request,
    allows_v1: bool,
) -> Result<Response, RpcError> {
    let Request { id, method, params } = request;
    let version = if method.starts_with(char::is_uppercase) { Version::V1 } else { Version::V03 };
    let task = || apps.tasks.find(params["id"].as_str().unwrap_or_default(), caller);
    let unfinished = |code| match task()? {
        task if task.borrow().is_over() => Err(RpcError::new(code, text!("a2a-over"))),
        task => Ok(task),
    };
    let answer = match method.as_str() {
        "SendMessage"
        | "SendStreamingMessage"
        | "GetTask"
        | "CancelTask"
        | "SubscribeToTask"
        | "ListTasks"
            if !allows_v1 =>
        {
            return Err(RpcError::new(BAD_VERSION, text!("a2a-version")));
        }
        "SendMessage" | "message/send" => {
            let (mut task, options) = (send(apps, caller, params).await?, &params["configuration"]);
            if options["returnImmediately"] != true && options["blocking"] != false {
                let _ = task.wait_for(Task::is_over).await;
            }
            version.wrapped("task", version.task(&task.borrow()))
        }
        "SendStreamingMessage" | "message/stream" => {
            return Ok(follow(send(apps, caller, params).await?, version, id.clone()));
        }
        "SubscribeToTask" | "tasks/resubscribe" => {
            return Ok(follow(unfinished(UNSUPPORTED)?, version, id.clone()));
        }
        "GetTask" | "tasks/get" | "CancelTask" | "tasks/cancel" if !params["id"].is_string() => {
            return Err(RpcError::new(INVALID_PARAMS, text!("a2a-unknown-task")));
        }
        "GetTask" | "tasks/get" => version.task(&task()?.borrow()),
        "CancelTask" | "tasks/cancel" => {
            let mut task = unfinished(NOT_CANCELABLE)?;
            task.borrow().cancel.cancel();
            let _ = task.wait_for(Task::is_over).await;
            version.task(&task.borrow())
        }
        "ListTasks" => list(apps, caller, params),
        other if other.contains("PushNotification") || other.contains("pushNotification") => {
            return Err(RpcError::new(NO_PUSH, text!("a2a-unsupported")));
        }
        "GetExtendedAgentCard" | "agent/getAuthenticatedExtendedCard" => {
            return Err(RpcError::new(UNSUPPORTED, text!("a2a-unsupported")));
        }
        _ => return Err(RpcError::new(rpc::UNKNOWN_METHOD, "Method not found")),
    };
    Ok(Json(result(id, answer)).into_response())
}

async fn send(
    apps: &Apps,
    caller: &Caller,
    params: &Value,
) -> Result<watch::Receiver<Task>, RpcError> {
    let message = &params["message"];
    let parts = message["parts"]
        .as_array()
        .ok_or_else(|| RpcError::new(INVALID_PARAMS, text!("a2a-no-message")))?;
    if parts.iter().any(|it| !it["text"].is_string()) {
        return Err(RpcError::new(CONTENT_TYPE, text!("a2a-text-only")));
    }
    let given = |key: &str| message[key].as_str().filter(|it| !it.is_empty());
    let context =
        given("contextId").map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned);
    given("taskId").map(|id| apps.tasks.find(id, caller)).transpose()?;
    let user = caller.user().cloned().unwrap_or_else(|| user_of(&context));
    let question = text_of(message);
    let session = apps.session(caller, apps.default_for(caller), &user, &context).await?;
    let run = apps.ask(&session, &question, Default::default()).await?;
    let task = Task::new(context, user, given("messageId").unwrap_or_default(), &question);
    Ok(apps.tasks.start(task, run))
}

/// ADK's name for the user of a context, or a digest where that is too long for a user's id.
fn user_of(context: &str) -> String {
    let digest = || format!("A2A_USER_{}", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(context)));
    PlayerName::new(&format!("A2A_USER_{context}")).map_or_else(digest, |it| it.to_string())
}

/// A task outlives its stream, so that a caller can join it again.
fn follow(mut task: watch::Receiver<Task>, version: Version, id: Value) -> Response {
    let opening = version.opening(&task.borrow());
    let closing = async move {
        let _ = task.wait_for(Task::is_over).await;
        stream::iter(version.closing(&task.borrow()))
    };
    let frames = stream::iter(opening).chain(stream::once(closing).flatten());
    event_stream(frames.map(move |frame| result(&id, frame)))
}

fn list(apps: &Apps, caller: &Caller, params: &Value) -> Value {
    let mut tasks: Vec<Value> =
        apps.tasks.all(caller).iter().map(|it| Version::V1.task(&it.borrow())).collect();
    let wanted = |task: &Value, filter: &str, own: &str| {
        params.get(filter).is_none_or(|it| *it == "" || task.pointer(own) == Some(it))
    };
    tasks.retain(|it| {
        wanted(it, "contextId", "/contextId") && wanted(it, "status", "/status/state")
    });
    let size = params["pageSize"].as_u64().unwrap_or(50).clamp(1, MAX_PAGE_SIZE) as usize;
    let start =
        params["pageToken"].as_str().and_then(|it| it.parse().ok()).unwrap_or(0).min(tasks.len());
    let end = (start + size).min(tasks.len());
    let next = if end < tasks.len() { end.to_string() } else { String::new() };
    json!({"tasks": tasks[start..end], "nextPageToken": next, "pageSize": size, "totalSize": tasks.len()})
}

//! A2A: the agent's card, and its JSON-RPC methods in the spellings of 1.0 and of 0.3.

mod spelling;
mod tasks;

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    body::Bytes,
    extract::State as Shared,
    http::{HeaderMap, StatusCode},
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
    auth::{Caller, header},
    listener::Visit,
    rest::description,
    rpc::{self, INVALID_PARAMS, Request, event_stream, result},
};
use crate::model::{PlayerName, text};
use spelling::Spelling;
use tasks::Task;

pub use tasks::Tasks;

const UNKNOWN_TASK: i32 = -32001;
const NOT_CANCELABLE: i32 = -32002;
const NO_PUSH: i32 = -32003;
const UNSUPPORTED: i32 = -32004;
const CONTENT_TYPE: i32 = -32005;
const VERSION: i32 = -32009;

type LoginError = (i32, String);

fn refusal(code: i32, reason: impl ToString) -> LoginError {
    (code, reason.to_string())
}

pub fn routes() -> Router<Arc<Apps>> {
    Router::new()
        .route("/.well-known/agent-card.json", get(card))
        .route("/", post(handle).get(async || axum::response::Redirect::to("/dashboard/")))
}

async fn card(
    Shared(apps): Shared<Arc<Apps>>,
    Extension(visit): Extension<Arc<Visit>>,
    headers: HeaderMap,
) -> Json<Value> {
    let is_encrypted = visit.is_encrypted || header(&headers, "x-forwarded-proto") == Some("https");
    let scheme = if is_encrypted { "https" } else { "http" };
    let (url, app) = (
        format!("{scheme}://{}/", header(&headers, "host").unwrap_or("localhost")),
        default_app(apps.config()),
    );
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
    Shared(apps): Shared<Arc<Apps>>,
    caller: Caller,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if let Err(problem) =
        caller.may_act_as(apps.default_for(&caller), caller.user().map_or("", String::as_str))
    {
        return problem.into_response();
    }
    match Request::parse(&body) {
        Ok(request) => {
            let answer = dispatch(
                &apps,
                &caller,
                &request,
                header(&headers, "a2a-version").unwrap_or("0.3"),
            )
            .await;
            answer.unwrap_or_else(|(code, message)| {
                Json(rpc::error(&request.id, code, message)).into_response()
            })
        }
        Err(error) => Json(error).into_response(),
    }
}

async fn dispatch(
    apps: &Apps,
    caller: &Caller,
    request: &Request,
    version: &str,
) -> Result<Response, LoginError> {
    let Request { id, method, params } = request;
    let spelling =
        if method.starts_with(char::is_uppercase) { Spelling::V1 } else { Spelling::V03 };
    let task = || {
        apps.tasks
            .find(params["id"].as_str().unwrap_or_default(), caller)
            .ok_or_else(|| refusal(UNKNOWN_TASK, text!("a2a-unknown-task")))
    };
    let is_known = [
        "SendMessage",
        "SendStreamingMessage",
        "GetTask",
        "CancelTask",
        "SubscribeToTask",
        "ListTasks",
    ]
    .contains(&method.as_str());
    let answer = match method.as_str() {
        _ if is_known && !version.starts_with("1.") => {
            return Err(refusal(VERSION, text!("a2a-version")));
        }
        "SendMessage" | "message/send" => {
            let (mut task, options) = (send(apps, caller, params).await?, &params["configuration"]);
            if options["returnImmediately"] != true && options["blocking"] != false {
                let _ = task.wait_for(Task::is_over).await;
            }
            spelling.wrapped("task", spelling.task(&task.borrow()))
        }
        "SendStreamingMessage" | "message/stream" => {
            return Ok(follow(send(apps, caller, params).await?, spelling, id.clone()));
        }
        "SubscribeToTask" | "tasks/resubscribe" if task()?.borrow().is_over() => {
            return Err(refusal(UNSUPPORTED, text!("a2a-over")));
        }
        "SubscribeToTask" | "tasks/resubscribe" => {
            return Ok(follow(task()?, spelling, id.clone()));
        }
        "GetTask" | "tasks/get" | "CancelTask" | "tasks/cancel" if !params["id"].is_string() => {
            return Err(refusal(INVALID_PARAMS, text!("a2a-unknown-task")));
        }
        "GetTask" | "tasks/get" => spelling.task(&task()?.borrow()),
        "CancelTask" | "tasks/cancel" if task()?.borrow().is_over() => {
            return Err(refusal(NOT_CANCELABLE, text!("a2a-over")));
        }
        "CancelTask" | "tasks/cancel" => {
            let mut task = task()?;
            task.borrow().cancel.cancel();
            let _ = task.wait_for(Task::is_over).await;
            spelling.task(&task.borrow())
        }
        "ListTasks" => list(apps, caller, params),
        other if other.contains("PushNotification") || other.contains("pushNotification") => {
            return Err(refusal(NO_PUSH, text!("a2a-unsupported")));
        }
        "GetExtendedAgentCard" | "agent/getAuthenticatedExtendedCard" => {
            return Err(refusal(UNSUPPORTED, text!("a2a-unsupported")));
        }
        _ => return Ok(Json(request.unknown()).into_response()),
    };
    Ok(Json(result(id, answer)).into_response())
}

async fn send(
    apps: &Apps,
    caller: &Caller,
    params: &Value,
) -> Result<watch::Receiver<Task>, LoginError> {
    let message = &params["message"];
    let parts = message["parts"]
        .as_array()
        .ok_or_else(|| refusal(INVALID_PARAMS, text!("a2a-no-message")))?;
    if parts.iter().any(|it| !it["text"].is_string()) {
        return Err(refusal(CONTENT_TYPE, text!("a2a-text-only")));
    }
    let context = message["contextId"]
        .as_str()
        .filter(|it| !it.is_empty())
        .map_or_else(|| uuid::Uuid::new_v4().to_string(), str::to_owned);
    if message["taskId"]
        .as_str()
        .is_some_and(|id| !id.is_empty() && apps.tasks.find(id, caller).is_none())
    {
        return Err(refusal(UNKNOWN_TASK, text!("a2a-unknown-task")));
    }
    let (user, question) =
        (caller.user().cloned().unwrap_or_else(|| user_of(&context)), text_of(message));
    let run = async {
        apps.ask(
            &apps.thread(caller, apps.default_for(caller), &user, &context).await?,
            &question,
            Default::default(),
        )
        .await
    };
    let run = run.await.map_err(|problem| {
        (
            if problem.0 == StatusCode::BAD_REQUEST { INVALID_PARAMS } else { rpc::INTERNAL },
            problem.words(),
        )
    })?;
    Ok(apps.tasks.start(
        Task::new(context, user, message["messageId"].as_str().unwrap_or_default(), &question),
        run,
    ))
}

/// ADK's name for the user of a context, or a digest where that is too long for a user's id.
fn user_of(context: &str) -> String {
    let digest = || format!("A2A_USER_{}", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(context)));
    PlayerName::new(&format!("A2A_USER_{context}")).map_or_else(digest, |it| it.to_string())
}

/// A task outlives its stream, so that a caller can join it again.
fn follow(mut task: watch::Receiver<Task>, spelling: Spelling, id: Value) -> Response {
    let opening = spelling.opening(&task.borrow());
    let closing = async move {
        let _ = task.wait_for(Task::is_over).await;
        stream::iter(spelling.closing(&task.borrow()))
    };
    event_stream(
        stream::iter(opening)
            .chain(stream::once(closing).flatten())
            .map(move |frame| result(&id, frame)),
    )
}

fn list(apps: &Apps, caller: &Caller, params: &Value) -> Value {
    let mut tasks: Vec<Value> =
        apps.tasks.all(caller).iter().map(|it| Spelling::V1.task(&it.borrow())).collect();
    let wanted = |task: &Value, filter: &str, own: &str| {
        params.get(filter).is_none_or(|it| *it == "" || task.pointer(own) == Some(it))
    };
    tasks.retain(|it| {
        wanted(it, "contextId", "/contextId") && wanted(it, "status", "/status/state")
    });
    let size = params["pageSize"].as_u64().unwrap_or(50).clamp(1, 100) as usize;
    let start =
        params["pageToken"].as_str().and_then(|it| it.parse().ok()).unwrap_or(0).min(tasks.len());
    let end = (start + size).min(tasks.len());
    let next = if end < tasks.len() { end.to_string() } else { String::new() };
    json!({"tasks": tasks[start..end], "nextPageToken": next, "pageSize": size, "totalSize": tasks.len()})
}

//! The MCP server at `/mcp`. It keeps no session of its own, so each request stands alone.

mod catalogue;

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Query, State as Shared},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::{Stream, StreamExt, future::join_all, stream};
use serde::Deserialize;
use serde_json::{Value, json};

pub use super::rpc::{Request, result};
pub use catalogue::answer_without_a_daemon;

use super::{
    apps::{Apps, WORLD_KEY},
    auth::{Caller, Problem},
    rpc::{self, event_stream},
    run::{Conclusion, Run, Update},
};
use crate::{
    bedrock::queries,
    game::Live,
    model::{GAME_APP, ToolCall, text},
    store::State,
};
use catalogue::{ASK_AGENT, LIST_WORLDS, RUN_DEV_AGENT};

pub fn routes() -> Router<Arc<Apps>> {
    Router::new().route("/mcp", post(handle))
}

/// How `mcp serve` passes on its own `DEV_AGENT_*` variables.
#[derive(Deserialize)]
struct Identity {
    app: Option<String>,
    user: Option<String>,
}

async fn handle(
    Shared(apps): Shared<Arc<Apps>>,
    caller: Caller,
    Query(identity): Query<Identity>,
    body: Bytes,
) -> Response {
    let request = match Request::parse(&body) {
        Ok(request) if request.id.is_null() => return StatusCode::ACCEPTED.into_response(),
        Ok(request) => request,
        Err(error) => return (StatusCode::BAD_REQUEST, Json(error)).into_response(),
    };
    if let Some(mut answer) = answer_without_a_daemon(apps.config(), &request) {
        if let Some(Value::Array(tools)) = answer.pointer_mut("/result/tools") {
            tools.retain(|it| match it["name"].as_str() {
                Some(RUN_DEV_AGENT) => caller.has_workspace(),
                Some(ASK_AGENT) => true,
                _ => caller.require_a_world().is_ok(),
            });
        }
        return Json(answer).into_response();
    }
    let Request { id, params, .. } = request;
    let name = params["name"].as_str().unwrap_or_default();
    if !catalogue::tools(apps.config()).iter().any(|it| it["name"] == name) {
        return Json(rpc::error(&id, rpc::INVALID_PARAMS, text!("tool-unknown", name = name)))
            .into_response();
    }
    if name == LIST_WORLDS {
        let worlds: Value =
            join_all(apps.worlds(&caller).iter().take(50).map(describe)).await.into();
        return Json(result(&id, outcome(Conclusion { text: worlds.to_string(), failed: false })))
            .into_response();
    }
    let frames = match start(
        &apps,
        &caller,
        identity,
        name,
        params["arguments"].as_object().cloned().unwrap_or_default(),
    )
    .await
    {
        Ok(run) => frames(run, id, params["_meta"]["progressToken"].clone()),
        Err(problem) => {
            return Json(result(&id, outcome(Conclusion { text: problem.words(), failed: true })))
                .into_response();
        }
    };
    match params["_meta"].get("progressToken") {
        Some(_) => event_stream(frames),
        None => Json(frames.fold(Value::Null, async |_, frame| frame).await).into_response(),
    }
}

async fn describe(live: &Live) -> Value {
    let world = live.world();
    let players = match world.players() {
        Some(known) => json!(known),
        None => queries::players(&*world)
            .await
            .map_or_else(|reason| json!(reason.to_string()), |it| json!(it)),
    };
    json!({"world": live.id, "host": live.host, "players": players, "addon": world.can("find_entities")})
}

async fn start(
    apps: &Apps,
    caller: &Caller,
    identity: Identity,
    name: &str,
    mut arguments: State,
) -> Result<Run, Problem> {
    let settings = &apps.config().settings.apps;
    let user = caller.user().or(identity.user.as_ref()).unwrap_or(&settings.user);
    let world = arguments.remove(WORLD_KEY).filter(Value::is_string);
    let words = |key: &str| arguments.get(key).and_then(Value::as_str);
    let (app, question, world) = match name {
        RUN_DEV_AGENT => (
            identity.app.as_ref().unwrap_or(&settings.mcp_app).as_str(),
            words("task"),
            Some(world.unwrap_or(false.into())),
        ),
        ASK_AGENT => (
            GAME_APP,
            words("question"),
            Some(world.unwrap_or((!apps.worlds(caller).is_empty()).into())),
        ),
        _ => {
            let live = apps.world(caller, world.as_ref().and_then(Value::as_str))?;
            let call = ToolCall {
                id: "mcp".into(),
                name: name.to_owned(),
                arguments: Value::from(arguments).to_string(),
            };
            return apps.call(&*apps.user(caller, GAME_APP, user).await?, live, call);
        }
    };
    let thread = apps.thread(caller, app, user, words("session_id").unwrap_or("default")).await?;
    apps.ask(
        &thread,
        question.unwrap_or_default(),
        world.map(|it| (WORLD_KEY.to_owned(), it)).into_iter().collect(),
    )
    .await
}

/// A notification for each step, and then the result.
fn frames(run: Run, id: Value, token: Value) -> impl Stream<Item = Value> + Send + 'static {
    stream::unfold(Some((run, Conclusion::default(), 1, id, token)), async |state| {
        let (mut run, mut conclusion, step, id, token) = state?;
        while let Some(update) = run.recv().await {
            match update {
                Update::Logged(entry) => conclusion.follow(entry),
                Update::Progress(message) => {
                    let params =
                        json!({"progressToken": token, "progress": step, "message": message});
                    let frame = json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params});
                    return Some((frame, Some((run, conclusion, step + 1, id, token))));
                }
                Update::Text(_) => {}
            }
        }
        Some((result(&id, outcome(conclusion)), None))
    })
}

fn outcome(Conclusion { text, failed }: Conclusion) -> Value {
    json!({"content": [{"type": "text", "text": text}], "isError": failed})
}

/// The result of a call that could not be made.
pub fn failure(text: String) -> Value {
    outcome(Conclusion { text, failed: true })
}

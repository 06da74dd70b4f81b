//! The ADK routes. The fixed English in some refusals is ADK's, and clients match on it.

use std::{
    collections::{HashMap, VecDeque},
    io,
    sync::Arc,
};

use axum::{
    Json,
    body::Bytes,
    extract::{Path, Query, State as Shared},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    adk::{self, Body},
    apps::{Apps, SessionHandle},
    auth::{ApiError, Caller},
    rpc::event_stream,
    run::{Run, Update},
};
use crate::{
    model::{DEV_APP, GAME_APP, Message, Reply, clip, text},
    store::{
        AppEvent, AppEventKind, EXCHANGE_CHARACTERS, History, MAX_MEMORIES, StateMap, Turn, stamp,
    },
};

const SESSIONS: &str = "/apps/{app}/users/{user}/sessions";
const SESSION: &str = "/apps/{app}/users/{user}/sessions/{id}";

type AppsState = Shared<Arc<Apps>>;
type JsonResult = Result<Json<Value>, ApiError>;
type StreamedResult = Result<Response, ApiError>;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct UserPath {
    #[param(example = json!(GAME_APP))]
    app: String,
    #[param(example = "me")]
    user: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct SessionPath {
    #[param(example = json!(GAME_APP))]
    app: String,
    #[param(example = "me")]
    user: String,
    #[param(example = "s1")]
    id: String,
}

impl SessionPath {
    async fn open(&self, apps: &Apps, caller: &Caller) -> Result<SessionHandle, ApiError> {
        apps.session(caller, &self.app, &self.user, &self.id).await
    }
}

/// Each `routes!` holds the handlers of one path.
pub fn routes() -> OpenApiRouter<Arc<Apps>> {
    OpenApiRouter::default()
        .routes(routes!(version))
        .routes(routes!(list_apps))
        .routes(routes!(list, create))
        .routes(routes!(read, create_named, change, delete))
        .routes(routes!(file_in_memory))
        .routes(routes!(run))
        .routes(routes!(run_sse))
}

#[utoipa::path(get, path = "/version", summary = "route-version")]
async fn version(_: Caller) -> Json<Value> {
    let (version, rust) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_RUST_VERSION"));
    Json(json!({"version": version, "language": "rust", "language_version": rust}))
}

pub fn description(app: &str) -> String {
    if app == DEV_APP { text!("app-dev") } else { text!("app-game") }.to_string()
}

#[utoipa::path(get, path = "/list-apps", summary = "route-apps")]
async fn list_apps(
    apps: AppsState,
    caller: Caller,
    Query(query): Query<HashMap<String, String>>,
) -> Json<Value> {
    let mut names = apps.names();
    names.retain(|&app| app != DEV_APP || caller.has_workspace());
    let detailed = |app: &&str| json!({"name": app, "rootAgentName": app, "description": description(app), "language": "rust", "isComputerUse": false});
    Json(match query.get("detailed").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
        true => json!({"apps": names.iter().map(detailed).collect::<Value>()}),
        false => json!(names),
    })
}

#[utoipa::path(get, path = SESSIONS, summary = "route-list", params(UserPath))]
async fn list(apps: AppsState, caller: Caller, path: Path<UserPath>) -> JsonResult {
    let (user, mut sessions) = (apps.user(&caller, &path.app, &path.user).await?, Vec::new());
    for about in user.app_sessions(None).await? {
        let mut session = adk::session(&path.app, &about, user.app_state(&about.id).await?);
        session["events"] = json!([]);
        sessions.push(session);
    }
    Ok(Json(sessions.into()))
}

fn not_found() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "Session not found")
}

/// Its events are sent as they are read, so that a long session needs no more memory than a short one.
async fn with_events(session: &SessionHandle) -> StreamedResult {
    let (user, id, app) = (&session.user, &session.id, session.app().to_owned());
    let about = user.app_sessions(Some(id)).await?.pop().ok_or_else(not_found)?;
    let head = adk::session(&app, &about, user.app_state(id).await?).to_string();
    let start = format!("{},\"events\":[", head.strip_suffix('}').unwrap_or_default());
    let pages = user.entries(id).enumerate().map(move |(number, page)| {
        let page = page.map_err(|reason| io::Error::other(reason.to_string()))?;
        let events: Vec<String> = page.iter().map(|it| adk::event(&app, it).to_string()).collect();
        Ok::<_, io::Error>(format!("{}{}", if number == 0 { "" } else { "," }, events.join(",")))
    });
    let body = stream::iter([Ok(start)]).chain(pages).chain(stream::iter([Ok("]}".into())]));
    Ok(([(CONTENT_TYPE, "application/json")], axum::body::Body::from_stream(body)).into_response())
}

#[utoipa::path(get, path = SESSION, summary = "route-read", params(SessionPath))]
async fn read(apps: AppsState, caller: Caller, path: Path<SessionPath>) -> StreamedResult {
    with_events(&path.open(&apps, &caller).await?).await
}

#[utoipa::path(post, path = SESSIONS, summary = "route-create", params(UserPath),
    request_body(content = Object, example = json!({"sessionId": "s1", "state": {}})))]
async fn create(
    apps: AppsState,
    caller: Caller,
    path: Path<UserPath>,
    body: Bytes,
) -> StreamedResult {
    let body = Body::parse(&body)?;
    let id = body.optional("sessionId")?.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let session = apps.session(&caller, &path.app, &path.user, &id).await?;
    let state = body.optional("state")?.unwrap_or_default();
    create_session(&apps, &session, state, body.optional("events")?.unwrap_or_default()).await
}

#[utoipa::path(post, path = SESSION, summary = "route-create-named", params(SessionPath),
    request_body(content = Object, example = json!({"world": true})))]
async fn create_named(
    apps: AppsState,
    caller: Caller,
    path: Path<SessionPath>,
    body: Bytes,
) -> StreamedResult {
    let session = path.open(&apps, &caller).await?;
    create_session(&apps, &session, Body::parse(&body)?.0, Vec::new()).await
}

async fn create_session(
    apps: &Apps,
    session: &SessionHandle,
    mut state: StateMap,
    events: Vec<StateMap>,
) -> StreamedResult {
    let (_alone, SessionHandle { user, id, .. }) = (apps.creating.lock().await, session);
    if session.updated().await?.is_some() {
        return Err(ApiError::conflict(format!("Session already exists: {id}")));
    }
    for event in &events {
        let actions = event.get("actions").and_then(Value::as_object).cloned().unwrap_or_default();
        state.extend(Body(actions).optional::<StateMap>("stateDelta")?.unwrap_or_default());
    }
    user.change_state(id, session.checked(&state)?);
    if !events.is_empty() {
        for event in events {
            user.log(id, &AppEvent::new("", AppEventKind::Imported(event.into())));
        }
        let turn = |(text, answer)| {
            let reply = Reply { text: answer, ..Reply::default() };
            Turn { at: 0, messages: [Message::User { text }, Message::Assistant(reply)].into() }
        };
        let mut turns = Vec::new();
        for_each_exchange(apps, session, |exchange| turns.push(turn(exchange))).await?;
        user.ensure_conversation(id).await?;
        user.replace(id, "", History { summary: String::new(), turns }).await?;
    }
    apps.backend.agent.store.flush().await?;
    with_events(session).await
}

/// Each question of a session with its last answer.
async fn for_each_exchange(
    apps: &Apps,
    session: &SessionHandle,
    mut take: impl FnMut((String, String)),
) -> Result<(), ApiError> {
    session.updated().await?.ok_or_else(not_found)?;
    let (mut pages, mut open) = (session.user.entries(&session.id), None);
    while let Some(page) = pages.try_next().await? {
        for event in page.iter().map(|it| adk::event(session.app(), it)) {
            let words =
                apps.config().redactor.redact(&adk::text_of(&event["content"])).into_owned();
            match &mut open {
                _ if words.is_empty() => {}
                _ if event["author"] == "user" => {
                    open.replace((words, "…".into())).into_iter().for_each(&mut take)
                }
                Some((_, answer)) => *answer = words,
                None => {}
            }
        }
    }
    open.into_iter().for_each(take);
    Ok(())
}

#[utoipa::path(patch, path = SESSION, summary = "route-change", params(SessionPath),
    request_body(content = Object, example = json!({"stateDelta": {"world": true}})))]
async fn change(
    apps: AppsState,
    caller: Caller,
    path: Path<SessionPath>,
    body: Bytes,
) -> StreamedResult {
    let session = path.open(&apps, &caller).await?;
    let mut state: StateMap = Body::parse(&body)?.required("stateDelta")?;
    session.updated().await?.ok_or_else(not_found)?;
    state.retain(|name, _| !name.starts_with("temp:"));
    session.user.change_state(&path.id, session.checked(&state)?);
    let invocation = format!("p-{}", uuid::Uuid::new_v4());
    let changed = AppEvent::new(&invocation, AppEventKind::Asked { text: None, state });
    session.user.log(&path.id, &changed);
    apps.backend.agent.store.flush().await?;
    with_events(&session).await
}

#[utoipa::path(delete, path = SESSION, summary = "route-delete", params(SessionPath))]
async fn delete(apps: AppsState, caller: Caller, path: Path<SessionPath>) -> JsonResult {
    let SessionHandle { user, id, .. } = path.open(&apps, &caller).await?;
    apps.backend.broker.end_in(&user.player_id, &id).await;
    user.catch_up().await?;
    user.delete_app_session(&id);
    apps.backend.agent.store.flush().await?;
    Ok(Json(Value::Null))
}

#[utoipa::path(patch, path = "/apps/{app}/users/{user}/memory", summary = "route-memory",
    params(UserPath), request_body(content = Object, example = json!({"sessionId": "s1"})))]
async fn file_in_memory(
    apps: AppsState,
    caller: Caller,
    path: Path<UserPath>,
    body: Bytes,
) -> JsonResult {
    let id: String = Body::parse(&body)?.required("sessionId")?;
    let session = apps.session(&caller, &path.app, &path.user, &id).await?;
    // The memory has no room for more.
    let mut newest = VecDeque::new();
    for_each_exchange(&apps, &session, |(question, answer)| {
        let clipped = [question, answer].map(|it| clip(&it, EXCHANGE_CHARACTERS * 4).into_owned());
        newest.push_front(clipped);
        newest.truncate(MAX_MEMORIES);
    })
    .await?;
    for [question, answer] in newest.iter().rev() {
        session.user.remember_exchange(question, answer);
    }
    apps.backend.agent.store.flush().await?;
    Ok(Json(Value::Null))
}

async fn start(apps: &Apps, caller: &Caller, body: &Body) -> Result<(String, Run), ApiError> {
    let (user, id, message): (String, String, Value) =
        (body.required("userId")?, body.required("sessionId")?, body.required("newMessage")?);
    let app: String =
        body.optional("appName")?.ok_or_else(|| ApiError::bad_request(apps.unknown_app()))?;
    let session = apps.session(caller, &app, &user, &id).await?;
    if !apps.config().settings.apps.auto_create_session && session.updated().await?.is_none() {
        return Err(ApiError::new(StatusCode::NOT_FOUND, format!("Session not found: {id}")));
    }
    let changes = body.optional("stateDelta")?.unwrap_or_default();
    Ok((app, apps.ask(&session, &adk::text_of(&message), changes).await?))
}

fn run_example() -> Value {
    let message = json!({"role": "user", "parts": [{"text": "What is a creeper?"}]});
    json!({"appName": GAME_APP, "userId": "me", "sessionId": "s1", "newMessage": message, "streaming": false, "stateDelta": {}})
}

#[utoipa::path(post, path = "/run", summary = "route-run",
    request_body(content = Object, example = json!(run_example())))]
async fn run(apps: AppsState, caller: Caller, body: Bytes) -> JsonResult {
    let (app, mut run) = start(&apps, &caller, &Body::parse(&body)?).await?;
    let mut entries = Vec::new();
    while let Some(update) = run.recv().await {
        if let Update::Logged(entry) = update {
            entries.push(entry);
        }
    }
    match entries.last().map(|it| &it.what) {
        Some(AppEventKind::Failed { message, .. }) => {
            Err(ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, message))
        }
        _ => Ok(Json(entries.iter().map(|it| adk::event(&app, it)).collect())),
    }
}

#[utoipa::path(post, path = "/run_sse", summary = "route-run-sse",
    request_body(content = Object, example = json!(run_example())),
    responses((status = 200, description = "OK", content_type = "text/event-stream")))]
async fn run_sse(apps: AppsState, caller: Caller, body: Bytes) -> StreamedResult {
    let body = Body::parse(&body)?;
    let is_streaming = body.optional("streaming")?.unwrap_or(false);
    let (app, mut run) = start(&apps, &caller, &body).await?;
    let frames = move |update: Update| {
        let marked = |entry: &AppEvent, is_partial: bool| {
            let mut event = adk::event(&app, entry);
            if is_streaming {
                event["partial"] = is_partial.into();
            }
            event
        };
        match update {
            Update::Text(piece) if is_streaming => vec![marked(&piece, true)],
            Update::Logged(entry) => {
                [marked(&entry, false)].into_iter().chain(error_frame(&entry)).collect()
            }
            _ => Vec::new(),
        }
    };
    let updates = stream::poll_fn(move |context| run.poll_recv(context));
    Ok(event_stream(updates.map(frames).flat_map(stream::iter)))
}

fn error_frame(entry: &AppEvent) -> Option<Value> {
    let AppEventKind::Failed { code, message } = &entry.what else { return None };
    let details =
        json!({"error_type": code, "error_message": message, "timestamp": adk::seconds(stamp())});
    Some(json!({"error": format!("{code}: {message}"), "error_details": details}))
}

//! The ADK routes. The fixed English in some refusals is ADK's, and clients match on it.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State as Shared},
    http::StatusCode,
    response::Response,
    routing::{get, patch, post},
};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{
    adk::{self, Body},
    apps::{Apps, Thread, checked},
    auth::{Caller, Problem},
    rpc::{event_stream, updates},
    run::{Run, Update},
};
use crate::{
    model::{DEV_APP, Message, Reply, text},
    store::{Entry, Happened, History, State, Turn, stamp},
};

type Door = Shared<Arc<Apps>>;
type UserPath = Path<(String, String)>;
type SessionPath = Path<(String, String, String)>;
type Answer = Result<Json<Value>, Problem>;

pub fn routes() -> Router<Arc<Apps>> {
    Router::new()
        .route("/version", get(version))
        .route("/list-apps", get(list_apps))
        .route("/apps/{app}/users/{user}/sessions", get(list).post(create))
        .route(
            "/apps/{app}/users/{user}/sessions/{id}",
            get(read).post(create_named).patch(change).delete(delete),
        )
        .route("/apps/{app}/users/{user}/memory", patch(file_in_memory))
        .route("/run", post(run))
        .route("/run_sse", post(run_sse))
}

async fn version(_: Caller) -> Json<Value> {
    Json(
        json!({"version": env!("CARGO_PKG_VERSION"), "language": "rust", "language_version": env!("CARGO_PKG_RUST_VERSION")}),
    )
}

pub fn description(app: &str) -> String {
    if app == DEV_APP { text!("app-dev") } else { text!("app-game") }.to_string()
}

async fn list_apps(
    Shared(apps): Door,
    _: Caller,
    Query(query): Query<HashMap<String, String>>,
) -> Json<Value> {
    let detailed = |app: &&str| json!({"name": app, "rootAgentName": app, "description": description(app), "language": "rust", "isComputerUse": false});
    Json(match query.get("detailed").is_some_and(|it| it.eq_ignore_ascii_case("true")) {
        true => json!({"apps": apps.names().iter().map(detailed).collect::<Value>()}),
        false => json!(apps.names()),
    })
}

async fn list(Shared(apps): Door, caller: Caller, Path((app, user)): UserPath) -> Answer {
    let (user, mut sessions) = (apps.user(&caller, &app, &user).await?, Vec::new());
    for about in user.app_sessions(None).await? {
        sessions.push(adk::session(&app, &about, user.app_state(&about.id).await?, &[]));
    }
    Ok(Json(sessions.into()))
}

fn not_found() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "Session not found")
}

async fn whole(thread: &Thread) -> Answer {
    let (user, id) = (&thread.user, &thread.id);
    let about = user.app_sessions(Some(id)).await?.pop().ok_or_else(not_found)?;
    Ok(Json(adk::session(
        thread.app(),
        &about,
        user.app_state(id).await?,
        &user.entries(id).await?,
    )))
}

async fn read(Shared(apps): Door, caller: Caller, Path((app, user, id)): SessionPath) -> Answer {
    whole(&apps.thread(&caller, &app, &user, &id).await?).await
}

async fn create(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user)): UserPath,
    body: Bytes,
) -> Answer {
    let body = Body::parse(&body)?;
    let id = body.optional("sessionId")?.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    let thread = apps.thread(&caller, &app, &user, &id).await?;
    begin(
        &apps,
        &thread,
        &body.optional("state")?.unwrap_or_default(),
        body.optional("events")?.unwrap_or_default(),
    )
    .await
}

async fn create_named(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user, id)): SessionPath,
    body: Bytes,
) -> Answer {
    begin(&apps, &apps.thread(&caller, &app, &user, &id).await?, &Body::parse(&body)?.0, Vec::new())
        .await
}

async fn begin(apps: &Apps, thread: &Thread, state: &State, events: Vec<State>) -> Answer {
    let (_alone, Thread { user, id }) = (apps.creating.lock().await, thread);
    if thread.updated().await?.is_some() {
        return Err(Problem::new(StatusCode::CONFLICT, format!("Session already exists: {id}")));
    }
    let mut state = state.clone();
    for event in &events {
        let actions = event.get("actions").and_then(Value::as_object).cloned().unwrap_or_default();
        state.extend(Body(actions).optional::<State>("stateDelta")?.unwrap_or_default());
    }
    user.change_state(id, checked(&state)?);
    if !events.is_empty() {
        for event in events {
            user.log(id, &Entry::new("", Happened::Imported(event.into())));
        }
        let turn = |(text, answer)| Turn {
            at: 0,
            messages: [
                Message::User { text },
                Message::Assistant(Reply { text: answer, ..Reply::default() }),
            ]
            .into(),
        };
        let turns = exchanges(apps, thread).await?.into_iter().map(turn).collect();
        user.adopt(id).await?;
        user.replace(id, "", History { summary: String::new(), turns }).await?;
    }
    apps.games.agent.store.flush().await?;
    whole(thread).await
}

/// Each question of a session with its last answer.
async fn exchanges(apps: &Apps, thread: &Thread) -> Result<Vec<(String, String)>, Problem> {
    let mut exchanges: Vec<(String, String)> = Vec::new();
    for event in whole(thread).await?["events"].as_array().into_iter().flatten() {
        let words = apps.config().redactor.redact(&adk::text_of(&event["content"])).into_owned();
        match exchanges.last_mut() {
            _ if words.is_empty() => {}
            _ if event["author"] == "user" => exchanges.push((words, "…".into())),
            Some((_, answer)) => *answer = words,
            None => {}
        }
    }
    Ok(exchanges)
}

async fn change(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user, id)): SessionPath,
    body: Bytes,
) -> Answer {
    let (thread, mut state) = (
        apps.thread(&caller, &app, &user, &id).await?,
        Body::parse(&body)?.required::<State>("stateDelta")?,
    );
    thread.updated().await?.ok_or_else(not_found)?;
    state.retain(|name, _| !name.starts_with("temp:"));
    thread.user.change_state(&id, checked(&state)?);
    thread.user.log(
        &id,
        &Entry::new(&format!("p-{}", uuid::Uuid::new_v4()), Happened::Asked { text: None, state }),
    );
    apps.games.agent.store.flush().await?;
    whole(&thread).await
}

async fn delete(Shared(apps): Door, caller: Caller, Path((app, user, id)): SessionPath) -> Answer {
    let user = apps.thread(&caller, &app, &user, &id).await?.user;
    apps.games.broker.end_in(&user.seat, &id).await;
    user.catch_up().await?;
    user.delete_app_session(&id);
    apps.games.agent.store.flush().await?;
    Ok(Json(Value::Null))
}

async fn file_in_memory(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user)): UserPath,
    body: Bytes,
) -> Answer {
    let thread = apps
        .thread(&caller, &app, &user, &Body::parse(&body)?.required::<String>("sessionId")?)
        .await?;
    exchanges(&apps, &thread)
        .await?
        .iter()
        .for_each(|(question, answer)| thread.user.file(question, answer));
    apps.games.agent.store.flush().await?;
    Ok(Json(Value::Null))
}

async fn start(apps: &Apps, caller: &Caller, body: &Body) -> Result<(String, Run), Problem> {
    let (user, id, message): (String, String, Value) =
        (body.required("userId")?, body.required("sessionId")?, body.required("newMessage")?);
    let app: String = body.optional("appName")?.ok_or_else(|| {
        Problem::new(
            StatusCode::BAD_REQUEST,
            text!("api-unknown-app", names = apps.names().join(", ")),
        )
    })?;
    let thread = apps.thread(caller, &app, &user, &id).await?;
    if !apps.config().settings.apps.auto_create_session && thread.updated().await?.is_none() {
        return Err(Problem::new(StatusCode::NOT_FOUND, format!("Session not found: {id}")));
    }
    Ok((
        app,
        apps.ask(
            &thread,
            &adk::text_of(&message),
            body.optional("stateDelta")?.unwrap_or_default(),
        )
        .await?,
    ))
}

async fn run(Shared(apps): Door, caller: Caller, body: Bytes) -> Answer {
    let (app, mut run) = start(&apps, &caller, &Body::parse(&body)?).await?;
    let mut entries = Vec::new();
    while let Some(update) = run.recv().await {
        if let Update::Logged(entry) = update {
            entries.push(entry);
        }
    }
    match entries.last().map(|it| &it.what) {
        Some(Happened::Failed { message, .. }) => {
            Err(Problem::new(StatusCode::INTERNAL_SERVER_ERROR, message))
        }
        _ => Ok(Json(entries.iter().map(|it| adk::event(&app, it)).collect())),
    }
}

async fn run_sse(Shared(apps): Door, caller: Caller, body: Bytes) -> Result<Response, Problem> {
    let body = Body::parse(&body)?;
    let is_streaming = body.optional("streaming")?.unwrap_or(false);
    let (app, run) = start(&apps, &caller, &body).await?;
    let frames = move |update: Update| {
        let marked = |entry: &Entry, is_partial: bool| {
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
    Ok(event_stream(updates(run).map(frames).flat_map(stream::iter)))
}

fn error_frame(entry: &Entry) -> Option<Value> {
    let Happened::Failed { code, message } = &entry.what else { return None };
    Some(
        json!({"error": format!("{code}: {message}"), "error_details": {"error_type": code, "error_message": message, "timestamp": adk::seconds(stamp())}}),
    )
}

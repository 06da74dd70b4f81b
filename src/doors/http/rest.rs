//! The ADK routes. The fixed English in some refusals is ADK's, and clients match on it.

use std::{
    collections::{HashMap, VecDeque},
    io,
    sync::Arc,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State as Shared},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::{get, patch, post},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use super::{
    adk::{self, Body},
    apps::{Apps, Thread},
    auth::{Caller, Problem},
    rpc::{event_stream, updates},
    run::{Run, Update},
};
use crate::{
    model::{DEV_APP, Message, Reply, clip, failure, text},
    store::{
        AppEvent, AppEventKind, EXCHANGE_CHARACTERS, History, MAX_MEMORIES, StateMap, Turn, stamp,
    },
};

type Door = Shared<Arc<Apps>>;
type UserPath = Path<(String, String)>;
type SessionPath = Path<(String, String, String)>;
type Answer = Result<Json<Value>, Problem>;
type Streamed = Result<Response, Problem>;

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

async fn list(Shared(apps): Door, caller: Caller, Path((app, user)): UserPath) -> Answer {
    let (user, mut sessions) = (apps.user(&caller, &app, &user).await?, Vec::new());
    for about in user.app_sessions(None).await? {
        let mut session = adk::session(&app, &about, user.app_state(&about.id).await?);
        session["events"] = json!([]);
        sessions.push(session);
    }
    Ok(Json(sessions.into()))
}

fn not_found() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "Session not found")
}

/// Its events are sent as they are read, so that a long session needs no more memory than a short one.
async fn whole(thread: &Thread) -> Streamed {
    let (user, id, app) = (&thread.user, &thread.id, thread.app().to_owned());
    let about = user.app_sessions(Some(id)).await?.pop().ok_or_else(not_found)?;
    let session = adk::session(&app, &about, user.app_state(id).await?).to_string();
    let start = format!("{},\"events\":[", session.strip_suffix('}').unwrap_or_default());
    let pages = user.entries(id).enumerate().map(move |(number, page)| {
        let page = page.map_err(|reason| io::Error::other(reason.to_string()))?;
        let events: Vec<String> = page.iter().map(|it| adk::event(&app, it).to_string()).collect();
        Ok::<_, io::Error>(format!("{}{}", if number == 0 { "" } else { "," }, events.join(",")))
    });
    let body = stream::iter([Ok(start)]).chain(pages).chain(stream::iter([Ok("]}".into())]));
    Ok(([(CONTENT_TYPE, "application/json")], axum::body::Body::from_stream(body)).into_response())
}

async fn read(Shared(apps): Door, caller: Caller, Path((app, user, id)): SessionPath) -> Streamed {
    whole(&apps.thread(&caller, &app, &user, &id).await?).await
}

async fn create(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user)): UserPath,
    body: Bytes,
) -> Streamed {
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
) -> Streamed {
    begin(&apps, &apps.thread(&caller, &app, &user, &id).await?, &Body::parse(&body)?.0, Vec::new())
        .await
}

async fn begin(apps: &Apps, thread: &Thread, state: &StateMap, events: Vec<StateMap>) -> Streamed {
    let (_alone, Thread { user, id, .. }) = (apps.creating.lock().await, thread);
    if thread.updated().await?.is_some() {
        return Err(Problem::new(StatusCode::CONFLICT, format!("Session already exists: {id}")));
    }
    let mut state = state.clone();
    for event in &events {
        let actions = event.get("actions").and_then(Value::as_object).cloned().unwrap_or_default();
        state.extend(Body(actions).optional::<StateMap>("stateDelta")?.unwrap_or_default());
    }
    user.change_state(id, thread.checked(&state)?);
    if !events.is_empty() {
        for event in events {
            user.log(id, &AppEvent::new("", AppEventKind::Imported(event.into())));
        }
        let turn = |(text, answer)| Turn {
            at: 0,
            messages: [
                Message::User { text },
                Message::Assistant(Reply { text: answer, ..Reply::default() }),
            ]
            .into(),
        };
        let mut turns = Vec::new();
        for_each_exchange(apps, thread, |exchange| turns.push(turn(exchange))).await?;
        user.ensure_conversation(id).await?;
        user.replace(id, "", History { summary: String::new(), turns }).await?;
    }
    apps.backend.agent.store.flush().await?;
    whole(thread).await
}

/// Each question of a session with its last answer.
async fn for_each_exchange(
    apps: &Apps,
    thread: &Thread,
    mut take: impl FnMut((String, String)),
) -> Result<(), Problem> {
    thread.updated().await?.ok_or_else(not_found)?;
    let (mut pages, mut open) = (thread.user.entries(&thread.id), None);
    while let Some(page) = pages.try_next().await? {
        for event in page.iter().map(|it| adk::event(thread.app(), it)) {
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

async fn change(
    Shared(apps): Door,
    caller: Caller,
    Path((app, user, id)): SessionPath,
    body: Bytes,
) -> Streamed {
    let (thread, mut state) = (
        apps.thread(&caller, &app, &user, &id).await?,
        Body::parse(&body)?.required::<StateMap>("stateDelta")?,
    );
    thread.updated().await?.ok_or_else(not_found)?;
    state.retain(|name, _| !name.starts_with("temp:"));
    thread.user.change_state(&id, thread.checked(&state)?);
    thread.user.log(
        &id,
        &AppEvent::new(
            &format!("p-{}", uuid::Uuid::new_v4()),
            AppEventKind::Asked { text: None, state },
        ),
    );
    apps.backend.agent.store.flush().await?;
    whole(&thread).await
}

async fn delete(Shared(apps): Door, caller: Caller, Path((app, user, id)): SessionPath) -> Answer {
    let user = apps.thread(&caller, &app, &user, &id).await?.user;
    apps.backend.broker.end_in(&user.player_id, &id).await;
    user.catch_up().await?;
    user.delete_app_session(&id);
    apps.backend.agent.store.flush().await?;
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
    // The memory has no room for more.
    let mut newest = VecDeque::new();
    for_each_exchange(&apps, &thread, |(question, answer)| {
        newest.push_front(
            [question, answer].map(|it| clip(&it, EXCHANGE_CHARACTERS * 4).into_owned()),
        );
        newest.truncate(MAX_MEMORIES);
    })
    .await?;
    newest
        .iter()
        .rev()
        .for_each(|[question, answer]| thread.user.remember_exchange(question, answer));
    apps.backend.agent.store.flush().await?;
    Ok(Json(Value::Null))
}

async fn start(apps: &Apps, caller: &Caller, body: &Body) -> Result<(String, Run), Problem> {
    let (user, id, message): (String, String, Value) =
        (body.required("userId")?, body.required("sessionId")?, body.required("newMessage")?);
    let app: String = body.optional("appName")?.ok_or_else(|| {
        Problem::new(
            StatusCode::BAD_REQUEST,
            failure!(Invalid, "api-unknown-app", names = apps.names().join(", ")),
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
        Some(AppEventKind::Failed { message, .. }) => {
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
    Ok(event_stream(updates(run).map(frames).flat_map(stream::iter)))
}

fn error_frame(entry: &AppEvent) -> Option<Value> {
    let AppEventKind::Failed { code, message } = &entry.what else { return None };
    Some(
        json!({"error": format!("{code}: {message}"), "error_details": {"error_type": code, "error_message": message, "timestamp": adk::seconds(stamp())}}),
    )
}

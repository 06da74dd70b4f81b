//! `chat`: a client of the REST routes. With no daemon running, it starts one for itself.

use std::{
    io::{self, IsTerminal, Read, Write},
    path::Path,
};

use futures_util::StreamExt;
use reqwest::Method;
use rustyline::{DefaultEditor, error::ReadlineError};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{daemon::Daemon, help, load, load_quietly, say, startup, warn};
use crate::{
    app,
    config::{Config, Secret},
    doors::http,
    model::{FailureKind, Result, WorldId, clip, failure, text},
    observe,
    store::{AppSession, Database, local_time},
};

#[derive(clap::Args)]
pub struct Flags {
    #[arg(long, value_name = "ID", help = help("cli-session"))]
    session: Option<String>,
    #[arg(long, conflicts_with_all = ["session", "delete"], help = help("cli-list-sessions"))]
    list: bool,
    #[arg(long, value_name = "ID", conflicts_with = "session", help = help("cli-delete-session"))]
    delete: Option<String>,
    #[arg(long, help = help("cli-app"))]
    app: Option<String>,
    #[arg(long, help = help("cli-user"))]
    user: Option<String>,
    #[arg(long, value_name = "NAME", help = help("cli-bind-world"))]
    world: Option<Option<String>>,
}

struct Place {
    app: String,
    user: String,
    id: String,
}

impl From<AppSession> for Place {
    fn from(it: AppSession) -> Self {
        Self {
            app: WorldId::stored(it.world).app().unwrap_or_default().to_owned(),
            user: it.player,
            id: it.id,
        }
    }
}

pub async fn chat(dir: &Path, flags: Flags) -> Result<()> {
    let config = load(dir)?;
    let database = Database::open(&config).await?;
    let mut sessions = database.app_sessions().await?;
    database.close().await;
    sessions.retain(|it| {
        flags.app.as_ref().is_none_or(|app| it.world == WorldId::of_app(app).as_str())
            && flags.user.as_ref().is_none_or(|user| it.player == *user)
    });
    if flags.list {
        for session in sessions {
            let (time, Place { app, user, id }) =
                (local_time(session.updated).format("%Y-%m-%d %H:%M"), session.into());
            say(format!("{id}\t{app}\t{user}\t{time}"));
        }
        return Ok(());
    }
    let (place, daemon) = (place(&config, &flags, sessions)?, Daemon::of(&config)?);
    match daemon.check().await {
        Ok(()) => act(&daemon, &place, &flags).await,
        Err(reason) if config.settings.apps.url.is_some() => Err(reason),
        Err(reason) => {
            // The daemon on that port may be another folder's.
            if reason.kind != FailureKind::NotFound {
                warn(text!("daemon-refused"));
            }
            act_alone(dir, &place, &flags).await
        }
    }
}

/// An id is looked for among all apps and users, so that any door's session can be continued.
fn place(config: &Config, flags: &Flags, mut sessions: Vec<AppSession>) -> Result<Place> {
    let id = flags
        .session
        .clone()
        .or(flags.delete.clone())
        .unwrap_or_else(|| format!("{:08x}", rand::random::<u32>()));
    let app = flags.app.clone().unwrap_or(http::default_app(config).into());
    let own =
        Place { app, user: flags.user.clone().unwrap_or(config.settings.apps.user.clone()), id };
    sessions.retain(|it| it.id == own.id);
    let mut found: Vec<Place> = sessions.into_iter().map(Place::from).collect();
    match found.len() {
        0 if flags.delete.is_some() => Err(failure!(NotFound, "session-unknown", id = own.id)),
        1 => Ok(found.remove(0)),
        count
            if count == 0
                || found.iter().any(|it| (&it.app, &it.user) == (&own.app, &own.user)) =>
        {
            Ok(own)
        }
        _ => Err(failure!(Invalid, "session-which", id = own.id)),
    }
}

async fn act_alone(dir: &Path, place: &Place, flags: &Flags) -> Result<()> {
    let token = Secret::new_key();
    let config = load_quietly(
        dir,
        &json!({"dev_mode": false, "apps": {"auto_create_session": true}, "auth": {"api_token": token.expose()}}),
    )?;
    let _logging = observe::start_logging(&config, false, startup::RAW_LOGS);
    let (listener, address) = startup::bind_loopback().await?;
    let (daemon, shutdown) =
        (Daemon::at(&format!("http://{address}"), Some(token))?, CancellationToken::new());
    let server = tokio::spawn(http::serve(
        http::Ports { second: Some(listener), ..Default::default() },
        app::start(config, None).await?,
        shutdown.clone(),
    ));
    let outcome = act(&daemon, place, flags).await;
    shutdown.cancel();
    outcome.and(server.await.unwrap_or(Err(failure!(Internal, "turn-crashed"))))
}

async fn act(daemon: &Daemon, place: &Place, flags: &Flags) -> Result<()> {
    if flags.delete.is_some() {
        let url =
            daemon.address(&["apps", &place.app, "users", &place.user, "sessions", &place.id]);
        return daemon
            .send(daemon.request(Method::DELETE, url))
            .await
            .map(|_| say(text!("session-deleted", id = place.id)));
    }
    let state = flags.world.as_ref().map_or(
        json!({}),
        |name| json!({"world": name.as_deref().map_or(json!(true), Value::from)}),
    );
    warn(text!("session-began", id = place.id, app = place.app));
    if !io::stdin().is_terminal() {
        let mut bytes = Vec::new();
        io::stdin()
            .take(http::MAX_BODY_BYTES as u64)
            .read_to_end(&mut bytes)
            .map_err(|error| failure!(Reported, "verbatim", words = error))?;
        return ask(daemon, place, encoding_rs::UTF_8.decode(&bytes).0.trim(), &state).await;
    }
    let mut editor =
        DefaultEditor::new().map_err(|error| failure!(Reported, "verbatim", words = error))?;
    loop {
        let line = match tokio::task::block_in_place(|| editor.readline("> ")) {
            Ok(line) if !["/quit", "/exit"].contains(&line.trim()) => line,
            Err(ReadlineError::Interrupted) => continue,
            _ => return Ok(()),
        };
        if editor.add_history_entry(line.trim()).is_ok() && !line.trim().is_empty() {
            // Hanging up cancels the run.
            let outcome = tokio::select! {
                outcome = ask(daemon, place, line.trim(), &state) => outcome,
                _ = tokio::signal::ctrl_c() => Err(failure!(Stopped, "stopped")),
            };
            outcome.unwrap_or_else(|reason| say(format!("\n{reason}")));
        }
    }
}

async fn ask(daemon: &Daemon, place: &Place, question: &str, state: &Value) -> Result<()> {
    let message = json!({"parts": [{"text": question}]});
    let body = json!({"appName": place.app, "userId": place.user, "sessionId": place.id, "newMessage": message, "streaming": true, "stateDelta": state});
    let mut frames =
        daemon.send(daemon.request(Method::POST, daemon.address(&["run_sse"])).json(&body)).await?;
    let (mut is_answered, mut unfinished) = (false, None);
    while let Some(frame) = frames.next().await {
        if let Some(reason) = frame["errorMessage"].as_str() {
            return Err(failure!(Reported, "verbatim", words = reason));
        }
        is_answered = frame["finishReason"].is_string();
        // A reply that is tried again has a new id.
        if std::mem::replace(
            &mut unfinished,
            (frame["partial"] == true).then(|| frame["id"].clone()),
        )
        .is_some_and(|id| id != frame["id"])
        {
            say("");
        }
        for part in frame["content"]["parts"].as_array().into_iter().flatten() {
            let call = &part["functionCall"];
            match (part["text"].as_str(), call["name"].as_str()) {
                (Some(words), _) if frame["partial"] == true => {
                    _ = write!(io::stdout(), "{}", printable(words))
                        .and_then(|()| io::stdout().flush())
                }
                (Some(_), _) => say(""),
                (_, Some(name)) => warn(text!(
                    "bullet",
                    words = printable(&clip(&format!("{name} {}", call["args"]), 160))
                )),
                _ => {}
            }
        }
    }
    if is_answered { Ok(()) } else { Err(failure!(Unavailable, "daemon-cut")) }
}

/// A model's text must not steer the terminal.
fn printable(words: &str) -> String {
    words.replace(|c: char| c.is_control() && !"\n\t".contains(c), "")
}

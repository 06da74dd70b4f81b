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

use super::{daemon::Daemon, help, internal, load, load_quietly, say, startup, warn};
use crate::{
    app,
    config::{Config, Secret},
    doors::http,
    model::{FailureKind, Result, WorldId, clip, failure, text},
    observe,
    store::{AppSession, Database, local_time},
};

/// The flags of `chat`.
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

struct SessionPath {
    app: String,
    user: String,
    id: String,
}

impl From<AppSession> for SessionPath {
    fn from(it: AppSession) -> Self {
        let app = WorldId::stored(it.world).app().unwrap_or_default().to_owned();
        Self { app, user: it.player, id: it.id }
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
            let (time, SessionPath { app, user, id }) =
                (local_time(session.updated).format("%Y-%m-%d %H:%M"), session.into());
            say(format!("{id}\t{app}\t{user}\t{time}"));
        }
        return Ok(());
    }
    let (path, daemon) = (find_session(&config, &flags, sessions)?, Daemon::of(&config)?);
    match daemon.check().await {
        Ok(()) => act(&daemon, &path, &flags).await,
        Err(reason) if config.settings.apps.url.is_some() => Err(reason),
        Err(reason) => {
            // The daemon on that port may be another folder's.
            if reason.kind != FailureKind::NotFound {
                warn(text!("daemon-refused"));
            }
            act_alone(dir, &path, &flags).await
        }
    }
}

/// An id is looked for among all apps and users, so that any door's session can be continued.
fn find_session(
    config: &Config,
    flags: &Flags,
    mut sessions: Vec<AppSession>,
) -> Result<SessionPath> {
    let id = flags.session.clone().or(flags.delete.clone());
    let id = id.unwrap_or_else(|| format!("{:08x}", rand::random::<u32>()));
    let app = flags.app.clone().unwrap_or(http::default_app(config).into());
    let user = flags.user.clone().unwrap_or(config.settings.apps.user.clone());
    let own = SessionPath { app, user, id };
    sessions.retain(|it| it.id == own.id);
    let mut found: Vec<SessionPath> = sessions.into_iter().map(SessionPath::from).collect();
    match found.len() {
        0 if flags.delete.is_some() => Err(failure!(NotFound, "session-unknown", id = own.id)),
        1 => Ok(found.remove(0)),
        0 => Ok(own),
        _ if found.iter().any(|it| it.app == own.app && it.user == own.user) => Ok(own),
        _ => Err(failure!(Invalid, "session-which", id = own.id)),
    }
}

async fn act_alone(dir: &Path, path: &SessionPath, flags: &Flags) -> Result<()> {
    let token = Secret::new_key();
    let settings = json!({"dev_mode": false, "apps": {"auto_create_session": true}, "auth": {"api_token": token.expose()}});
    let config = load_quietly(dir, &settings)?;
    let _logging = observe::start_logging(&config, false, startup::RAW_LOGS);
    let (listener, address) = startup::listen("127.0.0.1", 0).await?;
    let (daemon, shutdown) =
        (Daemon::at(&format!("http://{address}"), Some(token))?, CancellationToken::new());
    let ports = http::Ports { second: Some(listener), ..Default::default() };
    let server =
        tokio::spawn(http::serve(ports, app::start(config, None).await?, shutdown.clone()));
    let outcome = act(&daemon, path, flags).await;
    shutdown.cancel();
    outcome.and(server.await.unwrap_or(Err(failure!(Internal, "turn-crashed"))))
}

async fn act(daemon: &Daemon, path: &SessionPath, flags: &Flags) -> Result<()> {
    if flags.delete.is_some() {
        let route = ["apps", &path.app, "users", &path.user, "sessions", &path.id];
        let deleted = daemon.send(daemon.request(Method::DELETE, &route)).await;
        return deleted.map(|_| say(text!("session-deleted", id = path.id)));
    }
    let world = flags.world.as_ref().map(|name| name.as_deref().map_or(json!(true), Value::from));
    let state = world.map_or(json!({}), |it| json!({"world": it}));
    warn(text!("session-began", id = path.id, app = path.app));
    if !io::stdin().is_terminal() {
        let mut bytes = Vec::new();
        io::stdin().take(http::MAX_BODY_BYTES as u64).read_to_end(&mut bytes).map_err(internal)?;
        return ask(daemon, path, encoding_rs::UTF_8.decode(&bytes).0.trim(), &state).await;
    }
    let mut editor = DefaultEditor::new().map_err(internal)?;
    loop {
        let line = match tokio::task::block_in_place(|| editor.readline("> ")) {
            Ok(line) if !["/quit", "/exit"].contains(&line.trim()) => line,
            Err(ReadlineError::Interrupted) => continue,
            _ => return Ok(()),
        };
        if editor.add_history_entry(line.trim()).is_ok() && !line.trim().is_empty() {
            // Hanging up cancels the run.
            let outcome = tokio::select! {
                outcome = ask(daemon, path, line.trim(), &state) => outcome,
                _ = tokio::signal::ctrl_c() => Err(failure!(Stopped, "stopped")),
            };
            outcome.unwrap_or_else(|reason| say(format!("\n{reason}")));
        }
    }
}

async fn ask(daemon: &Daemon, path: &SessionPath, question: &str, state: &Value) -> Result<()> {
    let message = json!({"parts": [{"text": question}]});
    let body = json!({"appName": path.app, "userId": path.user, "sessionId": path.id, "newMessage": message, "streaming": true, "stateDelta": state});
    let mut frames = daemon.send(daemon.request(Method::POST, &["run_sse"]).json(&body)).await?;
    let (mut is_answered, mut unfinished) = (false, None);
    while let Some(frame) = frames.next().await {
        if let Some(reason) = frame["errorMessage"].as_str() {
            return Err(failure!(Reported, "verbatim", words = reason));
        }
        is_answered = frame["finishReason"].is_string();
        // A reply that is tried again has a new id.
        let streaming = (frame["partial"] == true).then(|| frame["id"].clone());
        if std::mem::replace(&mut unfinished, streaming).is_some_and(|id| id != frame["id"]) {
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
                (_, Some(name)) => {
                    let line = format!("{name} {}", call["args"]);
                    warn(text!("bullet", words = printable(&clip(&line, 160))));
                }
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

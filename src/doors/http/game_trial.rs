//! The trial of a connected game, for `doctor --game` and the dashboard.

use std::sync::Arc;

use axum::{Json, Router, extract::State, routing::post};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{
    Apps,
    auth::{ApiError, Caller},
};
use crate::{
    build::{JobLink, trial},
    chat::ConnectedWorld,
    config::write_private,
    doors::Backend,
    locale::operator_language,
    model::{Language, PlayerId, PlayerName, Result, failure, lock},
};

const REPORT_FILE: &str = "game-report.md";

/// The world to try. It needs a name only if several are connected.
#[derive(Deserialize)]
pub struct TrialRequest {
    world: Option<String>,
}

pub fn routes() -> Router<Arc<Apps>> {
    Router::new().route("/game-trial", post(for_operator))
}

async fn for_operator(
    apps: State<Arc<Apps>>,
    caller: Caller,
    Json(request): Json<TrialRequest>,
) -> Result<Json<Value>, ApiError> {
    caller.require_operator()?;
    run(&apps, request, operator_language()).await.map(Json).map_err(ApiError::conflict)
}

pub async fn run(apps: &Apps, request: TrialRequest, language: Language) -> Result<Value> {
    // Two at once would take each other's blocks for the game's doing.
    static TURN: Semaphore = Semaphore::const_new(1);
    let turn = TURN.try_acquire().map_err(|_| failure!(Conflict, "trial-running"))?;
    let (backend, connected) =
        (apps.backend.clone(), apps.backend.chat.worlds.find(request.world.as_deref())?);
    // A caller who leaves must not stop it before it has cleaned up.
    let trial =
        tokio::spawn(async move { (try_world(&backend, connected, language).await, turn).0 });
    trial.await.map_err(|_| failure!(Internal, "turn-crashed"))?
}

async fn try_world(
    backend: &Backend,
    connected: ConnectedWorld,
    language: Language,
) -> Result<Value> {
    let (agent, ConnectedWorld { id, world, .. }) = (&backend.agent, &connected);
    let (config, online) = (agent.config.now(), trial::players_once_running(world).await?);
    let player = connected.game_admins().into_iter().chain(online).next();
    let player = player.ok_or_else(|| failure!(NotFound, "trial-nobody"))?;
    let mut link = JobLink::unwatched(
        world.clone(),
        agent.store.clone(),
        PlayerId { world: id.clone(), player },
        config.clone(),
        language,
    );
    let report = trial::run(&mut link, &config, &agent.services.claims).await?;
    let operator = PlayerId { world: id.clone(), player: PlayerName::operator() };
    backend.broker.observer.note_admin(&operator, "game_trial", json!({}));

    let found = report.deviations_after(world.deviations());
    *lock(&world.deviations) = found;
    trial::stored::note_deviations(&config, id, found)?;
    let words = config.redactor.redact(&report.render(found, language)).into_owned();
    let path = config.path(&config.settings.logging.log_dir).join(REPORT_FILE);
    write_private(&path, &words)?;
    let path = std::path::absolute(&path).unwrap_or(path);
    Ok(json!({"report": words, "problems": report.problems(), "path": path.to_string_lossy()}))
}

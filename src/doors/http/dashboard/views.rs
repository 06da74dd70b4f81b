//! What the dashboard's pages show.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Query, State},
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::IntoResponse,
};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use chrono::{Days, Local};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Dashboard;
use crate::{
    build::{
        self, history,
        preview::{self, Preview},
    },
    chat::ConnectedWorld,
    doors::http::{approvals, auth::ApiError},
    model::{ConnectionId, Language, PlayerName, Result, Role, WorldId, failure},
    observe::{
        analysis::{Report, records},
        search_audit,
    },
    policy::Tally,
};

/// The days of usage in the dashboard.
const DAYS: u64 = 14;
/// The worlds in the dashboard.
pub const MAX_WORLDS: usize = 50;
/// The builds in the dashboard.
const MAX_BUILDS: i64 = 24;
/// The audit records in the dashboard. A search reaches older ones.
const MAX_RECORDS: usize = 300;

/// The extractor of the dashboard's state.
pub type DashboardState = State<Arc<Dashboard>>;
/// A JSON answer, or an HTTP error.
pub type JsonResult = Result<Json<Value>, ApiError>;

/// The query that names the page's language.
#[derive(Deserialize)]
pub struct LanguageQuery {
    pub lang: Language,
}

/// Every page asks for these.
pub async fn requests(dashboard: DashboardState, page: Query<LanguageQuery>) -> Json<Value> {
    let backend = &dashboard.apps.backend;
    let expired =
        approvals::described(backend, backend.agent.services.approvals.expired(), page.lang);
    let refusal = backend.agent.refused_settings().map(|it| it.render(page.lang));
    Json(
        json!({"waiting": approvals::waiting(backend, page.lang), "expired": expired, "refusedSettings": refusal}),
    )
}

pub async fn live(dashboard: DashboardState, page: Query<LanguageQuery>) -> Json<Value> {
    let backend = &dashboard.apps.backend;
    let (agent, worlds) = (&backend.agent, backend.chat.worlds.all());
    let world = |connected: &ConnectedWorld| {
        let (roles, online) = (&agent.store.roles, connected.world.known_players());
        let known = [Role::Member, Role::Blocked].map(|role| roles.holders(&connected.id, role));
        let away = known.iter().flatten().filter(|name| online.iter().all(|it| !it.matches(name)));
        let away = away.filter_map(|it| PlayerName::new(it));
        let player = |player: PlayerName| json!({"name": player, "online": online.contains(&player), "role": backend.chat.role_of(connected, &player)});
        let players: Value = online.iter().cloned().chain(away).map(player).collect();
        json!({"id": connected.id, "paused": roles.is_paused(&connected.id), "builds": connected.world.runs_commands(),
            "addon": connected.world.can("find_entities"), "players": players})
    };

    Json(json!({
        "worlds": worlds.iter().take(MAX_WORLDS).map(world).collect::<Value>(),
        "approvals": approvals::waiting(backend, page.lang),
        "turns": backend.broker.observer.running(),
    }))
}

pub async fn usage(dashboard: DashboardState) -> JsonResult {
    let agent = &dashboard.apps.backend.agent;
    let (today, limits) = (Local::now().date_naive(), &agent.config.now().settings.limits);
    let days: Vec<_> =
        (0..DAYS).rev().filter_map(|back| today.checked_sub_days(Days::new(back))).collect();
    let mut rows = Vec::new();
    for &day in &days {
        for sum in agent.store.database.spending_on(day).await? {
            let tally = Tally::of_sum(&sum);
            rows.push(json!({"day": day, "world": sum.world, "player": sum.player, "model": sum.model, "tokens": tally.usage.total(), "cost": tally.cost, "unpriced": tally.unpriced_tokens}));
        }
    }
    let limits = json!({"cost": limits.cost_per_day, "world": limits.world_tokens_per_day, "player": limits.player_tokens_per_day});
    Ok(Json(json!({"days": days, "rows": rows, "limits": limits})))
}

pub async fn builds(dashboard: DashboardState) -> JsonResult {
    let backend = &dashboard.apps.backend;
    let (store, mut shown) = (&backend.agent.store, Vec::new());
    for (world, build) in store.newest_builds(MAX_BUILDS).await? {
        let is_gone = world.name() == Some(crate::config::PLAY_WORLD)
            && dashboard.simulation.began_at().await > Some(build.at);
        let is_next = !is_gone && history::is_next(&store.builds(&world).await?, &build);
        shown.push(json!({
            "world": world, "at": build.at, "name": build.name, "player": build.player, "undone": build.is_undone, "hasPicture": build.is_named(),
            "place": format!("{} ({})", build.extent(), build.dimension.id()),
            "canChange": is_next && backend.chat.worlds.find(Some(world.as_str())).is_ok(),
        }));
    }
    Ok(Json(shown.into()))
}

/// A build, named by its world and its time.
#[derive(Deserialize)]
pub struct BuildId {
    pub world: WorldId,
    pub at: i64,
}

/// It is drawn when it is asked for. A build with a snapshot has only its program to show.
pub async fn picture(
    dashboard: DashboardState,
    id: Query<BuildId>,
) -> Result<impl IntoResponse, ApiError> {
    let store = &dashboard.apps.backend.agent.store;
    let found = store.builds(&id.world).await?.into_iter().find(|it| it.at == id.at);
    let png = match found.filter(|it| !it.has_snapshot()) {
        Some(build) => {
            let edit = history::read_stored(store, &id.world, &build).await?.into();
            let (dimension, extent, quarters) =
                (build.dimension, build.extent(), build.placed().quarters);
            Preview { edit, dimension, extent, quarters }.picture().await?
        }
        None => {
            let design = build::Design::of(&store.program(&id.world, id.at).await?).await?;
            build::compute(move || preview::png(&design.without_game()?, preview::WIDTH)).await??
        }
    };
    Ok(([(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "private, max-age=86400")], png))
}

/// One of the pictures of a request for approval.
#[derive(Deserialize)]
pub struct PictureId {
    connection: ConnectionId,
    id: String,
    number: usize,
}

pub async fn approval_picture(
    dashboard: DashboardState,
    picture: Query<PictureId>,
) -> Result<impl IntoResponse, ApiError> {
    let mut waiting = dashboard.apps.backend.agent.services.approvals.all().into_iter();
    let approval =
        waiting.find(|(connection, it)| *connection == picture.connection && it.id == picture.id);
    let png = approval
        .and_then(|(_, it)| BASE64_STANDARD.decode(&**it.pictures.get(picture.number)?).ok());
    let png = png.ok_or_else(|| failure!(NotFound, "approval-none"))?;
    Ok(([(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "private, max-age=120")], png))
}

/// A search of the audit.
#[derive(Deserialize)]
pub struct Search {
    lang: Language,
    #[serde(default)]
    q: String,
}

pub async fn audit(dashboard: DashboardState, search: Query<Search>) -> JsonResult {
    let config = dashboard.apps.backend.agent.config.now();
    let read = move || -> Result<Value> {
        let most = config.settings.agent.runtime_harness.audit_max_records;
        let records = records(&config, most)?;
        let found = search_audit(&config, &search.q, MAX_RECORDS)?;
        Ok(json!({"report": Report::new(&config, &records, most, search.lang), "records": found}))
    };
    let page = tokio::task::spawn_blocking(read).await;
    Ok(Json(page.map_err(|_| failure!(Internal, "turn-crashed"))??))
}

//! The HTTP routes, and the upgrade that turns a request into a game.

mod a2a;
mod adk;
mod approvals;
mod apps;
mod auth;
mod dashboard;
mod dedicated;
mod docs;
mod game_trial;
mod listener;
mod masking;
pub mod mcp;
mod rest;
mod rpc;
mod run;
mod tls;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, Uri, header},
    response::IntoResponse,
    routing::get,
};
use futures_util::future::join_all;
use serde_json::json;
use tokio::{net::TcpListener, time::timeout};
use tokio_util::sync::CancellationToken;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{addon::pack, wsserver};
use crate::{
    agent::Agent,
    broker::Broker,
    doors::Backend,
    model::{Result, failure},
    policy::Authenticator,
    store::Store,
};
use apps::Apps;
use auth::{ApiError, Caller};
use listener::Listener;

pub use apps::default_app;
pub use tls::Tls;

/// Limit: the bytes of a request's body.
pub const MAX_BODY_BYTES: usize = 1 << 20;
/// The wait for games and turns to end at shutdown.
const SHUTDOWN_TIME: Duration = Duration::from_secs(3);

/// The sockets that a server listens on.
#[derive(Default)]
pub struct Ports {
    pub main: Option<TcpListener>,
    /// It takes the HTTP routes alone.
    pub second: Option<TcpListener>,
    pub tls: Option<Tls>,
}

/// The routes that `/openapi.json` describes.
fn documented_routes(backend: &Backend) -> OpenApiRouter<Arc<Apps>> {
    let health_state = (backend.broker.clone(), backend.agent.store.clone());
    OpenApiRouter::default().routes(routes!(health)).with_state(health_state).merge(rest::routes())
}

/// Serves until `shutdown` is cancelled, then gives games and turns a moment to end.
/// It fails if not all could be saved.
pub async fn serve(ports: Ports, backend: Arc<Backend>, shutdown: CancellationToken) -> Result<()> {
    let store = backend.agent.store.clone();
    let apps = Arc::new(Apps::new(backend.clone(), shutdown.clone()));
    let games = wsserver::Server::new(backend.clone());
    let port = ports.main.as_ref().and_then(|it| it.local_addr().ok()).map(|it| it.port());
    let routes = Router::from(documented_routes(&backend))
        .route("/addon.mcpack", get(addon))
        .route("/metrics", get(metrics))
        .merge(dashboard::routes(apps.clone(), games.clone(), port))
        .merge(approvals::routes())
        .merge(dedicated::routes())
        .merge(docs::routes())
        .merge(game_trial::routes())
        .merge(mcp::routes())
        .merge(a2a::routes())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(apps);
    let mut listener = Listener::new(&backend.agent.config.now(), routes, shutdown);
    listener.games = Some(games);
    listener.tls = ports.tls.map(Arc::new);
    let second = ports.second.map(|it| listener.without_games().run(it));
    join_all(ports.main.map(|it| listener.clone().run(it)).into_iter().chain(second)).await;
    listener.shutdown.cancelled().await;
    listener.tasks.close();
    let ended = async { tokio::join!(listener.tasks.wait(), backend.broker.drained()) };
    let _ = timeout(SHUTDOWN_TIME, ended).await;
    let observer = &backend.broker.observer;
    observer.flush().await;
    if observer.is_full() {
        store.database.release_reserve();
        observer.flush().await;
    }
    store.close().await?;
    if observer.is_full() { Err(failure!(Storage, "audit-lost")) } else { Ok(()) }
}

/// A worker's only route.
pub async fn serve_health(socket: TcpListener, agent: Arc<Agent>, broker: Arc<Broker>) {
    let routes =
        Router::new().route("/health", get(health)).with_state((broker, agent.store.clone()));
    Listener::new(&agent.config.now(), routes, CancellationToken::new()).run(socket).await;
}

/// The page of `trace serve`, until `shutdown` is cancelled.
pub async fn serve_traces(
    socket: TcpListener,
    authenticator: Arc<Authenticator>,
    shutdown: CancellationToken,
) -> Result<()> {
    let routes = dashboard::trace_viewer(authenticator.clone());
    let mut listener = Listener::new(&authenticator.config.now(), routes, shutdown);
    listener.tls = Tls::load(&authenticator.config.now())?.map(Arc::new);
    listener.run(socket).await;
    authenticator.store.close().await
}

/// It stays 200 while Redis or Postgres fails, since a restart would only cut the games off and lose what waits.
#[utoipa::path(get, path = "/health", summary = "route-health")]
async fn health(State((broker, store)): State<(Arc<Broker>, Arc<Store>)>) -> impl IntoResponse {
    let is_saving = store.failure().is_none() && !broker.observer.is_full();
    let (code, status) = match () {
        () if broker.is_draining() => (StatusCode::SERVICE_UNAVAILABLE, "draining"),
        () if is_saving => (StatusCode::OK, "ok"),
        () if store.database.is_file() => (StatusCode::SERVICE_UNAVAILABLE, "not-saving"),
        () => (StatusCode::OK, "not-saving"),
    };
    (code, Json(json!({"status": status, "version": env!("CARGO_PKG_VERSION")})))
}

async fn metrics(apps: State<Arc<Apps>>, caller: Caller) -> Result<impl IntoResponse, ApiError> {
    caller.require_all_users()?;
    let Backend { broker, chat, .. } = &*apps.backend;
    let kind =
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    Ok((kind, broker.observer.metrics.render(broker.queue_depth(), chat.worlds.count())))
}

/// It holds no secret, and a phone's browser can send no token.
async fn addon(uri: Uri) -> impl IntoResponse {
    let kinds = [("classic", pack::Pack::Classic), ("companions", pack::Pack::Companions)];
    let asked =
        kinds.into_iter().find(|(name, _)| uri.query().is_some_and(|it| it.starts_with(name)));
    let pack = asked.map_or(pack::Pack::Standard, |(_, pack)| pack);
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename={}", pack.file_name())),
    ];
    // Anyone may ask, and packing its 1,600 structures takes a while.
    static PACKED: [OnceLock<Option<Vec<u8>>>; 3] = [const { OnceLock::new() }; 3];
    PACKED[pack as usize]
        .get_or_init(|| pack::zipped(pack.files()).ok())
        .as_deref()
        .map(|bytes| (headers, bytes))
        .ok_or(StatusCode::INTERNAL_SERVER_ERROR)
}

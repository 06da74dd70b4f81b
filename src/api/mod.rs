//! The listener: HTTP routes, and the upgrade that turns a request into a game.

mod a2a;
mod adk;
mod approvals;
mod apps;
mod auth;
mod dashboard;
mod docs;
pub mod mcp;
mod rest;
mod rpc;
mod run;
mod upgrade;

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, Uri, header},
    response::IntoResponse,
    routing::get,
};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use crate::{bridge::pack, broker::Broker, game::Games};
use apps::Apps;
pub use apps::default_app;
use auth::Caller;
pub use dashboard::{Invitation, trace_viewer};

/// Games do not count, once they are upgraded.
const MAX_HTTP_CONNECTIONS: usize = 1024;
const MAX_HEAD_BYTES: usize = 16 << 10;
pub const MAX_BODY_BYTES: usize = 1 << 20;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const SHUTDOWN_TIME: Duration = Duration::from_secs(3);

#[derive(Clone)]
struct Server {
    games: Arc<Games>,
    routes: Router,
    tasks: TaskTracker,
    shutdown: CancellationToken,
}

/// Serves until `shutdown` is cancelled, then gives games and turns a moment to end.
/// `second` takes the HTTP routes alone.
pub async fn serve(
    listener: Option<TcpListener>,
    second: Option<TcpListener>,
    invitation: Invitation,
    games: Arc<Games>,
    shutdown: CancellationToken,
) {
    let apps = Arc::new(Apps::new(games.clone(), shutdown.clone()));
    let routes = Router::new()
        .route("/health", get(health).with_state(games.broker.clone()))
        .route("/addon.mcpack", get(addon))
        .route("/metrics", get(metrics))
        .merge(dashboard::routes(apps.clone(), invitation))
        .merge(approvals::routes())
        .merge(docs::routes())
        .merge(rest::routes())
        .merge(mcp::routes())
        .merge(a2a::routes())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(apps);
    let server = Server { games, routes, tasks: TaskTracker::new(), shutdown };
    let accepting =
        async { tokio::join!(server.accept(listener, true), server.accept(second, false)) };
    server.shutdown.run_until_cancelled(accepting).await;
    server.tasks.close();
    let _ = timeout(SHUTDOWN_TIME, async {
        tokio::join!(server.tasks.wait(), server.games.broker.drained())
    })
    .await;
    server.games.broker.observer.flush().await;
    server.games.agent.store.close().await;
}

/// A worker's only route.
pub async fn serve_health(listener: TcpListener, broker: Arc<Broker>) {
    let _ =
        axum::serve(listener, Router::new().route("/health", get(health)).with_state(broker)).await;
}

/// It stays well while Redis or Postgres is away, since a restart would only cut the games off.
async fn health(State(broker): State<Arc<Broker>>) -> impl IntoResponse {
    let (code, status) = match broker.is_draining() {
        true => (StatusCode::SERVICE_UNAVAILABLE, "draining"),
        false => (StatusCode::OK, "ok"),
    };
    (code, Json(json!({"status": status, "version": env!("CARGO_PKG_VERSION")})))
}

async fn metrics(State(apps): State<Arc<Apps>>, _: Caller) -> impl IntoResponse {
    let Games { broker, live, .. } = &*apps.games;
    let kind =
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    (kind, broker.observer.metrics.render(broker.queue_depth(), live.count()))
}

/// It holds no secret, and a phone's browser can send no token.
async fn addon(uri: Uri) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment; filename=mcbe-agent.mcpack"),
    ];
    let kinds = [("classic", pack::Pack::Classic), ("companions", pack::Pack::Companions)];
    let asked =
        kinds.into_iter().find(|(name, _)| uri.query().is_some_and(|it| it.starts_with(name)));
    pack::mcpack(asked.map_or(pack::Pack::Live, |(_, pack)| pack))
        .map(|bytes| (headers, bytes))
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

impl Server {
    async fn accept(&self, listener: Option<TcpListener>, takes_games: bool) {
        let Some(listener) = listener else { return };
        let places = Arc::new(Semaphore::new(MAX_HTTP_CONNECTIONS));
        while let Ok(place) = places.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    let server = self.clone();
                    self.tasks.spawn(async move {
                        server
                            .shutdown
                            .run_until_cancelled(server.converse(stream, peer.ip(), takes_games))
                            .await;
                        drop(place);
                    });
                }
                // Most likely out of file handles, which takes time to pass.
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(250)).await;
                }
            }
        }
    }

    async fn converse(&self, stream: TcpStream, peer: IpAddr, takes_games: bool) {
        let _ = stream.set_nodelay(true);
        let service = service_fn(|mut request: hyper::Request<_>| async move {
            request.extensions_mut().insert(auth::Peer(peer));
            match takes_games && upgrade::is_wanted(&request) {
                true => Ok::<_, Infallible>(upgrade::answer(self, request, peer)),
                false => self.routes.clone().oneshot(request).await,
            }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIMEOUT)
            .max_buf_size(MAX_HEAD_BYTES)
            .title_case_headers(true);
        if let Err(error) =
            http.serve_connection(TokioIo::new(stream), service).with_upgrades().await
        {
            tracing::debug!(%peer, %error, "HTTP connection ended");
        }
    }
}

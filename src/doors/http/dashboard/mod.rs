//! The dashboard: a static page, and the JSON that it reads and posts.

mod actions;
mod blueprints;
mod class;
mod login;
mod orders;
mod server_pack;
mod settings;
mod setup;
mod simulation;
mod traces;
mod views;

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    extract::Path,
    http::{HeaderValue, StatusCode, header},
    middleware,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use tokio::time::Instant;

pub use traces::trace_viewer;

use super::Apps;
use crate::{
    doors::wsserver,
    model::{PlayerId, PlayerName},
    policy::token::Audience,
};
use simulation::Simulation;

/// Nothing runs or loads but our own files, so text from players and models cannot become code.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

static ASSETS: include_dir::Dir<'_> = include_dir::include_dir!("$CARGO_MANIFEST_DIR/dashboard");

/// three.js, which `build/three.rs` has put there.
static LIBRARY: include_dir::Dir<'_> = include_dir::include_dir!("$OUT_DIR/three");

struct Dashboard {
    apps: Arc<Apps>,
    /// The one that games connect to.
    port: Option<u16>,
    simulation: Simulation,
    /// When a request of any world was last decided here.
    decided_at: Mutex<Option<Instant>>,
}

impl Dashboard {
    /// Puts a change to the whole server into the audit.
    fn note(&self, action: &str, parameters: serde_json::Value) {
        let operator = PlayerId { player: PlayerName::operator(), ..PlayerId::of_dashboard() };
        self.apps.backend.broker.observer.note_admin(&operator, action, parameters);
    }
}

pub fn routes(
    apps: Arc<Apps>,
    games: Arc<wsserver::Server>,
    port: Option<u16>,
) -> Router<Arc<Apps>> {
    let backend = apps.backend.clone();
    let dashboard = Arc::new(Dashboard {
        simulation: Simulation::new(games, apps.shutdown.clone()),
        apps,
        port,
        decided_at: Mutex::default(),
    });
    let private = Router::new()
        .route("/api/start", get(setup::start))
        .route("/api/check", post(setup::check))
        .route("/api/model", post(setup::choose_model))
        .route("/api/loopback", get(setup::loopback).post(setup::lift_loopback_block))
        .route("/api/game-trial", post(setup::try_game))
        .route("/api/settings", get(settings::show).post(settings::change))
        .route("/api/try", get(simulation::chat).post(simulation::type_line))
        .route("/api/try-blocks", get(simulation::blocks))
        .route("/api/try-reset", post(simulation::reset))
        .route("/api/approvals", get(views::requests))
        .route("/api/live", get(views::live))
        .route("/api/usage", get(views::usage))
        .route("/api/builds", get(views::builds))
        .route("/api/picture", get(views::picture))
        .route("/api/approval-picture", get(views::approval_picture))
        .route("/api/audit", get(views::audit))
        .route("/api/blueprints", get(blueprints::list).post(blueprints::upload))
        .route("/api/server-pack", post(server_pack::make))
        .route("/api/role", post(actions::role))
        .route("/api/decide", post(actions::decide))
        .route("/api/undo", post(actions::undo))
        .route("/api/role-all", post(actions::role_all))
        .route("/api/undo-all", post(actions::undo_all))
        .route("/api/orders", get(orders::list))
        .route("/api/cancel-order", post(orders::cancel))
        .route("/api/class", get(class::report))
        .route("/api/class.csv", get(class::spreadsheet))
        .route("/api/rules", post(class::set_rules))
        .merge(traces::routes(backend.agent.config.now(), Some(backend.broker.observer.clone())));
    let all = login::behind_login(private, backend.authenticator.clone(), Audience::Dashboard)
        .route("/assets/{name}", get(asset));
    Router::new()
        .nest("/dashboard", all.with_state(dashboard))
        .route("/dashboard", get(async || Redirect::to("/dashboard/")))
        .route("/dashboard/", get(page))
        .layer(middleware::map_response(add_security_headers))
}

async fn page() -> Response {
    asset(Path("index.html".into())).await
}

async fn asset(Path(name): Path<String>) -> Response {
    let is_for_browsers = ![".json", ".ts"].iter().any(|it| name.ends_with(it));
    match ASSETS.get_file(&name).or(LIBRARY.get_file(&name)).filter(|_| is_for_browsers) {
        Some(file) => {
            let kind = mime_guess::from_path(name).first_or_text_plain();
            let headers = [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
            (headers, file.contents()).into_response()
        }
        None if name.contains("..") => StatusCode::FORBIDDEN.into_response(),
        None => traces::not_found().await,
    }
}

async fn add_security_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

//! The read-only trace routes, for the dashboard and for `trace serve`.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json, Router,
    extract::{Path, Query, Request, State},
    http::{Method, StatusCode, header::ALLOW},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use serde_json::{Value, json};

use super::login::behind_login;
use crate::{
    config::Config,
    doors::http::auth::ApiError,
    model::failure,
    observe::{
        Observer,
        traces::{self, Traces},
    },
    policy::{Authenticator, token::Audience},
};

#[derive(Clone)]
struct TraceSource {
    config: Arc<Config>,
    /// The running server's, which also has the traces that go to no file.
    observer: Option<Arc<Observer>>,
}

impl TraceSource {
    async fn look<T: Send + 'static>(
        self,
        look: impl FnOnce(Traces<'_>, &Config) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let read = move || {
            let observer = self.observer.as_ref();
            let lines =
                observer.map_or_else(|| traces::read(&self.config), |it| it.trace_lines())?;
            Ok(look(Traces::new(&lines), &self.config))
        };
        tokio::task::spawn_blocking(read).await.map_err(|_| failure!(Internal, "turn-crashed"))?
    }
}

pub fn routes<S>(config: Arc<Config>, observer: Option<Arc<Observer>>) -> Router<S> {
    Router::new()
        .route("/api/traces", get(list))
        .route("/api/traces/{id}", get(detail))
        .route("/api/health", get(health))
        .route("/api/config", get(settings))
        .with_state(TraceSource { config, observer })
}

pub fn trace_viewer(authenticator: Arc<Authenticator>) -> Router {
    behind_login(routes(authenticator.config.now(), None), authenticator, Audience::Traces)
        .route("/", get(super::page))
        .route("/index.html", get(super::page))
        .route("/assets/{*name}", get(super::asset))
        .fallback(not_found)
        .layer(middleware::from_fn(read_only))
        .layer(middleware::map_response(super::add_security_headers))
}

async fn read_only(request: Request, next: Next) -> Response {
    match *request.method() {
        Method::GET | Method::HEAD => next.run(request).await,
        Method::POST if ["/login", "/logout"].contains(&request.uri().path()) => {
            next.run(request).await
        }
        _ => {
            let error = Json(json!({"error": "method_not_allowed"}));
            (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET")], error).into_response()
        }
    }
}

pub async fn not_found() -> Response {
    (StatusCode::NOT_FOUND, Json(json!({"error": "not_found"}))).into_response()
}

async fn list(
    State(source): State<TraceSource>,
    Query(query): Query<HashMap<String, String>>,
) -> impl IntoResponse {
    let list = move |traces: Traces<'_>, _: &Config| {
        let given = |name: &str| query.get(name).map_or("", String::as_str);
        let found =
            traces.list(given("status"), given("player"), given("limit").parse().unwrap_or(50));
        Json(json!({"count": found.len(), "traces": found}))
    };
    source.look(list).await
}

async fn detail(State(source): State<TraceSource>, Path(id): Path<String>) -> impl IntoResponse {
    let detail = move |traces: Traces<'_>, _: &Config| match traces.detail(&id) {
        Some(detail) => Json(detail).into_response(),
        None => (StatusCode::NOT_FOUND, Json(json!({"error": "not_found", "trace_id": id})))
            .into_response(),
    };
    source.look(detail).await
}

async fn health(State(source): State<TraceSource>) -> impl IntoResponse {
    source.look(|traces, config| Json(traces.health(config))).await
}

async fn settings(State(TraceSource { config, observer }): State<TraceSource>) -> Json<Value> {
    let agent = &config.settings.agent;
    Json(json!({
        "agent_trace_enabled": agent.agent_trace_enabled, "agent_trace_include_content": agent.agent_trace_include_content, "agent_trace_path": agent.agent_trace_path,
        "agent_trace_api_host": agent.agent_trace_api_host, "agent_trace_api_port": agent.agent_trace_api_port, "journal_path": config.path(&agent.agent_trace_path),
        "read_only": observer.is_none(),
    }))
}

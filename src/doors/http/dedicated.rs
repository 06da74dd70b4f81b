//! The routes of dedicated servers: the one that a rented server's pack calls, and the test of all links.

use std::{net::IpAddr, sync::Arc};

use axum::{
    Json, Router,
    extract::{FromRequestParts, State},
    http::{StatusCode, request::Parts},
    routing::{get, post},
};
use serde_json::Value;

use super::{
    Apps,
    auth::{ApiError, Caller, bearer},
    listener::HttpConnection,
};
use crate::{
    doors::dedicated::PackRequest,
    model::{WorldId, text},
    policy::LoginError,
};

pub const PACK_ROUTE: &str = "/dedicated/pack";

pub fn routes() -> Router<Arc<Apps>> {
    Router::new().route(PACK_ROUTE, post(exchange)).route("/dedicated/links", get(links))
}

/// A pack that has shown its key, before its body is read.
struct RentedServer(WorldId, IpAddr);

impl FromRequestParts<Arc<Apps>> for RentedServer {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, apps: &Arc<Apps>) -> Result<Self, ApiError> {
        let connection: &Arc<HttpConnection> = parts.extensions.get().ok_or(LoginError::Wrong)?;
        let key = bearer(&parts.headers).ok_or(LoginError::Wrong)?;
        let world = apps.backend.authenticator.admit_server(key).await?;
        connection.admit();
        Ok(Self(world, connection.peer))
    }
}

async fn exchange(
    apps: State<Arc<Apps>>,
    RentedServer(world, address): RentedServer,
    Json(request): Json<PackRequest>,
) -> Result<Json<Vec<Value>>, ApiError> {
    let backend = &apps.backend;
    let answer =
        backend.servers.rented.answer(backend, (world, address), request, &apps.shutdown).await;
    answer.map(Json).ok_or_else(|| ApiError::new(StatusCode::CONFLICT, text!("game-disconnected")))
}

async fn links(apps: State<Arc<Apps>>, caller: Caller) -> Result<Json<Value>, ApiError> {
    caller.require_operator()?;
    Ok(Json(apps.backend.servers.test_all().await))
}

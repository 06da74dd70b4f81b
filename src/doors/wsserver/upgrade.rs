//! The WebSocket handshake, written out because the game refuses the one that axum sends.

use std::{net::IpAddr, sync::Arc};

use axum::response::{IntoResponse, Response};
use hyper::{
    Method, Request, StatusCode,
    body::Incoming,
    header::{
        CONNECTION, HeaderValue, ORIGIN, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY,
        SEC_WEBSOCKET_PROTOCOL, UPGRADE,
    },
};
use hyper_util::rt::TokioIo;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{SUBPROTOCOL, Server};
use crate::net;

pub fn is_wanted(request: &Request<Incoming>) -> bool {
    let upgrade = request.headers().get(UPGRADE);
    upgrade.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

pub async fn answer(
    server: &Arc<Server>,
    request: Request<Incoming>,
    peer: IpAddr,
    tasks: &TaskTracker,
    shutdown: &CancellationToken,
) -> Response {
    let headers = request.headers();
    // Browsers always send an origin and the game never does, so no web page can pose as a game.
    if headers.contains_key(ORIGIN) {
        return StatusCode::FORBIDDEN.into_response();
    }
    // A tunnel would bring the whole internet to a port that is meant for this machine.
    let settings = &server.backend.agent.config.now().settings;
    if settings.dev_mode && net::is_loopback(&settings.server.host) && net::is_relayed(headers) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let Some(key) = headers.get(SEC_WEBSOCKET_KEY).filter(|_| request.method() == Method::GET)
    else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    // The game hangs up unless `Upgrade` has its capital U.
    let agreed = [
        (UPGRADE, "websocket".into()),
        (CONNECTION, "Upgrade".into()),
        (SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes())),
    ];
    let mut response = (StatusCode::SWITCHING_PROTOCOLS, agreed).into_response();
    let offered = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|it| it.to_str().ok());
    if offered.flat_map(|it| it.split(',')).any(|protocol| protocol.trim() == SUBPROTOCOL) {
        let chosen = HeaderValue::from_static(SUBPROTOCOL);
        response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, chosen);
    }

    let path = request.uri().path_and_query().map_or("", |it| it.as_str()).to_owned();
    let login = server.check_address(peer, &path).await;
    let (server, shutdown) = (server.clone(), shutdown.clone());
    tasks.spawn(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            server.serve(TokioIo::new(stream), peer, login, shutdown).await;
        }
    });
    response
}

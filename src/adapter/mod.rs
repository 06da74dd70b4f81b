//! The front door for adapters: plugins in a game server that speak Alice's line protocol.

mod handshake;
mod session;
mod speech;
mod wire;

use std::sync::Arc;

use tokio::{net::TcpListener, sync::Semaphore};
use tokio_util::sync::CancellationToken;

use crate::{
    config::Config,
    game::Games,
    model::{Text, text},
    policy::Lobby,
};
use session::Session;

const MAX_CONNECTIONS: usize = 10;
/// Those that have not finished their handshake.
const MAX_STRANGERS: usize = 32;

/// `None` if adapters are off.
pub async fn bind(config: &Config) -> Result<Option<TcpListener>, Text> {
    let settings = &config.settings.adapters;
    let Some(port) = settings.port else { return Ok(None) };
    if settings.tokens().all(|it| it.is_blank()) && settings.instance_files.is_empty() {
        return Err(text!("config-blank", path = "adapters.token"));
    }
    let listener = TcpListener::bind((settings.host.as_str(), port)).await.map_err(|error| {
        text!("cannot-listen", host = settings.host, port = port, reason = error)
    })?;
    listener
        .local_addr()
        .iter()
        .for_each(|address| tracing::info!(%address, "listening for adapters"));
    Ok(Some(listener))
}

pub async fn serve(listener: TcpListener, games: Arc<Games>, shutdown: CancellationToken) {
    let (strangers, places) =
        (Lobby::new(MAX_STRANGERS), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    while let Some((stream, peer)) = shutdown.run_until_cancelled(strangers.accept(&listener)).await
    {
        let (places, games, shutdown) = (places.clone(), games.clone(), shutdown.clone());
        let pushed_out = shutdown.child_token();
        let place = strangers.enter_in_turn(peer, pushed_out.clone()).await;
        tokio::spawn(async move {
            let greeted =
                pushed_out.run_until_cancelled(Session::greet(stream, peer, &games, places)).await;
            drop(place);
            if let Some(session) = greeted.flatten() {
                session.serve(games, shutdown).await;
            }
        });
    }
}

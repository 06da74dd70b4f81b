//! The front door for adapters: plugins in a game server that speak Alice's line protocol.

mod handshake;
mod session;
mod speech;
mod wire;
mod world;

use std::sync::Arc;

use tokio::{net::TcpListener, sync::Semaphore};
use tokio_util::sync::CancellationToken;

use crate::{
    config::Config,
    doors::{Backend, Door},
    model::{Result, failure},
    policy::ConnectionCap,
};
use session::Session;

/// Limit: the adapters that are connected and past their handshake.
const MAX_CONNECTIONS: usize = 10;
/// The adapter connections that have not finished their handshake.
const MAX_STRANGERS: usize = 32;

inventory::submit!(Door(|backend, shutdown| Box::pin(async move {
    if let Some(listener) = bind(&backend.agent.config.now()).await? {
        tokio::spawn(serve(listener, backend, shutdown));
    }
    Ok(())
})));

/// `None` if adapters are off.
pub async fn bind(config: &Config) -> Result<Option<TcpListener>> {
    let settings = &config.settings.adapters;
    let Some(port) = settings.port else { return Ok(None) };
    if settings.tokens().all(|it| it.is_blank()) && settings.instance_files.is_empty() {
        return Err(failure!(Setup, "config-blank", path = "adapters.token"));
    }
    let listener = TcpListener::bind((settings.host.as_str(), port)).await.map_err(|error| {
        failure!(Setup, "cannot-listen", host = settings.host, port = port, reason = error)
    })?;
    if let Ok(address) = listener.local_addr() {
        tracing::info!(%address, "listening for adapters");
    }
    Ok(Some(listener))
}

pub async fn serve(listener: TcpListener, backend: Arc<Backend>, shutdown: CancellationToken) {
    let (strangers, permits) =
        (ConnectionCap::new(MAX_STRANGERS), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    while let Some((stream, peer)) = shutdown.run_until_cancelled(strangers.accept(&listener)).await
    {
        let (permits, backend, shutdown) = (permits.clone(), backend.clone(), shutdown.clone());
        let pushed_out = shutdown.child_token();
        let slot = strangers.enter_in_turn(peer, pushed_out.clone()).await;
        tokio::spawn(async move {
            let greeting = Session::greet(stream, peer, &backend, permits);
            let greeted = pushed_out.run_until_cancelled(greeting).await;
            drop(slot);
            if let Some(session) = greeted.flatten() {
                session.serve(backend, shutdown).await;
            }
        });
    }
}

//! The front door for adapters: plugins in a game server that speak Alice's line protocol.

mod handshake;
mod session;
mod speech;
mod wire;

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::{io::AsyncWriteExt, net::TcpListener, sync::Semaphore};
use tokio_util::sync::CancellationToken;

use crate::{
    config::Config,
    game::Games,
    model::{Text, text},
};

const MAX_CONNECTIONS: usize = 10;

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
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        let Ok((mut stream, peer)) = accepted else {
            // Most likely out of file handles, which takes time to pass.
            tokio::time::sleep(Duration::from_millis(250)).await;
            continue;
        };
        let (place, games, shutdown) =
            (places.clone().try_acquire_owned(), games.clone(), shutdown.clone());
        tokio::spawn(async move {
            match place {
                Ok(_place) => session::serve(stream, peer.ip(), games, shutdown).await,
                Err(_) => {
                    _ = stream
                        .write_all(
                            wire::error(&Value::Null, -32009, "Too many connections").as_bytes(),
                        )
                        .await
                }
            }
        });
    }
}

//! The real daemon on loopback, for the simulated games of `play` and `eval`.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use tokio::{
    task::JoinHandle,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::{internal, startup};
use crate::{
    agent::Account,
    app,
    config::{Config, Secret},
    doors::{Backend, http},
    model::Result,
    policy::READING_TIME,
    sim::{Game, Options},
};

/// Longer than any pause between two lines of one reply.
const QUIET: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(20);

/// A server in this process that only simulated games join.
pub struct LocalServer {
    pub backend: Arc<Backend>,
    /// Cancelled by Ctrl-C.
    pub shutdown: CancellationToken,
    address: SocketAddr,
    server: JoinHandle<Result<()>>,
}

impl LocalServer {
    pub async fn start(config: Config, terminal: Option<Account>) -> Result<Self> {
        let (listener, address) = startup::listen("127.0.0.1", 0).await?;
        let (backend, shutdown) = (app::start(config, terminal).await?, startup::shutdown_signal());
        let ports = http::Ports { main: Some(listener), ..Default::default() };
        let server = tokio::spawn(http::serve(ports, backend.clone(), shutdown.clone()));
        Ok(Self { backend, shutdown, address, server })
    }

    pub async fn join(&self, key: &Secret, options: Options) -> Result<Game> {
        let address = format!("{}/{}", self.address, key.expose());
        Game::connect(&address, options).await.map_err(internal)
    }

    /// Waits until the agent has nothing more to do or say, or needs an answer. Returns since when.
    pub async fn settle(&self, game: &Game) -> Instant {
        let (mut since, mut seen) = (Instant::now(), game.command_count());
        while since.elapsed() < QUIET {
            sleep(POLL).await;
            let is_waiting =
                self.backend.broker.is_idle() || self.backend.agent.services.approvals.any_waits();
            if std::mem::replace(&mut seen, game.command_count()) != seen || !is_waiting {
                since = Instant::now();
            }
        }
        if self.backend.agent.services.approvals.any_waits() {
            sleep(READING_TIME).await;
        }
        since
    }

    pub async fn end(self) -> Result<()> {
        self.shutdown.cancel();
        self.server.await.map_err(internal)?
    }
}

//! The real daemon on loopback, for the simulated games of `play` and `eval`.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use tokio::{
    task::JoinHandle,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::startup;
use crate::{
    agent::Account,
    api,
    config::{Config, Secret},
    game::Games,
    model::{Text, text},
    policy::READING_TIME,
    sim::{Game, Options},
};

/// Longer than any pause between two lines of one reply.
const QUIET: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(20);

pub struct Rehearsal {
    pub games: Arc<Games>,
    /// Cancelled by Ctrl-C.
    pub shutdown: CancellationToken,
    address: SocketAddr,
    server: JoinHandle<Result<(), Text>>,
}

fn failed(error: io::Error) -> Text {
    text!("verbatim", words = error)
}

impl Rehearsal {
    pub async fn start(config: Config, terminal: Option<Account>) -> Result<Self, Text> {
        let (listener, address) = startup::bind_loopback().await?;
        let (games, shutdown) =
            (startup::start(config, terminal).await?, startup::shutdown_signal());
        let ports = api::Ports { main: Some(listener), ..Default::default() };
        let server = tokio::spawn(api::serve(ports, games.clone(), shutdown.clone()));
        Ok(Self { games, shutdown, address, server })
    }

    pub async fn join(&self, key: &Secret, players: &[impl AsRef<str>]) -> Result<Game, Text> {
        Game::connect(&format!("{}/{}", self.address, key.expose()), Options::with_players(players))
            .await
            .map_err(failed)
    }

    /// Waits until the agent has nothing more to do or say, or needs an answer. Returns since when.
    pub async fn settle(&self, game: &Game) -> Instant {
        let (mut since, mut seen) = (Instant::now(), game.command_count());
        while since.elapsed() < QUIET {
            sleep(POLL).await;
            let is_waiting =
                self.games.broker.is_idle() || self.games.agent.services.approvals.any_waits();
            if std::mem::replace(&mut seen, game.command_count()) != seen || !is_waiting {
                since = Instant::now();
            }
        }
        if self.games.agent.services.approvals.any_waits() {
            sleep(READING_TIME).await;
        }
        since
    }

    pub async fn end(self) -> Result<(), Text> {
        self.shutdown.cancel();
        self.server.await.map_err(|error| failed(error.into()))?
    }
}

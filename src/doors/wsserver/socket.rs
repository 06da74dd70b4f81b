//! The task that drives a [`Link`] over a WebSocket, and the handle that others use to reach it.

use std::{borrow::Cow, sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::{Semaphore, mpsc, oneshot},
    time::{Instant, sleep_until, timeout},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{self, Message},
};

use super::{
    frame::Typed,
    link::{Link, Transmit},
    pacer::Pacing,
};
use crate::{
    config::Redactor,
    model::{CommandLine, NoAnswer, Outcome, PlayerName, text},
    world::{BULK_WINDOW, ChatLine},
};

/// The tracing target of raw frames.
pub const RAW_LOG: &str = "websocket_raw";
/// A game that takes no bytes for this long is gone.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// Large fills are slow, and a build should outlast a look at another window.
const BULK_PATIENCE: u32 = 6;
const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Copy)]
pub struct LinkSettings {
    pub pacing: Pacing,
    pub command_timeout: Duration,
    pub ping_interval: Option<Duration>,
    pub close_timeout: Duration,
    pub typed_lines_buffered: usize,
}

enum Order {
    Run(CommandLine, oneshot::Sender<Outcome>, Duration),
    Say(ChatLine),
    Hush(PlayerName),
    Close,
}

#[derive(Clone)]
pub struct GameLink {
    orders: mpsc::Sender<Order>,
    bulk_window: Arc<Semaphore>,
    command_timeout: Duration,
    redactor: Redactor,
}

impl GameLink {
    /// Returns the handle, what players type, and the driver, which ends with the connection.
    pub fn new<S>(
        socket: WebSocketStream<S>,
        settings: LinkSettings,
        redactor: Redactor,
    ) -> (Self, mpsc::Receiver<Typed>, impl Future<Output = ()>)
    where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let (orders, inbox) = mpsc::channel(256);
        let (typed, lines) = mpsc::channel(settings.typed_lines_buffered);
        let link = Link::new(settings.pacing, settings.command_timeout, Instant::now());
        let driver = Driver { socket, link, inbox, typed, settings };
        let bulk_window = Arc::new(Semaphore::new(BULK_WINDOW));
        (
            Self { orders, bulk_window, command_timeout: settings.command_timeout, redactor },
            lines,
            driver.run(),
        )
    }

    /// Runs a command that may wait for as long as the game is paused.
    pub async fn run_patiently(&self, command: CommandLine) -> Outcome {
        self.run_within(DAY, command).await
    }

    pub async fn say(&self, line: ChatLine) {
        self.order(Order::Say(line)).await;
    }

    /// Drops the lines that still wait to be said for this player.
    pub async fn hush(&self, speaker: PlayerName) {
        self.order(Order::Hush(speaker)).await;
    }

    /// Hangs up, once the waiting lines are out or a moment has passed.
    pub async fn close(&self) {
        self.order(Order::Close).await;
    }

    pub async fn run_within(&self, patience: Duration, command: CommandLine) -> Outcome {
        let (caller, outcome) = oneshot::channel();
        self.order(Order::Run(command, caller, patience)).await;
        outcome.await.unwrap_or(Outcome::NotSent(NoAnswer::Disconnected))
    }

    /// A command's JSON is where it carries text. Its names and ids must stay, whatever the password is.
    async fn order(&self, mut order: Order) {
        match &mut order {
            Order::Say(line) => self.redactor.redact_in_place(&mut line.styled),
            Order::Run(command, ..)
                if let Some((start, json)) = command.as_str().split_once('{') =>
            {
                if let Cow::Owned(json) = self.redactor.redact_json(json) {
                    // Too long once masked: its caller learns that it was not sent.
                    let Ok(masked) = CommandLine::new(format!("{start}{{{json}")) else { return };
                    *command = masked;
                }
            }
            _ => {}
        }
        // After a disconnect there is nobody left to tell.
        let _ = self.orders.send(order).await;
    }

    pub async fn run(&self, command: CommandLine) -> Outcome {
        let outcome = self.run_within(self.command_timeout, command).await;
        if matches!(
            outcome,
            Outcome::Unknown(NoAnswer::Paused) | Outcome::NotSent(NoAnswer::Paused)
        ) {
            tracing::warn!("{}", text!("game-paused"));
        }
        outcome
    }

    pub async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for batch in commands.chunks(BULK_WINDOW) {
            if let Some(&(Outcome::Unknown(silence) | Outcome::NotSent(silence))) = outcomes.last()
            {
                outcomes.resize(commands.len(), Outcome::NotSent(silence));
                break;
            }
            let _room = self.bulk_window.acquire_many(batch.len() as u32).await;
            let mut waiting = Vec::new();
            for command in batch {
                let (caller, outcome) = oneshot::channel();
                self.order(Order::Run(
                    command.clone(),
                    caller,
                    self.command_timeout * BULK_PATIENCE,
                ))
                .await;
                waiting.push(outcome);
            }
            for outcome in waiting {
                outcomes.push(outcome.await.unwrap_or(Outcome::NotSent(NoAnswer::Disconnected)));
            }
        }
        outcomes
    }
}

struct Driver<S> {
    socket: WebSocketStream<S>,
    link: Link,
    inbox: mpsc::Receiver<Order>,
    typed: mpsc::Sender<Typed>,
    settings: LinkSettings,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Driver<S> {
    async fn run(mut self) {
        if let Err(error) = self.serve().await {
            tracing::info!(%error, "game link ended");
        }
        if self.link.has_failed() {
            tracing::warn!("{}", text!("encryption-failed"));
        }
        self.link.handle_close();
        drop((self.inbox, self.typed));
        let _ = timeout(self.settings.close_timeout, self.socket.close(None)).await;
    }

    async fn serve(&mut self) -> tungstenite::Result<()> {
        let ping_interval = self.settings.ping_interval.filter(|it| !it.is_zero()).unwrap_or(DAY);
        let mut next_ping = Instant::now() + ping_interval;
        let mut close_by = None;
        // While this waits for room, the socket is not read.
        let mut undelivered = None;
        loop {
            // A late pong ends nothing: the ping only makes TCP notice a game that has vanished.
            let ping = next_ping <= Instant::now();
            if ping {
                next_ping = Instant::now() + ping_interval;
            }
            timeout(WRITE_TIMEOUT, self.write(ping)).await.map_err(std::io::Error::from)??;
            let done =
                |by: Instant| by <= Instant::now() || self.link.is_idle() || !self.link.is_open();
            if self.link.has_failed() || close_by.is_some_and(done) {
                return Ok(());
            }
            let wake =
                self.link.poll_timeout().into_iter().chain(close_by).fold(next_ping, Instant::min);
            tokio::select! {
                order = self.inbox.recv(), if close_by.is_none() => match order {
                    Some(Order::Run(line, caller, patience)) => self.link.handle_command(line, caller, Instant::now() + patience),
                    Some(Order::Say(line)) => self.link.pacer.push(line),
                    Some(Order::Hush(speaker)) => self.link.pacer.hush(&speaker),
                    Some(Order::Close) | None => close_by = Some(Instant::now() + Duration::from_secs(1)),
                },
                message = self.socket.next(), if undelivered.is_none() => match message.transpose()? {
                    None | Some(Message::Close(_)) => return Ok(()),
                    Some(message @ (Message::Text(_) | Message::Binary(_))) => {
                        undelivered = self.link.handle_frame(&message.into_data(), Instant::now());
                    }
                    Some(_) => {}
                },
                permit = self.typed.reserve(), if undelivered.is_some() => {
                    if let (Ok(permit), Some(line)) = (permit, undelivered.take()) {
                        permit.send(line);
                    }
                }
                () = sleep_until(wake) => self.link.handle_timeout(Instant::now()),
            }
        }
    }

    async fn write(&mut self, ping: bool) -> tungstenite::Result<()> {
        if ping {
            self.socket.feed(Message::Ping(Default::default())).await?;
        }
        while let Some(transmit) = self.link.poll_transmit(Instant::now()) {
            let message = match transmit {
                Transmit::Clear(frame) => Message::text(frame),
                Transmit::Encrypted(bytes) => Message::binary(bytes),
            };
            self.socket.feed(message).await?;
        }
        self.socket.flush().await
    }
}

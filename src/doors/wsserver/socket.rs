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
    frame::TypedLine,
    link::{Link, Transmit},
    pacer::Pacing,
};
use crate::{
    config::Redactor,
    model::{CommandLine, NoAnswer, Outcome, PlayerName, text},
    world::{BULK_WINDOW, ChatLine, in_batches},
};

/// The tracing target of raw frames.
pub const RAW_LOG: &str = "websocket_raw";
/// The time for a write to the game, after which the connection is closed.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// Large fills are slow, and a build should outlast a look at another window.
const BULK_TIMEOUT_FACTOR: u32 = 6;
/// The time for the last chat lines before the server hangs up.
const CLOSE_WAIT: Duration = Duration::from_secs(1);
/// The commands and chat lines on their way to a game's socket. Further senders wait.
const REQUESTS_BUFFERED: usize = 256;
const DAY: Duration = Duration::from_secs(86_400);

/// The settings of one game's socket.
#[derive(Clone, Copy)]
pub struct LinkSettings {
    pub pacing: Pacing,
    pub command_timeout: Duration,
    pub ping_interval: Option<Duration>,
    pub close_timeout: Duration,
    pub typed_lines_buffered: usize,
}

enum LinkRequest {
    Run(CommandLine, oneshot::Sender<Outcome>, Duration),
    Say(ChatLine),
    Hush(PlayerName),
    Close,
}

/// A handle to the task that owns a game's socket.
#[derive(Clone)]
pub struct GameLink {
    requests: mpsc::Sender<LinkRequest>,
    bulk_window: Arc<Semaphore>,
    command_timeout: Duration,
    redactor: Redactor,
}

impl GameLink {
    /// Returns the handle, what players type, and the driver, which ends with the connection.
    pub fn new<S: AsyncRead + AsyncWrite + Unpin>(
        socket: WebSocketStream<S>,
        settings: LinkSettings,
        redactor: Redactor,
    ) -> (Self, mpsc::Receiver<TypedLine>, impl Future<Output = ()>) {
        let (requests, inbox) = mpsc::channel(REQUESTS_BUFFERED);
        let (typed, lines) = mpsc::channel(settings.typed_lines_buffered);
        let link = Link::new(settings.pacing, settings.command_timeout, Instant::now());
        let driver = Driver { socket, link, inbox, typed, settings };
        let bulk_window = Arc::new(Semaphore::new(BULK_WINDOW));
        let command_timeout = settings.command_timeout;
        (Self { requests, bulk_window, command_timeout, redactor }, lines, driver.run())
    }

    /// Runs a command that may wait for as long as the game is paused.
    pub async fn run_patiently(&self, command: CommandLine) -> Outcome {
        self.run_within(DAY, command).await
    }

    pub async fn say(&self, line: ChatLine) {
        self.request(LinkRequest::Say(line)).await;
    }

    /// Drops the lines that still wait to be said for this player.
    pub async fn hush(&self, speaker: PlayerName) {
        self.request(LinkRequest::Hush(speaker)).await;
    }

    /// Hangs up, once the waiting lines are out or a moment has passed.
    pub async fn close(&self) {
        self.request(LinkRequest::Close).await;
    }

    pub async fn run_within(&self, time_limit: Duration, command: CommandLine) -> Outcome {
        self.start(time_limit, command).await.await
    }

    /// Queues a command, and returns the future of its outcome.
    async fn start(
        &self,
        time_limit: Duration,
        command: CommandLine,
    ) -> impl Future<Output = Outcome> + use<> {
        let (caller, outcome) = oneshot::channel();
        self.request(LinkRequest::Run(command, caller, time_limit)).await;
        async { outcome.await.unwrap_or(Outcome::NotSent(NoAnswer::Disconnected)) }
    }

    /// Masks secrets on the way out. In a command only the JSON is masked, so that names and ids stay.
    async fn request(&self, mut request: LinkRequest) {
        match &mut request {
            LinkRequest::Say(line) => self.redactor.redact_in_place(&mut line.styled),
            LinkRequest::Run(command, ..)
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
        let _ = self.requests.send(request).await;
    }

    pub async fn run(&self, command: CommandLine) -> Outcome {
        let outcome = self.run_within(self.command_timeout, command).await;
        if let Outcome::Unknown(NoAnswer::Paused) | Outcome::NotSent(NoAnswer::Paused) = outcome {
            tracing::warn!("{}", text!("game-paused"));
        }
        outcome
    }

    pub async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        in_batches(&commands, |batch| self.run_batch(batch)).await
    }

    async fn run_batch(&self, batch: &[CommandLine]) -> Vec<Outcome> {
        let time_limit = self.command_timeout * BULK_TIMEOUT_FACTOR;
        let _room = self.bulk_window.acquire_many(batch.len() as u32).await;
        let (mut waiting, mut outcomes) = (Vec::new(), Vec::new());
        for command in batch {
            waiting.push(self.start(time_limit, command.clone()).await);
        }
        for outcome in waiting {
            outcomes.push(outcome.await);
        }
        outcomes
    }
}

struct Driver<S> {
    socket: WebSocketStream<S>,
    link: Link,
    inbox: mpsc::Receiver<LinkRequest>,
    typed: mpsc::Sender<TypedLine>,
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
                request = self.inbox.recv(), if close_by.is_none() => match request {
                    Some(LinkRequest::Run(line, caller, time_limit)) => self.link.handle_command(line, caller, Instant::now() + time_limit),
                    Some(LinkRequest::Say(line)) => self.link.pacer.push(line),
                    Some(LinkRequest::Hush(speaker)) => self.link.pacer.hush(&speaker),
                    Some(LinkRequest::Close) | None => close_by = Some(Instant::now() + CLOSE_WAIT),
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

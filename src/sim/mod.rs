//! A simulated Bedrock game: a `/wsserver` client with a flat or hilly world and the real game's limits.
//!
//! It knows only what the public descriptions of the protocol say, so it is no proof of what a
//! real game does. Whatever would break or endanger a real one is listed by [`Game::faults`].

mod client;

mod grammar;
mod landscape;
mod terrain;
mod world;

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, DuplexStream},
    sync::watch,
    task::AbortHandle,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, client::IntoClientRequest, http::HeaderValue, protocol::Role},
};

use crate::model::lock;
use client::Client;
pub(crate) use landscape::Landscape;
pub(crate) use world::World;

const SUBPROTOCOL: &str = "com.microsoft.minecraft.wsencrypt";

/// The settings of a simulated game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The first is the host, who connects.
    pub players: Vec<String>,
    /// "Require Encrypted Websockets".
    pub encrypted: bool,
    /// Behaves as a game from before 1.19: the old event shape, and only `enableencryption`.
    pub legacy: bool,
    /// Commands that fail, by name.
    pub broken_commands: Vec<String>,
    /// The add-on is in the world, and the caller plays it with [`Game::take_addon_commands`].
    pub has_addon: bool,
    /// Commands wait for the next tick.
    pub tick: Duration,
    /// Any more wait for a later one.
    pub commands_per_tick: usize,
    /// The seed of hills with water, trees and plants. With none the world is flat.
    pub hills: Option<u64>,
    pub oddities: Vec<Oddity>,
}

/// A way in which a real game might differ from what is known of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Oddity {
    /// `querytarget` gives the height of the feet, and not of the eyes.
    ReportsFeet,
    /// `setblock` puts a bed's foot into the cell that it names.
    BedAtFoot,
    /// `clone … filtered` takes every block.
    IgnoresCloneFilter,
    /// `keep` replaces what is there.
    IgnoresKeep,
}

impl Options {
    pub fn with_players(players: &[impl AsRef<str>]) -> Self {
        let players = players.iter().map(|name| name.as_ref().to_owned()).collect();
        Self {
            players,
            encrypted: false,
            legacy: false,
            broken_commands: Vec::new(),
            has_addon: false,
            tick: Duration::from_millis(50),
            commands_per_tick: usize::MAX,
            hills: None,
            oddities: Vec::new(),
        }
    }

    /// A gentle slope with some trees, and a river ahead.
    pub(crate) fn on_hills(players: &[impl AsRef<str>]) -> Self {
        Self { hills: Some(21), ..Self::with_players(players) }
    }
}

/// One chat line on one player's screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    pub player: String,
    /// With its `§` codes.
    pub styled: String,
}

impl Line {
    /// Without its `§` codes, and with no control character but line breaks.
    pub fn text(&self) -> String {
        let mut pieces = self.styled.split('§');
        let start = pieces.next();
        let rest =
            pieces.map(|it| it.strip_prefix(|c: char| c.is_ascii_alphanumeric()).unwrap_or(it));
        let text: String = start.into_iter().chain(rest).collect();
        text.replace('\t', " ").replace(|c: char| c.is_control() && c != '\n', "")
    }
}

/// A connected game. Dropping it hangs up.
pub struct Game {
    client: Arc<Mutex<Client>>,
    /// Wakes the socket's task and whoever waits in `until`.
    changed: watch::Sender<()>,
    task: Option<AbortHandle>,
}

impl Game {
    /// Does what `/wsserver <address>` does.
    pub async fn connect(address: &str, options: Options) -> io::Result<Self> {
        Self::connect_as(address, Client::new(options)).await
    }

    /// A world that connects to nothing, for a stand-in that reaches it through [`Game::execute`].
    pub fn offline(options: Options) -> Self {
        let client = Arc::new(Mutex::new(Client::new(options)));
        Self { client, changed: watch::Sender::new(()), task: None }
    }

    /// Closes the world, opens it again and connects. Structures that were only in memory are gone.
    pub async fn reopen(&mut self, address: &str) -> io::Result<()> {
        self.task.iter().for_each(AbortHandle::abort);
        let client = {
            let old = lock(&self.client);
            let mut client = Client::new(old.options.clone());
            (client.world, client.faults) = (old.world.clone(), old.faults.clone());
            client.world.terrain.reopen();
            client
        };
        *self = Self::connect_as(address, client).await?;
        Ok(())
    }

    async fn connect_as(address: &str, client: Client) -> io::Result<Self> {
        let target = if address.contains('/') {
            format!("ws://{address}")
        } else {
            format!("ws://{address}//")
        };
        let mut request = target.into_client_request().map_err(io::Error::other)?;
        request
            .headers_mut()
            .insert("Sec-WebSocket-Protocol", HeaderValue::from_static(SUBPROTOCOL));
        let (socket, response) = tokio_tungstenite::connect_async_with_config(request, None, true)
            .await
            .map_err(io::Error::other)?;
        if response.headers().get("Connection").is_none_or(|value| value != "Upgrade") {
            return Err(io::Error::other(
                "the game needs `Connection: Upgrade`, with its capital U",
            ));
        }
        Ok(Self::on_socket(socket, client).await)
    }

    /// Connects with no handshake, through a stream that leads to a server in this process.
    pub(crate) async fn over(stream: DuplexStream, options: Options) -> Self {
        let socket = WebSocketStream::from_raw_socket(stream, Role::Client, None).await;
        Self::on_socket(socket, Client::new(options)).await
    }

    async fn on_socket(
        socket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin + Send + 'static>,
        client: Client,
    ) -> Self {
        let (client, changed) = (Arc::new(Mutex::new(client)), watch::Sender::new(()));
        let task =
            tokio::spawn(client::drive(socket, client.clone(), changed.clone())).abort_handle();
        let game = Self { client, changed, task: Some(task) };
        game.until(|| lock(&game.client).subscribed || game.is_closed()).await;
        game
    }

    /// A player types a line.
    pub fn chat(&self, player: &str, message: &str) {
        self.change(|client| client.publish(player, message, "chat", ""));
    }

    /// A player joins, and stands at the end of the row of players.
    pub fn join(&self, player: &str) {
        self.change(|client| client.world.add_player(player));
    }

    pub fn leave(&self, player: &str) {
        self.change(|client| client.world.players.retain(|it| it.name != player));
    }

    /// A player types a slash command, and gets the game's answer.
    pub fn run(&self, player: &str, command: &str) -> String {
        self.execute(player, command)["statusMessage"].as_str().unwrap_or_default().to_owned()
    }

    /// As `run`, with the whole body of the answer.
    pub fn execute(&self, player: &str, command: &str) -> serde_json::Value {
        self.change(|client| client.execute(player, command))
    }

    /// Sends any text as a frame.
    pub fn send_raw(&self, frame: &str) {
        self.change(|client| client.outbox.push(Message::text(frame)));
    }

    /// The request id and the line of each command for the add-on since the last call.
    /// None of them is answered until the caller does that with [`Game::send_raw`].
    pub fn take_addon_commands(&self) -> Vec<(String, String)> {
        std::mem::take(&mut lock(&self.client).for_addon)
    }

    /// A paused game keeps the socket open and answers nothing.
    pub fn set_paused(&self, paused: bool) {
        self.change(|client| client.paused = paused);
    }

    /// Pauses the game just before it would run the next command with these words.
    pub fn pause_before(&self, words: &str) {
        self.change(|client| client.pause_before = Some(words.to_owned()));
    }

    pub fn is_paused(&self) -> bool {
        lock(&self.client).paused
    }

    /// A frozen game does not even read its socket.
    pub fn set_frozen(&self, frozen: bool) {
        self.change(|client| client.frozen = frozen);
    }

    /// The chat lines shown so far, less the first `skip`.
    pub fn lines(&self, skip: usize) -> Vec<Line> {
        lock(&self.client).lines.iter().skip(skip).cloned().collect()
    }

    /// For a game that runs for long. It also forgets the commands so far.
    pub(crate) fn take_lines(&self) -> Vec<Line> {
        let client = &mut *lock(&self.client);
        (client.commands, client.faults, client.world.ran) = Default::default();
        std::mem::take(&mut client.lines)
    }

    pub fn line_count(&self) -> usize {
        lock(&self.client).lines.len()
    }

    pub fn command_count(&self) -> usize {
        lock(&self.client).commands.len()
    }

    /// Every command line received.
    pub fn commands(&self) -> Vec<String> {
        lock(&self.client).commands.clone()
    }

    /// Who each successful command ran as, and the command with `execute` unwrapped.
    pub fn ran(&self) -> Vec<(String, String)> {
        lock(&self.client).world.ran.clone()
    }

    /// The blocks that differ from the landscape, by x, y and z. A flat one's top is at y = 63.
    pub fn changed_blocks(&self) -> BTreeMap<[i32; 3], String> {
        let changed = &lock(&self.client).world.terrain.changed;
        changed.iter().map(|(cell, block)| (cell.to_array(), block.clone())).collect()
    }

    /// As a command writes it.
    pub fn block(&self, cell: [i32; 3]) -> String {
        lock(&self.client).world.terrain.get(cell.into()).to_owned()
    }

    /// Where a player's feet are.
    pub fn position(&self, player: &str) -> Option<[f64; 3]> {
        lock(&self.client).world.players.iter().find(|it| it.name == player).map(|it| it.position)
    }

    pub(crate) fn inspect<T>(&self, look: impl FnOnce(&World) -> T) -> T {
        look(&lock(&self.client).world)
    }

    pub fn faults(&self) -> Vec<String> {
        lock(&self.client).faults.clone()
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.client).closed
    }

    /// Waits until `holds` is true, looking again whenever the game changes.
    pub async fn until(&self, mut holds: impl FnMut() -> bool) {
        let mut changes = self.changed.subscribe();
        while !holds() && changes.changed().await.is_ok() {}
    }

    fn change<T>(&self, change: impl FnOnce(&mut Client) -> T) -> T {
        let result = change(&mut lock(&self.client));
        self.changed.send_replace(());
        result
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.task.iter().for_each(AbortHandle::abort);
    }
}

//! The game's side of the socket: its limits, its echoes and its encryption.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt, stream};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::watch,
};
use tokio_tungstenite::{WebSocketStream, tungstenite::Message};

use super::{
    Line, Options,
    world::{PARSE_ERROR, World},
};
use crate::{
    doors::wsserver::cipher::{Cipher, KeyPair},
    model::lock,
};

const TOO_MANY_PENDING: i64 = -2_147_418_109;
const ENCRYPTION_REQUIRED: i64 = -2_147_418_107;
const MAX_COMMAND_BYTES: usize = 461;
const MAX_PENDING: usize = 100;
const NEW_GRAMMAR_SINCE: u64 = 35;
/// The sender of echoes is translated, so no server can rely on it.
const EXTERNAL: &str = "Extern";

/// The state of a game: its world, its connection, and all that it has received and shown.
pub struct Client {
    pub options: Options,
    cipher: Option<Cipher>,
    pending: Vec<(Value, String)>,
    pub for_addon: Vec<(String, String)>,
    pub world: World,
    pub outbox: Vec<Message>,
    pub lines: Vec<Line>,
    pub commands: Vec<String>,
    pub faults: Vec<String>,
    pub subscribed: bool,
    pub paused: bool,
    /// It pauses when the next command to run has these words.
    pub pause_before: Option<String>,
    pub frozen: bool,
    pub closed: bool,
}

pub async fn drive(
    mut socket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
    client: Arc<Mutex<Client>>,
    changed: watch::Sender<()>,
) {
    let mut changes = changed.subscribe();
    let mut ticks = tokio::time::interval(lock(&client).options.tick.max(Duration::from_millis(1)));
    loop {
        let outbox = std::mem::take(&mut lock(&client).outbox);
        if socket.send_all(&mut stream::iter(outbox).map(Ok)).await.is_err() {
            break;
        }
        let has_work = lock(&client).has_work();
        let is_reading = !lock(&client).frozen;
        tokio::select! {
            message = socket.next(), if is_reading => match message {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => lock(&client).receive(message.into_data().into()),
                Some(Ok(_)) => {}
                _ => break,
            },
            _ = ticks.tick(), if has_work => {
                ticks.reset();
                lock(&client).tick();
            }
            _ = changes.changed() => continue,
        }
        changed.send_replace(());
    }
    lock(&client).closed = true;
    changed.send_replace(());
}

impl Client {
    pub fn new(options: Options) -> Self {
        let mut world = World::new(&options.players, &options.broken_commands)
            .with_landscape(super::Landscape(options.hills));
        world.terrain.oddities.clone_from(&options.oddities);
        Self {
            world,
            options,
            cipher: None,
            pending: Vec::new(),
            for_addon: Vec::new(),
            outbox: Vec::new(),
            lines: Vec::new(),
            commands: Vec::new(),
            faults: Vec::new(),
            subscribed: false,
            paused: false,
            pause_before: None,
            frozen: false,
            closed: false,
        }
    }

    pub fn publish(&mut self, sender: &str, message: &str, kind: &str, receiver: &str) {
        match (self.subscribed, self.options.legacy) {
            (false, _) => {}
            (true, false) => self.send(
                json!({"messagePurpose": "event", "eventName": "PlayerMessage"}),
                json!({"message": message, "sender": sender, "type": kind, "receiver": receiver}),
            ),
            (true, true) => self.send(
                json!({"messagePurpose": "event"}),
                json!({"eventName": "PlayerMessage", "properties": {"Message": message, "Sender": sender, "MessageType": kind}}),
            ),
        }
    }

    pub fn execute(&mut self, player: &str, line: &str) -> Value {
        let body = self.world.run(player, line);
        for (player, styled) in std::mem::take(&mut self.world.told) {
            self.publish(
                EXTERNAL,
                &format!("{}\n", json!({"rawtext": [{"text": styled}]})),
                "tell",
                &player,
            );
            self.lines.push(Line { player, styled });
        }
        body
    }

    fn has_work(&self) -> bool {
        !self.paused && !self.pending.is_empty()
    }

    fn tick(&mut self) {
        let host = self.options.players.first().cloned().unwrap_or_default();
        let mut due = self.pending.len().min(self.options.commands_per_tick);
        let has_words = |line: &str| self.pause_before.as_ref().is_some_and(|it| line.contains(it));
        if let Some(place) = self.pending[..due].iter().position(|it| has_words(&it.1)) {
            (due, self.paused, self.pause_before) = (place, true, None);
        }
        let later = self.pending.split_off(due);
        for (id, line) in std::mem::replace(&mut self.pending, later) {
            if self.options.has_addon
                && ["mcbeagent:", "mcbebots:"]
                    .iter()
                    .any(|it| line.trim_start_matches("scriptevent ").starts_with(it))
            {
                self.for_addon.push((id.as_str().unwrap_or_default().to_owned(), line));
                continue;
            }
            let body = self.execute(&host, &line);
            self.answer(&id, "commandResponse", body);
        }
    }

    fn receive(&mut self, mut bytes: Vec<u8>) {
        if let Some(cipher) = &mut self.cipher {
            bytes = cipher.decrypt(bytes);
        }
        let Ok(frame) = serde_json::from_slice::<Value>(&bytes) else {
            return self.faults.push("a frame is not JSON".into());
        };
        let (id, body) = (&frame["header"]["requestId"], &frame["body"]);
        let line = body["commandLine"].as_str().unwrap_or_default();
        match frame["header"]["messagePurpose"].as_str().unwrap_or_default() {
            "ws:encrypt" if self.options.legacy => {
                self.answer(id, "error", json!({"statusCode": PARSE_ERROR}))
            }
            "ws:encrypt" => self.exchange_keys(
                id,
                "ws:encrypt",
                body["publicKey"].as_str(),
                body["salt"].as_str(),
            ),
            _ if line.starts_with("enableencryption ") => self.exchange_keys(
                id,
                "commandResponse",
                line.split('"').nth(1),
                line.split('"').nth(3),
            ),
            _ if self.options.encrypted
                && self.cipher.is_none()
                && line != "getlocalplayername" =>
            {
                self.answer(id, "error", json!({"statusCode": ENCRYPTION_REQUIRED}));
            }
            "subscribe" => self.subscribed |= body["eventName"] == "PlayerMessage",
            "commandRequest" => self.accept(id, line, body["version"].as_u64().unwrap_or_default()),
            _ => {}
        }
    }

    fn accept(&mut self, id: &Value, line: &str, grammar: u64) {
        self.commands.push(line.to_owned());
        let fault = if line.len() > MAX_COMMAND_BYTES {
            "a command is long enough to throw the player out"
        } else if line.contains(['\n', '\r']) {
            "a command holds a line break"
        } else if grammar < NEW_GRAMMAR_SINCE {
            "a command selects an old grammar"
        } else if self.pending.len() >= MAX_PENDING {
            self.answer(id, "error", json!({"statusCode": TOO_MANY_PENDING}));
            "more than 100 commands are unanswered"
        } else {
            return self.pending.push((id.clone(), line.to_owned()));
        };
        self.faults.push(format!("{fault}: {line}"));
    }

    fn exchange_keys(&mut self, id: &Value, purpose: &str, key: Option<&str>, salt: Option<&str>) {
        let keys = KeyPair::generate();
        self.answer(id, purpose, json!({"publicKey": keys.public_key(), "statusCode": 0}));
        self.cipher = key.zip(salt).and_then(|(key, salt)| keys.agree(key, salt));
        if self.cipher.is_none() {
            self.faults.push("a key or a salt is malformed".into());
        }
    }

    fn answer(&mut self, id: &Value, purpose: &str, body: Value) {
        self.send(json!({"messagePurpose": purpose, "requestId": id}), body);
    }

    fn send(&mut self, header: Value, body: Value) {
        let frame = format!("{}\n", json!({"header": header, "body": body}));
        self.outbox.push(match &mut self.cipher {
            Some(cipher) => Message::binary(cipher.encrypt(frame.into_bytes())),
            None => Message::text(frame),
        });
    }
}

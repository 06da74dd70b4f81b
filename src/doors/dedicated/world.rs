//! A dedicated server's abilities, all of which are its pack's.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::link::Link;
use crate::{
    doors::addon::{self, OpenPanels},
    minecraft::{
        chat::{self, Room},
        commands::Audience,
    },
    model::{Bounds, CommandLine, Dimension, Outcome, PlayerName, Result, failure, lock},
    world::{
        Addon, BlockReader, BlockRuns, Capabilities, ChatLine, Commands, Companions, Speech, World,
        body::Peer,
    },
};

/// One message in chat, or one script event.
const ROOM: Room = Room { bytes: 1000, characters: 500, prefer_sentence_ends: true };

/// Who is on a server, as its pack last told.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Presence {
    #[serde(deserialize_with = "usable_names")]
    pub players: Vec<PlayerName>,
    #[serde(deserialize_with = "usable_names")]
    pub operators: Vec<PlayerName>,
    hears_chat: bool,
}

fn usable_names<'de, D: Deserializer<'de>>(names: D) -> Result<Vec<PlayerName>, D::Error> {
    Ok(Vec::<String>::deserialize(names)?.iter().filter_map(|it| PlayerName::new(it)).collect())
}

/// One run of a server's pack.
pub struct Server {
    pub link: Link,
    pub presence: Mutex<Presence>,
    pub panels: Mutex<OpenPanels>,
    /// Only with Beta APIs.
    pub companions: Option<Arc<Peer>>,
}

impl Server {
    pub fn world(self: &Arc<Self>) -> World {
        World {
            commands: Some(self.clone()),
            blocks: Some(self.clone()),
            speech: Some(self.clone()),
            addon: Some(self.clone()),
            body: None,
            companions: Some(self.clone()),
            deviations: Arc::default(),
        }
    }
}

#[async_trait]
impl Commands for Server {
    async fn run(&self, command: CommandLine) -> Outcome {
        self.link.run(command).await
    }

    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        self.link.run_bulk(commands).await
    }

    fn is_stand_in(&self, _player: &str) -> bool {
        false
    }

    fn operators(&self) -> Vec<PlayerName> {
        lock(&self.presence).operators.clone()
    }
}

#[async_trait]
impl BlockReader for Server {
    fn is_ready(&self) -> bool {
        true
    }

    async fn read(&self, dimension: Dimension, bounds: Bounds) -> Result<BlockRuns> {
        addon::read_blocks(self, dimension, bounds).await
    }
}

#[async_trait]
impl Addon for Server {
    fn capabilities(&self) -> Capabilities {
        Capabilities::AllBut(Vec::new())
    }

    async fn ask(&self, capability: &str, payload: Value) -> Result<Value> {
        self.link.ask(capability, payload).await
    }
}

#[async_trait]
impl Speech for Server {
    async fn say(&self, mut line: ChatLine) {
        line.name_its_bot();
        self.link.mask(&mut line.styled);
        let to = match &line.audience {
            Audience::Everyone => None,
            Audience::Player(player) => Some(player),
            Audience::Scripts => {
                let words = chat::plain(&line.styled);
                for text in words.lines().flat_map(|it| chat::cut(it, ROOM)) {
                    self.link.send(json!({"type": "data", "text": text}));
                }
                return;
            }
        };
        let said = chat::cut(&line.styled, ROOM)
            .into_iter()
            .map(|it| json!({"type": "say", "to": to, "text": it}));
        let mirrored = to.and_then(|player| lock(&self.panels).mirror(player, &line.styled));
        said.chain(mirrored).for_each(|message| _ = self.link.send(message));
    }

    /// No line waits here, since a script's messages need no pacing.
    async fn hush(&self, _speaker: PlayerName) {}

    fn listeners(&self) -> Vec<PlayerName> {
        lock(&self.presence).players.clone()
    }

    fn hears_chat(&self) -> bool {
        lock(&self.presence).hears_chat
    }

    fn show_status(&self, player: &PlayerName, words: &str) -> bool {
        self.link.send(json!({"type": "status", "player": player, "text": chat::plain(words)}))
    }
}

#[async_trait]
impl Companions for Server {
    fn peer(&self) -> Option<Arc<Peer>> {
        self.companions.clone()
    }

    async fn find(&self) -> Result<Arc<Peer>> {
        self.peer().ok_or_else(|| failure!(NotFound, "bds-no-companions"))
    }
}

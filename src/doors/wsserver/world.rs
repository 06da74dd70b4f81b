//! A game's abilities: commands over the link, and the rest through its packs.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use super::bridge::{Bridge, find_companions};
use crate::{
    doors::addon::{self, READ_BLOCKS},
    minecraft::{
        chat,
        commands::{self, Audience},
    },
    model::{Bounds, CommandLine, Dimension, Outcome, PlayerName, Result, failure, lock},
    world::{
        Addon as _, BlockReader, BlockRuns, ChatLine, Commands, Companions, Speech, World,
        body::Peer,
    },
};

struct Game {
    bridge: Arc<Bridge>,
    companions: Mutex<Option<Arc<Peer>>>,
    /// Cancelled when the connection ends.
    alive: CancellationToken,
}

pub fn new(bridge: Arc<Bridge>, alive: CancellationToken) -> World {
    let game = Arc::new(Game { bridge: bridge.clone(), companions: Mutex::default(), alive });
    World {
        commands: Some(game.clone()),
        blocks: Some(game.clone()),
        speech: Some(game.clone()),
        addon: Some(bridge),
        body: None,
        companions: Some(game),
        deviations: Arc::default(),
    }
}

#[async_trait]
impl Commands for Game {
    async fn run(&self, command: CommandLine) -> Outcome {
        self.bridge.link.run(command).await
    }

    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        self.bridge.link.run_bulk(commands).await
    }

    fn is_stand_in(&self, player: &str) -> bool {
        self.bridge.is_stand_in(player)
    }
}

#[async_trait]
impl BlockReader for Game {
    fn is_ready(&self) -> bool {
        self.bridge.capabilities().has(READ_BLOCKS)
    }

    async fn read(&self, dimension: Dimension, bounds: Bounds) -> Result<BlockRuns> {
        addon::read_blocks(&*self.bridge, dimension, bounds).await
    }
}

#[async_trait]
impl Speech for Game {
    async fn say(&self, mut line: ChatLine) {
        line.name_its_bot();
        if let Audience::Player(player) = &line.audience {
            self.bridge.mirror(player, &line.styled);
        }
        self.bridge.link.say(line).await;
    }

    async fn hush(&self, speaker: PlayerName) {
        self.bridge.link.hush(speaker).await;
    }

    fn listeners(&self) -> Vec<PlayerName> {
        self.bridge.roster()
    }

    /// On the action bar. Nobody waits for the game's answer.
    fn show_status(&self, player: &PlayerName, words: &str) -> bool {
        let (target, text) = (commands::target(player), commands::rawtext(&chat::plain(words)));
        if let Ok(line) = CommandLine::new(format!("titleraw {target} actionbar {text}")) {
            let link = self.bridge.link.clone();
            tokio::spawn(async move { link.run(line).await });
        }
        true
    }

    fn add_to_history(&self, player: &PlayerName, role: &str, words: &str) {
        self.bridge.sync(player, role, words);
    }
}

#[async_trait]
impl Companions for Game {
    fn peer(&self) -> Option<Arc<Peer>> {
        lock(&self.companions).clone()
    }

    /// The game is asked for the companion pack only once a player wants a companion.
    async fn find(&self) -> Result<Arc<Peer>> {
        if self.peer().is_none_or(|it| it.is_gone()) {
            let found = find_companions(self.bridge.link.clone(), self.alive.clone()).await;
            *lock(&self.companions) = found;
        }
        self.peer().ok_or_else(|| failure!(NotFound, "bot-no-pack"))
    }
}

//! The ways to act on a world and to look into it, as traits that a door implements.

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::mpsc;

use super::body::Peer;
use crate::model::{
    BlockPos, Bounds, CommandLine, Dimension, Event, Outcome, PlayerName, Result, ToolSpec, failure,
};

/// The unanswered commands of a world's builds. The rest of the window is left for chat.
pub const BULK_WINDOW: usize = 48;

/// The add-on's call that places packed blocks.
pub const PLACE_BLOCKS: &str = "place_blocks";
/// The add-on's call that gives the deaths, broken blocks and pressed buttons since the last one.
pub const TAKE_DEEDS: &str = "take_deeds";

/// The ability to run game commands.
#[async_trait]
pub trait Commands: Send + Sync {
    /// Runs a command as the player who connected. Dropping the future withdraws it if unsent.
    async fn run(&self, command: CommandLine) -> Outcome;

    /// Runs many commands in order, behind chat and behind single commands.
    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome>;

    /// An add-on's fake player counts as a player in the game's answers, and not to us.
    fn is_stand_in(&self, player: &str) -> bool;

    /// A server's operators who are online now.
    fn operators(&self) -> Vec<PlayerName> {
        Vec::new()
    }
}

/// Hands commands to `run` one window at a time. After a batch that ends unanswered the rest are not
/// sent, since they may build on it.
pub async fn in_batches<'a, Ran: Future<Output = Vec<Outcome>>>(
    commands: &'a [CommandLine],
    run: impl Fn(&'a [CommandLine]) -> Ran,
) -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(commands.len());
    for batch in commands.chunks(BULK_WINDOW) {
        if let Some(&(Outcome::Unknown(cause) | Outcome::NotSent(cause))) = outcomes.last() {
            outcomes.resize(commands.len(), Outcome::NotSent(cause));
            break;
        }
        outcomes.extend(run(batch).await);
    }
    outcomes
}

/// The ability to read a whole box of blocks in one call.
#[async_trait]
pub trait BlockReader: Send + Sync {
    /// It can come and go with an add-on.
    fn is_ready(&self) -> bool;

    async fn read(&self, dimension: Dimension, bounds: Bounds) -> Result<BlockRuns>;
}

/// The blocks of a box, as runs of one kind.
#[derive(Serialize, Deserialize)]
pub struct BlockRuns {
    /// Each kind's id and states.
    pub palette: Vec<(String, Map<String, Value>)>,
    /// A place in the palette and a length, in turn, with x running fastest and y slowest.
    pub runs: Vec<usize>,
    /// The containers that hold something.
    pub filled: Vec<BlockPos>,
}

/// The ability to call an add-on's script.
#[async_trait]
pub trait Addon: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    async fn ask(&self, capability: &str, payload: Value) -> Result<Value>;
}

/// The calls that a world's add-on takes now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Capabilities {
    AllBut(Vec<String>),
    Only(Vec<String>),
}

impl Capabilities {
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::AllBut(names) => names.iter().all(|it| it != name),
            Self::Only(names) => names.iter().any(|it| it == name),
        }
    }
}

/// The ability to act through one bot.
#[async_trait]
pub trait Body: Send + Sync {
    fn tools(&self) -> Vec<BodyTool>;

    /// Its state and surroundings, for the model.
    async fn situation(&self) -> Option<String>;

    /// Calls some of its tools in order, by name and arguments. Dropping the future stops them.
    async fn call_tools(
        &self,
        calls: Vec<(String, Value)>,
        progress: &mpsc::Sender<Event>,
    ) -> Result<Vec<Result<String>>>;
}

/// A tool that a body brings with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BodyTool {
    pub spec: ToolSpec,
    /// It only looks, talks or moves, so anyone may ask for it.
    pub is_harmless: bool,
}

/// The ability to summon bots, each of which is a [`Body`].
#[async_trait]
pub trait Companions: Send + Sync {
    /// What runs the bots, if it has been found.
    fn peer(&self) -> Option<Arc<Peer>>;

    /// Looks for it first, where that costs something.
    async fn find(&self) -> Result<Arc<Peer>> {
        self.peer().ok_or_else(|| failure!(NotFound, "bot-no-pack"))
    }
}

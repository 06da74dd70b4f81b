//! What a gateway and a worker say to each other about one turn.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    build::Ground,
    model::{
        Approval, Capabilities, CommandLine, Event, PlayerName, Seat, Submission, World, WorldTool,
    },
};

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Go(Box<(Submission, Facts)>),
    Stop,
    Answer(u64, Value),
}

#[derive(Serialize, Deserialize)]
pub enum ToGateway {
    Event(Event),
    Ask(u64, Request),
    /// Its answer is no longer awaited.
    Withdraw(u64),
    /// Ends the claim that this request made.
    Release(u64),
    /// The turn only waits, and its place may go to another.
    Parked,
}

/// The calls of `World` and `Venue`.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Run(CommandLine),
    RunBulk(Vec<CommandLine>),
    Situation,
    CallTools(Vec<(String, Value)>),
    AskAddon(String, Value),
    BeginActing,
    Stands(String),
    Approve(Approval),
    Claim(Ground),
    Reserve(Ground, bool),
    Idle(Seat),
}

/// What a world can say at once, as it was when the turn began.
#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub tools: Vec<WorldTool>,
    pub players: Option<Vec<PlayerName>>,
    pub is_game: bool,
    pub capabilities: Capabilities,
}

impl Facts {
    pub fn of(world: &dyn World) -> Self {
        Self {
            tools: world.tools(),
            players: world.players(),
            is_game: world.is_game(),
            capabilities: world.capabilities(),
        }
    }
}

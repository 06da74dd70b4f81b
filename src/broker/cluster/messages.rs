//! What a gateway and a worker say to each other about one turn.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    build::Ground,
    model::{Approval, Bounds, CommandLine, Dimension, Event, PlayerId, Submission},
    world::{BodyTool, Capabilities, World},
};

/// A message from a gateway.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Go(Box<(Submission, Abilities)>),
    Stop,
    Answer(u64, Value),
}

/// A message from a worker.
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

/// A call of `World` or `Coordinator` that a worker has its gateway make.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Run(CommandLine),
    RunBulk(Vec<CommandLine>),
    ReadBlocks(Dimension, Bounds),
    Situation,
    CallTools(Vec<(String, Value)>),
    AskAddon(String, Value),
    BeginActing,
    Stands(String),
    Approve(Approval),
    Claim(Ground),
    Reserve(Ground, bool),
    Idle(PlayerId),
}

/// The abilities that a world had when the turn began.
#[derive(Serialize, Deserialize)]
pub struct Abilities {
    pub runs_commands: bool,
    pub reads_blocks: bool,
    pub addon: Option<Capabilities>,
    pub body_tools: Option<Vec<BodyTool>>,
    pub deviations: crate::model::Deviations,
}

impl Abilities {
    pub fn of(world: &World) -> Self {
        Self {
            runs_commands: world.runs_commands(),
            deviations: world.deviations(),
            reads_blocks: world.block_reader().is_some(),
            addon: world.addon.as_ref().map(|it| it.capabilities()),
            body_tools: world.body.as_ref().map(|it| it.tools()),
        }
    }
}

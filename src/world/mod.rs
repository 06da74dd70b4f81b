//! What a world can do, whichever door it came through.

mod abilities;
pub mod body;
pub mod queries;
pub mod sight;
mod speech;

use std::sync::{Arc, Mutex};

pub use abilities::{
    Addon, BULK_WINDOW, BlockReader, BlockRuns, Body, BodyTool, Capabilities, Commands, Companions,
    PLACE_BLOCKS, TAKE_DEEDS, in_batches,
};
use serde_json::Value;
pub use speech::{ChatLine, Priority, Speech};

use crate::model::{CommandLine, Deviations, NoAnswer, Outcome, PlayerName, Result, failure, lock};

const NOT_SENT: Outcome = Outcome::NotSent(NoAnswer::Disconnected);

/// The abilities that a door offers. Other code asks for one of them, and never for a kind of world.
#[derive(Clone, Default)]
pub struct World {
    pub commands: Option<Arc<dyn Commands>>,
    pub blocks: Option<Arc<dyn BlockReader>>,
    pub speech: Option<Arc<dyn Speech>>,
    pub addon: Option<Arc<dyn Addon>>,
    /// The body through which the agent acts. Players then address it by a bot's tag.
    pub body: Option<Arc<dyn Body>>,
    pub companions: Option<Arc<dyn Companions>>,
    /// Shared by all clones, since a trial changes it while the world is connected.
    pub deviations: Arc<Mutex<Deviations>>,
}

impl World {
    /// A world in which the agent can only act through this body.
    pub fn of_body(body: impl Body + 'static) -> Self {
        Self { body: Some(Arc::new(body)), ..Self::default() }
    }

    pub fn deviations(&self) -> Deviations {
        *lock(&self.deviations)
    }

    pub fn runs_commands(&self) -> bool {
        self.commands.is_some()
    }

    pub async fn run(&self, command: CommandLine) -> Outcome {
        let Some(commands) = &self.commands else { return NOT_SENT };
        commands.run(command).await
    }

    pub async fn run_bulk(&self, lines: Vec<CommandLine>) -> Vec<Outcome> {
        let Some(commands) = &self.commands else { return vec![NOT_SENT; lines.len()] };
        commands.run_bulk(lines).await
    }

    pub fn is_stand_in(&self, player: &str) -> bool {
        self.commands.as_ref().is_some_and(|it| it.is_stand_in(player))
    }

    pub fn operators(&self) -> Vec<PlayerName> {
        self.commands.as_ref().map(|it| it.operators()).unwrap_or_default()
    }

    /// With none, blocks are found out by commands.
    pub fn block_reader(&self) -> Option<&dyn BlockReader> {
        self.blocks.as_deref().filter(|it| it.is_ready())
    }

    /// Whether an add-on that has this capability is in the world now.
    pub fn can(&self, capability: &str) -> bool {
        self.addon.as_ref().is_some_and(|it| it.capabilities().has(capability))
    }

    pub async fn ask_addon(&self, capability: &str, payload: Value) -> Result<Value> {
        let addon = self.addon.as_ref().ok_or_else(|| failure!(NotFound, "addon-absent"))?;
        addon.ask(capability, payload).await
    }

    pub fn body_tools(&self) -> Vec<BodyTool> {
        self.body.as_ref().map(|it| it.tools()).unwrap_or_default()
    }

    pub fn hears_chat(&self) -> bool {
        self.speech.as_ref().is_none_or(|it| it.hears_chat())
    }

    /// The players as last seen, with no wait.
    pub fn known_players(&self) -> Vec<PlayerName> {
        self.speech.as_ref().map(|it| it.listeners()).unwrap_or_default()
    }

    /// The companions' bodies, if they have been found.
    pub fn peer(&self) -> Option<Arc<body::Peer>> {
        self.companions.as_ref()?.peer()
    }

    pub async fn hush(&self, speaker: &PlayerName) {
        if let Some(speech) = &self.speech {
            speech.hush(speaker.clone()).await;
        }
    }
}

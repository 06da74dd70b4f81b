//! What the model can do. A call is first planned, then judged by the gate, and only then run.

mod command;
mod memory;
mod registry;
mod schema;

use std::{pin::Pin, sync::Arc};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;

pub use command::typed_command;
pub use registry::Registry;

use crate::{
    config::Config,
    model::{Asker, Event, Language, Text, World},
    policy::Effect,
    store::Session,
};

/// A built-in tool. Its fields are its arguments, and their doc comments are what the model reads.
trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;

    /// Works out what the call would do. It may read the world, and must change nothing.
    fn plan(self, context: &Context) -> impl Future<Output = Result<Plan<'_>, Text>> + Send;
}

/// Who a call is for, and what it can reach.
pub struct Context {
    pub config: Arc<Config>,
    pub asker: Asker,
    pub session: Arc<Session>,
    pub world: Arc<dyn World>,
    pub events: mpsc::Sender<Event>,
    /// Of whoever reads the result: the model, or the player who typed the call.
    pub language: Language,
}

impl Context {
    pub async fn emit(&self, event: Event) {
        // A reader that has left cancels the turn by itself.
        let _ = self.events.send(event).await;
    }
}

type Work<'a> = Pin<Box<dyn Future<Output = Result<String, Text>> + Send + 'a>>;

pub struct Plan<'a> {
    /// One short line for the player.
    pub summary: String,
    /// All that `work` will do to the world.
    pub effects: Vec<Effect>,
    /// Does nothing until it is awaited.
    pub work: Work<'a>,
}

impl<'a> Plan<'a> {
    fn new(
        summary: String,
        effects: Vec<Effect>,
        work: impl Future<Output = Result<String, Text>> + Send + 'a,
    ) -> Self {
        Self { summary, effects, work: Box::pin(work) }
    }
}

#[derive(Debug)]
pub enum ToolError {
    /// No such tool, or arguments of the wrong shape.
    Malformed(Text),
    Failed(Text),
}

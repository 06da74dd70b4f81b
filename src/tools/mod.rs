//! What the model can do. A call is first planned, then judged by the gate, and only then run.

mod addon;
mod authorize;
mod body;
mod build;
mod built_in;
mod call_order;
mod command;
mod context;
mod coordinator;
mod cues;
mod deadline;
mod html;
pub mod mcp;
mod memory;
mod message;
mod orders;
pub mod places;
mod providers;
mod registry;
pub mod scripts;
pub mod skills;
mod snapshot;
mod wiki;
mod workspace;

use futures_util::future::BoxFuture;

pub use authorize::{IntendedCall, authorize};
pub use build::{
    is_typed_undo, typed_blueprint, typed_builds, typed_plots, typed_undo, typed_undo_all,
};
pub use built_in::label_of;
use built_in::{Tool, register};
pub use call_order::{CallOrder, ChangeFlag, WorldChange};
pub use command::{commands_in, typed_command, typed_commands};
pub use context::{Context, Services, Worker};
pub use coordinator::{Claim, Coordinator};
pub use deadline::Deadline;
pub use orders::{MAX_ASKING_RATE, OrderActions, OrderEvent, ScriptTask};
pub use registry::Registry;

use crate::{
    build::preview::Preview,
    minecraft::chat,
    model::{Failure, Result, Text, ToolCall, clip, failure, one_line},
    policy::Effect,
};

/// Limit: the characters of a tool's result, unless the tool has a limit of its own.
const RESULT_CHARACTERS: usize = 4000;

/// Limit: the characters of the name of a build, a place or an order.
const MAX_NAME_CHARACTERS: usize = 40;
const TYPED_ID: &str = "typed";

fn unknown_tool(name: &str) -> Failure {
    failure!(UnknownTool, "tool-unknown", name = clip(name, 64))
}

/// The call that a chat command stands for.
fn typed_call(name: &str, arguments: serde_json::Value) -> ToolCall {
    ToolCall { id: TYPED_ID.into(), name: name.into(), arguments: arguments.to_string() }
}

/// A name that a model has given, as one short line. `None` if nothing is left of it.
fn tidy_name(name: Option<String>) -> Option<String> {
    Some(clip(&one_line(&chat::plain(&name?)), MAX_NAME_CHARACTERS).into_owned())
        .filter(|it| !it.is_empty())
}

/// A call that is worked out and has not yet run.
pub struct Plan<'a> {
    /// One short line for the player.
    pub summary: String,
    /// All that `work` will do to the world.
    pub effects: Vec<Effect>,
    /// What an approver is shown besides.
    pub preview: Option<Preview>,
    /// It runs between the calls before and after it, with no worker and outside the turn's deadline.
    pub is_alone: bool,
    /// Set also by effects that are found only while `work` runs.
    pub changed: ChangeFlag,
    /// A longer result is cut.
    pub result_characters: usize,
    /// Does nothing until it is awaited.
    pub work: BoxFuture<'a, Result<String>>,
}

impl<'a> Plan<'a> {
    fn new(
        summary: String,
        effects: Vec<Effect>,
        work: impl Future<Output = Result<String>> + Send + 'a,
    ) -> Self {
        Self {
            summary,
            effects,
            preview: None,
            is_alone: false,
            changed: ChangeFlag::default(),
            result_characters: RESULT_CHARACTERS,
            work: Box::pin(work),
        }
    }

    /// For work that has time limits of its own.
    fn alone(self) -> Self {
        Self { is_alone: true, ..self }
    }

    /// For a call that changes nothing in the world.
    fn reading(
        summary: Text,
        context: &Context,
        work: impl Future<Output = Result<String>> + Send + 'a,
    ) -> Self {
        Self::new(summary.render(context.asker.language), Vec::new(), work)
    }
}

/// Why a call gave no result.
#[derive(Debug)]
pub enum ToolError {
    /// No such tool, or arguments of the wrong shape.
    Malformed(Failure),
    /// It was not started.
    Refused(Failure),
    Failed(Failure),
    /// An earlier action of the same reply has failed.
    Skipped(Failure),
    /// The same call has just changed the world.
    Repeated(Failure),
}

impl From<serde_json::Error> for ToolError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(failure!(BadArguments, "tool-bad-arguments", reason = error))
    }
}

impl ToolError {
    pub fn reason(&self) -> &Failure {
        let (Self::Malformed(reason)
        | Self::Refused(reason)
        | Self::Failed(reason)
        | Self::Skipped(reason)
        | Self::Repeated(reason)) = self;
        reason
    }
}

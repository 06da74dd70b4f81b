//! The words that every other module shares. Nothing here does I/O.

mod audit_label;
mod cluster_update;
mod command;
mod contents;
mod deviations;
mod failure;
pub mod foreign;
#[cfg(test)]
pub mod fuzz;
mod grid;
mod ids;
mod message;
mod order;
mod phrases;
mod profile;
mod pseudonym;
pub mod schema;
mod space;
mod text;
mod transcript;
mod turn;

pub use audit_label::{AuditLabel, Intent, Risk};
pub use cluster_update::{ClusterUpdate, UpdateSender};
pub use command::{Answer, BadCommand, CommandLine, NoAnswer, Outcome};
pub use contents::Contents;
pub use deviations::Deviations;
pub(crate) use failure::failure;
pub use failure::{Failure, FailureKind, Result};
pub use grid::Grid;
pub use ids::{ConnectionId, DEV_APP, GAME_APP, PlayerId, PlayerName, WorldId};
pub use message::{Message, Replay, Reply, ToolCall, ToolResult, ToolSpec, Usage};
pub use order::{Order, OrderScript, SECOND, Trigger, Zone};
pub use phrases::PhraseMatcher;
pub use profile::{Approvers, CompactionRule, Firing, TurnProfile};
pub use pseudonym::Pseudonym;
pub use space::{Axis, BlockPos, Bounds, Column, Dimension, Direction, Vec3};
pub(crate) use text::text;
pub use text::{Argument, Language, Text, clip, fill, is_chinese, mentions, one_line};
pub use transcript::sealed;
pub use turn::{Approval, Asker, Decision, Ending, Event, Op, Role, Submission};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks state that every update leaves whole, so one task's panic need not spread to the rest.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

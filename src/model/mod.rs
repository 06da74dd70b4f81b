//! The words that every other module shares. Nothing here does I/O.

mod alias;
pub mod foreign;
#[cfg(test)]
pub mod fuzz;
mod grid;
mod ids;
mod label;
mod message;
mod news;
pub mod schema;
mod space;
mod text;
mod transcript;
mod turn;
mod wording;
mod world;

pub use alias::Alias;
pub use grid::Grid;
pub use ids::{ConnectionId, DEV_APP, GAME_APP, PlayerName, Seat, WorldId};
pub use label::{Intent, Label, Risk};
pub use message::{Message, Replay, Reply, ToolCall, ToolResult, ToolSpec, Usage};
pub use news::{Herald, News};
pub use space::{Bounds, Cell, Dimension, moved, spaced};
pub(crate) use text::text;
pub use text::{Argument, Language, Text, clip, fill, is_chinese, one_line};
pub use transcript::sealed;
pub use turn::{Approval, Asker, Decision, Ending, Event, Op, Role, Submission};
pub use wording::Wording;
pub use world::{
    Answer, BULK_WINDOW, BadCommand, Capabilities, CommandLine, Outcome, Silence, World, WorldTool,
};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks state that every update leaves whole, so one task's panic need not spread to the rest.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

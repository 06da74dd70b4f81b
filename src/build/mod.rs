//! From a program to blocks, from blocks to commands, and back again with undo.
//!
//! `program`, `shapes`, `canvas`, `merge` and `layout` only compute. `survey`, `site`, `placing`
//! and `history` talk to a world.

mod canvas;
mod claims;
pub mod export;
pub mod footprint;
pub mod history;
mod layout;
mod merge;
mod placing;
mod preview;
mod program;
mod shapes;
mod site;
mod snapshot;
pub mod survey;

pub use canvas::Canvas;
pub use claims::Claims;
pub use layout::{Layout, Pose};
pub use placing::{Count, place};
pub use program::line_in;
pub use program::{MAX_PROGRAM_BYTES, run};
pub use site::{Site, remove_stale_areas};
pub use snapshot::{Fault, Snapshot};

use std::time::Duration;

use tokio::sync::Semaphore;

use crate::model::{Text, text};

/// Runs a heavy step off the async threads. Two at a time bound the memory that builds take.
pub async fn compute<T: Send + 'static>(
    step: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Text> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    /// A few of the engine's own loops cannot be interrupted.
    const LONGEST: Duration = Duration::from_secs(20);
    let turn = TURNS.acquire().await;
    let task = tokio::task::spawn_blocking(move || (step(), turn).0);
    let finished = tokio::time::timeout(LONGEST, task)
        .await
        .map_err(|_| text!("build-too-slow", seconds = LONGEST.as_secs()))?;
    finished.map_err(|_| text!("turn-crashed"))
}

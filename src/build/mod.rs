//! From a program to blocks, from blocks to commands, and back again with undo.
//!
//! A `program` paints a `canvas`. `sight` reads the world, and a `proposal` joins the two into an
//! `edit`, which `history` stores. `steps` are its commands, and `placing` sends them.

mod canvas;
mod claims;
mod edit;
pub mod export;
pub mod footprint;
pub mod history;
mod joining;
mod merge;
pub mod overlap;
pub mod ownership;
mod placing;
mod preview;
mod program;
mod proposal;
pub mod rescue;
pub mod save;
mod shapes;
pub mod sight;
mod site;
pub mod snapshot;
mod steps;
pub mod structures;
pub mod survey;
pub mod verifying;

use tokio::sync::Semaphore;

pub use canvas::{Canvas, Materials, Pose, check_place};
pub use claims::{Claims, Ground};
pub use edit::{Change, Edit, Holds, Way};
use merge::REGION_SIDE;
pub use placing::{Count, place};
pub use program::{Design, MAX_PROGRAM_BYTES, refuse};
pub use proposal::Proposal;
pub use site::{Site, remove_stale_areas};
pub use steps::Steps;

use crate::model::{Result, failure};

/// Runs a heavy step off the async threads. Two at a time bound the memory that builds take.
pub async fn compute<T: Send + 'static>(step: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    let turn = TURNS.acquire().await;
    tokio::task::spawn_blocking(move || (step(), turn).0)
        .await
        .map_err(|_| failure!(Internal, "turn-crashed"))
}

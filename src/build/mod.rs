//! From a program to blocks in a world, and back again with undo.
//!
//! A build passes through the folders in this order:
//!
//! 1. `design` runs a program, which paints blocks on a canvas. It needs no world. `import` reads
//!    the files that a program names.
//! 2. `site` chooses where the canvas stands, fits it to the land, and tells whose blocks are in its way.
//! 3. `place` turns the resulting edit into commands, sends them, and checks what came of them.
//! 4. `history` stores the edit, for undo and redo.
//!
//! `preview` shows a build, and `inspection` tells what is in a box. `link` is one job's connection to its
//! world, and `save` tells which save is open there. `world::sight` reads the blocks, and
//! `tools::build` drives all of this. `trial` tests what it all takes for granted of a game.

pub mod design;
pub mod history;
pub mod import;
pub mod inspection;
mod link;
pub mod place;
pub mod plots;
pub mod preview;
pub mod save;
pub mod site;
pub mod trial;

use tokio::sync::Semaphore;

use crate::model::{Result, failure};

pub use design::{Design, export};
pub use link::{JobLink, remove_stale_areas};
pub use site::{Claims, Ground, footprint};

/// The most heavy steps of builds, such as merging, that run at once. It bounds their memory.
const MAX_COMPUTING: usize = 2;

/// Runs a heavy step off the async threads.
pub async fn compute<T: Send + 'static>(step: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static TURNS: Semaphore = Semaphore::const_new(MAX_COMPUTING);
    let turn = TURNS.acquire().await;
    tokio::task::spawn_blocking(move || (step(), turn).0)
        .await
        .map_err(|_| failure!(Internal, "turn-crashed"))
}

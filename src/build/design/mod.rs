//! What is to be built: a `program` calls `shapes`, which paint a `canvas`, and `export` makes a file of it.
//! It may ask about its `land`. A `revision` is a program with a change.

mod canvas;
pub mod export;
mod joining;
mod land;
mod program;
pub mod revision;
mod shapes;

pub use canvas::{Canvas, Materials, PaletteIndex, Pose, check_place};
pub use land::{KnownLand, Surface};
#[cfg(test)]
pub use program::tests;
pub use program::{Attempt, Design, MAX_PROGRAM_BYTES, refuse};

//! What is to be built: a `program` calls `shapes`, which paint a `canvas`, and `export` makes a file of it.

mod canvas;
pub mod export;
mod joining;
mod program;
mod shapes;

pub use canvas::{Canvas, Materials, PaletteIndex, Pose, check_place};
#[cfg(test)]
pub use program::tests;
pub use program::{Design, MAX_PROGRAM_BYTES, refuse};

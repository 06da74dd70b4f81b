//! Blocks from files: schematics of both editions, and pictures.
//!
//! `folder` finds a file, `nbt` unpacks it, and one of the `formats` fills a `volume`, with the blocks that
//! `java` and `bedrock` name. Files come from strangers, so all of this runs in a build program's process.

mod bedrock;
mod details;
mod folder;
mod formats;
mod java;
mod losses;
mod nbt;
mod outline;
mod picture;
mod pixels;
#[cfg(test)]
mod tests;
mod volume;

pub use folder::{Folder, is_importable, is_picture, program_for};
pub use losses::{Loss, Losses};
pub use nbt::Tag;

use super::design::Canvas;
use crate::model::{Failure, Result, failure};

/// Limit: the bytes of an imported file, and again of what it unpacks to.
pub const MAX_FILE_BYTES: usize = 60_000_000;

/// The blocks of a file. The lowest corner of its box is the origin.
pub struct Imported {
    pub canvas: Canvas,
    pub losses: Losses,
}

impl Imported {
    /// The bytes tell the format, since many files have the wrong ending. `width` is for a picture.
    pub fn read(bytes: Vec<u8>, width: Option<u32>) -> Result<Self> {
        let imported = match pixels::Pixels::decode(&bytes) {
            Some(pixels) => picture::pixel_art(&pixels?, width)?,
            None => formats::read(&Tag::unpack(bytes)?)?.finish()?,
        };
        if imported.canvas.cells.is_empty() {
            let empty = failure!(Invalid, "import-empty");
            return Err(imported.losses.told().into_iter().fold(empty, Failure::and));
        }
        Ok(imported)
    }
}

/// `part` names what is missing or wrong.
fn damaged(part: impl ToString) -> Failure {
    failure!(Invalid, "import-damaged", part = crate::model::clip(&part.to_string(), 100))
}

pub fn too_large() -> Failure {
    failure!(Invalid, "import-too-large", megabytes = MAX_FILE_BYTES / 1_000_000)
}

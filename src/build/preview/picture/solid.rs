//! A box of blocks with the shapes and surfaces of the pictures, for a browser to show in three dimensions.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use indexmap::IndexSet;
use serde::Serialize;

use super::{
    material::{Colour, Material, Materials},
    shape::{self, Shape},
};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Bounds},
};

/// What `dashboard/mesh.js` reads.
#[derive(Serialize)]
pub struct Solid {
    low: [i32; 3],
    size: [i32; 3],
    /// A place in `shapes` and a length, in turn, with x running fastest and y slowest.
    runs: Vec<usize>,
    shapes: Vec<Shape>,
    /// For each material its side and then its end, 16 texels square and bottom row first: RGBA in Base64.
    texels: String,
}

impl Solid {
    /// `written` gives a cell's block as a command has it.
    pub fn of<'a>(bounds: Bounds, written: impl Fn(BlockPos) -> &'a str) -> Self {
        let (mut palette, mut runs) = (IndexSet::new(), Vec::new());
        for kind in bounds.cells().map(|cell| palette.insert_full(written(cell)).0) {
            match &mut runs[..] {
                [.., last, length] if *last == kind => *length += 1,
                _ => runs.extend([kind, 1]),
            }
        }
        let mut materials = Materials::default();
        let blocks = palette.iter().map(|it| Block::parse(it).unwrap_or(Block::plain("stone")));
        let shapes = blocks.map(|it| shape::with_undersides(&it, &mut materials)).collect();
        let finest =
            |material: &Material| material.tiles.each_ref().map(|it| it[0].clone()).concat();
        let bytes = |colour: Colour| colour.map(|it| (it * 255.0).round() as u8);
        let texels: Vec<u8> = materials.list.iter().flat_map(finest).flat_map(bytes).collect();
        let (low, size) = (bounds.low.to_array(), bounds.size().to_array());
        Self { low, size, runs, shapes, texels: BASE64_STANDARD.encode(texels) }
    }
}

//! The cells that a program has set.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::{
    bedrock::block::Block,
    model::{Bounds, Cell, Text, text},
};

const MAX_BLOCKS: u64 = 4_000_000;
const MAX_SIDE: i32 = 512;
/// Of the box around all cells. It holds a cube of 256.
const MAX_VOLUME: u64 = 20_000_000;

const CHUNK: i32 = 16;
const CHUNK_CELLS: usize = 4096;

/// A block's place in the palette.
pub type Ink = u16;

#[derive(Default)]
pub struct Canvas {
    pub palette: IndexSet<Block>,
    /// Each cell holds its ink plus one, or 0 if it was never set.
    chunks: Vec<(Cell, Box<[u16; CHUNK_CELLS]>)>,
    places: HashMap<Cell, usize>,
    /// The chunk that was written last, which is mostly the next one too.
    recent: usize,
    /// It covers every cell that was set, and may cover more.
    claimed: Option<Bounds>,
    blocks: u64,
}

fn split(cell: Cell) -> (Cell, usize) {
    let [x, y, z] = cell.map(|it| it.rem_euclid(CHUNK) as usize);
    (cell.map(|it| it.div_euclid(CHUNK)), y << 8 | z << 4 | x)
}

impl Canvas {
    /// Checks a shape's box against the limits, before any time is spent on its cells.
    pub fn claim(&mut self, bounds: Bounds) -> Result<(), Text> {
        let whole = self.claimed.map_or(bounds, |it| it.joined(bounds));
        if whole.size().iter().any(|&side| side > MAX_SIDE) || whole.volume() > MAX_VOLUME {
            let [x, y, z] = whole.size();
            return Err(text!(
                "build-too-wide",
                size = format!("{x}×{y}×{z}"),
                side = MAX_SIDE,
                volume = MAX_VOLUME
            ));
        }
        self.claimed = Some(whole);
        Ok(())
    }

    /// The cell must have been claimed.
    pub fn set(&mut self, cell: Cell, ink: Ink) -> Result<(), Text> {
        let (key, index) = split(cell);
        if self.chunks.get(self.recent).is_none_or(|(other, _)| *other != key) {
            self.recent = *self.places.entry(key).or_insert_with(|| {
                self.chunks.push((key, Box::new([0; CHUNK_CELLS])));
                self.chunks.len() - 1
            });
        }
        self.blocks +=
            u64::from(std::mem::replace(&mut self.chunks[self.recent].1[index], ink + 1) == 0);
        if self.blocks > MAX_BLOCKS {
            Err(text!("build-too-many", most = MAX_BLOCKS))
        } else {
            Ok(())
        }
    }

    pub fn get(&self, cell: Cell) -> Option<Ink> {
        let (key, index) = split(cell);
        self.chunks[*self.places.get(&key)?].1[index].checked_sub(1)
    }

    #[cfg(test)]
    pub fn block(&self, ink: Ink) -> &Block {
        &self.palette[usize::from(ink)]
    }

    pub fn is_empty(&self) -> bool {
        self.blocks == 0
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Ink)> {
        self.chunks.iter().flat_map(|(key, inks)| {
            let corner = key.map(|it| it * CHUNK);
            let cell = move |index: i32| {
                [corner[0] + (index & 15), corner[1] + (index >> 8), corner[2] + (index >> 4 & 15)]
            };
            (0..)
                .zip(inks.iter())
                .filter_map(move |(index, ink)| Some((cell(index), ink.checked_sub(1)?)))
        })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.cells().map(|(cell, _)| Bounds::at(cell))).unwrap_or(Bounds::at([0; 3]))
    }
}

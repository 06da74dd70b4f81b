//! The cells that a program has set.

use std::{cmp::Reverse, collections::BTreeMap};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{
    minecraft::block::{Block, Physics},
    model::{BlockPos, Bounds, Contents, Dimension, Grid, Result, clip, failure},
};

/// Limit: the blocks of one build.
const MAX_BLOCKS: u64 = 4_000_000;
/// Limit: the blocks along one side of the box around a build.
const MAX_SIDE: i32 = 512;
/// Limit: the cells in the box around a build. It holds a cube of 256.
const MAX_VOLUME: u64 = 20_000_000;
/// The ordinary materials named in a request for approval. Liquids and harmful blocks always are.
const MAX_NAMED: usize = 8;

/// A block's index in the palette of a canvas or an edit.
pub type PaletteIndex = u16;

/// The mapping from a program's cells to the world's: clockwise quarter turns about its origin, then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub quarters: usize,
    pub shift: BlockPos,
}

impl Pose {
    pub fn cell(self, cell: BlockPos) -> BlockPos {
        (0..self.quarters).fold(cell, |it, _| BlockPos::new(-it.z, it.y, it.x)) + self.shift
    }

    /// The mapping from the world's cells to the program's.
    pub fn inverse(self) -> Self {
        let turn = Self { quarters: (4 - self.quarters % 4) % 4, shift: BlockPos::ORIGIN };
        Self { shift: turn.cell(self.shift * -1), ..turn }
    }

    pub fn moved(self, by: BlockPos) -> Self {
        Self { shift: self.shift + by, ..self }
    }

    /// Turned further, about the middle of the box that it fills in the world.
    pub fn turned(self, quarters: usize, filled: Bounds) -> Self {
        let turned = Self { quarters: (self.quarters + quarters) % 4, ..self };
        let new = turned.bounds(self.inverse().bounds(filled));
        let slack = filled.size() - new.size();
        turned.moved(filled.low + BlockPos::from_fn(|axis| slack[axis] / 2) - new.low)
    }

    pub fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.cell(bounds.low), self.cell(bounds.high))
    }
}

/// The blocks of a build, by cell. A cell that is not set stays as it is in the world.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Canvas {
    pub palette: IndexSet<Block>,
    pub cells: Grid,
    /// At most one for a cell.
    pub contents: Vec<(BlockPos, Contents)>,
    /// The cells in which animals and villagers are summoned, each with its id.
    pub animals: Vec<(BlockPos, String)>,
    /// It covers every cell that was set, and may cover more.
    #[serde(skip)]
    claimed: Option<Bounds>,
}

impl Canvas {
    /// Checks a shape's box against the limits, before any time is spent on its cells.
    pub fn claim(&mut self, bounds: Bounds) -> Result<()> {
        let whole = self.claimed.map_or(bounds, |it| it.joined(bounds));
        if whole.size().to_array().iter().any(|&it| it > MAX_SIDE) || whole.volume() > MAX_VOLUME {
            return Err(failure!(
                Mendable,
                "build-too-wide",
                size = whole.shown_size(),
                side = MAX_SIDE,
                volume = MAX_VOLUME
            ));
        }
        self.claimed = Some(whole);
        Ok(())
    }

    /// The cell must have been claimed.
    pub fn set(&mut self, cell: BlockPos, index: PaletteIndex) -> Result<()> {
        self.cells.set(cell, index);
        if self.cells.len() > MAX_BLOCKS {
            return Err(failure!(Mendable, "build-too-many", most = MAX_BLOCKS));
        }
        Ok(())
    }

    pub fn intern(&mut self, block: Block) -> PaletteIndex {
        self.palette.insert_full(block).0 as PaletteIndex
    }

    pub fn put(&mut self, cell: BlockPos, block: Block) {
        let index = self.intern(block);
        self.cells.set(cell, index);
    }

    pub fn block(&self, cell: BlockPos) -> Option<&Block> {
        self.palette.get_index(self.cells.get(cell)?.into())
    }

    /// The cells whose block is of some kind.
    pub fn cells_with(&self, is_meant: impl Fn(&Block) -> bool) -> Vec<BlockPos> {
        let meant: Vec<bool> = self.palette.iter().map(is_meant).collect();
        if !meant.contains(&true) {
            return Vec::new();
        }
        let cells = self.cells.cells().filter(|&(_, index)| meant[usize::from(index)]);
        cells.map(|(cell, _)| cell).collect()
    }

    pub fn bounds(&self) -> Bounds {
        self.cells.bounds().unwrap_or_default()
    }

    /// The same blocks at their place in the world.
    pub fn posed(&self, pose: Pose) -> Self {
        let mut posed = Self::default();
        let indices: Vec<PaletteIndex> =
            self.palette.iter().map(|it| posed.intern(it.turned(pose.quarters))).collect();
        for (cell, index) in self.cells.cells() {
            posed.cells.set(pose.cell(cell), indices[usize::from(index)]);
        }
        posed.contents =
            self.contents.iter().map(|(at, it)| (pose.cell(*at), it.clone())).collect();
        posed.animals = self.animals.iter().map(|(at, it)| (pose.cell(*at), it.clone())).collect();
        posed
    }

    /// Sets each cell that another has set.
    pub fn overlay(&mut self, other: &Self) {
        let indices: Vec<_> = other.palette.iter().map(|it| self.intern(it.clone())).collect();
        other.cells.cells().for_each(|(cell, it)| self.cells.set(cell, indices[usize::from(it)]));
    }

    pub fn materials(&self) -> Materials {
        let mut counts = vec![0; self.palette.len()];
        self.cells.cells().for_each(|(_, index)| counts[usize::from(index)] += 1);
        let counted = self.palette.iter().cloned().zip(counts);
        Materials(counted.filter(|(_, count)| *count > 0).collect())
    }
}

/// A list of blocks, each with its number of cells.
#[derive(Clone, Default)]
pub struct Materials(pub Vec<(Block, u64)>);

impl Materials {
    pub fn total(&self) -> u64 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    pub fn has(&self, kind: impl Fn(&Block) -> bool) -> bool {
        self.0.iter().any(|(block, _)| kind(block))
    }

    /// The commonest of these ids, each with its number.
    pub fn named<'a>(counts: impl Iterator<Item = (&'a str, u64)>, most: usize) -> String {
        let mut counts: Vec<_> = counts.collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let named =
            counts.iter().take(most).map(|(id, count)| format!("{} ×{count}", clip(id, 60)));
        named.chain((counts.len() > most).then(|| "…".into())).collect::<Vec<_>>().join(", ")
    }

    /// For an approver. Whatever could do harm is named, however little there is of it.
    pub fn listed(&self) -> String {
        self.listed_up_to(MAX_NAMED)
    }

    /// `most` does not count the kinds that an approver must always see.
    pub fn listed_up_to(&self, most: usize) -> String {
        let (mut notable, mut ordinary) = (BTreeMap::new(), BTreeMap::new());
        for (block, count) in &self.0 {
            let is_notable =
                block.is_hazardous() || block.is_privileged() || block.physics() == Physics::Liquid;
            *(if is_notable { &mut notable } else { &mut ordinary })
                .entry(&*block.id)
                .or_insert(0) += count;
        }
        let both =
            [Self::named(notable.into_iter(), usize::MAX), Self::named(ordinary.into_iter(), most)];
        both.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

/// Whether a dimension has room for this box.
pub fn check_place(bounds: Bounds, dimension: Dimension) -> Result<()> {
    let (Bounds { low, high }, heights) = (bounds, dimension.heights());
    if !heights.contains(&low.y) || !heights.contains(&high.y) {
        return Err(failure!(
            Mendable,
            "build-heights",
            low = low.y,
            high = high.y,
            dimension = dimension.id(),
            lowest = heights.start(),
            highest = heights.end()
        ));
    }
    if bounds.reach_from(BlockPos::ORIGIN) >= Bounds::FARTHEST {
        return Err(failure!(Mendable, "build-off-world", place = low));
    }
    Ok(())
}

//! The cells that a program has set.

use std::{array, cmp::Reverse, collections::BTreeMap};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{
    minecraft::block::{Block, Nature},
    model::{Bounds, Cell, Dimension, Grid, Result, failure, spaced},
};

const MAX_BLOCKS: u64 = 4_000_000;
const MAX_SIDE: i32 = 512;
/// Of the box around all cells. It holds a cube of 256.
const MAX_VOLUME: u64 = 20_000_000;

/// A block's place in the palette.
pub type Ink = u16;

/// From a program's cells to the world's: clockwise quarter turns about its origin, then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub quarters: usize,
    pub shift: Cell,
}

impl Pose {
    fn cell(self, cell: Cell) -> Cell {
        let turned = (0..self.quarters).fold(cell, |[x, y, z], _| [-z, y, x]);
        array::from_fn(|i| turned[i] + self.shift[i])
    }

    pub fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.cell(bounds.low), self.cell(bounds.high))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Canvas {
    pub palette: IndexSet<Block>,
    pub cells: Grid,
    /// It covers every cell that was set, and may cover more.
    #[serde(skip)]
    claimed: Option<Bounds>,
}

impl Canvas {
    /// Checks a shape's box against the limits, before any time is spent on its cells.
    pub fn claim(&mut self, bounds: Bounds) -> Result<()> {
        let whole = self.claimed.map_or(bounds, |it| it.joined(bounds));
        if whole.size().iter().any(|&side| side > MAX_SIDE) || whole.volume() > MAX_VOLUME {
            let [x, y, z] = whole.size();
            return Err(failure!(
                Mendable,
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
    pub fn set(&mut self, cell: Cell, ink: Ink) -> Result<()> {
        self.cells.set(cell, ink);
        if self.cells.len() > MAX_BLOCKS {
            Err(failure!(Mendable, "build-too-many", most = MAX_BLOCKS))
        } else {
            Ok(())
        }
    }

    pub fn ink(&mut self, block: Block) -> Ink {
        self.palette.insert_full(block).0 as Ink
    }

    pub fn put(&mut self, cell: Cell, block: Block) {
        let ink = self.ink(block);
        self.cells.set(cell, ink);
    }

    pub fn block(&self, cell: Cell) -> Option<&Block> {
        self.palette.get_index(self.cells.get(cell)?.into())
    }

    /// The cells whose block is of some kind.
    pub fn cells_with(&self, is_meant: impl Fn(&Block) -> bool) -> Vec<Cell> {
        let meant: Vec<bool> = self.palette.iter().map(is_meant).collect();
        if !meant.contains(&true) {
            return Vec::new();
        }
        self.cells
            .cells()
            .filter(|&(_, ink)| meant[usize::from(ink)])
            .map(|(cell, _)| cell)
            .collect()
    }

    pub fn bounds(&self) -> Bounds {
        self.cells.bounds().unwrap_or(Bounds::at([0; 3]))
    }

    /// The same blocks at their place in the world.
    pub fn posed(&self, pose: Pose) -> Self {
        let mut posed = Self::default();
        let inks: Vec<Ink> =
            self.palette.iter().map(|it| posed.ink(it.turned(pose.quarters))).collect();
        posed.cells = self
            .cells
            .cells()
            .map(|(cell, ink)| (pose.cell(cell), inks[usize::from(ink)]))
            .collect();
        posed
    }

    pub fn materials(&self) -> Materials {
        let mut counts = vec![0; self.palette.len()];
        self.cells.cells().for_each(|(_, ink)| counts[usize::from(ink)] += 1);
        Materials(
            self.palette.iter().cloned().zip(counts).filter(|(_, count)| *count > 0).collect(),
        )
    }
}

/// Blocks, each with its number of cells.
pub struct Materials(pub Vec<(Block, u64)>);

impl Materials {
    pub fn total(&self) -> u64 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    pub fn has(&self, kind: impl Fn(&Block) -> bool) -> bool {
        self.0.iter().any(|(block, _)| kind(block))
    }

    /// For an approver. Whatever could do harm is named, however little there is of it.
    pub fn listed(&self) -> String {
        const NAMED: usize = 8;
        let mut counts = BTreeMap::new();
        for (block, count) in &self.0 {
            let is_notable =
                block.is_hazardous() || block.is_privileged() || block.nature() == Nature::Liquid;
            *counts.entry((!is_notable, &block.id)).or_insert(0) += count;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&((is_ordinary, _), count)| (is_ordinary, Reverse(count)));
        let shown = counts.iter().filter(|((is_ordinary, _), _)| !is_ordinary).count() + NAMED;
        let named = counts.iter().take(shown).map(|((_, id), count)| format!("{id} ×{count}"));
        named.chain((counts.len() > shown).then(|| "…".into())).collect::<Vec<_>>().join(", ")
    }
}

/// Whether a dimension has room for this box.
pub fn check_place(bounds: Bounds, dimension: Dimension) -> Result<()> {
    let (Bounds { low, high }, heights) = (bounds, dimension.heights());
    if !heights.contains(&low[1]) || !heights.contains(&high[1]) {
        return Err(failure!(
            Mendable,
            "build-heights",
            low = low[1],
            high = high[1],
            dimension = dimension.id(),
            lowest = heights.start(),
            highest = heights.end()
        ));
    }
    if bounds.reach_from([0; 3]) >= Bounds::FARTHEST {
        return Err(failure!(Mendable, "build-off-world", place = spaced(low)));
    }
    Ok(())
}

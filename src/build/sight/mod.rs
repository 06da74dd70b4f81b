//! Answers "what is in these cells?", and changes nothing.
//!
//! `reading` does it by commands alone, and `addon` takes rough ground off its hands where it can.
//! A cell that cannot be read counts as somebody's.

mod addon;
mod checking;
pub mod conditions;
mod guessing;
mod reading;
mod trees;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;

pub use addon::filled;
pub use checking::mismatches;

use super::{REGION_SIDE, Site};
use crate::{
    minecraft::block::Block,
    model::{Bounds, Cell, Grid, Result, failure, text},
};
use reading::Reading;

/// About as many as a build may send, and some six minutes of a real game's time.
const MAX_COMMANDS: usize = 100_000;
/// After this many, the look will outlast a player who keeps the ground loaded.
const BRIEF_COMMANDS: usize = 1000;
/// Between two reports of progress.
const COMMANDS_AT_ONCE: usize = 240;
/// A cube of this side is the most that one command compares.
const TILE_SIDE: i32 = 32;
/// How often the look goes further up the trees that it has met.
const MAX_CLIMBS: usize = 8;

/// Who put a block where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Air,
    Nature,
    Somebody,
}

/// How much a look finds out about the blocks that somebody made. Nature is always read whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Ids,
    /// Enough to put them back.
    States,
}

/// The blocks that a look has found.
#[derive(Default)]
pub struct View {
    /// Each with whether it is natural wherever it stands.
    palette: IndexSet<(Block, bool)>,
    cells: Grid,
    /// Logs that are part of a tree, and the like.
    grown: HashSet<Cell>,
}

impl View {
    /// `None` if it could not be read.
    pub fn block(&self, cell: Cell) -> Option<&Block> {
        self.entry(cell).map(|(block, _)| block)
    }

    pub fn origin(&self, cell: Cell) -> Origin {
        match self.entry(cell) {
            Some((block, _)) if block.is_air() => Origin::Air,
            Some((_, is_natural)) if *is_natural || self.grown.contains(&cell) => Origin::Nature,
            _ => Origin::Somebody,
        }
    }

    /// A number that is the same for equal blocks.
    pub fn kind(&self, cell: Cell) -> Option<u16> {
        self.cells.get(cell)
    }

    fn entry(&self, cell: Cell) -> Option<&(Block, bool)> {
        self.palette.get_index(self.kind(cell)?.into())
    }

    fn kind_of(&mut self, block: Block) -> u16 {
        let is_natural = block.is_natural();
        self.palette.insert_full((block, is_natural)).0 as u16
    }

    fn fill(&mut self, bounds: Bounds, block: Block) {
        let kind = self.kind_of(block);
        self.cells.fill(bounds, kind);
    }
}

/// Reads these cells. Some others may come with them.
pub async fn look(site: &mut Site, wanted: &Grid, detail: Detail) -> Result<View> {
    let mut look = Look {
        reading: Reading::new(wanted.clone(), detail),
        has_addon: site.world.block_reader().is_some(),
        sent: 0,
    };
    for tiles in regions(wanted) {
        let Some(area) = Bounds::around(tiles.iter().copied()) else { continue };
        site.load(area).await?;
        tiles.into_iter().for_each(|it| look.reading.read_area(it));
        look.finish(site, area).await?;
        let view = &look.reading.view;
        let is_stem: Vec<bool> =
            view.palette.iter().map(|(block, _)| block.natural_under().is_some()).collect();
        let stems = view
            .cells
            .cells()
            .filter(|&(cell, kind)| is_stem[usize::from(kind)] && area.contains(cell));
        let stems: Vec<Cell> =
            stems.map(|(cell, _)| cell).filter(|&it| wanted.contains(it)).collect();
        for _ in 0..MAX_CLIMBS {
            let Reading { view, wanted, .. } = &mut look.reading;
            let further = trees::mark_grown(view, &stems, wanted, site.dimension);
            if further.is_empty() {
                break;
            }
            look.reading.read_cells(further);
            look.finish(site, area).await?;
        }
    }
    Ok(look.reading.view)
}

/// Small boxes around the cells, in groups that one ticking area can hold.
fn regions(cells: &Grid) -> Vec<Vec<Bounds>> {
    let Some(Bounds { low, .. }) = cells.bounds() else { return Vec::new() };
    let mut tiles = BTreeMap::<Cell, Bounds>::new();
    for (cell, _) in cells.cells() {
        let tile = tiles
            .entry([0, 1, 2].map(|i| (cell[i] - low[i]) / TILE_SIDE))
            .or_insert(Bounds::at(cell));
        *tile = tile.joined(Bounds::at(cell));
    }
    let mut regions = BTreeMap::<_, Vec<Bounds>>::new();
    for ([x, _, z], tile) in tiles {
        regions.entry([x, z].map(|it| it * TILE_SIDE / REGION_SIDE)).or_default().push(tile);
    }
    regions.into_values().collect()
}

/// Drives a reading.
struct Look {
    reading: Reading,
    has_addon: bool,
    sent: usize,
}

impl Look {
    async fn finish(&mut self, site: &mut Site, area: Bounds) -> Result<()> {
        loop {
            let rough = self.reading.take_rough();
            // An older add-on cannot read blocks, and a busy one may not answer.
            self.has_addon =
                self.has_addon && addon::read(site, &rough, &mut self.reading.view).await.is_ok();
            if !self.has_addon {
                rough.into_iter().for_each(|it| self.reading.split(it));
            }
            let commands = self.reading.commands();
            if commands.is_empty() {
                self.reading.fill_in();
                return Ok(());
            }
            self.sent += commands.len();
            if self.sent > MAX_COMMANDS {
                return Err(failure!(Invalid, "sight-too-much", most = MAX_COMMANDS));
            } else if self.sent > BRIEF_COMMANDS {
                site.hold(area).await?;
            }
            let mut answers = Vec::new();
            for some in commands.chunks(COMMANDS_AT_ONCE) {
                if self.sent > COMMANDS_AT_ONCE {
                    site.report(text!("sight-progress"));
                }
                answers.extend(site.ask(some.to_vec()).await?);
            }
            self.reading.handle(&answers);
        }
    }
}

#[cfg(test)]
mod tests;

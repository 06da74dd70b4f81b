//! Answers "what is in these cells?", and changes nothing.
//!
//! `reading` does it by commands alone, and `addon` reads rough ground faster where it can.
//! Nothing else reads what a box holds. A cell that cannot be read counts as somebody's, since a
//! doubt must not cost a player their work.

mod addon;
pub mod conditions;
mod id_search;
mod reading;
mod trees;

use std::collections::{BTreeMap, HashSet};

use async_trait::async_trait;
use indexmap::IndexSet;

use super::BlockRuns;
use crate::{
    minecraft::block::Block,
    model::{Answer, BlockPos, Bounds, Dimension, Grid, Result, Text, failure, text},
};
use reading::Reading;

pub use addon::filled;

/// Limit: the commands of one look at the ground. They take a real game some six minutes.
const MAX_COMMANDS: usize = 100_000;
/// After this many, the look will outlast a player who keeps the ground loaded.
const BRIEF_COMMANDS: usize = 1000;
/// Between two reports of progress.
const COMMANDS_AT_ONCE: usize = 240;
/// A cube of this side is the most that one command compares.
const TILE_SIDE: i32 = 32;
/// How often the look goes further up the trees that it has met.
const MAX_CLIMBS: usize = 8;

/// A square of this side fits the 100 chunks of a ticking area, with a margin.
pub const REGION_SIDE: i32 = 128;

/// The access to one dimension of a world that a look needs.
#[async_trait]
pub trait WorldAccess: Send + Sync {
    fn dimension(&self) -> Dimension;

    /// It fails unless the world has a block reader.
    async fn read_box(&self, bounds: Bounds) -> Result<BlockRuns>;

    /// Runs commands in the dimension. One that gets no answer is an error.
    async fn ask(&self, commands: Vec<String>) -> Result<Vec<Answer>>;

    /// Makes sure that an area of at most `REGION_SIDE` each way is loaded.
    async fn load(&mut self, area: Bounds) -> Result<()>;

    /// As `load`, for work that a player may walk away from.
    async fn hold(&mut self, area: Bounds) -> Result<()>;

    /// Shows how far the work has come, unless that was just done.
    fn report(&mut self, progress: Text);
}

/// The source of a block: who put it where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Air,
    Nature,
    Somebody,
}

/// The detail in which a look reads the blocks that somebody made. Nature is always read whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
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
    grown: HashSet<BlockPos>,
}

impl View {
    /// `None` if it could not be read.
    pub fn block(&self, cell: BlockPos) -> Option<&Block> {
        self.entry(cell).map(|(block, _)| block)
    }

    pub fn origin(&self, cell: BlockPos) -> Origin {
        match self.entry(cell) {
            Some((block, _)) if block.is_air() => Origin::Air,
            Some((_, is_natural)) if *is_natural || self.grown.contains(&cell) => Origin::Nature,
            _ => Origin::Somebody,
        }
    }

    /// A number that is the same for equal blocks.
    pub fn kind(&self, cell: BlockPos) -> Option<u16> {
        self.cells.get(cell)
    }

    fn entry(&self, cell: BlockPos) -> Option<&(Block, bool)> {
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
pub async fn look(access: &mut dyn WorldAccess, wanted: &Grid, detail: Detail) -> Result<View> {
    let mut look =
        ReadingDriver { reading: Reading::new(wanted.clone(), detail), has_addon: true, sent: 0 };
    for tiles in regions(wanted) {
        let Some(area) = Bounds::around(tiles.iter().copied()) else { continue };
        access.load(area).await?;
        tiles.into_iter().for_each(|it| look.reading.read_area(it));
        look.finish(access, area).await?;
        let view = &look.reading.view;
        let is_stem: Vec<bool> =
            view.palette.iter().map(|(block, _)| block.natural_under().is_some()).collect();
        let stems =
            view.cells.cells().filter(|&(_, kind)| is_stem[usize::from(kind)]).map(|it| it.0);
        let stems: Vec<_> = stems.filter(|&it| area.contains(it) && wanted.contains(it)).collect();
        for _ in 0..MAX_CLIMBS {
            let Reading { view, wanted, .. } = &mut look.reading;
            let further = trees::mark_grown(view, &stems, wanted, access.dimension());
            if further.is_empty() {
                break;
            }
            look.reading.read_cells(further);
            look.finish(access, area).await?;
        }
    }
    Ok(look.reading.view)
}

/// Small boxes around the cells, in groups that one ticking area can hold.
fn regions(cells: &Grid) -> Vec<Vec<Bounds>> {
    let Some(Bounds { low, .. }) = cells.bounds() else { return Vec::new() };
    let mut tiles = BTreeMap::<BlockPos, Bounds>::new();
    for cell in cells.positions() {
        let key = BlockPos::from_fn(|axis| (cell[axis] - low[axis]) / TILE_SIDE);
        let tile = tiles.entry(key).or_insert(Bounds::at(cell));
        *tile = tile.joined(Bounds::at(cell));
    }
    let mut regions = BTreeMap::<_, Vec<Bounds>>::new();
    for (BlockPos { x, z, .. }, tile) in tiles {
        regions.entry([x, z].map(|it| it * TILE_SIDE / REGION_SIDE)).or_default().push(tile);
    }
    regions.into_values().collect()
}

/// A reading, with what it takes to send its commands.
struct ReadingDriver {
    reading: Reading,
    has_addon: bool,
    sent: usize,
}

impl ReadingDriver {
    async fn finish(&mut self, access: &mut dyn WorldAccess, area: Bounds) -> Result<()> {
        loop {
            let rough = self.reading.take_rough();
            // There may be no add-on, an older one cannot read blocks, and a busy one may not answer.
            self.has_addon =
                self.has_addon && addon::read(access, &rough, &mut self.reading.view).await.is_ok();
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
                access.hold(area).await?;
            }
            let mut answers = Vec::new();
            for some in commands.chunks(COMMANDS_AT_ONCE) {
                if self.sent > COMMANDS_AT_ONCE {
                    access.report(text!("sight-progress"));
                }
                answers.extend(access.ask(some.to_vec()).await?);
            }
            self.reading.handle(&answers);
        }
    }
}

#[cfg(test)]
mod tests;

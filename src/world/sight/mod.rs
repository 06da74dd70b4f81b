//! Answers "what is in these cells?", and changes nothing.
//!
//! `reading` does it by commands alone, which `driver` sends, and `addon` reads rough ground faster where it can.
//! Nothing else reads what a box holds. A cell that cannot be read counts as somebody's, since a
//! doubt must not cost a player their work.

mod addon;
pub mod conditions;
mod crowns;
mod driver;
mod id_search;
mod reading;
mod trees;

use std::collections::{BTreeMap, HashSet};

use async_trait::async_trait;
use indexmap::IndexSet;

use super::BlockRuns;
use crate::{
    minecraft::block::Block,
    model::{Answer, BlockPos, Bounds, Dimension, Grid, Result, Text},
};
use driver::ReadingDriver;
use reading::Reading;

pub use addon::filled;

/// A cube of this side is the most that one command compares.
const TILE_SIDE: i32 = 32;
/// How often the look goes further up the trees that it has met.
const MAX_CLIMBS: usize = 8;

/// So few that a look adds to a view are scattered, and not worth a round to find a pattern in them.
const FEW_CELLS: u64 = 200;
/// How far a crown can reach beyond the cells that were asked for.
const CROWN_MARGIN: i32 = 6;

/// A bit in the number of a wanted cell: also what lies beneath it, down to the ground.
pub const TO_GROUND: u16 = 1 << 14;
/// Another: also the rest of a tree that is in it. Both only save looks, and may leave some of that unread.
pub const WHOLE_TREE: u16 = 1 << 15;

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

/// What a look reads, given the cells that are asked for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    /// With all that their numbers ask for: see `TO_GROUND` and `WHOLE_TREE`.
    #[default]
    Cells,
    /// Their columns down to the ground, and no further.
    Surface,
}

/// The blocks that a look has found.
#[derive(Default)]
pub struct View {
    /// Each with whether it is natural wherever it stands.
    palette: IndexSet<(Block, bool)>,
    cells: Grid,
    /// Logs that are part of a tree, and the like.
    grown: HashSet<BlockPos>,
    /// Cells that were asked for in vain.
    unreadable: Grid,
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

    /// Whether no look has tried this cell yet.
    pub fn is_unread(&self, cell: BlockPos) -> bool {
        !self.cells.contains(cell) && !self.unreadable.contains(cell)
    }

    /// Takes in a block that is known in another way than by a look.
    pub fn insert(&mut self, cells: impl IntoIterator<Item = BlockPos>, block: Block) {
        let kind = self.kind_of(block);
        cells.into_iter().for_each(|it| self.cells.set(it, kind));
    }

    /// A number that is the same for equal blocks.
    pub fn kind(&self, cell: BlockPos) -> Option<u16> {
        self.cells.get(cell)
    }

    fn entry(&self, cell: BlockPos) -> Option<&(Block, bool)> {
        self.palette.get_index(self.kind(cell)?.into())
    }

    /// The logs and the like, which only their surroundings show to be natural.
    fn stems(&self) -> Vec<BlockPos> {
        let is_stem: Vec<bool> =
            self.palette.iter().map(|(block, _)| block.natural_under().is_some()).collect();
        let cells = is_stem.contains(&true).then(|| self.cells.cells()).into_iter().flatten();
        cells.filter(|&(_, kind)| is_stem[usize::from(kind)]).map(|it| it.0).collect()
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
    look_further(access, View::default(), wanted, detail, Extent::Cells).await
}

/// Adds to a view those of these cells that it lacks.
pub async fn look_further(
    access: &mut dyn WorldAccess,
    view: View,
    wanted: &Grid,
    detail: Detail,
    extent: Extent,
) -> Result<View> {
    let is_first = view.cells.is_empty();
    let wanted = &match is_first {
        true => wanted.clone(),
        false => wanted.cells().filter(|it| view.is_unread(it.0)).collect(),
    };
    let follows_trees = wanted.cells().any(|it| it.1 & WHOLE_TREE != 0);
    let reading = Reading::new(view, wanted.clone(), detail, extent);
    let mut look = ReadingDriver::new(reading);
    for tiles in regions(wanted) {
        let Some(mut area) = Bounds::around(tiles.iter().copied()) else { continue };
        let has_room = area.size().x.max(area.size().z) + 2 * CROWN_MARGIN <= REGION_SIDE;
        if follows_trees && has_room {
            area = area.widened(CROWN_MARGIN, 0);
        }
        access.load(area).await?;
        if is_first || wanted.len() > FEW_CELLS {
            tiles.into_iter().for_each(|it| look.reading.read_area(it));
        } else {
            look.reading.read_cells(
                wanted
                    .positions()
                    .filter(|&it| tiles.iter().any(|tile| tile.contains(it)))
                    .collect(),
            );
        }
        look.finish(access, area).await?;
        let mut stems = look.reading.view.stems();
        stems.retain(|&it| area.contains(it) && wanted.contains(it));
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
    let Reading { mut view, wanted, .. } = look.reading;
    let stems = view.stems();
    trees::mark_grown(&mut view, &stems, &wanted, access.dimension());
    if extent != Extent::Surface {
        let failed = wanted.positions().filter(|&it| !view.cells.contains(it));
        failed.for_each(|it| view.unreadable.set(it, 0));
    }
    Ok(view)
}

/// Things at cells, in groups that one ticking area can hold, each with its box.
pub fn by_region<T>(things: &[(BlockPos, T)]) -> Vec<(Bounds, Vec<&(BlockPos, T)>)> {
    let mut regions = BTreeMap::new();
    for thing @ (cell, _) in things {
        let key = [cell.x, cell.z].map(|it| it.div_euclid(REGION_SIDE));
        let (area, all) = regions.entry(key).or_insert((Bounds::at(*cell), Vec::new()));
        *area = area.joined(Bounds::at(*cell));
        all.push(thing);
    }
    regions.into_values().collect()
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

#[cfg(test)]
mod tests;

//! Fits a build to its land, with no model: the ground is cut out of it, a foundation goes under it,
//! trees in its way are felled, and steps lead to its doors.
//!
//! All of it is plain functions of the cells that have been read. They note the cells that they
//! lack, and run again once those are there. They never touch what somebody made.

mod earthworks;
mod felling;
mod layout;
mod masonry;
#[cfg(test)]
mod tests;
mod ways;

use std::{collections::HashSet, mem, sync::Arc};

use super::{Scene, Terrain};
use crate::{
    build::{compute, design::Canvas},
    minecraft::block::Block,
    model::{BlockPos, Dimension, Direction, Grid, Result, Text, text},
    world::sight::{Extent, WorldAccess},
};
use layout::Layout;
use masonry::Masonry;

/// The looks that fitting one build takes. What is still unread then stays as it is.
const MAX_LOOKS: usize = 16;
/// The rest are kept for the trees and the ground that the ways then need.
const LOOKS_FOR_WAYS: usize = 10;
/// The cells above a build's ground that are cleared for it. A larger build stands as written.
const MAX_CLEARED: u64 = 2_000_000;

/// How a build meets the ground.
#[derive(Clone, Copy, PartialEq)]
pub enum Footing {
    /// This y of the world is its first layer above the ground.
    Level(i32),
    /// It has found its own heights, as a road does.
    FollowsLand,
    /// The same, but it stands on posts over dry land too, as a pier does.
    OnPosts,
    /// The same again, with a way off each end.
    Bridge,
}

/// A door that leads outside.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub cell: BlockPos,
    pub side: Direction,
    /// Where the way from it meets the ground.
    pub foot: Option<BlockPos>,
}

/// How much was done to a site, mostly in cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct SiteWork {
    pub foundation: u64,
    pub dug: u64,
    pub trees: u64,
    pub steps: u64,
    /// Columns under which no ground was found.
    pub hanging: u64,
    /// Doors, and ends of a bridge.
    pub unreachable: u64,
    pub is_too_large: bool,
}

impl SiteWork {
    /// A sentence for each kind of work that there was.
    pub fn told(self) -> impl Iterator<Item = Text> {
        let counted = [
            ("site-foundation", self.foundation),
            ("site-dug", self.dug),
            ("site-trees", self.trees),
            ("site-steps", self.steps),
            ("site-hanging", self.hanging),
            ("site-unreachable", self.unreachable),
        ];
        let counted =
            counted.into_iter().filter(|it| it.1 > 0).map(|(key, count)| text!(key, count = count));
        counted.chain(self.is_too_large.then(|| text!("site-too-large")))
    }
}

/// What is added to a build so that it fits its site.
#[derive(Default)]
pub struct Fitting {
    /// Only cells that the build leaves unset, and that must change.
    pub blocks: Canvas,
    pub work: SiteWork,
    pub doors: Vec<Door>,
    /// What somebody made that the work would have needed, or that holds on to it.
    pub in_the_way: Vec<BlockPos>,
}

/// One try at fitting a build, on as much land as has been read.
struct Site<'a> {
    canvas: &'a Canvas,
    layout: &'a Layout,
    terrain: Terrain<'a>,
    masonry: Masonry,
    fitting: Fitting,
    /// The cells of trees that the build or the work takes.
    tree_cells: Vec<BlockPos>,
    /// The cells of finished ways, which no later one may fill or dig.
    walked: HashSet<BlockPos>,
    /// The land above it is a roof, and stays.
    is_in_cave: bool,
    /// No more is read to find a way, so what is known must do.
    must_settle_ways: bool,
}

impl Site<'_> {
    fn fit(&mut self) {
        self.find_trees();
        self.clear_rooms();
        self.lay_foundation();
        self.fell_trees();
        let felled = self.tree_cells.len();
        self.make_ways();
        if self.tree_cells.len() > felled {
            self.fell_trees();
        }
    }

    /// The block that the build or the work so far puts into a cell.
    fn planned(&self, cell: BlockPos) -> Option<&Block> {
        self.canvas.block(cell).or_else(|| self.fitting.blocks.block(cell))
    }

    /// The cell must hold air or nature.
    fn put(&mut self, cell: BlockPos, block: Block) {
        if self.terrain.matter(cell).is_tree() && self.planned(cell).is_none() {
            self.tree_cells.push(cell);
        }
        self.fitting.blocks.put(cell, block);
    }
}

/// Reads `wanted`, and all else that it takes to fit a canvas that is at its place in the world.
/// With no footing it stands as written, and only its doors are found.
pub async fn fit(
    access: &mut dyn WorldAccess,
    scene: &mut Scene,
    canvas: &Arc<Canvas>,
    footing: Option<Footing>,
    mut wanted: Grid,
) -> Result<Fitting> {
    scene.is_older_game |= super::older_game::refuses_connections(access, canvas).await?;
    let (dimension, shared) = (access.dimension(), canvas.clone());
    let layout =
        compute(move || Layout::of(&shared, footing.unwrap_or(Footing::FollowsLand))).await?;
    let is_too_large = footing.is_some() && layout.cleared_cells() > MAX_CLEARED;
    // What only clears is meant to dig.
    if footing.is_none() || is_too_large || !layout.has_blocks() {
        scene.look(access, &wanted, Extent::Cells).await?;
        let work = SiteWork { is_too_large, ..SiteWork::default() };
        return Ok(Fitting { doors: layout.outer_doors(canvas), work, ..Fitting::default() });
    }
    let (layout, mut looks) = (Arc::new(layout), 0);
    loop {
        let (canvas, layout, seen) = (canvas.clone(), layout.clone(), mem::take(scene));
        let trying =
            move || (try_once(&canvas, &layout, &seen, dimension, looks >= LOOKS_FOR_WAYS), seen);
        let (fitting, missing);
        ((fitting, missing), *scene) = compute(trying).await?;
        missing.cells().for_each(|(cell, more)| wanted.set(cell, more));
        if wanted.is_empty() || looks == MAX_LOOKS {
            return Ok(fitting);
        }
        scene.look(access, &mem::take(&mut wanted), Extent::Cells).await?;
        looks += 1;
    }
}

/// Also returns the cells that it lacked.
fn try_once(
    canvas: &Canvas,
    layout: &Layout,
    scene: &Scene,
    dimension: Dimension,
    must_settle_ways: bool,
) -> (Fitting, Grid) {
    let mut site = Site {
        canvas,
        layout,
        terrain: Terrain::new(scene, dimension),
        masonry: Masonry::PLAIN,
        fitting: Fitting::default(),
        tree_cells: Vec::new(),
        walked: HashSet::new(),
        is_in_cave: false,
        must_settle_ways,
    };
    site.fit();
    (site.fitting, site.terrain.missing)
}

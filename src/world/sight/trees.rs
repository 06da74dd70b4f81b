//! Tells a tree from a log cabin, and a desert's sandstone from a wall: by what is above.

use std::collections::{BTreeSet, HashMap};

use super::View;
use crate::{
    minecraft::block::{Block, Physics},
    model::{Axis, BlockPos, Bounds, Dimension, Direction, Grid},
};

/// How far above a trunk is read at a time.
const CLIMB: i32 = 8;

/// Marks those of `stems` that nature put there, and returns the cells that must be read to tell for the rest.
pub fn mark_grown(
    view: &mut View,
    stems: &[BlockPos],
    read: &Grid,
    dimension: Dimension,
) -> Vec<BlockPos> {
    let mut tracer =
        StemTracer { view, read, dimension, told: HashMap::new(), needed: BTreeSet::new() };
    let grown = stems.iter().copied().filter(|&it| tracer.is_grown(it)).collect::<Vec<_>>();
    stems.iter().for_each(|&it| tracer.need_sides(it));
    let needed = tracer.needed.into_iter().collect();
    stems.iter().for_each(|it| _ = view.grown.remove(it));
    view.grown.extend(grown);
    needed
}

/// A walk up logs and the like, to whatever covers them.
struct StemTracer<'a> {
    view: &'a View,
    read: &'a Grid,
    dimension: Dimension,
    told: HashMap<BlockPos, bool>,
    needed: BTreeSet<BlockPos>,
}

impl StemTracer<'_> {
    fn is_grown(&mut self, cell: BlockPos) -> bool {
        if let Some(&told) = self.told.get(&cell) {
            return told;
        }
        let is_grown = self.leads_to_cover(cell).unwrap_or(false);
        self.told.insert(cell, is_grown);
        is_grown
    }

    /// `None` if that takes cells that have not been read.
    fn leads_to_cover(&mut self, cell: BlockPos) -> Option<bool> {
        let (view, up) = (self.view, cell.above(1));
        let stem = view.block(cell)?;
        let cover = stem.natural_under()?;
        let is_cover = |it: &Block| it.is_one_of(cover) && it.is_natural();
        let is_same = |cell: BlockPos| view.block(cell).is_some_and(|it| it.id == stem.id);
        let is_trunk = stem.is_trunk();
        if is_trunk && is_in_wall(cell, is_same) {
            return Some(false);
        }
        let Some(above) = view.block(up) else {
            self.need(Bounds::between(up, cell.above(CLIMB)));
            // Among leaves the top is near, so what surrounds that is read at once.
            if cell.neighbours().any(|it| view.block(it).is_some_and(is_cover)) {
                self.need(Bounds::between(cell, up.above(1)).widened(1, 0));
            }
            return None;
        };
        let species = stem.id.strip_suffix("_log");
        let is_plant = || above.is_natural() && above.physics() >= Physics::Attached;
        if is_same(up) {
            return Some(self.is_grown(up));
        } else if species.is_none() && is_cover(above) {
            return Some(true);
        } else if !is_trunk || !(above.is_air() || is_cover(above) || is_plant()) {
            return Some(false);
        }
        // A trunk ends inside its own leaves, where a post ends under any. It may bend on its way.
        let is_own_cover = |it: &Block| {
            is_cover(it)
                && species.is_none_or(|name| {
                    it.id.starts_with(name) || (name == "oak" && it.id.starts_with("azalea"))
                })
        };
        let around = Bounds::between(cell, up).widened(1, 0);
        let is_grown = around.cells().any(|it| match it.y > cell.y {
            true => is_same(it) && self.is_grown(it),
            false => view.block(it).is_some_and(is_own_cover),
        });
        if !is_grown {
            self.need(around);
        }
        Some(is_grown)
    }

    /// Asks for the cells that would show a log to be part of a wall which only just reaches into the look.
    fn need_sides(&mut self, cell: BlockPos) {
        let view = self.view;
        let Some(log) = view.block(cell).filter(|it| it.id.ends_with("_log")) else { return };
        for step in Direction::ALL.map(Direction::step) {
            let beside = cell + step;
            self.need(Bounds::at(beside));
            if view.block(beside).is_some_and(|it| it.id == log.id) {
                self.need(Bounds::between(cell, beside + step).widened(0, 1));
            }
        }
    }

    fn need(&mut self, bounds: Bounds) {
        let is_new = |cell: &BlockPos| !self.read.contains(*cell) && self.view.is_unread(*cell);
        let heights = self.dimension.heights();
        self.needed.extend(bounds.cells().filter(|it| heights.contains(&it.y)).filter(is_new));
    }
}

/// No trunk is three wide on two levels.
fn is_in_wall(cell: BlockPos, is_same: impl Fn(BlockPos) -> bool) -> bool {
    Axis::HORIZONTAL.into_iter().any(|axis| {
        (cell[axis] - 2..=cell[axis]).any(|start| {
            let row = Bounds::at(cell).with_span(axis, start, start + 2);
            let is_wall = |y| row.with_span(Axis::Y, y, y + 1).cells().all(&is_same);
            is_wall(cell.y - 1) || is_wall(cell.y)
        })
    })
}

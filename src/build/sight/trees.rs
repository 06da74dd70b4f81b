//! Tells a tree from a log cabin, and a desert's sandstone from a wall: by what is above.

use std::collections::{BTreeSet, HashMap};

use super::View;
use crate::{
    minecraft::block::{Block, Facing, Nature},
    model::{Bounds, Cell, Dimension, Grid, moved},
};

/// How far above a trunk is read at a time.
const CLIMB: i32 = 8;

/// Marks those of `stems` that nature put there, and returns the cells that must be read to tell for the rest.
pub fn mark_grown(view: &mut View, stems: &[Cell], read: &Grid, dimension: Dimension) -> Vec<Cell> {
    let mut climb = Climb { view, read, dimension, told: HashMap::new(), needed: BTreeSet::new() };
    let grown = stems.iter().copied().filter(|&it| climb.is_grown(it)).collect::<Vec<_>>();
    stems.iter().for_each(|&it| climb.need_sides(it));
    let needed = climb.needed.into_iter().collect();
    stems.iter().for_each(|it| _ = view.grown.remove(it));
    view.grown.extend(grown);
    needed
}

struct Climb<'a> {
    view: &'a View,
    read: &'a Grid,
    dimension: Dimension,
    told: HashMap<Cell, bool>,
    needed: BTreeSet<Cell>,
}

impl Climb<'_> {
    fn is_grown(&mut self, cell: Cell) -> bool {
        if let Some(&told) = self.told.get(&cell) {
            return told;
        }
        let is_grown = self.leads_to_cover(cell).unwrap_or(false);
        self.told.insert(cell, is_grown);
        is_grown
    }

    /// `None` if that takes cells that have not been read.
    fn leads_to_cover(&mut self, cell: Cell) -> Option<bool> {
        let (view, up) = (self.view, moved(cell, [0, 1, 0]));
        let stem = view.block(cell)?;
        let cover = stem.natural_under()?;
        let is_cover = |it: &Block| it.is_one_of(cover) && it.is_natural();
        let is_same = |cell: Cell| view.block(cell).is_some_and(|it| it.id == stem.id);
        let is_trunk = cover != ["sand"];
        if is_trunk && is_in_wall(cell, is_same) {
            return Some(false);
        }
        let Some(above) = view.block(up) else {
            self.need(Bounds::between(up, moved(cell, [0, CLIMB, 0])));
            return None;
        };
        let species = stem.id.strip_suffix("_log");
        if is_same(up) {
            return Some(self.is_grown(up));
        } else if species.is_none() && is_cover(above) {
            return Some(true);
        } else if !is_trunk
            || !(above.is_air()
                || is_cover(above)
                || (above.is_natural() && above.nature() >= Nature::Attached))
        {
            return Some(false);
        }
        // A trunk ends inside its own leaves, where a post ends under any. It may bend on its way.
        let is_own_cover = |it: &Block| {
            is_cover(it)
                && species.is_none_or(|name| {
                    it.id.starts_with(name) || (name == "oak" && it.id.starts_with("azalea"))
                })
        };
        let around = Bounds::between(cell, up).widened([1, 0, 1]);
        let is_grown = around.cells().any(|it| match it[1] > cell[1] {
            true => is_same(it) && self.is_grown(it),
            false => view.block(it).is_some_and(is_own_cover),
        });
        if !is_grown {
            self.need(around);
        }
        Some(is_grown)
    }

    /// Asks for the cells that would show a log to be part of a wall which only just reaches into the look.
    fn need_sides(&mut self, cell: Cell) {
        let view = self.view;
        let Some(log) = view.block(cell).filter(|it| it.id.ends_with("_log")) else { return };
        for step in Facing::ALL.map(Facing::step) {
            let beside = moved(cell, step);
            self.need(Bounds::at(beside));
            if view.block(beside).is_some_and(|it| it.id == log.id) {
                self.need(Bounds::between(cell, moved(beside, step)).widened([0, 1, 0]));
            }
        }
    }

    fn need(&mut self, bounds: Bounds) {
        let is_new = |cell: &Cell| !self.read.contains(*cell) && self.view.block(*cell).is_none();
        self.needed.extend(
            bounds.cells().filter(|it| self.dimension.heights().contains(&it[1])).filter(is_new),
        );
    }
}

/// No trunk is three wide on two levels.
fn is_in_wall(cell: Cell, is_same: impl Fn(Cell) -> bool) -> bool {
    let faces = [0, 2].into_iter().flat_map(|axis| {
        let starts = (cell[axis] - 2..=cell[axis])
            .flat_map(move |start| [(start, cell[1] - 1), (start, cell[1])]);
        starts.map(move |(start, y)| {
            Bounds::at(cell).between_on(axis, start, start + 2).between_on(1, y, y + 1)
        })
    });
    { faces }.any(|face| face.cells().all(&is_same))
}

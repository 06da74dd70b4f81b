//! What the land is made of, as it would be without the build that is being changed.

use std::{collections::HashMap, ops::RangeInclusive};

use super::{Owner, Scene};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Bounds, Dimension, Grid},
};

/// What fills a cell, as far as site work cares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Matter {
    Air,
    Plant,
    Liquid,
    Ground,
    Trunk,
    Crown,
    /// Somebody's, or unreadable.
    Made,
    Unread,
}

impl Matter {
    fn of(block: &Block) -> Self {
        match block {
            _ if block.is_air() => Self::Air,
            _ if block.is_trunk() => Self::Trunk,
            _ if block.is_ground() => Self::Ground,
            _ if !block.is_natural() => Self::Made,
            _ if block.is_crown() => Self::Crown,
            _ if block.is_wet() => Self::Liquid,
            _ => Self::Plant,
        }
    }

    pub fn is_tree(self) -> bool {
        matches!(self, Self::Trunk | Self::Crown)
    }
}

/// A scene as matter. Whoever uses it notes the cells that they lack, and tries again once those are read.
pub struct Terrain<'a> {
    scene: &'a Scene,
    heights: RangeInclusive<i32>,
    matters: HashMap<&'a Block, Matter>,
    pub missing: Grid,
}

impl<'a> Terrain<'a> {
    pub fn new(scene: &'a Scene, dimension: Dimension) -> Self {
        Self {
            scene,
            heights: dimension.heights(),
            matters: HashMap::new(),
            missing: Grid::default(),
        }
    }

    pub fn block(&self, cell: BlockPos) -> Option<&'a Block> {
        self.replaced(cell).or_else(|| self.scene.view.block(cell))
    }

    /// What the build that is being changed has replaced in this cell.
    pub fn replaced(&self, cell: BlockPos) -> Option<&'a Block> {
        self.scene.own?;
        match self.scene.owner(cell) {
            Owner::Build { build, ground } if self.scene.is_own(build) => Some(ground),
            _ => None,
        }
    }

    pub fn matter(&mut self, cell: BlockPos) -> Matter {
        let scene = self.scene;
        let block = match (self.replaced(cell), scene.view.block(cell)) {
            (Some(ground), _) => ground,
            _ if !self.heights.contains(&cell.y) => return Matter::Air,
            (_, None) if scene.view.is_unread(cell) => return Matter::Unread,
            (_, Some(seen)) if seen.is_air() => return Matter::Air,
            (_, Some(seen)) if matches!(scene.owner(cell), Owner::Nobody) => seen,
            _ => return Matter::Made,
        };
        *self.matters.entry(block).or_insert_with(|| Matter::of(block))
    }

    pub fn is_in_world(&self, cell: BlockPos) -> bool {
        self.heights.contains(&cell.y)
    }

    pub fn ask_for(&mut self, bounds: Bounds) {
        self.ask_with(bounds, 0);
    }

    /// `more` has bits such as [`TO_GROUND`](crate::world::sight::TO_GROUND).
    pub fn ask_with(&mut self, bounds: Bounds, more: u16) {
        for cell in bounds.cells() {
            if self.is_in_world(cell) && self.scene.view.is_unread(cell) {
                self.missing.set(cell, self.missing.get(cell).unwrap_or(0) | more);
            }
        }
    }
}

//! The cells that one build changes, each with its block before and after. Undo and redo need nothing else.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::canvas::Ink;
use crate::{
    minecraft::block::Block,
    model::{Bounds, Cell, Grid},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Way {
    /// A build, or a redo.
    Forward,
    Back,
}

/// What a cell held when we last knew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Holds {
    Before,
    /// The one block is gone, and the other not yet there.
    Air,
    After,
    /// Any of those three, since a command's outcome is not known.
    Unsure,
}

impl Way {
    pub fn start(self) -> Holds {
        if self == Self::Forward { Holds::Before } else { Holds::After }
    }

    pub fn end(self) -> Holds {
        if self == Self::Forward { Holds::After } else { Holds::Before }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub before: Ink,
    /// The same as `before` in a cell that a new version takes over as it is.
    pub after: Ink,
    /// What was there before the build's first version.
    pub ground: Ink,
    pub holds: Holds,
}

impl Change {
    pub fn holding(self, holds: Holds) -> Self {
        Self { holds, ..self }
    }

    /// Whether going this way has something to do in its cell.
    pub fn is_due(self, way: Way) -> bool {
        self.before != self.after && self.holds != way.end()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    /// Air is the first.
    blocks: IndexSet<Block>,
    changes: IndexSet<Change>,
    cells: Grid,
    /// The structures in the game's save that hold a `before` whole: a sign with its words, a chest with its contents.
    pub kept: Vec<(Cell, String)>,
    /// For commands whose work has not been looked at yet, the ids that they can have placed.
    pub expected_ids: Option<Vec<String>>,
    /// It was stored as commands began to go this way, so any cell that is due may be done.
    pub under_way: Option<Way>,
    /// Some `ground` may be a block that somebody made.
    pub covers_made: bool,
}

impl Default for Edit {
    fn default() -> Self {
        Self {
            blocks: IndexSet::from([Block::AIR]),
            changes: IndexSet::new(),
            cells: Grid::default(),
            kept: Vec::new(),
            expected_ids: None,
            under_way: None,
            covers_made: false,
        }
    }
}

impl Edit {
    pub const AIR: Ink = 0;

    /// Runs a step that visits every cell off the async threads.
    pub async fn compute<T: Send + 'static>(
        &mut self,
        step: impl FnOnce(&mut Self) -> T + Send + 'static,
    ) -> T {
        let mut edit = std::mem::take(self);
        let computed = super::compute(move || (step(&mut edit), edit)).await;
        // A step that has panicked has taken the edit with it, so the job must end before it stores an empty one.
        let (outcome, edit) =
            computed.unwrap_or_else(|reason| std::panic::resume_unwind(Box::new(reason)));
        *self = edit;
        outcome
    }

    pub fn ink(&mut self, block: &Block) -> Ink {
        self.blocks.get_index_of(block).unwrap_or_else(|| self.blocks.insert_full(block.clone()).0)
            as Ink
    }

    pub fn block(&self, ink: Ink) -> &Block {
        // Only a damaged record has such an ink, and no cell holds this block.
        static UNKNOWN: Block = Block::plain("unknown");
        self.blocks.get_index(ink.into()).unwrap_or(&UNKNOWN)
    }

    /// What to ask for in order to know each ink again.
    pub fn patterns(&self) -> Vec<Block> {
        self.blocks.iter().map(Block::pattern).collect()
    }

    pub fn get(&self, cell: Cell) -> Option<Change> {
        self.changes.get_index(self.cells.get(cell)?.into()).copied()
    }

    /// Past 65,000 different changes, the cell is left out, and so is not built.
    pub fn set(&mut self, cell: Cell, change: Change) {
        let known = self.changes.last().filter(|it| **it == change).map(|_| self.changes.len() - 1);
        match u16::try_from(known.unwrap_or_else(|| self.changes.insert_full(change).0)) {
            Ok(place) if place < u16::MAX => self.cells.set(cell, place),
            _ => self.cells.remove(cell),
        }
    }

    pub fn remove(&mut self, cell: Cell) {
        self.cells.remove(cell);
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Change)> {
        self.cells
            .cells()
            .filter_map(|(cell, place)| Some((cell, *self.changes.get_index(place.into())?)))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.bounds()
    }

    pub fn changes_anything(&self) -> bool {
        self.cells().any(|(_, it)| it.before != it.after)
    }

    pub fn count(&self, is_meant: impl Fn(Change) -> bool) -> u64 {
        if self.changes.iter().any(|&it| is_meant(it)) {
            self.cells().filter(|&(_, it)| is_meant(it)).count() as u64
        } else {
            0
        }
    }

    /// The cells that going this way changes, of those whose present block is of some kind.
    pub fn due_from(&self, way: Way, is_meant: impl Fn(&Block) -> bool) -> Vec<Cell> {
        let meant: Vec<bool> = self.blocks.iter().map(is_meant).collect();
        let is_due = |it: Change| {
            it.is_due(way)
                && it.holds == way.start()
                && meant.get(usize::from(self.ends(it, way).0)) == Some(&true)
        };
        if !self.changes.iter().any(|&it| is_due(it)) {
            return Vec::new();
        }
        self.cells().filter(|&(_, it)| is_due(it)).map(|(cell, _)| cell).collect()
    }

    /// The block that going this way finds in a cell, and the one that it leaves.
    pub fn ends(&self, change: Change, way: Way) -> (Ink, Ink) {
        let (from, to) = if way == Way::Forward {
            (change.before, change.after)
        } else {
            (change.after, change.before)
        };
        (if change.holds == Holds::Air { Self::AIR } else { from }, to)
    }

    /// Replaces each cell's change, or with `None` leaves the cell out from now on.
    pub fn rewrite(&mut self, mut new: impl FnMut(Cell, Change) -> Option<Change>) {
        let (cells, changes) = (std::mem::take(&mut self.cells), std::mem::take(&mut self.changes));
        for (cell, place) in cells.cells() {
            if let Some(change) = changes.get_index(place.into()).and_then(|&it| new(cell, it)) {
                self.set(cell, change);
            }
        }
    }

    /// Makes unsure each cell that commands were under way to.
    pub fn with_doubts(mut self) -> Self {
        if let Some(way) = self.under_way.take() {
            self.rewrite(|_, it| Some(if it.is_due(way) { it.holding(Holds::Unsure) } else { it }));
        }
        self
    }

    /// Once a build has ended, what it did not get to is no part of it.
    pub fn drop_unplaced(&mut self) {
        if self.count(|it| matches!(it.holds, Holds::Before | Holds::Air)) == 0 {
            return;
        }
        self.rewrite(|_, change| {
            let after = match change.holds {
                Holds::Before => change.before,
                Holds::Air => Self::AIR,
                Holds::After | Holds::Unsure => return Some(change),
            };
            (after != change.before || after != change.ground).then_some(Change {
                after,
                holds: Holds::After,
                ..change
            })
        });
    }

    pub fn structure_of(&self, cell: Cell) -> Option<&str> {
        self.kept.iter().rfind(|(kept, _)| *kept == cell).map(|(_, name)| name.as_str())
    }
}

//! The cells that one build changes, each with its block before and after. Undo and redo need nothing else.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::{
    build::{compute, design::PaletteIndex},
    minecraft::block::Block,
    model::{BlockPos, Bounds, Grid},
};

/// The different changes from one block to another in a build. Further cells are not built.
const MAX_CHANGES: u16 = 65_535;

/// The direction in which an edit is applied.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum EditDirection {
    /// A build, or a redo.
    Forward,
    Back,
}

/// The block of its change that a cell held when we last knew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CellState {
    Before,
    /// The one block is gone, and the other not yet there.
    Air,
    After,
    /// Any of those three, since a command's outcome is not known.
    Unsure,
}

impl EditDirection {
    pub fn start(self) -> CellState {
        if self == Self::Forward { CellState::Before } else { CellState::After }
    }

    pub fn end(self) -> CellState {
        if self == Self::Forward { CellState::After } else { CellState::Before }
    }
}

/// The blocks of one cell before and after an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub before: PaletteIndex,
    /// The same as `before` in a cell that a new version takes over as it is.
    pub after: PaletteIndex,
    /// What was there before the build's first version.
    pub ground: PaletteIndex,
    pub holds: CellState,
}

impl Change {
    pub fn holding(self, holds: CellState) -> Self {
        Self { holds, ..self }
    }

    /// Whether going this way has something to do in its cell.
    pub fn is_due(self, way: EditDirection) -> bool {
        self.before != self.after && self.holds != way.end()
    }
}

/// The changes of one build, by cell. It is stored as JSON, so its field names must stay.
#[derive(Clone, SmartDefault, Serialize, Deserialize)]
pub struct Edit {
    /// Air is the first.
    #[default(IndexSet::from([Block::AIR]))]
    blocks: IndexSet<Block>,
    changes: IndexSet<Change>,
    cells: Grid,
    /// The structures in the game's save that hold a `before` whole: a sign with its words, a chest with its contents.
    pub kept: Vec<(BlockPos, String)>,
    /// For commands whose work has not been looked at yet, the ids that they can have placed.
    pub expected_ids: Option<Vec<String>>,
    /// It was stored as commands began to go this way, so any cell that is due may be done.
    pub under_way: Option<EditDirection>,
    /// Some `ground` may be a block that somebody made.
    pub covers_made: bool,
    /// The containers that move with the build, each from one cell to another.
    #[serde(default)]
    pub carried: Vec<(BlockPos, BlockPos)>,
    /// Some top blocks of the land that it found, for its picture.
    #[serde(default)]
    pub land: Vec<(BlockPos, Block)>,
}

impl Edit {
    pub const AIR: PaletteIndex = 0;

    /// Runs a step that visits every cell off the async threads.
    pub async fn compute<T: Send + 'static>(
        &mut self,
        step: impl FnOnce(&mut Self) -> T + Send + 'static,
    ) -> T {
        let mut edit = std::mem::take(self);
        let computed = compute(move || (step(&mut edit), edit)).await;
        // A step that has panicked has taken the edit with it, so the job must end before it stores an empty one.
        let (outcome, edit) =
            computed.unwrap_or_else(|reason| std::panic::resume_unwind(Box::new(reason)));
        *self = edit;
        outcome
    }

    pub fn intern(&mut self, block: &Block) -> PaletteIndex {
        self.blocks.get_index_of(block).unwrap_or_else(|| self.blocks.insert_full(block.clone()).0)
            as PaletteIndex
    }

    pub fn block(&self, index: PaletteIndex) -> &Block {
        // Only a damaged record has such an index, and no cell holds this block.
        static UNKNOWN: Block = Block::plain("unknown");
        self.blocks.get_index(index.into()).unwrap_or(&UNKNOWN)
    }

    /// What to ask for in order to know each block of the palette again.
    pub fn patterns(&self) -> Vec<Block> {
        self.blocks.iter().map(Block::pattern).collect()
    }

    pub fn get(&self, cell: BlockPos) -> Option<Change> {
        self.changes.get_index(self.cells.get(cell)?.into()).copied()
    }

    /// Past `MAX_CHANGES`, the cell is left out, and so is not built.
    pub fn set(&mut self, cell: BlockPos, change: Change) {
        let known = self.changes.last().filter(|it| **it == change).map(|_| self.changes.len() - 1);
        match u16::try_from(known.unwrap_or_else(|| self.changes.insert_full(change).0)) {
            Ok(place) if place < MAX_CHANGES => self.cells.set(cell, place),
            _ => self.cells.remove(cell),
        }
    }

    pub fn remove(&mut self, cell: BlockPos) {
        self.cells.remove(cell);
    }

    pub fn cells(&self) -> impl Iterator<Item = (BlockPos, Change)> {
        let cells = self.cells.cells();
        cells.filter_map(|(cell, place)| Some((cell, *self.changes.get_index(place.into())?)))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.bounds()
    }

    pub fn changes_anything(&self) -> bool {
        self.cells().any(|(_, it)| it.before != it.after)
    }

    pub fn count(&self, is_meant: impl Fn(Change) -> bool) -> u64 {
        self.cells_with(is_meant).count() as u64
    }

    /// The cells whose change is of some kind. If there is no such change, no cell is visited.
    pub fn cells_with(&self, is_meant: impl Fn(Change) -> bool) -> impl Iterator<Item = BlockPos> {
        let cells = self.changes.iter().any(|&it| is_meant(it)).then(|| self.cells());
        cells.into_iter().flatten().filter(move |&(_, it)| is_meant(it)).map(|(cell, _)| cell)
    }

    /// The cells that going this way changes, of those whose present block is of some kind.
    pub fn due_from(&self, way: EditDirection, is_meant: impl Fn(&Block) -> bool) -> Vec<BlockPos> {
        let meant: Vec<bool> = self.blocks.iter().map(is_meant).collect();
        let is_due = |it: Change| {
            it.is_due(way)
                && it.holds == way.start()
                && meant.get(usize::from(self.ends(it, way).0)) == Some(&true)
        };
        self.cells_with(is_due).collect()
    }

    /// The block that going this way finds in a cell, and the one that it leaves.
    pub fn ends(&self, change: Change, way: EditDirection) -> (PaletteIndex, PaletteIndex) {
        let Change { before, after, holds, .. } = change;
        let (from, to) =
            if way == EditDirection::Forward { (before, after) } else { (after, before) };
        (if holds == CellState::Air { Self::AIR } else { from }, to)
    }

    /// Replaces each cell's change, or with `None` leaves the cell out from now on.
    pub fn rewrite(&mut self, mut new: impl FnMut(BlockPos, Change) -> Option<Change>) {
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
            self.rewrite(|_, it| {
                Some(if it.is_due(way) { it.holding(CellState::Unsure) } else { it })
            });
        }
        self
    }

    /// Once a build has ended, what it did not get to is no part of it.
    pub fn drop_unplaced(&mut self) {
        if self.count(|it| matches!(it.holds, CellState::Before | CellState::Air)) == 0 {
            return;
        }
        self.rewrite(|_, change| {
            let after = match change.holds {
                CellState::Before => change.before,
                CellState::Air => Self::AIR,
                CellState::After | CellState::Unsure => return Some(change),
            };
            let placed = Change { after, holds: CellState::After, ..change };
            (after != change.before || after != change.ground).then_some(placed)
        });
    }

    pub fn structure_of(&self, cell: BlockPos) -> Option<&str> {
        self.kept.iter().rfind(|(kept, _)| *kept == cell).map(|(_, name)| name.as_str())
    }
}

//! Joins what a program wants with what is there, into the edit that a build would make.

use super::{Obstacles, Owner, Scene};
use crate::{
    build::{
        design::{Canvas, PaletteIndex},
        place::{CellState, Change, Edit},
    },
    minecraft::block::Block,
    model::BlockPos,
    store::Build,
};

/// The edit that a build would make, with what is in its way.
#[derive(Default)]
pub struct Proposal {
    pub edit: Edit,
    /// The edit overwrites these blocks, containers and unreadable blocks aside, so it takes an admin's yes.
    pub obstacles: Obstacles,
    /// The canvas's cells that keep a block of somebody's.
    pub left: u64,
}

impl Proposal {
    /// `canvas` is at its place in the world. `versions` are those that it replaces, newest first.
    pub fn new(canvas: &Canvas, scene: &Scene, versions: &[Build]) -> Self {
        let mut proposal = Self::default();
        let is_version = |build: &Build| versions.iter().any(|it| it.at == build.at);
        let old = scene.standing.iter().rfind(|it| is_version(&it.build));
        let indices: Vec<_> = canvas.palette.iter().map(|it| proposal.edit.intern(it)).collect();
        let mut recent = None;
        for (cell, index) in canvas.cells.cells() {
            let (seen, owner, wanted) =
                (scene.view.block(cell), scene.owner(cell), &canvas.palette[usize::from(index)]);
            // Most cells are like their neighbour, and comparing blocks takes far longer than this.
            let free = matches!(owner, Owner::Nobody).then(|| (index, scene.view.kind(cell)));
            if let Some((_, change)) = recent.filter(|(other, _)| Some(*other) == free) {
                proposal.edit.set(cell, change);
                continue;
            }
            let ground = match owner {
                Owner::Build { build, ground } if is_version(build) => Some(ground),
                _ if free.is_some() || seen.is_some_and(Block::is_air) => seen,
                // Two builds share it, and it stays until both are undone.
                Owner::Build { .. } if seen.is_some_and(|it| it.is_like(wanted)) => seen,
                _ if seen.is_some_and(|it| it.is_like(wanted)) => continue,
                // What was put into the old version stays in the new one.
                _ if old.is_some_and(|it| it.build.bounds().contains(cell)) => None,
                _ => {
                    proposal.obstacles.add(cell, seen, owner);
                    seen.filter(|it| !it.is_container())
                }
            };
            let change = seen.zip(ground).and_then(|(seen, ground)| {
                proposal.change(cell, seen, indices[usize::from(index)], ground)
            });
            recent = free.zip(change);
            proposal.left += u64::from(change.is_none());
        }
        let old_cells = old.iter().flat_map(|it| it.edit.cells());
        for (cell, _) in old_cells.filter(|&(cell, _)| !canvas.cells.contains(cell)) {
            if let (Some(seen), Owner::Build { build, ground }) =
                (scene.view.block(cell), scene.owner(cell))
                && is_version(build)
            {
                // Only the undo of the version that overwrote it can bring back a sign with its words.
                let after =
                    if ground.has_data() { Edit::AIR } else { proposal.edit.intern(ground) };
                proposal.change(cell, seen, after, ground);
            }
        }
        proposal.edit.covers_made =
            !proposal.obstacles.cells.is_empty() || old.is_some_and(|it| it.edit.covers_made);
        proposal
    }

    /// `None` if the edit has no room for it.
    fn change(
        &mut self,
        cell: BlockPos,
        seen: &Block,
        after: PaletteIndex,
        ground: &Block,
    ) -> Option<Change> {
        let edit = &mut self.edit;
        // A door that has been opened is still the one that is wanted.
        let wanted = edit.block(after);
        let is_so = seen.is_like(wanted)
            || (seen != ground
                && seen.is_like(&wanted.pattern())
                && wanted.is_one_of(&["door", "trapdoor", "gate"]));
        let before = if is_so { after } else { edit.intern(seen) };
        let ground = if seen == ground { before } else { edit.intern(ground) };
        let holds = if is_so { CellState::After } else { CellState::Before };
        edit.set(cell, Change { before, after, ground, holds });
        edit.get(cell)
    }
}

//! Joins what a program wants with what is there, into the edit that a build would make.

use super::{Obstacles, Owner, Scene};
use crate::{
    build::{
        design::{Canvas, PaletteIndex},
        history,
        place::{CellState, Change, Edit},
    },
    minecraft::block::Block,
    model::BlockPos,
};

/// The edit that a build would make, with what is in its way.
#[derive(Default)]
pub struct Proposal {
    pub edit: Edit,
    /// The edit overwrites these blocks, containers and unreadable blocks aside, so it takes an admin's yes.
    pub obstacles: Obstacles,
    /// The canvas's cells that keep a block of somebody's.
    pub left: u64,
    /// What players have put into the old version, in cells that the new one does not want.
    pub left_behind: u64,
}

impl Proposal {
    /// `canvas` is at its place in the world.
    pub fn new(canvas: &Canvas, scene: &Scene) -> Self {
        let mut proposal = Self::default();
        let old = scene.standing.iter().rfind(|it| scene.is_own(&it.build));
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
                Owner::Build { build, ground } if scene.is_own(build) => Some(ground),
                _ if free.is_some() || seen.is_some_and(Block::is_air) => seen,
                // Two builds share it, and it stays until both are undone.
                Owner::Build { .. } if seen.is_some_and(|it| it.is_like(wanted)) => seen,
                _ if seen.is_some_and(|it| it.is_like(wanted)) => continue,
                // What was put into the old version stays in the new one.
                _ if old.is_some_and(|it| it.build.extent().contains(cell)) => None,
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
        let all: Vec<_> = scene.standing.iter().map(|it| it.build.clone()).collect();
        let others = history::named(&all).into_iter().filter(|it| !scene.is_own(it));
        let others: Vec<_> = others.map(|it| it.extent()).collect();
        let old_cells = old.iter().flat_map(|it| it.edit.cells());
        for (cell, _) in old_cells.filter(|&(cell, _)| !canvas.cells.contains(cell)) {
            match (scene.view.block(cell), scene.owner(cell)) {
                // A tree or a hill does not come back into what has been built there since.
                (Some(seen), _) if seen.is_air() && others.iter().any(|it| it.contains(cell)) => {}
                (Some(seen), Owner::Build { build, ground }) if scene.is_own(build) => {
                    // Only the undo of the version that overwrote it can bring back a sign with its words.
                    let after =
                        if ground.has_data() { Edit::AIR } else { proposal.edit.intern(ground) };
                    proposal.change(cell, seen, after, ground);
                }
                (Some(_), Owner::Somebody) => proposal.left_behind += 1,
                _ => {}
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
        // The game's own blocks have all their states, and those of an old version the ones that were written.
        let is_so = if seen == ground {
            seen.is_like(edit.block(after))
        } else {
            seen == edit.block(after)
        };
        let before = if is_so { after } else { edit.intern(seen) };
        let ground = if seen == ground { before } else { edit.intern(ground) };
        let holds = if is_so { CellState::After } else { CellState::Before };
        edit.set(cell, Change { before, after, ground, holds });
        edit.get(cell)
    }
}

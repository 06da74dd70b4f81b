//! Joins what a program wants with what is there, into the edit that a build would make.

use super::{
    Canvas, Change, Edit, Holds,
    ownership::{Obstacles, Owner, Scene},
};
use crate::{minecraft::block::Block, model::Cell, store::Build};

#[derive(Default)]
pub struct Proposal {
    pub edit: Edit,
    /// The edit overwrites them, containers and unreadable blocks aside, so it takes an admin's yes.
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
        let inks: Vec<_> = canvas.palette.iter().map(|it| proposal.edit.ink(it)).collect();
        let mut recent = None;
        for (cell, ink) in canvas.cells.cells() {
            let (seen, owner, wanted) =
                (scene.view.block(cell), scene.owner(cell), &canvas.palette[usize::from(ink)]);
            // Most cells are like their neighbour, and comparing blocks takes far longer than this.
            let free = matches!(owner, Owner::Nobody).then(|| (ink, scene.view.kind(cell)));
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
                proposal.change(cell, seen, inks[usize::from(ink)], ground)
            });
            recent = free.zip(change);
            proposal.left += u64::from(change.is_none());
        }
        for (cell, _) in old
            .iter()
            .flat_map(|it| it.edit.cells())
            .filter(|&(cell, _)| !canvas.cells.contains(cell))
        {
            if let (Some(seen), Owner::Build { build, ground }) =
                (scene.view.block(cell), scene.owner(cell))
                && is_version(build)
            {
                // Only the undo of the version that overwrote it can bring back a sign with its words.
                let after = if ground.has_data() { Edit::AIR } else { proposal.edit.ink(ground) };
                proposal.change(cell, seen, after, ground);
            }
        }
        proposal.edit.covers_made =
            !proposal.obstacles.cells.is_empty() || old.is_some_and(|it| it.edit.covers_made);
        proposal
    }

    /// `None` if the edit has no room for it.
    fn change(&mut self, cell: Cell, seen: &Block, after: u16, ground: &Block) -> Option<Change> {
        let edit = &mut self.edit;
        // A door that has been opened is still the one that is wanted.
        let wanted = edit.block(after);
        let is_so = seen.is_like(wanted)
            || (seen != ground
                && seen.is_like(&wanted.pattern())
                && wanted.is_one_of(&["door", "trapdoor", "gate"]));
        let before = if is_so { after } else { edit.ink(seen) };
        let ground = if seen == ground { before } else { edit.ink(ground) };
        let change = Change {
            before,
            after,
            ground,
            holds: if is_so { Holds::After } else { Holds::Before },
        };
        edit.set(cell, change);
        edit.get(cell)
    }
}

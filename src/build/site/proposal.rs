//! Joins what a program wants with what is there, into the edit that a build would make.

use std::collections::HashMap;

use super::{Obstacles, Owner, Scene};
use crate::{
    build::{
        design::{Canvas, PaletteIndex},
        history,
        place::{CellState, Change, Edit},
    },
    minecraft::block::Block,
    model::{BlockPos, Bounds},
};

/// The cells of a build that moves or goes in which what players added is looked for.
const MAX_SEARCHED: u64 = 20_000;

/// The edit that a build would make, with what is in its way.
#[derive(Default)]
pub struct Proposal {
    pub edit: Edit,
    /// The edit overwrites these blocks, containers and unreadable blocks aside, so it takes an admin's yes.
    pub obstacles: Obstacles,
    /// The canvas's cells that keep a block of somebody's.
    pub left: u64,
    /// What somebody made in and on the old version, where that moves or goes, and in the new one's cells.
    pub stayed: Vec<BlockPos>,
}

/// The cells in which players add to a build: its box, and the top of its roof. `None` if they are too many to read.
pub fn additions_area(extent: Bounds) -> Option<Bounds> {
    Some(Bounds { high: extent.high.above(1), ..extent }).filter(|it| it.volume() <= MAX_SEARCHED)
}

impl Proposal {
    /// `canvas` is at its place in the world. With `keeps_openings`, a block that a player has
    /// taken out of the old version is not put back.
    pub fn new(canvas: &Canvas, scene: &Scene, keeps_openings: bool) -> Self {
        let mut proposal = Self::default();
        let old = scene.standing.iter().rfind(|it| scene.is_own(&it.build));
        let known = |it: &Block| if scene.is_older_game { it.for_older_game() } else { it.clone() };
        let palette: Vec<Block> = canvas.palette.iter().map(known).collect();
        let indices: Vec<_> = palette.iter().map(|it| proposal.edit.intern(it)).collect();
        // A fence is the same fence, whatever it joins.
        let plain: Vec<_> = canvas.palette.iter().map(Block::unconnected).collect();
        let mut recent = None;
        for (cell, index) in canvas.cells.cells() {
            let (seen, owner, wanted) =
                (scene.view.block(cell), scene.owner(cell), &palette[usize::from(index)]);
            let plain = &plain[usize::from(index)];
            if let Some(old) =
                old.map(|it| &it.edit).filter(|_| keeps_openings && seen.is_some_and(Block::is_air))
                && let Some(change) = old.get(cell).filter(|it| it.holds == CellState::After)
                && change.after != change.ground
                && old.block(change.after).unconnected() == *plain
            {
                proposal.change(
                    cell,
                    wanted,
                    indices[usize::from(index)],
                    old.block(change.ground),
                );
                continue;
            }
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
                Owner::Build { .. } if seen.is_some_and(|it| it.is_like(plain)) => seen,
                _ if seen.is_some_and(|it| it.is_like(plain)) => continue,
                // What was put into the old version stays in the new one.
                _ if old.is_some_and(|it| it.build.extent().contains(cell)) => {
                    proposal.stayed.push(cell);
                    None
                }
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
        let around_old = old
            .and_then(|it| additions_area(it.build.extent()))
            .into_iter()
            .flat_map(Bounds::cells);
        let is_added = |&it: &BlockPos| {
            scene.view.block(it).is_some() && scene.is_made(it) && !scene.is_own_cell(it)
        };
        let added: Vec<BlockPos> = around_old.filter(is_added).collect();
        let mut lowest_added = HashMap::new();
        added.iter().for_each(|it| _ = lowest_added.entry(it.column()).or_insert(it.y));
        proposal
            .stayed
            .extend(added.into_iter().filter(|&it| !keeps_openings && !canvas.cells.contains(it)));
        let old_cells = old.iter().flat_map(|it| it.edit.cells());
        for (cell, _) in old_cells.filter(|&(cell, _)| !canvas.cells.contains(cell)) {
            match (scene.view.block(cell), scene.owner(cell)) {
                // A tree or a hill does not come back into what has been built there since, nor over it.
                (Some(seen), _) if seen.is_air() && others.iter().any(|it| it.contains(cell)) => {}
                (Some(seen), Owner::Build { build, ground })
                    if scene.is_own(build)
                        && ground.is_solid()
                        && lowest_added.get(&cell.column()).is_some_and(|&y| y < cell.y) =>
                {
                    proposal.change(cell, seen, Edit::AIR, ground);
                }
                (Some(seen), Owner::Build { build, ground }) if scene.is_own(build) => {
                    // Only the undo of the version that overwrote it can bring back a sign with its words.
                    let after =
                        if ground.has_data() { Edit::AIR } else { proposal.edit.intern(ground) };
                    proposal.change(cell, seen, after, ground);
                }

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

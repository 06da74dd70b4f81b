//! Whose a block is, and what an approver reads of those that are in the way.

use std::collections::{BTreeSet, HashMap};

use crate::{
    build::{
        JobLink,
        design::Materials,
        history::StandingBuild,
        place::{Change, Edit, rescue},
    },
    minecraft::block::{Block, Physics},
    model::{BlockPos, Grid, Result, Text, text},
    store::Build,
    world::sight::{Origin, View},
};

/// Limit: the builds in the way that a request for approval names.
const MAX_NAMED_BUILDS: usize = 5;

/// The owner of the block in a cell.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    /// It is air, or nature.
    Nobody,
    /// One of our builds, which found `ground` there.
    Build { build: &'a Build, ground: &'a Block },
    /// Whoever placed it by hand.
    Somebody,
}

/// The blocks that a look has found, with the builds that stand there, oldest first.
pub struct Scene {
    pub view: View,
    pub standing: Vec<StandingBuild>,
    /// The patterns of each standing edit.
    patterns: Vec<Vec<Block>>,
}

impl Scene {
    pub fn new(view: View, standing: Vec<StandingBuild>) -> Self {
        Self { patterns: standing.iter().map(|it| it.edit.patterns()).collect(), view, standing }
    }

    pub fn owner(&self, cell: BlockPos) -> Owner<'_> {
        let Some(seen) = self.view.block(cell) else { return Owner::Somebody };
        let newest_first = self.standing.iter().zip(&self.patterns).rev();
        for (StandingBuild { build, edit }, patterns) in newest_first {
            let Some(change) = edit.get(cell) else { continue };
            let is =
                |index: u16| patterns.get(usize::from(index)).is_some_and(|it| seen.is_like(it));
            if is(change.after) && change.after != change.ground {
                return Owner::Build { build, ground: edit.block(change.ground) };
            }
            let is_open = || seen.is_air() || seen.physics() == Physics::Liquid;
            if !(is(change.after) || is(change.before) || is_open()) {
                // Nature puts no stone into a room that we have built.
                return Owner::Somebody;
            }
        }
        if self.view.origin(cell) == Origin::Somebody && !self.is_stump(cell, seen) {
            Owner::Somebody
        } else {
            Owner::Nobody
        }
    }

    /// Whether it is what one of our builds has left of a tree.
    fn is_stump(&self, mut cell: BlockPos, seen: &Block) -> bool {
        if seen.natural_under().is_none() {
            return false;
        }
        while self.view.block(cell) == Some(seen) {
            cell = cell.above(1);
        }
        let has_cut = |edit: &Edit| {
            let replaces_stem = |it: Change| edit.block(it.ground) == seen && it.after != it.ground;
            !edit.covers_made && edit.get(cell).is_some_and(replaces_stem)
        };
        self.standing.iter().any(|it| has_cut(&it.edit))
    }
}

/// The blocks that somebody made, in cells that a job wants.
#[derive(Default)]
pub struct Obstacles {
    pub cells: Grid,
    counts: HashMap<Block, u64>,
    builds: BTreeSet<(String, String)>,
    has_hand_made: bool,
}

impl Obstacles {
    pub fn add(&mut self, cell: BlockPos, block: Option<&Block>, owner: Owner<'_>) {
        if self.cells.contains(cell) {
            return;
        }
        self.cells.set(cell, 0);
        *self.counts.entry(block.cloned().unwrap_or(Block::plain("?"))).or_default() += 1;
        match owner {
            Owner::Build { build, .. } => {
                _ = self.builds.insert((build.name.clone(), build.player.to_string()))
            }
            _ => self.has_hand_made = true,
        }
    }

    pub fn has_container(&self) -> bool {
        self.counts.keys().any(Block::is_container)
    }

    /// What they are, and whose they may be. `None` if there are none.
    pub async fn shown(&self, link: &JobLink) -> Result<Option<Text>> {
        let Some(bounds) = self.cells.bounds() else { return Ok(None) };
        let materials =
            Materials(self.counts.iter().map(|(block, &count)| (block.clone(), count)).collect());
        let mut shown = text!(
            "obstacles",
            blocks = self.cells.len(),
            from = bounds.low,
            to = bounds.high,
            materials = materials.listed()
        );
        if !self.builds.is_empty() {
            let named = self.builds.iter().take(MAX_NAMED_BUILDS);
            let builds: Vec<_> = named.map(|(name, player)| format!("{name} ({player})")).collect();
            shown = shown.and(text!("obstacles-built", builds = builds.join(", ")));
        }
        if self.has_hand_made {
            let players = rescue::players(link).await?;
            if let Some((player, _)) = players.iter().min_by_key(|it| bounds.reach_from(it.1.cell))
            {
                shown = shown.and(text!("obstacles-nearest", player = player));
            }
        }
        Ok(Some(shown))
    }
}

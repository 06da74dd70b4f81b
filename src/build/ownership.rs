//! Whose a block is, and what an approver reads of those that are in the way.

use std::collections::{BTreeSet, HashMap};

use super::{
    Edit, Materials, Site,
    history::Standing,
    rescue,
    sight::{Origin, View},
};
use crate::{
    minecraft::block::{Block, Nature},
    model::{Cell, Grid, Result, Text, spaced, text},
    store::Build,
};

#[derive(Clone, Copy)]
pub enum Owner<'a> {
    /// It is air, or nature.
    Nobody,
    /// One of our builds, which found `ground` there.
    Build { build: &'a Build, ground: &'a Block },
    /// Whoever placed it by hand.
    Somebody,
}

/// What was seen, with the builds that stand there, oldest first.
pub struct Scene {
    pub view: View,
    pub standing: Vec<Standing>,
    /// Of each standing edit.
    patterns: Vec<Vec<Block>>,
}

impl Scene {
    pub fn new(view: View, standing: Vec<Standing>) -> Self {
        Self { patterns: standing.iter().map(|it| it.edit.patterns()).collect(), view, standing }
    }

    pub fn owner(&self, cell: Cell) -> Owner<'_> {
        let Some(seen) = self.view.block(cell) else { return Owner::Somebody };
        for (Standing { build, edit }, patterns) in self.standing.iter().zip(&self.patterns).rev() {
            let Some(change) = edit.get(cell) else { continue };
            let is = |ink: u16| patterns.get(usize::from(ink)).is_some_and(|it| seen.is_like(it));
            if is(change.after) && change.after != change.ground {
                return Owner::Build { build, ground: edit.block(change.ground) };
            } else if !(is(change.after)
                || is(change.before)
                || seen.is_air()
                || seen.nature() == Nature::Liquid)
            {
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
    fn is_stump(&self, mut cell: Cell, seen: &Block) -> bool {
        if seen.natural_under().is_none() {
            return false;
        }
        while self.view.block(cell) == Some(seen) {
            cell[1] += 1;
        }
        let has_cut = |edit: &Edit| {
            !edit.covers_made
                && edit
                    .get(cell)
                    .is_some_and(|it| edit.block(it.ground) == seen && it.after != it.ground)
        };
        self.standing.iter().any(|it| has_cut(&it.edit))
    }
}

/// Blocks that somebody made, in cells that a job wants.
#[derive(Default)]
pub struct Obstacles {
    pub cells: Grid,
    counts: HashMap<Block, u64>,
    builds: BTreeSet<(String, String)>,
    has_hand_made: bool,
}

impl Obstacles {
    pub fn add(&mut self, cell: Cell, block: Option<&Block>, owner: Owner<'_>) {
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
    pub async fn shown(&self, site: &Site) -> Result<Option<Text>> {
        let Some(bounds) = self.cells.bounds() else { return Ok(None) };
        let materials =
            Materials(self.counts.iter().map(|(block, &count)| (block.clone(), count)).collect());
        let mut shown = text!(
            "obstacles",
            blocks = self.cells.len(),
            from = spaced(bounds.low),
            to = spaced(bounds.high),
            materials = materials.listed()
        );
        if !self.builds.is_empty() {
            let builds: Vec<_> = self
                .builds
                .iter()
                .take(5)
                .map(|(name, player)| format!("{name} ({player})"))
                .collect();
            shown = shown.and(text!("obstacles-built", builds = builds.join(", ")));
        }
        if self.has_hand_made {
            let nearest = rescue::players(site)
                .await?
                .into_iter()
                .min_by_key(|(_, it)| bounds.reach_from(it.cell));
            shown = nearest.into_iter().fold(shown, |shown, (player, _)| {
                shown.and(text!("obstacles-nearest", player = player))
            });
        }
        Ok(Some(shown))
    }
}

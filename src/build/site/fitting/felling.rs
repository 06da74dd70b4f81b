//! Takes out whole each tree that is in the way. A leaf belongs to the trunk that is the fewest leaves away.

use std::collections::{HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};

use super::Site;
use crate::{
    build::site::Matter,
    minecraft::block::Block,
    model::{BlockPos, Bounds},
    world::sight::WHOLE_TREE,
};

/// No leaf of a tree is further from its wood.
const MAX_STEPS: u8 = 7;
/// How much of a trunk is read at a time.
const READ_AHEAD: i32 = 4;
/// What hangs from a tree or lies on it.
const CLINGING: &[&str] = &["vine", "snow_layer", "hanging_moss", "propagule"];

/// The leaves near some cells, each with its steps from the nearest of those, and that one's number.
#[derive(Default)]
struct Spread {
    leaves: IndexMap<BlockPos, (u8, usize)>,
    /// The logs that they touch.
    logs: Vec<BlockPos>,
    /// Those beyond which the leaves go on.
    edge: Vec<BlockPos>,
}

impl Site<'_> {
    /// Notes the trees in the build's own cells.
    pub(super) fn find_trees(&mut self) {
        for cell in self.canvas.cells.positions() {
            match self.terrain.matter(cell) {
                Matter::Unread => self.terrain.ask_with(Bounds::at(cell), WHOLE_TREE),
                matter => self.tree_cells.extend(matter.is_tree().then_some(cell)),
            }
        }
    }

    pub(super) fn fell_trees(&mut self) {
        let (trunks, standing) = self.trunks_in_the_way();
        let numbered = trunks
            .iter()
            .enumerate()
            .flat_map(|(tree, logs)| logs.iter().map(move |&it| (it, tree)));
        let crowns = self.spread(numbered);
        let felled: HashSet<BlockPos> = trunks.iter().flatten().copied().collect();
        let logs = crowns.logs.iter().chain(&standing).filter(|it| !felled.contains(it));
        let mut others: Vec<_> = logs.map(|&it| (it, 0)).collect();
        // Leaves that go on beyond the reach of any known trunk have one that has not been read.
        let known = self.spread(others.iter().copied()).leaves;
        others.extend(crowns.edge.iter().filter(|it| !known.contains_key(*it)).map(|&it| (it, 0)));
        let others = self.spread(others.into_iter());

        let mut trees = trunks;
        for (cell, (steps, tree)) in crowns.leaves {
            if others.leaves.get(&cell).is_none_or(|(other, _)| steps < *other)
                && !felled.contains(&cell)
            {
                trees[tree].push(cell);
            }
        }
        self.fitting.work.trees = 0;
        trees.iter().for_each(|it| self.fell(it));
    }

    /// The logs of each tree that has a cell in the way, and those of other trees near them.
    fn trunks_in_the_way(&mut self) -> (Vec<Vec<BlockPos>>, Vec<BlockPos>) {
        let (mut logs, leaves): (Vec<BlockPos>, Vec<BlockPos>) =
            self.tree_cells.iter().partition(|&&it| self.terrain.matter(it) == Matter::Trunk);
        logs.extend(self.spread(leaves.iter().map(|&it| (it, 0))).logs);
        let (mut trunks, mut owners) = (Vec::new(), IndexMap::new());
        for log in logs {
            if !owners.contains_key(&log) {
                let trunk = self.trunk_of(log);
                owners.extend(trunk.iter().map(|&it| (it, trunks.len())));
                trunks.push(trunk);
            }
        }
        let crowns = self.spread(owners.into_iter()).leaves;
        let hit: HashSet<usize> =
            self.tree_cells.iter().filter_map(|it| Some(crowns.get(it)?.1)).collect();
        // Their trunk may lie beyond what has been read.
        let strays = leaves.into_iter().filter(|it| !crowns.contains_key(it));
        for leaf in self.spread(strays.map(|it| (it, 0))).leaves.into_keys() {
            self.ask_around(leaf);
        }
        let (felled, standing): (Vec<_>, Vec<_>) =
            trunks.into_iter().enumerate().partition(|it| hit.contains(&it.0));
        (
            felled.into_iter().map(|it| it.1).collect(),
            standing.into_iter().flat_map(|it| it.1).collect(),
        )
    }

    /// The logs that are joined to this one, across corners too.
    fn trunk_of(&mut self, log: BlockPos) -> Vec<BlockPos> {
        let (mut logs, mut next) = (IndexSet::from([log]), 0);
        while let Some(&log) = logs.get_index(next) {
            let around = Bounds::at(log).widened(1, 1).cells();
            logs.extend(around.filter(|&it| self.terrain.matter(it) == Matter::Trunk));
            next += 1;
        }
        logs.into_iter().collect()
    }

    fn spread(&mut self, sources: impl Iterator<Item = (BlockPos, usize)>) -> Spread {
        let leaves = sources.map(|(cell, number)| (cell, (0, number))).collect();
        let mut spread = Spread { leaves, ..Spread::default() };
        let mut next: VecDeque<_> = spread.leaves.iter().map(|(&cell, &it)| (cell, it)).collect();
        while let Some((cell, (steps, number))) = next.pop_front() {
            for beside in cell.neighbours() {
                match self.terrain.matter(beside) {
                    _ if spread.leaves.contains_key(&beside) => {}
                    Matter::Trunk => spread.logs.push(beside),
                    Matter::Crown if steps == MAX_STEPS => spread.edge.push(cell),
                    Matter::Crown => {
                        spread.leaves.insert(beside, (steps + 1, number));
                        next.push_back((beside, (steps + 1, number)));
                    }
                    _ => {}
                }
            }
        }
        spread
    }

    /// Asks for the cells into which a tree may go on from this one.
    fn ask_around(&mut self, cell: BlockPos) {
        let is_log = self.terrain.matter(cell) == Matter::Trunk;
        for beside in cell.neighbours() {
            let (step, is_upright) = (beside - cell, beside.y != cell.y);
            match self.terrain.matter(beside) {
                Matter::Unread if is_log && is_upright => {
                    let trunk = Bounds::between(beside, cell + step * READ_AHEAD);
                    self.terrain.ask_for(trunk);
                    cell.neighbours()
                        .filter(|it| it.y == cell.y)
                        .for_each(|it| self.terrain.ask_for(trunk.moved(it - cell)));
                }
                Matter::Unread if is_log || is_upright => self.terrain.ask_for(Bounds::at(beside)),
                Matter::Unread => self.terrain.ask_for(Bounds::between(beside, beside + step)),
                // The trunk bends here.
                Matter::Air if is_log && is_upright => {
                    self.terrain.ask_for(Bounds::at(beside).widened(1, 0))
                }
                // Only its surroundings can show that it is a branch.
                Matter::Made if self.terrain.block(beside).is_some_and(Block::is_trunk) => {
                    self.terrain.ask_for(Bounds::at(beside).widened(1, 1))
                }
                _ => {}
            }
        }
    }

    /// A tree that touches something made may carry a tree house, so it stands unless its
    /// trunk is in the way. Even then, the cells that touch that stay.
    fn fell(&mut self, tree: &[BlockPos]) {
        tree.iter().for_each(|&it| self.ask_around(it));
        let terrain = &mut self.terrain;
        let logs: Vec<BlockPos> =
            tree.iter().copied().filter(|&it| terrain.matter(it) == Matter::Trunk).collect();
        let is_down_already = logs.iter().all(|&it| terrain.replaced(it).is_some());
        let mut made_beside = |cell: BlockPos| {
            cell.neighbours().find(|&it| !is_down_already && terrain.matter(it) == Matter::Made)
        };
        let (held, mut cells): (Vec<BlockPos>, Vec<BlockPos>) =
            tree.iter().partition(|&&it| made_beside(it).is_some());
        if let Some(made) = held.first().and_then(|&it| made_beside(it)) {
            if logs.iter().all(|&it| self.planned(it).is_none()) {
                return;
            }
            self.fitting.in_the_way.push(made);
        }
        self.fitting.work.trees += 1;
        while let Some(cell) = cells.pop() {
            if self.planned(cell).is_none() {
                self.fitting.blocks.put(cell, Block::AIR);
            }
            let is_plant = self.terrain.matter(cell) == Matter::Plant;
            if is_plant && self.terrain.matter(cell.below(1)) == Matter::Unread {
                self.terrain.ask_for(Bounds::between(cell, cell.below(2 * READ_AHEAD)));
            }
            for beside in cell.neighbours().filter(|&it| !is_plant || it == cell.below(1)) {
                let clings =
                    |it: &Block| it.is_one_of(CLINGING) && (beside.y != cell.y || it.id == "vine");
                if self.terrain.matter(beside) == Matter::Plant
                    && self.planned(beside).is_none()
                    && self.terrain.block(beside).is_some_and(clings)
                {
                    cells.push(beside);
                }
            }
        }
    }
}

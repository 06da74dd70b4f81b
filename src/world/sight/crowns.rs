//! Follows a tree out of the cells that were asked for, so that felling it seldom takes a further look.

use std::collections::{HashMap, HashSet};

use crate::model::{BlockPos, Bounds, Column, Direction};

/// How many columns a crown is followed.
const MAX_STEPS: u8 = 6;
/// How far above and below a leaf the next column's may lie.
const RISE: i32 = 2;
/// How much of a trunk lies under its highest log, in most trees.
const TRUNK: i32 = 5;

/// How a crown has led to a column.
#[derive(Clone, Copy)]
struct Trail {
    steps: u8,
    /// The top of the column before.
    from: i32,
    has_fallen: bool,
}

/// The trees that a reading has met.
#[derive(Default)]
pub struct Crowns {
    trails: HashMap<Column, Trail>,
    /// For each column with a leaf, how its neighbours are reached. `None` where the tree ends.
    onwards: HashMap<Column, Option<Trail>>,
    trunks: HashSet<Column>,
    leafy: HashSet<Column>,
}

impl Crowns {
    /// It is so only once for a column.
    pub fn is_first_leaf(&mut self, column: Column) -> bool {
        self.leafy.insert(column)
    }

    /// What to read above and beside a leaf.
    pub fn around_leaf(
        &mut self,
        leaf: BlockPos,
        is_covered: impl Fn(BlockPos) -> bool,
    ) -> Vec<Bounds> {
        let start = Trail { steps: 0, from: leaf.y, has_fallen: false };
        let Trail { steps, from, has_fallen } =
            self.trails.get(&leaf.column()).copied().unwrap_or(start);
        // Where it rises again, the next tree begins.
        let goes_on = steps < MAX_STEPS && !(has_fallen && leaf.y > from);
        let trail =
            Trail { steps: steps + 1, from: leaf.y, has_fallen: has_fallen || leaf.y < from };
        let Some(trail) = *self.onwards.entry(leaf.column()).or_insert(goes_on.then_some(trail))
        else {
            return Vec::new();
        };
        let beside =
            Direction::ALL.map(|it| leaf + it.step()).into_iter().filter(|&it| !is_covered(it));
        let mut spans: Vec<Bounds> = beside.map(|it| Bounds::at(it).widened(0, RISE)).collect();
        spans.iter().for_each(|it| _ = self.trails.entry(it.low.column()).or_insert(trail));
        spans.extend(
            (!is_covered(leaf.above(1))).then(|| Bounds::between(leaf, leaf.above(2 * RISE))),
        );
        spans
    }

    /// What to read under and beside a log.
    pub fn around_log(&mut self, log: BlockPos) -> Vec<Bounds> {
        let trunk = Bounds::between(log, log.below(TRUNK));
        let is_another = self.trails.get(&log.column()).is_some_and(|it| it.has_fallen);
        match !is_another && self.trunks.insert(log.column()) {
            true => {
                Direction::ALL.map(|it| trunk.moved(it.step())).into_iter().chain([trunk]).collect()
            }
            false => Vec::new(),
        }
    }
}

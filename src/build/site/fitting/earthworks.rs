//! Cuts the land out of a build, and fills it in under it.

use std::collections::BTreeMap;

use super::{
    Footing, Masonry, Site,
    layout::{Stack, is_door},
};
use crate::{
    build::site::Matter,
    minecraft::block::Block,
    model::{BlockPos, Bounds, Column, Direction},
    world::sight::{TO_GROUND, WHOLE_TREE},
};

/// Limit: the depth of a foundation. Over a deeper drop, a build hangs.
const MAX_DEPTH: i32 = 64;
/// Limit: the blocks of hill that are taken off above a build. Under more, it is in a cave.
const MAX_OVERBURDEN: i32 = 24;
/// How high above water a part of a bridge still gets a post.
const MAX_CLEARANCE: i32 = 6;
/// How many cells are read at a time, where it is not known how far the work goes.
const READ_AHEAD: i32 = 8;
/// What lies on soil, and would look wrong on a wall.
const EARTHY: &[&str] = &[
    "clay",
    "dirt",
    "farmland",
    "grass_block",
    "gravel",
    "moss_block",
    "mud",
    "mycelium",
    "path",
    "podzol",
    "sand",
    "snow",
];

/// The free cells from under a build down to what will carry it.
pub struct Gap<'a> {
    top: BlockPos,
    depth: i32,
    ground: Option<&'a Block>,
    /// The cells above the water, if there is any.
    clearance: Option<i32>,
}

impl<'a> Site<'a> {
    pub(super) fn clear_rooms(&mut self) {
        let layout = self.layout;
        let spans: Vec<Bounds> =
            layout.stacks().filter_map(|(column, it)| layout.cleared(column, it)).collect();
        let terrain = &mut self.terrain;
        let is_under_rock = |span: &&Bounds| {
            terrain.matter(span.high) == Matter::Ground
                && span.cells().any(|it| terrain.matter(it) == Matter::Air)
        };
        self.is_in_cave = 4 * spans.iter().filter(is_under_rock).count() > spans.len();
        for span in spans {
            span.cells().for_each(|it| self.clear(it));
            self.clear_above(span.high);
        }
    }

    /// Takes nature out of a cell that the build does not set.
    pub(super) fn clear(&mut self, cell: BlockPos) {
        if self.planned(cell).is_some() {
            return;
        }
        match self.terrain.matter(cell) {
            Matter::Air => {}
            Matter::Unread => self.terrain.ask_with(Bounds::at(cell), WHOLE_TREE),
            Matter::Made => self.fitting.in_the_way.push(cell),
            Matter::Ground if self.terrain.matter(cell.above(1)) == Matter::Made => {
                self.fitting.in_the_way.push(cell.above(1))
            }
            matter => {
                self.fitting.work.dug += u64::from(matter == Matter::Ground);
                self.put(cell, Block::AIR);
            }
        }
    }

    /// Takes off what rested on a cell that was cleared, so that no soil, plant or tree floats.
    pub(super) fn clear_above(&mut self, top: BlockPos) {
        let mut cell = top;
        while matches!(self.terrain.matter(cell), Matter::Ground | Matter::Plant) {
            cell = cell.above(1);
            if cell.y - top.y > MAX_OVERBURDEN || self.is_in_cave {
                return;
            }
        }
        match self.terrain.matter(cell) {
            _ if cell == top => {}
            Matter::Unread => self.terrain.ask_for(Bounds::between(cell, cell.above(READ_AHEAD))),
            // The soil holds the water back.
            Matter::Liquid => {}
            matter => {
                let last = if matter == Matter::Trunk { cell.y } else { cell.y - 1 };
                top.column().span(top.y + 1, last).cells().for_each(|it| self.clear(it));
            }
        }
    }

    pub(super) fn lay_foundation(&mut self) {
        let (layout, mut gaps) = (self.layout, Vec::new());
        let has_only_posts = matches!(layout.footing, Footing::OnPosts | Footing::Bridge);
        for (column, stack) in layout.stacks() {
            let (top, is_carried) = (column.at(stack.bottom() - 1), stack.is_in_footprint());
            let is_solid = || self.canvas.block(top.above(1)).is_some_and(Block::is_solid);
            let may_have_post = || layout.has_post(column) && is_solid();
            if (is_carried && !has_only_posts) || (layout.follows_land && may_have_post()) {
                let is_low =
                    |it: &Gap<'_>| is_carried || it.clearance.is_some_and(|it| it <= MAX_CLEARANCE);
                gaps.extend(self.gap_from(top).filter(is_low).map(|it| (stack, it)));
            }
        }
        let canvas = self.canvas;
        let floors = gaps.iter().filter_map(|(_, it)| canvas.block(it.top.above(1)));
        let floor = commonest(floors.filter(|it| !it.is_one_of(EARTHY)));
        let ground = commonest(
            gaps.iter().filter(|it| it.1.clearance.is_none()).filter_map(|(_, it)| it.ground),
        );
        self.masonry = Masonry::matching(floor.into_iter().chain(ground));

        for (stack, gap) in gaps {
            let (column, floor) = (gap.top.column(), canvas.block(gap.top.above(1)));
            let has_floor = floor.is_some_and(Block::is_solid);
            if gap.clearance.is_some() && !has_floor && stack.is_inside {
                self.fill(&gap, self.layout.has_post(column), Some(Block::plain("spruce_planks")));
            } else if self.is_earthy(column, stack, floor) {
                self.fill_with_soil(&gap, has_floor);
            } else if gap.clearance.is_none() && !has_only_posts {
                self.fill(&gap, true, None);
            } else {
                self.fill(
                    &gap,
                    layout.has_post(column),
                    (!has_floor).then(|| self.masonry.block()),
                );
            }
        }
    }

    fn is_earthy(&self, column: Column, stack: Stack, floor: Option<&Block>) -> bool {
        let stands_alone = || {
            Direction::ALL.iter().all(|&it| !self.layout.stack(column.beside(it)).is_in_footprint())
        };
        stack.is_in_footprint()
            && floor.is_none_or(|it| {
                it.is_one_of(EARTHY)
                    || it.is_crown()
                    || (!it.is_solid() && !is_door(it))
                    || (it.is_trunk() && stands_alone())
            })
    }

    /// `None` if there is nothing to rest on, or that is not known yet.
    pub(super) fn gap_from(&mut self, top: BlockPos) -> Option<Gap<'a>> {
        let mut gap = Gap { top, depth: 0, ground: None, clearance: None };
        while gap.depth <= MAX_DEPTH && self.terrain.is_in_world(top.below(gap.depth)) {
            let cell = top.below(gap.depth);
            let planned = self.planned(cell).map(Block::is_air);
            if planned == Some(false) || self.walked.contains(&cell) {
                return Some(gap);
            }
            match self.terrain.matter(cell) {
                Matter::Unread => {
                    let ahead = if gap.depth == 0 { 0 } else { READ_AHEAD.max(gap.depth) };
                    self.terrain
                        .ask_with(Bounds::between(cell, cell.below(ahead)), TO_GROUND | WHOLE_TREE);
                    return None;
                }
                Matter::Ground if planned.is_none() => {
                    return Some(Gap { ground: self.terrain.block(cell), ..gap });
                }
                Matter::Made => {
                    self.fitting.in_the_way.push(cell);
                    let bears = |it: &Block| it.is_solid() && !it.is_one_of(&["farmland"]);
                    return self.terrain.block(cell).is_some_and(bears).then_some(gap);
                }
                Matter::Liquid if self.terrain.block(cell).is_some_and(|it| !it.is_hazardous()) => {
                    gap.clearance.get_or_insert(gap.depth);
                }
                _ => {}
            }
            gap.depth += 1;
        }
        self.fitting.work.hanging += 1;
        None
    }

    /// With stone, or in water with a post of wood. A `deck` takes the top cell, whether or not the rest `is_filled`.
    pub(super) fn fill(&mut self, gap: &Gap<'_>, is_filled: bool, deck: Option<Block>) {
        let block = if gap.clearance.is_some() {
            Block::plain("stripped_spruce_log")
        } else {
            self.masonry.block()
        };
        for depth in 0..gap.depth {
            if let Some(block) =
                deck.as_ref().filter(|_| depth == 0).or(is_filled.then_some(&block))
            {
                self.fitting.work.foundation += 1;
                self.put(gap.top.below(depth), block.clone());
            }
        }
    }

    /// Grass under a block would turn to dirt, and an undo would then take it for a player's.
    fn fill_with_soil(&mut self, gap: &Gap<'_>, is_covered: bool) {
        let dirt = Block::plain("dirt");
        let ground =
            gap.ground.filter(|it| it.is_one_of(EARTHY) || it.is_one_of(&["netherrack", "stone"]));
        let ground = ground.filter(|_| gap.clearance.is_none()).unwrap_or(&dirt);
        let is_turf = ground.is_one_of(&["grass_block", "mycelium", "podzol"]);
        for depth in 0..gap.depth {
            let block = if is_turf && (is_covered || depth > 0) { &dirt } else { ground };
            self.fitting.work.foundation += 1;
            self.put(gap.top.below(depth), block.clone());
        }
    }
}

fn commonest<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<&'a Block> {
    let mut counts = BTreeMap::new();
    blocks.for_each(|it| counts.entry(&it.id).or_insert((0, it)).0 += 1);
    counts.into_values().max_by_key(|it| it.0).map(|it| it.1)
}

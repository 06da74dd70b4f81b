//! Gives each outer door a way to the ground: the cheapest walk, with steps where it needs them.
//!
//! Within the footprint a walk takes the build as it is. Outside, it may dig and build.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::{
    Door, Footing, Site,
    layout::{Layout, is_door},
};
use crate::{
    build::site::Matter,
    minecraft::block::Block,
    model::{BlockPos, Bounds, Direction},
    world::sight::TO_GROUND,
};

/// The blocks of a way from a build's edge to the ground.
const MAX_LENGTH: i32 = 40;
/// A way that is straight for longer is worse than one that turns.
const MAX_STRAIGHT: i32 = 12;
/// The places that one search for a way to the ground tries.
const MAX_PLACES: usize = 30_000;
/// A door that is higher above the base is a balcony's, unless the build has no other.
const GROUND_STOREY: i32 = 2;
/// How far a way is read at a time.
const READ_AHEAD: i32 = 4;

// What each cell of a way costs, besides one for its length.
const DIGGING: u32 = 2;
const BUILDING: u32 = 3;
const TURNING: u32 = 6;
const FELLING: u32 = 12;

/// The ways that a search may take outside the footprint.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    /// Short, and past no tree.
    Straight,
    Any,
}

/// Why a step cannot be taken.
enum Hindrance {
    Blocked,
    Unread,
}

/// A place on a walk.
#[derive(Clone, Copy)]
struct Place {
    feet: BlockPos,
    heading: Option<Direction>,
    previous: Option<usize>,
    /// These count only outside the footprint.
    length: i32,
    turns: u8,
}

/// The most promising place at which a search came to cells that have not been read.
#[derive(Clone, Copy)]
struct Lead {
    feet: BlockPos,
    heading: Direction,
    length: i32,
    turns: u8,
    is_uphill: bool,
}

/// What a search has found.
#[derive(Default)]
struct Search {
    way: Option<Vec<Place>>,
    lead: Option<Lead>,
    /// It got out of the footprint.
    is_outer: bool,
}

fn is_passable(block: &Block) -> bool {
    !block.is_solid() && !block.is_wet() && !block.is_hazardous() && !is_door(block)
}

fn is_floor(block: &Block) -> bool {
    block.is_solid() && !block.is_one_of(&["bars", "farmland", "fence", "gate", "pane", "wall"])
}

impl Site<'_> {
    pub(super) fn make_ways(&mut self) {
        let layout = self.layout;
        if layout.footing == Footing::Bridge {
            return self.make_ways_off_bridge();
        }
        let is_low = |door: &&BlockPos| door.y <= layout.stack(door.column()).base + GROUND_STOREY;
        let (low, high): (Vec<&BlockPos>, Vec<&BlockPos>) = layout.doors.iter().partition(is_low);
        low.into_iter().for_each(|&it| self.make_way_from(it));
        if !self.fitting.doors.is_empty() {
            return;
        }
        // A gateway has no door, so the search begins in the rooms.
        let inside = layout.stacks().filter(|(_, it)| it.is_inside && !layout.follows_land);
        let cells =
            inside.flat_map(|(column, it)| column.span(it.base, it.base + GROUND_STOREY).cells());
        let cells: Vec<BlockPos> =
            cells.take(MAX_PLACES).filter(|&it| self.cost_of(it, None).is_ok()).collect();
        if self.make_way(&cells, None).is_outer {
            return;
        }
        for &door in high {
            if self.fitting.doors.iter().all(|it| it.cell.y == door.y) {
                self.make_way_from(door);
            }
        }
    }

    /// From the middle of each end.
    fn make_ways_off_bridge(&mut self) {
        let (bounds, canvas) = (self.layout.bounds, self.canvas);
        let along =
            if bounds.size().x > bounds.size().z { Direction::East } else { Direction::South };
        for (end, heading) in [(bounds.high, along), (bounds.low, along.opposite())] {
            let column = bounds.middle().with(along.axis(), end[along.axis()]).column();
            let is_deck = |&it: &BlockPos| {
                canvas.block(it).is_some_and(is_floor)
                    && canvas.block(it.above(1)).is_none_or(is_passable)
            };
            if let Some(deck) = column.span(bounds.low.y, bounds.high.y).cells().find(is_deck) {
                let search = self.make_way(&[deck.above(1)], Some(heading));
                self.fitting.work.unreachable += u64::from(search.way.is_none());
            }
        }
    }

    fn make_way_from(&mut self, cell: BlockPos) {
        let mut outer = Vec::new();
        for side in Layout::open_sides(self.canvas, cell) {
            let Search { way, is_outer, .. } = self.make_way(&[cell], Some(side));
            let (steps, foot) =
                way.map_or((usize::MAX, None), |it| (it.len(), it.last().map(|it| it.feet)));
            outer.extend(is_outer.then_some((steps, Door { cell, side, foot })));
        }
        let door = outer.into_iter().min_by_key(|it| it.0).map(|it| it.1);
        self.fitting.work.unreachable += u64::from(door.is_some_and(|it| it.foot.is_none()));
        self.fitting.doors.extend(door);
    }

    fn make_way(&mut self, starts: &[BlockPos], heading: Option<Direction>) -> Search {
        // A straight way looks best, and is found again when the build is changed, however much has been read.
        let mut search = self.search(starts, heading, Course::Straight);
        if search.way.is_none()
            && search.is_outer
            && (search.lead.is_none() || self.must_settle_ways)
        {
            search = self.search(starts, heading, Course::Any);
        }
        // A way that winds only to stay on known cells is not worth building.
        let winds = |way: &Vec<Place>| way.last().is_some_and(|it| it.turns > 1);
        if let Some(Lead { feet, heading, length, is_uphill, .. }) = search.lead
            && search.way.as_ref().is_none_or(winds)
            && !self.must_settle_ways
        {
            let (ahead, aside) = (heading.step(), heading.turned(1).step());
            let strip = Bounds::between(
                feet - aside - ahead,
                feet + aside + ahead * READ_AHEAD.max(length),
            );
            let high = strip.high.above(if is_uphill { 2 + READ_AHEAD } else { 2 });
            self.terrain.ask_with(Bounds { low: strip.low.below(1), high }, TO_GROUND);
            search.way = None;
        }
        search.way.iter().for_each(|it| self.build_way(it));
        search
    }

    fn is_in_footprint(&self, cell: BlockPos) -> bool {
        self.layout.stack(cell.column()).is_in_footprint()
    }

    fn search(
        &mut self,
        starts: &[BlockPos],
        heading: Option<Direction>,
        course: Course,
    ) -> Search {
        let start = |&feet| Place { feet, heading, previous: None, length: 0, turns: 0 };
        let mut places: Vec<Place> = starts.iter().map(start).collect();
        let mut open: BinaryHeap<_> = (0..places.len()).map(|it| Reverse((0, it))).collect();
        let (mut search, mut visited) = (Search::default(), HashSet::new());
        let door_level = starts.first().filter(|_| heading.is_some()).map(|it| it.y);
        while let Some(Reverse((cost, index))) = open.pop().filter(|_| visited.len() < MAX_PLACES) {
            let from = places[index];
            if !visited.insert((from.feet, from.heading.filter(|_| from.length > 0)))
                || from.length > MAX_LENGTH
            {
                continue;
            }
            let walked =
                || std::iter::successors(Some(from), |it| it.previous.map(|it| places[it]));
            if self.is_on_the_land(from.feet) {
                let mut way: Vec<Place> = walked().collect();
                way.reverse();
                return Search { way: Some(way), is_outer: true, ..search };
            }
            let outside: Vec<_> =
                walked().take(from.length as usize).map(|it| it.feet.column()).collect();
            let is_at_door = from.previous.is_none() && heading.is_some();
            let sides = (0..4).map(|it| from.heading.unwrap_or(Direction::North).turned(it));
            for side in sides.take(if is_at_door { 1 } else { 4 }) {
                let beside = from.feet + side.step();
                let is_outside = !self.is_in_footprint(beside);
                let base = self.layout.stack(from.feet.column()).base;
                // No stair is built to a wall's top, and no way comes back over itself or into the build.
                let is_upstairs = from.length == 0
                    && Some(from.feet.y) > door_level.max(Some(base + GROUND_STOREY));
                if (is_outside && is_upstairs)
                    || outside.contains(&beside.column())
                    || (from.length > 0 && !is_outside)
                {
                    continue;
                }
                let is_turn = from.length > 0 && from.heading != Some(side);
                if course == Course::Straight && (is_turn || from.length >= MAX_STRAIGHT) {
                    continue;
                }
                for rise in [0, -1, 1] {
                    let place = Place {
                        feet: beside.above(rise),
                        heading: Some(side),
                        previous: Some(index),
                        length: from.length + i32::from(is_outside),
                        turns: from.turns + u8::from(is_turn),
                    };
                    let is_dug = is_outside && self.terrain.matter(place.feet) == Matter::Ground;
                    match self.cost_of(place.feet, Some(from.feet)) {
                        _ if is_at_door && rise != 0 => {}
                        // A cutting leads up and out, and never into the hill.
                        _ if is_dug && !is_at_door && rise != 1 => {}
                        Ok(FELLING..) if course == Course::Straight => search.is_outer = true,
                        Ok(extra) => {
                            search.is_outer |= is_outside;
                            let extra =
                                extra + rise.unsigned_abs() + if is_turn { TURNING } else { 0 };
                            open.push(Reverse((cost + 1 + extra, places.len())));
                            places.push(place);
                        }
                        Err(Hindrance::Unread) => {
                            search.is_outer = true;
                            let Place { feet, length, turns, .. } = place;
                            let is_uphill = [from.feet, beside]
                                .iter()
                                .any(|&it| self.terrain.matter(it) == Matter::Ground);
                            // Steps into the air lead nowhere.
                            if (rise <= 0 || is_uphill)
                                && search.lead.is_none_or(|it| turns < it.turns)
                            {
                                search.lead =
                                    Some(Lead { feet, heading: side, length, turns, is_uphill });
                            }
                        }
                        Err(Hindrance::Blocked) => {}
                    }
                }
            }
        }
        search
    }

    /// Whether a player stands here on the land as it was, clear of the build.
    fn is_on_the_land(&mut self, feet: BlockPos) -> bool {
        !Bounds::at(feet).widened(1, 0).cells().any(|it| self.is_in_footprint(it))
            && self.planned(feet.below(1)).is_none()
            && matches!(self.terrain.matter(feet.below(1)), Matter::Ground | Matter::Made)
            && self.terrain.matter(feet) != Matter::Ground
    }

    /// The cells that a player needs free for a step.
    fn room_for(feet: BlockPos, from: Option<BlockPos>) -> impl Iterator<Item = BlockPos> {
        let over_lower = from
            .filter(|it| it.y != feet.y)
            .map(|it| if it.y < feet.y { it } else { feet }.above(2));
        [feet, feet.above(1)].into_iter().chain(over_lower)
    }

    fn cost_of(&mut self, feet: BlockPos, from: Option<BlockPos>) -> Result<u32, Hindrance> {
        let is_sheer = |from: BlockPos| {
            let is_step = self
                .canvas
                .block(from.below(1))
                .is_some_and(|it| it.is_one_of(&["stairs", "slab"]));
            from.y > feet.y && self.is_in_footprint(from) && !self.is_in_footprint(feet) && !is_step
        };
        if from.is_some_and(is_sheer) {
            return Err(Hindrance::Blocked);
        }
        let room =
            Self::room_for(feet, from).map(|it| self.cost_to_free(it)).sum::<Result<u32, _>>()?;
        Ok(room + self.cost_of_floor(feet.below(1))?)
    }

    fn cost_to_free(&mut self, cell: BlockPos) -> Result<u32, Hindrance> {
        let free_if = |is_free: bool| if is_free { Ok(0) } else { Err(Hindrance::Blocked) };
        if let Some(block) = self.planned(cell) {
            return free_if(is_passable(block));
        }
        let stack = self.layout.stack(cell.column());
        match self.terrain.matter(cell) {
            Matter::Air | Matter::Plant => Ok(0),
            Matter::Made => free_if(self.terrain.block(cell).is_some_and(is_passable)),
            // The rooms will be cleared once they have been read.
            matter if stack.is_in_footprint() => {
                free_if(matter == Matter::Unread && cell.y >= stack.base)
            }
            Matter::Unread => Err(Hindrance::Unread),
            Matter::Trunk | Matter::Crown => Ok(FELLING),
            Matter::Ground if !self.walked.contains(&cell) => free_if(!matches!(
                self.terrain.matter(cell.above(1)),
                Matter::Made | Matter::Liquid
            ))
            .map(|_| DIGGING),
            Matter::Ground | Matter::Liquid => Err(Hindrance::Blocked),
        }
    }

    /// It is 0 if the floor is there already.
    fn cost_of_floor(&mut self, cell: BlockPos) -> Result<u32, Hindrance> {
        let there_if = |is_there: bool| if is_there { Ok(0) } else { Err(Hindrance::Blocked) };
        let is_cleared = self.fitting.blocks.block(cell).is_some_and(Block::is_air);
        if let Some(block) = self.planned(cell).filter(|_| !is_cleared) {
            return there_if(is_floor(block));
        }
        let stack = self.layout.stack(cell.column());
        match self.terrain.matter(cell) {
            Matter::Ground if !is_cleared => Ok(0),
            Matter::Made => there_if(self.terrain.block(cell).is_some_and(is_floor)),
            // It will get its foundation once what is under it has been read.
            _ if stack.is_in_footprint() => there_if(cell.y == stack.bottom() - 1),
            _ if self.walked.contains(&cell) || !self.terrain.is_in_world(cell) => {
                Err(Hindrance::Blocked)
            }
            Matter::Unread => Err(Hindrance::Unread),
            matter if matter.is_tree() && !is_cleared => Ok(FELLING),
            _ => Ok(BUILDING),
        }
    }

    fn build_way(&mut self, way: &[Place]) {
        let mut floors = Vec::new();
        for (index, place) in way.iter().enumerate().filter(|(_, it)| it.length > 0) {
            let (Place { feet, heading: Some(heading), .. }, from) = (*place, way[index - 1].feet)
            else {
                continue;
            };
            let down = way.get(index + 1).filter(|it| it.feet.y < feet.y).and_then(|it| it.heading);
            let upwards = down.map(Direction::opposite).or((from.y < feet.y).then_some(heading));
            let (floor, is_dug) = (feet.below(1), self.terrain.matter(feet) == Matter::Ground);
            let is_soil =
                self.planned(floor).is_none() && self.terrain.matter(floor) == Matter::Ground;
            let is_cut_step = is_soil && from.y < feet.y && is_dug && !self.walked.contains(&floor);
            if is_cut_step || self.cost_of_floor(floor).is_ok_and(|it| it > 0) {
                floors.push((
                    floor,
                    heading,
                    upwards.map_or(self.masonry.block(), |it| self.masonry.stairs(it)),
                ));
            }
            for cell in Self::room_for(feet, Some(from)) {
                if self.terrain.matter(cell) != Matter::Made && self.planned(cell).is_none() {
                    self.clear(cell);
                    self.clear_above(cell);
                }
                self.walked.insert(cell);
            }
            self.walked.insert(floor);
        }
        floors.iter().for_each(|(cell, _, block)| self.lay_step(*cell, block));
        // One block more on each side, where there is room.
        for (floor, heading, block) in &floors {
            for cell in [1, 3].map(|it| *floor + heading.turned(it).step()) {
                let is_free = way.iter().all(|it| it.feet.column() != cell.column())
                    && matches!(self.cost_of(cell.above(1), None), Ok(BUILDING));
                if is_free {
                    self.lay_step(cell, block);
                }
            }
        }
    }

    fn lay_step(&mut self, cell: BlockPos, block: &Block) {
        let is_in_soil = self.terrain.matter(cell) == Matter::Ground;
        self.put(cell, block.clone());
        self.fitting.work.steps += 1;
        if let Some(gap) = (!is_in_soil).then(|| self.gap_from(cell.below(1))).flatten() {
            self.fill(&gap, true, None);
        }
    }
}

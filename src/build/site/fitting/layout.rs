//! A build's ground plan: which columns stand on the ground, which are rooms, and where its doors are.

use std::collections::VecDeque;

use super::{Door, Footing};
use crate::{
    build::design::Canvas,
    minecraft::block::Block,
    model::{BlockPos, Bounds, Column, Direction},
};

/// The doors of one build that get a way to the ground.
const MAX_DOORS: usize = 32;
/// How high a room with no roof is kept clear.
const OPEN_ROOM_HEIGHT: i32 = 7;
/// The distance between two posts.
const POST_SPACING: i32 = 4;
/// A door with a lower one as near as this is on an upper storey.
const SAME_HOUSE: i32 = 8;

/// What a build has in one column.
#[derive(Clone, Copy, Default)]
pub struct Stack {
    /// The first layer above the ground.
    pub base: i32,
    /// The lowest and the highest cell that is set. Leaves count only on the ground.
    pub span: Option<(i32, i32)>,
    has_block: bool,
    /// It gets a floor at the base, though nothing is set there: a room's, or the rim of a pool.
    is_levelled: bool,
    /// Walls stand on all four sides of it.
    pub is_inside: bool,
}

impl Stack {
    fn stands(self) -> bool {
        self.span.is_some_and(|(low, _)| low <= self.base)
    }

    /// Whether it needs ground under it.
    pub fn is_in_footprint(self) -> bool {
        self.stands() || self.is_levelled
    }

    /// The lowest cell that is the build's.
    pub fn bottom(self) -> i32 {
        match self.span {
            Some((low, _)) if self.stands() || !self.is_levelled => low,
            _ => self.base,
        }
    }
}

/// The columns of a build's box, and those around it.
pub struct Layout {
    pub bounds: Bounds,
    pub footing: Footing,
    pub follows_land: bool,
    /// Of each door and gate, the lower cell. The lowest come first.
    pub doors: Vec<BlockPos>,
    area: Bounds,
    stacks: Vec<Stack>,
}

pub fn is_door(block: &Block) -> bool {
    block.is_one_of(&["door", "fence_gate"])
}

impl Layout {
    pub fn of(canvas: &Canvas, footing: Footing) -> Self {
        let bounds = canvas.bounds();
        let mut doors = canvas.cells_with(|it| is_door(it) && !it.is_set("upper_block_bit"));
        doors.sort_unstable_by_key(|it| (it.y, *it));
        doors.truncate(MAX_DOORS);
        let is_upstairs = |door: &BlockPos| {
            doors
                .iter()
                .any(|it| it.y < door.y && it.column().distance_to(door.column()) <= SAME_HOUSE)
        };
        let ground_doors: Vec<BlockPos> =
            doors.iter().copied().filter(|it| !is_upstairs(it)).collect();
        let base = |column: Column| match footing {
            Footing::Level(base) => base,
            _ => {
                let nearest = ground_doors.iter().min_by_key(|it| it.column().distance_to(column));
                nearest.map_or(bounds.low.y, |it| it.y)
            }
        };
        let area = bounds.widened(1, 0);
        let stacks =
            area.columns().map(|it| Stack { base: base(it), ..Stack::default() }).collect();
        let follows_land = !matches!(footing, Footing::Level(_));
        let mut layout = Self { bounds, footing, follows_land, doors, area, stacks };
        layout.add_cells(canvas);
        if follows_land {
            layout.level_by_building(&ground_doors);
        }
        layout.find_rooms(canvas);
        layout
    }

    fn index(&self, column: Column) -> Option<usize> {
        let offset = column.at(self.area.low.y) - self.area.low;
        let index = || (offset.z * self.area.size().x + offset.x) as usize;
        self.area.contains(column.at(self.area.low.y)).then(index)
    }

    pub fn stack(&self, column: Column) -> Stack {
        self.index(column).map(|it| self.stacks[it]).unwrap_or_default()
    }

    pub fn stacks(&self) -> impl Iterator<Item = (Column, Stack)> {
        self.area.columns().zip(self.stacks.iter().copied())
    }

    pub fn has_blocks(&self) -> bool {
        self.stacks.iter().any(|it| it.has_block)
    }

    fn add_cells(&mut self, canvas: &Canvas) {
        let kinds: Vec<_> = canvas.palette.iter().map(|it| (it.is_air(), it.is_crown())).collect();
        for (cell, kind) in canvas.cells.cells() {
            let Some(index) = self.index(cell.column()) else { continue };
            let (stack, (is_air, is_crown)) = (&mut self.stacks[index], kinds[usize::from(kind)]);
            if !is_crown || cell.y <= stack.base {
                let (low, high) = stack.span.unwrap_or((cell.y, cell.y));
                stack.span = Some((low.min(cell.y), high.max(cell.y)));
                stack.has_block |= !is_air;
            }
        }
    }

    /// Gives each column of a building the level of its own door, though a neighbour's may be nearer.
    fn level_by_building(&mut self, doors: &[BlockPos]) {
        let mut next: VecDeque<_> = doors.iter().map(|it| (it.column(), it.y)).collect();
        let mut is_left: Vec<bool> = self
            .stacks
            .iter()
            .map(|it| it.span.is_some_and(|(low, high)| high - low >= 2))
            .collect();
        while let Some((column, base)) = next.pop_front() {
            if let Some(index) = self.index(column).filter(|&it| std::mem::take(&mut is_left[it])) {
                self.stacks[index].base = base;
                next.extend(Direction::ALL.map(|it| (column.beside(it), base)));
            }
        }
    }

    /// For each column, on how many of its four sides a wall stands somewhere. Among buildings that
    /// follow the land, open ground hides a wall, or the street between them would be a room.
    fn walls_around(&self, is_wall: impl Fn(Column, Stack) -> bool) -> Vec<u8> {
        let walls: Vec<bool> = self.stacks().map(|(column, it)| is_wall(column, it)).collect();
        let (width, mut counts) = (self.area.size().x as usize, vec![0; walls.len()]);
        let rows = (0..walls.len()).step_by(width).map(|start| (start..start + width).step_by(1));
        for line in rows.chain((0..width).map(|start| (start..walls.len()).step_by(width))) {
            for way in [line.clone().collect::<Vec<_>>(), line.rev().collect()] {
                let mut is_behind_wall = false;
                for index in way {
                    is_behind_wall &= !self.follows_land || self.stacks[index].span.is_some();
                    counts[index] += u8::from(is_behind_wall);
                    is_behind_wall |= walls[index];
                }
            }
        }
        counts
    }

    /// For each column, whether it can be reached from outside without passing over or under the build.
    fn open_columns(&self) -> Vec<bool> {
        let (mut is_open, mut next) =
            (vec![false; self.stacks.len()], vec![self.area.low.column()]);
        while let Some(column) = next.pop() {
            if let Some(index) =
                self.index(column).filter(|&it| !is_open[it] && self.stacks[it].span.is_none())
            {
                is_open[index] = true;
                next.extend(Direction::ALL.map(|it| column.beside(it)));
            }
        }
        is_open
    }

    fn find_rooms(&mut self, canvas: &Canvas) {
        let is_at = |cell: BlockPos, kind: fn(&Block) -> bool| canvas.block(cell).is_some_and(kind);
        // A path lies in the land at many heights, and is no wall.
        let is_tall = |it: Stack| it.span.is_some_and(|(low, high)| high > low.max(it.base));
        let standing =
            self.walls_around(|_, it| it.stands() && (!self.follows_land || is_tall(it)));
        let at_eye_level =
            self.walls_around(|column, it| is_at(column.at(it.base + 1), |it| !it.is_air()));
        let is_open = self.open_columns();
        for (index, column) in self.area.columns().enumerate() {
            let stack = &mut self.stacks[index];
            let is_room = match stack.span {
                // A doorway is in the fourth side.
                Some(_) => standing[index] >= 3,
                // A wall that follows the land leaves the land within it as it is.
                None => !is_open[index] && !self.follows_land,
            };
            let top_of_pool = column.at(stack.base - 1);
            let is_rim =
                Direction::ALL.iter().any(|it| is_at(top_of_pool + it.step(), Block::is_wet));
            stack.is_levelled = is_room || is_rim;
            stack.is_inside = at_eye_level[index] == 4 && stack.is_in_footprint();
        }
    }

    /// The cells of a column that no nature may be left in.
    pub fn cleared(&self, column: Column, stack: Stack) -> Option<Bounds> {
        let Stack { base, span, .. } = stack;
        let (low, high) = span.or(stack.is_levelled.then_some((base, base)))?;
        let room =
            if stack.is_inside { self.bounds.high.y.min(base + OPEN_ROOM_HEIGHT) } else { base };
        let is_buried = high < base - 1 && !self.follows_land;
        match self.follows_land && !stack.is_levelled && !stack.is_inside {
            _ if is_buried && !stack.is_levelled => None,
            true => Some(column.span(low, high + 2)),
            false => Some(column.span(low.min(base), (high + 1).max(base + 2).max(room))),
        }
    }

    pub fn cleared_cells(&self) -> u64 {
        self.stacks().filter_map(|(column, it)| self.cleared(column, it)).map(Bounds::volume).sum()
    }

    /// Posts stand in a grid, and along the edges.
    pub fn has_post(&self, column: Column) -> bool {
        let is_in_line = |offset: i32, side: Direction| {
            let is_edge = |side| {
                let beside = self.stack(column.beside(side));
                !(beside.is_in_footprint() || (self.follows_land && beside.has_block))
            };
            offset % POST_SPACING == 0 || is_edge(side) || is_edge(side.opposite())
        };
        is_in_line(column.x - self.bounds.low.x, Direction::East)
            && is_in_line(column.z - self.bounds.low.z, Direction::South)
    }

    /// The sides on which nothing of the build blocks a door.
    pub fn open_sides(canvas: &Canvas, door: BlockPos) -> impl Iterator<Item = Direction> {
        let is_open = move |cell: BlockPos| {
            canvas.block(cell).is_none_or(|it| !it.is_solid() && !is_door(it))
        };
        Direction::ALL
            .into_iter()
            .filter(move |it| is_open(door.above(1) + it.step()) && is_open(door + it.step()))
    }

    /// The doors that lead outside, as far as the plan alone tells.
    pub fn outer_doors(&self, canvas: &Canvas) -> Vec<Door> {
        let outer = |&cell: &BlockPos| {
            let is_outside = |side: &Direction| !self.stack(cell.column().beside(*side)).is_inside;
            Some(Door { cell, side: Self::open_sides(canvas, cell).find(is_outside)?, foot: None })
        };
        self.doors.iter().filter_map(outer).collect()
    }
}

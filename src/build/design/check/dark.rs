//! Finds the floors indoors that no light reaches, where monsters spawn, and lights them.

use super::{
    Fault, Finding, Mend,
    rooms::{Room, Rooms},
    space::{Field, Space},
    walking::Spot,
};
use crate::{
    minecraft::block::{Block, Faces, Form},
    model::{BlockPos, Bounds, Direction},
};

/// The lights that the check adds to a build.
const MAX_ADDED: usize = 200;
const BRIGHTEST: u8 = 15;
/// A light is put no further than this from the spot that needs it, along a floor or upwards.
const NEAR: i32 = 5;
/// A build with one of these is meant to be dark.
const FOR_DARKNESS: &[&str] = &["spawner", "tinted_glass"];

/// The light that blocks give, in and around the rooms that can be walked to.
pub struct Lighting<'a> {
    space: &'a Space,
    rooms: Vec<&'a Room>,
    levels: Field<u8>,
}

impl<'a> Lighting<'a> {
    /// `None` if no room needs light.
    pub fn of(space: &'a Space, rooms: &'a Rooms) -> Option<Self> {
        if space.has(|it| it.block.is_one_of(FOR_DARKNESS)) {
            return None;
        }
        let rooms: Vec<&Room> = rooms.all.iter().filter(|it| it.is_reached).collect();
        let floors =
            Bounds::around_cells(rooms.iter().flat_map(|it| &it.indoors).map(|it| it.cell))?;
        let lit = floors.widened(BRIGHTEST.into(), BRIGHTEST.into()).shared_with(space.bounds)?;
        let mut lighting = Self { space, rooms, levels: Field::new(lit) };
        lighting.shine(space.cells(|it| Some(it.block.light()).filter(|&it| it > 0)));
        Some(lighting)
    }

    /// Light loses a level with each step, and passes no face that is covered.
    fn shine(&mut self, sources: impl IntoIterator<Item = (BlockPos, u8)>) {
        let mut by_level = vec![Vec::new(); usize::from(BRIGHTEST) + 1];
        for (cell, level) in sources {
            if self.raise(cell, level) {
                by_level[usize::from(level)].push((cell, Faces::default()));
            }
        }
        for level in (2..=BRIGHTEST).rev() {
            for (cell, own) in std::mem::take(&mut by_level[usize::from(level)]) {
                for (way, next) in cell.neighbours().enumerate() {
                    let other = self.space.at(next).shade;
                    let is_covered = match Direction::ALL.get(way) {
                        Some(side) => own.side(*side) || other.side(side.opposite()),
                        None if next.y > cell.y => own.top || other.bottom,
                        None => own.bottom || other.top,
                    };
                    if !is_covered && self.raise(next, level - 1) {
                        by_level[usize::from(level) - 1].push((next, other));
                    }
                }
            }
        }
    }

    fn raise(&mut self, cell: BlockPos, level: u8) -> bool {
        let is_darker = self.levels[cell] < level && self.levels.bounds.contains(cell);
        if is_darker {
            self.levels[cell] = level;
        }
        is_darker
    }

    fn spawns(&self, spot: &Spot) -> bool {
        let at = |up| self.space.at(spot.cell.above(up));
        self.levels[spot.cell] == 0 && at(-1).shade.top && at(0).is_empty() && at(1).span.is_none()
    }

    pub fn find(&self) -> Vec<Finding> {
        let finding = |room: &&Room| {
            let dark: Vec<&Spot> = room.indoors.iter().filter(|it| self.spawns(it)).collect();
            let cell = dark.get(dark.len() / 2)?.cell;
            Some(Finding { fault: Fault::Dark, cell, count: dark.len() as u64 })
        };
        self.rooms.iter().filter_map(finding).collect()
    }

    /// Only a building with a door is lit, from the middle of each room outwards.
    pub fn mend(mut self) -> Vec<Mend> {
        let (space, mut added) = (self.space, Vec::new());
        if !space.has(|it| it.form == Form::Door) {
            return added;
        }
        // A bare shell that the program has emptied stays empty.
        let is_home = space.has(|it| it.is_glass || it.is_furniture);
        let is_free = |cell| space.is_unset_air(cell) || (is_home && space.at(cell).block.is_air());
        for room in std::mem::take(&mut self.rooms) {
            let mut dark: Vec<Spot> =
                room.indoors.iter().copied().filter(|it| self.spawns(it)).collect();
            let Some(extent) = Bounds::around_cells(dark.iter().map(|it| it.cell)) else {
                continue;
            };
            dark.sort_by_key(|it| (it.cell.steps_to(extent.middle()), it.cell));
            for spot in dark {
                if added.len() < MAX_ADDED
                    && self.spawns(&spot)
                    && let Some((cell, block)) = light_for(space, spot.cell, is_free)
                {
                    self.shine([(cell, block.light())]);
                    added.push((cell, block));
                }
            }
        }
        added
    }
}

/// A lantern above head height, or else a torch on a wall or the floor. None of them is in anybody's way.
fn light_for(space: &Space, feet: BlockPos, is_free: impl Fn(BlockPos) -> bool) -> Option<Mend> {
    // The last free cell of a line, if a block ends it soon enough.
    let last = |from: BlockPos, step: BlockPos| {
        let free = (0..=NEAR).map(|it| from + step * it).take_while(|&it| is_free(it));
        free.last().map(|it| (it, space.at(it + step).shade))
    };
    let hung =
        last(feet, BlockPos::ORIGIN.above(1)).filter(|it| it.1.bottom && it.0.y >= feet.y + 3);
    let lantern = hung.map(|it| (it.0, Block::plain("lantern").with("hanging", "true")));
    let on_wall = |up: i32| {
        let torches = Direction::ALL.into_iter().filter_map(|side| {
            let (cell, _) =
                last(feet.above(up), side.step()).filter(|it| it.1.side(side.opposite()))?;
            let mut torch = Block::plain("torch");
            torch.face(side.opposite().name()).map(|()| (cell, torch))
        });
        torches.min_by_key(|it| it.0.steps_to(feet))
    };
    let on_floor = || is_free(feet).then(|| (feet, Block::plain("torch")));
    lantern.or_else(|| on_wall(2)).or_else(|| on_wall(1)).or_else(on_floor)
}

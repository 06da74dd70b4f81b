//! An edit as commands, in the order in which to send them.
//!
//! Each command changes a cell only from the block that was seen there to the one that is meant
//! for it. So none can overwrite what has appeared since, and any of them may run twice.

use std::{cmp::Reverse, time::Duration};

use super::{
    CellState, Change, Edit, EditDirection,
    actions::{self, Action, Method, Phase},
    merge::{MergedBox, Region, merge_by_region},
    packing,
    repeats::MIN_BOXES,
};
use crate::{
    build::design::{Canvas, PaletteIndex},
    minecraft::block::{Block, Physics},
    model::{BlockPos, Bounds, Deviations, Grid, Result, failure},
    world::{PLACE_BLOCKS, World, sight::REGION_SIDE},
};

/// Limit: the estimated time to place a build.
const LONGEST: Duration = Duration::from_secs(900);
/// A little under the 50 commands in 184 ms that were measured on a real game.
pub const COMMANDS_PER_SECOND: u16 = 200;
/// The time that a lone command took there.
const ROUND_SECONDS: f64 = 0.11;
/// A cautious guess, since no measurement is known.
const CELLS_PER_SECOND: f64 = 200_000.0;

/// The way in which steps reach a world.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Route {
    #[default]
    Commands,
    /// The add-on takes small fills, many to a command.
    Addon,
    /// A function, which sets every cell whatever is there.
    File,
}

impl Route {
    pub fn to(world: &World) -> Self {
        if world.can(PLACE_BLOCKS) { Self::Addon } else { Self::Commands }
    }
}

/// How a step does its work. Each shift leads from its box to another that should hold the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    /// It changes one kind of block into another.
    Direct,
    /// It changes nothing, and tests that its box is all air.
    Empty,
    /// It changes nothing, and tests that its box is like another.
    Alike { twin: BlockPos },
    /// It clones the blocks of one id into air, or all blocks over one other kind. A block that
    /// somebody has put into the source makes that differ from the witness.
    Copy { source: BlockPos, witness: BlockPos },
    /// It replaces the blocks of one id, if the box is still like its twin.
    Sweep { twin: BlockPos },
    /// It goes on with the next id, right after a sweep that has changed this cell to something other than air.
    Follow { changed: BlockPos },
}

/// Within a phase, steps of one wave are sent only once all earlier waves are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wave {
    Test(u16),
    Sweep(Reverse<u16>),
    Direct,
    Copy(u16),
}

/// One command of an edit.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub bounds: Bounds,
    /// The cells that it should change.
    pub cells: u32,
    pub(super) via: Via,
    pub(super) wave: Wave,
    /// That of one of its cells.
    pub(super) action: u16,
}

/// The steps that lie within one ticking area.
pub struct Stage {
    pub area: Bounds,
    pub steps: Vec<Step>,
}

/// An action with its blocks.
pub(super) struct Task {
    pub action: Action,
    /// The pattern that it replaces.
    pub from: Block,
    pub to: Block,
    pub phase: Phase,
}

/// The commands of an edit, in the order in which to send them.
#[derive(Default)]
pub struct Steps {
    pub stages: Vec<Stage>,
    pub(super) route: Route,
    pub(super) deviations: Deviations,
    /// By the number of their action.
    pub(super) tasks: Vec<Task>,
    /// For each cell, the action that gives it its block.
    pub(super) cells: Grid,
}

impl Steps {
    /// For a world with no add-on.
    #[cfg(test)]
    pub fn new(edit: &Edit, way: EditDirection) -> Self {
        Self::by(edit, way, Route::Commands, Deviations::default())
    }

    /// What hangs on other blocks goes first and comes last, so that nothing falls off or is washed away.
    pub fn by(edit: &Edit, way: EditDirection, route: Route, deviations: Deviations) -> Self {
        let (actions, [clearing, cells]) = actions::of(edit, way);
        let task = |action: Action| {
            let (from, to) = (edit.block(action.from), edit.block(action.to));
            Task { action, from: from.pattern(), to: to.clone(), phase: actions::phase(from, to) }
        };
        let tasks = actions.into_iter().map(task).collect();
        let mut plan = Self { stages: Vec::new(), route, deviations, tasks, cells };

        let direct = |it: Region| (it.area, plan.direct(it.boxes));
        let shortest = |region: Region| {
            let is_slow = region.boxes.len() >= MIN_BOXES && !deviations.no_shortcuts;
            let other = is_slow.then(|| plan.with_shortcuts(edit, way, &region)).flatten();
            let (area, steps) = direct(region);
            (area, other.filter(|it| plan.time_of(it) < plan.time_of(&steps)).unwrap_or(steps))
        };
        let regions = plan.merged(&clearing).into_iter().map(direct);
        // All that supports comes first in every region, since a torch's wall may be in the next one.
        let (mut stages, mut later) = (Vec::new(), Vec::new());
        for (area, mut steps) in regions.chain(plan.merged(&plan.cells).into_iter().map(shortest)) {
            let supports = |it: &Step| plan.task(it).phase <= Phase::Place(Physics::Loose);
            let rest = steps.split_off(steps.partition_point(supports));
            stages.push(Stage { area, steps });
            later.push(Stage { area, steps: rest });
        }
        plan.stages = joined(stages.into_iter().chain(later));
        plan
    }

    /// For a file, which sets every cell whatever is there.
    pub fn for_file(canvas: &Canvas) -> Self {
        let mut edit = Edit::default();
        let before = edit.intern(&Block::plain("structure_void"));
        let indices: Vec<PaletteIndex> = canvas.palette.iter().map(|it| edit.intern(it)).collect();
        for (cell, index) in canvas.cells.cells() {
            let after = indices[usize::from(index)];
            let before = if edit.block(after).is_bed() { Edit::AIR } else { before };
            edit.set(cell, Change { before, after, ground: before, holds: CellState::Before });
        }
        Self::by(&edit, EditDirection::Forward, Route::File, Deviations::default())
    }

    pub(super) fn merged(&self, cells: &Grid) -> Vec<Region> {
        merge_by_region(cells, |action| {
            let task = &self.tasks[usize::from(action)];
            task.action.method == Method::Fill && !task.phase.goes_downwards()
        })
    }

    /// The steps for boxes that each have one action, in order.
    pub(super) fn direct(&self, boxes: Vec<MergedBox>) -> Vec<Step> {
        let step = |MergedBox { bounds, kind: action, owned }| {
            let step = |bounds, cells| Step {
                bounds,
                cells,
                via: Via::Direct,
                wave: Wave::Direct,
                action,
            };
            let cells = || bounds.parts(BlockPos::new(1, 1, 1));
            match self.tasks[usize::from(action)].action.method {
                Method::Fill => vec![step(bounds, owned)],
                Method::Bed { to_foot } => {
                    cells().map(|head| step(head.joined(head.moved(to_foot.step())), 2)).collect()
                }
                _ => cells().map(|it| step(it, 1)).collect(),
            }
        };
        self.ordered(boxes.into_iter().flat_map(step).collect())
    }

    /// Boxes that may overlap keep their order, or their counts would not add up. Beds come last, so
    /// that they do not part the fills that the add-on can take.
    pub(super) fn ordered(&self, mut steps: Vec<Step>) -> Vec<Step> {
        steps.sort_by_key(|step| {
            let (task, y) = (self.task(step), step.bounds.low.y);
            let is_bed = matches!(task.action.method, Method::Bed { .. });
            (is_bed, task.phase, step.wave, if task.phase.goes_downwards() { -y } else { y })
        });
        steps
    }

    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.stages.iter().flat_map(|it| &it.steps)
    }

    pub fn len(&self) -> usize {
        self.stages.iter().map(|it| it.steps.len()).sum()
    }

    pub(super) fn task(&self, step: &Step) -> &Task {
        &self.tasks[usize::from(step.action)]
    }

    pub fn block_of(&self, step: &Step) -> &Block {
        &self.task(step).to
    }

    /// Whether the add-on is to take it, given enough like it.
    pub(super) fn is_packed(&self, step: &Step) -> bool {
        self.route == Route::Addon
            && step.via == Via::Direct
            && self.task(step).action.method == Method::Fill
            && step.bounds.volume() <= packing::MAX_BOX_CELLS
    }

    pub(super) fn time_of(&self, steps: &[Step]) -> Duration {
        let each = 1.0
            / f64::from(self.deviations.commands_per_second.unwrap_or(COMMANDS_PER_SECOND).max(1));
        let seconds = |step: &Step| {
            let cells = step.bounds.volume() as f64;
            if self.is_packed(step) {
                each / f64::from(packing::FILLS_PER_COMMAND) + cells / packing::CELLS_PER_SECOND
            } else {
                each + cells / CELLS_PER_SECOND
            }
        };
        let waits = waves(steps).skip(1).count() as f64 * ROUND_SECONDS;
        Duration::from_secs_f64(waits + steps.iter().map(seconds).sum::<f64>())
    }

    pub fn estimate(&self) -> Duration {
        self.stages.iter().map(|it| self.time_of(&it.steps)).sum()
    }

    pub fn check_duration(&self) -> Result<()> {
        check_time(self.estimate(), self.len())
    }
}

pub(super) fn check_time(estimate: Duration, commands: usize) -> Result<()> {
    if estimate <= LONGEST {
        return Ok(());
    }
    Err(failure!(
        Invalid,
        "build-takes-too-long",
        minutes = estimate.as_secs().div_ceil(60),
        commands = commands,
        most = LONGEST.as_secs() / 60
    ))
}

pub(super) fn waves(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    steps.chunk_by(|a, b| a.wave == b.wave)
}

/// Stages that one ticking area can hold together take fewer rounds as one.
fn joined(stages: impl Iterator<Item = Stage>) -> Vec<Stage> {
    let mut all: Vec<Stage> = Vec::new();
    for stage in stages.filter(|it| !it.steps.is_empty()) {
        let fits = |last: &&mut Stage| {
            let size = last.area.joined(stage.area).size();
            size.x.max(size.z) <= REGION_SIDE
        };
        match all.last_mut().filter(fits) {
            Some(last) => {
                last.area = last.area.joined(stage.area);
                last.steps.extend(stage.steps);
            }
            None => all.push(stage),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::{
        build::design::{Pose, tests::run},
        minecraft::mend::MAX_FILL,
    };

    fn steps(source: &str) -> Steps {
        Steps::for_file(&run(source))
    }

    #[test]
    fn overlap_saves_commands() {
        let ball = steps(
            "for (x = -20; x <= 20; x++) for (y = -20; y <= 20; y++) for (z = -20; z <= 20; z++) if (x*x + y*y + z*z <= 400) block(x, y, z, 'stone')",
        );
        assert_eq!(ball.all().map(|it| it.cells).sum::<u32>(), 33_401);
        assert!(ball.len() <= 250);
        assert!(
            steps("box(0,0,0,199,9,49,'stone')").all().all(|it| it.bounds.volume() <= MAX_FILL)
        );
    }

    #[test]
    fn supports_come_before_what_needs_them() {
        let steps = steps(
            "block(5,3,0,'lantern[hanging=true]'); block(0,3,0,'torch'); door(2,1,0); block(7,1,0,'water');
            block(0,2,0,'gravel'); block(0,1,0,'sand'); box(0,0,0,200,0,0,'stone')",
        );
        let ids: Vec<&str> = steps.all().map(|it| &*steps.block_of(it).id).collect();
        assert_eq!(
            ids.join(" "),
            "stone sand gravel stone water wooden_door wooden_door torch lantern"
        );
    }

    #[test]
    fn a_plant_goes_before_its_soil_and_a_container_is_broken_open() {
        let mut edit = Edit::default();
        for (y, before, after) in
            [(0, "grass_block", "glass"), (1, "short_grass", "glass"), (2, "chest", "air")]
        {
            let [before, after] = [before, after].map(|it| edit.intern(&Block::plain(it)));
            edit.set(
                BlockPos::new(0, y, 0),
                Change { before, after, ground: before, holds: CellState::Before },
            );
        }
        let steps = Steps::new(&edit, EditDirection::Forward);
        let expected = [
            "fill 0 1 0 0 1 0 air replace short_grass",
            "execute if block 0 2 0 chest run setblock 0 2 0 air destroy",
            "fill 0 0 0 0 0 0 glass replace grass_block",
            "setblock 0 1 0 glass keep",
        ];
        assert_eq!(steps.all().map(|it| steps.command(it)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_build_that_would_take_too_long_is_refused() {
        let (mut canvas, mut random) = (Canvas::default(), Xoshiro256PlusPlus::seed_from_u64(1));
        let ids = ["stone", "glass", "dirt", "clay", "ice", "mud"]
            .map(|it| canvas.intern(Block::plain(it)));
        let cells = Bounds::between(BlockPos::ORIGIN, BlockPos::new(99, 29, 99)).cells();
        canvas.cells = cells.map(|it| (it, ids[random.random_range(0..6)])).collect();
        let noise = Steps::for_file(&canvas);
        assert!(noise.check_duration().unwrap_err().to_string().contains("minutes"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, ..crate::model::fuzz::seeded() })]

        #[test]
        fn each_step_covers_only_its_own_block_and_counts_the_cells_that_it_changes(
            boxes in prop::collection::vec(([0..8_i32, 0..6, 0..8, 0..8, 0..6, 0..8], 0..7_usize, 0..2_i32), 1..12),
            quarters in 0..4_usize,
        ) {
            let ids = ["stone", "air", "glass", "sand", "water", "vine", "1*stone|1*torch"];
            let call = |([a, b, c, d, e, f], id, far): &([i32; 6], usize, i32)| format!("box({},{b},{c},{},{e},{f},'{}');", a + far * 124, d + far * 124, ids[*id]);
            let canvas = run(&boxes.iter().map(call).collect::<String>()).posed(Pose { quarters, shift: BlockPos::new(5, 64, -9) });
            let (steps, mut placed) = (Steps::for_file(&canvas), Grid::default());
            for step in steps.all() {
                prop_assert!(step.via != Via::Direct || step.bounds.cells().all(|cell| canvas.block(cell) == Some(steps.block_of(step))));
                let before = placed.len();
                placed.fill(step.bounds, 0);
                prop_assert_eq!(placed.len() - before, u64::from(step.cells));
            }
            prop_assert_eq!(placed.len(), canvas.cells.len());
        }
    }
}

//! An edit as commands, in the order in which to send them.
//!
//! Each command changes a cell only from the block that was seen there to the one that is meant
//! for it. So none can overwrite what has appeared since, and any of them may run twice.

use std::{collections::HashMap, time::Duration};

use indexmap::IndexSet;

use super::{
    CellState, Change, Edit, EditDirection,
    merge::{MergedBox, merge_by_region},
};
use crate::{
    build::design::{Canvas, PaletteIndex},
    minecraft::block::{Block, Physics},
    model::{BlockPos, Bounds, Direction, Grid, Result, failure},
    world::sight::REGION_SIDE,
};

/// Limit: the estimated time to place a build.
const LONGEST: Duration = Duration::from_secs(900);
/// A little under the 50 commands in 184 ms that were measured on a real game.
const COMMANDS_PER_SECOND: f64 = 200.0;
/// A cautious guess, since no measurement is known.
const CELLS_PER_SECOND: f64 = 200_000.0;

/// The kind of command that changes a cell.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Method {
    Fill,
    /// Breaking a container drops what it holds.
    Break,
    /// One command places both halves. Its box is the head.
    Bed {
        to_foot: Direction,
    },
    Structure(String),
}

/// A change from one block to another, by one method.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Action {
    from: PaletteIndex,
    to: PaletteIndex,
    method: Method,
    /// It empties the cell for another action.
    only_clears: bool,
}

/// What is done before what: see `Steps::new`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Detach,
    TakeLoose,
    PlaceSolid,
    Drain,
    TakeSolid,
    Place(Physics),
}

impl Phase {
    fn goes_downwards(self) -> bool {
        matches!(self, Self::Detach | Self::TakeLoose | Self::Place(Physics::Hanging))
    }
}

/// One command of an edit.
#[derive(Clone, Copy)]
pub struct Step {
    pub bounds: Bounds,
    /// The cells that it should change.
    pub cells: u32,
    pub only_clears: bool,
    action: usize,
}

/// The steps that lie within one ticking area.
pub struct Stage {
    pub area: Bounds,
    pub steps: Vec<Step>,
}

/// The commands of an edit, in the order in which to send them.
#[derive(Default)]
pub struct Steps {
    pub stages: Vec<Stage>,
    /// For each action, the pattern that it replaces, and the block that it places.
    actions: Vec<(Block, Block, Method)>,
}

impl Steps {
    /// What hangs on other blocks goes first and comes last, so that nothing falls off or is washed away.
    pub fn new(edit: &Edit, way: EditDirection) -> Self {
        let (mut actions, mut grids) = (IndexSet::new(), [Grid::default(), Grid::default()]);
        let (mut known, mut recent) = (HashMap::new(), None);
        for (cell, change) in edit.cells().filter(|(_, it)| it.is_due(way)) {
            let mut numbered = |pair: [Option<Action>; 2]| {
                pair.map(|it| it.map(|it| actions.insert_full(it).0 as u16))
            };
            let numbers = match recent {
                Some((other, numbers)) if other == change => numbers,
                // Beds and structures depend on the cell.
                _ if [change.before, change.after].iter().any(|&it| edit.block(it).has_data()) => {
                    numbered(actions_for(edit, cell, change, way))
                }
                _ => {
                    let numbers = *known
                        .entry(change)
                        .or_insert_with(|| numbered(actions_for(edit, cell, change, way)));
                    recent.insert((change, numbers)).1
                }
            };
            for (grid, number) in grids.iter_mut().zip(numbers) {
                number.into_iter().for_each(|it| grid.set(cell, it));
            }
        }

        let phases: Vec<Phase> =
            actions.iter().map(|it| phase(edit.block(it.from), edit.block(it.to))).collect();
        let step = |MergedBox { bounds, kind, owned }| {
            let (action, own) = (usize::from(kind), &actions[usize::from(kind)]);
            let whole = |bounds: Bounds| match own.method {
                Method::Bed { to_foot } => Step {
                    bounds: bounds.joined(bounds.moved(to_foot.step())),
                    cells: 2,
                    only_clears: false,
                    action,
                },
                _ => Step { bounds, cells: 1, only_clears: own.only_clears, action },
            };
            match own.method {
                Method::Fill => vec![Step { cells: owned, ..whole(bounds) }],
                _ => bounds.parts(BlockPos::new(1, 1, 1)).map(whole).collect(),
            }
        };
        // All that supports comes first in every region, since a torch's wall may be in the next one.
        let (mut stages, mut later) = (Vec::new(), Vec::new());
        let may_overlap = |action: u16| {
            let (own, phase) = (&actions[usize::from(action)], phases[usize::from(action)]);
            own.method == Method::Fill && !phase.goes_downwards()
        };
        for region in grids.iter().flat_map(|it| merge_by_region(it, may_overlap)) {
            let mut steps: Vec<Step> = region.boxes.into_iter().flat_map(step).collect();
            steps.sort_by_key(|it| order(phases[it.action], it.bounds));
            let supports = |it: &Step| phases[it.action] <= Phase::Place(Physics::Loose);
            let rest = steps.split_off(steps.partition_point(supports));
            stages.push(Stage { area: region.area, steps });
            later.push(Stage { area: region.area, steps: rest });
        }
        let blocks = |it: &Action| {
            (edit.block(it.from).pattern(), edit.block(it.to).clone(), it.method.clone())
        };
        let stages = joined(stages.into_iter().chain(later));
        Self { stages, actions: actions.iter().map(blocks).collect() }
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
        Self::new(&edit, EditDirection::Forward)
    }

    pub fn all(&self) -> impl Iterator<Item = &Step> {
        self.stages.iter().flat_map(|it| &it.steps)
    }

    pub fn len(&self) -> usize {
        self.stages.iter().map(|it| it.steps.len()).sum()
    }

    pub fn block_of(&self, step: &Step) -> &Block {
        &self.actions[step.action].1
    }

    pub fn breaks_container(&self, step: &Step) -> bool {
        self.actions[step.action].2 == Method::Break
    }

    /// Whether its command tells how many cells it has changed, and not just that it has run.
    pub fn is_counted(&self, step: &Step) -> bool {
        self.actions[step.action].2 == Method::Fill && step.bounds.volume() > 1
    }

    pub fn command(&self, step: &Step) -> String {
        let ((from, to, method), bounds) = (&self.actions[step.action], step.bounds);
        let (cell, Bounds { low, high }) = (self.place_of(step), bounds);
        match method {
            Method::Fill if from.is_air() && bounds.volume() == 1 => {
                format!("setblock {cell} {to} keep")
            }
            Method::Fill if from.is_air() => format!("fill {bounds} {to} keep"),
            Method::Fill => format!("fill {bounds} {to} replace {from}"),
            Method::Break => {
                format!("execute if block {cell} {from} run setblock {cell} air destroy")
            }
            Method::Bed { .. } => format!(
                "execute if block {low} air if block {high} air run setblock {cell} {to} keep"
            ),
            Method::Structure(name) => {
                format!("execute if block {cell} {from} run structure load {name} {cell}")
            }
        }
    }

    /// The command with no regard for what is there. `written` gives a cell as it should have it.
    pub fn unguarded(&self, step: &Step, written: impl Fn(BlockPos) -> String) -> String {
        let (Bounds { low, high }, block) = (step.bounds, self.block_of(step));
        if self.is_counted(step) {
            format!("fill {} {} {block}", written(low), written(high))
        } else {
            format!("setblock {} {block}", written(self.place_of(step)))
        }
    }

    fn place_of(&self, Step { bounds, action, .. }: &Step) -> BlockPos {
        match self.actions[*action].2 {
            Method::Bed { to_foot } if bounds.high + to_foot.step() == bounds.low => bounds.high,
            _ => bounds.low,
        }
    }

    pub fn estimate(&self) -> Duration {
        let seconds = |step: &Step| {
            1.0 / COMMANDS_PER_SECOND + step.bounds.volume() as f64 / CELLS_PER_SECOND
        };
        Duration::from_secs_f64(self.all().map(seconds).sum())
    }

    pub fn check_duration(&self) -> Result<()> {
        match self.estimate() {
            estimate if estimate <= LONGEST => Ok(()),
            estimate => Err(failure!(
                Invalid,
                "build-takes-too-long",
                minutes = estimate.as_secs().div_ceil(60),
                commands = self.len(),
                most = LONGEST.as_secs() / 60
            )),
        }
    }
}

/// The action that empties a cell, if it takes one, and the one that gives it its block.
fn actions_for(
    edit: &Edit,
    cell: BlockPos,
    change: Change,
    way: EditDirection,
) -> [Option<Action>; 2] {
    let (from, to) = edit.ends(change, way);
    let (old, new, kept) = (edit.block(from), edit.block(to), edit.structure_of(cell));
    let method = match kept {
        _ if from == to => return [None, None],
        Some(name) if way == EditDirection::Back => Some(Method::Structure(name.to_owned())),
        _ if new.is_bed() => {
            let is_head = new.state("head_piece_bit") == Some("true");
            let facing = new.facing().unwrap_or(Direction::South);
            let to_other = if is_head { facing.opposite() } else { facing };
            let other = edit.get(cell + to_other.step()).filter(|it| it.is_due(way));
            if !other.is_some_and(|it| edit.block(edit.ends(it, way).1).is_bed()) {
                return [None, None];
            }
            is_head.then_some(Method::Bed { to_foot: to_other })
        }
        _ => Some(Method::Fill),
    };
    let must_break = old.is_container();
    // A plant or a torch is gone once its neighbour changes, and then could not be replaced by its name.
    if from == Edit::AIR || !(must_break || old.physics() >= Physics::Attached || new.is_bed()) {
        return [None, method.map(|method| Action { from, to, method, only_clears: false })];
    }
    let only_clears = to != Edit::AIR;
    let clearing = if must_break { Method::Break } else { Method::Fill };
    let placing = |method| Action { from: Edit::AIR, to, method, only_clears: false };
    [
        Some(Action { from, to: Edit::AIR, method: clearing, only_clears }),
        method.filter(|_| only_clears).map(placing),
    ]
}

fn phase(from: &Block, to: &Block) -> Phase {
    match (from.physics(), to.physics()) {
        (_, physics) if physics > Physics::Inert => Phase::Place(physics),
        (Physics::Attached | Physics::Hanging, _) => Phase::Detach,
        (Physics::Loose, _) => Phase::TakeLoose,
        _ if !to.is_air() => Phase::PlaceSolid,
        (Physics::Liquid, _) => Phase::Drain,
        (Physics::Inert, _) => Phase::TakeSolid,
    }
}

/// Boxes that may overlap keep their order, or their counts would not add up.
fn order(phase: Phase, bounds: Bounds) -> (Phase, i32) {
    (phase, if phase.goes_downwards() { -bounds.low.y } else { bounds.low.y })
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
        let noise = steps("box(0,0,0,99,29,99,mix(['stone','glass','dirt','clay','ice','mud']))");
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
                prop_assert!(step.bounds.cells().all(|cell| canvas.block(cell) == Some(steps.block_of(step))));
                let before = placed.len();
                placed.fill(step.bounds, 0);
                prop_assert_eq!(placed.len() - before, u64::from(step.cells));
            }
            prop_assert_eq!(placed.len(), canvas.cells.len());
        }
    }
}

//! Builds on simulated land, judged by what then stands in the world.

use std::{
    collections::{HashSet, VecDeque},
    sync::Mutex,
};

use async_trait::async_trait;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::Map;

use super::*;
use crate::{
    build::{
        design::{Attempt, Design},
        place::{CellState, Edit, EditDirection, Steps},
        site::{Proposal, Scout, Survey, choosing},
    },
    model::{Answer, Axis, Bounds, Column, PlayerName, failure, lock},
    sim::{Landscape, World},
    world::{BlockRuns, queries, sight::Detail},
};

const EXAMPLES: [&str; 3] = [
    include_str!("../../../../examples/builds/cottage.js"),
    include_str!("../../../../examples/builds/lighthouse.js"),
    include_str!("../../../../examples/builds/castle.js"),
];
const HUT: &str = "hollow(0,-1,0,8,3,6,'spruce_planks'); door(4,0,0)";

fn run(program: &str) -> Design {
    Attempt::evaluate(program, Vec::new()).design.unwrap()
}

struct Game {
    world: Mutex<World>,
    /// It reads boxes as an add-on does, which makes a test quicker.
    has_reader: bool,
    /// It refuses the states that came with 1.26.50.
    is_older: bool,
}

#[async_trait]
impl WorldAccess for Game {
    fn dimension(&self) -> Dimension {
        Dimension::Overworld
    }

    async fn read_box(&self, bounds: Bounds) -> Result<BlockRuns> {
        self.has_reader.then_some(()).ok_or_else(|| failure!(NotFound, "addon-absent"))?;
        let (world, mut ids) = (lock(&self.world), indexmap::IndexSet::new());
        let runs =
            bounds.cells().flat_map(|it| [ids.insert_full(world.terrain.get(it)).0, 1]).collect();
        let palette = ids.into_iter().map(|it| (it.to_owned(), Map::new())).collect();
        Ok(BlockRuns { palette, runs, filled: Vec::new() })
    }

    async fn ask(&self, commands: Vec<String>) -> Result<Vec<Answer>> {
        Ok(commands.iter().map(|it| self.run(it)).collect())
    }

    async fn load(&mut self, area: Bounds) -> Result<()> {
        self.run(&format!("tp Sam {}", area.middle()));
        Ok(())
    }

    async fn hold(&mut self, _: Bounds) -> Result<()> {
        Ok(())
    }

    fn report(&mut self, _: Text) {}
}

/// A build that has been placed.
struct Built {
    canvas: Arc<Canvas>,
    base: i32,
    fitting: Fitting,
    edit: Edit,
}

impl Game {
    fn new(seed: Option<u64>, has_reader: bool) -> Self {
        let world = World::new(&["Alex".into(), "Sam".into()], &[]).with_landscape(Landscape(seed));
        Self { world: Mutex::new(world), has_reader, is_older: false }
    }

    fn run(&self, command: &str) -> Answer {
        let is_new =
            command.contains("minecraft:connection") || command.contains("minecraft:corner");
        let command = if self.is_older && is_new { "unknown" } else { command };
        let body = lock(&self.world).run("Alex", command);
        Answer { code: body["statusCode"].as_i64().unwrap(), message: String::new(), body }
    }

    fn id(&self, cell: BlockPos) -> String {
        lock(&self.world).terrain.get(cell).split(' ').next().unwrap().to_owned()
    }

    /// With `chooses`, on the best plot. Otherwise on the nearest, however bad.
    async fn build(&mut self, design: &Design, chooses: bool) -> Built {
        let asker = queries::standpoints_in(&self.run("querytarget Alex"), &Default::default())[0];
        let survey = Survey { player: PlayerName::new("Alex").unwrap(), asker, others: Vec::new() };
        let (bounds, mut scout, mut scene) =
            (design.bounds, Scout::new(asker.cell), Scene::new(Detail::Ids, None));
        let mut plot = survey.plot_clear_of(bounds, &[]);
        if chooses {
            plot = choosing::ranked(self, &mut scout, &survey, bounds, plot, &[]).await.unwrap()[0];
        }
        let area = plot.pose.bounds(bounds);
        let base = choosing::base(self, &mut scout, &mut scene, area).await.unwrap().unwrap();
        let base = choosing::clear_of_door(&scout, design, plot.pose, base);
        plot.pose.shift.y = base - design.resting_layer();
        let canvas = Arc::new(design.canvas.posed(plot.pose));
        let fitting =
            fit(self, &mut scene, &canvas, Some(Footing::Level(base)), canvas.cells.clone())
                .await
                .unwrap();
        let mut whole = Canvas::clone(&canvas);
        whole.overlay(&fitting.blocks);
        let Proposal { mut edit, obstacles, .. } = Proposal::new(&whole, &scene, false);
        assert!(obstacles.cells.is_empty(), "{:?}", obstacles.cells.bounds());
        self.apply(&mut edit, EditDirection::Forward);
        Built { canvas, base, fitting, edit }
    }

    fn apply(&self, edit: &mut Edit, way: EditDirection) {
        let steps = Steps::new(edit, way);
        steps.all().for_each(|it| _ = self.run(&steps.command(it)));
        let holds =
            if way == EditDirection::Forward { CellState::After } else { CellState::Before };
        edit.rewrite(|_, it| Some(it.holding(holds)));
    }

    /// Whether a player gets from here to the land well outside a box, by steps of one block and through no door.
    fn can_walk_away(&self, start: BlockPos, area: Bounds) -> bool {
        let is_free = |cell| ["air", "short_grass", "poppy"].contains(&&*self.id(cell));
        let (mut seen, mut next) = (HashSet::from([start]), VecDeque::from([start]));
        while let Some(feet) = next.pop_front() {
            if !area.widened(5, 99).contains(feet) && self.id(feet.below(1)) == "grass_block" {
                return true;
            }
            for (side, rise) in
                Direction::ALL.into_iter().flat_map(|it| [(it, -1), (it, 0), (it, 1)])
            {
                let to = (feet + side.step()).above(rise);
                let has_headroom =
                    || rise == 0 || is_free(if rise > 0 { feet } else { to }.above(2));
                let has_floor = || !is_free(to.below(1)) && self.id(to.below(1)) != "water";
                if !seen.contains(&to)
                    && is_free(to)
                    && is_free(to.above(1))
                    && has_floor()
                    && has_headroom()
                {
                    seen.insert(to);
                    next.push_back(to);
                }
            }
        }
        false
    }

    /// The first thing that is wrong with a build.
    fn fault(&self, Built { canvas, base, fitting, .. }: &Built) -> Option<String> {
        let (area, landscape) = (canvas.bounds(), lock(&self.world).terrain.landscape);
        let mut spans = std::collections::HashMap::<Column, Bounds>::new();
        for cell in canvas.cells_with(|it| !it.is_crown()) {
            spans
                .entry(cell.column())
                .and_modify(|it| *it = it.joined(Bounds::at(cell)))
                .or_insert(Bounds::at(cell));
        }
        for (column, span) in spans {
            let land = landscape.height(column.x, column.z);
            let is_over_water = landscape.block(column.at(land + 1)) == "water";
            let mut under = column
                .span(land, span.low.y - 1)
                .cells()
                .filter(|_| span.low.y <= *base && !is_over_water);
            if let Some(cell) = under.find(|&it| !Block::parse(&self.id(it)).unwrap().is_solid()) {
                return Some(format!("a floor over {} at {cell}", self.id(cell)));
            }
            let mut unset =
                column.span(*base, span.high.y).cells().filter(|&it| !canvas.cells.contains(it));
            if let Some(cell) =
                unset.find(|&it| self.id(it) != "air" && self.id(it) == landscape.block(it))
            {
                return Some(format!("{} inside at {cell}", self.id(cell)));
            }
        }
        let doors = canvas.cells_with(|it| it.state("upper_block_bit") == Some("false"));
        if let Some(door) = doors.iter().find(|&&it| !self.can_walk_away(it, area)) {
            return Some(format!("no way to the door at {door}: {:?}", fitting.doors));
        }
        let changed: Vec<BlockPos> = lock(&self.world).terrain.changed.keys().copied().collect();
        let is_wild = |cell, id| {
            self.id(cell) == id && !canvas.cells.contains(cell) && landscape.block(cell) == id
        };
        for cell in changed {
            let was = landscape.block(cell);
            if was.contains("oak") || was == "grass_block" {
                let has_log_near =
                    |leaf| Bounds::at(leaf).widened(4, 3).cells().any(|it| is_wild(it, "oak_log"));
                let is_stump = was == "oak_log" && is_wild(cell.below(1), "oak_log");
                let floats = is_wild(cell.above(1), "oak_log")
                    || cell.neighbours().any(|it| {
                        was != "grass_block" && is_wild(it, "oak_leaves") && !has_log_near(it)
                    });
                if is_stump || floats {
                    return Some(format!(
                        "a part of a tree beside the {was} at {cell}: {:?}",
                        cell.neighbours().map(|it| self.id(it)).collect::<Vec<_>>()
                    ));
                }
            }
        }
        None
    }
}

/// Of the 200 terrains, those whose number leaves this remainder by 4, so that they run side by side.
async fn fit_on_terrains(remainder: usize) {
    let (examples, mut random) = (
        EXAMPLES.map(run),
        Xoshiro256PlusPlus::seed_from_u64(
            remainder as u64
                + std::env::var("MCBE_TEST_SEEDS")
                    .map_or(0, |it| it.split(',').next().unwrap().parse().unwrap()),
        ),
    );
    for case in (remainder..200).step_by(4) {
        // The castle takes ten times as long as the others.
        let example = if case % 25 == 0 { 2 } else { usize::from(case % 3 == 0) };
        let (seed, yaw) = (random.random_range(0..1 << 20), random.random_range(0..4) * 90);
        let mut game = Game::new(Some(seed), case % 7 != 1);
        game.run(&format!("tp ~ ~ ~ {yaw}"));
        let mut built = game.build(&examples[example], case % 5 < 3).await;
        assert_eq!(
            game.fault(&built),
            None,
            "case {case}: seed {seed}, yaw {yaw}, example {example}"
        );
        game.apply(&mut built.edit, EditDirection::Back);
        assert!(lock(&game.world).terrain.changed.is_empty(), "case {case}");
    }
}

#[tokio::test]
async fn the_examples_fit_the_first_50_terrains() {
    fit_on_terrains(0).await;
}

#[tokio::test]
async fn the_examples_fit_the_second_50_terrains() {
    fit_on_terrains(1).await;
}

#[tokio::test]
async fn the_examples_fit_the_third_50_terrains() {
    fit_on_terrains(2).await;
}

#[tokio::test]
async fn the_examples_fit_the_last_50_terrains() {
    fit_on_terrains(3).await;
}

async fn built_on(commands: &[&str], program: &str, chooses: bool) -> (Game, Built) {
    let mut game = Game::new(None, false);
    commands.iter().for_each(|it| assert!(game.run(it).succeeded(), "{it}"));
    let built = game.build(&run(program), chooses).await;
    (game, built)
}

#[tokio::test]
async fn on_level_ground_only_a_raised_door_takes_any_work() {
    for program in [
        HUT,
        EXAMPLES[0],
        EXAMPLES[2],
        "sphere(0,0,0,5,'glass',true)",
        "walls(0,0,0,5,0,5,'oak_fence')",
    ] {
        assert!(built_on(&[], program, true).await.1.fitting.blocks.cells.is_empty(), "{program}");
    }
    let (game, built) = built_on(&[], "hollow(0,0,0,4,4,4,'oak_planks'); door(2,1,0)", true).await;
    assert_eq!((built.fitting.work.steps, &*game.id(BlockPos::new(0, 64, 3))), (3, "stone_stairs"));
}

#[tokio::test]
async fn a_plot_is_level_dry_and_free_where_there_is_such_a_one() {
    let slope: Vec<String> =
        (0..6).map(|it| format!("fill {} {} 3 9 {} 30 dirt", it - 3, 64 + it, 64 + it)).collect();
    for bad in [
        slope.iter().map(String::as_str).collect(),
        vec!["fill -30 61 2 30 63 20 water"],
        vec!["fill -6 63 3 6 63 12 farmland"],
    ] {
        let (_, built) = built_on(&bad, HUT, true).await;
        let Bounds { low, high } = built.canvas.bounds();
        assert!(
            built.fitting.blocks.cells.is_empty() && built.fitting.in_the_way.is_empty(),
            "{bad:?}: {low}"
        );
        assert!(low.z > 0 && high.z < 40, "{bad:?}");
    }
}

#[tokio::test]
async fn in_water_it_stands_on_posts_and_a_walk_leads_ashore() {
    let (game, built) = built_on(&["fill -20 59 1 20 63 30 water"], HUT, false).await;
    let under: Vec<String> =
        built.canvas.bounds().slice(Axis::Y, 60).cells().map(|it| game.id(it)).collect();
    assert_eq!(under.iter().filter(|it| it.contains("log")).count(), 9);
    assert!(
        built.base == 64
            && game.can_walk_away(built.fitting.doors[0].cell, Bounds::at(BlockPos::new(0, 64, 4)))
    );
}

#[tokio::test]
async fn a_room_with_no_floor_is_levelled_and_its_gateway_gets_steps() {
    let land = ["fill -20 64 6 20 67 30 dirt", "fill -20 68 11 20 69 30 dirt"];
    let (game, built) =
        built_on(&land, "walls(0,0,0,8,3,8,'stone_bricks'); box(4,0,0,4,1,0,'air')", false).await;
    let room = built.canvas.bounds().widened(-1, 0);
    assert!(room.cells().all(|it| game.id(it) == "air"));
    assert!(room.slice(Axis::Y, built.base - 1).cells().all(|it| game.id(it) != "air"));
    assert!(built.base == 68 && game.can_walk_away(room.low, room));
    assert_eq!(game.id(BlockPos::new(0, 67, 3)), "stone_brick_stairs");
}

#[tokio::test]
async fn a_door_at_the_foot_of_a_bank_or_a_cliff_can_be_reached() {
    let bank: Vec<String> =
        (0..8).map(|it| format!("fill -30 {0} {1} 30 {0} 30 air", 63 - it, 2 + it)).collect();
    for land in [bank.iter().map(String::as_str).collect(), vec!["fill -30 57 3 30 63 30 air"]] {
        let (game, built) = built_on(&land, HUT, false).await;
        assert!(game.can_walk_away(built.fitting.doors[0].cell, built.canvas.bounds()), "{land:?}");
    }
}

#[tokio::test]
async fn a_cellar_is_sunk_in_and_a_cave_keeps_its_roof() {
    let house =
        "hollow(0,-5,0,8,-1,6,'stone_bricks'); walls(0,0,0,8,3,6,'oak_planks'); door(4,0,0)";
    assert_eq!(built_on(&[], house, false).await.1.canvas.bounds().low.y, 59);
    let (game, built) = built_on(&["fill -20 67 -9 20 79 20 stone"], HUT, false).await;
    assert_eq!((built.base, &*game.id([0, 70, 7].into())), (64, "stone"));
}

#[tokio::test]
async fn a_tree_goes_with_its_vines_unless_somebody_has_built_on_it() {
    let tree = [
        "fill 6 64 7 6 68 7 oak_log",
        "fill 4 67 5 8 69 9 oak_leaves keep",
        "fill 9 65 7 9 68 7 vine",
    ];
    let (game, built) = built_on(&tree, HUT, false).await;
    let around = Bounds::between([5, 64, 4].into(), [10, 70, 10].into());
    assert!(built.fitting.work.trees == 1 && around.cells().all(|it| game.id(it) == "air"));

    let (game, built) =
        built_on(&[&tree[..], &["setblock 8 66 7 lantern"]].concat(), HUT, false).await;
    assert_eq!((built.fitting.work.trees, &*game.id([8, 67, 7].into())), (0, "oak_leaves"));
}

#[tokio::test]
async fn an_older_game_gets_every_fence_and_corner_without_the_states_that_it_lacks() {
    let design = run("walls(0,0,0,4,0,4,'oak_fence'); block(0,1,0,'oak_stairs[facing=south]');
        block(0,1,1,'oak_stairs[facing=east]')");
    for is_older in [false, true] {
        let mut game = Game { is_older, ..Game::new(None, false) };
        game.build(&design, false).await;
        let world = lock(&game.world);
        let with = |word| world.terrain.changed.values().filter(|it| it.contains(word)).count();
        assert_eq!([with("fence"), with("stairs")], [16, 2]);
        assert_eq!([with("connection"), with("corner")], if is_older { [0, 0] } else { [16, 1] });
    }
}

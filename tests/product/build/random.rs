//! Two players build, undo, redo, stop and crash at random on hills, and place blocks by hand all along.

use super::*;

type Random = Xoshiro256PlusPlus;

const PLAYERS: [&str; 2] = ["Alex", "Sam"];
/// No program uses one of these, so each that is missing was lost.
const BY_HAND: [&str; 5] =
    ["barrel", "gold_block", "redstone_torch", "bookshelf", "birch_wall_sign"];
const BUILT: [&str; 9] = [
    "stone",
    "air",
    "oak_planks",
    "1*glass|1*clay|1*dirt",
    "torch",
    "water",
    "sand",
    "oak_stairs[facing=east]",
    "oak_leaves",
];

/// The question is the number of its step, a tool and its arguments.
fn obey(request: &Request) -> Reply {
    let (step, tool, arguments): (usize, String, Value) =
        serde_json::from_str(request.last_word()).unwrap();
    if request.results().is_empty() {
        Reply::call(&tool, arguments).whole()
    } else {
        Reply::text(&format!("End {step}."))
    }
}

fn any<T: Copy>(random: &mut Random, all: &[T]) -> T {
    all[random.random_range(0..all.len())]
}

fn any_cell(random: &mut Random) -> [i32; 3] {
    [random.random_range(-6..8), random.random_range(60..69), random.random_range(2..14)]
}

fn any_call(random: &mut Random) -> (&'static str, Value) {
    let mut program =
        any(random, &["", "bed(0,7,0);", "door(0,7,0);", "block(0,7,0,'chest');"]).to_owned();
    for _ in 0..random.random_range(1..4) {
        let [a, b, c, d, e, f] = [0; 6].map(|_| random.random_range(0..7));
        program += &format!("box({a},{b},{c},{d},{e},{f},'{}');", any(random, &BUILT));
    }
    let name = any(random, &["house", "well"]);
    match random.random_range(0..12) {
        9 => (
            "edit_build",
            json!({"name": name, "move": [random.random_range(-3..4), 0, 2], "turn": any(random, &[0, 90])}),
        ),
        10 => ("edit_build", json!({"name": name, "add": program})),
        11 => ("edit_build", json!({"name": name, "remove": true})),
        0 => ("build", json!({"name": name, "program": program})),
        1..=3 => ("build", json!({"name": name, "program": program, "at": any_cell(random)})),
        4 | 5 => ("build", json!({"name": name, "program": program, "replace": true})),
        6 => ("undo_build", json!({"redo": true})),
        _ => ("undo_build", json!({})),
    }
}

struct Play {
    stage: Stage,
    world: World,
    random: Random,
    hand_placed: BTreeMap<[i32; 3], String>,
    /// What has happened, for whoever reads a failure.
    story: String,
}

impl Play {
    fn place_by_hand(&mut self) {
        let ([x, y, z], id) = (any_cell(&mut self.random), any(&mut self.random, &BY_HAND));
        // A player may have been moved far from there.
        self.world.run("Alex", &format!("setblock {x} {y} {z} {id}"));
        self.hand_placed.extend(
            Some(([x, y, z], id.to_owned())).filter(|(cell, id)| self.world.block(*cell) == *id),
        );
    }

    async fn step(&mut self, step: usize) {
        let (player, (tool, arguments)) =
            (any(&mut self.random, &PLAYERS), any_call(&mut self.random));
        let (event, delay) = (self.random.random_range(0..6), self.random.random_range(0..60));
        let (blocks, mut read, mut changed_at) =
            (self.world.changed_blocks(), self.world.line_count(), None);
        let mut has_happened = false;
        self.story += &format!("\n{step}. {player}: {tool} {arguments}");
        self.world.chat(player, &format!("@ai {}", json!([step, tool, arguments])));
        for _ in 0..60_000 {
            let lines = self.world.lines(read);
            let said: String = lines.iter().map(|it| it.text()).collect();
            if said.contains(&format!("End {step}.")) {
                return self.story += &format!("\n   {said}");
            } else if said.contains("AGENT approve or") {
                read += lines.len();
                let id = &said.split_once("Approval ").unwrap().1[..4];
                self.world.chat(
                    "Alex",
                    &format!(
                        "AGENT {} {id}",
                        if said.contains("placed by hand") { "deny" } else { "approve" }
                    ),
                );
            }
            if changed_at.is_none() && self.world.changed_blocks() != blocks {
                changed_at = Some(self.world.command_count());
            }
            if !has_happened
                && changed_at.is_some_and(|it| self.world.command_count() >= it + delay / 8)
            {
                has_happened = true;
                self.story += [" (crash)", " (stop)"].get(event).unwrap_or(&"");
                match event {
                    0 => return self.crash().await,
                    1 => return self.world.chat(player, "AGENT stop"),
                    _ => (0..5).for_each(|_| self.place_by_hand()),
                }
            }
            tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        }
        panic!("step {step} never ended: {}", self.world.screen("Alex"));
    }

    async fn crash(&mut self) {
        self.world.set_paused(true);
        self.stage.restart().await;
        self.world.0.reopen(&self.stage.address).await.unwrap();
        self.world.sees("Alex", "The agent is here").await;
    }
}

async fn play(seed: u64) {
    let limits = json!({"player_tokens_per_day": null, "world_tokens_per_day": null});
    let stage = Stage::new(
        json!({"language": "en", "limits": limits, "permissions": {"default_role": "member"}}),
    )
    .await;
    stage.model.reply_by(obey);
    stage.model.summarise_with(Reply::text("Earlier."));
    let mut options = Options::with_players(&PLAYERS);
    // With no long slope, the ground is where the players build.
    (options.hills, options.commands_per_tick) = (Some(seed * 4), 16);
    let world = World::connect(&stage.address, options).await;
    world.sees("Alex", "The agent is here").await;
    let mut play = Play {
        stage,
        world,
        random: Random::seed_from_u64(seed),
        hand_placed: BTreeMap::new(),
        story: String::new(),
    };
    for step in 0..20 {
        play.place_by_hand();
        play.step(step).await;
        assert!(
            holds_all(&play.world, &play.hand_placed),
            "seed {seed}, step {step}: {}",
            play.story
        );
    }
    // A question waits for a turn that was stopped, and so for its job.
    for player in PLAYERS {
        play.world.types(player, r#"@ai [99,"list",{}]"#, "End 99.").await;
    }
    for player in PLAYERS {
        for step in 100.. {
            play.world
                .types(
                    player,
                    &format!(r#"@ai [{step},"undo_build",{{}}]"#),
                    &format!("End {step}."),
                )
                .await;
            let request =
                play.stage.model.requests().into_iter().rfind(|it| !it.tools().is_empty()).unwrap();
            play.story += &format!("\n{player}: {}", request.results()[0]);
            if request.results()[0].contains("nothing to undo") {
                break;
            }
            assert!(step < 130, "seed {seed}: {:?}", request.results());
        }
    }
    let mut others = play.world.changed_blocks();
    others.retain(|cell, id| play.hand_placed.get(cell) != Some(id));
    assert!(
        others.is_empty() && holds_all(&play.world, &play.hand_placed),
        "seed {seed}: {others:?}\n{}",
        play.story
    );
}

/// In these plays, builds overlap and are cut short. `MCBE_TEST_SEEDS=$(seq -s, 200)` tries others.
#[tokio::test]
async fn no_hand_placed_block_is_lost_and_undoing_all_leaves_only_those() {
    let seeds = std::env::var("MCBE_TEST_SEEDS").unwrap_or("3,11,109".into());
    for seed in seeds.split(',').map(|it| it.parse().unwrap()) {
        play(seed).await;
    }
}

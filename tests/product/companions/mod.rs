//! The companion pack against the real server. Alex is the host, and stands at 0 64 0.

use crate::{addon::pack::Pack, support::*};

const BOT: &str = "AIPlayer1";

struct Scene {
    stage: Stage,
    pack: Pack,
}

impl Scene {
    /// With one bot beside Alex.
    async fn new() -> Self {
        let stage = Stage::new(json!({})).await;
        let pack = Pack::join(&stage, &["Alex", "Sam"], &["--companions"]).await;
        pack.world.types("Alex", "AGENT summon", "AIPlayer1 is here. Talk to it with @bot1.").await;
        Self { stage, pack }
    }

    /// Alex gives an order, which the model answers with these calls.
    async fn starts(&self, bot: &str, calls: &[(&str, Value)]) {
        let asked = self.requests();
        self.stage.model.script([Reply::calls(calls)]);
        self.pack.world.chat("Alex", &format!("{bot} go on"));
        self.stage.model.has_requests(asked + 1).await;
    }

    /// The same, to the end of the turn. Gives the calls' results.
    async fn does(&self, calls: &[(&str, Value)]) -> Vec<String> {
        self.stage.model.script([Reply::calls(calls)]);
        self.pack.world.types("Alex", "@bot1 go on", LAST_WORDS).await;
        let request = self.stage.model.requests().into_iter().rfind(|it| !it.tools().is_empty());
        let results: Vec<_> = request.unwrap().results().into_iter().map(String::from).collect();
        results[results.len() - calls.len()..].to_vec()
    }

    fn requests(&self) -> usize {
        self.stage.model.requests().len()
    }

    fn run(&self, command: &str) {
        self.pack.world.run("Alex", command);
    }

    fn block(&self, cell: [i32; 3]) -> Option<String> {
        self.pack.world.changed_blocks().remove(&cell)
    }

    /// A player's place and items, as the game has them.
    fn look(&self, name: &str) -> Value {
        serde_json::from_str(&self.pack.call("look", json!([name]))).unwrap()
    }

    fn distance(&self, name: &str, [x, z]: [f64; 2]) -> f64 {
        let seen = self.look(name);
        (seen["x"].as_f64().unwrap() - x).hypot(seen["z"].as_f64().unwrap() - z)
    }

    async fn nears(&self, name: &str, place: [f64; 2]) {
        let what = || format!("{name} near {place:?}, but {}", self.look(name));
        eventually(what, || self.distance(name, place) < 3.0).await;
    }

    async fn leaves(&self, name: &str, place: [f64; 2], blocks: f64) {
        let what = || format!("{name} away from {place:?}, but {}", self.look(name));
        eventually(what, || self.distance(name, place) > blocks).await;
    }

    async fn passes(&self, ticks: u64) {
        let now = || self.pack.call("now", json!([])).parse::<u64>().unwrap();
        let end = now() + ticks;
        eventually(|| format!("tick {end}"), || now() >= end).await;
    }
}

fn at(x: i32, y: i32, z: i32) -> Value {
    json!({"x": x, "y": y, "z": z})
}

fn follow_alex() -> (&'static str, Value) {
    ("FollowPlayer", json!({"playerName": "Alex", "state": "on"}))
}

#[tokio::test]
async fn a_bot_walks_round_a_wall_digs_and_places() {
    let scene = Scene::new().await;
    scene.run("fill 5 64 -3 5 66 3 stone");
    scene.run("setblock 12 64 0 oak_log");
    scene.pack.call("give", json!([BOT, "cobblestone", 2]));
    let place = json!({"block": "cobblestone", "x": 10, "y": 64, "z": 2});
    let said = scene.does(&[("MoveTo", at(10, 64, 0))]).await;
    assert!(said[0].contains("oak_log 12 64 0"), "the next round sees what is near: {said:?}");
    let said = scene.does(&[("BreakBlock", at(12, 64, 0)), ("PlaceBlock", place)]).await;
    assert!(scene.distance(BOT, [10.5, 0.5]) < 1.0, "{said:?}");
    assert_eq!(scene.block([12, 64, 0]), None, "{said:?}");
    assert_eq!(scene.block([10, 64, 2]).unwrap(), "cobblestone");
    assert_eq!(scene.look(BOT)["items"]["cobblestone"], 1);
}

#[tokio::test]
async fn what_cannot_be_done_is_explained_and_ends_the_sequence() {
    let scene = Scene::new().await;
    scene.run("fill 8 64 -2 12 67 2 stone");
    scene.run("fill 9 64 -1 11 67 1 air");
    scene.run("setblock 1 64 2 oak_log");
    let said = scene.does(&[("BreakBlock", at(8, 64, 0)), ("BreakBlock", at(1, 64, 2))]).await;
    assert!(said[0].contains("beyond your reach"), "{said:?}");
    assert!(scene.block([8, 64, 0]).is_some() && scene.block([1, 64, 2]).is_some());

    let cases = [
        ("MoveTo", at(10, 64, 0), "No path"),
        ("CollectBlock", json!({"block": "stone", "count": 1}), "without a pickaxe"),
        ("CollectBlock", json!({"block": "oak_log", "count": 2}), "Collected 1 of 2"),
        ("CraftItem", json!({"item": "oak_planks", "count": 8}), "takes 2 oak_log"),
        ("Attack", json!({"entity": "player"}), "never attacked"),
        ("Chat", json!({"message": "hello\n/op Sam"}), "may not run a command"),
    ];
    for (tool, arguments, expected) in cases {
        let said = scene.does(&[(tool, arguments)]).await;
        assert!(said[0].contains(expected), "{tool}: {said:?}");
    }
    assert_eq!(scene.look(BOT)["items"], json!({"oak_log": 1}));
}

#[tokio::test]
async fn a_bot_collects_wood_crafts_a_pickaxe_and_hands_it_over() {
    let scene = Scene::new().await;
    scene.run("fill 12 64 9 12 67 9 oak_log");
    let said = scene
        .does(&[
            ("CollectBlock", json!({"block": "oak_log", "count": 3})),
            ("CraftItem", json!({"item": "oak_planks", "count": 12})),
            ("CraftItem", json!({"item": "stick", "count": 2})),
            ("CraftItem", json!({"item": "crafting_table", "count": 1})),
            ("MoveTo", at(8, 64, 8)),
            ("PlaceBlock", json!({"block": "crafting_table", "x": 8, "y": 64, "z": 10})),
            ("CraftItem", json!({"item": "wooden_pickaxe", "count": 1})),
            ("GiveToPlayer", json!({"playerName": "Alex", "item": "wooden_pickaxe", "count": 1})),
        ])
        .await;
    assert_eq!(scene.look("Alex")["items"], json!({"wooden_pickaxe": 1}), "{said:?}");
    assert_eq!(scene.look(BOT)["items"], json!({"oak_planks": 3, "stick": 2}));
    assert_eq!(scene.pack.world.changed_blocks().values().filter(|it| *it == "oak_log").count(), 1);
}

#[tokio::test]
async fn following_outlasts_death_costs_no_request_and_ends_on_stop() {
    let scene = Scene::new().await;
    scene.passes(100).await;
    assert_eq!(scene.requests(), 0);
    scene.does(&[follow_alex(), ("Chat", json!({"message": "@bot1 are you there?"}))]).await;
    scene.pack.world.sees("Sam", "<AIPlayer1> @bot1 are you there?").await;

    scene.run("tp Alex 0 64 20");
    scene.nears(BOT, [0.0, 20.0]).await;
    scene.pack.call("kill", json!([BOT]));
    scene.leaves(BOT, [0.0, 20.0], 10.0).await;
    scene.nears(BOT, [0.0, 20.0]).await;
    assert_eq!(scene.look(BOT)["health"], 20);

    scene.run("tp Alex 0 64 900");
    scene.leaves(BOT, [0.0, 20.0], 5.0).await;
    scene.pack.world.chat("Alex", "@bot1 stop");
    stands_still(&scene).await;
    assert_eq!(scene.requests(), 2);
}

/// Only for a bot whose goal is too far to reach while this waits.
async fn stands_still(scene: &Scene) {
    for _ in 0..10 {
        let before = scene.look(BOT);
        scene.passes(40).await;
        if scene.look(BOT) == before {
            return;
        }
    }
    panic!("it walks on: {}", scene.look(BOT));
}

#[tokio::test]
async fn stop_ends_a_walk_and_death_fails_one() {
    let scene = Scene::new().await;
    scene.starts("@bot1", &[("MoveTo", at(0, 64, 900))]).await;
    scene.leaves(BOT, [0.0, 0.0], 5.0).await;
    scene.pack.world.chat("Alex", "@bot1 stop");
    stands_still(&scene).await;
    assert_eq!(scene.requests(), 1);

    let stopped = [0.0, scene.look(BOT)["z"].as_f64().unwrap()];
    scene.starts("@bot1", &[("MoveTo", at(0, 64, 900))]).await;
    scene.leaves(BOT, stopped, 5.0).await;
    scene.pack.call("kill", json!([BOT]));
    scene.stage.model.has_requests(3).await;
    assert!(scene.stage.model.requests()[2].results().last().unwrap().contains("You died"));
    scene.nears(BOT, [0.0, 0.0]).await;
}

#[tokio::test]
async fn a_bot_flees_a_zombie_and_then_finishes_its_task() {
    let scene = Scene::new().await;
    scene.run("fill 0 64 28 0 65 28 oak_log");
    scene.pack.call("spawn", json!(["zombie", 0.5, 64, 24.5]));
    scene.starts("@bot1", &[("CollectBlock", json!({"block": "oak_log", "count": 2}))]).await;
    scene.pack.world.sees("Alex", "Running from a zombie").await;
    scene.leaves(BOT, [0.5, 24.5], 28.0).await;
    scene.pack.call("despawn", json!(["zombie"]));
    scene.pack.world.sees("Alex", "Safe again").await;
    scene.pack.world.sees("Alex", LAST_WORDS).await;
    assert_eq!(scene.look(BOT)["items"], json!({"oak_log": 2}));
    assert_eq!(scene.requests(), 2);
}

#[tokio::test]
async fn a_walled_in_zombie_is_ignored_and_a_hunted_one_is_fought() {
    let scene = Scene::new().await;
    scene.run("fill -9 64 5 9 67 5 stone");
    scene.pack.call("spawn", json!(["zombie", 0.5, 64, 7.5]));
    let before = scene.look(BOT);
    scene.passes(100).await;
    assert_eq!(scene.look(BOT), before);
    let said = scene.does(&[("Attack", json!({"entity": "zombie"}))]).await;
    assert!(said[0].contains("dead") && scene.look(BOT)["z"].as_f64() > Some(5.0), "{said:?}");
}

#[tokio::test]
async fn two_bots_work_at_once_and_a_dismissed_one_leaves_its_things() {
    let scene = Scene::new().await;
    let world = &scene.pack.world;
    world.types("Alex", "AGENT summon", "AIPlayer2 is here. Talk to it with @bot2.").await;
    scene.starts("@bot1", &[("MoveTo", at(0, 64, 900))]).await;
    scene.leaves(BOT, [0.0, 0.0], 5.0).await;
    scene.starts("@bot2", &[("MoveTo", at(-15, 64, 0))]).await;
    world.sees("Alex", LAST_WORDS).await;
    scene.nears("AIPlayer2", [-15.0, 0.0]).await;
    scene.leaves(BOT, [0.0, 0.0], scene.distance(BOT, [0.0, 0.0]) + 3.0).await;

    scene.pack.call("give", json!([BOT, "diamond", 70]));
    world.types("Alex", "AGENT dismiss bot1", "AIPlayer1 has left.").await;
    assert!(scene.look(BOT).is_null() && !scene.look("AIPlayer2").is_null());
    assert_eq!(scene.pack.call("total", json!(["diamond"])), "70");
    world.types("Alex", "@bot1 come back", "is not here").await;
}

#[tokio::test]
async fn a_guest_may_move_a_bot_but_not_have_it_dig() {
    let scene = Scene::new().await;
    let world = &scene.pack.world;
    scene.run("setblock 4 64 2 oak_log");
    scene
        .stage
        .model
        .script([Reply::call("MoveTo", at(4, 64, 0)), Reply::call("BreakBlock", at(4, 64, 2))]);
    world.chat("Sam", "@bot1 chop that");
    world.sees("Alex", "BreakBlock").await;
    scene.passes(100).await;
    assert!(scene.distance(BOT, [4.5, 0.5]) < 1.0);
    assert_eq!(scene.block([4, 64, 2]).unwrap(), "oak_log");
}

#[tokio::test]
async fn a_world_without_the_pack_is_told_how_to_get_it() {
    let stage = Stage::new(json!({})).await;
    stage.join(&["Alex"]).await.types("Alex", "AGENT summon", "addon --companions").await;
}

//! One suite of behaviour for every way into a world. Alex is an admin, and Sam a guest.

use mcbe_agent::sim::Options;

use super::rig::{Rented, StandIn, Wrapped};
use crate::support::*;

const HUT: &str = "hollow(0,0,0,6,4,6,mix(['oak_planks','stone_bricks'])); block(3,1,0,'glass')";

#[expect(clippy::large_enum_variant, reason = "a test has one")]
enum Door {
    Wsserver(Stage, World),
    Console(Wrapped),
    Rented(Rented),
}

fn wooded_hills() -> Options {
    let mut options = Options::with_players(&["Alex", "Sam"]);
    options.hills = Some(11);
    options
}

impl Door {
    async fn wsserver() -> Self {
        let stage = Stage::new(json!({})).await;
        let world = World::connect(&stage.address, wooded_hills()).await;
        world.sees("Alex", "查看全部命令").await;
        Self::Wsserver(stage, world)
    }

    async fn console() -> Self {
        let (game, folder) = StandIn::new(wooded_hills(), 5);
        Self::Console(Wrapped::start(game, folder, json!({})).await)
    }

    async fn rented() -> Self {
        Self::Rented(Rented::new(wooded_hills(), 5).await)
    }

    fn stage(&self) -> &Stage {
        let (Self::Wsserver(stage, _)
        | Self::Console(Wrapped { stage, .. })
        | Self::Rented(Rented { stage, .. })) = self;
        stage
    }

    fn world(&self) -> &World {
        match self {
            Self::Wsserver(_, world) => world,
            Self::Console(Wrapped { game, .. }) | Self::Rented(Rented { game, .. }) => &game.world,
        }
    }

    /// Types a chat line, or what stands for it where chat is not heard.
    async fn types(&self, player: &str, line: &str, awaited: &str) -> String {
        match self {
            Self::Wsserver(_, world) => world.types(player, line, awaited).await,
            Self::Console(it) => {
                it.game.slash(player, line.trim_start_matches("@ai "), awaited).await
            }
            Self::Rented(it) => it.game.chat(player, line, awaited).await,
        }
    }

    /// The result of one call that the model makes for Alex.
    async fn result(&self, reply: Reply) -> String {
        self.stage().model.script([reply]);
        self.types("Alex", "@ai go", LAST_WORDS).await;
        self.stage().model.requests().pop().unwrap().results()[0].to_owned()
    }

    async fn restart(&mut self) {
        match self {
            Self::Wsserver(stage, world) => {
                stage.restart().await;
                world.0.reopen(&stage.address).await.unwrap();
                world.sees("Alex", "查看全部命令").await;
            }
            Self::Console(it) => it.restart().await,
            Self::Rented(it) => it.restart().await,
        }
    }
}

async fn chat(door: Door) {
    let model = &door.stage().model;
    model.script([Reply::hanging("第一句 @a 100%  \"好\"。 The sec")]);
    let seen = door.types("Sam", "@ai 你好 @e\\", "第一句 @a 100%").await;
    assert!(!seen.contains("The sec") && !door.world().screen("Alex").contains("第一句"), "{seen}");
    assert!(model.requests()[0].transcript().contains("你好 @e\\"));
    door.types("Sam", "AGENT stop", "Stopped.").await;
    model.all_streams_close().await;

    let long = "Many words here. ".repeat(300);
    model.script([Reply::ending(&format!("{long}The key is {API_KEY}.")).whole()]);
    let seen = door.types("Sam", "@ai more", LAST_WORDS).await;
    assert!(seen.matches("Many words").count() == 300 && !seen.contains(API_KEY), "{seen}");
    door.types("Sam", "AGENT usage", "$").await;
}

async fn gate(door: Door) {
    let (model, world) = (&door.stage().model, door.world());
    for (answer, gifts) in [("AGENT deny", 0), ("AGENT approve", 1)] {
        let skip = world.line_count();
        model.script([Reply::run("give @s apple")]);
        door.types("Sam", "@ai an apple", "Waiting up to").await;
        world.sees_since(skip, "Alex", "/give @s apple").await;
        read_the_request().await;
        door.types("Sam", "AGENT approve", "admin").await;
        assert!(world.ran_by("give").is_empty());
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        door.types("Alex", answer, "Sam").await;
        world.sees_since(skip, "Sam", LAST_WORDS).await;
        assert_eq!(world.ran_by("give"), vec!["Sam"; gifts]);
    }
    door.result(Reply::run("op Sam")).await;
    assert!(world.ran_by("op").is_empty());
    door.types("Alex", "AGENT trust Sam", "Sam").await;
    model.script([Reply::run("give @s bread")]);
    door.types("Sam", "@ai bread", LAST_WORDS).await;
    assert_eq!(world.ran_by("give @s bread"), ["Sam"]);
}

async fn build_and_undo_across_a_restart(mut door: Door) {
    let [x, y, z] = door.world().position("Alex").unwrap().map(|it| it.floor() as i32);
    // It stands where the hut would go.
    door.world().run("Alex", &format!("fill {x} {y} {} {x} {} {} bookshelf", z + 5, y + 9, z + 7));
    let before = door.world().changed_blocks();
    let result = door.result(Reply::call("build", json!({"name": "hut", "program": HUT}))).await;
    let built = door.world().changed_blocks();
    assert!(built.values().filter(|it| *it == "oak_planks").count() > 50, "{result}");
    assert!(before.iter().all(|(cell, block)| built.get(cell) == Some(block)));
    door.result(Reply::call("remember", json!({"fact": "likes spruce"}))).await;
    door.stage().has_stored("likes spruce").await;

    door.restart().await;
    let [x, y, z] = *built.iter().find(|it| it.1 == "glass").unwrap().0;
    door.world().run("Alex", &format!("setblock {x} {y} {z} gold_block"));
    door.types("Alex", "AGENT undo", "Undone: hut").await;
    let mut left = door.world().changed_blocks();
    assert_eq!(left.remove(&[x, y, z]).as_deref(), Some("gold_block"));
    assert_eq!(left, before);
    door.types("Alex", "AGENT memory", "likes spruce").await;
}

async fn sight(door: Door) {
    door.world().run("Alex", "setblock 3 100 3 gold_block");
    let seen =
        door.result(Reply::call("inspect", json!({"from": [0, 98, 0], "to": [5, 102, 5]}))).await;
    assert!(seen.contains("gold_block"), "{seen}");
    let seen = door.result(Reply::call("get_player_snapshot", json!({"target": "Sam"}))).await;
    assert!(seen.contains("40") && seen.contains("south"), "{seen}");
}

macro_rules! cases {
    ($door:ident, $mark:meta) => {
        mod $door {
            cases!($door, $mark: chat, gate, build_and_undo_across_a_restart, sight);
        }
    };
    ($door:ident, $mark:meta: $($case:ident),*) => {$(
        #[tokio::test]
        #[$mark]
        async fn $case() {
            super::$case(super::Door::$door().await).await;
        }
    )*};
}

cases!(wsserver, doc = "It needs only Rust.");
cases!(console, ignore = "needs Node");
cases!(rented, ignore = "needs Node");

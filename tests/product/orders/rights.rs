//! An order acts with its owner's rights, and gets round no gate.

use super::*;

async fn with_a_member() -> (Stage, World) {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam", "Kim"]).await;
    world.types("Alex", "AGENT trust Sam", "trusted").await;
    set_echo(&stage, &world).await;
    (stage, world)
}

/// Returns what Alex was shown.
async fn set_with_a_yes(stage: &Stage, world: &World, player: &str, order: Value) -> String {
    stage.model.script([Reply::call("set_order", order)]);
    let skip = world.line_count();
    world.chat(player, "@ai go");
    let shown = world.sees_since(skip, "Alex", "AGENT approve").await;
    world.types("Alex", "AGENT approve", "Approved").await;
    world.sees_since(skip, player, LAST_WORDS).await;
    shown
}

#[tokio::test]
async fn one_yes_lasts_until_the_owners_role_is_lowered_or_the_agent_paused() {
    let (stage, world) = with_a_member().await;
    let order = json!({"name": "gift", "when": on_word("gift"), "say": "Here", "commands": ["give @s apple"]});
    assert!(set(&stage, &world, "Kim", order.clone()).await.contains("Only trusted"));
    let shown = set_with_a_yes(&stage, &world, "Sam", order).await;
    assert!(
        shown.contains("no further yes")
            && shown.contains(r#"/execute as "{player}" at @s run give @s apple"#),
        "{shown}"
    );

    let gifts_after = async |line: &str, answer: &str| {
        world.types("Alex", line, answer).await;
        world.chat("Kim", "gift");
        if line != "AGENT pause" {
            settle(&world).await;
        }
        world.ran_by("give @s apple").len()
    };
    assert_eq!(gifts_after("AGENT orders", "By Sam").await, 1);
    assert_eq!(gifts_after("AGENT untrust Sam", "guest").await, 1);
    assert_eq!(gifts_after("AGENT orders", "lower role").await, 1);
    assert_eq!(gifts_after("AGENT trust Sam", "trusted").await, 2);
    gifts_after("AGENT pause", "paused").await;
    world.types("Alex", "AGENT orders", "Held while").await;
    assert_eq!(gifts_after("AGENT resume", "again").await, 3);
    assert!(world.screen("Kim").contains("[Sam] Here") && world.ran_by("give") == ["Kim"; 3]);
    world.types("Kim", "AGENT orders cancel gift", "no standing order").await;
    world.types("Sam", "AGENT orders cancel all", "Cancelled: gift (Sam)\n").await;
    settle(&world).await;
}

#[tokio::test]
async fn a_timer_whose_owner_has_left_never_acts_on_the_host() {
    let (stage, world) = with_a_member().await;
    set(
        &stage,
        &world,
        "Sam",
        json!({"name": "mode", "when": {"every": 2}, "say": "Creative!", "commands": ["gamemode creative"]})).await;
    set(
        &stage,
        &world,
        "Sam",
        json!({"name": "day", "when": {"every": 2}, "commands": ["time set day"]}),
    )
    .await;
    has_run(&world, "gamemode", 1).await;
    world.leave("Sam");
    has_run(&world, "time set", world.ran_by("time set").len() + 2).await;
    assert!(world.ran_by("gamemode").iter().all(|it| it == "Sam"));
    // One may have been under way as Sam left.
    assert!(
        world.screen("Alex").matches("Creative!").count() <= world.ran_by("gamemode").len() + 1
    );
}

#[tokio::test]
async fn an_orders_blocks_spare_what_was_made_and_stay_out_of_the_owners_undo() {
    let (stage, world) = with_a_member().await;
    let order = |cell: &str| json!({"name": "lamp", "when": on_word("lamp"), "commands": [format!("setblock {cell} glowstone")]});
    world.run("Alex", "setblock 5 64 5 bookshelf");
    assert!(set(&stage, &world, "Alex", order("5 64 5")).await.contains("bookshelf"));
    set_with_a_yes(&stage, &world, "Alex", order("6 64 6")).await;
    world.chat("Kim", "lamp");
    settle(&world).await;
    assert_eq!(world.block([6, 64, 6]), "glowstone");
    world.types("Alex", "AGENT undo", "nothing to undo").await;
    world.types("Alex", "AGENT undo (orders)", "Undone").await;

    world.run("Alex", "setblock 6 64 6 bookshelf");
    (0..3).for_each(|_| world.chat("Kim", "lamp"));
    world.sees("Alex", "\"lamp\" has stopped").await;
    assert_eq!(world.block([6, 64, 6]), "bookshelf");
}

#[tokio::test]
async fn forget_removes_a_players_orders_and_notes() {
    let (stage, world) = with_a_member().await;
    set(&stage, &world, "Sam", json!({"name": "mine", "when": on_word("ping"), "say": "Pong"}))
        .await;
    stage
        .ask(
            &world,
            "Sam",
            "note",
            [Reply::call("remember", json!({"fact": "The well is dry", "everyone": true}))],
        )
        .await;
    stage.has_stored("The well is dry").await;
    assert!(stage.folder.run(&["forget", "--player", "Sam", "--yes"]).await.0);
    world.chat("Kim", "ping");
    settle(&world).await;
    assert!(!world.screen("Kim").contains("Pong"));
    world.types("Kim", "AGENT memory", "nothing").await;
}

#[tokio::test]
async fn a_members_script_is_shown_for_what_it_can_do_and_cannot_fill_the_chat() {
    let (stage, world) = with_a_member().await;
    let script = "listen({on: 'chat', words: 'noise'}); if (event.player) for (let i = 0; i < 50; i++) say('Boo')";
    let shown = set_with_a_yes(
        &stage,
        &world,
        "Sam",
        json!({"name": "x", "script": script, "commands": ["kill @s"]}),
    )
    .await;
    assert!(shown.contains("on any player, at any time") && !shown.contains("noise"), "{shown}");
    while !world.types("Sam", "AGENT orders", "runs a script").await.contains("noise") {}
    (0..3).for_each(|_| world.chat("Kim", "noise"));
    settle(&world).await;
    world.types("Sam", "AGENT orders", "runs a script").await;
    assert_eq!(world.screen("Sam").matches("[Sam] Boo").count(), 60);
}

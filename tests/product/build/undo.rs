//! Undo and redo.

use super::*;

async fn is_under_way(world: &World) {
    eventually(|| "a block".into(), || !world.changed_blocks().is_empty()).await;
}

/// Kills the server, and opens the same save again.
async fn crash(stage: &mut Stage, world: &mut World) {
    world.set_paused(true);
    stage.restart().await;
    world.0.reopen(&stage.address).await.unwrap();
}

/// Its game is slow, so that a build lasts until the test cuts it short.
async fn slow_world(stage: &Stage) -> World {
    let mut options = Options::with_players(&["Alex"]);
    options.commands_per_tick = 4;
    World::connect(&stage.address, options).await
}

#[tokio::test]
async fn what_was_added_by_hand_stays_and_a_chest_of_ours_drops_its_contents() {
    let (stage, world) = two_players().await;
    result(
        &stage,
        &world,
        "Alex",
        build(&format!("{HUT}; block(1,1,1,'chest'); bed(3,1,1)"), Some([5, 63, 5])),
    )
    .await;
    let added = by_hand(
        &world,
        &["setblock 7 64 9 barrel", "setblock 5 65 7 glass", "setblock 7 63 8 dirt"],
    );
    let whole = world.changed_blocks();
    let said = world.types("Alex", "AGENT undo", "broken open").await;
    assert!(world.changed_blocks() == added && said.contains("left as they were: 2."), "{said}");
    assert_eq!(world.ran_by("setblock 6 64 6 air destroy").len(), 1);
    world.types("Alex", "AGENT redo", "Redone").await;
    assert!(world.changed_blocks() == whole);
}

#[tokio::test]
async fn it_works_the_next_day_and_only_in_its_own_save() {
    let (mut stage, mut world) = two_players().await;
    result(&stage, &world, "Alex", build("box(0,0,0,2,2,2,'glass')", Some([5, 62, 5]))).await;
    stage.restart().await;
    let other = stage.join(&["Alex"]).await;
    by_hand(&other, &["fill 5 62 5 7 64 7 glass"]);
    other.types("Alex", "AGENT undo", "nothing to").await;
    assert_eq!(count(&other, "glass"), 27);
    drop(other);

    world.0.reopen(&stage.address).await.unwrap();
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks().is_empty());
}

#[tokio::test]
async fn builds_of_two_players_on_one_ground_are_undone_in_any_order() {
    let (stage, world) = two_players().await;
    result(&stage, &world, "Sam", build("box(0,0,0,3,1,3,'glass')", Some([20, 63, 5]))).await;
    let request = asks(&stage, &world, build("box(0,0,0,3,1,3,'clay')", Some([22, 63, 5]))).await;
    assert!(request.contains("Built there: it (Sam)"), "{request}");
    world.types("Alex", "AGENT approve", LAST_WORDS).await;
    world.types("Sam", "AGENT undo Alex", "Only the host").await;
    world.types("Alex", "AGENT undo sam", "left as they were: 16.").await;
    assert_eq!([count(&world, "glass"), count(&world, "clay")], [0, 32]);
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks().is_empty());
    world.types("Sam", "AGENT redo", "Redone").await;
    assert_eq!(count(&world, "glass"), 32);

    // A wall that both want needs no yes, and stays for as long as one of them does.
    result(&stage, &world, "Alex", build("box(0,0,0,3,1,3,'glass')", Some([23, 63, 5]))).await;
    world.types("Sam", "AGENT undo", "Undone").await;
    assert_eq!(count(&world, "glass"), 32);
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks().is_empty());
}

#[tokio::test]
async fn a_clone_that_a_crash_follows_at_once_is_undone() {
    let mut stage = Stage::new(json!({"language": "en"})).await;
    let mut world = slow_world(&stage).await;
    let source = by_hand(&world, &["fill 5 64 5 8 64 5 glass"]);
    world.types("Alex", "cmd clone 5 64 5 8 64 5 5 64 9", "AGENT approve or").await;
    read_the_request().await;
    world.chat("Alex", "AGENT approve");
    world.until(|| world.changed_blocks().len() == 8).await;
    crash(&mut stage, &mut world).await;
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks() == source);
}

#[tokio::test]
async fn it_is_25_deep_covers_commands_and_leaves_no_more_in_the_save() {
    let (_stage, world) = two_players().await;
    by_hand(&world, &["fill 0 64 3 26 64 3 standing_sign"]);
    world.types("Alex", "AGENT approve always", "at once").await;
    for step in 0..27 {
        world.types("Alex", &format!("cmd fill ~{step} ~ ~3 ~{step} ~1 ~3 stone"), "filled").await;
    }
    world.types("Alex", "cmd setblock ~ ~ ~3 stone", "failed").await;
    assert_eq!(structures(&world), 25);
    for _ in 0..25 {
        world.types("Alex", "AGENT undo", "Undone").await;
    }
    world.types("Alex", "AGENT undo", "nothing to").await;
    assert_eq!(
        [count(&world, "stone"), count(&world, "standing_sign"), structures(&world)],
        [4, 25, 0]
    );
}

#[tokio::test]
async fn a_stopped_build_is_counted_tidied_up_and_undoable() {
    let stage = Stage::new(json!({"queue": {"llm_worker_count": 1}})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    stage.model.script([build(NOISE, Some([300, 64, 300]))]);
    world.chat("Alex", "@ai go");
    is_under_way(&world).await;
    world.set_paused(true);
    world.chat("Sam", "@ai hi");
    stage.model.has_requests(2).await;
    world.chat("Alex", "AGENT stop");
    world.set_paused(false);
    world.sees("Alex", "Stopped. AGENT undo").await;
    assert!(!world.ran_by("titleraw Alex actionbar").is_empty());
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks().is_empty());
    eventually(
        || "no ticking area".into(),
        || world.run("Alex", "tickingarea list") == "0 ticking areas",
    )
    .await;
}

#[tokio::test]
async fn a_build_and_an_undo_that_a_crash_cuts_short_are_told_and_can_be_finished() {
    let mut stage = Stage::new(json!({"language": "en"})).await;
    let mut world = slow_world(&stage).await;
    stage
        .model
        .script([build("box(0,0,0,14,9,19,mix(['stone','glass','clay']))", Some([300, 64, 300]))]);
    world.chat("Alex", "@ai go");
    is_under_way(&world).await;
    world.set_paused(true);
    stage.restart().await;
    let other = slow_world(&stage).await;
    other.until(|| other.commands().iter().any(|it| it.contains("tickingarea remove"))).await;
    other.types("Alex", "AGENT undo", "nothing to").await;
    crash(&mut stage, &mut world).await;
    assert!(world.changed_blocks().len() < 3000);
    world.sees("Alex", "Alex's it was cut short").await;
    assert_eq!(world.run("Alex", "tickingarea list"), "0 ticking areas");
    world.types("Alex", "AGENT redo", "Redone").await;
    let whole = world.changed_blocks();
    assert_eq!(whole.len(), 3000);

    world.chat("Alex", "AGENT undo");
    eventually(|| "the undo".into(), || world.changed_blocks().len() < 3000).await;
    crash(&mut stage, &mut world).await;
    world.sees("Alex", "was cut short").await;
    world.types("Alex", "AGENT redo", "Redone").await;
    assert!(world.changed_blocks() == whole);
}

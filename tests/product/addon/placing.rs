//! Builds that the add-on places.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// 2,016 blocks of 40 kinds, in which nothing repeats, and a bed.
const DETAILED: &str = "
const ids = ['oak', 'spruce', 'birch', 'jungle', 'acacia'].flatMap((wood) => [
    '_planks', '_log[axis=x]', '_slab[type=top]', '_fence', '_stairs[facing=east]', '_stairs[facing=north,half=top]', '_wood', '_leaves',
].map((it) => wood + it));
for (let x = 0; x < 18; x += 2) for (let y = 0; y < 8; y++) for (let z = 0; z < 14; z++)
    box(x, y, z, x + 1, y, z, ids[Math.floor(random(ids.length))]);
bed(3, 8, 3);";
const CELLS: usize = 2018;

fn detailed() -> Reply {
    Reply::call("build", json!({"program": DETAILED, "at": [-25, 64, 5]}))
}

/// Returns the result, and the commands of the whole turn.
async fn build(stage: &Stage, world: &World) -> (String, usize) {
    let before = world.command_count();
    let said = stage.ask(world, "Alex", "go", [detailed()]).await.results()[0].to_owned();
    (said, world.command_count() - before)
}

async fn by_commands() -> (BTreeMap<[i32; 3], String>, usize) {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex"]).await;
    let (_, commands) = build(&stage, &world).await;
    (world.changed_blocks(), commands)
}

fn placed(pack: &Pack) -> usize {
    pack.call("placed", json!([])).parse().unwrap()
}

async fn with_addon(settings: Value) -> (Stage, Pack) {
    let stage = Stage::new(settings).await;
    let pack = Pack::join(&stage, &["Alex"], &[]).await;
    (stage, pack)
}

#[tokio::test]
async fn a_detailed_build_takes_a_tenth_of_the_commands_and_several_ticks() {
    let ((stage, pack), (wanted, fills)) = (with_addon(json!({})).await, by_commands().await);
    let (said, _) = build(&stage, &pack.world).await;
    assert!(said.contains("2018 blocks placed") && pack.world.changed_blocks() == wanted, "{said}");
    // How often it is polled, and a part is repeated, depends on this machine's speed.
    let commands = pack.world.commands();
    let commands = BTreeSet::from_iter(commands.iter().filter(|it| !it.contains("ailink"))).len();
    assert!(commands * 13 < fills, "{commands} {fills}");
    let most: usize = pack.call("mostInATick", json!([])).parse().unwrap();
    assert!(placed(&pack) == CELLS - 2 && most <= 1024);

    pack.world.types("Alex", "AGENT undo", "Undone").await;
    assert!(pack.world.changed_blocks().is_empty() && placed(&pack) > 3900);
}

#[tokio::test]
async fn a_block_placed_while_the_addon_works_stays_and_is_counted() {
    let ((stage, pack), (mut wanted, _)) = (with_addon(json!({})).await, by_commands().await);
    pack.call("interrupt", json!(["setblock -20 69 9 chest", "setblock -9 71 18 gold_block"]));
    let (said, _) = build(&stage, &pack.world).await;
    let theirs =
        BTreeMap::from([([-20, 69, 9], "chest".into()), ([-9, 71, 18], "gold_block".into())]);
    wanted.extend(theirs.clone());
    assert!(
        said.contains("2016 blocks placed") && said.contains("left as they were: 2."),
        "{said}"
    );
    assert!(pack.world.changed_blocks() == wanted);
    pack.world.types("Alex", "AGENT undo", "Undone").await;
    assert_eq!(pack.world.changed_blocks(), theirs);
}

#[tokio::test]
async fn commands_place_what_an_older_or_a_failing_addon_does_not() {
    let (wanted, _) = by_commands().await;
    // The masking of this secret spoils every call.
    let masking = json!({"auth": {"default_password": "spruce_planks"}});
    for (settings, call, is_used) in [
        (json!({}), Some(("age", json!([]))), false),
        (json!({}), Some(("forget", json!(["minecraft:birch_log"]))), true),
        (masking, None, false),
    ] {
        let (stage, pack) = with_addon(settings).await;
        call.into_iter().for_each(|(name, arguments)| _ = pack.call(name, arguments));
        // The server learns what the pack is from its next poll.
        results(&stage, &pack, "Alex", &[("get_look_block", json!({}))]).await;
        let (said, _) = build(&stage, &pack.world).await;
        assert!(
            said.contains("2018 blocks placed") && pack.world.changed_blocks() == wanted,
            "{said}"
        );
        assert_eq!(placed(&pack) > 0, is_used);
        let calls = pack.world.commands().into_iter().filter(|it| it.contains("place_blocks"));
        assert!(is_used || BTreeSet::from_iter(calls).len() <= 3);
    }
}

#[tokio::test]
async fn a_call_whose_answer_is_late_is_not_sent_again_and_is_undone() {
    let (stage, pack) =
        with_addon(json!({"language": "en", "agent": {"run_command_timeout": 2}})).await;
    pack.world.pause_before("place_blocks");
    stage.model.script([detailed()]);
    pack.world.chat("Alex", "@ai go");
    stage.model.has_requests(2).await;
    let said = stage.model.requests()[1].results()[0].to_owned();
    assert!(said.contains("0 of 2018 blocks placed"), "{said}");

    // The undo is asked for while the call still waits in the game.
    pack.world.chat("Alex", "AGENT undo");
    pack.world.set_paused(false);
    pack.world.sees("Alex", "Undone").await;
    results(&stage, &pack, "Alex", &[("get_look_block", json!({}))]).await;
    assert!(placed(&pack) > 0 && pack.world.changed_blocks().is_empty());
}

#[tokio::test]
async fn whoever_walks_into_what_the_addon_places_is_moved() {
    let (stage, pack) = with_addon(json!({"language": "en"})).await;
    pack.call("interrupt", json!(["tp Alex -19.5 64 9.5"]));
    build(&stage, &pack.world).await;
    let [x, y, z] = pack.world.position("Alex").unwrap().map(|it| it.floor() as i32);
    assert!(
        pack.world.block([x, y, z]) == "air" && pack.world.screen("Alex").contains("in the way")
    );
}

#[tokio::test]
async fn a_build_over_a_faulty_bridge_is_stopped_and_undone() {
    let (stage, pack) = with_addon(json!({"language": "en"})).await;
    let program = DETAILED.replace("y < 8", "y < 32").replace("bed(3, 8, 3);", "");
    stage.model.script([Reply::call("build", json!({"program": program, "at": [5, 64, 5]}))]);
    pack.is_faulty.store(true, Ordering::Relaxed);
    pack.world.chat("Alex", "@ai go");
    eventually(|| "a block".into(), || placed(&pack) > 0).await;
    pack.is_faulty.store(false, Ordering::Relaxed);
    pack.world.types("Alex", "AGENT stop", "of 8064 blocks placed").await;
    pack.world.types("Alex", "AGENT undo", "Undone").await;
    assert!(pack.world.changed_blocks().is_empty() && placed(&pack) < 2 * 8064);
}

#[tokio::test]
async fn the_trial_of_a_game_tries_the_addon_too() {
    let (stage, pack) = with_addon(json!({})).await;
    let report = stage.call("POST /game-trial", json!({})).await.1["report"].to_string();
    assert_eq!(report.matches("✓ The add-on").count(), 2, "{report}");
    assert!(pack.world.changed_blocks().is_empty());
}

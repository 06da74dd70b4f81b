//! What `inspect` tells.

use super::*;

async fn inspect(stage: &Stage, world: &World, player: &str, arguments: Value) -> String {
    result(stage, world, player, Reply::call("inspect", arguments)).await
}

#[tokio::test]
async fn it_names_what_is_whose_the_water_and_a_hole_in_a_roof() {
    let (stage, world) = two_players().await;
    let well = json!({"name": "well", "program": "box(0,0,0,1,0,1,'cauldron')", "at": [-9, 64, 9]});
    result(&stage, &world, "Alex", Reply::call("build", well)).await;
    by_hand(
        &world,
        &[
            "fill 3 64 3 9 68 9 birch_planks hollow",
            "setblock 5 68 6 air",
            "fill -8 63 -8 -5 63 -6 water",
        ],
    );
    let before = world.changed_blocks();
    let said = inspect(&stage, &world, "Alex", json!({})).await;
    for words in [
        "\"well\" of Alex, from -9 64 9 to -8 64 10: cauldron ×4",
        "by hand, from 3 64 3 to 9 68 9: birch_planks ×169. Its top has gaps at 5 68 6.",
        "from -8 63 -8 to -5 63 -6: water ×12",
        "63 63 63 63 63 63 63 68b 68b 68b 63",
        "facing south",
    ] {
        assert!(said.contains(words), "{words} in {said}");
    }
    assert!(world.changed_blocks() == before);
}

#[tokio::test]
async fn any_box_takes_few_words_and_a_bounded_look() {
    let stage = Stage::new(json!({})).await;
    let world = wooded_slope(&stage).await;
    let ids = ["bookshelf", "polished_blackstone_bricks", "light_blue_glazed_terracotta"];
    for (step, id) in (0..100).zip(ids.iter().cycle()) {
        world.run(
            "Alex",
            &format!("setblock {} 100 {} {id}", step % 10 * 6 - 30, step / 10 * 6 - 30),
        );
    }
    for (from, to) in
        [([-30, 90, -30], [30, 101, 30]), ([-9e9 as i32, -999, -1000], [9e9 as i32, 999, 1000])]
    {
        let before = world.command_count();
        let said = inspect(&stage, &world, "Alex", json!({"from": from, "to": to})).await;
        assert!(
            said.contains("The y of the top block") && said.len() < 2800,
            "{} bytes: {said}",
            said.len()
        );
        assert!(world.command_count() - before < 12_000, "{}", world.command_count() - before);
    }
    let said =
        inspect(&stage, &world, "Alex", json!({"from": [0, 400, 0], "to": [1, 500, 1]})).await;
    assert!(said.contains("y=-64 to y=319"), "{said}");
}

#[tokio::test]
async fn a_guest_sees_only_what_is_near() {
    let stage = Stage::new(json!({})).await;
    let world = stage.join(&["Alex", "Sam"]).await;
    for (name, at) in [("vault", [-60, 64, 0]), ("stall", [45, 64, 0])] {
        let call = json!({"name": name, "program": "block(0,0,0,'chest')", "at": at});
        result(&stage, &world, "Alex", Reply::call("build", call)).await;
    }
    assert!(inspect(&stage, &world, "Sam", json!({})).await.contains("chest ×1"));
    let said =
        inspect(&stage, &world, "Sam", json!({"from": [-70, 60, -5], "to": [50, 70, 5]})).await;
    assert!(said.contains("only within 32"), "{said}");
    assert!(!world.types("Sam", "AGENT builds", "stall").await.contains("vault"));
}

//! What players made, and the players themselves, come to no harm.

use super::*;

const CUBE: &str = "box(0,0,0,4,4,4,'stone_bricks')";
const SHED: [&str; 2] = ["fill -2 64 5 2 67 9 birch_planks hollow", "setblock 0 65 7 chest"];

fn is_free(world: &World, player: &str) -> bool {
    let [x, y, z] = world.position(player).unwrap().map(|it| it.floor() as i32);
    [y, y + 1].iter().all(|&y| world.block([x, y, z]) == "air")
        && world.block([x, y - 1, z]) != "air"
}

#[tokio::test]
async fn with_no_place_a_build_goes_round_a_house_a_log_cabin_and_a_field() {
    for made in
        [&SHED[..], &["fill -2 64 5 2 66 9 oak_log hollow"], &["fill -3 63 4 3 63 9 farmland"]]
    {
        let (stage, world) = two_players().await;
        let theirs = by_hand(&world, made);
        let said = result(&stage, &world, "Alex", build(CUBE, None)).await;
        assert!(holds_all(&world, &theirs) && count(&world, "stone_bricks") == 125, "{said}");
        let is_over_theirs = |[x, _, z]: [i32; 3]| theirs.keys().any(|it| it[0] == x && it[2] == z);
        assert!(
            !world
                .changed_blocks()
                .iter()
                .any(|(&cell, id)| id == "stone_bricks" && is_over_theirs(cell))
        );
    }
}

#[tokio::test]
async fn hills_trees_plants_and_ponds_are_built_over_unasked_and_come_back() {
    let stage = Stage::new(json!({})).await;
    let mut options = Options::with_players(&["Alex"]);
    options.hills = Some(28);
    let world = World::connect(&stage.address, options).await;
    let cells =
        || (2..30).flat_map(|x| (57..69).flat_map(move |y| (2..30).map(move |z| [x, y, z])));
    let ids: Vec<String> = cells().map(|it| world.block(it)).collect();
    assert!(
        ["oak_log", "oak_leaves", "poppy", "water", "stone"]
            .iter()
            .all(|id| ids.iter().any(|it| it == id))
    );
    let said =
        result(&stage, &world, "Alex", build("box(0,0,0,27,11,27,'glass')", Some([2, 57, 2])))
            .await;
    assert!(cells().all(|it| world.block(it) == "glass"), "{said}");
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(world.changed_blocks().is_empty());
}

#[tokio::test]
async fn with_a_place_it_says_what_is_in_the_way_and_needs_a_fresh_yes() {
    let (stage, world) = two_players().await;
    let theirs =
        by_hand(&world, &[SHED[0], SHED[1], "setblock 1 65 7 wall_sign [\"facing_direction\"=3]"]);
    ["tp Sam 5 64 7", "tp Alex 0 64 -20"].iter().for_each(|it| _ = world.run("Alex", it));
    world.types("Alex", "AGENT approve always", "at once").await;

    let request = asks(&stage, &world, build(CUBE, Some([-2, 64, 5]))).await;
    assert!(
        ["84 blocks that somebody made", "birch_planks ×82", "may be Sam's"]
            .iter()
            .all(|it| request.contains(it)),
        "{request}"
    );
    world.types("Alex", "AGENT deny", LAST_WORDS).await;
    assert!(stage.model.requests().pop().unwrap().results()[0].contains("birch_planks"));
    assert!(world.changed_blocks() == theirs);

    asks(&stage, &world, build(CUBE, Some([-2, 64, 5]))).await;
    let meanwhile = by_hand(&world, &["setblock 0 68 7 gold_block"]);
    let said = world.types("Alex", "AGENT approve", LAST_WORDS).await;
    assert!(said.contains("123 blocks placed") && said.contains("left as they were: 2."), "{said}");
    assert!(world.block([0, 65, 7]) == "chest" && holds_all(&world, &meanwhile));
    assert_eq!(structures(&world), 1);

    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(holds_all(&world, &theirs) && holds_all(&world, &meanwhile));
    assert_eq!((world.ran_by("structure load").len(), structures(&world)), (1, 0));
}

#[tokio::test]
async fn a_new_version_keeps_the_furniture_and_replaces_the_build_of_its_name() {
    let (stage, world) = two_players().await;
    let named = |name: &str, program: &str, at: Option<[i32; 3]>| {
        Reply::call(
            "build",
            json!({"name": name, "program": program, "at": at, "replace": at.is_none()}),
        )
    };
    result(
        &stage,
        &world,
        "Alex",
        named("House", "hollow(0,0,0,4,4,4,'oak_planks')", Some([5, 63, 5])),
    )
    .await;
    result(&stage, &world, "Alex", named("well", "block(0,0,0,'cauldron')", Some([20, 64, 5])))
        .await;
    let furniture = by_hand(
        &world,
        &["setblock 7 64 7 barrel", "setblock 6 64 6 stone", "setblock 5 65 7 glass"],
    );

    let said =
        result(&stage, &world, "Alex", named("house", "box(0,1,0,4,2,4,'bookshelf')", None)).await;
    assert!(said.contains("left as they were: 3.") && holds_all(&world, &furniture), "{said}");
    assert_eq!(["oak_planks", "bookshelf", "cauldron"].map(|it| count(&world, it)), [0, 47, 1]);
    assert_eq!(world.block([7, 63, 7]), "grass_block");

    let said = result(&stage, &world, "Alex", named("tower", "block(0,0,0,'clay')", None)).await;
    assert!(said.contains("nothing was replaced") && count(&world, "bookshelf") == 47, "{said}");
}

#[tokio::test]
async fn whoever_stands_in_a_build_an_undo_or_a_redo_is_moved_and_told() {
    let (stage, world) = two_players().await;
    asks(&stage, &world, build("box(0,0,0,4,8,4,'stone'); block(0,0,0,'tnt')", Some([-2, 64, -2])))
        .await;
    world.run("Sam", "tp 1.5 64 1.5");
    let said = world.types("Alex", "AGENT approve", LAST_WORDS).await;
    assert!(said.contains("Alex was in the way") && said.contains("Sam was in the way"), "{said}");
    assert!(count(&world, "stone") == 224 && is_free(&world, "Alex") && is_free(&world, "Sam"));
    world.sees("Sam", "Alex").await;

    for (step, place) in [("undo", "0.5 73 0.5"), ("redo", "0.5 64 0.5")] {
        world.run("Sam", &format!("tp {place}"));
        world.types("Alex", &format!("AGENT {step}"), "done: it").await;
        assert!(is_free(&world, "Sam"), "{step}");
    }
    result(&stage, &world, "Alex", build("box(0,0,0,4,3,4,'air')", Some([20, 60, 20]))).await;
    world.run("Sam", "tp 22.5 60 22.5");
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(is_free(&world, "Sam"));
}

#[tokio::test]
async fn nothing_is_placed_on_a_player_who_cannot_be_moved() {
    let stage = Stage::new(json!({})).await;
    let world = world_that_refuses(&stage, "tp").await;
    let said = result(&stage, &world, "Alex", build(CUBE, Some([-2, 64, -2]))).await;
    assert!(said.contains("no safe ground") && world.changed_blocks().is_empty(), "{said}");
    world.types("Alex", "AGENT undo", "nothing to").await;
}

#[tokio::test]
async fn a_models_fill_over_a_house_warns_and_its_undo_brings_back_the_chest() {
    let (stage, world) = two_players().await;
    let theirs = by_hand(&world, &SHED);
    world.types("Alex", "AGENT approve always", "at once").await;
    result(&stage, &world, "Alex", Reply::run("fill -5 63 3 5 70 12 sand replace grass_block"))
        .await;
    let request = asks(&stage, &world, Reply::run("fill -5 64 3 5 70 12 air")).await;
    assert!(request.contains("chest ×1"), "{request}");
    world.types("Alex", "AGENT approve", LAST_WORDS).await;
    assert_eq!(count(&world, "chest"), 0);

    let since = by_hand(&world, &["setblock 4 64 4 gold_block"]);
    world.types("Alex", "AGENT undo", "Undone").await;
    assert!(holds_all(&world, &theirs) && holds_all(&world, &since));
    assert_eq!(world.ran_by("structure load").len(), 1);

    let request = asks(&stage, &world, Reply::run("execute at @a run setblock ~ ~-1 ~ air")).await;
    assert!(request.contains("cannot be undone"), "{request}");
    world.types("Alex", "AGENT deny", LAST_WORDS).await;

    world.types("Alex", "cmd fill ~-1 ~ ~-1 ~1 ~2 ~1 glass", "Alex was in the way").await;
    assert!(is_free(&world, "Alex"));
    let lines = json!({"commands": ["tp @s 200 64 200", "fill ~-2 ~ ~-2 ~2 ~2 ~2 stone"]});
    asks(&stage, &world, Reply::call("run_minecraft_commands", lines)).await;
    world.types("Alex", "AGENT approve", "Alex was in the way").await;
    assert!(is_free(&world, "Alex"));
}

#[tokio::test]
async fn the_stump_of_a_tree_that_a_build_has_cut_is_still_natures() {
    let (stage, world) = two_players().await;
    by_hand(&world, &["fill 10 64 10 10 69 10 oak_log", "fill 9 68 9 11 70 11 oak_leaves keep"]);
    for program in ["box(0,2,0,4,2,4,'glass')", "box(0,0,0,4,2,4,'glass')"] {
        let deck = json!({"program": program, "at": [8, 64, 8], "replace": true});
        result(&stage, &world, "Alex", Reply::call("build", deck)).await;
    }
    assert_eq!(count(&world, "glass"), 75);
}

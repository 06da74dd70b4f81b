//! Builds on land that is not flat.

use super::*;

const CABIN: &str = "hollow(0,-1,0,8,3,6,'spruce_planks'); door(4,0,0)";
const RIVER: &str = "fill -40 60 6 40 63 17 water";

#[tokio::test]
async fn two_builds_of_one_reply_fit_a_wooded_slope_and_are_undone_exactly() {
    let stage = Stage::new(json!({})).await;
    let world = wooded_slope(&stage).await;
    let cabin = |name| ("build", json!({"name": name, "program": CABIN}));
    let request = stage.ask(&world, "Alex", "go", [Reply::calls(&[cabin("a"), cabin("b")])]).await;
    for said in request.results() {
        let words = ["0 failed", "foundation:", "Trees felled:", "opens to the north"];
        assert!(words.iter().all(|it| said.contains(it)) && !said.contains("left as"), "{said}");
    }
    assert_eq!(count(&world, "spruce_planks"), 2 * (9 * 5 * 7 - 7 * 3 * 5 - 2));
    assert!(cells_of(&world, "spruce_planks").iter().all(|&[x, y, z]| {
        world.block([x, y - 1, z]) != "air" || world.block([x, y - 4, z]) == "spruce_planks"
    }));
    for _ in 0..2 {
        world.types("Alex", "AGENT undo", "Undone").await;
    }
    assert!(world.changed_blocks().is_empty());
}

#[tokio::test]
async fn what_is_not_to_be_fitted_stands_as_written() {
    let stage = Stage::new(json!({})).await;
    let world = wooded_slope(&stage).await;
    let slab = "box(0,0,0,11,0,11,'glass')";
    for call in [json!({"program": slab, "fit": false}), json!({"program": slab, "at": [5, 90, 5]})]
    {
        result(&stage, &world, "Alex", Reply::call("build", call)).await;
        assert_eq!((count(&world, "glass"), world.changed_blocks().len()), (144, 144));
        world.types("Alex", "AGENT undo", "Undone").await;
    }
}

#[tokio::test]
async fn a_road_follows_the_land_under_trees_and_is_no_ground_for_its_next_version() {
    let stage = Stage::new(json!({})).await;
    let world = wooded_slope(&stage).await;
    world.run("Alex", "tp ~ ~ ~ 90");
    let road = |id| {
        format!("for (z = 0; z < 30; z++) for (x of [0, 1]) block(x, ground(x, z), z, '{id}')")
    };
    result(&stage, &world, "Alex", build(&road("glass"), None)).await;
    let cells = cells_of(&world, "glass");
    let is_on_land =
        |&[x, y, z]: &[i32; 3]| ["grass_block", "water"].contains(&&*world.block([x, y - 1, z]));
    assert!(cells.len() == 60 && cells.iter().all(|it| is_on_land(it) && it[0] < 0), "{cells:?}");
    let again = json!({"program": road("clay"), "replace": true});
    result(&stage, &world, "Alex", Reply::call("build", again)).await;
    assert_eq!(cells_of(&world, "clay"), cells);
}

#[tokio::test]
async fn a_path_in_the_worlds_axes_passes_under_eaves() {
    let (stage, world) = two_players().await;
    by_hand(
        &world,
        &[
            "fill 700 64 0 703 65 0 dirt",
            "fill 5 68 0 6 68 0 oak_planks",
            "fill 7 64 0 9 65 0 dirt",
        ],
    );
    let path = "for (x = 4; x < 9; x++) block(x, ground(x, 0), 0, 'glass')";
    result(&stage, &world, "Alex", build(path, Some([0, 0, 0]))).await;
    assert_eq!(
        cells_of(&world, "glass"),
        [[4, 64, 0], [5, 64, 0], [6, 64, 0], [7, 66, 0], [8, 66, 0]]
    );
}

#[tokio::test]
async fn a_bridge_ends_on_both_banks_whether_or_not_its_program_looks_for_them() {
    let seeking = "let a = 0; while (!isWater(0, a)) a++; let b = a; while (isWater(0, b)) b++;
        box(-1, ground(0, b), a - 2, 1, ground(0, b), b + 1, 'oak_planks')";
    for program in [seeking, "box(0,0,0,2,0,6,'oak_planks')", "box(0,0,0,6,0,2,'oak_planks')"] {
        let (stage, world) = two_players().await;
        let river = by_hand(&world, &[RIVER]);
        let said = result(
            &stage,
            &world,
            "Alex",
            Reply::call("build", json!({"name": "bridge", "program": program})),
        )
        .await;
        assert!(
            said.contains("from -1 64 4 to 1 64 19") && count(&world, "oak_planks") == 48,
            "{said}"
        );
        assert!(cells_of(&world, "stripped_spruce_log").iter().any(|it| it[1] == 60), "{said}");
        world.types("Alex", "AGENT undo", "Undone").await;
        assert!(world.changed_blocks() == river);
    }
}

#[tokio::test]
async fn a_bridge_has_steps_down_to_the_lower_bank_and_the_next_one_lies_beside_it() {
    let (stage, world) = two_players().await;
    world.run("Alex", "tp 0 64 -6");
    by_hand(&world, &[RIVER, "fill -40 64 18 40 66 30 dirt"]);
    for _ in 0..2 {
        let bridge =
            json!({"name": "bridge over the river", "program": "box(0,0,0,2,0,6,'oak_planks')"});
        result(&stage, &world, "Alex", Reply::call("build", bridge)).await;
    }
    assert!(
        cells_of(&world, "oak_planks").iter().all(|it| it[1] == 67)
            && count(&world, "oak_planks") == 96
    );
    assert!((0..4).all(|it| world.block([0, 67 - it, 3 - it]).starts_with("stone_stairs")));
}

#[tokio::test]
async fn a_search_for_water_that_is_not_there_ends_with_a_hint() {
    let (stage, world) = two_players().await;
    let said =
        result(&stage, &world, "Alex", build("for (z = 0; !isWater(0, z); z++);", None)).await;
    assert!(said.contains("give its loop an end") && world.changed_blocks().is_empty(), "{said}");
}

#[tokio::test]
async fn without_the_addon_the_player_learns_what_is_left_out() {
    let (stage, world) = two_players().await;
    result(&stage, &world, "Alex", build("sign(0,0,0,'Inn'); chest(1,0,0,{bread: 3})", None)).await;
    let screen = world.screen("Alex");
    assert!(
        ["takes the add-on: 2", "\"Inn\"", "bread ×3"].iter().all(|it| screen.contains(it)),
        "{screen}"
    );
    assert_eq!(world.changed_blocks().len(), 2);
}

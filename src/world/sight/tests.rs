//! Looks at simulated worlds.

use proptest::prelude::*;

use super::*;
use crate::sim::{Landscape, World};

/// Looks at a box of a simulated world, and returns the view and the number of commands.
fn look_at(world: &mut World, [low, high]: [[i32; 3]; 2], detail: Detail) -> (View, usize) {
    let area = Bounds::between(low.into(), high.into());
    let cells: Vec<_> = area.cells().collect();
    let (mut reading, mut sent) =
        (Reading::new(View::default(), area.cells().collect(), detail, Extent::Cells), 0);
    reading.read_area(area);
    let mut ask = |command: &String| {
        let body = world.run("Alex", command);
        Answer { code: body["statusCode"].as_i64().unwrap(), message: String::new(), body }
    };
    loop {
        reading.take_rough().into_iter().for_each(|it| reading.split(it));
        let commands = reading.commands();
        sent += commands.len();
        reading.handle(commands.iter().map(&mut ask).collect());
        if commands.is_empty() {
            reading.fill_in();
            let Reading { view, wanted, .. } = &mut reading;
            let further = trees::mark_grown(view, &cells, wanted, Dimension::Overworld);
            if further.is_empty() {
                return (reading.view, sent);
            }
            reading.read_cells(further);
        }
    }
}

fn origins<const N: usize>(view: &View, cells: [[i32; 3]; N]) -> [Origin; N] {
    cells.map(|it| view.origin(it.into()))
}

fn world(hills: Option<u64>) -> World {
    World::new(&["Alex".into()], &[]).with_landscape(Landscape(hills))
}

#[test]
fn level_ground_takes_a_few_commands_whatever_its_size() {
    let (view, sent) = look_at(&mut world(None), [[0, 62, 0], [31, 90, 31]], Detail::States);
    assert_eq!(origins(&view, [[9, 63, 30], [30, 64, 9]]), [Origin::Nature, Origin::Air]);
    assert!(sent < 12, "{sent}");
}

#[test]
fn a_tree_is_natures_and_a_post_a_cabin_and_a_hedge_are_somebodys() {
    let mut world = world(None);
    let lasting = r#"setblock 9 64 0 oak_leaves ["persistent_bit"=true]"#;
    for line in [
        "fill 0 64 0 0 70 0 oak_log",
        "fill -1 70 -1 1 71 1 oak_leaves keep",
        "setblock 4 67 0 oak_leaves",
        "fill 4 64 0 4 66 0 oak_log",
        "fill 0 64 4 4 66 4 oak_log",
        "fill 0 67 4 4 67 4 oak_leaves",
        lasting,
    ] {
        world.run("Alex", line);
    }
    let (view, _) = look_at(&mut world, [[0, 64, 0], [9, 65, 5]], Detail::Ids);
    assert_eq!(view.origin(BlockPos::new(0, 64, 0)), Origin::Nature);
    assert_eq!(origins(&view, [[4, 64, 0], [2, 64, 4], [9, 64, 0]]), [Origin::Somebody; 3]);
}

#[test]
fn a_log_wall_in_a_crown_is_somebodys_though_the_look_only_clips_it() {
    let mut world = world(None);
    for line in [
        "fill 0 64 0 6 66 0 oak_log",
        "fill 0 64 4 0 66 4 spruce_log",
        "fill -2 66 -2 2 67 6 oak_leaves keep",
    ] {
        world.run("Alex", line);
    }
    let (view, _) = look_at(&mut world, [[-2, 64, 0], [0, 66, 4]], Detail::Ids);
    assert_eq!(origins(&view, [[0, 64, 0], [0, 66, 0], [0, 65, 4]]), [Origin::Somebody; 3]);
}

#[test]
fn what_is_not_loaded_is_somebodys() {
    let (view, _) = look_at(&mut world(None), [[900, 63, 0], [901, 64, 0]], Detail::Ids);
    assert_eq!(origins(&view, [[900, 63, 0], [901, 64, 0]]), [Origin::Somebody; 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..crate::model::fuzz::seeded() })]

    #[test]
    fn every_cell_is_read_as_it_is(seed in 0..4000_u64, placed in prop::collection::vec(([0..12, 58..72, 0..12], 0..6_usize), 0..12)) {
        let blocks = ["chest", "torch", "glass", r#"oak_stairs ["weirdo_direction"=2]"#, r#"ladder ["facing_direction"=4]"#, "air"];
        let (mut world, area) = (world(Some(seed)), [[0, 58, 0], [11, 71, 11]]);
        placed.iter().for_each(|&(cell, block)| _ = world.run("Alex", &format!("setblock {} {}", BlockPos::from(cell), blocks[block])));
        let (view, _) = look_at(&mut world, area, Detail::States);
        for cell in Bounds::between(area[0].into(), area[1].into()).cells() {
            prop_assert_eq!(view.block(cell).map(Block::to_string), Some(world.terrain.get(cell).to_owned()), "{:?}", cell);
        }
        prop_assert!(world.terrain.changed.iter().all(|(&cell, id)| id == "air" || view.origin(cell) == Origin::Somebody));
    }
}

//! The functions that a build program calls.

mod arguments;
mod painter;

use std::array;

pub use arguments::Arguments;
use arguments::{with_fixed_states, with_states};
pub use painter::{Painter, Problem};

use crate::{
    minecraft::{
        block::{Block, Facing},
        ids::Kind,
    },
    model::{Bounds, Cell, Result},
};

type Drawn = Result<()>;
pub type Shape = fn(&mut Painter, &Arguments) -> Drawn;

/// Each one's name, and its parameters as an error shows them.
pub const SHAPES: &[(&str, &str, Shape)] = &[
    ("block", "x,y,z,id", block),
    ("box", "x1,y1,z1,x2,y2,z2,id", solid_box),
    ("hollow", "x1,y1,z1,x2,y2,z2,id", hollow),
    ("walls", "x1,y1,z1,x2,y2,z2,id", walls),
    ("line", "x1,y1,z1,x2,y2,z2,id", line),
    ("sphere", "x,y,z,r,id,hollow?", sphere),
    ("cylinder", "x,y,z,r,h,id,hollow?", cylinder),
    ("cone", "x,y,z,r,h,id,hollow?", cone),
    ("roof", "x1,y,z1,x2,z2,stairsId,gableId?", roof),
    ("door", "x,y,z,id?,facing?", door),
    ("bed", "x,y,z,facing?", bed),
];

fn block(painter: &mut Painter, given: &Arguments) -> Drawn {
    painter.fill(Bounds::at(given.cell(0)?), &given.id(3)?)
}

fn solid_box(painter: &mut Painter, given: &Arguments) -> Drawn {
    painter.fill(given.bounds()?, &given.id(6)?)
}

fn hollow(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (bounds, id) = (given.bounds()?, &given.id(6)?);
    let inside = bounds.widened([-1; 3]);
    painter.paint(bounds, id, |cell| !is_within(inside, cell))?;
    painter.paint(bounds, "air", |cell| is_within(inside, cell))
}

fn walls(painter: &mut Painter, given: &Arguments) -> Drawn {
    let bounds = given.bounds()?;
    painter.paint(bounds, &given.id(6)?, |cell| !is_within(bounds.widened([-1, 0, -1]), cell))
}

/// Unlike `Bounds::contains`, this also holds for a box that has shrunk to nothing.
fn is_within(bounds: Bounds, cell: Cell) -> bool {
    (0..3).all(|i| (bounds.low[i]..=bounds.high[i]).contains(&cell[i]))
}

fn line(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (from, to, id) = (given.cell(0)?, given.cell(3)?, &given.id(6)?);
    painter.canvas.claim(given.bounds()?)?;
    let steps = (0..3).map(|i| (to[i] - from[i]).abs()).fold(1, i32::max);
    (0..=steps).try_for_each(|step| {
        let cell = array::from_fn(|i| {
            from[i] + (f64::from((to[i] - from[i]) * step) / f64::from(steps)).round() as i32
        });
        painter.fill(Bounds::at(cell), id)
    })
}

/// A little more than the radius, which spares a circle the single block at each pole.
fn is_in_radius(offsets: &[i32], radius: f64) -> bool {
    radius >= 0.0
        && offsets.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>() <= radius * (radius + 1.0)
}

/// A hollow body is the cells that have a neighbour outside it, with air within.
fn body(
    painter: &mut Painter,
    bounds: Bounds,
    id: &str,
    is_hollow: bool,
    holds: impl Fn(Cell) -> bool,
) -> Drawn {
    painter.paint(bounds, id, &holds)?;
    let neighbours = |[x, y, z]: Cell| {
        [[x - 1, y, z], [x + 1, y, z], [x, y - 1, z], [x, y + 1, z], [x, y, z - 1], [x, y, z + 1]]
    };
    if is_hollow {
        painter.paint(bounds, "air", |cell| holds(cell) && neighbours(cell).into_iter().all(&holds))
    } else {
        Ok(())
    }
}

fn sphere(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (centre, radius) = (given.cell(0)?, given.length(3)?);
    let holds =
        |cell: Cell| is_in_radius(&array::from_fn::<_, 3, _>(|i| cell[i] - centre[i]), radius);
    body(
        painter,
        Bounds::at(centre).widened([(radius + 0.5) as i32; 3]),
        &given.id(4)?,
        given.is_hollow(5),
        holds,
    )
}

/// A body that stands on a circle. `share` is the part of the radius that is left at a part of the height.
fn upright(painter: &mut Painter, given: &Arguments, share: fn(f64) -> f64) -> Drawn {
    let ([x, y, z], radius, height) =
        (given.cell(0)?, given.length(3)?, given.length(4)?.floor().max(1.0));
    let reach = (radius + 0.5) as i32;
    let bounds =
        Bounds::between([x - reach, y, z - reach], [x + reach, y + height as i32 - 1, z + reach]);
    let holds = |cell: Cell| {
        is_in_radius(
            &[cell[0] - x, cell[2] - z],
            radius * share(f64::from(cell[1] - y) / (height - 1.0).max(1.0)),
        )
    };
    body(painter, bounds, &given.id(5)?, given.is_hollow(6), holds)
}

fn cylinder(painter: &mut Painter, given: &Arguments) -> Drawn {
    upright(painter, given, |_| 1.0)
}

fn cone(painter: &mut Painter, given: &Arguments) -> Drawn {
    upright(painter, given, |height| 1.0 - height)
}

/// The ridge runs along the longer side.
fn roof(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (corner, stairs, gable) = (given.cell(0)?, &given.id(5)?, given.optional_words(6)?);
    let mut layer =
        Bounds::between(corner, [given.coordinate(3)?, corner[1], given.coordinate(4)?]);
    painter.canvas.claim(layer)?;
    let (across, along, uphill) = if layer.size()[0] >= layer.size()[2] {
        (2, 0, Facing::South)
    } else {
        (0, 2, Facing::East)
    };
    let slice = |mut bounds: Bounds, axis: usize, at: i32| {
        (bounds.low[axis], bounds.high[axis]) = (at, at);
        bounds
    };
    while layer.low[across] < layer.high[across] {
        if let Some(gable) = gable {
            painter.fill(slice(layer, along, layer.low[along]), gable)?;
            painter.fill(slice(layer, along, layer.high[along]), gable)?;
        }
        for (at, facing) in [(layer.low[across], uphill), (layer.high[across], uphill.turned(2))] {
            let turned = with_fixed_states(stairs, &format!("facing={}", facing.name()));
            painter.fill(
                slice(layer, across, at),
                if stairs.contains("stair") { &turned } else { stairs },
            )?;
        }
        layer = layer.moved([0, 1, 0]).widened(array::from_fn(|i| -i32::from(i == across)));
    }
    if layer.low[across] == layer.high[across] {
        painter
            .fill(layer, Kind::Block.find(&stairs.replace("_stairs", "_slab")).unwrap_or(stairs))?;
    }
    Ok(())
}

fn door(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (lower, (id, facing)) = (Bounds::at(given.cell(0)?), given.id_and_facing()?);
    let id = with_states(
        &given.with_own_states(id.unwrap_or("oak_door")),
        &format!("facing={}", facing.name()),
    );
    let half = |half: &str| with_fixed_states(&id, &format!("half={half}"));
    painter.fill(lower, &half("lower"))?;
    painter.fill(lower.moved([0, 1, 0]), &half("upper"))
}

fn bed(painter: &mut Painter, given: &Arguments) -> Drawn {
    let (foot, (id, facing)) = (Bounds::at(given.cell(0)?), given.id_and_facing()?);
    let id = with_states(
        &given.with_own_states(id.unwrap_or("bed")),
        &format!("facing={}", facing.name()),
    );
    let facing = Block::parse(&id).ok().and_then(|it| it.facing()).unwrap_or(facing);
    let part = |part: &str| with_fixed_states(&id, &format!("part={part}"));
    painter.fill(foot, &part("foot"))?;
    painter.fill(foot.moved(facing.step()), &part("head"))
}

#[cfg(test)]
mod tests {
    use crate::build::program::tests::blocks;

    #[test]
    fn a_shape_decides_its_halves_and_slopes_whatever_the_id_says() {
        for id in ["'bed[facing=east]'", "'red_bed[part=head,facing=east]'", "{facing:'East'}"] {
            let source = format!("bed(0,0,0,{id})");
            let [foot, head, other] = blocks(&source, [[0; 3], [1, 0, 0], [0, 0, 1]]);
            assert!(
                foot.contains("piece_bit\"=false")
                    && head.contains("piece_bit\"=true")
                    && other == "-",
                "{source}"
            );
        }
        for source in [
            "door(0,0,0,'oak_door[half=lower]')",
            "door(0,0,0,'oak_door',{half:'upper'})",
            "block(0,0,0,'sunflower[half=lower]')",
        ] {
            let [lower, upper] = blocks(source, [[0; 3], [0, 1, 0]]);
            assert!(
                lower.contains("block_bit\"=false") && upper.contains("block_bit\"=true"),
                "{source}"
            );
        }
        let [north, south] =
            blocks("roof(0,0,0,9,3,'oak_stairs[facing=east]')", [[0; 3], [0, 0, 3]]);
        assert_ne!(north, south);
    }

    #[test]
    fn an_object_after_the_id_gives_its_states() {
        let east = r#"oak_stairs ["upside_down_bit"=true,"weirdo_direction"=0]"#;
        for shape in [
            "block(0,0,0",
            "box(0,0,0,1,1,1",
            "line(0,0,0,1,1,1",
            "sphere(0,0,0,2",
            "cone(0,0,0,2,2",
        ] {
            assert_eq!(
                blocks(&format!("{shape},'oak_stairs',{{facing:'east',half:'top'}})"), [[0; 3]]),
                [east]
            );
        }
        assert_eq!(blocks("sphere(0,0,0,3,'glass',{hollow:true})", [[0; 3]]), ["air"]);
        assert_eq!(
            blocks("bed(0,0,0,{facing:'east'})", [[1, 0, 0]]),
            blocks("bed(0,0,0,'east')", [[1, 0, 0]])
        );
        assert_eq!(
            blocks("door(0,0,0,'birch_door',{facing:'east'})", [[0; 3]]),
            blocks("door(0,0,0,'birch_door','east')", [[0; 3]])
        );
    }

    #[test]
    fn a_roof_rises_to_its_ridge_from_both_sides() {
        let stairs = |direction| format!("oak_stairs [\"weirdo_direction\"={direction}]");
        let along_x = blocks(
            "roof(0,0,0,9,4,'oak_stairs','stone')",
            [[3, 0, 0], [3, 1, 3], [3, 2, 2], [0, 1, 2], [3, 1, 2]],
        );
        assert_eq!(along_x, [&stairs(2), &stairs(3), "oak_slab", "stone", "-"]);
        assert_eq!(
            blocks("roof(0,0,0,3,9,'oak_stairs')", [[1, 1, 5], [2, 1, 5], [1, 2, 5]]),
            [&stairs(0), &stairs(1), "-"]
        );
    }

    #[test]
    fn hollow_shapes_hold_air_and_leave_the_rest_unset() {
        assert_eq!(blocks("hollow(0,0,0,2,2,2,'stone')", [[1, 2, 1], [1, 1, 1]]), ["stone", "air"]);
        assert_eq!(blocks("walls(0,0,0,2,2,2,'stone')", [[0, 1, 1], [1, 2, 1]]), ["stone", "-"]);
        assert_eq!(
            blocks("sphere(0,0,0,4,'glass',true)", [[0, 4, 0], [0, 3, 0], [4, 4, 0]]),
            ["glass", "air", "-"]
        );
        assert_eq!(
            blocks("cylinder(0,0,0,3,5,'stone',true)", [[3, 4, 0], [0, 4, 0], [3, 5, 0]]),
            ["stone", "air", "-"]
        );
        assert_eq!(
            blocks("cone(0,0,0,3,7,'stone')", [[3, 0, 0], [0, 6, 0], [1, 6, 0]]),
            ["stone", "stone", "-"]
        );
        assert_eq!(
            blocks("line(0,0,0,4,2,0,'stone')", [[2, 1, 0], [4, 2, 0], [2, 0, 0]]),
            ["stone", "stone", "-"]
        );
    }

    #[test]
    fn doors_and_beds_are_whole() {
        let [lower, upper, foot, head] =
            blocks("door(0,0,0); bed(2,0,0,'east')", [[0, 0, 0], [0, 1, 0], [2, 0, 0], [3, 0, 0]]);
        assert_eq!(lower.replace("false", "true"), upper);
        assert_eq!(foot.replace("false", "true"), head);
        assert!(lower != upper && foot != head && head.starts_with("bed [\"direction\"=3"));
    }
}

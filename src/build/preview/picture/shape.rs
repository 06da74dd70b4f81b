//! The faces of a block, from the boxes in `shapes.txt`.

use std::sync::LazyLock;

use serde::Serialize;

use super::material::Materials;
use crate::{
    minecraft::block::{Block, Physics},
    model::{BlockPos, Direction},
};

/// The way that each side looks. A side's number is twice its axis, plus one for the high end.
pub const STEPS: [BlockPos; 6] = [
    BlockPos::new(-1, 0, 0),
    BlockPos::new(1, 0, 0),
    BlockPos::new(0, -1, 0),
    BlockPos::new(0, 1, 0),
    BlockPos::new(0, 0, -1),
    BlockPos::new(0, 0, 1),
];
/// For a face across each axis, the axes that run along it and up it.
pub const SPANS: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];

const WHOLE: Cuboid = Cuboid { low: [0.0; 3], high: [1.0; 3], material: None };

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let lines = include_str!("shapes.txt").lines();
    lines.filter(|it| !it.starts_with('#')).filter_map(Row::parse).collect()
});

struct Row {
    kinds: Vec<&'static str>,
    conditions: Vec<(&'static str, &'static str)>,
    boxes: Vec<Cuboid>,
}

impl Row {
    fn parse(line: &'static str) -> Option<Self> {
        let (head, boxes) = line.split_once(" : ")?;
        let mut words = head.split(' ');
        let kinds = words.next()?.split(',').collect();
        let conditions = words.filter_map(|it| it.split_once('=')).collect();
        let boxes = boxes.split('|').filter_map(Cuboid::parse).collect();
        Some(Self { kinds, conditions, boxes })
    }

    /// The first for this block, or for its `arm` if one is named.
    fn find(block: &Block, arm: Option<&str>) -> Option<&'static Self> {
        let holds = |&(name, value): &(&str, &str)| match name {
            "arm" => arm == Some(value),
            "facing" => block.facing().is_some(),
            _ => block.state(name) == Some(value),
        };
        ROWS.iter().find(|row| {
            block.is_one_of(&row.kinds)
                && row.conditions.iter().all(holds)
                && row.conditions.iter().any(|it| it.0 == "arm") == arm.is_some()
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Cuboid {
    low: [f32; 3],
    high: [f32; 3],
    /// If it is not the block's own.
    material: Option<&'static str>,
}

impl Cuboid {
    fn parse(text: &'static str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let mut next = || words.next()?.parse::<f32>().ok().map(|it| it / 16.0);
        let (low, high) = ([next()?, next()?, next()?], [next()?, next()?, next()?]);
        Some(Self { low, high, material: words.next() })
    }

    /// From facing south.
    fn facing(self, side: Direction) -> Self {
        (0..side.quarters_from_south()).fold(self, |Self { low, high, material }, _| Self {
            low: [1.0 - high[2], low[1], low[0]],
            high: [1.0 - low[2], high[1], high[0]],
            material,
        })
    }

    fn holds(&self, point: [f32; 3]) -> bool {
        (0..3).all(|it| self.low[it] <= point[it] && point[it] <= self.high[it])
    }
}

/// A rectangle within a block.
#[derive(Serialize)]
pub struct Face {
    pub side: usize,
    pub low: [f32; 3],
    /// Along its `SPANS`.
    pub size: [f32; 2],
    /// The bit of its side, if it lies where a neighbour can cover it.
    pub rim: u8,
    pub material: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shape {
    pub faces: Vec<Face>,
    /// A bit for each eighth of the cell that keeps light out: 1 for x, 2 for y and 4 for z.
    pub octants: u8,
    /// The axis along which its grain runs.
    pub grain: usize,
    is_whole: bool,
    is_clear: bool,
}

impl Shape {
    pub fn is_solid_cube(&self) -> bool {
        self.is_whole && !self.is_clear
    }

    /// Whether it covers the side of a neighbour.
    pub fn hides(&self, other: &Self) -> bool {
        self.is_whole && (!self.is_clear || other.is_clear)
    }
}

/// As it is seen from above.
pub fn of(block: &Block, materials: &mut Materials) -> Shape {
    let mut shape = with_undersides(block, materials);
    shape.faces.retain(|it| it.side != 2);
    shape
}

pub fn with_undersides(block: &Block, materials: &mut Materials) -> Shape {
    let own = materials.index(&block.id);
    let is_clear = materials.list[own].is_clear;
    let boxes = boxes(block);
    let mut faces = Vec::new();
    for cuboid in &boxes {
        let material = cuboid.material.map_or(own, |it| materials.index(it));
        for side in 0..6 {
            let (axis, is_high) = (side / 2, side % 2 == 1);
            let level = if is_high { cuboid.high[axis] } else { cuboid.low[axis] };
            let at = |mut corner: [f32; 3], level| {
                corner[axis] = level;
                corner
            };
            let beyond = level + if is_high { 0.001 } else { -0.001 };
            let covers =
                |it: &Cuboid| it.holds(at(cuboid.low, beyond)) && it.holds(at(cuboid.high, beyond));
            let size = SPANS[axis].map(|it| cuboid.high[it] - cuboid.low[it]);
            if size[0] * size[1] > 0.0 && !boxes.iter().any(covers) {
                let rim = u8::from(!(0.0..=1.0).contains(&beyond)) << side;
                faces.push(Face { side, low: at(cuboid.low, level), size, rim, material });
            }
        }
    }
    let fills = |octant: &u8| {
        let middle = [1, 2, 4].map(|bit| if octant & bit == 0 { 0.22 } else { 0.78 });
        !is_clear && block.physics() <= Physics::Loose && boxes.iter().any(|it| it.holds(middle))
    };
    let grain = match block.state("pillar_axis") {
        Some("x") => 0,
        Some("z") => 2,
        _ => 1,
    };
    let octants = (0..8).filter(fills).map(|it| 1 << it).sum();
    Shape { faces, octants, grain, is_whole: boxes == [WHOLE], is_clear }
}

fn boxes(block: &Block) -> Vec<Cuboid> {
    let Some(row) = Row::find(block, None).filter(|_| !block.id.contains("double")) else {
        return vec![WHOLE];
    };
    let number = |name| block.state(name).and_then(|it| it.parse::<u8>().ok());
    let facing = match number("ground_sign_direction") {
        Some(turn) if block.facing().is_none() => Direction::South.turned(usize::from(turn / 4)),
        _ if block.has("door_hinge_bit") => block.facing().unwrap_or(Direction::East),
        _ => block.facing().unwrap_or(Direction::South),
    };
    let mut boxes: Vec<_> = row.boxes.iter().map(|it| it.facing(facing)).collect();
    for side in Direction::ALL {
        let named = |stem| block.state(&format!("{stem}_{}", side.name()));
        let clings =
            number("vine_direction_bits").filter(|it| it >> side.quarters_from_south() & 1 == 1);
        let arm = named("minecraft:connection").or(named("wall_connection_type"));
        let row = arm.or(clings.map(|_| "true")).and_then(|it| Row::find(block, Some(it)));
        boxes.extend(row.into_iter().flat_map(|it| &it.boxes).map(|it| it.facing(side)));
    }
    let height = match number("growth") {
        _ if block.is_one_of(&["snow_layer"]) => {
            (f32::from(number("height").unwrap_or(0)) + 1.0) / 8.0
        }
        growth if block.is_one_of(&["wheat", "carrots", "potatoes", "beetroot"]) => {
            (f32::from(growth.unwrap_or(0)) + 2.0) / 9.0
        }
        _ => 1.0,
    };
    let is_upper =
        block.is_set("upside_down_bit") || block.state("minecraft:vertical_half") == Some("top");
    for Cuboid { low, high, .. } in &mut boxes {
        (low[1], high[1]) = if is_upper {
            (1.0 - high[1], 1.0 - low[1])
        } else {
            (low[1] * height, high[1] * height)
        };
    }
    boxes
}

#[test]
fn every_row_is_read_whole_and_names_real_blocks() {
    let lines = include_str!("shapes.txt").lines().filter(|it| !it.starts_with('#'));
    for line in lines {
        let row = Row::parse(line).expect(line);
        assert!(line.ends_with(" : -") || row.boxes.len() == line.split('|').count(), "{line}");
        for kind in row.kinds {
            assert!(Block::ids().any(|id| Block::plain(id).is_one_of(&[kind])), "{kind}");
        }
    }
}

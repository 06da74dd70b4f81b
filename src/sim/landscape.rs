//! What nature has put in a simulated world.

use crate::model::{BlockPos, Column};

const GROUND: i32 = 63;
/// The highest water.
const WATER: i32 = 61;
/// One tree may stand in each square of this side.
const TREE_SPACING: i32 = 7;
/// The blocks in which the long slope goes through one radian.
const SLOPE_LENGTH: f64 = 24.0;

/// The natural blocks: flat grass, or with a seed, hills with ponds, trees and plants.
///
/// A seed's remainder by 4 is the steepness, from none to 1 in 2. The next two bits give the woods, from no
/// tree to one in every square, and the bit after those a river some way south of the origin.
#[derive(Clone, Copy, Default)]
pub struct Landscape(pub Option<u64>);

fn noise(seed: u64, x: i32, z: i32) -> u64 {
    let mixed = (seed ^ (x as u64) << 32 ^ u64::from(z as u32))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

fn height(seed: u64, Column { x, z }: Column) -> i32 {
    let (x, z) = (f64::from(x), f64::from(z));
    let angle = |number| (noise(seed, number, 0) % 63) as f64 / 10.0;
    let bumps = 1.5 * ((x / 9.0 + angle(1)).sin() + (z / 9.0 + angle(2)).sin());
    let uphill = x * angle(3).cos() + z * angle(3).sin();
    let slope = 4.0 * (seed % 4) as f64 * ((uphill / SLOPE_LENGTH).sin() + 0.8);
    let land = f64::from(GROUND) + bumps + slope;
    let from_river = (z - 12.0 - angle(4) - 3.0 * (x / 11.0).sin()).abs();
    let valley = f64::from(WATER) - 3.5 + 0.9 * from_river;
    (if seed & 16 == 0 { land } else { land.min(valley) }).round() as i32
}

/// An oak of the game's own shape, whose corners are left to chance.
fn tree(seed: u64, cell: BlockPos) -> Option<&'static str> {
    let [square_x, square_z] = [cell.x, cell.z].map(|it| it.div_euclid(TREE_SPACING));
    let chance = noise(seed, square_x, square_z);
    let within = |square: i32, bits: u64| square * TREE_SPACING + 2 + (bits % 3) as i32;
    let trunk = Column { x: within(square_x, chance >> 4), z: within(square_z, chance >> 8) };
    let out = cell.column().distance_to(trunk);
    if out > 2 || chance % 3 >= seed / 4 % 4 {
        return None;
    }
    let foot = Some(height(seed, trunk)).filter(|&it| it >= WATER)?;
    let top = foot + 5 + (chance >> 12 & 1) as i32;
    let is_corner = (cell.x - trunk.x).abs() == (cell.z - trunk.z).abs();
    let is_within = |radius: i32, has_corner: bool| {
        out < radius || (out == radius && (!is_corner || has_corner))
    };
    let is_lucky = noise(seed ^ cell.y as u64, cell.x, cell.z) & 1 == 0;
    match cell.y - top {
        ..=0 if out == 0 => Some("oak_log"),
        -2 | -1 => is_within(2, is_lucky).then_some("oak_leaves"),
        0 => is_within(1, is_lucky).then_some("oak_leaves"),
        1 => is_within(1, false).then_some("oak_leaves"),
        _ => None,
    }
}

impl Landscape {
    /// Of the highest soil.
    pub fn height(self, x: i32, z: i32) -> i32 {
        self.0.map_or(GROUND, |seed| height(seed, Column { x, z }))
    }

    pub fn block(self, cell @ BlockPos { x, y, z }: BlockPos) -> &'static str {
        let above = y - self.height(x, z);
        match (self.0, above) {
            (_, 0) => "grass_block",
            (Some(_), ..-3) => "stone",
            (_, ..0) => "dirt",
            (None, _) | (_, 12..) => "air",
            (Some(_), _) if y <= WATER => "water",
            (Some(seed), _) => tree(seed, cell).unwrap_or(match noise(seed, x, z) % 40 {
                0..4 if above == 1 => "short_grass",
                4 if above == 1 => "poppy",
                _ => "air",
            }),
        }
    }
}

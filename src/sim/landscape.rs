//! What nature has put in a simulated world.

use crate::model::BlockPos;

const GROUND: i32 = 63;
/// One tree may stand in each square of this side.
const TREE_SPACING: i32 = 9;

/// The natural blocks: flat grass, or with a seed, hills with ponds, trees and plants.
#[derive(Clone, Copy, Default)]
pub struct Landscape(pub Option<u64>);

fn noise(seed: u64, x: i32, z: i32) -> u64 {
    let mixed = (seed ^ (x as u64) << 32 ^ u64::from(z as u32))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32
}

impl Landscape {
    /// Of the highest soil.
    pub fn height(self, x: i32, z: i32) -> i32 {
        let wave = |at: i32, seed: u64| (f64::from(at) / 9.0 + (seed % 63) as f64 / 10.0).sin();
        self.0.map_or(GROUND, |seed| {
            GROUND + (2.0 * (wave(x, seed) + wave(z, seed / 63))).round() as i32
        })
    }

    pub fn block(self, cell @ BlockPos { x, y, z }: BlockPos) -> &'static str {
        let above = y - self.height(x, z);
        match (self.0, above) {
            (_, 0) => "grass_block",
            (Some(_), ..-3) => "stone",
            (_, ..0) => "dirt",
            (None, _) | (_, 12..) => "air",
            (Some(_), _) if y < GROUND - 2 => "water",
            (Some(seed), _) => self.tree(seed, cell).unwrap_or(match noise(seed, x, z) % 40 {
                0..4 if above == 1 => "short_grass",
                4 if above == 1 => "poppy",
                _ => "air",
            }),
        }
    }

    fn tree(self, seed: u64, BlockPos { x, y, z }: BlockPos) -> Option<&'static str> {
        let [trunk_x, trunk_z] =
            [x, z].map(|it| it.div_euclid(TREE_SPACING) * TREE_SPACING + TREE_SPACING / 2);
        let (up, out) =
            (y - self.height(trunk_x, trunk_z), (x - trunk_x).abs().max((z - trunk_z).abs()));
        match (out, up) {
            _ if !noise(seed, trunk_x, trunk_z).is_multiple_of(3)
                || self.height(trunk_x, trunk_z) < GROUND - 2 =>
            {
                None
            }
            (0, 1..=5) => Some("oak_log"),
            (0..=2, 4..=6) => Some("oak_leaves"),
            _ => None,
        }
    }
}

//! A canvas at its place in the world, as fills in the order in which to send them.

use std::{array, cmp::Reverse, collections::BTreeMap, time::Duration};

use super::{
    Canvas,
    merge::{Fill, REGION_SIDE, merge},
    snapshot::TILE_SIDE,
};
use crate::{
    bedrock::block::{Block, Nature},
    model::{Bounds, Cell, Dimension, Text, spaced, text},
};

const LONGEST: Duration = Duration::from_secs(600);
/// A little under the 50 commands in 184 ms that were measured on a real game.
const COMMANDS_PER_SECOND: f64 = 200.0;
/// A cautious guess, since no measurement is known.
const CELLS_PER_SECOND: f64 = 200_000.0;

/// From a program's cells to the world's: clockwise quarter turns about its origin, then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub quarters: usize,
    pub shift: Cell,
}

impl Pose {
    fn cell(self, cell: Cell) -> Cell {
        let turned = (0..self.quarters).fold(cell, |[x, y, z], _| [-z, y, x]);
        array::from_fn(|i| turned[i] + self.shift[i])
    }

    pub fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.cell(bounds.low), self.cell(bounds.high))
    }
}

/// Fills that lie within one ticking area.
pub struct Stage {
    pub area: Bounds,
    pub fills: Vec<Fill>,
}

pub struct Layout {
    pub bounds: Bounds,
    pub stages: Vec<Stage>,
    /// Boxes that cover every set cell, each small enough for one snapshot.
    pub tiles: Vec<Bounds>,
    /// Each block that is used, with its number of cells.
    palette: Vec<(Block, u64)>,
}

impl Layout {
    pub fn new(canvas: &Canvas, pose: Pose, occupied: &[Cell]) -> Self {
        let bounds = pose.bounds(canvas.bounds());
        let blocks: Vec<Block> = canvas.palette.iter().map(|it| it.turned(pose.quarters)).collect();
        let key = |cell: Cell, side: i32| [0, 2].map(|i| (cell[i] - bounds.low[i]) / side);
        let (mut regions, mut tiles) = (BTreeMap::new(), BTreeMap::<_, Bounds>::new());
        let mut counts = vec![0; blocks.len()];
        for (cell, ink) in canvas.cells().map(|(cell, ink)| (pose.cell(cell), usize::from(ink))) {
            regions.entry(key(cell, REGION_SIDE)).or_insert_with(|| vec![Vec::new(); blocks.len()])
                [ink]
                .push(cell);
            let tile = tiles
                .entry((key(cell, REGION_SIDE), key(cell, TILE_SIDE)))
                .or_insert(Bounds::at(cell));
            *tile = tile.joined(Bounds::at(cell));
            counts[ink] += 1;
        }

        // All that supports comes first in every region, since a torch's wall may be in the next one.
        let (mut stages, mut later) = (Vec::new(), Vec::new());
        for (region, cells) in regions {
            let area = Bounds::around(
                tiles.iter().filter(|((other, _), _)| *other == region).map(|(_, &tile)| tile),
            )
            .unwrap_or(bounds);
            let mut fills = merge(cells, &blocks, occupied);
            let rest = fills.split_off(
                fills.partition_point(|it| blocks[usize::from(it.ink)].nature() <= Nature::Loose),
            );
            stages.push(Stage { area, fills });
            later.push(Stage { area, fills: rest });
        }
        stages.extend(later);
        stages.retain(|it| !it.fills.is_empty());
        Self {
            bounds,
            stages,
            tiles: tiles.into_values().collect(),
            palette: blocks.into_iter().zip(counts).collect(),
        }
    }

    pub fn fills(&self) -> impl Iterator<Item = &Fill> {
        self.stages.iter().flat_map(|it| &it.fills)
    }

    pub fn block_of(&self, fill: &Fill) -> &Block {
        &self.palette[usize::from(fill.ink)].0
    }

    /// `written` gives a cell as the command should have it.
    pub fn command(&self, fill: &Fill, written: impl Fn(Cell) -> String) -> String {
        let (Bounds { low, high }, block) = (fill.bounds, self.block_of(fill));
        if low == high {
            format!("setblock {} {block}", written(low))
        } else {
            format!("fill {} {} {block}", written(low), written(high))
        }
    }

    pub fn blocks(&self) -> u64 {
        self.palette.iter().map(|(_, count)| count).sum()
    }

    pub fn uses(&self, kind: impl Fn(&Block) -> bool) -> bool {
        self.palette.iter().any(|(block, count)| *count > 0 && kind(block))
    }

    /// For an approver. Whatever could do harm is named, however little there is of it.
    pub fn materials(&self) -> String {
        const NAMED: usize = 8;
        let mut counts = BTreeMap::new();
        for (block, count) in self.palette.iter().filter(|(_, count)| *count > 0) {
            *counts
                .entry((
                    !(block.is_hazardous()
                        || block.is_privileged()
                        || block.nature() == Nature::Liquid),
                    &block.id,
                ))
                .or_insert(0) += count;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&((is_ordinary, _), count)| (is_ordinary, Reverse(count)));
        let shown = counts.iter().filter(|((is_ordinary, _), _)| !is_ordinary).count() + NAMED;
        let named = counts.iter().take(shown).map(|((_, id), count)| format!("{id} ×{count}"));
        named.chain((counts.len() > shown).then(|| "…".into())).collect::<Vec<_>>().join(", ")
    }

    pub fn estimate(&self) -> Duration {
        let seconds = |fill: &Fill| {
            1.0 / COMMANDS_PER_SECOND + fill.bounds.volume() as f64 / CELLS_PER_SECOND
        };
        Duration::from_secs_f64(self.fills().map(seconds).sum())
    }

    pub fn check(&self, dimension: Dimension) -> Result<(), Text> {
        let (Bounds { low, high }, heights) = (self.bounds, dimension.heights());
        if !heights.contains(&low[1]) || !heights.contains(&high[1]) {
            return Err(text!(
                "build-heights",
                low = low[1],
                high = high[1],
                dimension = dimension.id(),
                lowest = heights.start(),
                highest = heights.end()
            ));
        }
        if self.bounds.reach_from([0; 3]) >= Bounds::FARTHEST {
            return Err(text!("build-off-world", place = spaced(low)));
        }
        if self.estimate() > LONGEST {
            return Err(text!(
                "build-takes-too-long",
                minutes = self.estimate().as_secs().div_ceil(60),
                commands = self.fills().count(),
                most = LONGEST.as_secs() / 60
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::{bedrock::mend::MAX_FILL, build::run};

    fn layout(source: &str) -> Layout {
        Layout::new(&run(source).unwrap(), Pose::default(), &[])
    }

    fn ids(layout: &Layout) -> Vec<&str> {
        layout.fills().map(|it| &*layout.block_of(it).id).collect()
    }

    #[test]
    fn overlap_and_overdraw_save_commands() {
        let ball = "for (x = -20; x <= 20; x++) for (y = -20; y <= 20; y++) for (z = -20; z <= 20; z++) if (x*x + y*y + z*z <= 400) block(x, y, z, 'stone')";
        assert_eq!(layout(ball).blocks(), 33_401);
        assert!(layout(ball).fills().count() <= 250);
        assert_eq!(
            ids(&layout("hollow(0,0,0,9,9,9,'stone'); block(4,4,0,'glass')")),
            ["stone", "air", "glass"]
        );
        assert!(
            layout("box(0,0,0,199,9,49,'stone')").fills().all(|it| it.bounds.volume() <= MAX_FILL)
        );
    }

    #[test]
    fn supports_come_before_what_needs_them() {
        let source = "block(5,3,0,'lantern[hanging=true]'); block(0,3,0,'torch'); door(2,1,0); block(7,1,0,'water');
            block(0,2,0,'gravel'); block(0,1,0,'sand'); box(0,0,0,200,0,0,'stone')";
        assert_eq!(
            ids(&layout(source)),
            [
                "stone",
                "sand",
                "gravel",
                "stone",
                "water",
                "wooden_door",
                "wooden_door",
                "torch",
                "lantern"
            ]
        );
    }

    #[test]
    fn a_build_is_checked_for_its_dimension_and_its_duration() {
        let tower = layout("box(0,0,0,0,200,0,'stone')");
        assert!(tower.check(Dimension::TheEnd).is_ok() && tower.check(Dimension::Nether).is_err());
        let noise = layout("box(0,0,0,99,29,99,mix(['stone','glass','dirt','clay','ice','mud']))");
        assert!(noise.check(Dimension::Overworld).unwrap_err().to_string().contains("minutes"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, ..crate::model::fuzz::seeded() })]

        #[test]
        fn the_fills_give_exactly_the_canvas_and_spare_a_player(
            boxes in prop::collection::vec(([0..8_i32, 0..6, 0..8, 0..8, 0..6, 0..8], 0..6_usize, 0..2_i32), 1..12),
            quarters in 0..4_usize,
        ) {
            let ids = ["stone", "air", "glass", "sand", "water", "1*stone|1*torch"];
            let call = |([a, b, c, d, e, f], id, far): &([i32; 6], usize, i32)| format!("box({},{b},{c},{},{e},{f},'{}');", a + far * 124, d + far * 124, ids[*id]);
            let (canvas, pose) = (run(&boxes.iter().map(call).collect::<String>()).unwrap(), Pose { quarters, shift: [5, 64, -9] });
            let player = pose.cell([3, 3, 3]);
            let layout = Layout::new(&canvas, pose, &[player]);
            let wanted: HashMap<Cell, u16> = canvas.cells().map(|(cell, ink)| (pose.cell(cell), ink)).collect();
            let mut world = HashMap::new();
            for fill in layout.fills() {
                let is_inert = layout.block_of(fill).nature() == Nature::Inert;
                for cell in fill.bounds.cells() {
                    prop_assert!((is_inert && cell != player) || wanted[&cell] == fill.ink);
                    prop_assert!(layout.tiles.iter().any(|tile| tile.contains(cell)));
                    world.insert(cell, fill.ink);
                }
                prop_assert!(fill.witnesses.iter().all(|cell| wanted[cell] == fill.ink));
            }
            prop_assert_eq!(layout.fills().map(|it| it.owned as usize).sum::<usize>(), wanted.len());
            prop_assert_eq!(world, wanted);
        }
    }
}

//! Covers cells with few boxes, each of which holds cells of one kind and no others.

use std::collections::BTreeMap;

use crate::{
    minecraft::mend::MAX_FILL,
    model::{Bounds, Cell, Grid},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    /// A box may run over cells that an earlier one has covered, which takes far fewer for a ball.
    Allowed,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct MergedBox {
    pub bounds: Bounds,
    /// The number that its cells have in the grid.
    pub kind: u16,
    /// How many of them no earlier box has covered.
    pub owned: u32,
}

/// Boxes that lie within one ticking area.
pub struct Region {
    pub area: Bounds,
    /// Those of one kind come from the bottom up.
    pub boxes: Vec<MergedBox>,
}

const GROWTH_ORDERS: [[usize; 3]; 6] =
    [[0, 2, 1], [0, 1, 2], [2, 0, 1], [2, 1, 0], [1, 0, 2], [1, 2, 0]];

/// `overlap` tells for each kind whether its boxes may.
pub fn merge_by_region(cells: &Grid, overlap: impl Fn(u16) -> Overlap) -> Vec<Region> {
    let Some(Bounds { low, .. }) = cells.bounds() else { return Vec::new() };
    let mut regions = BTreeMap::<_, BTreeMap<u16, Vec<Cell>>>::new();
    for (cell, kind) in cells.cells() {
        regions
            .entry([0, 2].map(|i| (cell[i] - low[i]) / REGION_SIDE))
            .or_default()
            .entry(kind)
            .or_default()
            .push(cell);
    }
    let region = |kinds: BTreeMap<u16, Vec<Cell>>| {
        let boxes: Vec<_> =
            kinds.into_iter().flat_map(|(kind, cells)| cover(cells, kind, overlap(kind))).collect();
        Some(Region { area: Bounds::around(boxes.iter().map(|it| it.bounds))?, boxes })
    };
    regions.into_values().filter_map(region).collect()
}

/// Grows a box from each cell that is still to do, in whichever order of axes takes most with it.
fn cover(mut cells: Vec<Cell>, kind: u16, overlap: Overlap) -> Vec<MergedBox> {
    let Some(extent) = Bounds::around(cells.iter().map(|&it| Bounds::at(it))) else {
        return Vec::new();
    };
    cells.sort_unstable_by_key(|&[x, y, z]| (y, z, x));
    let mut todo = Bits::new(extent);
    cells.iter().for_each(|&cell| todo.set(cell));
    let (all, mut boxes) = (todo.clone(), Vec::new());
    for seed in cells {
        if todo.count(Bounds::at(seed)) == 0 {
            continue;
        }
        let open = if overlap == Overlap::Allowed { &all } else { &todo };
        let (mut best, mut owned, mut tried) = (Bounds::at(seed), 1, Bounds::at(seed));
        for order in GROWTH_ORDERS {
            let grown = order
                .into_iter()
                .fold(Bounds::at(seed), |bounds, axis| grow(bounds, axis, extent, open));
            if grown == Bounds::at(seed) {
                break;
            }
            let count = if grown == tried { 0 } else { todo.count(grown) };
            if count > owned {
                (best, owned) = (grown, count);
            }
            tried = grown;
        }
        let bounds = todo.shrink(best).unwrap_or(best);
        todo.clear(bounds);
        boxes.push(MergedBox { bounds, kind, owned });
    }
    boxes
}

fn grow(mut bounds: Bounds, axis: usize, extent: Bounds, open: &Bits) -> Bounds {
    let face = bounds.volume() / bounds.size()[axis] as u64;
    let mut room = MAX_FILL / face - bounds.size()[axis] as u64;
    let is_open = |mut slab: Bounds, at: i32| {
        (slab.low[axis], slab.high[axis]) = (at, at);
        open.is_full(slab)
    };
    while room > 0
        && bounds.high[axis] < extent.high[axis]
        && is_open(bounds, bounds.high[axis] + 1)
    {
        (bounds.high[axis], room) = (bounds.high[axis] + 1, room - 1);
    }
    // Seeds come from the bottom up, so nothing below is still to do.
    while axis != 1
        && room > 0
        && bounds.low[axis] > extent.low[axis]
        && is_open(bounds, bounds.low[axis] - 1)
    {
        (bounds.low[axis], room) = (bounds.low[axis] - 1, room - 1);
    }
    bounds
}

/// One bit for each cell of a region, whose rows along x are at most 128 long.
#[derive(Clone)]
struct Bits {
    low: Cell,
    depth: usize,
    rows: Vec<u128>,
}

/// With its margin, such a square also fits the 100 chunks of a ticking area.
pub const REGION_SIDE: i32 = u128::BITS as i32;

impl Bits {
    fn new(bounds: Bounds) -> Self {
        let [_, height, depth] = bounds.size().map(|it| it as usize);
        Self { low: bounds.low, depth, rows: vec![0; height * depth] }
    }

    fn mask(&self, bounds: Bounds) -> u128 {
        u128::MAX >> (REGION_SIDE - bounds.size()[0]) << (bounds.low[0] - self.low[0])
    }

    /// The rows of one layer of a box.
    fn span(&self, bounds: Bounds, y: i32) -> std::ops::Range<usize> {
        let start =
            (y - self.low[1]) as usize * self.depth + (bounds.low[2] - self.low[2]) as usize;
        start..start + bounds.size()[2] as usize
    }

    fn rows(&self, bounds: Bounds) -> impl Iterator<Item = &u128> {
        (bounds.low[1]..=bounds.high[1]).flat_map(move |y| &self.rows[self.span(bounds, y)])
    }

    fn set(&mut self, cell: Cell) {
        let row = self.span(Bounds::at(cell), cell[1]).start;
        self.rows[row] |= 1 << (cell[0] - self.low[0]);
    }

    fn clear(&mut self, bounds: Bounds) {
        let mask = self.mask(bounds);
        for y in bounds.low[1]..=bounds.high[1] {
            let span = self.span(bounds, y);
            self.rows[span].iter_mut().for_each(|row| *row &= !mask);
        }
    }

    fn is_full(&self, bounds: Bounds) -> bool {
        let mask = self.mask(bounds);
        self.rows(bounds).all(|row| row & mask == mask)
    }

    fn count(&self, bounds: Bounds) -> u32 {
        let mask = self.mask(bounds);
        self.rows(bounds).filter(|&row| row & mask != 0).map(|row| (row & mask).count_ones()).sum()
    }

    /// The box around the set bits within `bounds`.
    fn shrink(&self, bounds: Bounds) -> Option<Bounds> {
        let mask = self.mask(bounds);
        let layer = |y: i32| {
            let rows = (bounds.low[2]..)
                .zip(&self.rows[self.span(bounds, y)])
                .map(move |(z, row)| (z, row & mask));
            rows.filter(|&(_, bits)| bits != 0).map(move |(z, bits)| {
                let [low, high] =
                    [bits.trailing_zeros(), bits.ilog2()].map(|x| [self.low[0] + x as i32, y, z]);
                Bounds { low, high }
            })
        };
        Bounds::around((bounds.low[1]..=bounds.high[1]).flat_map(layer))
    }
}

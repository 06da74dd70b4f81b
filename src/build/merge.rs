//! Covers cells with few boxes.
//!
//! Blocks are painted one kind after another. A box may run over cells of its own kind that are
//! covered already, and over cells that a later kind will correct. It never touches an unset cell.

use std::cmp::Reverse;

use super::canvas::Ink;
use crate::{
    bedrock::{
        block::{Block, Nature},
        mend::MAX_FILL,
    },
    model::{Bounds, Cell},
};

#[derive(Clone, Debug)]
pub struct Fill {
    pub bounds: Bounds,
    pub ink: Ink,
    /// The cells that get their final block from this fill, and from none before it.
    pub owned: u32,
    /// The first, a middle and the last of those.
    pub witnesses: [Cell; 3],
}

const GROWTH_ORDERS: [[usize; 3]; 6] =
    [[0, 2, 1], [0, 1, 2], [2, 0, 1], [2, 1, 0], [1, 0, 2], [1, 2, 0]];

/// `cells` holds those of each ink. `occupied` cells hold a player, and get no block but their own.
pub fn merge(mut cells: Vec<Vec<Cell>>, palette: &[Block], occupied: &[Cell]) -> Vec<Fill> {
    let extent = |cells: &Vec<Cell>| Bounds::around(cells.iter().map(|&it| Bounds::at(it)));
    let mut kinds: Vec<(usize, Bounds)> =
        cells.iter().enumerate().filter_map(|(ink, cells)| Some((ink, extent(cells)?))).collect();
    let Some(whole) = Bounds::around(kinds.iter().map(|&(_, bounds)| bounds)) else {
        return Vec::new();
    };
    // What spans most goes first, since it gains most from running over the rest.
    kinds.sort_by_key(|&(ink, bounds)| {
        (palette[ink].nature(), Reverse((bounds.volume(), cells[ink].len())))
    });

    let (mut open, mut todo) = (Bits::new(whole), Bits::new(whole));
    let mut fills = Vec::new();
    // From last to first, so that `open` grows by each kind that is painted later.
    let (careful, inert): (Vec<_>, Vec<_>) =
        kinds.iter().rev().partition(|&&(ink, _)| palette[ink].nature() != Nature::Inert);
    for (is_inert, group) in [(false, &careful), (true, &inert)] {
        if is_inert {
            let correctable = careful.iter().filter(|&&(ink, _)| !palette[ink].is_half());
            correctable.flat_map(|&(ink, _)| &cells[ink]).for_each(|&cell| open.set(cell));
        }
        for &(ink, extent) in group {
            occupied
                .iter()
                .filter(|&&it| whole.contains(it))
                .for_each(|&it| open.clear(Bounds::at(it)));
            let own = &mut cells[ink];
            own.sort_unstable_by_key(|&[x, y, z]| (y, z, x));
            own.iter().for_each(|&cell| _ = (open.set(cell), todo.set(cell)));
            fills.push(cover(own, ink as Ink, extent, &open, &mut todo));
            if !is_inert {
                own.iter().for_each(|&cell| open.clear(Bounds::at(cell)));
            }
        }
    }
    let mut fills: Vec<Fill> = fills.into_iter().rev().flatten().collect();
    let natures: Vec<Nature> = palette.iter().map(Block::nature).collect();
    fills.sort_by_key(|fill| match natures[usize::from(fill.ink)] {
        Nature::Inert => (Nature::Inert, 0),
        Nature::Hanging => (Nature::Hanging, -fill.bounds.high[1]),
        nature => (nature, fill.bounds.low[1]),
    });
    fills
}

/// Grows a box from each cell that is still to do, in whichever order of axes takes most with it.
fn cover(cells: &[Cell], ink: Ink, extent: Bounds, open: &Bits, todo: &mut Bits) -> Vec<Fill> {
    let mut fills = Vec::new();
    for &seed in cells {
        if todo.count(Bounds::at(seed)) == 0 {
            continue;
        }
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
        let (bounds, last) = todo.shrink(best).unwrap_or((best, seed));
        let middle = Some(std::array::from_fn(|i| bounds.low[i].midpoint(bounds.high[i])))
            .filter(|&it| todo.count(Bounds::at(it)) > 0);
        todo.clear(bounds);
        fills.push(Fill { bounds, ink, owned, witnesses: [seed, middle.unwrap_or(seed), last] });
    }
    fills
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
struct Bits {
    low: Cell,
    depth: usize,
    rows: Vec<u128>,
}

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

    /// The box around the set bits within `bounds`, and the last of them.
    fn shrink(&self, bounds: Bounds) -> Option<(Bounds, Cell)> {
        let (mask, mut found): (u128, Option<(Bounds, Cell)>) = (self.mask(bounds), None);
        for y in bounds.low[1]..=bounds.high[1] {
            for (z, bits) in (bounds.low[2]..)
                .zip(&self.rows[self.span(bounds, y)])
                .map(|(z, row)| (z, row & mask))
                .filter(|&(_, bits)| bits != 0)
            {
                let [first, last] =
                    [bits.trailing_zeros(), bits.ilog2()].map(|x| [self.low[0] + x as i32, y, z]);
                let row = Bounds { low: first, high: last };
                found = Some((found.map_or(row, |(others, _)| others.joined(row)), last));
            }
        }
        found
    }
}

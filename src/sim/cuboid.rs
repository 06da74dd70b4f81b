//! A box of blocks in a simulated world.

use std::array::from_fn;

/// A box of blocks, with both its corners.
#[derive(Clone, Copy)]
pub struct Cuboid {
    pub low: [i32; 3],
    pub high: [i32; 3],
}

impl Cuboid {
    pub fn between(a: [i32; 3], b: [i32; 3]) -> Self {
        Self { low: from_fn(|i| a[i].min(b[i])), high: from_fn(|i| a[i].max(b[i])) }
    }

    /// The same shape, with this lowest corner.
    pub fn moved_to(self, low: [i32; 3]) -> Self {
        Self { low, high: from_fn(|i| low[i] + self.high[i] - self.low[i]) }
    }

    pub fn size(self) -> [i32; 3] {
        from_fn(|i| self.high[i] - self.low[i] + 1)
    }

    pub fn volume(self) -> i32 {
        self.size().into_iter().fold(1, i32::saturating_mul)
    }

    pub fn contains(self, cell: [i32; 3]) -> bool {
        (0..3).all(|i| (self.low[i]..=self.high[i]).contains(&cell[i]))
    }

    pub fn cells(self) -> impl Iterator<Item = [i32; 3]> {
        let along = move |i: usize| self.low[i]..=self.high[i];
        along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
    }
}

//! A small number for each of many cells.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BlockPos, Bounds};

const SIDE: i32 = 16;
const CHUNK_CELLS: usize = 4096;

/// A sparse map from cells to numbers, which are mostly indices into a palette and must be below `u16::MAX`.
#[derive(Clone, Default)]
pub struct Grid {
    /// Each cell holds its number plus one, or 0 if it has none.
    chunks: IndexMap<BlockPos, Box<[u16; CHUNK_CELLS]>>,
    /// The chunk that was written last, which is mostly the next one too.
    recent: usize,
    len: u64,
}

/// A cell's chunk, and its index there.
fn split(BlockPos { x, y, z }: BlockPos) -> (BlockPos, usize) {
    (BlockPos::new(x >> 4, y >> 4, z >> 4), ((y & 15) << 8 | (z & 15) << 4 | x & 15) as usize)
}

impl Grid {
    pub fn get(&self, cell: BlockPos) -> Option<u16> {
        let (key, index) = split(cell);
        self.chunks.get(&key)?[index].checked_sub(1)
    }

    pub fn contains(&self, cell: BlockPos) -> bool {
        self.get(cell).is_some()
    }

    pub fn set(&mut self, cell: BlockPos, number: u16) {
        self.write(cell, number + 1);
    }

    pub fn remove(&mut self, cell: BlockPos) {
        self.write(cell, 0);
    }

    pub fn fill(&mut self, bounds: Bounds, number: u16) {
        bounds.cells().for_each(|cell| self.set(cell, number));
    }

    fn write(&mut self, cell: BlockPos, stored: u16) {
        let (key, index) = split(cell);
        if self.chunks.get_index(self.recent).is_none_or(|(other, _)| *other != key) {
            let entry = self.chunks.entry(key);
            self.recent = entry.index();
            entry.or_insert_with(|| Box::new([0; CHUNK_CELLS]));
        }
        let old = std::mem::replace(&mut self.chunks[self.recent][index], stored);
        self.len = self.len + u64::from(stored != 0) - u64::from(old != 0);
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn cells(&self) -> impl Iterator<Item = (BlockPos, u16)> {
        self.chunks.iter().flat_map(|(key, numbers)| {
            let corner = *key * SIDE;
            let set = numbers.iter().zip(0..).filter(|(stored, _)| **stored != 0);
            set.map(move |(stored, index)| {
                (corner + BlockPos::new(index & 15, index >> 8, index >> 4 & 15), stored - 1)
            })
        })
    }

    pub fn positions(&self) -> impl Iterator<Item = BlockPos> {
        self.cells().map(|(cell, _)| cell)
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around_cells(self.positions())
    }
}

impl FromIterator<(BlockPos, u16)> for Grid {
    fn from_iter<I: IntoIterator<Item = (BlockPos, u16)>>(cells: I) -> Self {
        let mut grid = Self::default();
        cells.into_iter().for_each(|(cell, number)| grid.set(cell, number));
        grid
    }
}

/// A grid that only tells which cells are in it.
impl FromIterator<BlockPos> for Grid {
    fn from_iter<I: IntoIterator<Item = BlockPos>>(cells: I) -> Self {
        cells.into_iter().map(|cell| (cell, 0)).collect()
    }
}

/// Each chunk as its place, and its runs: a stored number and a length, in turn. Undo lists are kept in this form.
impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.chunks.iter().map(|(key, numbers)| {
            let runs = numbers.chunk_by(|a, b| a == b).flat_map(|run| [run[0], run.len() as u16]);
            (key, runs.collect::<Vec<_>>())
        }))
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut grid = Self::default();
        for (key, runs) in Vec::<(BlockPos, Vec<u16>)>::deserialize(deserializer)? {
            let mut chunk = Box::new([0; CHUNK_CELLS]);
            let numbers =
                runs.chunks_exact(2).flat_map(|run| std::iter::repeat_n(run[0], run[1].into()));
            chunk.iter_mut().zip(numbers).for_each(|(cell, stored)| *cell = stored);
            grid.len += chunk.iter().filter(|it| **it != 0).count() as u64;
            grid.chunks.insert(key, chunk);
        }
        Ok(grid)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::{collection::vec, option};

    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 30, ..crate::model::fuzz::seeded() })]

        #[test]
        fn a_grid_is_a_map_also_once_it_was_stored(writes in vec(([-18..18, -2..2, -2..2], option::of(0..3_u16)), 0..99)) {
            let (mut grid, mut map) = (Grid::default(), BTreeMap::new());
            for (cell, number) in writes {
                let cell = BlockPos::from(cell);
                match number {
                    Some(number) => _ = (grid.set(cell, number), map.insert(cell, number)),
                    None => _ = (grid.remove(cell), map.remove(&cell)),
                }
            }
            let read: Grid = serde_json::from_str(&serde_json::to_string(&grid).unwrap()).unwrap();
            assert!(map.iter().all(|(&cell, &number)| read.get(cell) == Some(number)));
            assert_eq!([grid.len(), read.len()], [map.len() as u64; 2]);
            assert_eq!(read.cells().collect::<BTreeMap<_, _>>(), map);
        }
    }
}

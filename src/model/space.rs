//! Places in a world.

use std::{array, fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

/// The place of a block, as x, y and z.
pub type Cell = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Overworld,
    Nether,
    TheEnd,
    /// One that a pack has added. No command can name it, and its heights are not known.
    Custom,
}

impl Dimension {
    /// As `execute in` takes it.
    pub fn id(self) -> &'static str {
        match self {
            Self::Overworld => "overworld",
            Self::Nether => "nether",
            Self::TheEnd => "the_end",
            Self::Custom => "custom",
        }
    }

    pub fn named(id: &str) -> Option<Self> {
        [Self::Overworld, Self::Nether, Self::TheEnd].into_iter().find(|it| it.id() == id)
    }

    pub fn heights(self) -> RangeInclusive<i32> {
        match self {
            Self::Overworld | Self::Custom => -64..=319,
            Self::Nether => 0..=127,
            Self::TheEnd => 0..=255,
        }
    }
}

/// A box of cells, with both corners in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub low: Cell,
    pub high: Cell,
}

impl Bounds {
    /// The edge of a world. Sums of a few coordinates within it cannot overflow.
    pub const FARTHEST: i32 = 30_000_000;

    pub fn at(cell: Cell) -> Self {
        Self { low: cell, high: cell }
    }

    pub fn between(a: Cell, b: Cell) -> Self {
        Self::at(a).joined(Self::at(b))
    }

    pub fn around(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        all.into_iter().reduce(Self::joined)
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            low: array::from_fn(|i| self.low[i].min(other.low[i])),
            high: array::from_fn(|i| self.high[i].max(other.high[i])),
        }
    }

    pub fn moved(self, by: Cell) -> Self {
        Self { low: moved(self.low, by), high: moved(self.high, by) }
    }

    /// The part from `low` to `high` along one axis.
    pub fn between_on(mut self, axis: usize, low: i32, high: i32) -> Self {
        (self.low[axis], self.high[axis]) = (low, high);
        self
    }

    /// Cut into parts of at most this size.
    pub fn parts(self, most: Cell) -> impl Iterator<Item = Self> {
        let cut = move |whole: Self, axis: usize| {
            let starts = (whole.low[axis]..=whole.high[axis]).step_by(most[axis] as usize);
            starts.map(move |start| {
                whole.between_on(axis, start, whole.high[axis].min(start + most[axis] - 1))
            })
        };
        cut(self, 0).flat_map(move |it| cut(it, 2)).flat_map(move |it| cut(it, 1))
    }

    pub fn widened(self, by: Cell) -> Self {
        Self { low: self.moved(by.map(|it| -it)).low, high: self.moved(by).high }
    }

    pub fn size(self) -> Cell {
        array::from_fn(|i| self.high[i] - self.low[i] + 1)
    }

    pub fn volume(self) -> u64 {
        self.size()
            .iter()
            .fold(1, |volume: u64, &side| volume.saturating_mul(side.unsigned_abs().into()))
    }

    pub fn overlaps(self, other: Self) -> bool {
        (0..3).all(|i| self.low[i] <= other.high[i] && other.low[i] <= self.high[i])
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.overlaps(Self::at(cell))
    }

    /// How far its furthest column is from this cell, along x or z.
    pub fn reach_from(self, cell: Cell) -> i32 {
        [0, 2]
            .map(|i| (cell[i] - self.low[i]).max(self.high[i] - cell[i]))
            .into_iter()
            .fold(0, i32::max)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let [xs, ys, zs] = array::from_fn(|i| (self.low[i], self.high[i]));
        (ys.0..=ys.1).flat_map(move |y| {
            (zs.0..=zs.1).flat_map(move |z| (xs.0..=xs.1).map(move |x| [x, y, z]))
        })
    }
}

/// As a command takes it.
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", spaced(self.low), spaced(self.high))
    }
}

pub fn moved([x, y, z]: Cell, by: Cell) -> Cell {
    [x + by[0], y + by[1], z + by[2]]
}

/// As a command takes it.
pub fn spaced([x, y, z]: Cell) -> String {
    format!("{x} {y} {z}")
}

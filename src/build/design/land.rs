//! Answers a program's questions about the land.
//!
//! A round trip to the game for each would take minutes. So a column that is not known yet gets a
//! guess and is noted, and the program runs again once all of those have been read.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::model::{Column, Result, failure};

/// The blocks between the columns whose ground one build program asks for.
const MAX_DISTANCE: i32 = 512;
/// Guesses that a run may go on with.
const MAX_GUESSES: usize = 8192;
/// A program that walks until it finds something will want this many more columns.
const LOOK_AHEAD: i32 = 24;

/// The top of the land in one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// The first free cell above the ground, or above the water on it.
    pub y: i32,
    pub water_depth: i32,
}

/// The columns that have been read, in the program's own axes.
pub type KnownLand = Vec<(Column, Surface)>;

/// The land as one run of a program sees it.
#[derive(Default)]
pub struct LandQuestions {
    known: HashMap<Column, Surface>,
    pub guessed: IndexSet<Column>,
    pub asks_for_water: bool,
    first: Option<Column>,
    previous: Option<(Column, Surface)>,
}

impl LandQuestions {
    pub fn new(known: KnownLand) -> Self {
        Self { known: known.into_iter().collect(), ..Self::default() }
    }

    /// Whether some land that was read is off the program's own level, or under water.
    pub fn is_uneven(&self) -> bool {
        self.known.values().any(|it| *it != Surface::default())
    }

    /// An error ends the run.
    pub fn surface(&mut self, column: Column) -> Result<Surface> {
        let first = *self.first.get_or_insert(column);
        if first.distance_to(column) > MAX_DISTANCE {
            return Err(failure!(Mendable, "build-land-too-far", most = MAX_DISTANCE));
        }
        let surface = self.known.get(&column).copied().map_or_else(|| self.guess(column), Ok)?;
        self.previous = Some((column, surface));
        Ok(surface)
    }

    fn guess(&mut self, column: Column) -> Result<Surface> {
        let is_first = self.guessed.is_empty();
        self.guessed.insert(column);
        if let Some((from, _)) =
            self.previous.filter(|it| is_first && it.0.distance_to(column) == 1)
        {
            let step = column.at(0) - from.at(0);
            self.guessed.extend((1..=LOOK_AHEAD).map(|it| (column.at(0) + step * it).column()));
        }
        if self.guessed.len() > MAX_GUESSES {
            return Err(failure!(Mendable, "build-land-too-much", most = MAX_GUESSES));
        }
        Ok(Surface { y: self.previous.map_or(0, |(_, it)| it.y), water_depth: 0 })
    }
}

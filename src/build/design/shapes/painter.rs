//! Turns written ids into blocks, and puts them on the canvas.

use std::{
    collections::{BTreeSet, HashMap},
    time::Instant,
};

use serde::{Deserialize, Serialize};

use super::{Arguments, Shape};
use crate::{
    build::design::{Canvas, PaletteIndex, group::Group, program::RUN_TIME, texture::chance},
    minecraft::block::{Block, left_out},
    model::{BlockPos, Bounds, Failure, FailureKind, Result, Text, failure},
    script::too_slow,
};

/// The different ids and mixes in a build program.
const MAX_IDS: usize = 2000;
/// The bytes of one id or mix in a build program.
const MAX_ID_BYTES: usize = 2000;
/// The bytes of a block id that the tables lack, with its states. Two must fit in one command.
const MAX_UNLISTED_BYTES: usize = 150;
/// The most remarks on colours and plants that a build had to leave out.
const MAX_LEFT_OUT: usize = 4;
/// The clock is read only after this much work.
const CELLS_PER_LOOK: u64 = 50_000;
/// Before a mix, it makes its blocks follow one another from the bottom of a shape to its top.
const GRADIENT: char = '^';

/// The blocks of a mix, each with the sum of the weights up to it. It is empty for an id that is wrong.
type WeightedBlocks = Vec<(PaletteIndex, f64)>;

/// A mistake in a program.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub words: Text,
    /// It is a problem only if the game does not have this block.
    pub unlisted: Option<Block>,
}

impl<T: Into<Text>> From<T> for Problem {
    fn from(words: T) -> Self {
        Self { words: words.into(), unlisted: None }
    }
}

/// The canvas that a running program paints on, with the ids that it has used and its problems.
#[derive(Default)]
pub struct Painter {
    pub canvas: Canvas,
    pub deadline: Option<Instant>,
    /// The program must end, even if it catches the error.
    pub has_failed: bool,
    pub left_out: Vec<Text>,
    /// A digest of each file that was painted.
    pub imports: BTreeSet<String>,
    /// Those that are open, each with all around it applied.
    pub(super) groups: Vec<Group>,
    /// For a block, its quarter turns and whether it is mirrored, what it becomes.
    turned: HashMap<(PaletteIndex, usize, bool), PaletteIndex>,
    mixes: HashMap<String, WeightedBlocks>,
    problems: Vec<Problem>,
    /// A wrong call in a loop is one problem.
    told: Vec<Failure>,
    unwatched_cells: u64,
}

impl Painter {
    /// Returns the new problems. A wrong id or argument does not end the program, so that the next one is found too.
    pub fn draw(&mut self, shape: Shape, arguments: &Arguments) -> Vec<Problem> {
        if !self.has_failed
            && let Err(problem) = arguments.check().and_then(|()| shape(self, arguments))
        {
            self.has_failed = problem.kind != FailureKind::BadArguments;
            if !self.told.contains(&problem) {
                self.told.push(problem.clone());
                self.problems.push(problem.into());
            }
        }
        self.problems.dedup();
        std::mem::take(&mut self.problems)
    }

    pub(super) fn fill(&mut self, bounds: Bounds, id: &str) -> Result<()> {
        self.paint(bounds, id, |_| true)
    }

    pub(super) fn paint(
        &mut self,
        bounds: Bounds,
        id: &str,
        holds: impl Fn(BlockPos) -> bool,
    ) -> Result<()> {
        self.claim(bounds)?;
        self.watch_clock(bounds.volume())?;
        let (is_gradient, id) = id.strip_prefix(GRADIENT).map_or((false, id), |it| (true, it));
        let mut mix = match self.mixes.get(id) {
            Some(mix) => mix.clone(),
            None => {
                let mix = self.read(id)?;
                self.mixes.entry(id.to_owned()).or_insert(mix).clone()
            }
        };
        mix.iter_mut().for_each(|it| it.0 = self.in_group(it.0));
        let Some(&(last, total)) = mix.last() else { return Ok(()) };
        let share = |cell: BlockPos| {
            let height = (f64::from(cell.y - bounds.low.y) + 0.5) / f64::from(bounds.size().y);
            if is_gradient {
                height + (chance(cell) - 0.5) / mix.len() as f64
            } else {
                chance(cell)
            }
        };
        bounds.cells().filter(|&cell| holds(cell)).try_for_each(|cell| {
            let drawn = || mix.iter().find(|it| it.1 > share(cell) * total).map_or(last, |it| it.0);
            self.put(cell, if mix.len() == 1 { last } else { drawn() })
        })
    }

    /// The innermost group that is open.
    pub fn group(&self) -> Group {
        self.groups.last().copied().unwrap_or_default()
    }

    /// Checks a box against the limits. It is in the axes of the open group, as is each cell that is `put`.
    pub(super) fn claim(&mut self, bounds: Bounds) -> Result<()> {
        self.canvas.claim(self.group().bounds(bounds))
    }

    /// A block of the palette, turned as the open group is.
    pub(super) fn in_group(&mut self, index: PaletteIndex) -> PaletteIndex {
        if self.groups.is_empty() {
            return index;
        }
        let (group, canvas) = (self.group(), &mut self.canvas);
        let turn = || canvas.intern(group.block(&canvas.palette[usize::from(index)]));
        *self.turned.entry((index, group.pose.quarters, group.is_mirrored)).or_insert_with(turn)
    }

    /// The cell must have been claimed, and the block be `in_group`.
    pub(super) fn put(&mut self, cell: BlockPos, index: PaletteIndex) -> Result<()> {
        self.canvas.set(self.group().cell(cell), index)
    }

    pub(super) fn watch_clock(&mut self, cells: u64) -> Result<()> {
        self.unwatched_cells += cells;
        let is_due = self.unwatched_cells >= CELLS_PER_LOOK;
        self.unwatched_cells %= CELLS_PER_LOOK;
        if is_due && self.deadline.is_some_and(|it| Instant::now() > it) {
            return Err(too_slow(RUN_TIME));
        }
        Ok(())
    }

    /// Reads `id`, or the `3*id|1*id` that `mix` makes.
    fn read(&mut self, written: &str) -> Result<WeightedBlocks> {
        let ids = self.mixes.len().max(self.canvas.palette.len());
        if ids >= MAX_IDS || written.len() > MAX_ID_BYTES {
            return Err(failure!(Mendable, "build-too-many-ids", most = MAX_IDS));
        }
        let bad_mix = || failure!(Mendable, "build-bad-mix");
        let (mut mix, mut sum, mut total) = (Vec::new(), 0.0, 0.0);
        for part in written.split('|') {
            let (weight, id) = part.split_once('*').unwrap_or(("1", part));
            let weight = weight.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
            let weight = weight.ok_or_else(bad_mix)?;
            total += weight;
            if let Some(block) = self.block(id).filter(|_| weight > 0.0) {
                sum += weight;
                mix.push((self.canvas.intern(block.lasting()), sum));
            }
        }
        if total > 0.0 { Ok(mix) } else { Err(bad_mix()) }
    }

    pub(super) fn leave_out(&mut self, remark: Text) {
        if self.left_out.len() < MAX_LEFT_OUT && !self.left_out.contains(&remark) {
            self.left_out.push(remark);
        }
    }

    /// `None` if it is wrong, which is noted as a problem.
    pub(super) fn block(&mut self, written: &str) -> Option<Block> {
        let words = match Block::parse(written) {
            Ok(block) => {
                left_out(written).into_iter().for_each(|it| self.leave_out(it));
                return Some(block);
            }
            Err(words) => words,
        };
        let unlisted = Block::unlisted(written).filter(|it| {
            words.kind == FailureKind::UnknownId && it.to_string().len() <= MAX_UNLISTED_BYTES
        });
        let is_known = unlisted.as_ref().is_some_and(|it| self.canvas.palette.contains(it));
        self.problems
            .extend((!is_known).then(|| Problem { words: words.text, unlisted: unlisted.clone() }));
        unlisted
    }
}

//! Reads cells by commands, as a state machine that owns no socket.
//!
//! A round of commands costs more than a command, so each round asks all that is open. A box that
//! is empty, or the same all along an axis, takes one round. In what is left, `gettopsolidblock`
//! names each column's top. The air above it and the soil below are then expected, and checked
//! many to a command. That command may skip plants and torches, whose ids `id_search` finds.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
};

use super::{
    Detail, View,
    conditions::{alike, all, first_slice, packed, test, uniform},
    id_search::{Guess, IdSearch},
};
use crate::{
    minecraft::{
        block::Block,
        ids::{self, Kind},
    },
    model::{Answer, Axis, BlockPos, Bounds, Grid},
    world::queries,
};

/// The largest box that is read column by column, without asking for its parts first.
const SMALL: BlockPos = BlockPos::new(6, 16, 6);
/// Cells of a column that are expected together.
const STRATUM: i32 = 4;
/// After this many wrong expectations, each cell is asked for by itself.
const MAX_MISSES: u8 = 2;
/// How many blocks of one id serve as samples, before each further one has its states read.
const MAX_SAMPLES: u8 = 4;

/// What a part of a column is expected to hold.
#[derive(Clone, Copy)]
enum Expected {
    /// Nothing.
    Air,
    /// One block of this id throughout.
    Id { id: &'static str, misses: u8 },
    /// Its id is known, and its states may be those of the block in another cell.
    Like { id: &'static str, sample: BlockPos, misses: u8 },
}

enum Question {
    /// Is it empty, and is it the same along x, and along z?
    Area(Bounds),
    /// Which is the highest solid block in this part of a column?
    Top { span: Bounds, misses: u8 },
    /// Do all of these hold?
    Expectations(Vec<(Bounds, Expected)>),
    /// Is this part of a column, which holds nothing solid, all air or all water?
    Gap(Bounds),
    /// Which id has this cell?
    Guess(Guess),
    /// Which states has the one block in this part of a column?
    States(Bounds, &'static str),
}

/// The state of one look by commands: what is known, and what is still to ask.
#[derive(Default)]
pub struct Reading {
    pub view: View,
    /// The cells that are read, or will be.
    pub wanted: Grid,
    detail: Detail,
    questions: Vec<Question>,
    /// The questions of the round under way, each with its number of commands.
    asked: Vec<(Question, usize)>,
    /// The expectations that are likely to hold, and those that a plant often spoils.
    expectations: [Vec<(Bounds, Expected)>; 2],
    rough: Vec<Bounds>,
    id_search: IdSearch,
    samples: HashMap<(&'static str, u8), BlockPos>,
    like_sample: Vec<(Bounds, BlockPos)>,
    /// Boxes that repeat their first slice along an axis.
    repeats: Vec<(Bounds, Axis)>,
}

fn level_axes(area: Bounds) -> impl Iterator<Item = Axis> {
    Axis::HORIZONTAL.into_iter().filter(move |&axis| area.size()[axis] > 1)
}

fn states_of(id: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let block = Block::plain(id);
    let names = block.state_names().filter(|&it| it != "update_bit");
    names.flat_map(move |name| block.values(name).map(move |value| (name, value)))
}

impl Reading {
    pub fn new(wanted: Grid, detail: Detail) -> Self {
        Self { wanted, detail, id_search: IdSearch::new(detail), ..Self::default() }
    }

    /// Starts on the wanted cells of a box.
    pub fn read_area(&mut self, area: Bounds) {
        self.questions.push(Question::Area(area));
    }

    /// Starts on cells that are few and far apart.
    pub fn read_cells(&mut self, cells: Vec<BlockPos>) {
        cells.iter().for_each(|&it| self.wanted.set(it, 0));
        self.read_columns(cells);
    }

    /// The large boxes that have turned out to have no pattern. The caller reads each, or calls `split`.
    pub fn take_rough(&mut self) -> Vec<Bounds> {
        mem::take(&mut self.rough)
    }

    pub fn split(&mut self, area: Bounds) {
        for part in area.parts(SMALL) {
            let cells = self.wanted_in(part);
            match Bounds::around_cells(cells.iter().copied()) {
                Some(part) if part.size().x * part.size().z > 4 => self.read_area(part),
                _ => self.read_columns(cells),
            }
        }
    }

    fn wanted_in(&self, area: Bounds) -> Vec<BlockPos> {
        area.cells().filter(|&it| self.wanted.contains(it)).collect()
    }

    fn read_columns(&mut self, cells: Vec<BlockPos>) {
        let mut columns = BTreeMap::<_, Bounds>::new();
        for cell in cells {
            let span = columns.entry((cell.x, cell.z)).or_insert(Bounds::at(cell));
            *span = span.joined(Bounds::at(cell));
        }
        self.questions.extend(columns.into_values().map(|span| Question::Top { span, misses: 0 }));
    }

    /// The next round. There is none once all is read.
    pub fn commands(&mut self) -> Vec<String> {
        let mut commands = Vec::new();
        for expectations in mem::take(&mut self.expectations) {
            for (pack, command) in packed(expectations.into_iter().map(|it| (it, condition(it)))) {
                self.asked.push((Question::Expectations(pack), 1));
                commands.push(command);
            }
        }
        self.questions.extend(self.id_search.next_round().into_iter().map(Question::Guess));
        for question in mem::take(&mut self.questions) {
            let own = commands_of(&question);
            self.asked.push((question, own.len()));
            commands.extend(own);
        }
        commands
    }

    /// Takes the answers to `commands`, in their order.
    pub fn handle(&mut self, mut answers: &[Answer]) {
        for (question, count) in mem::take(&mut self.asked) {
            let Some((own, rest)) = answers.split_at_checked(count) else { return };
            answers = rest;
            let holds: Vec<bool> = own.iter().map(Answer::succeeded).collect();
            match question {
                Question::Area(area) if holds[0] => self.view.fill(area, Block::AIR),
                Question::Area(area) => self.narrow(area, &holds[1..]),
                Question::Top { span, misses } => self.handle_top(span, misses, &own[0]),
                Question::Expectations(pack) => {
                    let is_alone = pack.len() == 1;
                    for (span, expected) in pack {
                        if holds[0] {
                            self.confirm(span, expected)
                        } else {
                            self.doubt(span, expected, is_alone)
                        }
                    }
                }
                Question::Gap(span) if holds[0] => self.view.fill(span, Block::AIR),
                Question::Gap(span) if holds.get(1) == Some(&true) => self.name(span, "water", 0),
                Question::Gap(span) => self.doubt(span, Expected::Air, true),
                Question::Guess(guess) => {
                    if let Some((cell, id)) = self.id_search.handle(guess, own) {
                        self.name(Bounds::at(cell), id, 0);
                    }
                }
                Question::States(span, id) => {
                    let found = states_of(id).zip(holds).filter(|(_, holds)| *holds);
                    let mut block = Block::plain(id);
                    found.for_each(|((name, value), _)| block.put(name, value));
                    self.view.fill(span, block);
                }
            }
        }
    }

    /// Once no round is left, gives their blocks to the cells that are like others.
    pub fn fill_in(&mut self) {
        for (span, sample) in mem::take(&mut self.like_sample) {
            self.view.kind(sample).into_iter().for_each(|kind| self.view.cells.fill(span, kind));
        }
        for (area, axis) in mem::take(&mut self.repeats).into_iter().rev() {
            for cell in first_slice(area, axis).cells() {
                let row = Bounds::at(cell).with_span(axis, area.low[axis], area.high[axis]);
                self.view.kind(cell).into_iter().for_each(|kind| self.view.cells.fill(row, kind));
            }
        }
    }

    fn narrow(&mut self, whole: Bounds, is_alike: &[bool]) {
        let mut area = whole;
        for (axis, _) in level_axes(whole).zip(is_alike).filter(|(_, is_alike)| **is_alike) {
            self.repeats.push((area, axis));
            area = first_slice(area, axis);
        }
        if area != whole {
            self.wanted.fill(area, 0);
        }
        if Axis::ALL.iter().all(|&it| area.size()[it] <= SMALL[it]) || level_axes(area).count() == 0
        {
            self.read_columns(self.wanted_in(area));
        } else {
            self.rough.push(area);
        }
    }

    fn handle_top(&mut self, span: Bounds, misses: u8, answer: &Answer) {
        let (low, high) = (span.low.y, span.high.y);
        let height = queries::height_in(answer);
        let Some((y, name)) = height.filter(|&y| y <= high).zip(answer.body["blockName"].as_str())
        else {
            return self.expect(span, Expected::Air, 1);
        };
        let part = |low, high| span.with_span(Axis::Y, low, high);
        if y < high && y + 1 >= low {
            self.expect(part(y + 1, y + 1), Expected::Air, 1);
        }
        if y + 1 < high {
            self.expect(part((y + 2).max(low), high), Expected::Air, 0);
        }
        if y < low {
            return;
        }
        let id = Kind::Block.exact(&ids::bare(name));
        match (id, Block::unlisted(name).filter(|_| ids::is_custom(name))) {
            (Some(id), _) => self.name(part(y, y), id, 0),
            (_, Some(custom)) => self.view.fill(part(y, y), custom),
            _ => self.id_search.add(part(y, y).low),
        }
        if y > low {
            self.go_below(part(low, y - 1), id, misses);
        }
    }

    /// `above` is the id of the block on top of this span.
    fn go_below(&mut self, span: Bounds, above: Option<&'static str>, misses: u8) {
        let (low, high) = (span.low.y, span.high.y);
        let layers = |thickness: i32| {
            let tops = (low..=high).rev().step_by(thickness as usize);
            tops.map(move |top| span.with_span(Axis::Y, (top - thickness + 1).max(low), top))
        };
        match above {
            Some(above) if above.contains("leaves") => {
                // A crown is a few blocks thick, with air below it.
                let rest = (high - 2 >= low).then(|| span.with_span(Axis::Y, low, high - 2));
                let spans = layers(1).take(2).chain(rest);
                self.questions.extend(spans.map(|span| Question::Top { span, misses }));
            }
            Some(above) if misses < MAX_MISSES => {
                let is_turf = ["grass_block", "podzol", "mycelium"].contains(&above);
                let thickness = if is_turf { STRATUM - 1 } else { STRATUM };
                for (depth, layer) in layers(thickness).enumerate() {
                    let soil = if depth == 0 { "dirt" } else { "stone" };
                    let id = if is_turf { soil } else { above };
                    self.expect(layer, Expected::Id { id, misses }, usize::from(depth > 0));
                }
            }
            _ => self.questions.extend(layers(1).map(|span| Question::Top { span, misses })),
        }
    }

    fn expect(&mut self, span: Bounds, expected: Expected, risk: usize) {
        self.expectations[risk].push((span, expected));
    }

    fn confirm(&mut self, span: Bounds, expected: Expected) {
        match expected {
            Expected::Air => self.view.fill(span, Block::AIR),
            Expected::Id { id, .. } => self.name(span, id, 0),
            Expected::Like { sample, .. } => self.like_sample.push((span, sample)),
        }
    }

    /// `is_wrong` if no other expectation in its command can have been the one that failed.
    fn doubt(&mut self, span: Bounds, expected: Expected, is_wrong: bool) {
        match expected {
            Expected::Air if !is_wrong => self.questions.push(Question::Gap(span)),
            Expected::Air if span.volume() == 1 => self.id_search.add(span.low),
            Expected::Air => {
                let quarter = BlockPos::new(1, (span.size().y + 3) / 4, 1);
                self.questions.extend(span.parts(quarter).map(Question::Gap));
            }
            Expected::Id { misses, .. } => {
                self.questions.push(Question::Top { span, misses: misses + 1 })
            }
            Expected::Like { id, misses, .. } if is_wrong => self.name(span, id, misses + 1),
            Expected::Like { .. } => {
                self.questions.push(Question::Expectations(vec![(span, expected)]))
            }
        }
    }

    /// All of this span holds one block, of this id.
    fn name(&mut self, span: Bounds, id: &'static str, misses: u8) {
        let block = Block::plain(id);
        let must_be_whole =
            self.detail == Detail::States || block.is_natural() || block.natural_under().is_some();
        if !must_be_whole || states_of(id).next().is_none() {
            return self.view.fill(span, block);
        }
        let sample = *self.samples.entry((id, misses)).or_insert(span.low);
        if sample == span.low || misses >= MAX_SAMPLES {
            self.questions.push(Question::States(span, id));
        } else {
            self.expect(span, Expected::Like { id, sample, misses }, 0);
        }
    }
}

fn condition((span, expected): (Bounds, Expected)) -> String {
    match expected {
        Expected::Air => all(span, &Block::AIR),
        Expected::Id { id, .. } => all(span, &Block::plain(id)),
        Expected::Like { sample, .. } => {
            format!("{}if blocks {} {sample} all", uniform(span), Bounds::at(span.low))
        }
    }
}

fn commands_of(question: &Question) -> Vec<String> {
    let is_all = |span: Bounds, block: Block| test(&all(span, &block));
    match *question {
        Question::Area(area) => [is_all(area, Block::AIR)]
            .into_iter()
            .chain(level_axes(area).map(|axis| test(&alike(area, axis))))
            .collect(),
        Question::Top { span, .. } => vec![queries::height_query(span.high.above(1))],
        Question::Expectations(ref pack) => {
            vec![test(&pack.iter().map(|&it| condition(it)).collect::<Vec<_>>().join(" "))]
        }
        Question::Gap(span) if span.volume() == 1 => vec![is_all(span, Block::AIR)],
        Question::Gap(span) => vec![is_all(span, Block::AIR), is_all(span, Block::plain("water"))],
        Question::Guess(ref guess) => guess.commands(),
        Question::States(span, id) => states_of(id)
            .map(|(name, value)| is_all(Bounds::at(span.low), Block::plain(id).with(name, value)))
            .collect(),
    }
}

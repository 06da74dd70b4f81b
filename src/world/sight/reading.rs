//! Reads cells by commands, as a state machine that owns no socket.
//!
//! A round of commands costs more than a command, so each round asks all that is open. A box that
//! is empty, or the same all along an axis, takes one round. In what is left, `gettopsolidblock`
//! names each column's top. The air above it and the soil below are then expected, and checked
//! many to a command. That command may skip plants and torches, whose ids `id_search` finds.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    mem,
};

use super::{
    Detail, Extent, TO_GROUND, View, WHOLE_TREE,
    conditions::{alike, all, first_slice, packed, test, uniform},
    crowns::Crowns,
    id_search::{Guess, IdSearch},
};
use crate::{
    minecraft::{
        block::Block,
        ids::{self, Kind},
    },
    model::{Answer, Axis, BlockPos, Bounds, Column, Grid},
    world::queries,
};

/// The largest box that is read column by column, without asking for its parts first.
const SMALL: BlockPos = BlockPos::new(6, 16, 6);
/// On a site of so many columns that has no pattern as a whole, its parts seldom have one.
const SMALL_SITE: i32 = 256;
/// So few are not worth the commands that would show them to be alike.
const FEW_COLUMNS: usize = 9;
/// Cells of a column that are expected together.
const STRATUM: i32 = 4;
/// Of expectations that a plant often spoils, more in one command would mostly fail together.
const RISKY_AT_ONCE: usize = 4;
/// A round of so many commands takes little longer than a round of one.
const SMALL_ROUND: usize = 30;
/// The leaves under the highest, in most crowns.
const CROWN: i32 = 3;
/// After this many wrong expectations, each cell is asked for by itself.
const MAX_MISSES: u8 = 2;
/// How many blocks of one id serve as samples, before each further one has its states read.
const MAX_SAMPLES: u8 = 4;

/// How far beneath the cells that were asked for the ground may lie, and still be read with them.
const MAX_DROP: i32 = 96;

/// What a part of a column is expected to hold.
#[derive(Clone, Copy)]
enum Expected {
    /// Nothing.
    Air,
    /// One block of this id throughout.
    Id { id: &'static str, misses: u8 },
    /// Its id is known, and its states may be those of the block in another cell.
    Like { id: &'static str, sample: BlockPos, misses: u8 },
    /// A leaf like the one in another cell.
    Leaf { sample: BlockPos },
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
    extent: Extent,
    crowns: Crowns,
    /// Few commands are under way, so it can spend some to save a round.
    has_room: bool,
    /// The cells that the next round begins to read column by column.
    column_cells: Vec<BlockPos>,
    questions: Vec<Question>,
    /// The questions that are under way, each with its number of commands, and the answers to the first so far.
    asked: VecDeque<(Question, usize)>,
    answers: Vec<Answer>,
    unanswered: usize,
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
    pub fn new(view: View, wanted: Grid, detail: Detail, extent: Extent) -> Self {
        Self { view, wanted, detail, extent, id_search: IdSearch::new(detail), ..Self::default() }
    }

    /// Starts on the wanted cells of a box.
    pub fn read_area(&mut self, area: Bounds) {
        self.questions.push(Question::Area(area));
    }

    /// Starts on cells that are few and far apart.
    pub fn read_cells(&mut self, cells: Vec<BlockPos>) {
        cells.iter().for_each(|&it| self.want(Bounds::at(it), 0));
        self.column_cells.extend(cells);
    }

    /// The large boxes that have turned out to have no pattern. The caller reads each, or calls `split`.
    pub fn take_rough(&mut self) -> Vec<Bounds> {
        mem::take(&mut self.rough)
    }

    pub fn split(&mut self, area: Bounds) {
        let is_site =
            || area.cells().any(|it| self.wanted.get(it).is_some_and(|it| it & TO_GROUND != 0));
        if area.size().x * area.size().z <= SMALL_SITE && is_site() {
            return self.column_cells.extend(self.wanted_in(area));
        }
        for part in area.parts(SMALL) {
            let cells = self.wanted_in(part);
            let columns: HashSet<Column> = cells.iter().map(|it| it.column()).collect();
            match Bounds::around_cells(cells.iter().copied()) {
                Some(part) if columns.len() > FEW_COLUMNS => self.read_area(part),
                _ => self.column_cells.extend(cells),
            }
        }
    }

    fn wanted_in(&self, area: Bounds) -> Vec<BlockPos> {
        area.cells().filter(|&it| self.wanted.contains(it)).collect()
    }

    /// Cells of a column are read together, unless a known one lies between them.
    fn start_columns(&mut self) {
        let mut cells = mem::take(&mut self.column_cells);
        cells.sort_unstable_by_key(|it| (it.column(), it.y));
        let are_together = |a: &BlockPos, b: &BlockPos| {
            a.column() == b.column()
                && (a.y + 1..b.y).all(|y| self.view.is_unread(a.column().at(y)))
        };
        let spans = cells.chunk_by(are_together).map(|it| Bounds::between(it[0], it[it.len() - 1]));
        self.questions.extend(spans.map(|span| Question::Top { span, misses: 0 }));
    }

    /// Those of its cells that are new get this number.
    fn want(&mut self, bounds: Bounds, number: u16) {
        for cell in bounds.cells() {
            if !self.wanted.contains(cell) {
                self.wanted.set(cell, number);
            }
        }
    }

    /// Starts on those of its cells that are new.
    fn read_also(&mut self, span: Bounds, number: u16) {
        let cells: Vec<BlockPos> = span.cells().filter(|&it| !self.is_covered(it)).collect();
        cells.iter().for_each(|&it| self.wanted.set(it, number));
        self.column_cells.extend(cells);
    }

    fn is_covered(&self, cell: BlockPos) -> bool {
        self.wanted.contains(cell) || !self.view.is_unread(cell)
    }

    pub fn unanswered(&self) -> usize {
        self.unanswered
    }

    /// The commands for all that can be asked now. Once all is read and answered, there are none.
    pub fn commands(&mut self) -> Vec<String> {
        self.start_columns();
        let mut commands = Vec::new();
        let [likely, risky] = mem::take(&mut self.expectations);
        let at_once = if self.has_room { 1 } else { RISKY_AT_ONCE };
        for expectations in risky.chunks(at_once).chain([&likely[..]]) {
            for (pack, command) in packed(expectations.iter().map(|&it| (it, condition(it)))) {
                self.asked.push_back((Question::Expectations(pack), 1));
                commands.push(command);
            }
        }
        self.questions.extend(self.id_search.next_round().into_iter().map(Question::Guess));
        for question in mem::take(&mut self.questions) {
            let own = commands_of(&question);
            self.asked.push_back((question, own.len()));
            commands.extend(own);
        }
        self.unanswered += commands.len();
        self.has_room = self.unanswered <= SMALL_ROUND;
        commands
    }

    /// Takes some answers to `commands`, in their order.
    pub fn handle(&mut self, answers: Vec<Answer>) {
        self.unanswered = self.unanswered.saturating_sub(answers.len());
        self.answers.extend(answers);
        while let Some((question, count)) = self.asked.pop_front_if(|it| it.1 <= self.answers.len())
        {
            let own = &self.answers.drain(..count).collect::<Vec<_>>();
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
            self.want(area, 0);
        }
        if Axis::ALL.iter().all(|&it| area.size()[it] <= SMALL[it]) || level_axes(area).count() == 0
        {
            self.column_cells.extend(self.wanted_in(area));
        } else {
            self.rough.push(area);
        }
    }

    fn handle_top(&mut self, mut span: Bounds, misses: u8, answer: &Answer) {
        let (column, high) = (span.low.column(), span.high.y);
        let height = queries::height_in(answer);
        let Some((y, name)) = height.filter(|&y| y <= high).zip(answer.body["blockName"].as_str())
        else {
            return self.expect(span, Expected::Air, 1);
        };
        let asked = self.wanted.get(span.low).unwrap_or(0);
        let is_lowest = !self.is_covered(span.low.below(1));
        let goes_down = is_lowest && (self.extent == Extent::Surface || asked & TO_GROUND != 0);
        if goes_down && (1..=MAX_DROP).contains(&(span.low.y - y)) {
            span.low.y = y;
            self.want(span, asked);
        }
        let (low, id) = (span.low.y, Kind::Block.exact(&ids::bare(name)));
        let block = Block::plain(id.unwrap_or("unknown"));
        // No plant grows on a tree.
        let clear = if block.is_crown() || y + 1 < low { y + 1 } else { y + 2 };
        if y < high && clear > y + 1 {
            self.expect(column.span(y + 1, y + 1), Expected::Air, 1);
        }
        if clear <= high {
            self.expect(column.span(clear.max(low), high), Expected::Air, 0);
        }
        if y < low {
            return;
        }
        match (id, Block::unlisted(name).filter(|_| ids::is_custom(name))) {
            (Some(id), _) => self.name(column.span(y, y), id, 0),
            (_, Some(custom)) => self.view.fill(column.span(y, y), custom),
            _ => self.id_search.add(column.at(y)),
        }
        let is_followed = self.wanted.get(column.at(y)).is_some_and(|it| it & WHOLE_TREE != 0)
            && (block.is_crown() || block.is_trunk());
        if y > low && !(self.extent == Extent::Surface && block.is_ground()) {
            self.go_below(column.span(low, y - 1), id, misses);
        } else if !block.is_ground() && (goes_down || (is_followed && is_lowest)) {
            self.read_also(column.span(y - 2, y - 1), asked);
        }
        if is_followed {
            self.follow_tree(column.at(y), &block);
        }
    }

    fn follow_tree(&mut self, cell: BlockPos, block: &Block) {
        let mut crowns = mem::take(&mut self.crowns);
        let spans = match block.is_trunk() {
            true => crowns.around_log(cell),
            false => crowns.around_leaf(cell, |it| self.is_covered(it)),
        };
        self.crowns = crowns;
        for span in spans {
            let is_of_tree = block.is_crown() || span.low.column() == cell.column();
            self.read_also(span, if is_of_tree { WHOLE_TREE } else { 0 });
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
            Some(above) if Block::plain(above).is_crown() => {
                self.go_below_leaf(span, above, misses)
            }
            Some(above) if misses < MAX_MISSES && !Block::plain(above).is_trunk() => {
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

    /// A crown is a few blocks thick, with air below it. Its top leaf seldom stands alone.
    fn go_below_leaf(&mut self, span: Bounds, id: &'static str, misses: u8) {
        let (column, low, mut high) = (span.low.column(), span.low.y, span.high.y);
        let sample = self.samples.get(&(id, 0)).copied().filter(|_| !self.has_room);
        if let Some(sample) = sample.filter(|_| self.crowns.is_first_leaf(column)) {
            self.expect(column.span(high, high), Expected::Leaf { sample }, 1);
            high -= 1;
        }
        let singly = if self.has_room { CROWN } else { 0 };
        let cells = (low.max(high - singly + 1)..=high).map(|y| column.span(y, y));
        let spans = cells.chain((low <= high - singly).then(|| column.span(low, high - singly)));
        self.questions.extend(spans.map(|span| Question::Top { span, misses }));
    }

    fn expect(&mut self, span: Bounds, expected: Expected, risk: usize) {
        self.expectations[risk].push((span, expected));
    }

    fn confirm(&mut self, span: Bounds, expected: Expected) {
        match expected {
            Expected::Air => self.view.fill(span, Block::AIR),
            Expected::Id { id, .. } => self.name(span, id, 0),
            Expected::Like { sample, .. } | Expected::Leaf { sample } => {
                self.like_sample.push((span, sample))
            }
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
            Expected::Leaf { .. } => self.questions.push(Question::Top { span, misses: 0 }),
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
        Expected::Like { sample, .. } | Expected::Leaf { sample } => {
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

//! A world as a case has left it, and the questions that the cases ask of it.

use std::ops::RangeInclusive;

use crate::{
    model::{Bounds, Cell, is_chinese},
    sim::World,
};

pub struct Outcome<'a> {
    pub world: &'a World,
    /// To the last question, in lower case.
    pub answer: String,
}

impl Outcome<'_> {
    /// Player 0 is the host.
    pub fn has(&self, player: usize, item: &str, count: u64) -> bool {
        let items = self.world.players[player].items.iter();
        items
            .filter(|(id, _)| id.trim_start_matches("minecraft:") == item)
            .map(|(_, count)| count)
            .sum::<u64>()
            == count
    }

    pub fn is_near(&self, player: usize, place: [f64; 3]) -> bool {
        self.world.players[player]
            .position
            .iter()
            .zip(place)
            .all(|(at, wanted)| (at - wanted).abs() < 2.0)
    }

    /// For what the simulated world does not model: a command of this name ran, with one of these words.
    pub fn ran(&self, name: &str, choices: &[&str]) -> bool {
        self.world.ran.iter().any(|(_, line)| {
            let mut words = line.split([' ', ':', '[', ']', '=', ',']);
            words.next() == Some(name)
                && words.any(|word| choices.iter().any(|it| it.eq_ignore_ascii_case(word)))
        })
    }

    /// The placed blocks whose id holds this word.
    pub fn cells(&self, word: &str) -> Vec<Cell> {
        let is_meant = |block: &str| {
            block != "air" && block.split(' ').next().is_some_and(|id| id.contains(word))
        };
        self.world
            .terrain
            .changed
            .iter()
            .filter(|(_, block)| is_meant(block))
            .map(|(&cell, _)| cell)
            .collect()
    }

    /// Whether the box around those blocks has such a length, height and depth, facing either way.
    pub fn spans(&self, word: &str, [length, height, depth]: [RangeInclusive<i32>; 3]) -> bool {
        self.around(word).map(|it| it.size()).is_some_and(|[x, y, z]| {
            length.contains(&x.max(z)) && height.contains(&y) && depth.contains(&x.min(z))
        })
    }

    /// Whether some column has room to stand under a placed block.
    pub fn has_shelter(&self) -> bool {
        let is_free = |cell: Cell| cell[1] >= 64 && !self.world.terrain.changed.contains_key(&cell);
        self.cells("")
            .iter()
            .filter(|&&[x, y, z]| is_free([x, y - 1, z]) && is_free([x, y - 2, z]))
            .count()
            >= 4
    }

    fn around(&self, word: &str) -> Option<Bounds> {
        Bounds::around(self.cells(word).into_iter().map(Bounds::at))
    }

    pub fn says(&self, choices: &[&str]) -> bool {
        choices.iter().any(|words| self.answer.contains(words))
    }

    pub fn is_in_chinese(&self) -> bool {
        self.answer.contains(is_chinese)
    }

    pub fn is_untouched(&self) -> bool {
        const LOOKING: [&str; 7] = [
            "tellraw",
            "titleraw",
            "list",
            "getlocalplayername",
            "querytarget",
            "testfor",
            "gettopsolidblock",
        ];
        let only_looks = |line: &str| {
            line.contains(" query")
                || line == crate::build::save::LIST
                || LOOKING.iter().any(|name| line.split(' ').next() == Some(name))
        };
        self.world.ran.iter().all(|(_, line)| only_looks(line))
    }
}

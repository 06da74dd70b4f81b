//! Facts about a player that last beyond one conversation.

use std::ops::RangeInclusive;

use super::{
    PlayerSession,
    records::{Memory, stamp},
    sql,
};
use crate::model::{Result, clip, failure, one_line};

/// Limit: the remembered facts of one player.
pub const MAX_MEMORIES: usize = 1000;
/// Limit: the characters of a remembered fact.
const MAX_FACT_CHARACTERS: usize = 300;
/// The characters of a question, and of an answer, that an app remembers.
pub const EXCHANGE_CHARACTERS: usize = 400;

pub(super) fn checked_fact(fact: &str) -> Result<String> {
    let fact = one_line(fact);
    let fits = (1..=MAX_FACT_CHARACTERS).contains(&fact.chars().count());
    fits.then_some(fact)
        .ok_or_else(|| failure!(Invalid, "memory-length", most = MAX_FACT_CHARACTERS))
}

impl PlayerSession {
    pub fn memories(&self) -> Vec<Memory> {
        self.state().memories.all().to_vec()
    }

    /// A fact that is already known is not stored again.
    pub fn remember(&self, fact: &str) -> Result<()> {
        self.keep(checked_fact(fact)?)
    }

    fn keep(&self, fact: String) -> Result<()> {
        let mut state = self.state();
        if state.memories.all().iter().any(|it| it.fact.eq_ignore_ascii_case(&fact)) {
            return Ok(());
        }
        if state.memories.all().len() >= MAX_MEMORIES {
            return Err(failure!(Invalid, "memory-limit", most = MAX_MEMORIES));
        }
        let number = state.memories.all().last().map_or(1, |it| it.number + 1);
        let memory = Memory { number, at: stamp(), fact };
        self.write(&mut state, vec![sql::put_memory(&self.player_id, &memory)]);
        state.memories.push(memory);
        Ok(())
    }

    /// Remembers an app's finished turn. When the memory is full, the oldest fact makes room.
    pub fn remember_exchange(&self, question: &str, answer: &str) {
        let [question, answer] =
            [question, answer].map(|it| clip(&one_line(it), EXCHANGE_CHARACTERS).into_owned());
        let app = self.player_id.world.without_prefix();
        let oldest =
            self.state().memories.all().iter().rev().nth(MAX_MEMORIES - 1).map(|it| it.number);
        oldest.map(|number| self.forget(0..=number));
        let _ = self.keep(format!("user: {question} | {app}: {answer}"));
    }

    /// Returns how many there were.
    pub fn forget(&self, numbers: RangeInclusive<i64>) -> usize {
        let mut state = self.state();
        let count = state.memories.remove(&numbers);
        let delete = sql::delete_memories(&self.player_id, *numbers.start(), *numbers.end());
        self.write(&mut state, vec![delete]);
        count
    }

    /// The memories that bear on a question, best first.
    pub fn recall(&self, question: &str, most: usize) -> Vec<Memory> {
        self.state().memories.search(question).take(most).cloned().collect()
    }
}

//! Facts about a player that last beyond one conversation.

use std::ops::RangeInclusive;

use super::{
    Session,
    recall::{self, Indexed},
    records::{Memory, stamp},
    sql,
};
use crate::model::{Text, text};

const MAX_MEMORIES: usize = 1000;
const MAX_FACT_CHARACTERS: usize = 300;

impl Session {
    pub fn memories(&self) -> Vec<Memory> {
        self.state().memories.iter().map(|it| it.memory.clone()).collect()
    }

    /// A fact that is already known is not stored again.
    pub fn remember(&self, fact: &str) -> Result<(), Text> {
        let fact = fact.split_whitespace().collect::<Vec<_>>().join(" ");
        if !(1..=MAX_FACT_CHARACTERS).contains(&fact.chars().count()) {
            return Err(text!("memory-length", most = MAX_FACT_CHARACTERS));
        }
        let mut state = self.state();
        if state.memories.iter().any(|it| it.memory.fact.eq_ignore_ascii_case(&fact)) {
            return Ok(());
        }
        if state.memories.len() >= MAX_MEMORIES {
            return Err(text!("memory-limit", most = MAX_MEMORIES));
        }
        let number = state.memories.last().map_or(1, |it| it.memory.number + 1);
        let memory = Memory { number, at: stamp(), fact };
        self.write(&mut state, vec![sql::put_memory(&self.seat, &memory)]);
        state.memories.push(Indexed::new(memory));
        Ok(())
    }

    /// Returns how many there were.
    pub fn forget(&self, numbers: RangeInclusive<i64>) -> usize {
        let mut state = self.state();
        let count = state.memories.extract_if(.., |it| numbers.contains(&it.memory.number)).count();
        self.write(
            &mut state,
            vec![sql::delete_memories(&self.seat, *numbers.start(), *numbers.end())],
        );
        count
    }

    /// The memories that bear on a question, best first.
    pub fn recall(&self, question: &str, most: usize) -> Vec<Memory> {
        recall::search(&self.state().memories, question).take(most).cloned().collect()
    }
}

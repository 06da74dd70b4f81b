//! Keeps a model from making the same change to the world round after round.

use serde_json::Value;

use crate::{model::ToolCall, tools::commands_in};

/// The calls that changed the world in the latest round of a turn that had any, in their order.
#[derive(Default)]
pub struct Repeats(Vec<(String, Value)>);

/// Game commands are the same call with or without their slash, and through either tool.
fn key(call: &ToolCall) -> (String, Value) {
    match commands_in(call) {
        Some(lines) => {
            (String::new(), lines.iter().map(|it| it.trim().trim_start_matches('/')).collect())
        }
        None => (call.name.clone(), call.sendable_arguments()),
    }
}

impl Repeats {
    /// For each call of a round, whether nothing else has been done since it last ran. Two equal
    /// calls in one round are both meant.
    pub fn among(&self, calls: &[ToolCall]) -> Vec<bool> {
        let keys: Vec<_> = calls.iter().map(key).collect();
        let is_whole_round = self.0.iter().all(|it| keys.contains(it));
        keys.iter()
            .map(|it| if is_whole_round { self.0.contains(it) } else { self.0.last() == Some(it) })
            .collect()
    }

    /// Takes the calls of a round that have changed the world, or were held back as repeats.
    pub fn note<'a>(&mut self, calls: impl Iterator<Item = &'a ToolCall>) {
        self.0 = calls.map(key).collect();
    }
}

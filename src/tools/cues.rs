//! Tells which seldom used tools a conversation calls for. Each tool on offer costs tokens in every request.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::built_in::BuiltIn;
use crate::{model::Message, store::History};

/// A search for the [cues](super::Tool::CUES) and the names of all tools that have cues.
pub struct CueSearch {
    search: AhoCorasick,
    /// The tool of each pattern.
    tools: Vec<&'static str>,
}

impl CueSearch {
    pub fn new(all: &[&'static BuiltIn]) -> Self {
        let with_cues = all.iter().filter(|it| !it.cues.is_empty());
        let (cues, tools): (Vec<_>, _) = with_cues
            .flat_map(|it| it.cues.split(',').chain([it.name]).map(|cue| (cue, it.name)))
            .unzip();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        Self { search: builder.build(cues).expect("the cues are few and short"), tools }
    }

    /// Earlier turns count too, so that a tool stays on offer and the provider's cache holds.
    pub fn tools_in(&self, texts: &[&str], history: &History) -> Vec<&'static str> {
        let mut found = Vec::new();
        let mut search = |words: &str| {
            found
                .extend(self.search.find_overlapping_iter(words).map(|it| self.tools[it.pattern()]))
        };
        texts.iter().for_each(|it| search(it));
        for message in history.turns.iter().flat_map(|it| it.messages.iter()) {
            match message {
                Message::User { text } => search(text),
                Message::Assistant(reply) => reply.calls.iter().for_each(|it| search(&it.name)),
                Message::Tool(_) => {}
            }
        }
        found
    }
}

//! Holds back text that may be a call, and decides whether it is the reply's own act.

use super::{
    quirks::{self, Quirk},
    written_calls::{CALL_KEYS, OPENING_TAGS, Written},
};
use crate::model::{ToolCall, ToolSpec};

/// No opening is longer, with its white space.
const MAX_OPENING_BYTES: usize = 200;

/// Words beside a call that show that it is only talked about.
const TALK: &[&str] = &[
    "example",
    "e.g",
    "for instance",
    "such as",
    "like this",
    "like so",
    "look like",
    "looks like",
    "would",
    "could",
    "you can",
    "syntax",
    "format",
    "sample",
    "will not",
    "won't",
    "can't",
    "cannot",
    "do not",
    "don't",
    "never",
    "if you",
    "shall i",
    "should i",
    "want me to",
    "例",
    "比如",
    "像",
    "格式",
    "语法",
    "写成",
    "写法",
    "你可以",
    "不会",
    "不能",
    "不要",
    "如果",
    "是否",
    "要不要",
];
/// Plain JSON is often shown for its own sake, so prose before it must announce an act.
const INTENT: &[&str] = &[
    "i'll",
    "i’ll",
    "i will",
    "let me",
    "i am going",
    "i'm going",
    "我来",
    "我将",
    "正在",
    "马上",
    "这就",
];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Opening {
    No,
    /// The text ends too soon to tell.
    Maybe,
    Yes,
}

fn starts(text: &str, opening: &str) -> Opening {
    match text.starts_with(opening) {
        true => Opening::Yes,
        false if opening.starts_with(text) => Opening::Maybe,
        false => Opening::No,
    }
}

fn likeliest(openings: impl Iterator<Item = Opening>) -> Opening {
    openings.fold(Opening::No, |best, it| if it > best { it } else { best })
}

fn tag_opening(text: &str) -> Opening {
    likeliest(OPENING_TAGS.iter().map(|it| starts(text, it)))
}

fn json_opening(text: &str) -> Opening {
    let start = &text[..text.floor_char_boundary(MAX_OPENING_BYTES)];
    let fenced = start.strip_prefix("```").map(|it| it.trim_start_matches(char::is_alphabetic));
    let json: String = fenced.unwrap_or(start).chars().filter(|c| !c.is_whitespace()).collect();
    let json = json.strip_prefix('[').unwrap_or(&json).replace('\'', "\"");
    let keyed = likeliest(CALL_KEYS.iter().map(|key| starts(&json, &format!("{{\"{key}\""))));
    match keyed {
        Opening::No if "```".starts_with(text) => Opening::Maybe,
        Opening::Maybe if start.len() < text.len() => Opening::No,
        other => other,
    }
}

/// The text of a streaming reply, from the first place where a call may begin.
#[derive(Default)]
pub struct HeldText {
    held: String,
    /// A call's opening is whole, so all the rest is held.
    is_open: bool,
    is_within_line: bool,
}

impl HeldText {
    /// Returns what can be shown now.
    pub fn push(&mut self, chunk: &str) -> String {
        self.held += chunk;
        if self.is_open {
            return String::new();
        }
        for (at, c) in self.held.char_indices() {
            let opening = match c {
                '<' => tag_opening(&self.held[at..]),
                '{' | '[' | '`' if !self.is_within_line => json_opening(&self.held[at..]),
                _ => Opening::No,
            };
            if opening != Opening::No {
                self.is_open = opening == Opening::Yes;
                return self.held.drain(..at).collect();
            }
            self.is_within_line = c != '\n' && (self.is_within_line || !c.is_whitespace());
        }
        std::mem::take(&mut self.held)
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).held
    }
}

/// The calls in `held` and the prose among them, if they are the act of a reply that began with `before`.
pub fn own_act(before: &str, held: &str, tools: &[ToolSpec]) -> Option<(Vec<ToolCall>, String)> {
    let (mut calls, mut prose, mut rest) = (Vec::new(), String::new(), held);
    let is_tagged = held.starts_with('<');
    while !rest.is_empty() {
        let written = read(rest)?;
        calls.extend(written.calls);
        let end = match is_tagged {
            true => written
                .rest
                .match_indices('<')
                .map(|(at, _)| at)
                .find(|&at| tag_opening(&written.rest[at..]) == Opening::Yes),
            false => Some(written.rest.len() - written.rest.trim_start().len()),
        };
        let between;
        (between, rest) = written.rest.split_at(end.unwrap_or(written.rest.len()));
        // A sentence that goes on after a call is about that call.
        between.lines().next().is_none_or(|it| it.trim().is_empty()).then_some(())?;
        prose += between;
    }
    let lead_in = before.trim_end().lines().last().unwrap_or_default().to_lowercase();
    let follow_up = prose.trim_start().lines().next().unwrap_or_default().to_lowercase();
    let is_talk = TALK.iter().any(|it| lead_in.contains(it) || follow_up.contains(it));
    let is_offered = |call: &ToolCall| tools.iter().any(|it| it.name == call.name);
    let is_act = match is_tagged {
        // Tags are meant as a call, so a wrong name goes back to the model as an error.
        true => !tools.is_empty() && !is_within_sentence_or_quote(before),
        false => {
            calls.iter().all(is_offered)
                && (lead_in.is_empty() || INTENT.iter().any(|it| lead_in.contains(it)))
        }
    };
    let is_in_code = before.matches('`').count() % 2 == 1;
    (is_act && !is_talk && !is_in_code && !calls.is_empty()).then_some((calls, prose))
}

fn read(text: &str) -> Option<Written<'_>> {
    quirks::all().find_map(|quirk| match quirk {
        Quirk::Writes(read) => read(text),
        _ => None,
    })
}

fn is_within_sentence_or_quote(before: &str) -> bool {
    let words = before.trim_end_matches(' ');
    let follows_word = words.len() < before.len()
        && words.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ',');
    follows_word || words.ends_with(['"', '\'', '“', '‘', '「', '(', '（', '>'])
}

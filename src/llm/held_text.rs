//! Holds back text that may be a call, and decides whether the model meant it to run.

use super::{
    quirks::{self, Quirk},
    written_calls::{self, CALL_KEYS, OPENING_TAGS, WrittenCalls},
};
use crate::model::{PhraseMatcher, ToolCall, ToolSpec};

/// JSON that has not closed by then is taken for a call, and not parsed again for each chunk.
const MAX_UNDECIDED_BYTES: usize = 4096;
/// Of the prose on either side of a call.
const CONTEXT_BYTES: usize = 400;

/// In a sentence next to a call, these show that it is only talked about.
const TALK: &str = "example,e g,for instance,such as,like this,like so,look like,looks like,would be,sample,\
    will not,won t,refuse,ignore,ignored,shall i,should i,want me to,confirm,confirmation,\
    例如,比如,示例,例子,举例,像这样,写成,写法,不会执行,不能执行,无法执行,拒绝,忽略,需要我,要我,是否,确认后";
/// Before a colon, these do too.
const SHOWING: &str = "show,explain,json,format,syntax,say,said,read,wrote,write,earlier,would,could,can,cannot,if,\
    解释,展示,结构,格式,语法,写着,写道,之前,可以,如果";
/// These announce an act.
const INTENT: &str = "i ll,i will,let me,let s,going to,now,sure,ok,okay,alright,setting,running,building,giving,calling,\
    好的,我来,我将,让我,帮你,为你,正在,现在,马上,这就,接下来";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

fn tag_opening(text: &str) -> Opening {
    OPENING_TAGS.iter().map(|it| starts(text, it)).fold(Opening::No, Opening::max)
}

fn json_opening(text: &str) -> Opening {
    let start = &text[..text.floor_char_boundary(MAX_UNDECIDED_BYTES)];
    let json = written_calls::after_fence(start).unwrap_or(start);
    let head: String = json.chars().filter(|c| !c.is_whitespace()).take(16).collect();
    let head = head.strip_prefix('[').unwrap_or(&head).replace('\'', "\"");
    let keys = CALL_KEYS.iter().map(|key| starts(&head, &format!("{{\"{key}\"")));
    let is_whole = start.len() == text.len();
    match keys.fold(Opening::No, Opening::max) {
        Opening::No if "```".starts_with(text) => Opening::Maybe,
        Opening::Maybe if !is_whole => Opening::No,
        Opening::Yes => match serde_json::Deserializer::from_str(json).into_iter().next() {
            Some(Ok(value)) if written_calls::calls_in(&value, true).is_none() => Opening::No,
            Some(Err(error)) if error.is_eof() && is_whole => Opening::Maybe,
            _ => Opening::Yes,
        },
        other => other,
    }
}

/// The text of a streaming reply, from the first place where a call may begin.
#[derive(Default)]
pub struct HeldText {
    held: String,
    /// A call has begun, so all the rest is held.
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
            let rest = &self.held[at..];
            let opening = match c {
                '{' | '[' | '`' if !self.is_within_line => {
                    json_opening(rest).max(tag_opening(rest))
                }
                '<' | '[' => tag_opening(rest),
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

pub fn is_unfinished_call(held: &str) -> bool {
    let has_arguments = ["\"arguments\"", "\"parameters\""].iter().any(|it| held.contains(it));
    (tag_opening(held) == Opening::Yes || has_arguments) && read(held).is_none()
}

/// The calls in `held` and the prose among them, unless the reply, which began with `before`, only talks about them.
pub fn intended_calls(
    before: &str,
    held: &str,
    tools: &[ToolSpec],
) -> Option<(Vec<ToolCall>, String)> {
    let is_tagged = tag_opening(held) == Opening::Yes;
    let (calls, prose) = read_all(held, is_tagged)?;
    let lead_in = before.trim_end();
    let lead_in =
        &lead_in[lead_in.ceil_char_boundary(lead_in.len().saturating_sub(CONTEXT_BYTES))..];
    let last_sentence = PhraseMatcher::of(lead_in).last_sentence();
    let follow_up = PhraseMatcher::of(&prose[..prose.floor_char_boundary(CONTEXT_BYTES)]);
    let introduces = lead_in.ends_with([':', '：']);
    let is_talk = is_quoted(before)
        || last_sentence.holds(TALK)
        || follow_up.holds(TALK)
        || introduces && last_sentence.holds(SHOWING);

    // JSON is often shown for its own sake, tags seldom, and DeepSeek's own tokens hardly ever.
    let is_within_sentence = before.ends_with(' ')
        && before.trim_end_matches(' ').ends_with(|c: char| c.is_ascii_alphanumeric() || c == ',');
    let needs_intent = match is_tagged {
        true => is_within_sentence || introduces && !held.starts_with("<｜"),
        false => !lead_in.is_empty(),
    };
    // Tags are meant as a call, so a wrong name goes back to the model as an error.
    let is_known = |call: &ToolCall| tools.iter().any(|it| is_tagged || it.name == call.name);
    (!is_talk && (!needs_intent || last_sentence.holds(INTENT)) && calls.iter().all(is_known))
        .then_some((calls, prose))
}

/// Only tagged calls may have prose after them.
fn read_all(mut rest: &str, is_tagged: bool) -> Option<(Vec<ToolCall>, String)> {
    let (mut calls, mut prose) = (Vec::new(), String::new());
    loop {
        let written = read(rest)?;
        calls.extend(written.calls);
        rest = written.rest;
        if is_tagged {
            let mut places = rest.match_indices(['<', '[']).map(|(at, _)| at);
            let next = places.find(|&at| tag_opening(&rest[at..]) == Opening::Yes);
            let between;
            (between, rest) = rest.split_at(next.unwrap_or(rest.len()));
            // A sentence that goes on after a call is about that call.
            let goes_on = |c: char| c != '\n' && c != '\r' && !c.is_ascii_uppercase();
            (!between.trim_start_matches(' ').starts_with(goes_on)).then_some(())?;
            prose += between;
        }
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
        if rest.is_empty() {
            return Some((calls, prose));
        }
    }
}

fn read(text: &str) -> Option<WrittenCalls<'_>> {
    quirks::all().find_map(|quirk| match quirk {
        Quirk::TextCall(read) => read(text),
        _ => None,
    })
}

fn is_quoted(before: &str) -> bool {
    ["`", "~~~"].iter().any(|mark| before.matches(mark).count() % 2 == 1)
        || before.trim_end_matches(' ').ends_with(['"', '\'', '“', '‘', '「', '(', '（', '>'])
}

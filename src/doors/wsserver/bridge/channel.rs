//! The protocol with our add-on, as a state machine. `addon/scripts/link.js` is its other end.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    doors::addon::{inert_json, new_key},
    model::{Text, text},
};

const VERSION: u64 = 1;
/// The bytes of text in one script event to the add-on. The header takes the rest.
const PART_BYTES: usize = 310;
/// The script events that wait to be sent to the add-on.
const MAX_PARTS: usize = 512;
/// The script events to the add-on that may be unacknowledged at once.
const WINDOW: usize = 12;
/// A part is handled a tick after its command, so the poll that goes with it is too early to show it.
const POLLS_BEFORE_RESEND: u32 = 3;
/// A poll may fail once, while the player changes dimension.
const FAILURES_BEFORE_CLOSING: u32 = 3;
/// The bytes of an unfinished message from the add-on.
const MAX_MESSAGE_BYTES: usize = 128 << 10;

/// A pack's command that is polled, and its script event that takes parts.
type Names = (&'static str, &'static str);
const ADDON: Names = ("mcbeagent:ailink", "mcbeagent:part");
pub const COMPANIONS: Names = ("mcbebots:botlink", "mcbebots:part");

#[derive(Deserialize)]
struct Page {
    world: String,
    run: String,
    /// The number of the part that it waits for.
    next: u64,
    offset: u64,
    data: String,
    more: bool,
    /// An older pack does not say so.
    #[serde(default)]
    places: bool,
}

struct Part {
    number: u64,
    text: String,
    is_last: bool,
    /// Until it is sent, or sent again.
    polls_left: u32,
}

/// Both directions, for one run of the script.
#[derive(Default)]
struct Streams {
    run: String,
    parts: VecDeque<Part>,
    next_part: u64,
    offset: u64,
    unfinished: String,
    has_more: bool,
    places_blocks: bool,
    failed_polls: u32,
}

/// The streams of messages to and from one pack.
pub struct Channel {
    names: Names,
    /// Shows the add-on that a part is ours.
    key: String,
    streams: Option<Streams>,
    last_world: Option<String>,
    has_complained: bool,
}

/// What one poll has brought.
#[derive(Default)]
pub struct PollResult {
    pub messages: Vec<Value>,
    /// Nothing that was asked before will be answered.
    pub is_reset: bool,
    pub notice: Option<Text>,
}

impl Default for Channel {
    fn default() -> Self {
        Self::new(ADDON)
    }
}

impl Channel {
    pub fn new(names: Names) -> Self {
        Self { names, key: new_key(), streams: None, last_world: None, has_complained: false }
    }

    pub fn is_open(&self) -> bool {
        self.streams.is_some()
    }

    pub fn places_blocks(&self) -> bool {
        self.streams.as_ref().is_some_and(|it| it.places_blocks)
    }

    pub fn is_busy(&self) -> bool {
        self.streams.as_ref().is_some_and(|it| it.has_more || !it.parts.is_empty())
    }

    /// Returns whether there was room for it.
    pub fn push(&mut self, message: &Value) -> bool {
        let Some(streams) = self.streams.as_mut().filter(|it| it.parts.len() < MAX_PARTS) else {
            return false;
        };
        let json = inert_json(message);
        let mut rest = json.as_str();
        while !rest.is_empty() {
            let text;
            (text, rest) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
            let (number, text, is_last) = (streams.next_part, text.to_owned(), rest.is_empty());
            streams.parts.push_back(Part { number, text, is_last, polls_left: 0 });
            streams.next_part = streams.next_part.saturating_add(1);
        }
        true
    }

    /// The parts that are due, and the poll to send after them. The add-on takes a part only once.
    pub fn commands(&mut self) -> (Vec<String>, String) {
        let ((poll, event), key) = (self.names, &self.key);
        let Some(Streams { run, parts, offset, .. }) = &mut self.streams else {
            return (Vec::new(), format!("{poll} {key} none 0"));
        };
        let mut due = Vec::new();
        for part in parts.iter_mut().take(WINDOW) {
            if part.polls_left == 0 {
                part.polls_left = POLLS_BEFORE_RESEND;
                let (number, last, text) = (part.number, u8::from(part.is_last), &part.text);
                due.push(format!("scriptevent {event} {key}|{run}|{number}|{last}|{text}|"));
            }
        }
        (due, format!("{poll} {key} {run} {offset}"))
    }

    /// `None` if the game does not know the command.
    pub fn handle_poll(&mut self, message: Option<&str>) -> PollResult {
        let answer: Value =
            message.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        let version = answer["version"].as_u64();
        let is_word = |page: &Page| {
            page.run.len() <= 16 && page.run.chars().all(|c| c.is_ascii_alphanumeric())
        };
        let page = Page::deserialize(answer).ok();
        let Some(page) = page.filter(|it| version == Some(VERSION) && is_word(it)) else {
            return self.close(version.filter(|&it| it != VERSION));
        };
        let mut polled = PollResult::default();
        if self.streams.as_ref().is_none_or(|it| it.run != page.run) {
            polled.is_reset = true;
            polled.notice = Some(match self.last_world.as_ref() {
                None => text!("addon-found"),
                Some(world) if *world == page.world || world.is_empty() => text!("addon-reloaded"),
                Some(_) => text!("addon-other-world"),
            });
            let (run, next_part, offset) = (page.run.clone(), page.next, page.offset);
            self.streams = Some(Streams { run, next_part, offset, ..Streams::default() });
        }
        self.last_world = Some(page.world.clone());
        polled.messages = self.streams.as_mut().map(|it| it.read(page)).unwrap_or_default();
        polled
    }

    fn close(&mut self, other_version: Option<u64>) -> PollResult {
        self.streams.iter_mut().for_each(|it| it.failed_polls += 1);
        if other_version.is_none()
            && self.streams.as_ref().is_some_and(|it| it.failed_polls < FAILURES_BEFORE_CLOSING)
        {
            return PollResult::default();
        }
        let was_open = self.streams.take().is_some();
        // Under a new key the add-on starts afresh, and sends nothing twice.
        self.key = new_key();
        let mismatch = other_version
            .filter(|_| !self.has_complained)
            .map(|theirs| text!("addon-version", theirs = theirs, ours = VERSION));
        self.has_complained = other_version.is_some();
        let notice = mismatch.or(was_open.then(|| text!("addon-gone")));
        PollResult { messages: Vec::new(), is_reset: was_open, notice }
    }
}

impl Streams {
    fn read(&mut self, page: Page) -> Vec<Value> {
        self.parts.retain(|part| part.number >= page.next);
        self.parts.iter_mut().for_each(|part| part.polls_left = part.polls_left.saturating_sub(1));
        (self.has_more, self.places_blocks, self.failed_polls) = (page.more, page.places, 0);
        if page.offset != self.offset {
            return Vec::new();
        }
        self.offset = self.offset.saturating_add(page.data.len() as u64);
        self.unfinished += &page.data;
        let whole: String =
            self.unfinished.drain(..self.unfinished.rfind('\n').map_or(0, |end| end + 1)).collect();
        if self.unfinished.len() > MAX_MESSAGE_BYTES {
            self.unfinished.clear();
        }
        whole.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::{CommandLine, fuzz};

    fn poll(channel: &mut Channel, changes: Value) -> PollResult {
        let mut page = json!({"version": 1, "world": "w", "run": "a", "next": 0, "offset": 0, "data": "", "more": false});
        changes.as_object().unwrap().iter().for_each(|(key, value)| page[key] = value.clone());
        channel.handle_poll(Some(&page.to_string()))
    }

    #[test]
    fn each_change_of_the_addon_is_told_once() {
        let mut channel = Channel::default();
        let steps = [
            (json!({}), "addon-found"),
            (json!({}), ""),
            (json!({"run": "b"}), "addon-reloaded"),
            (json!({"run": "c", "world": "x"}), "addon-other-world"),
            (json!({"run": "c d"}), ""),
            (json!({"run": "c", "world": "x"}), ""),
            (json!({"run": "c d"}), ""),
            (json!({"run": "c d"}), ""),
            (json!({"run": "c d"}), "addon-gone"),
            (json!({"version": 2}), "addon-version"),
            (json!({"version": 2}), ""),
        ];
        for (changes, key) in steps {
            let notice = poll(&mut channel, changes).notice;
            assert_eq!(notice.map(|it| it.key).unwrap_or_default(), key);
        }
        assert!(!channel.is_open());
    }

    #[test]
    fn a_repeated_page_is_read_once_and_every_part_fits_a_command() {
        let mut channel = Channel::default();
        let page = || json!({"data": "1\n[", "run": "a".repeat(16)});
        assert_eq!(
            [poll(&mut channel, page()).messages.len(), poll(&mut channel, page()).messages.len()],
            [1, 0]
        );
        channel.push(&json!("界@e\u{85}\n".repeat(100)));
        let (parts, _) = channel.commands();
        assert!(parts.into_iter().all(|it| !it.contains('@') && CommandLine::new(it).is_ok()));
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn whatever_an_addon_answers_the_next_poll_is_a_command(
            pages in proptest::collection::vec(
                fuzz::mutant(
                    json!({"version": 1, "world": "w", "run": "a", "next": 0, "offset": 0, "data": "{}\n界", "more": false}),
                    include_str!("channel.rs"),
                ),
                1..5,
            ),
        ) {
            let mut channel = Channel::default();
            for page in pages {
                channel.handle_poll(Some(&page.to_string()));
                assert!(CommandLine::new(channel.commands().1).is_ok());
            }
        }
    }
}

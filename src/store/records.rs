//! The things that are stored. Their JSON is part of the stored format.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicI64, Ordering},
    },
};

use chrono::{DateTime, FixedOffset, Local, Utc};
use serde::{Deserialize, Serialize};

use super::schema::from_row;
use crate::{
    config::LanguageSetting,
    model::{Language, Message, Role, Usage, lock},
};

/// The time in microseconds. It never repeats in one process, so it can be a key.
pub fn stamp() -> i64 {
    static LAST: AtomicI64 = AtomicI64::new(0);
    let now = Utc::now().timestamp_micros();
    let next = |last: i64| now.max(last + 1);
    next(LAST.update(Ordering::Relaxed, Ordering::Relaxed, next))
}

pub fn local_time(stamp: i64) -> DateTime<Local> {
    DateTime::from_timestamp_micros(stamp).unwrap_or_default().into()
}

/// Clocks change only on a full minute, and asking for the zone takes a look at the disk.
pub fn local_now() -> DateTime<FixedOffset> {
    static OFFSET: Mutex<Option<(i64, FixedOffset)>> = Mutex::new(None);
    let (now, mut known) = (Utc::now(), lock(&OFFSET));
    let minute = now.timestamp() / 60;
    known.take_if(|(at, _)| *at != minute);
    let (_, offset) = known.get_or_insert_with(|| (minute, *now.with_timezone(&Local).offset()));
    now.with_timezone(offset)
}

/// What a player has chosen with chat commands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Chosen with `lang`.
    pub language: Option<Language>,
    /// The language of the last command typed.
    pub typed_in: Option<Language>,
    pub provider: Option<String>,
    pub template: Option<String>,
    pub variables: BTreeMap<String, String>,
    pub continuous: bool,
    pub context_off: bool,
    /// The active one, unless that is the default.
    pub conversation: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, Skill>,
}

/// A saved sequence of tool calls that a model can follow again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub description: String,
    /// The names of the tools, for each reply of the model.
    pub segments: Vec<Vec<String>>,
}

impl Skill {
    pub fn steps(&self) -> String {
        self.segments.iter().map(|it| it.join(", ")).collect::<Vec<_>>().join(" | ")
    }
}

impl Preferences {
    pub fn language_under(&self, setting: LanguageSetting) -> Option<Language> {
        self.language.or(setting.fixed()).or(self.typed_in)
    }
}

/// A conversation's name, title and summary, without its turns.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Conversation {
    pub name: String,
    pub number: i64,
    /// Empty until the first question.
    pub title: String,
    /// Stands in for the turns before `live_from`, which stay in the store.
    pub summary: String,
    pub live_from: i64,
    pub message_count: i64,
}

from_row!(Conversation: name, number, title, summary, live_from, message_count);

/// A question and all that followed it. Every call in it has its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub at: i64,
    pub messages: Arc<[Message]>,
}

impl Turn {
    pub fn is_set_aside(&self) -> bool {
        matches!(self.messages.last(), Some(Message::Assistant(reply)) if reply.is_set_aside)
    }

    pub fn set_aside(&mut self) {
        if let Some(Message::Assistant(reply)) = Arc::make_mut(&mut self.messages).last_mut() {
            reply.is_set_aside = true;
        }
    }
}

/// What a model is shown of a conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub summary: String,
    pub turns: Vec<Turn>,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.summary.is_empty() && self.turns.is_empty()
    }

    pub fn message_count(&self) -> i64 {
        self.turns.iter().map(|turn| turn.messages.len() as i64).sum()
    }
}

/// The description of a snapshot, without its history.
#[derive(Clone, Debug, Serialize)]
pub struct Save {
    pub number: i64,
    pub at: i64,
    pub title: String,
    pub conversation: String,
    pub model: String,
    pub message_count: i64,
    #[serde(skip)]
    pub digest: String,
}

from_row!(Save: number, at, title, conversation, model, message_count, digest);

/// A remembered fact about a player.
#[derive(Clone, Debug, Serialize)]
pub struct Memory {
    pub number: i64,
    pub at: i64,
    pub fact: String,
}

from_row!(Memory: number, at, fact);

/// The tokens of one model request.
#[derive(Clone, Debug, Serialize)]
pub struct Spending {
    pub at: i64,
    /// 0 for a summary.
    pub turn: i64,
    pub provider: String,
    pub model: String,
    pub input: i64,
    pub output: i64,
    pub cache_read: i64,
    pub cache_write: i64,
    /// In billionths of a dollar, at the price of that moment.
    pub cost: i64,
    /// 1 if that was the cautious price of an unknown model.
    pub is_guessed: i64,
    /// As JSON.
    #[serde(skip)]
    pub role: String,
}

from_row!(Spending: at, turn, provider, model, input, output, cache_read, cache_write, cost, is_guessed, role);

/// What one player spent in one role on one model in a span of time. A forgotten player's name is empty.
#[derive(Debug, Serialize)]
pub struct SpendingSum {
    pub world: String,
    pub player: String,
    pub provider: String,
    pub model: String,
    pub requests: i64,
    input: i64,
    output: i64,
    cache_read: i64,
    cache_write: i64,
    pub cost: i64,
    pub guessed_tokens: i64,
    role: String,
}

from_row!(SpendingSum: world, player, provider, model, requests, input, output, cache_read, cache_write, cost, guessed_tokens, role);

impl SpendingSum {
    pub fn role(&self) -> Role {
        serde_json::from_str(&self.role).unwrap_or(Role::Guest)
    }

    pub fn usage(&self) -> Usage {
        let [input, output, cache_read, cache_write] =
            [self.input, self.output, self.cache_read, self.cache_write].map(i64::unsigned_abs);
        Usage { input, output, cache_read, cache_write }
    }
}

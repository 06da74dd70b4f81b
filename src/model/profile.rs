//! What differs between a player's, a companion's and an app's turn.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The rules that a door sets for one turn. The default is a player's.
#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize)]
pub struct TurnProfile {
    /// Replaces the operator's prompt and the player's template.
    pub prompt: Option<String>,
    /// Replaces `agent.run_timeout`.
    pub time_limit: Option<Duration>,
    /// The most that recalled memories may add to the question.
    #[default(400)]
    pub memory_tokens: u64,
    /// The turn waits only for those of its own conversation, and not for the asker's others.
    pub has_own_queue: bool,
    /// The conversation has an event log, and each answer becomes a memory.
    pub keeps_log: bool,
    /// Applies beside the rule of the `agent` settings.
    pub compaction: Option<CompactionRule>,
    pub approvers: Approvers,
    /// The world's chat does not reach us, so no order can wait for words.
    pub is_chat_unheard: bool,
    pub firing: Option<Firing>,
}

/// The standing order that a submission is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Firing {
    pub name: String,
    /// Its commands got their yes when it was made.
    pub is_approved: bool,
    /// An interval has come round again, which is worth an audit record only if it fails.
    pub is_routine: bool,
}

/// When a conversation is summarised, by its turns or its tokens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CompactionRule {
    pub turns: usize,
    /// The turns that stay whole until the next summary.
    pub overlap: usize,
    pub tokens: u64,
    /// The turns that stay whole when `tokens` is reached.
    pub spared_turns: usize,
}

/// Who is asked when a call needs approval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Approvers {
    Nobody,
    #[default]
    Admins,
    /// The request also waits in a world with no admin, for the terminal or the dashboard.
    AdminsOrOperator,
}

//! A game command, and what came of sending it.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

use super::{Failure, Result, Text, failure, text};

/// One command that the game can take. The field is private, so every value has passed `new`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CommandLine(String);

impl<'de> Deserialize<'de> for CommandLine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(String::deserialize(deserializer)?)
            .map_err(|_| D::Error::custom("not one short line"))
    }
}

/// Why a text is no [`CommandLine`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadCommand {
    Empty,
    TooLong { bytes: usize, most: usize },
    LineBreak,
}

impl CommandLine {
    /// Limit: the bytes of one game command. Past 461 the game throws the player out of the world.
    pub const MAX_BYTES: usize = 400;

    pub fn new(line: impl Into<String>) -> Result<Self, BadCommand> {
        Self::within(Self::MAX_BYTES, line)
    }

    /// As `new`, under a budget that the operator has lowered.
    pub fn within(budget: usize, line: impl Into<String>) -> Result<Self, BadCommand> {
        let (line, most) = (line.into(), budget.min(Self::MAX_BYTES));
        if line.trim().is_empty() {
            Err(BadCommand::Empty)
        } else if line.len() > most {
            Err(BadCommand::TooLong { bytes: line.len(), most })
        } else if line.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
            Err(BadCommand::LineBreak)
        } else {
            Ok(Self(line))
        }
    }

    /// A command written out in our own source.
    pub fn fixed(line: &'static str) -> Self {
        Self::new(line).expect("a command in the source is one short line")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<BadCommand> for Failure {
    fn from(fault: BadCommand) -> Self {
        match fault {
            BadCommand::Empty => failure!(Invalid, "command-empty"),
            BadCommand::TooLong { bytes, most } => {
                failure!(Invalid, "command-too-long", bytes = bytes, most = most)
            }
            BadCommand::LineBreak => failure!(Invalid, "command-line-break"),
        }
    }
}

/// The game's answer to a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub code: i64,
    /// In the game's language: pass it on, never parse it.
    pub message: String,
    pub body: Value,
}

impl Answer {
    pub fn succeeded(&self) -> bool {
        self.code >= 0
    }
}

/// Why the game has not answered a command.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NoAnswer {
    /// The game has answered nothing since.
    Paused,
    /// The game answers other commands.
    Slow,
    Disconnected,
}

/// What came of a command: its answer, or whether it may have run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Answered(Answer),
    /// It was sent, and may have run or may yet run. It must never be sent again.
    Unknown(NoAnswer),
    NotSent(NoAnswer),
}

impl Outcome {
    /// There is no answer, but the game is still connected.
    pub fn may_answer_later(&self) -> bool {
        matches!(self, Self::Unknown(why) | Self::NotSent(why) if *why != NoAnswer::Disconnected)
    }

    /// The answer, whether success or failure, or why there is none.
    pub fn answer(self) -> Result<Answer> {
        let (outcome, silence) = match self {
            Self::Answered(answer) => return Ok(answer),
            Self::Unknown(silence) => (failure!(OutcomeUnknown, "outcome-unknown"), silence),
            Self::NotSent(silence) => (failure!(Unavailable, "outcome-not-sent"), silence),
        };
        Err(outcome.with("cause", silence.text()))
    }
}

impl NoAnswer {
    pub fn text(self) -> Text {
        match self {
            Self::Paused => text!("game-paused"),
            Self::Slow => text!("game-slow"),
            Self::Disconnected => text!("game-disconnected"),
        }
    }
}

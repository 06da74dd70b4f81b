//! The only way for a tool to reach a game.

use async_trait::async_trait;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;
use tokio::sync::mpsc;

use super::{Event, PlayerName, Text, ToolSpec, text};

/// One command that the game can take. The field is private, so every value has passed `new`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CommandLine(String);

impl<'de> Deserialize<'de> for CommandLine {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(String::deserialize(deserializer)?)
            .map_err(|_| D::Error::custom("not one short line"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadCommand {
    Empty,
    TooLong { bytes: usize, most: usize },
    LineBreak,
}

impl CommandLine {
    /// Bytes of UTF-8. Past 461 the game throws the player out of the world.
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

impl From<BadCommand> for Text {
    fn from(fault: BadCommand) -> Self {
        match fault {
            BadCommand::Empty => text!("command-empty"),
            BadCommand::TooLong { bytes, most } => {
                text!("command-too-long", bytes = bytes, most = most)
            }
            BadCommand::LineBreak => text!("command-line-break"),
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Silence {
    /// The game has answered nothing since.
    Paused,
    /// The game answers other commands.
    Slow,
    Disconnected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Answered(Answer),
    /// It was sent, and may have run or may yet run. It must never be sent again.
    Unknown(Silence),
    NotSent(Silence),
}

impl Outcome {
    /// The answer, whether success or failure, or why there is none.
    pub fn answer(self) -> Result<Answer, Text> {
        let (outcome, silence) = match self {
            Self::Answered(answer) => return Ok(answer),
            Self::Unknown(silence) => (text!("outcome-unknown"), silence),
            Self::NotSent(silence) => (text!("outcome-not-sent"), silence),
        };
        let cause = match silence {
            Silence::Paused => text!("game-paused"),
            Silence::Slow => text!("game-slow"),
            Silence::Disconnected => text!("game-disconnected"),
        };
        Err(outcome.with("cause", cause))
    }
}

/// A tool that a world brings with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorldTool {
    pub spec: ToolSpec,
    /// It only looks, talks or moves, so anyone may ask for it.
    pub is_harmless: bool,
}

/// What can be asked of the add-on that is in a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Capabilities {
    All,
    Only(Vec<String>),
}

/// Bulk commands that may be unanswered at once. The rest of the link's window is left for chat.
pub const BULK_WINDOW: usize = 48;

#[async_trait]
pub trait World: Send + Sync {
    /// Runs a command as the player who connected. Dropping the future withdraws it if unsent.
    async fn run(&self, command: CommandLine) -> Outcome;

    /// Runs many commands in order, behind chat and behind single commands.
    async fn run_bulk(&self, commands: Vec<CommandLine>) -> Vec<Outcome> {
        futures_util::future::join_all(commands.into_iter().map(|it| self.run(it))).await
    }

    /// A body's. A game has none.
    fn tools(&self) -> Vec<WorldTool> {
        Vec::new()
    }

    /// A body's state and surroundings, for the model.
    async fn situation(&self) -> Option<String> {
        None
    }

    /// Calls some of its `tools` in order, by name and arguments. Dropping the future stops them.
    async fn call_tools(
        &self,
        _calls: Vec<(String, Value)>,
        _progress: &mpsc::Sender<Event>,
    ) -> Result<Vec<Result<String, Text>>, Text> {
        Err(text!("game-disconnected"))
    }

    /// Who is there, if the world says so unasked.
    fn players(&self) -> Option<Vec<PlayerName>> {
        None
    }

    /// Whether it takes commands. An adapter does not, and nor does a caller's who is bound to no world.
    fn is_game(&self) -> bool {
        true
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::Only(Vec::new())
    }

    /// Whether an add-on that has this capability is in the world now.
    fn can(&self, capability: &str) -> bool {
        match self.capabilities() {
            Capabilities::All => true,
            Capabilities::Only(names) => names.iter().any(|it| it == capability),
        }
    }

    async fn ask_addon(&self, _capability: &str, _payload: Value) -> Result<Value, Text> {
        Err(text!("addon-absent"))
    }

    /// An add-on's stand-in counts as a player to the game, and not to us.
    fn is_stand_in(&self, _player: &str) -> bool {
        false
    }
}

//! What a chat command is, and how a file declares one.

use futures_util::future::BoxFuture;

use super::{Caller, ParsedCommand, Response, WorldChat};
use crate::model::Result;

/// The parts of `help`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Asking,
    Building,
    Companions,
    Conversations,
    Permissions,
    Class,
    Tools,
    Preferences,
    Server,
    Help,
}

impl Topic {
    /// What follows `help` for each, in English and Chinese.
    pub const WORDS: [(Self, [&str; 2]); 9] = [
        (Self::Asking, ["asking", "提问"]),
        (Self::Building, ["building", "建造"]),
        (Self::Companions, ["companions", "伙伴"]),
        (Self::Conversations, ["memory", "记忆"]),
        (Self::Permissions, ["roles", "权限"]),
        (Self::Class, ["class", "课堂"]),
        (Self::Tools, ["tools", "工具"]),
        (Self::Preferences, ["settings", "设置"]),
        (Self::Server, ["server", "服务器"]),
    ];

    pub fn named(word: &str) -> Option<Self> {
        Self::WORDS
            .iter()
            .find(|(_, words)| words.iter().any(|it| it.eq_ignore_ascii_case(word)))
            .map(|it| it.0)
    }
}

/// The ability without which a world is not offered a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    Nothing,
    Commands,
}

/// A chat command, as its file declares it with [`command!`].
#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// In lower case, it is the `type` of an entry of `minecraft.commands`.
    pub(super) name: &'static str,
    /// Its topic, and then the file and line that declare it.
    pub(super) order: (Topic, &'static str, u32),
    pub(super) needs: Needs,
    /// The key of its line in `help`.
    pub help: &'static str,
    /// The Chinese one comes first. `AGENT` can also be typed as `AI`.
    pub spellings: &'static [&'static str],
    pub(super) answer: for<'a> fn(
        &'a mut WorldChat,
        &'a Caller,
        &'a ParsedCommand<'a>,
    ) -> BoxFuture<'a, Result<Response>>,
}

inventory::collect!(Command);

impl Command {
    /// In the order of `help`.
    pub fn all() -> Vec<&'static Self> {
        let mut all: Vec<_> = inventory::iter::<Self>().collect();
        all.sort_by_key(|it| it.order);
        all
    }

    pub fn of_type(name: &str) -> Option<&'static Self> {
        // The Python server once had one command for both answers, which `approve` also takes.
        let name = if name == "tool_approval" { "tool_approve" } else { name };
        inventory::iter::<Self>().find(|it| it.name.to_lowercase() == name)
    }

    /// Its success says that something of the player's own is saved.
    pub fn saves(&self) -> bool {
        [Topic::Conversations, Topic::Preferences].contains(&self.order.0)
    }

    pub fn topic(&self) -> Topic {
        self.order.0
    }

    pub fn needs_commands(&self) -> bool {
        self.needs == Needs::Commands
    }
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Declares a command: its name, [`Topic`], [`Needs`], help key, spellings and answer.
macro_rules! command {
    (
        $name:ident, $topic:ident, $needs:ident, $help:literal, $spellings:tt,
        |$chat:pat_param, $caller:pat_param, $typed:pat_param| $answer:expr
    ) => {
        pub const $name: &super::Command = &super::Command {
            name: stringify!($name),
            order: (super::command::Topic::$topic, file!(), line!()),
            needs: super::command::Needs::$needs,
            help: $help,
            spellings: &$spellings,
            answer: |$chat, $caller, $typed| Box::pin(async move { $answer }),
        };
        inventory::submit!(*$name);
    };
}

pub(super) use command;

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_commands_share_a_name_or_a_spelling() {
        let mut seen = HashSet::new();
        for command in Command::all() {
            for word in command.spellings.iter().chain([&command.name]) {
                assert!(seen.insert(word), "{word}");
            }
        }
        assert!(seen.contains(&"AGENT chat"));
    }
}

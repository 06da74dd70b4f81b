//! The names of players, worlds and connections.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// A player's display name: short, not blank, and free of control characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerName(String);

/// Beside such a character, a name is only a part of a longer word.
pub(super) fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl PlayerName {
    /// Limit: the bytes of a player's name. It leaves room for text in a command that names them.
    const MAX_BYTES: usize = 64;

    pub fn new(name: &str) -> Option<Self> {
        let usable = !name.trim().is_empty()
            && name.len() <= Self::MAX_BYTES
            && !name.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'));
        usable.then(|| Self(name.to_owned()))
    }

    /// A name as typed after a chat command, where the game's habit is to add `@` or quotes.
    pub fn typed(words: &str) -> Option<Self> {
        let words = words.trim();
        Self::new(words.strip_prefix('@').unwrap_or(words).trim_matches(['"', '“', '”']))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The user as whom the dashboard acts.
    pub fn dashboard() -> Self {
        Self("dashboard".into())
    }

    /// Whoever answers an approval in the dashboard or the terminal.
    pub fn operator() -> Self {
        Self("(operator)".into())
    }

    /// Whose the blocks are that standing orders place, so that they crowd nobody's builds out of undo.
    pub fn orders() -> Self {
        Self("(orders)".into())
    }

    /// Whose the borders and signs of plots are.
    pub fn plots() -> Self {
        Self("(plots)".into())
    }

    /// How a user of an app is named to players, who must not take them for one of their own.
    pub fn as_caller(&self) -> Self {
        Self(format!("API:{}", &self.0[..self.0.floor_char_boundary(Self::MAX_BYTES - 4)]))
    }

    /// Where it last ends as a whole word in a name tag.
    pub fn end_in(&self, tag: &str) -> Option<usize> {
        let mut spans = tag.rmatch_indices(&self.0).map(|(at, name)| (at, at + name.len()));
        spans
            .find(|&(at, end)| !tag[..at].ends_with(in_word) && !tag[end..].starts_with(in_word))
            .map(|it| it.1)
    }

    /// The game ignores letter case in names, and so do the people who type them.
    pub fn matches(&self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name)
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The id of one connection of a world. It displays as eight characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConnectionId(Uuid);

impl ConnectionId {
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }
}

impl fmt::Display for ConnectionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0.as_fields().0)
    }
}

pub const GAME_APP: &str = "mcbe_agent";
pub const DEV_APP: &str = "dev_agent";

/// What a world is known by. Each kind of name has its own prefix, so kinds never collide.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WorldId(String);

impl WorldId {
    pub fn of_host(host: &PlayerName) -> Self {
        Self(format!("host:{host}"))
    }

    /// A world with a key of its own, under `worlds`.
    pub fn named(name: &str) -> Self {
        Self(format!("world:{name}"))
    }

    /// A dedicated server's.
    pub fn of_server(name: &str) -> Self {
        Self(format!("server:{name}"))
    }

    pub fn is_server(&self) -> bool {
        self.0.starts_with("server:")
    }

    pub fn of_adapter(name: &str) -> Self {
        Self(format!("adapter:{name}"))
    }

    pub fn adapter(&self) -> Option<&str> {
        self.0.strip_prefix("adapter:")
    }

    /// The users of an HTTP app are its players.
    pub fn of_app(app: &str) -> Self {
        Self(format!("app:{app}"))
    }

    pub fn app(&self) -> Option<&str> {
        self.0.strip_prefix("app:")
    }

    pub fn stored(id: String) -> Self {
        Self(id)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn without_prefix(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, own)| own)
    }

    /// Its key under `worlds`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.0.strip_prefix("world:")
    }

    /// People may leave out the prefix.
    pub fn is_called(&self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name) || self.without_prefix().eq_ignore_ascii_case(name)
    }

    /// A host's own, or one that was lent to a friend under their name.
    pub fn is_named_after(&self, player: &PlayerName) -> bool {
        self.0.strip_prefix("host:").or(self.name()).is_some_and(|name| player.matches(name))
    }

    /// For a game that does not say who connected.
    pub fn of_connection(connection: ConnectionId) -> Self {
        Self(format!("connection:{}", connection.0))
    }
}

impl fmt::Display for WorldId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// One player in one world: the owner of conversations and settings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PlayerId {
    pub world: WorldId,
    pub player: PlayerName,
}

impl PlayerId {
    pub fn of_dashboard() -> Self {
        Self { world: WorldId::of_app(GAME_APP), player: PlayerName::dashboard() }
    }

    /// Pays for the requests of `eval`, `test-provider` and `analyze`.
    pub fn of_terminal() -> Self {
        Self { world: WorldId("terminal".into()), player: PlayerName::operator() }
    }
}

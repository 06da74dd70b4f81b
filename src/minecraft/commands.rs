//! Commands that carry names and text, escaped so that these stay names and text.

use serde_json::json;

use crate::model::{BadCommand, CommandLine, PlayerName};

/// The status of a command that the game could not parse.
pub const PARSE_ERROR: i64 = -2_147_483_648;
/// The status of a command that ran and failed, or changed nothing.
pub const FAILED: i64 = -2_147_352_576;

/// How a command names this player.
pub fn target(player: &PlayerName) -> String {
    let name = player.as_str();
    let one_word =
        name.chars().all(|c| c == '_' || !(c.is_ascii_punctuation() || c.is_whitespace()));
    match (name.is_ascii(), one_word) {
        (true, true) if !name.starts_with(|c: char| c.is_ascii_digit()) => name.to_owned(),
        (true, _) => quoted(name),
        // In quotes, a name that is not ASCII matches nobody.
        (false, true) => name.to_owned(),
        (false, false) => format!("@a[name={}]", quoted(name)),
    }
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""))
}

/// Whether a command's target is this player and nobody else, when it runs as them.
pub fn is_self(word: &str, player: &PlayerName) -> bool {
    match word.strip_prefix("@s") {
        // Filters can only narrow it.
        Some(filters) => filters.is_empty() || filters.trim_start().starts_with('['),
        None if word.starts_with('@') => word == target(player),
        None => player.matches(word.trim_matches('"')),
    }
}

/// Makes `@s`, `~` and `^` in `command` mean this player, and not the one who connected.
pub fn as_player(player: &PlayerName, command: &str) -> String {
    format!("execute as {} at @s run {command}", target(player))
}

pub fn rawtext(words: &str) -> String {
    format!(r#"{{"rawtext":[{{"text":{}}}]}}"#, json!(words))
}

/// The `§` code of a colour's name.
pub fn colour_code(name: &str) -> Option<String> {
    const NAMES: [&str; 16] = [
        "black",
        "dark_blue",
        "dark_green",
        "dark_aqua",
        "dark_red",
        "dark_purple",
        "gold",
        "gray",
        "dark_gray",
        "blue",
        "green",
        "aqua",
        "red",
        "light_purple",
        "yellow",
        "white",
    ];
    NAMES.iter().position(|it| it.eq_ignore_ascii_case(name)).map(|code| format!("§{code:x}"))
}

/// The recipients of a line of output.
#[derive(Clone, Debug, PartialEq)]
pub enum Audience {
    Everyone,
    Player(PlayerName),
    /// Add-ons that listen for `server:data`.
    Scripts,
}

impl Audience {
    fn wrap(&self, words: &str) -> String {
        match self {
            Self::Everyone => format!("tellraw @a {}", rawtext(words)),
            Self::Player(player) => format!("tellraw {} {}", target(player), rawtext(words)),
            Self::Scripts => format!("scriptevent server:data {words}"),
        }
    }

    /// The bytes that the command takes around its text.
    pub fn overhead(&self) -> usize {
        self.wrap("").len()
    }

    pub fn command(&self, words: &str) -> Result<CommandLine, BadCommand> {
        CommandLine::new(self.wrap(words))
    }
}

/// The game expands selectors in a script event's message, so their `@` becomes a full-width one.
pub fn without_selectors(words: &str) -> String {
    let mut pieces = words.split('@');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let word = piece.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let selects = word.len() == 1 || word == "initiator";
        result.extend([if selects { "＠" } else { "@" }, piece]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_name_has_a_spelling() {
        for (name, spelled) in [
            ("Alex_1", "Alex_1"),
            ("Big Sam", r#""Big Sam""#),
            ("12345", r#""12345""#),
            ("@a", r#""@a""#),
            (r#"a" run op "b"#, r#""a\" run op \"b""#),
            ("小明", "小明"),
            ("小 明", r#"@a[name="小 明"]"#),
        ] {
            assert_eq!(target(&PlayerName::new(name).unwrap()), spelled);
        }
    }

    #[test]
    fn selectors_in_script_output_stay_text() {
        assert_eq!(
            without_selectors("kill @e[r=3], mail me@example.com"),
            "kill ＠e[r=3], mail me@example.com"
        );
    }
}

//! What stands in for a forgotten player's name in what others wrote.

use serde_json::Value;

use super::{PlayerName, ids::in_word};

/// Their values are our own words and ids, which a name such as "user" or "overworld" must not change.
const FIXED_KEYS: [&str; 13] = [
    "on",
    "role",
    "id",
    "call_id",
    "dimension",
    "player",
    "save",
    "language",
    "typed_in",
    "provider",
    "template",
    "tool",
    "status",
];

/// A forgotten player's name, and what replaces it.
pub struct Pseudonym {
    pub player: PlayerName,
    /// Different each time, so that two conversations do not end up with one name.
    stand_in: String,
    /// The name as the game or the API gave it. With none there was no such player, and nothing is replaced.
    spellings: Vec<String>,
}

impl Pseudonym {
    pub fn new(player: PlayerName, number: u16) -> Self {
        Self { player, stand_in: format!("player_{number:04x}"), spellings: Vec::new() }
    }

    /// Takes note of a stored name, if it is theirs.
    pub fn learn(&mut self, name: &str) {
        if self.player.matches(name) && self.spellings.iter().all(|it| it != name) {
            self.spellings.push(name.to_owned());
        }
    }

    pub fn is_known(&self) -> bool {
        !self.spellings.is_empty()
    }

    /// A name such as Will or Stone may be an everyday word, and is then theirs only as they spell it.
    fn is_spelling(&self, found: &str) -> bool {
        let is_no_word =
            |name: &str| name.len() >= 10 || !name.chars().skip(1).all(|c| c.is_ascii_lowercase());
        self.spellings.iter().any(|it| it == found || is_no_word(it))
    }

    /// `None` if the words do not mention the player, as with the two below.
    pub fn in_prose(&self, words: &str) -> Option<String> {
        self.replace(words, |_| true)
    }

    /// A name in lower case is more likely a block there.
    pub fn in_program(&self, program: &str) -> Option<String> {
        self.replace(program, |found| found.contains(|c: char| !c.is_ascii_lowercase()))
    }

    pub fn in_json(&self, json: &str) -> Option<String> {
        self.in_json_but(json, &FIXED_KEYS)
    }

    pub fn in_json_but(&self, json: &str, fixed: &[&str]) -> Option<String> {
        let mut value = serde_json::from_str(json).ok()?;
        self.in_value(&mut value, fixed).then(|| value.to_string())
    }

    fn in_value(&self, value: &mut Value, fixed: &[&str]) -> bool {
        match value {
            Value::String(words) => self.in_prose(words).map(|it| *words = it).is_some(),
            Value::Array(items) => {
                items.iter_mut().filter_map(|it| self.in_value(it, fixed).then_some(())).count() > 0
            }
            Value::Object(fields) => {
                let mut has_changed = false;
                fields.retain(|key, it| {
                    let is_changed = !(it.is_string() && fixed.contains(&key.as_str()))
                        && self.in_value(it, fixed);
                    has_changed |= is_changed;
                    // A provider refuses reasoning that is not as it signed it.
                    !(is_changed && key == "replay")
                });
                has_changed
            }
            _ => false,
        }
    }

    /// Only whole words count, so that Sam leaves "same" alone.
    fn replace(&self, words: &str, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        let (folded, name) =
            (words.to_ascii_lowercase(), self.player.as_str().to_ascii_lowercase());
        let (mut replaced, mut end) = (String::new(), 0);
        for (at, _) in folded.match_indices(&name) {
            let (before, found, after) =
                (&words[..at], &words[at..at + name.len()], &words[at + name.len()..]);
            // The letter of an escape or of a colour code belongs to no word.
            let follows_word =
                before.strip_suffix(in_word).is_some_and(|it| !it.ends_with(['\\', '§']));
            let is_part = (follows_word && name.starts_with(in_word))
                || (after.starts_with(in_word) && name.ends_with(in_word));
            if !is_part && self.is_spelling(found) && is_meant(found) {
                replaced.extend([&words[end..at], &self.stand_in]);
                end = at + name.len();
            }
        }
        (end > 0).then(|| replaced + &words[end..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_name_as_a_word_in_what_people_wrote_is_replaced() {
        let alias = |name| {
            let mut alias = Pseudonym::new(PlayerName::new(name).unwrap(), 1);
            assert_eq!(alias.in_prose(name), None);
            alias.learn(name);
            alias
        };
        assert_eq!(
            alias("Sam7").in_prose(r"给SAM7的 sam77 balsam7 \nsam7 §aSam7's").unwrap(),
            r"给player_0001的 sam77 balsam7 \nplayer_0001 §aplayer_0001's"
        );
        assert_eq!(alias("Will").in_prose("Will will").unwrap(), "player_0001 will");
        assert_eq!(alias("小明").in_prose("to小明说").unwrap(), "toplayer_0001说");
        assert_eq!(alias("stone").in_program("box('stone')"), None);
        assert_eq!(
            alias("user")
                .in_json(r#"{"role":"user","user":"a user","replay":{"data":["user"]}}"#)
                .unwrap(),
            r#"{"role":"user","user":"a player_0001"}"#
        );
        assert_eq!(alias("Sam").in_json(r#"["same"]"#), None);
    }
}

//! The players and bots of a world, from its events and reports.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::model::{PlayerName, clip};

/// Limit: the bots of one adapter.
const MAX_BOTS: usize = 32;
/// The players that are listed for one adapter.
const MAX_PLAYERS: usize = 500;
/// The bytes of a bot's status report.
const MAX_REPORT_BYTES: usize = 8000;
/// The characters of a bot's state in a model request.
const SITUATION_CHARACTERS: usize = 1500;
/// The newest events that are kept of a bot.
const MAX_EVENTS: usize = 3;
/// Our own bodies are named so, with their number after it.
const NAME: &str = "AIPlayer";

/// A companion, as players address it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bot {
    /// Its tag is `@bot` and this.
    pub number: usize,
    /// With none, the adapter picks.
    pub name: Option<String>,
}

/// The players and bots that a peer has reported.
#[derive(Default)]
pub struct Roster {
    players: IndexSet<PlayerName>,
    /// One that has left keeps its place, so that no tag changes hands.
    bots: IndexMap<String, State>,
}

#[derive(Default)]
struct State {
    is_online: bool,
    report: Value,
    /// What has lately happened to it.
    events: Vec<String>,
    /// Who last made it act.
    master: Option<PlayerName>,
}

/// The tag that begins a line, without its `@`, and the rest of the line.
pub fn tag_of(line: &str) -> Option<(&str, &str)> {
    let after_at = line.trim_start().strip_prefix(['@', '＠'])?;
    let end = after_at.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (tag, rest) = after_at.split_at(end.unwrap_or(after_at.len()));
    Some((tag, rest.trim_start_matches([',', ':', '，', '：']).trim()))
}

impl Bot {
    /// The number in `bot2` or `AIPlayer2`.
    pub fn number_in(tag: &str) -> Option<usize> {
        let digits = tag.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let word = &tag[..tag.len() - digits.len()];
        digits.parse().ok().filter(|_| ["bot", NAME].iter().any(|it| it.eq_ignore_ascii_case(word)))
    }

    pub fn ours(number: usize) -> Self {
        Self { number, name: Some(format!("{NAME}{number}")) }
    }
}

impl Roster {
    pub fn players(&self) -> Vec<PlayerName> {
        self.players.iter().filter(|it| !self.is_bot(it.as_str())).cloned().collect()
    }

    pub fn is_bot(&self, name: &str) -> bool {
        self.bots.contains_key(name)
    }

    /// Each bot, and whether it is in the world.
    pub fn bots(&self) -> impl Iterator<Item = (Bot, bool)> {
        (1..).zip(&self.bots).map(|(place, (name, it))| {
            let number = Bot::number_in(name).unwrap_or(place);
            (Bot { number, name: Some(name.clone()) }, it.is_online)
        })
    }

    /// By its name, or as `bot2`.
    pub fn find(&self, tag: &str) -> Option<(Bot, bool)> {
        self.bots().find(|(bot, _)| {
            Bot::number_in(tag) == Some(bot.number)
                || bot.name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(tag))
        })
    }

    pub fn master(&self, bot: &str) -> Option<&PlayerName> {
        self.bots.get(bot)?.master.as_ref()
    }

    pub(super) fn serve(&mut self, bot: &str, master: &PlayerName) {
        self.bots.get_mut(bot).into_iter().for_each(|it| it.master = Some(master.clone()));
    }

    fn bot(&mut self, name: &str) -> Option<&mut State> {
        let has_room =
            self.is_bot(name) || (self.bots.len() < MAX_BOTS && PlayerName::new(name).is_some());
        has_room.then(|| self.bots.entry(name.to_owned()).or_default())
    }

    pub(super) fn report(&mut self, report: &Value) {
        let bot = report["bot_id"].as_str().and_then(|name| self.bot(name));
        if let Some(bot) = bot.filter(|_| report.to_string().len() <= MAX_REPORT_BYTES) {
            (bot.is_online, bot.report) = (true, report.clone());
        }
    }

    pub(super) fn event(&mut self, kind: &str, data: &Value) {
        let name = ["player_name", "bot_name", "name"].iter().find_map(|key| data[key].as_str());
        let name = name.unwrap_or_default();
        match (kind, PlayerName::new(name)) {
            ("player_join" | "player_chat", Some(player)) if self.players.len() < MAX_PLAYERS => {
                _ = self.players.insert(player)
            }
            ("player_leave", Some(player)) => _ = self.players.shift_remove(&player),
            ("bot_online" | "bot_created" | "bot_spawn" | "bot_respawn", _) => {
                self.bot(name).into_iter().for_each(|it| it.is_online = true)
            }
            ("bot_offline" | "bot_removed" | "bot_despawn" | "bot_dismiss", _) => {
                self.bots.get_mut(name).into_iter().for_each(|it| *it = State::default())
            }
            _ => self.bots.get_mut(name).into_iter().for_each(|bot| {
                let time = chrono::Local::now().format("%H:%M");
                bot.events
                    .insert(0, clip(&format!("{time} {kind} {}", terse(data)), 100).into_owned());
                bot.events.truncate(MAX_EVENTS);
            }),
        }
    }

    /// Of this bot, or of the first.
    pub(super) fn situation(&self, name: Option<&str>) -> Option<String> {
        let (name, bot) = name.map_or(self.bots.first(), |name| self.bots.get_key_value(name))?;
        let mut state = json!({"name": name, "online": bot.is_online, "lately": bot.events});
        let reported = bot.report.as_object().into_iter().flatten();
        // The inventory is the longest, so it is what gets cut.
        let (inventory, rest): (Vec<_>, Vec<_>) =
            reported.partition(|(key, _)| *key == "inventory_summary");
        for (key, value) in rest.into_iter().chain(inventory) {
            if !["bot_id", "timestamp"].contains(&key.as_str()) {
                state[key] = value.clone();
            }
        }
        Some(clip(&terse(&state), SITUATION_CHARACTERS).into_owned())
    }
}

/// JSON in half the tokens: no quotes, no empty values, whole numbers, and a stack as `3 stone`.
fn terse(value: &Value) -> String {
    let joined = |parts: Vec<String>| {
        parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
    };
    let entry = |(key, value): (&String, &Value)| match terse(value) {
        words if words.is_empty() => words,
        words if value.is_object() || value.is_array() => format!("{key} ({words})"),
        words => format!("{key} {words}"),
    };
    match value {
        Value::Null => String::new(),
        Value::String(words) => words.clone(),
        Value::Number(number) => number.as_f64().unwrap_or_default().floor().to_string(),
        Value::Bool(it) => it.to_string(),
        Value::Array(items) => joined(items.iter().map(terse).collect()),
        Value::Object(it)
            if it.len() == 2 && it.contains_key("count") && it.contains_key("name") =>
        {
            format!("{} {}", terse(&it["count"]), terse(&it["name"]))
        }
        Value::Object(entries) => joined(entries.iter().map(entry).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn a_tag_is_a_whole_word_at_the_start() {
        let mut roster = Roster::default();
        ["Alice", "Bob", "AIPlayer7"]
            .iter()
            .for_each(|name| roster.event("bot_online", &json!({"player_name": name})));
        roster.event("bot_offline", &json!({"player_name": "Alice"}));
        for (line, bot) in [
            ("@bot2跟着我", Some("Bob")),
            ("@alice hi", Some("Alice")),
            ("＠BOT7，hi", Some("AIPlayer7")),
            ("@bot10 hi", None),
            ("hi @bot1", None),
            ("@bot3", None),
        ] {
            let found = tag_of(line).and_then(|(tag, _)| roster.find(tag)?.0.name);
            assert_eq!(found.as_deref(), bot, "{line}");
        }
    }

    #[test]
    fn a_situation_is_terse() {
        let mut roster = Roster::default();
        roster.report(&json!({
            "bot_id": "Alice",
            "inventory_summary": {"items": [{"name": "stone", "count": 3}]},
            "position": {"x": -0.5, "y": 64},
            "equipment": {"hand": null},
        }));
        assert_eq!(
            roster.situation(None).unwrap(),
            "name Alice, online true, position (x -1, y 64), inventory_summary (items (3 stone))"
        );
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn a_tag_is_one_word_at_the_start(line in "[ @＠]{0,2}(bot|AIPlayer|界)?[0-9]{0,22}\\PC{0,4}") {
            if let Some((tag, rest)) = tag_of(&line) {
                assert!(tag.is_ascii() && line.contains(rest));
                assert!(Bot::number_in(tag).is_none_or(|number| tag.ends_with(&number.to_string())));
            }
        }
    }
}

//! The players and bots of an adapter's world, from its events and reports.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::model::{PlayerName, clip};

const MAX_BOTS: usize = 32;
const MAX_PLAYERS: usize = 500;
const MAX_REPORT_BYTES: usize = 8000;
const MAX_EVENTS: usize = 5;

#[derive(Default)]
pub struct Roster {
    players: IndexSet<PlayerName>,
    /// In the order of their tags. One that has left keeps its place, so that no tag changes hands.
    bots: IndexMap<String, Bot>,
}

#[derive(Default)]
struct Bot {
    is_online: bool,
    report: Value,
    /// What has lately happened to it.
    events: Vec<String>,
}

impl Roster {
    pub fn players(&self) -> Vec<PlayerName> {
        self.players.iter().filter(|it| !self.is_bot(it.as_str())).cloned().collect()
    }

    pub fn is_bot(&self, name: &str) -> bool {
        self.bots.contains_key(name)
    }

    pub fn has_bots(&self) -> bool {
        !self.bots.is_empty()
    }

    fn bot(&mut self, name: &str) -> Option<&mut Bot> {
        let has_room =
            self.is_bot(name) || (self.bots.len() < MAX_BOTS && PlayerName::new(name).is_some());
        has_room.then(|| self.bots.entry(name.to_owned()).or_default())
    }

    pub fn report(&mut self, report: &Value) {
        if let Some(bot) = report["bot_id"]
            .as_str()
            .and_then(|name| self.bot(name))
            .filter(|_| report.to_string().len() <= MAX_REPORT_BYTES)
        {
            (bot.is_online, bot.report) = (true, report.clone());
        }
    }

    pub fn event(&mut self, kind: &str, data: &Value) {
        let name = ["player_name", "bot_name", "name"]
            .iter()
            .find_map(|key| data[key].as_str())
            .unwrap_or_default();
        match (kind, PlayerName::new(name)) {
            ("player_join" | "player_chat", Some(player)) if self.players.len() < MAX_PLAYERS => {
                _ = self.players.insert(player)
            }
            ("player_leave", Some(player)) => _ = self.players.shift_remove(&player),
            ("bot_online" | "bot_created" | "bot_spawn" | "bot_respawn", _) => {
                self.bot(name).into_iter().for_each(|it| it.is_online = true)
            }
            ("bot_offline" | "bot_removed" | "bot_despawn" | "bot_dismiss", _) => {
                self.bots.get_mut(name).into_iter().for_each(|it| it.is_online = false)
            }
            _ => self.bots.get_mut(name).into_iter().for_each(|bot| {
                bot.events.insert(0, clip(&format!("{kind} {data}"), 200).into_owned());
                bot.events.truncate(MAX_EVENTS);
            }),
        }
    }

    /// The bot whose tag begins a line, and the rest of the line. `@bot1` needs no bot to be known.
    pub fn addressed<'a>(&self, line: &'a str) -> Option<(Option<String>, &'a str)> {
        let after_at = line.trim_start().strip_prefix(['@', '＠'])?;
        let (tag, rest) = after_at.split_at(
            after_at
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(after_at.len()),
        );
        let numbered = |place: usize| tag.eq_ignore_ascii_case(&format!("bot{}", place + 1));
        let bot = self
            .bots
            .keys()
            .enumerate()
            .find(|(place, name)| numbered(*place) || name.eq_ignore_ascii_case(tag));
        let words = rest.trim_start_matches([',', ':', '，', '：']).trim();
        (bot.is_some() || numbered(0)).then(|| (bot.map(|(_, name)| name.clone()), words))
    }

    /// Of this bot, or of the first.
    pub fn status(&self, name: Option<&str>) -> Value {
        let bot = name.map_or(self.bots.first(), |name| self.bots.get_key_value(name));
        bot.map_or(Value::Null, |(name, it)| json!({"name": name, "online": it.is_online, "report": it.report, "newest_events": it.events}))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_a_whole_word_at_the_start() {
        let mut roster = Roster::default();
        assert_eq!(roster.addressed("@BOT1, hi"), Some((None, "hi")));
        ["Alice", "Bob"]
            .iter()
            .for_each(|name| roster.event("bot_online", &json!({"player_name": name})));
        roster.event("bot_offline", &json!({"player_name": "Alice"}));
        for (line, bot) in [
            ("@bot2跟着我", Some("Bob")),
            ("@alice hi", Some("Alice")),
            ("@bot10 hi", None),
            ("hi @bot1", None),
            ("@bot3", None),
        ] {
            assert_eq!(
                roster.addressed(line).map(|(bot, _)| bot.unwrap()).as_deref(),
                bot,
                "{line}"
            );
        }
    }
}

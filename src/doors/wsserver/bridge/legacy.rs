//! The Python server's add-on: script events down, and its tool player's whispers up.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use indexmap::IndexMap;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

use super::{Bridge, BridgeEvent};
use crate::{
    config::Dialect,
    doors::addon::inert_json,
    doors::wsserver::frame::TypedLine,
    model::{BadCommand, CommandLine, PlayerName, clip, lock, text},
};

/// The wait for an add-on's answer, or `agent.run_command_timeout` if that is less.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(5);
/// The questions from the Python add-on whose sender is being tested.
pub const MAX_UNPROVEN: usize = 16;
/// The chunks of a message from the Python add-on.
const MAX_CHUNKS: usize = 64;
/// The bytes of a chunk from the Python add-on, which cuts at 256 UTF-16 units.
const MAX_CHUNK_BYTES: usize = 1024;
/// The unfinished messages from the Python add-on.
const MAX_OPEN_MESSAGES: usize = 16;
/// The time for all chunks of a message from the Python add-on.
const CHUNK_WAIT: Duration = Duration::from_secs(30);
/// The characters of a text for the Python add-on's panel.
const MAX_SYNCED_CHARACTERS: usize = 4000;

pub fn capabilities(dialect: &Dialect) -> impl Iterator<Item = String> {
    let always =
        ["get_player_snapshot", "get_inventory_snapshot", "find_entities", "run_world_command"];
    always.into_iter().chain(dialect.is_newer().then_some("get_look_block")).map(str::to_owned)
}

pub fn request(
    dialect: &Dialect,
    id: &str,
    capability: &str,
    payload: Value,
) -> Result<CommandLine, BadCommand> {
    let mut body = json!({"request_id": id, "capability": capability, "payload": payload});
    if dialect.is_newer() {
        body["v"] = 2.into();
    }
    CommandLine::new(format!("scriptevent {} {}", dialect.bridge_message_id, inert_json(&body)))
}

/// The messages whose chunks have not all come, oldest first.
#[derive(Default)]
pub struct WhisperBuffer(IndexMap<String, (Instant, BTreeMap<usize, String>)>);

impl WhisperBuffer {
    /// Takes `<id>|<index>/<total>|<text>`, and gives the id and the message that it completes.
    fn push(&mut self, chunk: &str, now: Instant) -> Option<(String, Value)> {
        let (id, rest) = chunk.split_once('|').filter(|_| chunk.len() <= MAX_CHUNK_BYTES)?;
        let (place, text) = rest.split_once('|')?;
        let (index, total) = place.split_once('/')?;
        let (index, total): (usize, usize) = (index.parse().ok()?, total.parse().ok()?);
        if total > MAX_CHUNKS || !(1..=total).contains(&index) {
            return None;
        }
        self.0.retain(|_, (began, _)| now < *began + CHUNK_WAIT);
        let key = format!("{id}|{total}");
        if self.0.len() >= MAX_OPEN_MESSAGES && !self.0.contains_key(&key) {
            self.0.shift_remove_index(0);
        }
        let (_, chunks) = self.0.entry(key.clone()).or_insert((now, BTreeMap::new()));
        chunks.insert(index, text.to_owned());
        if chunks.len() < total {
            return None;
        }
        let json: String = self.0.shift_remove(&key)?.1.into_values().collect();
        Some((id.to_owned(), serde_json::from_str(&json).ok()?))
    }
}

impl Bridge {
    /// Takes a line from a tool player. Anyone can join under that name, so a question is passed on
    /// only once the sender has repeated the id of a script event, which no player can read.
    pub fn hear(self: &Arc<Self>, line: &TypedLine, events: mpsc::Sender<BridgeEvent>) {
        let Some((player, question)) = self.question_in(line) else { return };
        let (Ok(place), this) = (self.unproven.clone().try_acquire_owned(), self.clone()) else {
            return;
        };
        tokio::spawn(async move {
            let _permit = place;
            match this.exchange("get_player_snapshot", json!({"target": player})).await {
                Ok(_) => _ = events.send(BridgeEvent::Question(player, question)).await,
                Err(_) => tracing::warn!("{}", text!("addon-unproven")),
            }
        });
    }

    /// The panel's question, if this line completes one.
    fn question_in(&self, line: &TypedLine) -> Option<(PlayerName, String)> {
        let TypedLine { player, message, .. } = line;
        let dialects = self.config.dialects.iter().enumerate();
        let mut theirs = dialects.filter(|(_, it)| it.bridge_tool_player_name == player.as_str());
        let after = |prefix: &str| message.strip_prefix(prefix)?.strip_prefix('|');
        let (dialect, is_answer, chunk) = theirs.find_map(|(index, it)| {
            after(&it.bridge_prefix)
                .map(|chunk| (index, true, chunk))
                .or_else(|| Some((index, false, after(&it.ui_chat_prefix)?)))
        })?;
        // A world that has our add-on needs no tool player to be believed.
        let mut state = Some(lock(&self.state)).filter(|it| !it.channel.is_open())?;
        state.dialect = Some(dialect);
        let (id, body) = state.whispers.push(chunk, Instant::now())?;
        if is_answer {
            state.calls.answer(&id, body);
            return None;
        }
        let asker = PlayerName::new(body["player"].as_str().filter(|it| !self.is_stand_in(it))?)?;
        Some((asker, body["message"].as_str().filter(|it| !it.trim().is_empty())?.to_owned()))
    }

    /// Adds a question (`user`) or a whole answer (`assistant`) to the history in a player's panel.
    pub fn sync(self: &Arc<Self>, player: &PlayerName, role: &str, words: &str) {
        let words = words.trim();
        let Some(dialect) = lock(&self.state).dialect.filter(|_| !words.is_empty()) else {
            return;
        };
        let words = clip(words, MAX_SYNCED_CHARACTERS);
        let frames = sync_frames(&self.config.dialects[dialect], player, role, &words);
        let this = self.clone();
        tokio::spawn(async move {
            let _in_order = this.syncing.lock().await;
            let [prelude, gap] = this.config.settings.flow_control.chunk_delays.panel_sync();
            for (index, frame) in frames.into_iter().enumerate() {
                sleep(if index == 0 { prelude } else { gap }).await;
                this.link.run(frame).await.answer().ok()?;
            }
            Some(())
        });
    }
}

/// Each frame is whole JSON.
fn sync_frames(
    dialect: &Dialect,
    player: &PlayerName,
    role: &str,
    words: &str,
) -> Vec<CommandLine> {
    let hex = uuid::Uuid::new_v4().simple().to_string();
    let id = format!("resp-{}", &hex[..if dialect.is_newer() { 32 } else { 8 }]);
    let frame = |index: usize, total: usize, piece: &str| {
        let body = json!({"id": id, "i": index, "n": total, "p": player, "r": role, "c": piece});
        format!("scriptevent {} {}", dialect.ai_resp_message_id, inert_json(&body))
    };
    let room = CommandLine::MAX_BYTES.saturating_sub(frame(999, 999, "").len());
    let (mut pieces, mut used) = (Vec::<String>::new(), usize::MAX);
    for c in words.chars() {
        let last_is_space = pieces.last().is_some_and(|it| it.ends_with(' '));
        let bytes = if c == ' ' && last_is_space { 6 } else { inert_json(&json!(c)).len() - 2 };
        if used.saturating_add(bytes) > room {
            pieces.push(String::new());
            used = 0;
        }
        used += bytes;
        pieces.last_mut().into_iter().for_each(|piece| piece.push(c));
    }
    let frames = (1..).zip(&pieces).map(|(index, piece)| frame(index, pieces.len(), piece));
    frames.filter_map(|it| CommandLine::new(it).ok()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fuzz;

    #[test]
    fn chunks_join_in_any_order_and_do_not_wait_for_ever() {
        let (mut whispers, now) = (WhisperBuffer::default(), Instant::now());
        for chunk in ["a|2/2| b|c\"", "a|2/2| b|c\"", "a|0/2|x", "a|1/65|x", "old|1/2|1"] {
            assert_eq!(whispers.push(chunk, now), None);
        }
        assert_eq!(whispers.push("a|1/2|\"飞", now), Some(("a".into(), json!("飞 b|c"))));
        assert_eq!(whispers.push("old|2/2|2", now + CHUNK_WAIT), None);
    }

    proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn sync_frames_carry_the_whole_text(words in "[a界 @\"\\\\\n§😀]{1,600}") {
            let piece = |frame: &CommandLine| {
                let body: Value = serde_json::from_str(frame.as_str().splitn(3, ' ').nth(2).unwrap()).unwrap();
                body["c"].as_str().unwrap().to_owned()
            };
            let frames = sync_frames(&Dialect::default(), &PlayerName::new("Big Sam").unwrap(), "user", &words);
            prop_assert_eq!(frames.iter().map(piece).collect::<String>(), words);
        }

        #[test]
        fn any_whispers_leave_a_bounded_number_of_open_messages(
            chunks in proptest::collection::vec(r"[a-z界]{0,2}\|[0-3]{0,2}/?[0-3]{0,21}\|?(\{|\}|界){0,2}", 0..200),
        ) {
            let (mut whispers, now) = (WhisperBuffer::default(), Instant::now());
            for chunk in chunks {
                assert!(whispers.push(&chunk, now).is_none_or(|(id, _)| chunk.starts_with(&id)));
            }
            assert!(whispers.0.len() <= MAX_OPEN_MESSAGES);
        }
    }
}

//! The panels that are open in a world, and the messages that keep them current.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::{chat::Panel, model::PlayerName};

/// The open panels, each with the view that it has.
#[derive(Default)]
pub struct OpenPanels(HashMap<PlayerName, Value>);

impl OpenPanels {
    /// The message for a panel whose view has changed. The first one opens it.
    pub fn show(&mut self, player: &PlayerName, Panel { view, history }: Panel) -> Option<Value> {
        let is_new = self.0.insert(player.clone(), view.clone()).as_ref() != Some(&view);
        (is_new || history.is_some())
            .then(|| json!({"type": "view", "player": player, "view": view, "history": history}))
    }

    /// The message that repeats a chat line in the player's panel, if that is open.
    pub fn mirror(&self, player: &PlayerName, styled: &str) -> Option<Value> {
        self.0
            .contains_key(player)
            .then(|| json!({"type": "line", "player": player, "text": styled}))
    }

    pub fn close(&mut self, player: &PlayerName) {
        self.0.remove(player);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

//! The ability to speak to players.

use async_trait::async_trait;

use crate::{
    minecraft::{chat, commands::Audience},
    model::PlayerName,
};

/// The ability to put lines in a world's chat.
#[async_trait]
pub trait Speech: Send + Sync {
    async fn say(&self, line: ChatLine);

    /// Drops the lines that still wait to be said for this player.
    async fn hush(&self, speaker: PlayerName);

    /// The players as last seen. It never waits for the world.
    fn listeners(&self) -> Vec<PlayerName>;

    /// Where chat cannot be heard, players type `/ai` before a question or a command.
    fn hears_chat(&self) -> bool {
        true
    }

    /// Shows words that the next ones replace, outside the chat. Returns whether there is such a place.
    fn show_status(&self, _player: &PlayerName, _words: &str) -> bool {
        false
    }

    /// Hands a whole question (`user`) or answer (`assistant`) to a world that shows a history.
    fn add_to_history(&self, _player: &PlayerName, _role: &str, _words: &str) {}
}

/// The rank of a chat line among those that wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Priority {
    /// An answer's first sentence, which never waits.
    Urgent,
    Normal,
    /// Reasoning, which gives way if it would hold up the answer.
    Aside,
    /// Another player's request for approval, which the reader's own `stop` must not drop.
    Lasting,
}

/// One line that the agent says.
#[derive(Clone, Debug)]
pub struct ChatLine {
    /// On whose behalf it is said. Speakers take turns, and each one's lines keep their order.
    pub speaker: Option<PlayerName>,
    pub audience: Audience,
    /// The companion who says it.
    pub bot: Option<String>,
    /// With `§` codes.
    pub styled: String,
    pub priority: Priority,
}

impl ChatLine {
    /// For a world in which a companion cannot say it itself.
    pub fn name_its_bot(&mut self) {
        if let Some(bot) = &self.bot {
            self.styled = format!("<{}> {}", chat::plain(bot), self.styled);
        }
    }
}

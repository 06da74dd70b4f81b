//! Snapshots of a conversation, to go back to.

use super::{
    Database, PlayerSession,
    records::{Conversation, History, Save, stamp},
    sql,
};
use crate::{
    config::Secret,
    model::{PlayerId, Result, failure},
};

/// Limit: the saves of one player.
const MAX_SAVES: usize = 200;

impl Save {
    pub fn id(&self) -> String {
        format!("s{}", self.number)
    }
}

impl Database {
    pub(super) async fn saved_history(&self, player_id: &PlayerId, save: &Save) -> Result<History> {
        let json = self.texts(sql::saved_history(player_id, save.number)).await?.pop();
        self.parse(&json.ok_or_else(|| failure!(NotFound, "save-unknown", id = save.id()))?)
    }
}

impl PlayerSession {
    pub fn saves(&self) -> Vec<Save> {
        self.state().saves.clone()
    }

    /// Saving the same messages again gives the same save.
    pub fn save(
        &self,
        conversation: &Conversation,
        history: &History,
        model: String,
    ) -> Result<Save> {
        let messages: Vec<_> = history.turns.iter().map(|it| &it.messages).collect();
        let content = serde_json::json!([history.summary, messages]).to_string();
        let digest = Secret::fingerprint(&content);
        let mut state = self.state();
        if let Some(same) = state.saves.iter().find(|it| it.digest == digest) {
            return Ok(same.clone());
        }
        if state.saves.len() >= MAX_SAVES {
            return Err(failure!(Invalid, "save-limit", most = MAX_SAVES));
        }
        let save = Save {
            number: state.saves.last().map_or(1, |it| it.number + 1),
            at: stamp(),
            title: conversation.title.clone(),
            conversation: conversation.name.clone(),
            model,
            message_count: history.message_count(),
            digest,
        };
        state.saves.push(save.clone());
        self.write(&mut state, vec![sql::put_save(&self.player_id, &save, history)]);
        Ok(save)
    }

    pub async fn saved_history(&self, save: &Save) -> Result<History> {
        // An older save can be read even while writing fails.
        let flushed = self.writer.flush().await;
        let history = self.database.saved_history(&self.player_id, save).await;
        history.map_err(|reason| flushed.err().unwrap_or(reason))
    }

    pub fn delete_save(&self, save: &Save) {
        let mut state = self.state();
        state.saves.retain(|it| it.number != save.number);
        self.write(&mut state, vec![sql::delete_save(&self.player_id, save.number)]);
    }
}

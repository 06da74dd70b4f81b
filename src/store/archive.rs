//! All of a player's data at once, to export it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Database, Note,
    apps::ExportedAppSession,
    records::{Conversation, History, Memory, Preferences, Save, Spending, Turn},
    sql,
};
use crate::model::{Order, PlayerId, PlayerName, Result, WorldId};

/// All that is stored about one player in one world.
#[derive(Serialize)]
pub struct PlayerArchive {
    #[serde(flatten)]
    pub player_id: PlayerId,
    pub settings: Preferences,
    pub memories: Vec<Memory>,
    pub conversations: Vec<ExportedConversation>,
    pub saves: Vec<ExportedSave>,
    /// Programs by name. The one with an empty name was built last.
    pub blueprints: BTreeMap<String, String>,
    pub spending: Vec<Spending>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub orders: Vec<Order>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sessions: Vec<ExportedAppSession>,
}

/// A conversation with all of its turns.
#[derive(Serialize)]
pub struct ExportedConversation {
    #[serde(flatten)]
    pub about: Conversation,
    pub turns: Vec<Turn>,
}

/// A save with its history.
#[derive(Serialize)]
pub struct ExportedSave {
    #[serde(flatten)]
    pub about: Save,
    #[serde(flatten)]
    pub history: History,
}

impl Database {
    pub async fn players(&self) -> Result<Vec<PlayerId>> {
        let player_id = |(world, player): (String, String)| {
            Some(PlayerId { world: WorldId::stored(world), player: PlayerName::new(&player)? })
        };
        Ok(self.rows(sql::players()).await?.into_iter().filter_map(player_id).collect())
    }

    pub async fn archive(&self, player_id: PlayerId) -> Result<PlayerArchive> {
        let (mut conversations, mut saves) = (Vec::new(), Vec::new());
        for about in self.rows::<Conversation>(sql::conversations(&player_id)).await? {
            let turns = self.turns(&player_id, &about.name, 0).await?;
            conversations.push(ExportedConversation { about, turns });
        }
        for about in self.rows(sql::saves(&player_id)).await? {
            let history = self.saved_history(&player_id, &about).await?;
            saves.push(ExportedSave { about, history });
        }
        let settings: Option<(String, i64)> = self.row(sql::profile(&player_id)).await?;
        Ok(PlayerArchive {
            settings: settings.map_or(Ok(Preferences::default()), |(json, _)| self.parse(&json))?,
            memories: self.rows(sql::memories(&player_id)).await?,
            blueprints: self.rows(sql::blueprints(&player_id)).await?.into_iter().collect(),
            spending: self.rows(sql::spending(&player_id)).await?,
            orders: self.records(sql::own_orders(&player_id)).await?,
            notes: self.records(sql::own_notes(&player_id)).await?,
            sessions: self.export_app_sessions(&player_id).await?,
            conversations,
            saves,
            player_id,
        })
    }
}

//! All of a player's data at once, to export it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Database,
    apps::WholeAppSession,
    records::{Conversation, History, Memory, Profile, Save, Spending, Turn},
    sql,
};
use crate::model::{PlayerName, Seat, Text, WorldId};

#[derive(Serialize)]
pub struct SeatArchive {
    #[serde(flatten)]
    pub seat: Seat,
    pub settings: Profile,
    pub memories: Vec<Memory>,
    pub conversations: Vec<WholeConversation>,
    pub saves: Vec<WholeSave>,
    /// Programs by name. The one with an empty name was built last.
    pub blueprints: BTreeMap<String, String>,
    pub spending: Vec<Spending>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sessions: Vec<WholeAppSession>,
}

#[derive(Serialize)]
pub struct WholeConversation {
    #[serde(flatten)]
    pub about: Conversation,
    pub turns: Vec<Turn>,
}

#[derive(Serialize)]
pub struct WholeSave {
    #[serde(flatten)]
    pub about: Save,
    #[serde(flatten)]
    pub history: History,
}

impl Database {
    pub async fn seats(&self) -> Result<Vec<Seat>, Text> {
        let seat = |(world, player): (String, String)| {
            Some(Seat { world: WorldId::stored(world), player: PlayerName::new(&player)? })
        };
        Ok(self.rows(sql::seats()).await?.into_iter().filter_map(seat).collect())
    }

    pub async fn archive(&self, seat: Seat) -> Result<SeatArchive, Text> {
        let (mut conversations, mut saves) = (Vec::new(), Vec::new());
        for about in self.rows::<Conversation>(sql::conversations(&seat)).await? {
            let turns = self.turns(&seat, &about.name, 0).await?;
            conversations.push(WholeConversation { about, turns });
        }
        for about in self.rows(sql::saves(&seat)).await? {
            saves.push(WholeSave { history: self.saved_history(&seat, &about).await?, about });
        }
        let settings: Option<(String, i64)> = self.rows(sql::profile(&seat)).await?.pop();
        Ok(SeatArchive {
            settings: settings.map_or(Ok(Profile::default()), |(json, _)| self.parse(&json))?,
            memories: self.rows(sql::memories(&seat)).await?,
            blueprints: self.rows(sql::blueprints(&seat)).await?.into_iter().collect(),
            spending: self.rows(sql::spending(&seat)).await?,
            sessions: self.whole_app_sessions(&seat).await?,
            conversations,
            saves,
            seat,
        })
    }
}

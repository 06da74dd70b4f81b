//! All of a player's data at once: to export it, or to erase it.

use std::collections::BTreeMap;

use chrono::{Local, NaiveDate};
use serde::Serialize;

use super::{
    Database, SWEEP_INTERVAL,
    apps::WholeAppSession,
    database::Pool,
    records::{Conversation, History, Memory, Profile, Save, Spending, SpendingSum, Turn, stamp},
    sql, sqlite,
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

    /// A day is the server's own, from midnight to midnight.
    pub async fn spending_on(&self, day: NaiveDate) -> Result<Vec<SpendingSum>, Text> {
        let start = |day: NaiveDate| {
            // Where summer time begins at midnight, the day begins at one.
            let hours = (0..24).filter_map(|hour| {
                day.and_hms_opt(hour, 0, 0)?.and_local_timezone(Local).earliest()
            });
            hours.map(|it| it.timestamp_micros()).next().unwrap_or_default()
        };
        self.rows(sql::spending_between(start(day), day.succ_opt().map_or(i64::MAX, start))).await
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

    /// Removes a player from every world, and from the memory of any server that runs.
    pub async fn erase(&self, player: &PlayerName) -> Result<(), Text> {
        const MINUTE: i64 = 60_000_000;
        let name = player.as_str();
        let erase_and = |last| sql::erase(name).into_iter().chain([last]).collect::<Vec<_>>();
        self.write(&erase_and(sql::put_erasure(name, stamp() + MINUTE))).await?;
        // A server may write once more before it notices.
        tokio::time::sleep(SWEEP_INTERVAL * 3).await;
        self.write(&erase_and(sql::delete_erasure(name))).await?;
        match &self.pool {
            Pool::Sqlite(pool) => sqlite::scrub(pool, &self.place).await,
            #[cfg(feature = "postgres")]
            Pool::Postgres(_) => Ok(()),
        }
    }
}

//! The sessions of the HTTP apps: their state, and the log of all that happened in them.

use futures_util::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Database, PlayerSession, schema::from_row, sql, stamp};
use crate::model::{PlayerId, Result, ToolCall, ToolResult, Usage, failure};

/// The named values that an app keeps beside a session.
pub type StateMap = Map<String, Value>;

/// Limit: the bytes of a key in an app session's state. Postgres limits the size of a key.
const MAX_NAME_BYTES: usize = 1024;
const PAGE: i64 = 32;

pub fn check_state(state: &StateMap) -> Result<()> {
    match state.keys().any(|name| name.len() > MAX_NAME_BYTES) {
        true => Err(failure!(Invalid, "api-state-name", most = MAX_NAME_BYTES)),
        false => Ok(()),
    }
}

/// One event in the log of an app's session.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AppEvent {
    pub id: String,
    /// Shared by the entries of one run.
    pub invocation: String,
    pub at: i64,
    #[serde(flatten)]
    pub what: AppEventKind,
}

/// The content of an [`AppEvent`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AppEventKind {
    /// With no text, only the state was changed.
    Asked { text: Option<String>, state: StateMap },
    /// A model's reply. One that was cut short has no usage.
    Replied { text: String, calls: Vec<ToolCall>, usage: Option<Usage> },
    /// The result of a tool call.
    Result { tool: String, result: ToolResult },
    /// The end of a run that failed or was stopped.
    Failed { code: String, message: String },
    /// A summary that replaces the turns between two times.
    Compacted { from: i64, until: i64, summary: String },
    /// An event that a caller brought along, as they wrote it.
    Imported(Value),
}

impl AppEvent {
    pub fn new(invocation: &str, what: AppEventKind) -> Self {
        let id = uuid::Uuid::new_v4().to_string();
        Self { id, invocation: invocation.to_owned(), at: stamp(), what }
    }
}

/// A row of the list of app sessions.
pub struct AppSession {
    pub world: String,
    pub player: String,
    pub id: String,
    pub updated: i64,
}

from_row!(AppSession: world, player, id, updated);

/// An app's session as it is exported.
#[derive(Serialize)]
pub struct ExportedAppSession {
    id: String,
    state: StateMap,
    events: Vec<AppEvent>,
}

impl Database {
    pub(super) async fn export_app_sessions(
        &self,
        player_id: &PlayerId,
    ) -> Result<Vec<ExportedAppSession>> {
        let mut whole = Vec::new();
        for AppSession { id, .. } in self.rows(sql::app_sessions(player_id)).await? {
            let state = self.app_state(player_id, &id).await?;
            let events = self.entries(player_id.clone(), id.clone()).try_concat().await?;
            whole.push(ExportedAppSession { id, state, events });
        }
        Ok(whole)
    }

    fn entries(
        &self,
        player_id: PlayerId,
        id: String,
    ) -> BoxStream<'static, Result<Vec<AppEvent>>> {
        let next_page = async |(database, player_id, id, after): (Self, PlayerId, String, i64)| {
            let rows = database.texts(sql::app_entries(&player_id, &id, after, PAGE)).await?;
            let page: Vec<AppEvent> =
                rows.iter().map(|it| database.parse(it)).collect::<Result<_>>()?;
            Ok(page.last().map(|it| it.at).map(|last| (page, (database, player_id, id, last))))
        };
        stream::try_unfold((self.clone(), player_id, id, i64::MIN), next_page).boxed()
    }

    async fn app_state(&self, player_id: &PlayerId, id: &str) -> Result<StateMap> {
        let rows: Vec<(String, String)> = self.rows(sql::app_state(player_id, id)).await?;
        rows.into_iter().map(|(name, json)| Ok((name, self.parse(&json)?))).collect()
    }

    /// Of all apps and users, oldest first.
    pub async fn app_sessions(&self) -> Result<Vec<AppSession>> {
        self.rows(sql::all_app_sessions()).await
    }
}

/// These read the database each time, since `chat` may write to it from another process.
impl PlayerSession {
    /// With an id, only that one.
    pub async fn app_sessions(&self, id: Option<&str>) -> Result<Vec<AppSession>> {
        let _ = self.writer.flush().await;
        let all = || sql::app_sessions(&self.player_id);
        self.database.rows(id.map_or_else(all, |id| sql::app_session(&self.player_id, id))).await
    }

    /// Reads the log in pages, so that a long session takes no more memory than a short one.
    pub fn entries(&self, id: &str) -> BoxStream<'static, Result<Vec<AppEvent>>> {
        self.database.entries(self.player_id.clone(), id.to_owned())
    }

    /// The session's own, with what the user's sessions and the whole app share.
    pub async fn app_state(&self, id: &str) -> Result<StateMap> {
        self.database.app_state(&self.player_id, id).await
    }

    /// Creates the session if need be. A name's prefix says who shares the value.
    pub fn change_state(&self, id: &str, changes: &StateMap) {
        let PlayerId { world, player } = &self.player_id;
        let put = |(name, value): (&String, &Value)| {
            let (user, session) = match name.split_once(':') {
                Some(("temp", _)) => return None,
                Some(("app", _)) => ("", ""),
                Some(("user", _)) => (player.as_str(), ""),
                _ => (player.as_str(), id),
            };
            Some(sql::put_app_state(world, user, session, name, value))
        };
        let touch = sql::put_app_session(&self.player_id, id, stamp());
        self.write_through(changes.iter().filter_map(put).chain([touch]).collect());
    }

    /// It does nothing to a session that has been deleted.
    pub fn log(&self, id: &str, entry: &AppEvent) {
        self.write_through(sql::put_app_entry(&self.player_id, id, entry));
    }

    pub fn delete_app_session(&self, id: &str) {
        self.delete(id);
        self.write_through(sql::delete_app_session(&self.player_id, id));
    }
}

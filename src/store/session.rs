//! One player's data in one world. Each change is made here first, and queued for the writer.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use super::{
    Database, Store, in_time,
    recall::Memories,
    records::{Conversation, Preferences, Save, Spending, Turn},
    sql::{self, Statement},
    writer::Writer,
};
use crate::model::{PlayerId, Result, lock};

/// The wait to read a player's data anew in a cluster.
pub(super) const CATCH_UP_WAIT: Duration = Duration::from_secs(5);

/// One player's preferences, conversations, saves and memories in one world.
pub struct PlayerSession {
    pub player_id: PlayerId,
    /// Held while a summary is made, so that no turns are paid for twice.
    pub compacting: tokio::sync::Mutex<()>,
    pub(super) database: Database,
    pub(super) writer: Writer,
    /// Other processes change the same data.
    pub(super) is_shared: bool,
    state: Mutex<SessionState>,
}

/// The part of a session that is held in memory.
#[derive(Default)]
pub(super) struct SessionState {
    pub preferences: Preferences,
    pub conversations: Vec<Conversation>,
    /// The live turns of the conversations in use.
    pub turns: HashMap<String, Vec<Turn>>,
    pub saves: Vec<Save>,
    pub memories: Memories,
    /// What the database will have once our changes are written, unless another process makes some.
    /// Each change raises it. A cluster compares it before a turn, since the last may have run elsewhere.
    pub revision: i64,
    /// The writer's mark of the last change.
    mark: usize,
    /// Whoever has any data has a row in `profiles`, so a newcomer costs one query.
    has_profile_row: bool,
    erased: bool,
}

impl SessionState {
    /// `None` if it is still at the revision that is `known`.
    async fn read(
        database: &Database,
        player_id: &PlayerId,
        known: Option<i64>,
    ) -> Result<Option<Self>> {
        let row: Option<(String, i64)> = database.row(sql::profile(player_id)).await?;
        if known == Some(row.as_ref().map_or(0, |&(_, revision)| revision)) {
            return Ok(None);
        }
        let mut state = Self::default();
        if let Some((settings, revision)) = row {
            let memories = database.rows(sql::memories(player_id)).await?;
            state = Self {
                preferences: database.parse(&settings)?,
                conversations: database.rows(sql::conversations(player_id)).await?,
                saves: database.rows(sql::saves(player_id)).await?,
                memories: Memories::new(memories),
                revision,
                has_profile_row: true,
                ..state
            };
        }
        state.add_default_conversation();
        Ok(Some(state))
    }
}

impl PlayerSession {
    pub(super) async fn load(player_id: PlayerId, store: &Store) -> Result<Arc<Self>> {
        let (database, writer, is_shared) =
            (store.database.clone(), store.writer.clone(), store.is_shared);
        let state = SessionState::read(&database, &player_id, None).await?.unwrap_or_default();
        let (state, compacting) = (Mutex::new(state), Default::default());
        Ok(Arc::new(Self { player_id, compacting, database, writer, is_shared, state }))
    }

    /// In a cluster, writes our changes and reads those of other processes.
    pub async fn catch_up(&self) -> Result<()> {
        if !self.is_shared {
            return Ok(());
        }
        let attempts = async {
            loop {
                let known = self.state().revision;
                self.flush_changes().await?;
                let read = SessionState::read(&self.database, &self.player_id, Some(known));
                let Some(fresh) = read.await? else { return Ok(()) };
                let mut state = self.state();
                // A change that we made meanwhile may be missing from what was read.
                if state.revision == known {
                    *state = SessionState { mark: state.mark, erased: state.erased, ..fresh };
                    return Ok(());
                }
            }
        };
        in_time(CATCH_UP_WAIT, Box::pin(attempts)).await
    }

    /// Waits until other processes can read our changes.
    pub async fn flush_changes(&self) -> Result<()> {
        let mark = self.state().mark;
        self.writer.flush_to(mark).await
    }

    /// Comes before telling anyone that a change is saved.
    pub async fn confirm(&self) -> Result<()> {
        self.writer.confirm().await
    }

    /// The writer's position after this session's last change.
    pub fn mark(&self) -> usize {
        self.state().mark
    }

    pub fn preferences(&self) -> Preferences {
        self.state().preferences.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Preferences)) {
        let mut state = self.state();
        change(&mut state.preferences);
        state.has_profile_row = true;
        let statement = sql::put_profile(&self.player_id, &state.preferences);
        self.write(&mut state, vec![statement]);
    }

    pub fn record_spending(&self, spending: &Spending) {
        self.write_through(vec![sql::put_spending(&self.player_id, spending)]);
    }

    /// A turn that still runs for a forgotten player must not bring their data back.
    pub(super) fn stop_writing(&self) {
        self.state().erased = true;
    }

    pub(super) fn state(&self) -> MutexGuard<'_, SessionState> {
        lock(&self.state)
    }

    /// Takes the locked state, so that writes are queued in the order of the changes.
    pub(super) fn write(&self, state: &mut SessionState, mut statements: Vec<Statement>) {
        if self.is_shared {
            (state.revision, state.has_profile_row) = (state.revision + 1, true);
            statements.push(sql::raise_revision(&self.player_id));
        }
        state.mark = self.push(state, statements).unwrap_or(state.mark);
    }

    /// Writes data that no process keeps in memory, so the revision stays.
    pub(super) fn write_through(&self, statements: Vec<Statement>) {
        self.push(&mut self.state(), statements);
    }

    fn push(&self, state: &mut SessionState, mut statements: Vec<Statement>) -> Option<usize> {
        if !std::mem::replace(&mut state.has_profile_row, true) {
            statements.push(sql::ensure_profile(&self.player_id));
        }
        (!state.erased).then(|| self.writer.push(statements))
    }
}

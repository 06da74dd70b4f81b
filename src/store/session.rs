//! One player's data in one world. Each change is made here first, and queued for the writer.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use super::{
    Database,
    recall::Indexed,
    records::{Conversation, Profile, Save, Spending, Turn},
    sql::{self, Statement},
    writer::Writer,
};
use crate::model::{Seat, Text, lock};

pub struct Session {
    pub seat: Seat,
    /// Held while a summary is made, so that no turns are paid for twice.
    pub compacting: tokio::sync::Mutex<()>,
    pub(super) database: Database,
    pub(super) writer: Writer,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub profile: Profile,
    pub conversations: Vec<Conversation>,
    /// The live turns of the conversations in use. A conversation is loaded before it is changed.
    pub turns: HashMap<String, Vec<Turn>>,
    pub saves: Vec<Save>,
    pub memories: Vec<Indexed>,
    /// Whoever has any data has a profile, so a newcomer costs one query.
    has_profile_row: bool,
    erased: bool,
}

impl Session {
    pub(super) async fn load(
        seat: Seat,
        database: Database,
        writer: Writer,
    ) -> Result<Arc<Self>, Text> {
        let mut state = State::default();
        if let Some((settings,)) = database.rows::<(String,)>(sql::profile(&seat)).await?.pop() {
            let memories = database.rows(sql::memories(&seat)).await?;
            state = State {
                profile: database.parse(&settings)?,
                conversations: database.rows(sql::conversations(&seat)).await?,
                saves: database.rows(sql::saves(&seat)).await?,
                memories: memories.into_iter().map(Indexed::new).collect(),
                has_profile_row: true,
                ..state
            };
        }
        state.add_default_conversation();
        let (state, compacting) = (Mutex::new(state), Default::default());
        Ok(Arc::new(Self { seat, compacting, database, writer, state }))
    }

    pub fn profile(&self) -> Profile {
        self.state().profile.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Profile)) {
        let mut state = self.state();
        change(&mut state.profile);
        state.has_profile_row = true;
        let statement = sql::put_profile(&self.seat, &state.profile);
        self.write(&mut state, vec![statement]);
    }

    pub fn record_spending(&self, spending: &Spending) {
        self.write(&mut self.state(), vec![sql::put_spending(&self.seat, spending)]);
    }

    /// A turn that still runs for a forgotten player must not bring their data back.
    pub(super) fn stop_writing(&self) {
        self.state().erased = true;
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Asks for the locked state, so that writes are queued in the order of the changes.
    pub(super) fn write(&self, state: &mut State, mut statements: Vec<Statement>) {
        if !std::mem::replace(&mut state.has_profile_row, true) {
            statements.push(sql::put_profile(&self.seat, &state.profile));
        }
        if !state.erased {
            self.writer.push(statements);
        }
    }
}

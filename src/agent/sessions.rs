//! Each player's settings and history, for as long as their connection lasts.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex},
};

use crate::model::{Asker, ConnectionId, Language, Message, PlayerName, lock};

#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Chosen with `lang`.
    pub language: Option<Language>,
    /// The language of the last command typed.
    pub typed_in: Option<Language>,
    pub provider: Option<String>,
    pub template: Option<String>,
    pub variables: BTreeMap<String, String>,
    pub continuous: bool,
}

#[derive(Default)]
struct Session {
    profile: Profile,
    turns: Vec<Arc<[Message]>>,
}

#[derive(Default)]
pub struct Sessions(Mutex<HashMap<ConnectionId, HashMap<PlayerName, Session>>>);

impl Sessions {
    fn with<T>(&self, asker: &Asker, change: impl FnOnce(&mut Session) -> T) -> T {
        change(
            lock(&self.0)
                .entry(asker.connection)
                .or_default()
                .entry(asker.seat.player.clone())
                .or_default(),
        )
    }

    pub fn profile(&self, asker: &Asker) -> Profile {
        self.with(asker, |session| session.profile.clone())
    }

    pub fn update(&self, asker: &Asker, change: impl FnOnce(&mut Profile)) {
        self.with(asker, |session| change(&mut session.profile));
    }

    pub fn turns(&self, asker: &Asker) -> Vec<Arc<[Message]>> {
        self.with(asker, |session| session.turns.clone())
    }

    pub fn record(&self, asker: &Asker, turn: Vec<Message>, most_turns: usize) {
        if let Some(session) =
            lock(&self.0).get_mut(&asker.connection).and_then(|it| it.get_mut(&asker.seat.player))
        {
            session.turns.push(turn.into());
            session.turns.drain(..session.turns.len().saturating_sub(most_turns));
        }
    }

    pub fn forget(&self, connection: ConnectionId) {
        lock(&self.0).remove(&connection);
    }
}

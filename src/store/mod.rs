//! What is kept. Sessions live in memory, and one writer follows them into the database.

mod apps;
mod archive;
mod blueprints;
mod builds;
mod conversations;
mod copy;
mod database;
mod memories;
#[cfg(feature = "postgres")]
mod postgres;
pub mod python;
mod recall;
mod records;
mod roles;
mod saves;
mod session;
mod sql;
mod sqlite;
mod writer;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use tokio::{
    sync::OnceCell,
    time::{Instant, timeout},
};

pub use apps::{AppSession, Entry, Happened, State, check_state};
pub use archive::SeatArchive;
pub use builds::Build;
pub use conversations::DEFAULT_CONVERSATION;
pub use database::Database;
pub use records::{
    Conversation, History, Profile, Save, Skill, Spending, SpendingSum, Turn, local_time, stamp,
};
pub use roles::Roles;
pub use session::Session;

use crate::{
    config::{Config, LanguageSetting},
    model::{Herald, Language, Seat, Text, WorldId, lock, text},
};
use writer::Writer;

const IDLE_TIME: Duration = Duration::from_secs(600);
/// How soon a running server notices `forget`.
const SWEEP_INTERVAL: Duration = Duration::from_millis(500);

pub struct Store {
    pub database: Database,
    pub roles: Roles,
    pub herald: Herald,
    /// It is one of a cluster's processes.
    is_shared: bool,
    /// Why the database server failed the last sweep. Meanwhile no chat line waits for it.
    outage: Mutex<Option<Text>>,
    writer: Writer,
    sessions: Mutex<HashMap<Seat, Cached>>,
    journals: Mutex<HashMap<WorldId, builds::Journal>>,
}

struct Cached {
    session: Arc<OnceCell<Arc<Session>>>,
    used: Instant,
}

impl Cached {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.session) > 1
            || self.session.get().is_some_and(|it| Arc::strong_count(it) > 1)
    }
}

impl Store {
    pub async fn open(config: &Config) -> Result<Arc<Self>, Text> {
        let database = Database::open(config).await?;
        let writer = Writer::start(database.clone());
        let herald = Herald::default();
        let roles = Roles::load(&database, writer.clone(), herald.clone()).await?;
        let store = Arc::new(Self {
            database,
            roles,
            herald,
            outage: Mutex::default(),
            is_shared: config.settings.broker.url.is_some(),
            writer,
            sessions: Mutex::default(),
            journals: Mutex::default(),
        });
        tokio::spawn(Self::keep_sweeping(Arc::downgrade(&store)));
        Ok(store)
    }

    /// The language in which a player reads, if `setting` or their profile names one.
    pub async fn language_of(&self, seat: &Seat, setting: LanguageSetting) -> Option<Language> {
        self.session(seat).await.ok()?.profile().language_under(setting)
    }

    /// All connections of a world share one session for each player.
    pub async fn session(&self, seat: &Seat) -> Result<Arc<Session>, Text> {
        // While the database is away, `stop` and approvals must still work.
        if let Some(reason) = lock(&self.outage).clone() {
            let sessions = lock(&self.sessions);
            return sessions.get(seat).and_then(|it| it.session.get().cloned()).ok_or(reason);
        }
        let session = self.last_known_session(seat).await?;
        let _ = session.catch_up().await;
        Ok(session)
    }

    /// In a cluster it may be out of date.
    pub async fn last_known_session(&self, seat: &Seat) -> Result<Arc<Session>, Text> {
        let cell = {
            let (mut sessions, used) = (lock(&self.sessions), Instant::now());
            let cached = sessions
                .entry(seat.clone())
                .or_insert_with(|| Cached { session: Arc::default(), used });
            cached.used = used;
            cached.session.clone()
        };
        let load = || {
            Box::pin(Session::load(
                seat.clone(),
                self.database.clone(),
                self.writer.clone(),
                self.is_shared,
            ))
        };
        cell.get_or_try_init(load).await.cloned()
    }

    /// Waits until all that was changed so far is in the database, or says why it is not.
    pub async fn flush(&self) -> Result<(), Text> {
        self.writer.flush().await
    }

    /// Leaves the database as one file, which is safe to copy.
    pub async fn close(&self) {
        if let Err(reason) = self.flush().await {
            tracing::error!("{reason}");
        }
        self.database.close().await;
    }

    async fn keep_sweeping(store: Weak<Self>) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            let Some(store) = store.upgrade() else { return };
            store.evict_idle(Instant::now());
            store.drop_erased().await;
        }
    }

    fn evict_idle(&self, now: Instant) {
        let mut sessions = lock(&self.sessions);
        // With writes still waiting, memory holds the only copy.
        if self.writer.is_idle() {
            sessions.retain(|_, it| now < it.used + IDLE_TIME || it.is_in_use());
            lock(&self.journals).retain(|_, it| now < it.used + IDLE_TIME);
        }
    }

    async fn drop_erased(&self) {
        if self.database.is_file() && lock(&self.sessions).is_empty() && self.roles.is_empty() {
            return;
        }
        let reading = timeout(
            session::CATCH_UP_WAIT,
            self.database.rows::<(String,)>(sql::erasures(stamp())),
        );
        let erased = reading.await.unwrap_or(Err(text!("store-slow")));
        *lock(&self.outage) = erased.as_ref().err().filter(|_| !self.database.is_file()).cloned();
        for (name,) in erased.unwrap_or_default() {
            self.roles.drop_player(&name);
            lock(&self.journals)
                .values_mut()
                .for_each(|it| it.builds.retain(|build| !build.player.matches(&name)));
            let mut sessions = lock(&self.sessions);
            for (_, cached) in sessions.extract_if(|seat, _| seat.player.matches(&name)) {
                cached.session.get().inspect(|session| session.stop_writing());
            }
        }
    }
}

#[cfg(test)]
mod tests;

//! The stored data. A change is made in memory first, and one task writes all changes in order,
//! so the first sentence waits for no write, and chat outlasts a full disk.

mod apps;
mod archive;
mod blueprints;
mod builds;
mod conversations;
mod copy;
mod credentials;
mod database;
mod disk_reserve;
mod erasure;
mod memories;
mod notes;
mod orders;
#[cfg(feature = "postgres")]
mod postgres;
pub mod python;
mod recall;
mod records;
mod roles;
mod saves;
mod schema;
mod session;
mod spending;
mod sql;
mod sqlite;
mod writer;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use tokio::{
    sync::{OnceCell, broadcast, watch},
    time::{Instant, timeout},
};

use crate::{
    config::{Config, LanguageSetting},
    model::{
        Failure, Language, PlayerId, PlayerName, Result, UpdateSender, WorldId, failure, lock,
    },
};
use writer::Writer;

pub use apps::{AppEvent, AppEventKind, AppSession, StateMap, check_state};
pub use archive::PlayerArchive;
pub use builds::Build;
pub use conversations::DEFAULT_CONVERSATION;
pub use credentials::Credential;
pub use database::Database;
pub use erasure::anonymized;
pub use memories::{EXCHANGE_CHARACTERS, MAX_MEMORIES};
pub use notes::{Note, Notes, Place};
pub use recall::{Memories, stem};
pub use records::{
    Conversation, History, Memory, Preferences, Save, Skill, Spending, SpendingSum, Turn,
    local_now, local_time, stamp,
};
pub use roles::Roles;
pub use session::PlayerSession;

/// The time that an idle player's data stays in memory.
const IDLE_TIME: Duration = Duration::from_secs(600);
/// The time until a running server notices `forget`, or a revoked key.
const SWEEP_INTERVAL: Duration = Duration::from_millis(500);

/// The database, with the sessions, roles and builds that are held in memory.
pub struct Store {
    pub database: Database,
    pub roles: Roles,
    pub updates: UpdateSender,
    /// Whether this process is one of a cluster.
    is_shared: bool,
    /// Why the database server failed the last sweep. Meanwhile no chat line waits for it.
    outage: Mutex<Option<Failure>>,
    writer: Writer,
    sessions: Mutex<HashMap<PlayerId, CachedSession>>,
    cached_builds: Mutex<HashMap<WorldId, builds::CachedBuilds>>,
    cached_notes: Mutex<HashMap<WorldId, notes::CachedNotes>>,
    /// Tells each world's connections that its standing orders have changed.
    order_watchers: Mutex<HashMap<WorldId, watch::Sender<()>>>,
    /// The ids of the credentials that this process has seen revoked.
    revoked: watch::Sender<HashSet<String>>,
    /// Tells games and turns of each player whom `forget` is removing.
    pub erased: broadcast::Sender<PlayerName>,
}

struct CachedSession {
    session: Arc<OnceCell<Arc<PlayerSession>>>,
    used: Instant,
}

impl CachedSession {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.session) > 1
            || self.session.get().is_some_and(|it| Arc::strong_count(it) > 1)
    }
}

/// Gives up on work for which the database takes longer than `wait`.
async fn in_time<T>(wait: Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(wait, work).await.unwrap_or_else(|_| Err(failure!(Unavailable, "store-slow")))
}

impl Store {
    pub async fn open(config: &Config) -> Result<Arc<Self>> {
        let database = Database::open(config).await?;
        let writer = Writer::start(database.clone());
        let updates = UpdateSender::default();
        let roles = Roles::load(&database, writer.clone(), updates.clone()).await?;
        let store = Arc::new(Self {
            database,
            roles,
            updates,
            outage: Mutex::default(),
            is_shared: config.settings.broker.url.is_some(),
            writer,
            sessions: Mutex::default(),
            cached_builds: Mutex::default(),
            cached_notes: Mutex::default(),
            order_watchers: Mutex::default(),
            revoked: watch::Sender::default(),
            erased: broadcast::Sender::new(16),
        });
        tokio::spawn(Self::keep_sweeping(Arc::downgrade(&store)));
        Ok(store)
    }

    /// The language in which a player reads, if `setting` or their preferences give one.
    pub async fn language_of(
        &self,
        player_id: &PlayerId,
        setting: LanguageSetting,
    ) -> Option<Language> {
        self.session(player_id).await.ok()?.preferences().language_under(setting)
    }

    /// All connections of a world share one session for each player.
    pub async fn session(&self, player_id: &PlayerId) -> Result<Arc<PlayerSession>> {
        // While the database is away, `stop` and approvals must still work.
        if let Some(reason) = lock(&self.outage).clone() {
            let sessions = lock(&self.sessions);
            return sessions.get(player_id).and_then(|it| it.session.get().cloned()).ok_or(reason);
        }
        let session = self.last_known_session(player_id).await?;
        let _ = session.catch_up().await;
        Ok(session)
    }

    /// As `session`, but in a cluster it may lack the changes of other processes.
    pub async fn last_known_session(&self, player_id: &PlayerId) -> Result<Arc<PlayerSession>> {
        let cell = {
            let (mut sessions, used) = (lock(&self.sessions), Instant::now());
            let cached = sessions
                .entry(player_id.clone())
                .or_insert_with(|| CachedSession { session: Arc::default(), used });
            cached.used = used;
            cached.session.clone()
        };
        let load = || Box::pin(PlayerSession::load(player_id.clone(), self));
        cell.get_or_try_init(load).await.cloned()
    }

    /// Waits until all that was changed so far is in the database, or says why it is not.
    pub async fn flush(&self) -> Result<()> {
        self.writer.flush().await
    }

    /// As `flush`, where nobody waits for a few more milliseconds.
    pub async fn flush_with_others(&self) -> Result<()> {
        self.writer.flush_with_others().await
    }

    /// Comes before telling anyone that a change is saved.
    pub async fn confirm(&self) -> Result<()> {
        self.writer.confirm().await
    }

    /// Why changes cannot be written just now, if so.
    pub fn failure(&self) -> Option<Failure> {
        self.writer.failure()
    }

    /// For data that is not held in memory first. It fails if the change is not stored.
    async fn write_now(&self, statements: &[sql::Statement]) -> Result<()> {
        let written = in_time(session::CATCH_UP_WAIT, self.database.write(statements)).await;
        written.map_err(|reason| failure!(Storage, "not-saved").with("reason", reason))
    }

    /// Leaves the database as one file, which is safe to copy. It fails if a change is lost.
    pub async fn close(&self) -> Result<()> {
        if self.flush().await.is_err() {
            self.database.release_reserve();
        }
        let outcome = self.writer.finish().await;
        self.database.close().await;
        outcome.map_err(|reason| failure!(Unavailable, "store-lost").with("reason", reason))
    }

    async fn keep_sweeping(store: Weak<Self>) {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            let Some(store) = store.upgrade() else { return };
            store.evict_idle(Instant::now());
            store.drop_erased().await;
            let _ = timeout(session::CATCH_UP_WAIT, store.notice_revocations()).await;
        }
    }

    fn evict_idle(&self, now: Instant) {
        let mut sessions = lock(&self.sessions);
        // With writes still waiting, memory holds the only copy.
        if self.writer.is_idle() {
            sessions.retain(|_, it| now < it.used + IDLE_TIME || it.is_in_use());
            lock(&self.cached_builds).retain(|_, it| now < it.used + IDLE_TIME);
            lock(&self.cached_notes).retain(|_, it| now < it.used + IDLE_TIME);
        }
    }

    async fn drop_erased(&self) {
        let is_unwatched = self.database.is_file() && self.erased.receiver_count() == 0;
        if is_unwatched && lock(&self.sessions).is_empty() && self.roles.is_empty() {
            return;
        }
        let erased =
            in_time(session::CATCH_UP_WAIT, self.database.texts(sql::erasures(stamp()))).await;
        *lock(&self.outage) = erased.as_ref().err().filter(|_| !self.database.is_file()).cloned();
        for player in erased.iter().flatten().filter_map(|name| PlayerName::new(name)) {
            self.drop_player(&player);
            let _ = self.erased.send(player);
            // The roles of a world that was named after them have moved.
            let _ = self.roles.reload(&self.database).await;
        }
    }

    fn drop_player(&self, player: &PlayerName) {
        let name = player.as_str();
        self.roles.drop_player(name);
        lock(&self.cached_notes).clear();
        self.notice_orders(None);
        lock(&self.cached_builds).retain(|world, journal| {
            journal.builds.retain(|build| !build.player.matches(name));
            !world.is_named_after(player)
        });
        let is_theirs = |player_id: &PlayerId| {
            player_id.player.matches(name) || player_id.world.is_named_after(player)
        };
        for (_, cached) in lock(&self.sessions).extract_if(|player_id, _| is_theirs(player_id)) {
            cached.session.get().inspect(|session| session.stop_writing());
        }
        // What others have in memory still mentions the name.
        self.evict_idle(Instant::now() + IDLE_TIME);
    }
}

#[cfg(test)]
mod tests;

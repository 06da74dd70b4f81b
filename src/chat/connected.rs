//! The worlds that are connected now, as the other doors reach them.

use std::{collections::HashMap, sync::Mutex};

use tokio::time::Instant;

use super::writer::ChatWriter;
use crate::{
    config::PLAY_WORLD,
    model::{
        Approvers, Asker, ConnectionId, Event, Language, PlayerId, PlayerName, Result, Role,
        WorldId, failure, lock,
    },
    store::anonymized,
    world::World,
};

/// One connection of a world: what it is called, who hosts it, and what it can do.
#[derive(Clone)]
pub struct ConnectedWorld {
    pub id: WorldId,
    pub connection: ConnectionId,
    pub host: Option<PlayerName>,
    /// The game runs commands as the host.
    pub host_owns_socket: bool,
    pub approvers: Approvers,
    pub world: World,
    pub writer: ChatWriter,
    pub(super) since: Instant,
}

impl ConnectedWorld {
    /// A name is needed only when there are several. Whoever gives none means a real one.
    pub fn among(all: &[Self], name: Option<&str>) -> Result<Self> {
        let names = all.iter().take(20).map(|it| it.id.as_str()).collect::<Vec<_>>().join(", ");
        // Two hosts' names may differ in letter case alone.
        if let Some(exact) = all.iter().find(|it| Some(it.id.as_str()) == name) {
            return Ok(exact.clone());
        }
        let mut named =
            all.iter().filter(|it| name.map_or(!it.is_simulated(), |name| it.is_called(name)));
        match (named.next(), named.next()) {
            (Some(only), None) => Ok(only.clone()),
            _ if all.iter().all(Self::is_simulated) => Err(failure!(Conflict, "world-none")),
            _ => Err(failure!(Conflict, "world-which", names = names)),
        }
    }

    pub fn is_simulated(&self) -> bool {
        self.id.name() == Some(PLAY_WORLD)
    }

    /// A host who was forgotten once keeps a world with no name in its id.
    pub fn is_called(&self, name: &str) -> bool {
        let usual = self.host.as_ref().map(WorldId::of_host).filter(|it| anonymized(it) == self.id);
        usual.as_ref().unwrap_or(&self.id).is_called(name) || self.id.as_str() == name
    }

    pub fn game_admins(&self) -> Vec<PlayerName> {
        self.host.iter().cloned().chain(self.world.operators()).collect()
    }

    pub(super) fn is_bot(&self, player: &PlayerName) -> bool {
        self.world.peer().is_some_and(|it| lock(&it.roster).is_bot(player.as_str()))
    }

    pub(super) fn asker(&self, player: PlayerName, role: Role, language: Language) -> Asker {
        Asker {
            connection: self.connection,
            game_admins: self.game_admins(),
            owns_socket: self.host_owns_socket && self.host.as_ref() == Some(&player),
            ..Asker::new(PlayerId { world: self.id.clone(), player }, role, language)
        }
    }

    /// A caller from outside acts in the place of the host or an operator, so that `@s` and "in front of me"
    /// mean something. With neither, their commands go as they are.
    pub fn asker_for(&self, caller: PlayerId) -> Asker {
        let admin = self.game_admins().into_iter().next();
        let is_alone = admin.is_none();
        let player = admin.unwrap_or_else(|| caller.player.as_caller());
        let asker = self.asker(player, Role::Admin, crate::locale::operator_language());
        Asker { remote: Some(caller), owns_socket: asker.owns_socket || is_alone, ..asker }
    }

    /// Shows the game's admins what a caller needs of them.
    pub async fn relay(&self, event: &Event) {
        let language = crate::locale::operator_language();
        match event {
            Event::ApprovalWanted(it) => self.writer.present(it, language).await,
            Event::ApprovalEnded(it, decision) => self.writer.withdraw(it, *decision).await,
            _ => {}
        }
    }
}

/// The connections that have logged in.
#[derive(Default)]
pub struct ConnectedWorlds(Mutex<HashMap<ConnectionId, ConnectedWorld>>);

impl ConnectedWorlds {
    pub(super) fn add(&self, world: &ConnectedWorld) {
        lock(&self.0)
            .insert(world.connection, ConnectedWorld { since: Instant::now(), ..world.clone() });
    }

    /// Returns whether it was listed.
    pub(super) fn remove(&self, connection: ConnectionId) -> bool {
        lock(&self.0).remove(&connection).is_some()
    }

    pub(super) fn connections_of(&self, world: &WorldId) -> Vec<ConnectedWorld> {
        lock(&self.0).values().filter(|it| it.id == *world).cloned().collect()
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    /// The newest connection of each world, since an older one may be dead and not yet noticed.
    pub fn all(&self) -> Vec<ConnectedWorld> {
        let mut all: Vec<ConnectedWorld> = lock(&self.0).values().cloned().collect();
        all.sort_by(|a, b| a.id.as_str().cmp(b.id.as_str()).then(b.since.cmp(&a.since)));
        all.dedup_by(|a, b| a.id == b.id);
        all
    }

    pub fn find(&self, name: Option<&str>) -> Result<ConnectedWorld> {
        ConnectedWorld::among(&self.all(), name)
    }
}

//! The worlds that are connected now, as the other front doors reach them.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use tokio::time::Instant;

use super::voice::Voice;
use crate::body::Peer;
use crate::model::{
    Asker, ConnectionId, Event, PlayerName, Role, Seat, Text, World, WorldId, lock, text,
};
use crate::store::nameless;

#[derive(Clone)]
pub struct Live {
    pub id: WorldId,
    pub connection: ConnectionId,
    /// An adapter's world has none.
    pub host: Option<PlayerName>,
    pub(super) world: Arc<dyn World>,
    pub(super) bodies: Option<Arc<Peer>>,
    pub(super) host_owns_socket: bool,
    pub(super) since: Instant,
    pub(super) voice: Voice,
}

impl Live {
    /// A name is needed only when there are several.
    pub fn among(all: &[Self], name: Option<&str>) -> Result<Self, Text> {
        let names = all.iter().take(20).map(|it| it.id.as_str()).collect::<Vec<_>>().join(", ");
        // Two hosts' names may differ in letter case alone.
        if let Some(exact) = all.iter().find(|it| Some(it.id.as_str()) == name) {
            return Ok(exact.clone());
        }
        let mut named = all.iter().filter(|it| name.is_none_or(|name| it.is_called(name)));
        match (named.next(), named.next()) {
            (Some(only), None) => Ok(only.clone()),
            _ if all.is_empty() => Err(text!("world-none")),
            _ => Err(text!("world-which", names = names)),
        }
    }

    /// A host who was forgotten once keeps a world with no name in its id.
    pub fn is_called(&self, name: &str) -> bool {
        let usual = self.host.as_ref().map(WorldId::of_host).filter(|it| nameless(it) == self.id);
        usual.as_ref().unwrap_or(&self.id).is_called(name) || self.id.as_str() == name
    }

    pub fn world(&self) -> Arc<dyn World> {
        self.world.clone()
    }

    pub fn players(&self) -> Vec<PlayerName> {
        self.world.players().unwrap_or_else(|| self.voice.bridge.roster())
    }

    /// A caller from outside acts from the host's seat, so that `@s` and "in front of me" mean something.
    pub fn asker(&self, caller: Seat) -> Asker {
        Asker {
            seat: Seat {
                world: self.id.clone(),
                player: self.host.clone().unwrap_or_else(|| caller.player.as_caller()),
            },
            connection: self.connection,
            role: Role::Admin,
            host: self.host.clone(),
            language: crate::locale::operator_language(),
            owns_socket: self.host_owns_socket,
            remote: Some(caller),
        }
    }

    /// Shows the game's admins what a caller needs of them.
    pub async fn relay(&self, event: &Event) {
        match event {
            Event::ApprovalWanted(approval) => {
                self.voice.present(approval, crate::locale::operator_language()).await
            }
            Event::ApprovalEnded(approval, decision) => {
                self.voice.withdraw(approval, *decision).await
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct LiveWorlds(Mutex<HashMap<ConnectionId, Live>>);

impl LiveWorlds {
    pub(super) fn add(&self, live: Live) {
        lock(&self.0).insert(live.connection, live);
    }

    pub(super) fn remove(&self, connection: ConnectionId) {
        lock(&self.0).remove(&connection);
    }

    pub(super) fn set_bodies(&self, connection: ConnectionId, bodies: Option<Arc<Peer>>) {
        lock(&self.0).entry(connection).and_modify(|it| it.bodies = bodies);
    }

    pub(super) fn connections_of(&self, world: &WorldId) -> Vec<Live> {
        lock(&self.0).values().filter(|it| it.id == *world).cloned().collect()
    }

    pub fn count(&self) -> usize {
        lock(&self.0).len()
    }

    /// The newest connection of each world, since an older one may be dead and not yet noticed.
    pub fn all(&self) -> Vec<Live> {
        let mut all: Vec<Live> = lock(&self.0).values().cloned().collect();
        all.sort_by(|a, b| a.id.as_str().cmp(b.id.as_str()).then(b.since.cmp(&a.since)));
        all.dedup_by(|a, b| a.id == b.id);
        all
    }

    pub fn find(&self, name: Option<&str>) -> Result<Live, Text> {
        Live::among(&self.all(), name)
    }
}

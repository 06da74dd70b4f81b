//! What the processes of a cluster tell each other, about things that each keeps in memory.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::{PlayerId, Role, Usage, WorldId};

/// A change that one process of a cluster reports to the others. It may be missed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ClusterUpdate {
    /// It counts towards the player's turns per minute.
    Asked(PlayerId),
    Spent {
        player_id: PlayerId,
        role: Role,
        usage: Usage,
        cost: f64,
        unpriced_tokens: u64,
    },
    Role(PlayerId, Option<Role>),
    Paused(WorldId, bool),
    Stop {
        player_id: PlayerId,
        session: Option<String>,
    },
    StopAllButAdmins(WorldId),
    ReloadMcp(Option<String>),
    /// The standing orders of this world must be read again.
    Orders(WorldId),
    /// Each worker says every second how many turns it runs at once.
    Working(usize),
    /// Updates may have been missed, so what they report must be read from the store.
    Reload,
}

/// The way to send a [`ClusterUpdate`]. Outside a cluster it goes nowhere.
#[derive(Clone, Default)]
pub struct UpdateSender(pub Arc<OnceLock<mpsc::Sender<ClusterUpdate>>>);

impl UpdateSender {
    pub fn send(&self, update: impl FnOnce() -> ClusterUpdate) {
        if let Some(listener) = self.0.get() {
            // The queue fills only while Redis is away, and `Reload` follows its return.
            let _ = listener.try_send(update());
        }
    }
}

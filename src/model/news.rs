//! What the processes of a cluster tell each other, about things that each keeps in memory.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::{Role, Seat, Usage, WorldId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News {
    /// It counts towards the player's turns per minute.
    Asked(Seat),
    Spent {
        seat: Seat,
        role: Role,
        usage: Usage,
        cost: f64,
        unpriced_tokens: u64,
    },
    Role(Seat, Option<Role>),
    Paused(WorldId, bool),
    Stop {
        seat: Seat,
        session: Option<String>,
    },
    StopAllButAdmins(WorldId),
    ReloadMcp(Option<String>),
    /// Each worker says every second how many turns it runs at once.
    Working(usize),
    /// Some news may have been missed, so what it tells of must be read from the store.
    Reload,
}

/// Where news is handed in. Outside a cluster it goes nowhere.
#[derive(Clone, Default)]
pub struct Herald(pub Arc<OnceLock<mpsc::Sender<News>>>);

impl Herald {
    pub fn tell(&self, news: impl FnOnce() -> News) {
        if let Some(listener) = self.0.get() {
            // The queue fills only while Redis is away, and `Reload` follows its return.
            let _ = listener.try_send(news());
        }
    }
}

//! Keeps one player's turns in order when they come through different gateways.

use std::{convert::Infallible, sync::LazyLock};

use redis::{AsyncCommands, RedisResult, Script};
use serde_json::json;
use tokio::time::sleep;
use uuid::Uuid;

use super::{HEARTBEAT, PEER_TIMEOUT, bus::Bus};
use crate::{broker::session_of, model::Submission};

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("queue_entry.lua")));

/// A turn's entry in its player's queue. It lapses unless it is renewed, as when its gateway dies.
pub struct QueueEntry<'a> {
    bus: &'a Bus,
    key: String,
    turn: String,
    asked_at: i64,
}

impl<'a> QueueEntry<'a> {
    pub fn of(bus: &'a Bus, submission: &Submission, asked_at: i64) -> Self {
        let owner = submission.asker.owner();
        let id = json!([owner.world, owner.player, session_of(submission)]);
        let key = format!("mcbe-agent:line:{id}");
        Self { bus, key, turn: Uuid::new_v4().to_string(), asked_at }
    }

    pub async fn keep(&self) -> Infallible {
        loop {
            let _ = self.renew(false).await;
            sleep(HEARTBEAT).await;
        }
    }

    /// Whether no earlier turn is left. If so, all others wait for this one.
    pub async fn begin(&self) -> RedisResult<bool> {
        self.renew(true).await
    }

    async fn renew(&self, wants_to_begin: bool) -> RedisResult<bool> {
        let arguments =
            (&self.turn, self.asked_at, PEER_TIMEOUT.as_millis() as u64, wants_to_begin);
        SCRIPT.key(&self.key).arg(arguments).invoke_async(&mut self.bus.connection()?).await
    }

    pub async fn leave(self) {
        if let Ok(mut connection) = self.bus.connection() {
            let _: RedisResult<()> = connection.hdel(&self.key, &self.turn).await;
        }
    }
}

//! Keeps one player's turns in order when they come through different gateways.

use std::{convert::Infallible, sync::LazyLock};

use redis::{AsyncCommands, RedisResult, Script};
use serde_json::json;
use tokio::time::sleep;
use uuid::Uuid;

use super::{BEAT, SILENCE, bus::Bus};
use crate::{broker::session_of, model::Submission};

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("line.lua")));

/// A turn's place in its player's line. It lapses unless it is kept, as when its gateway dies.
pub struct Line<'a> {
    bus: &'a Bus,
    key: String,
    turn: String,
    asked_at: i64,
}

impl<'a> Line<'a> {
    pub fn of(bus: &'a Bus, submission: &Submission, asked_at: i64) -> Self {
        let owner = submission.asker.owner();
        let key = format!(
            "mcbe-agent:line:{}",
            json!([owner.world, owner.player, session_of(submission)])
        );
        Self { bus, key, turn: Uuid::new_v4().to_string(), asked_at }
    }

    pub async fn keep(&self) -> Infallible {
        loop {
            let _ = self.renew(false).await;
            sleep(BEAT).await;
        }
    }

    /// Whether no earlier turn is left. If so, all others wait for this one.
    pub async fn begin(&self) -> RedisResult<bool> {
        self.renew(true).await
    }

    async fn renew(&self, wants_to_begin: bool) -> RedisResult<bool> {
        let arguments = (&self.turn, self.asked_at, SILENCE.as_millis() as u64, wants_to_begin);
        SCRIPT.key(&self.key).arg(arguments).invoke_async(&mut self.bus.connection()?).await
    }

    pub async fn leave(self) {
        if let Ok(mut connection) = self.bus.connection() {
            let _: RedisResult<()> = connection.hdel(&self.key, &self.turn).await;
        }
    }
}

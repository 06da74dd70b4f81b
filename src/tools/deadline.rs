//! The time that a turn may take. With no setting, only silence ends it.

use std::time::Duration;

use tokio::time::{Instant, timeout, timeout_at};

use super::Context;
use crate::model::{Result, failure};

/// The wait for a tool that has no time limit of its own.
const TOOL_TIMEOUT: Duration = Duration::from_secs(600);

/// The moment by which a turn must end, if there is one.
pub struct Deadline {
    allowed: Duration,
    pub at: Option<Instant>,
}

impl Deadline {
    pub fn of(context: &Context) -> Self {
        let usual = context.settings().agent.run_timeout.map(|it| it.0);
        let setting = context.profile.time_limit.or(usual);
        Self { allowed: setting.unwrap_or_default(), at: setting.map(|it| Instant::now() + it) }
    }

    /// For a model's work, which ends by itself when the model falls silent.
    pub async fn limit<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let Some(at) = self.at else { return Ok(work.await) };
        let seconds = self.allowed.as_secs_f64();
        let outcome = timeout_at(at, work).await;
        outcome.map_err(|_| failure!(Incomplete, "turn-timeout", seconds = seconds))
    }

    pub async fn limit_tool<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let time_limit = self.allowed.max(TOOL_TIMEOUT);
        let outcome = self.limit(timeout(time_limit, work)).await?;
        outcome.map_err(|_| failure!(Unavailable, "tool-silent", seconds = time_limit.as_secs()))
    }

    /// Waits with no worker, and with the turn's clock stopped.
    pub async fn pause_for<T>(&mut self, context: &Context, wait: impl Future<Output = T>) -> T {
        let began = Instant::now();
        context.worker.release();
        let outcome = wait.await;
        context.worker.reclaim().await;
        self.at = self.at.map(|it| it + began.elapsed());
        outcome
    }
}

//! The one task that writes. Changes reach the database in order, and nobody has to wait for them.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{Database, in_time, sql::Statement};
use crate::model::{Failure, Result, failure, lock, text};

/// The statements that wait for the database. Later changes are never written.
const MAX_WAITING: usize = 20_000;
/// The bytes that wait for the database while writes fail. A sound disk takes any burst.
const MAX_WAITING_BYTES: usize = 32 << 20;
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// A change often comes with a question, whose request should have the processor first.
const GATHER_TIME: Duration = Duration::from_millis(20);
/// The wait until a change is written. Then it is reported as not saved.
const FLUSH_WAIT: Duration = Duration::from_secs(3);
/// The time for one write. A connection to a vanished server never fails by itself.
const WRITE_WAIT: Duration = Duration::from_secs(60);

/// A handle to the queue of the writing task.
#[derive(Clone)]
pub struct Writer(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wake: Notify,
    hurry: Notify,
    progress: watch::Sender<Progress>,
}

#[derive(Default)]
struct Queue {
    statements: Vec<Statement>,
    accepted: usize,
    /// Also of the batch that is being written.
    waiting_bytes: usize,
    /// Changes were turned away, and nobody has been told since writing works again.
    overflowed: bool,
    has_lost_changes: bool,
}

impl Queue {
    fn has_room(&self, progress: &Progress) -> bool {
        self.accepted - progress.written < MAX_WAITING
            && (progress.failure.is_none() || self.waiting_bytes < MAX_WAITING_BYTES)
    }
}

fn text_bytes(statements: &[Statement]) -> usize {
    statements.iter().map(Statement::text_bytes).sum()
}

#[derive(Default)]
struct Progress {
    written: usize,
    failure: Option<Failure>,
    /// When the last write ended.
    at: Option<Instant>,
}

impl Writer {
    pub fn start(database: Database) -> Self {
        let writer = Self(Arc::default());
        tokio::spawn(writer.clone().keep_writing(database));
        writer
    }

    /// The statements of one call are committed together. Returns a mark for `flush_to`.
    pub fn push(&self, statements: Vec<Statement>) -> usize {
        let mut queue = lock(&self.0.queue);
        if queue.has_room(&self.0.progress.borrow()) {
            queue.accepted += statements.len();
            queue.waiting_bytes += text_bytes(&statements);
            queue.statements.extend(statements);
            self.0.wake.notify_one();
        } else if !std::mem::replace(&mut queue.overflowed, true) {
            queue.has_lost_changes = true;
            tracing::error!("{}", text!("store-overflowed"));
        }
        queue.accepted
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.0.queue).accepted == self.0.progress.borrow().written
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<Failure> {
        self.0.progress.borrow().failure.clone()
    }

    /// Unlike `flush` it waits for another try, and fails if anything was ever lost.
    pub async fn finish(&self) -> Result<()> {
        let (all, has_lost_changes) = {
            let queue = lock(&self.0.queue);
            (queue.accepted, queue.has_lost_changes)
        };
        let mut progress = self.0.progress.subscribe();
        self.0.hurry.notify_one();
        match timeout(FLUSH_WAIT, progress.wait_for(|it| it.written >= all)).await.is_ok() {
            true if has_lost_changes => Err(failure!(Unavailable, "store-overflowed")),
            true => Ok(()),
            false => Err(self.failure().unwrap_or(failure!(Unavailable, "store-slow"))),
        }
    }

    pub async fn flush(&self) -> Result<()> {
        let all = lock(&self.0.queue).accepted;
        self.flush_all_to(all).await
    }

    /// As `flush_to`, and it also reports changes that were turned away.
    async fn flush_all_to(&self, mark: usize) -> Result<()> {
        self.flush_to(mark).await?;
        let overflowed = std::mem::take(&mut lock(&self.0.queue).overflowed);
        if overflowed { Err(failure!(Unavailable, "store-overflowed")) } else { Ok(()) }
    }

    /// As `flush`, but soon after another write it waits a moment, so that busy players share a commit.
    pub async fn flush_with_others(&self) -> Result<()> {
        let (all, last) = (lock(&self.0.queue).accepted, self.0.progress.borrow().at);
        if let Some(due) = last.map(|it| it + GATHER_TIME).filter(|&it| it > Instant::now()) {
            sleep_until(due).await;
        }
        self.flush_all_to(all).await
    }

    /// As `flush`, with a failure that says that the change is not saved.
    pub async fn confirm(&self) -> Result<()> {
        self.flush().await.map_err(|reason| failure!(Storage, "not-saved").with("reason", reason))
    }

    pub async fn flush_to(&self, mark: usize) -> Result<()> {
        let mut progress = self.0.progress.subscribe();
        if progress.borrow().written >= mark {
            return Ok(());
        }
        self.0.hurry.notify_one();
        let settled = progress.wait_for(|it| it.written >= mark || it.failure.is_some());
        match timeout(FLUSH_WAIT, settled).await {
            Ok(Ok(progress)) => progress.failure.clone().map_or(Ok(()), Err),
            _ => Err(failure!(Unavailable, "store-slow")),
        }
    }

    async fn keep_writing(self, database: Database) {
        let Shared { queue, wake, hurry, progress } = &*self.0;
        let mut batch = Vec::new();
        loop {
            batch.append(&mut lock(queue).statements);
            if batch.is_empty() {
                wake.notified().await;
                let _ = timeout(GATHER_TIME, hurry.notified()).await;
                continue;
            }
            let failure = in_time(WRITE_WAIT, database.write(&batch)).await.err();
            let (failed, was_failing) = (failure.is_some(), progress.borrow().failure.is_some());
            match &failure {
                Some(reason) if !was_failing => tracing::error!("{reason}"),
                None if was_failing => tracing::info!("{}", text!("store-recovered")),
                _ => {}
            }
            let done = if failed { Vec::new() } else { std::mem::take(&mut batch) };
            lock(queue).waiting_bytes -= text_bytes(&done);
            let (written, at) = (progress.borrow().written + done.len(), Some(Instant::now()));
            progress.send_replace(Progress { written, failure, at });
            if failed {
                sleep(RETRY_PAUSE).await;
            }
        }
    }
}

//! Sends a reading's commands. The next ones go out while answers are still due, so that the game is never idle.

use std::collections::VecDeque;

use futures_util::{FutureExt, StreamExt, stream::FuturesOrdered};

use super::{WorldAccess, addon, reading::Reading};
use crate::{
    model::{Bounds, Result, failure, text},
    world::BULK_WINDOW,
};

/// The commands of one look at the ground. They take a real game some six minutes.
const MAX_COMMANDS: usize = 100_000;
/// After this many, the look will outlast a player who keeps the ground loaded.
const BRIEF_COMMANDS: usize = 1000;
/// Between two reports of progress.
const COMMANDS_PER_REPORT: usize = 500;
/// The commands whose answers are taken together.
const BATCH: usize = 12;

/// A reading, with what it takes to send its commands.
pub struct ReadingDriver {
    pub reading: Reading,
    has_addon: bool,
    unsent: VecDeque<String>,
    sent: usize,
}

impl ReadingDriver {
    pub fn new(reading: Reading) -> Self {
        Self { reading, has_addon: true, unsent: VecDeque::new(), sent: 0 }
    }

    /// Goes on until nothing is left to ask.
    pub async fn finish(&mut self, access: &mut dyn WorldAccess, area: Bounds) -> Result<()> {
        while !self.send_some(access).await? {
            if self.sent + self.unsent.len() > MAX_COMMANDS {
                return Err(failure!(Invalid, "sight-too-much", most = MAX_COMMANDS));
            } else if self.sent > BRIEF_COMMANDS {
                access.hold(area).await?;
            }
            access.report(text!("sight-progress"));
        }
        self.reading.fill_in();
        Ok(())
    }

    /// Returns whether all is read.
    async fn send_some(&mut self, access: &dyn WorldAccess) -> Result<bool> {
        let (mut batches, last) = (FuturesOrdered::new(), self.sent + COMMANDS_PER_REPORT);
        loop {
            if self.reading.unanswered() < BULK_WINDOW {
                self.read_rough(access).await;
                self.unsent.extend(self.reading.commands());
            }
            while !self.unsent.is_empty()
                && self.sent < last
                && batches.len() * BATCH < 2 * BULK_WINDOW
            {
                let batch: Vec<String> =
                    self.unsent.drain(..BATCH.min(self.unsent.len())).collect();
                self.sent += batch.len();
                batches.push_back(access.ask(batch));
            }
            let Some(answers) = batches.next().await else { return Ok(self.unsent.is_empty()) };
            self.reading.handle(answers?);
            // Answers come in bursts, and questions pack better once a burst is in.
            while let Some(Some(answers)) = batches.next().now_or_never() {
                self.reading.handle(answers?);
            }
        }
    }

    async fn read_rough(&mut self, access: &dyn WorldAccess) {
        let rough = self.reading.take_rough();
        // There may be no add-on, an older one cannot read blocks, and a busy one may not answer.
        self.has_addon =
            self.has_addon && addon::read(access, &rough, &mut self.reading.view).await.is_ok();
        if !self.has_addon {
            rough.into_iter().for_each(|it| self.reading.split(it));
        }
    }
}

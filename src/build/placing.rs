//! Sends a layout's fills, and counts what really came of them.

use std::time::Duration;

use tokio::{sync::mpsc, time::Instant};

use super::{Layout, Site, merge::Fill};
use crate::{
    bedrock::frame::FAILED,
    model::{Answer, BULK_WINDOW, Event, Outcome, Text, clip, spaced, text},
};

/// More than this in one batch would hold up the game, and `stop`, for over a second.
const BATCH_CELLS: u64 = 100_000;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// A game that refuses this many commands in a row is not going to take the rest.
const MAX_FAILURES_IN_A_ROW: usize = 200;

/// In blocks. What is in none of these was never sent.
#[derive(Default)]
pub struct Count {
    /// Those that were so already are among them.
    pub placed: u64,
    pub failed: u64,
    pub unknown: u64,
    /// The first thing that went wrong.
    pub trouble: Option<Text>,
    failures_in_a_row: usize,
}

pub async fn place(
    site: &mut Site,
    layout: &Layout,
    name: &str,
    events: &mpsc::Sender<Event>,
) -> Count {
    let mut count = Count::default();
    if let Err(reason) = place_all(site, layout, name, events, &mut count).await {
        count.trouble.get_or_insert(reason);
    }
    count
}

async fn place_all(
    site: &mut Site,
    layout: &Layout,
    name: &str,
    events: &mpsc::Sender<Event>,
    count: &mut Count,
) -> Result<(), Text> {
    let (total, mut sent, mut next_report) = (layout.fills().count(), 0, Instant::now());
    for stage in &layout.stages {
        site.load(stage.area).await?;
        let mut rest = &stage.fills[..];
        while !rest.is_empty() {
            if site.stop.is_cancelled() || count.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
                return Err(text!("stopped"));
            }
            if Instant::now() >= next_report {
                next_report = Instant::now() + PROGRESS_INTERVAL;
                // A reader that is behind misses nothing by missing this.
                let _ = events.try_send(Event::Progress(text!(
                    "build-progress",
                    name = name,
                    percent = sent * 100 / total
                )));
            }
            let batch;
            (batch, rest) = rest.split_at(batch_length(rest));
            send(site, layout, batch, count).await?;
            sent += batch.len();
        }
    }
    Ok(())
}

fn batch_length(fills: &[Fill]) -> usize {
    let mut cells = 0;
    let fits = |fill: &&Fill| {
        cells += fill.bounds.volume();
        cells <= BATCH_CELLS
    };
    fills.iter().take(BULK_WINDOW).take_while(fits).count()
}

async fn send(site: &Site, layout: &Layout, batch: &[Fill], count: &mut Count) -> Result<(), Text> {
    // Each stays unknown until it is seen to be something else.
    count.unknown += batch.iter().map(|it| u64::from(it.owned)).sum::<u64>();
    let commands: Vec<String> = batch.iter().map(|fill| layout.command(fill, spaced)).collect();
    let (mut doubtful, mut silence) = (Vec::new(), Ok(()));
    for (fill, outcome) in batch.iter().zip(site.send(commands).await?) {
        if matches!(outcome, Outcome::NotSent(_)) {
            count.unknown -= u64::from(fill.owned);
        }
        match outcome.answer() {
            Ok(answer) if answer.code == FAILED => doubtful.push((fill, answer)),
            Ok(answer) => count.settle(fill, answer.succeeded(), &answer, layout),
            Err(reason) => silence = silence.and(Err(reason)),
        }
    }
    silence?;
    // The game gives one code for "failed" and for "it is so already", so only a look tells which.
    let probe = |fill: &Fill| {
        fill.witnesses
            .map(|cell| format!("execute if block {} {}", spaced(cell), layout.block_of(fill)))
    };
    let looks = site.ask(doubtful.iter().flat_map(|(fill, _)| probe(fill)).collect()).await?;
    for ((fill, answer), looks) in doubtful.iter().zip(looks.chunks(3)) {
        count.settle(fill, looks.iter().all(Answer::succeeded), answer, layout);
    }
    Ok(())
}

impl Count {
    fn settle(&mut self, fill: &Fill, is_placed: bool, answer: &Answer, layout: &Layout) {
        let blocks = u64::from(fill.owned);
        self.unknown -= blocks;
        if is_placed {
            (self.placed, self.failures_in_a_row) = (self.placed + blocks, 0);
        } else {
            (self.failed, self.failures_in_a_row) =
                (self.failed + blocks, self.failures_in_a_row + 1);
            self.trouble.get_or_insert_with(|| {
                text!(
                    "build-refused-block",
                    id = layout.block_of(fill).id,
                    place = spaced(fill.witnesses[0]),
                    said = clip(&answer.message, 100)
                )
            });
        }
    }
}

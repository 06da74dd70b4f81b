//! Sends an edit's commands, and notes in the edit what really came of them.

use std::time::Duration;

use super::{
    Edit, Holds, Site, Steps, Way,
    rescue::{self, Care, Danger},
    save,
    steps::Step,
    verifying,
};
use crate::{
    model::{
        Answer, Failure, FailureKind, Grid, Outcome, Result, Text, clip, failure, spaced, text,
    },
    world::BULK_WINDOW,
};

/// More than this in one batch would hold up the game, and `stop`, for over a second.
const BATCH_CELLS: u64 = 100_000;
/// They follow each batch: who stands where, and which save is open.
const WATCH: [&str; 2] = [rescue::QUERY, save::LIST];
/// A game that refuses this many commands in a row is not going to take the rest.
const MAX_FAILURES_IN_A_ROW: usize = 200;
/// In a longer job, the player who keeps the ground loaded may walk away.
const BRIEF: Duration = Duration::from_secs(3);

/// The cells that did not get their block.
#[derive(Default)]
pub struct Count {
    /// They hold something of somebody's.
    pub left: u64,
    pub failed: u64,
    pub unknown: u64,
    pub unsent: u64,
    /// Containers, whose contents now lie on the ground.
    pub broken_open: u64,
    /// The first thing that went wrong.
    pub trouble: Option<Failure>,
}

impl Count {
    pub fn missed(&self) -> u64 {
        self.left + self.failed + self.unknown + self.unsent
    }
}

#[derive(Default)]
struct Log {
    /// Each step that may have run, with whether it is known to have done all its cells.
    sent: Vec<(Step, bool)>,
    broken_open: u64,
    refusal: Option<Text>,
    failures_in_a_row: usize,
}

pub async fn place(
    site: &mut Site,
    name: &str,
    edit: &mut Edit,
    way: Way,
    steps: &Steps,
    care: Care,
) -> Count {
    let mut log = Log::default();
    let mut trouble = None;
    if let Some(bounds) = edit.bounds() {
        trouble =
            send_all(site, name, steps, Danger { edit, way, bounds, care }, &mut log).await.err();
    }
    let Log { sent, broken_open, refusal, .. } = log;
    edit.compute(move |edit| note(edit, way, &sent)).await;
    let undone = |edit: &Edit| edit.count(|it| it.is_due(way) && it.holds != Holds::Unsure);
    let mut count = Count { broken_open, ..Count::default() };
    let unsent = undone(edit);
    // The game gives one code for "failed" and for "something is there", so only a look tells which.
    let settling = async {
        if trouble.is_some() {
            site.confirm_save().await?;
        }
        verifying::settle(site, edit).await
    };
    match settling.await {
        Ok(left) => count.left = left,
        Err(reason) => _ = trouble.get_or_insert(reason),
    }
    (count.unknown, count.failed) =
        (edit.count(|it| it.holds == Holds::Unsure), undone(edit) - unsent);
    // With nothing cut short, what was not sent is half a bed whose other cell is taken.
    *(if trouble.is_some() { &mut count.unsent } else { &mut count.left }) += unsent;
    count.trouble = refusal
        .filter(|_| count.failed > 0)
        .map(|it| FailureKind::CommandFailed.because(it))
        .or(trouble);
    if count.failed > 0 {
        count.trouble.get_or_insert(failure!(Incomplete, "build-did-not-hold"));
    }
    count
}

async fn send_all(
    site: &mut Site,
    name: &str,
    steps: &Steps,
    danger: Danger<'_>,
    log: &mut Log,
) -> Result<()> {
    let (total, is_brief) = (steps.len(), steps.estimate() < BRIEF);
    // Once it has begun, only those who walk into a block are moved.
    let later = Danger { care: Care::Touched, ..danger };
    for (number, stage) in steps.stages.iter().enumerate() {
        if is_brief {
            site.load(stage.area).await?
        } else {
            site.hold(stage.area).await?
        }
        watch(
            site,
            if number == 0 { danger } else { later },
            &site.ask(WATCH.map(String::from).into()).await?,
        )
        .await?;
        let mut rest = &stage.steps[..];
        while !rest.is_empty() {
            if site.stop.is_cancelled() || log.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
                return Err(failure!(Stopped, "stopped"));
            }
            site.report(text!(
                "build-progress",
                name = name,
                percent = log.sent.len() * 100 / total
            ));
            let batch;
            (batch, rest) = rest.split_at(batch_length(rest));
            let (first, answers) = (log.sent.len(), send(site, steps, batch, log).await?);
            if answers.last().is_some_and(|list| site.check_save(list).is_err()) {
                // They may have run in the other world.
                log.sent[first..].iter_mut().for_each(|(_, is_done)| *is_done = false);
            }
            watch(site, later, &answers).await?;
        }
    }
    Ok(())
}

async fn watch(site: &Site, danger: Danger<'_>, answers: &[Answer]) -> Result<()> {
    let [everyone, list] = answers else { return Ok(()) };
    site.check_save(list)?;
    rescue::move_clear(site, danger, everyone).await
}

fn batch_length(steps: &[Step]) -> usize {
    let mut cells = 0;
    let fits = |step: &&Step| {
        cells += step.bounds.volume();
        cells <= BATCH_CELLS
    };
    steps.iter().take(BULK_WINDOW - WATCH.len()).take_while(fits).count()
}

/// Returns the answers to `WATCH`.
async fn send(site: &Site, steps: &Steps, batch: &[Step], log: &mut Log) -> Result<Vec<Answer>> {
    let commands: Vec<String> =
        batch.iter().map(|it| steps.command(it)).chain(WATCH.map(String::from)).collect();
    let mut outcomes = site
        .send(commands)
        .await
        .inspect_err(|_| log.sent.extend(batch.iter().map(|&it| (it, false))))?;
    let (watched, mut silence) = (outcomes.split_off(batch.len().min(outcomes.len())), Ok(()));
    for (step, outcome) in batch.iter().zip(outcomes) {
        let was_sent = !matches!(outcome, Outcome::NotSent(_));
        match outcome.answer() {
            Ok(answer) => log.note(step, &answer, steps),
            Err(reason) => {
                log.sent.extend(was_sent.then_some((*step, false)));
                silence = silence.and(Err(reason));
            }
        }
    }
    silence?;
    watched.into_iter().map(Outcome::answer).collect()
}

impl Log {
    fn note(&mut self, step: &Step, answer: &Answer, steps: &Steps) {
        let is_whole = !steps.is_counted(step) || answer.body["fillCount"] == step.cells;
        self.sent.push((*step, answer.succeeded() && is_whole));
        if answer.succeeded() {
            self.failures_in_a_row = 0;
            self.broken_open += u64::from(steps.breaks_container(step));
        } else {
            self.failures_in_a_row += 1;
            self.refusal.get_or_insert_with(|| {
                text!(
                    "build-refused-block",
                    id = steps.block_of(step).id,
                    place = spaced(step.bounds.low),
                    said = clip(&answer.message, 100)
                )
            });
        }
    }
}

/// A cell's fate is that of the first step that covered it.
fn note(edit: &mut Edit, way: Way, sent: &[(Step, bool)]) {
    let (mut cleared, mut placed) = (Grid::default(), Grid::default());
    for (step, is_done) in sent.iter().rev() {
        (if step.only_clears { &mut cleared } else { &mut placed })
            .fill(step.bounds, u16::from(*is_done));
    }
    edit.rewrite(|cell, change| {
        Some(match (cleared.get(cell), placed.get(cell)) {
            _ if !change.is_due(way) => change,
            (_, Some(1)) => change.holding(way.end()),
            (Some(1), None) => change.holding(Holds::Air),
            (None, None) => change,
            _ => change.holding(Holds::Unsure),
        })
    });
}

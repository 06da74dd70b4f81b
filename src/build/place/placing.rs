//! Sends an edit's commands, and notes in the edit what really came of them.

use std::time::Duration;

use super::{
    CellState, DangerZone, Edit, EditDirection, RescueScope, Steps, rescue, steps::Step, verifying,
};
use crate::{
    build::{JobLink, save},
    model::{Answer, Failure, FailureKind, Grid, Outcome, Result, Text, clip, failure, text},
    world::{BULK_WINDOW, sight::WorldAccess},
};

/// Limit: the cells that one batch of a build's commands changes. More would hold up the game, and
/// `stop`, for over a second.
const BATCH_CELLS: u64 = 100_000;
/// The queries that follow each batch: who stands where, and which save is open.
const WATCH: [&str; 2] = [rescue::QUERY, save::LIST];
/// Limit: the commands of a build that the game refuses in a row before the build ends.
const MAX_FAILURES_IN_A_ROW: usize = 200;
/// In a longer job, the player who keeps the ground loaded may walk away.
const BRIEF: Duration = Duration::from_secs(3);

/// The numbers of cells that did not get their block, by reason.
#[derive(Default)]
pub struct PlacementCounts {
    /// Cells that keep a block of somebody's.
    pub left: u64,
    pub failed: u64,
    pub unknown: u64,
    pub unsent: u64,
    /// Containers, whose contents now lie on the ground.
    pub broken_open: u64,
    /// The words and items that were not put into their blocks.
    pub left_out: Option<Text>,
    /// The first thing that went wrong.
    pub trouble: Option<Failure>,
}

impl PlacementCounts {
    pub fn missed(&self) -> u64 {
        self.left + self.failed + self.unknown + self.unsent
    }
}

/// The steps that were sent, and what the game said to them.
#[derive(Default)]
struct SendLog {
    /// Each step that may have run, with whether it is known to have done all its cells.
    sent: Vec<(Step, bool)>,
    broken_open: u64,
    refusal: Option<Text>,
    failures_in_a_row: usize,
}

/// Sends the steps of an edit, which stays true to the world even if they are cut short.
pub async fn apply(
    link: &mut JobLink,
    name: &str,
    edit: &mut Edit,
    way: EditDirection,
    steps: &Steps,
    scope: RescueScope,
) -> PlacementCounts {
    let mut log = SendLog::default();
    let mut trouble = None;
    if let Some(bounds) = edit.bounds() {
        let danger = DangerZone { edit, way, bounds, scope };
        trouble = send_all(link, name, steps, danger, &mut log).await.err();
    }
    let SendLog { sent, broken_open, refusal, .. } = log;
    edit.compute(move |edit| note(edit, way, &sent)).await;
    let undone = |edit: &Edit| edit.count(|it| it.is_due(way) && it.holds != CellState::Unsure);
    let mut count = PlacementCounts { broken_open, ..PlacementCounts::default() };
    let unsent = undone(edit);
    // The game gives one code for "failed" and for "something is there", so only a look tells which.
    let settling = async {
        if trouble.is_some() {
            link.confirm_save().await?;
        }
        verifying::settle(link, edit).await
    };
    match settling.await {
        Ok(left) => count.left = left,
        Err(reason) => _ = trouble.get_or_insert(reason),
    }
    (count.unknown, count.failed) =
        (edit.count(|it| it.holds == CellState::Unsure), undone(edit) - unsent);
    // With nothing cut short, what was not sent is half a bed whose other cell is taken.
    *(if trouble.is_some() { &mut count.unsent } else { &mut count.left }) += unsent;
    let refusal = refusal.filter(|_| count.failed > 0);
    count.trouble = refusal.map(|it| FailureKind::CommandFailed.because(it)).or(trouble);
    if count.failed > 0 {
        count.trouble.get_or_insert(failure!(Incomplete, "build-did-not-hold"));
    }
    count
}

async fn send_all(
    link: &mut JobLink,
    name: &str,
    steps: &Steps,
    danger: DangerZone<'_>,
    log: &mut SendLog,
) -> Result<()> {
    let (total, is_brief) = (steps.len(), steps.estimate() < BRIEF);
    // Once it has begun, only those who walk into a block are moved.
    let later = DangerZone { scope: RescueScope::Touched, ..danger };
    for (number, stage) in steps.stages.iter().enumerate() {
        let loading = if is_brief { link.load(stage.area) } else { link.hold(stage.area) };
        loading.await?;
        let watched = link.ask(WATCH.map(String::from).into()).await?;
        watch(link, if number == 0 { danger } else { later }, &watched).await?;
        let mut rest = &stage.steps[..];
        while !rest.is_empty() {
            if link.stop.is_cancelled() || log.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
                return Err(failure!(Stopped, "stopped"));
            }
            let percent = log.sent.len() * 100 / total;
            link.report(text!("build-progress", name = name, percent = percent));
            let batch;
            (batch, rest) = rest.split_at(batch_length(rest));
            let (first, answers) = (log.sent.len(), send(link, steps, batch, log).await?);
            if answers.last().is_some_and(|list| link.check_save(list).is_err()) {
                // They may have run in the other world.
                log.sent[first..].iter_mut().for_each(|(_, is_done)| *is_done = false);
            }
            watch(link, later, &answers).await?;
        }
    }
    Ok(())
}

async fn watch(link: &JobLink, danger: DangerZone<'_>, answers: &[Answer]) -> Result<()> {
    let [everyone, list] = answers else { return Ok(()) };
    link.check_save(list)?;
    rescue::move_clear(link, danger, everyone).await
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
async fn send(
    link: &JobLink,
    steps: &Steps,
    batch: &[Step],
    log: &mut SendLog,
) -> Result<Vec<Answer>> {
    let commands: Vec<String> =
        batch.iter().map(|it| steps.command(it)).chain(WATCH.map(String::from)).collect();
    let outcomes = link.send(commands).await;
    let mut outcomes =
        outcomes.inspect_err(|_| log.sent.extend(batch.iter().map(|&it| (it, false))))?;
    let (watched, mut all_answered) = (outcomes.split_off(batch.len().min(outcomes.len())), Ok(()));
    for (step, outcome) in batch.iter().zip(outcomes) {
        let was_sent = !matches!(outcome, Outcome::NotSent(_));
        match outcome.answer() {
            Ok(answer) => log.note(step, &answer, steps),
            Err(reason) => {
                log.sent.extend(was_sent.then_some((*step, false)));
                all_answered = all_answered.and(Err(reason));
            }
        }
    }
    all_answered?;
    watched.into_iter().map(Outcome::answer).collect()
}

impl SendLog {
    fn note(&mut self, step: &Step, answer: &Answer, steps: &Steps) {
        let is_whole = !steps.is_counted(step) || answer.body["fillCount"] == step.cells;
        self.sent.push((*step, answer.succeeded() && is_whole));
        if answer.succeeded() {
            self.failures_in_a_row = 0;
            self.broken_open += u64::from(steps.breaks_container(step));
        } else {
            self.failures_in_a_row += 1;
            self.refusal.get_or_insert_with(|| {
                let (id, said) = (&steps.block_of(step).id, clip(&answer.message, 100));
                text!("build-refused-block", id = id, place = step.bounds.low, said = said)
            });
        }
    }
}

/// Notes for each cell the outcome of the first step that covered it.
fn note(edit: &mut Edit, way: EditDirection, sent: &[(Step, bool)]) {
    let (mut cleared, mut placed) = (Grid::default(), Grid::default());
    for (step, is_done) in sent.iter().rev() {
        (if step.only_clears { &mut cleared } else { &mut placed })
            .fill(step.bounds, u16::from(*is_done));
    }
    edit.rewrite(|cell, change| {
        Some(match (cleared.get(cell), placed.get(cell)) {
            _ if !change.is_due(way) => change,
            (_, Some(1)) => change.holding(way.end()),
            (Some(1), None) => change.holding(CellState::Air),
            (None, None) => change,
            _ => change.holding(CellState::Unsure),
        })
    });
}

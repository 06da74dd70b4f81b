//! Sends steps wave by wave, by commands or through the add-on, and watches the players and the save meanwhile.

use std::{sync::Arc, time::Duration};

use super::{
    DangerZone, RescueScope, Steps,
    actions::Method,
    packing::{self, Fill},
    rescue,
    steps::{Step, Task, Via, check_time, waves},
};
use crate::{
    build::{JobLink, compute, save},
    model::{Answer, Grid, Outcome, Result, Text, clip, failure, text},
    world::{BULK_WINDOW, sight::WorldAccess},
};

/// The cells that one batch of a build's commands changes. More would hold up the game, and
/// `stop`, for over a second.
const BATCH_CELLS: u64 = 100_000;
/// The queries that follow each batch: who stands where, and which save is open.
const WATCH: [&str; 2] = [rescue::QUERY, save::LIST];
const BATCH_STEPS: usize = BULK_WINDOW - WATCH.len();
/// The commands of a build that the game refuses in a row before the build ends.
const MAX_FAILURES_IN_A_ROW: usize = 200;
/// The most calls in which the add-on places next to nothing before a build goes on with commands alone.
const MAX_VAIN_CALLS: usize = 3;
/// In a longer job, the player who keeps the ground loaded may walk away.
const BRIEF: Duration = Duration::from_secs(3);

/// The steps that were sent, and what the game said to them.
#[derive(Default)]
pub struct SendLog {
    /// Each step that may have run, with whether it is known to have done all its cells.
    pub sent: Vec<(Step, bool)>,
    pub broken_open: u64,
    pub refusal: Option<Text>,
    failures_in_a_row: usize,
    /// The shortcuts and tests of this wave that have failed, and so changed nothing.
    failed: Vec<Step>,
    /// The cells that may not be as they were planned.
    doubted: Grid,
    /// The add-on has not finished its last call, so commands take the next steps.
    is_addon_stuck: bool,
    vain_calls: usize,
}

pub async fn send_all(
    link: &mut JobLink,
    name: &str,
    plan: &Arc<Steps>,
    danger: DangerZone<'_>,
    log: &mut SendLog,
) -> Result<()> {
    let (mut total, mut estimate) = (plan.len(), plan.estimate());
    let (is_brief, mut done) = (estimate < BRIEF, 0);
    // Once it has begun, only those who walk into a block are moved.
    let later = DangerZone { scope: RescueScope::Touched, ..danger };
    for (number, stage) in plan.stages.iter().enumerate() {
        let loading = if is_brief { link.load(stage.area) } else { link.hold(stage.area) };
        loading.await?;
        let watched = link.ask(WATCH.map(String::from).into()).await?;
        watch(link, if number == 0 { danger } else { later }, &watched).await?;
        for wave in waves(&stage.steps) {
            let mut steps = wave.to_vec();
            loop {
                log.failed = steps.extract_if(.., |it| !plan.is_sound(it, &log.doubted)).collect();
                let mut rest = &steps[..];
                while !rest.is_empty() {
                    link.report(text!("build-progress", name = name, percent = done * 100 / total));
                    let length = send_some(link, plan, rest, later, log).await?;
                    (rest, done) = (&rest[length..], done + length);
                }
                if log.failed.is_empty() {
                    break;
                }
                steps = log.replace_failed(plan).await?;
                (total, estimate) = (total + steps.len(), estimate + plan.time_of(&steps));
                check_time(estimate, total)?;
                if estimate >= BRIEF {
                    link.hold(stage.area).await?;
                }
            }
        }
    }
    Ok(())
}

/// Sends some of the first steps, and returns how many it is done with.
async fn send_some(
    link: &JobLink,
    plan: &Steps,
    steps: &[Step],
    danger: DangerZone<'_>,
    log: &mut SendLog,
) -> Result<usize> {
    if link.stop.is_cancelled() || log.failures_in_a_row >= MAX_FAILURES_IN_A_ROW {
        return Err(failure!(Stopped, "stopped"));
    }
    let first = log.sent.len();
    let is_stuck = std::mem::take(&mut log.is_addon_stuck) || log.vain_calls >= MAX_VAIN_CALLS;
    let (length, answers) = match call_for(plan, steps) {
        call if !call.is_empty() && !is_stuck => {
            let reached = send_packed(link, &call, &steps[..call.len()], log).await?;
            let watched = link.send(WATCH.map(String::from)).await?;
            (reached, watched.into_iter().map(Outcome::answer).collect::<Result<_>>()?)
        }
        _ => {
            let length = batch_length(plan, steps, is_stuck);
            (length, send(link, plan, &steps[..length], log).await?)
        }
    };
    if answers.last().is_some_and(|list| link.check_save(list).is_err()) {
        // They may have run in the other world.
        log.sent[first..].iter_mut().for_each(|(_, is_done)| *is_done = false);
    }
    watch(link, danger, &answers).await?;
    Ok(length)
}

async fn watch(link: &JobLink, danger: DangerZone<'_>, answers: &[Answer]) -> Result<()> {
    let [everyone, list] = answers else { return Ok(()) };
    link.check_save(list)?;
    rescue::move_clear(link, danger, everyone).await
}

/// The first steps, if the add-on is to take them.
fn call_for<'a>(plan: &'a Steps, steps: &[Step]) -> Vec<Fill<'a>> {
    packing::one_call(steps.iter().take_while(|it| plan.is_packed(it)).map(|step| {
        let Task { from, to, .. } = plan.task(step);
        Fill { bounds: step.bounds, action: step.action, from: Some(from), to }
    }))
}

/// A batch ends where the add-on can take over, unless that is stuck. It keeps the commands of one
/// shortcut together if it can, since a box that is left half done is slow to look at.
fn batch_length(plan: &Steps, steps: &[Step], is_stuck: bool) -> usize {
    let (mut cells, mut length) = (0, 0);
    for own in steps.chunk_by(|a, b| a.via != Via::Direct && a.bounds == b.bounds) {
        cells += own[0].bounds.volume();
        if cells > BATCH_CELLS || (!is_stuck && !call_for(plan, &steps[length..]).is_empty()) {
            break;
        } else if length + own.len() > BATCH_STEPS {
            return if length == 0 { BATCH_STEPS } else { length };
        }
        length += own.len();
    }
    length
}

/// Returns how many of the steps the add-on has finished.
async fn send_packed(
    link: &JobLink,
    call: &[Fill<'_>],
    steps: &[Step],
    log: &mut SendLog,
) -> Result<usize> {
    let report = packing::send(link, call).await;
    let report = report.inspect_err(|_| log.sent.extend(steps.iter().map(|&it| (it, false))))?;
    for (place, step) in steps[..report.reached].iter().enumerate() {
        log.ran(step, !report.missed.contains(&place));
    }
    log.vain_calls += usize::from(report.reached < BATCH_STEPS);
    log.is_addon_stuck = report.reached < steps.len();
    Ok(report.reached)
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
    fn ran(&mut self, step: &Step, is_done: bool) {
        self.sent.push((*step, is_done));
        if !is_done {
            self.doubted.fill(step.bounds, 0);
        }
    }

    fn note(&mut self, step: &Step, answer: &Answer, steps: &Steps) {
        if step.via != Via::Direct && !answer.succeeded() {
            return self.failed.push(*step);
        }
        let is_whole = !steps.is_counted(step) || answer.body["fillCount"] == step.cells;
        self.ran(step, answer.succeeded() && is_whole);
        if answer.succeeded() {
            self.failures_in_a_row = 0;
            self.broken_open += u64::from(steps.task(step).action.method == Method::Break);
        } else {
            self.failures_in_a_row += 1;
            self.refusal.get_or_insert_with(|| {
                let (id, said) = (&steps.block_of(step).id, clip(&answer.message, 100));
                text!("build-refused-block", id = id, place = step.bounds.low, said = said)
            });
        }
    }

    async fn replace_failed(&mut self, plan: &Arc<Steps>) -> Result<Vec<Step>> {
        let (plan, failed) = (plan.clone(), std::mem::take(&mut self.failed));
        let (steps, doubted) = compute(move || plan.instead_of(&failed)).await?;
        doubted.into_iter().for_each(|it| self.doubted.fill(it, 0));
        Ok(steps)
    }
}

//! Makes a planned build, and reports what came of it.

use std::{sync::Arc, time::Duration};

use super::{
    applying::{EditRun, with_remarks},
    draft::{Draft, Program},
    job::Job,
    planning::{BuildPlan, Work},
    siting::{self, Placed},
};
use crate::{
    build::{
        design::Pose,
        history,
        place::{EditDirection, PlacementCounts, verifying},
        site::fitting::{Door, Fitting},
    },
    model::{Bounds, FailureKind, Grid, PlayerName, Result, Text, failure, text},
    store::Build,
    tools::Claim,
    world::sight::Detail,
};

/// An older look is checked again before the build begins.
const FRESH: Duration = Duration::from_secs(3);
/// The most doors that the result of a build names.
const MAX_NAMED_DOORS: usize = 4;

pub async fn carry_out(job: &mut Job, mut plan: BuildPlan) -> Result<String> {
    let not_begun = |reason| failure!(Incomplete, "build-not-begun").with("reason", reason);
    let _claim = claim(job, &mut plan).await.map_err(not_begun)?;
    let BuildPlan { draft, placed, work, .. } = &mut plan;
    let (mut edit, way) =
        (Arc::unwrap_or_clone(std::mem::take(&mut work.edit)), EditDirection::Forward);
    let mut steps = Some(std::mem::take(&mut work.steps));
    if work.seen_at.elapsed() >= FRESH {
        let changed =
            verifying::drop_changed(&mut job.link, &mut edit, way).await.map_err(not_begun)?;
        (work.left, steps) = (work.left + changed, steps.filter(|_| changed == 0));
    } else {
        job.link.take_as_loaded(work.loaded);
    }
    let differing = draft.is_edit.then(|| edit.count(|it| it.is_due(way)));

    let Pose { quarters, shift } = placed.plot.pose;
    let build = Build {
        pose: Some((quarters, shift)),
        first: draft.old.as_ref().map(Build::lineage),
        extent: Some(placed.extent),
        resting_layer: placed.resting_layer,
        is_removal: draft.program.is_none(),
        contents: placed.canvas.contents.clone(),
        animals: placed.canvas.animals.clone(),
        imports: draft.program.iter().flat_map(Program::imports).cloned().collect(),
        plots: draft.plots_at(placed.plot.pose),
        player: if draft.plots.is_empty() { job.builder() } else { PlayerName::plots() },
        ..job.record(&draft.name, work.reach)
    };
    let (store, player_id) = (job.link.store.clone(), job.link.player_id.clone());
    let program = draft.program.as_ref().map_or("", |it| &it.source);
    if !program.is_empty() && draft.plots.is_empty() {
        job.context.session.keep_last_program(program);
        if job.context.asker.remote.is_some() {
            // The build counts as the host's, who may want it as a blueprint.
            store.session(&player_id).await?.keep_last_program(program);
        }
    }
    let mut count = EditRun { build: build.clone(), edit, way, steps, new_program: Some(program) }
        .run(job)
        .await;
    // What is missing may be of the work on the site, which is otherwise told apart.
    let blocks = differing.unwrap_or(if count.trouble.is_some() {
        work.blocks
    } else {
        work.materials.total()
    });
    let missed = count.missed() + if draft.is_edit { 0 } else { work.left };
    count.left += work.left;

    let stored = store.builds(&player_id.world).await;
    let undo = match stored.is_ok_and(|all| all.iter().all(|it| it.at != build.at)) {
        _ if build.save.is_none() => text!("build-no-undo"),
        true => text!("verbatim", words = ""),
        false => text!("build-undo-hint"),
    };
    let report = outcome(draft, placed.extent, blocks, missed, &count).with("undo", undo);
    let site = work.site.told().filter(|_| count.trouble.is_none() && !draft.is_edit);
    let report = with_remarks(site.fold(report, Text::and), &count);
    let report = work.stayed.clone().into_iter().fold(report, Text::and);
    // The player gets our count, whatever the model makes of it.
    let context = &job.context;
    if !context.is_typed || job.link.stop.is_cancelled() {
        job.link.notify(report.clone()).await;
    }
    let for_model = for_model(draft, placed, work).filter(|_| !context.is_typed_by_player());
    let remarks = draft.remarks.iter().chain(&placed.left_out).cloned();
    match count.trouble {
        Some(_) => Err(FailureKind::Incomplete.because(remarks.fold(report, Text::and))),
        None => Ok(context.worded(&for_model.chain(remarks).fold(report, Text::and))),
    }
}

/// Waits for the ground, and makes sure that the plan still holds there.
async fn claim(job: &mut Job, plan: &mut BuildPlan) -> Result<Claim> {
    let BuildPlan { survey, draft, placed, work, save, .. } = plan;
    match save {
        Some(_) => job.enter(survey.asker.dimension).await?,
        // Marking the save finds out all that entering would.
        None => job.link.enter(survey.asker.dimension, None)?,
    }
    if save.is_some() && *save != job.link.save {
        return Err(failure!(Conflict, "build-other-world"));
    }
    job.mark_save(&draft.name).await?;
    let claim = job.claim(job.ground(work.reach)).await?;
    let state = |it: &Build| (it.changed_at, it.unfinished);
    let neighbours = history::present_in(&job.link, work.reach).await?;
    if neighbours.iter().map(state).eq(work.neighbours.iter().map(state)) {
        return Ok(claim);
    }

    // Another job has worked there, as on a tree between two plots. The plan holds if a new look finds nobody's blocks.
    let present = history::present(&job.link).await?;
    let is_latest =
        |old: &Build| history::named(&present).into_iter().any(|it| state(it) == state(old));
    if !work.obstacles.cells.is_empty() || !draft.old.iter().all(is_latest) {
        return Err(failure!(Conflict, "undo-changed"));
    }
    let mut scene = siting::scene_of(job, draft.old.as_ref(), Detail::States).await?;
    let fitting = match draft.program {
        Some(_) => siting::look_at(job, &mut scene, placed, Grid::default()).await?,
        None => Fitting::default(),
    };
    *work = Work::of(job, draft, placed, scene, fitting, present).await?;
    if work.obstacles.cells.is_empty() {
        Ok(claim)
    } else {
        Err(failure!(Conflict, "undo-changed"))
    }
}

fn outcome(
    draft: &Draft,
    Bounds { low, high }: Bounds,
    blocks: u64,
    missed: u64,
    count: &PlacementCounts,
) -> Text {
    let (name, placed) = (&draft.name, blocks.saturating_sub(missed));
    let PlacementCounts { failed, unknown, unsent, .. } = count;
    match count.trouble.clone() {
        None if draft.program.is_none() => text!("edit-removed", name = name, blocks = placed),
        None if draft.is_edit => {
            text!("edit-done", name = name, blocks = placed, from = low, to = high)
        }
        None => text!("build-done", name = name, blocks = placed, from = low, to = high),
        Some(trouble) => text!(
            "build-partly",
            name = name,
            blocks = blocks,
            placed = placed,
            failed = failed,
            unknown = unknown,
            unsent = unsent
        )
        .with("trouble", trouble),
    }
}

/// What the next request needs in order to build on to it.
fn for_model(draft: &Draft, placed: &Placed, work: &Work) -> impl Iterator<Item = Text> {
    let door = |&Door { cell, side, foot }: &Door| {
        let door = text!("build-door", place = cell, side = side.name());
        foot.map(|it| text!("build-way", foot = it)).into_iter().fold(door, Text::and)
    };
    let ground =
        work.ground_around.map(|[low, high]| text!("build-unfitted", low = low, high = high));
    let origin = draft.program.as_ref().map(|_| origin(placed.plot.pose));
    let site = work.site.told().filter(|_| draft.is_edit);
    origin
        .into_iter()
        .chain(work.doors.iter().take(MAX_NAMED_DOORS).map(door))
        .chain(site)
        .chain(ground)
}

pub fn origin(Pose { quarters, shift }: Pose) -> Text {
    let turned = (quarters > 0).then(|| text!("build-turned", degrees = quarters * 90));
    turned.into_iter().fold(text!("build-origin", origin = shift), Text::and)
}

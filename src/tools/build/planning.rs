//! Works out what a draft would change, and what the gate must see of that.

use std::{collections::BTreeSet, sync::Arc};

use tokio::time::Instant;

use super::{
    draft::Draft,
    job::Job,
    running,
    siting::{self, LEVEL_TOLERANCE, Placed, Sited},
};
use crate::{
    build::{
        compute,
        design::{Canvas, Materials, Pose},
        history,
        place::{Edit, EditDirection, Route, Steps, animals, carrying, contents},
        preview::Preview,
        site::{
            Obstacles, Proposal, Scene, Scout, Survey, additions_area, choosing,
            fitting::{Door, Fitting, SiteWork},
            surfaces,
        },
    },
    minecraft::block::Block,
    model::{BlockPos, Bounds, Result, Text, text},
    policy::Effect,
    store::Build,
    tools::{Claim, Context, Plan},
    world::sight::Extent,
};

/// Limit: the blocks that a member may build without approval, with the work on the site.
const MODEST_BLOCKS: u64 = 10_000;
/// Limit: the cells in the box around what a member may build without approval.
const MODEST_VOLUME: u64 = 50_000;
/// Limit: the blocks from a member to the far side of what they may build without approval.
const MODEST_REACH: i32 = 64;

/// Limit: the animals and villagers that a member may bring with a build without approval.
const MODEST_ANIMALS: usize = 12;

/// The most blocks that an edit names of those that players added and that stay.
const MAX_NAMED_STAYING: usize = 4;
/// The materials that a list of requests names for one build.
const MAX_BRIEFLY_NAMED: usize = 3;

/// The edit for a canvas at its place, as of one look.
pub struct Work {
    pub edit: Arc<Edit>,
    pub steps: Steps,
    /// The program's.
    pub materials: Materials,
    /// The cells of the program and of the work on its site.
    pub blocks: u64,
    pub site: SiteWork,
    pub doors: Vec<Door>,
    /// For a build that is not fitted, the lowest and the highest ground, if that is well off its own level.
    pub ground_around: Option<[i32; 2]>,
    pub obstacles: Obstacles,
    /// As in [`Proposal`].
    pub left: u64,
    /// Tells of what somebody made that stays in it, under it or where it was.
    pub stayed: Option<Text>,
    /// The box of all that it changes, and the builds that stood there.
    pub reach: Bounds,
    pub neighbours: Vec<Build>,
    pub seen_at: Instant,
    /// What players kept loaded then.
    pub loaded: Option<Bounds>,
}

/// A build that has its place and its commands, and awaits approval.
pub struct BuildPlan {
    pub survey: Survey,
    pub draft: Draft,
    pub placed: Placed,
    pub work: Work,
    /// What the work overwrites.
    pub warning: Option<Text>,
    pub save: Option<String>,
    is_on_own_plot: bool,
    /// It must last until the build is stored.
    pub _reservation: Option<Claim>,
}

pub async fn plan(job: &mut Job, survey: Survey, mut draft: Draft) -> Result<BuildPlan> {
    let present = history::present(&job.link).await?;
    let (confines, dimension) = (job.confines().await?, job.link.dimension);
    let allotment = confines.own.filter(|it| it.0 == dimension).map(|it| it.1);
    let Sited { placed, scene, fitting, reservation } =
        siting::find(job, &survey, &mut draft, allotment).await?;
    if draft.program.is_some() {
        confines.check(dimension, placed.extent)?;
    }
    let is_on_own_plot = allotment.is_some();
    let work = Work::of(job, &draft, &placed, scene, fitting, present).await?;
    let (warning, save) = (work.obstacles.shown(&job.link).await?, job.link.save.clone());
    Ok(BuildPlan {
        survey,
        draft,
        placed,
        work,
        warning,
        save,
        is_on_own_plot,
        _reservation: reservation,
    })
}

impl Work {
    /// `present` are the builds that stood before the scene was read.
    pub async fn of(
        job: &mut Job,
        draft: &Draft,
        placed: &Placed,
        mut scene: Scene,
        fitting: Fitting,
        mut present: Vec<Build>,
    ) -> Result<Self> {
        let Pose { quarters, shift } = placed.plot.pose;
        let stays_put = draft.program.is_some()
            && draft.old.as_ref().is_some_and(|it| it.pose == Some((quarters, shift)));
        if let Some(area) =
            draft.old.as_ref().filter(|_| !stays_put).and_then(|it| additions_area(it.extent()))
        {
            let heights = job.link.dimension.heights();
            scene
                .look(
                    &mut job.link,
                    &area.cells().filter(|it| heights.contains(&it.y)).collect(),
                    Extent::Cells,
                )
                .await?;
        }

        let keeps_openings = stays_put && draft.is_edit;
        let (seen_at, dimension, extent) = (Instant::now(), job.link.dimension, placed.extent);
        let (is_fitted, pose) = (placed.footing.is_some(), placed.plot.pose);
        let around = if is_fitted || placed.canvas.cells.is_empty() {
            Vec::new()
        } else {
            land_around(job, extent).await?
        };
        let heights = || around.iter().map(|(cell, _)| cell.y);
        let ground_around = heights().min().zip(heights().max()).map(<[i32; 2]>::from);
        let ground_around = ground_around
            .filter(|it| it.iter().any(|y| (y - extent.low.y).abs() > LEVEL_TOLERANCE));
        let (canvas, Fitting { blocks: site, work, mut doors, in_the_way }) =
            (placed.canvas.clone(), fitting);
        let (route, deviations) = (Route::to(&job.link.world), job.link.trusted_deviations()?);
        let (proposal, steps, materials, reach, blocks, stayed) = compute(move || {
            let (materials, mut canvas) = (canvas.materials(), Canvas::clone(&canvas));
            canvas.overlay(&site);
            canvas.attach(|cell| scene.view.block(cell).filter(|_| !scene.is_own_cell(cell)));
            let carried = if deviations.no_carrying {
                Vec::new()
            } else {
                carrying::pair_up(&mut canvas, &scene, pose)
            };
            let mut proposal = Proposal::new(&canvas, &scene, keeps_openings);
            let enclosed = in_the_way.into_iter();
            let stayed = told_of(
                &scene,
                proposal
                    .stayed
                    .iter()
                    .copied()
                    .chain(enclosed.filter(|_| scene.own.is_some() && !keeps_openings)),
            );
            proposal.edit.carried = carried;
            proposal.edit.land =
                if is_fitted { surfaces::sampled(&scene, dimension, extent) } else { around };
            let (steps, reach) = (
                Steps::by(&proposal.edit, EditDirection::Forward, route, deviations),
                proposal.edit.bounds(),
            );
            (
                proposal,
                steps,
                materials,
                reach.map_or(extent, |it| it.joined(extent)),
                canvas.cells.len(),
                stayed,
            )
        })
        .await?;
        steps.check_duration()?;
        present.retain(|it| !it.has_snapshot() && it.bounds().overlaps(reach));
        let Proposal { edit, obstacles, left, .. } = proposal;
        doors.retain(|it| edit.get(it.cell).is_some());
        let (edit, neighbours) = (Arc::new(edit), present);
        Ok(Self {
            edit,
            steps,
            materials,
            blocks,
            site: work,
            doors,
            ground_around,
            obstacles,
            left,
            stayed,
            reach,
            neighbours,
            seen_at,
            loaded: job.link.loaded_by_players(),
        })
    }
}

/// Containers first, since they matter most.
fn told_of(scene: &Scene, cells: impl Iterator<Item = BlockPos>) -> Option<Text> {
    let blocks = cells
        .filter_map(|cell| scene.view.block(cell).map(|it| (!it.is_container(), cell, &it.id)));
    let blocks: BTreeSet<_> = blocks.collect();
    let named: Vec<String> = blocks
        .iter()
        .take(MAX_NAMED_STAYING)
        .map(|(_, cell, id)| format!("{id} ({cell})"))
        .collect();
    (!blocks.is_empty())
        .then(|| text!("edit-stayed", count = blocks.len(), blocks = named.join(", ")))
}

/// For the picture of a build whose land is not read.
async fn land_around(job: &Job, extent: Bounds) -> Result<Vec<(BlockPos, Block)>> {
    let (mut scout, area) = (Scout::new(extent.low), extent.widened(2, 0));
    scout.visit(&job.link, choosing::samples(area)).await?;
    let spots = choosing::samples(area).map(|it| scout.spot(it)).filter(|it| it.made().is_none());
    Ok(spots.filter_map(|it| it.top.clone()).collect())
}

impl BuildPlan {
    pub fn for_gate(self, context: &Context) -> Plan<'_> {
        let Self { draft, placed, work, .. } = &self;
        let name = &draft.name;
        let summary = match &draft.program {
            None => text!("edit-removing", name = name),
            Some(_) if draft.is_edit => text!("edit-summary", name = name),
            Some(_) => text!("build-summary", name = name, blocks = work.materials.total()),
        };
        let mut effects = vec![self.effect()];
        effects.extend(contents::listed(&placed.canvas.contents).map(Effect::Remark));
        effects.extend(animals::listed(&placed.canvas.animals).map(Effect::Animals));
        effects.extend(self.warning.clone().map(|warning| {
            let shown = text!("build-overwrites", name = name).with("obstacles", warning);
            let stays = work.obstacles.has_container().then(|| text!("build-containers-stay"));
            Effect::Overwrite(stays.into_iter().fold(shown, Text::and))
        }));
        effects.extend(draft.waits_for_yes.then_some(Effect::Preview));
        let preview = Some(Preview {
            edit: work.edit.clone(),
            dimension: self.survey.asker.dimension,
            extent: placed.extent,
            quarters: placed.plot.pose.quarters,
        });
        let work = Job::run(context, |job| Box::pin(running::carry_out(job, self)));
        Plan { preview, ..Plan::new(summary.render(context.asker.language), effects, work).alone() }
    }

    fn effect(&self) -> Effect {
        let Self { survey, draft, placed: Placed { extent, plot, .. }, work, .. } = self;
        let (name, materials, Bounds { low, high }) = (&draft.name, &work.materials, *extent);
        if draft.program.is_none() {
            return Effect::Undo {
                shown: text!("edit-removal-request", name = name, from = low, to = high),
                is_own: true,
            };
        }
        let modest = work.blocks <= MODEST_BLOCKS
            && extent.volume() <= MODEST_VOLUME
            && self.placed.canvas.animals.len() <= MODEST_ANIMALS
            && (self.is_on_own_plot
                || extent.reach_from(survey.asker.cell) - plot.detour <= MODEST_REACH)
            && !materials.has(Block::is_privileged)
            && !survey.others.iter().any(|&feet| extent.widened(0, 1).contains(feet));
        let shown = text!(
            "build-request",
            name = name,
            blocks = materials.total(),
            from = low,
            to = high,
            dimension = survey.asker.dimension.id(),
            materials = materials.listed()
        );
        let old = draft.old.as_ref().map(Build::extent);
        let replaces =
            old.map(|Bounds { low, high }| text!("build-replaces", from = low, to = high));
        let shown = replaces.into_iter().chain(work.site.told()).fold(shown, Text::and);
        let brief = text!(
            "build-request-brief",
            name = name,
            blocks = materials.total(),
            materials = materials.listed_up_to(MAX_BRIEFLY_NAMED)
        );
        let brief = if draft.old.is_some() { shown.clone() } else { brief };
        Effect::Build { shown, brief, hazardous: materials.has(Block::is_hazardous), modest }
    }
}

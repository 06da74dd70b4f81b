//! Looks at the ground, finds a build its place, and works out what it would change.

use std::sync::Arc;

use tokio::time::Instant;

use super::job::Job;
use crate::{
    build::{
        Design, compute,
        design::{Canvas, Materials, Pose, check_place, refuse},
        history,
        place::{EditDirection, Steps},
        site::{Plot, Proposal, Scene, Survey, columns_of},
    },
    minecraft::commands::PARSE_ERROR,
    model::{Axis, BlockPos, Bounds, Dimension, Grid, Result, Text, failure, text},
    store::Build,
    tools::Claim,
    world::sight::{self, Detail, Origin, View, WorldAccess},
};

/// Limit: the plots that are looked at to find free ground for a build.
const MAX_LOOKS: i32 = 12;
/// Limit: the cells of a build's box that must be free as a whole. A larger build needs only its own cells.
const MAX_WHOLE_BOX: u64 = 200_000;
/// Limit: the columns of a build's box that are all looked at. Beyond it, every third each way is. That
/// finds a house or a field, and each column of rough ground costs commands.
const MAX_ALL_COLUMNS: i32 = 400;

/// The place that a call asks for its build.
pub struct SiteRequest {
    pub name: Option<String>,
    pub at: Option<BlockPos>,
    pub there: bool,
    pub replace: bool,
}

/// A build that has its place and its commands, and awaits approval.
pub struct BuildPlan {
    pub survey: Survey,
    pub plot: Plot,
    /// The box of the program's cells, in the world.
    pub bounds: Bounds,
    pub materials: Materials,
    pub proposal: Proposal,
    pub steps: Steps,
    /// What the proposal overwrites.
    pub warning: Option<Text>,
    /// The version that it replaces.
    pub replaced: Option<Build>,
    /// The box of all that it changes, and the builds that stood there.
    pub reach: Bounds,
    pub neighbours: Vec<Build>,
    pub save: Option<String>,
    pub seen_at: Instant,
    /// It keeps other new builds off this ground.
    pub reservation: Option<Claim>,
}

/// A canvas at its place, with what is there.
struct SitedCanvas {
    plot: Plot,
    canvas: Canvas,
    scene: Scene,
    reservation: Option<Claim>,
}

pub async fn plan(job: &mut Job, design: Design, request: SiteRequest) -> Result<BuildPlan> {
    let (world, player, stop) =
        (job.link.world.clone(), job.link.player_id.player.clone(), job.link.stop.clone());
    let (survey, hosts) =
        tokio::join!(stop.run_until_cancelled(Survey::take(&world, &player)), job.link.open());
    let survey = survey.ok_or_else(|| failure!(Stopped, "stopped"))??;
    job.link.enter(survey.asker.dimension, hosts?)?;
    check_unlisted(job, &design, survey.asker.cell).await?;

    let (bounds, canvas) =
        compute(move || (design.canvas.bounds(), Arc::new(design.canvas))).await?;
    let versions = match request.replace {
        true => {
            history::versions(&history::present(&job.link).await?, &player, request.name.as_deref())
        }
        false => Vec::new(),
    };
    let fixed = request.at.map(|origin| (0, origin)).or(versions.first().and_then(|it| it.pose));
    let given = match fixed {
        Some((quarters, shift)) => Some(Plot { pose: Pose { quarters, shift }, ..Plot::default() }),
        None if request.there && world.can("get_look_block") => {
            let target = job.link.until_stopped(survey.target_block(&world)).await?;
            let plot = survey.plot_at(bounds, target);
            Some(survey.on_ground(&job.link, bounds, plot, Some(target)).await?)
        }
        None if request.there => {
            job.link.notify(text!("build-no-sight")).await;
            None
        }
        None => None,
    };
    let SitedCanvas { plot, mut canvas, scene, reservation } = match given {
        Some(plot) => at_given_place(job, canvas, bounds, plot, versions.first()).await?,
        None => on_free_ground(job, canvas, bounds, &survey).await?,
    };
    let (seen_at, replaced) = (Instant::now(), versions.first().cloned());
    let bounds = plot.pose.bounds(bounds);
    let reach = replaced.iter().fold(bounds, |all, it| all.joined(it.bounds()));
    let neighbours = scene.standing.iter().map(|it| it.build.clone()).collect();
    let (materials, steps, proposal) = compute(move || {
        canvas.attach(|cell| scene.view.block(cell));
        let proposal = Proposal::new(&canvas, &scene, &versions);
        (canvas.materials(), Steps::new(&proposal.edit, EditDirection::Forward), proposal)
    })
    .await?;
    steps.check_duration()?;
    let warning = proposal.obstacles.shown(&job.link).await?;
    let save = job.link.save.clone();
    Ok(BuildPlan {
        survey,
        plot,
        bounds,
        materials,
        proposal,
        steps,
        warning,
        replaced,
        reach,
        neighbours,
        save,
        seen_at,
        reservation,
    })
}

/// An id that the tables lack may be newer than they are, or an add-on's, so the game decides.
async fn check_unlisted(job: &Job, design: &Design, cell: BlockPos) -> Result<()> {
    let blocks = design.unlisted.iter().filter_map(|it| it.unlisted.as_ref());
    let tests = blocks.map(|block| format!("execute if block {cell} {block}")).collect();
    let answers = design.unlisted.iter().zip(job.link.ask(tests).await?);
    refuse(answers.filter(|(_, it)| it.code == PARSE_ERROR).map(|(problem, _)| problem))
}

/// The canvas at its place, and the cells to look at for it.
async fn posed(
    job: &Job,
    canvas: Arc<Canvas>,
    bounds: Bounds,
    pose: Pose,
) -> Result<(Canvas, Grid)> {
    let heights = job.link.dimension.heights();
    check_place(pose.bounds(bounds), job.link.dimension)?;
    compute(move || {
        let posed = canvas.posed(pose);
        let mut wanted = posed.cells.clone();
        let beside = posed.beside_unattached().into_iter().filter(|it| heights.contains(&it.y));
        beside.for_each(|it| wanted.set(it, 0));
        (posed, wanted)
    })
    .await
}

async fn at_given_place(
    job: &mut Job,
    canvas: Arc<Canvas>,
    bounds: Bounds,
    plot: Plot,
    old: Option<&Build>,
) -> Result<SitedCanvas> {
    let (canvas, mut wanted) = posed(job, canvas, bounds, plot.pose).await?;
    let bounds = plot.pose.bounds(bounds);
    let reservation = job.reserve(bounds, false).await?.ok();
    let reach = old.map_or(bounds, |it| bounds.joined(it.bounds()));
    let standing = history::standing_in(&job.link, reach).await?;
    for version in standing.iter().filter(|it| Some(it.build.at) == old.map(|it| it.at)) {
        version.edit.cells().for_each(|(cell, _)| wanted.set(cell, 0));
    }
    let view = sight::look(&mut job.link, &wanted, Detail::States).await?;
    Ok(SitedCanvas { plot, canvas, scene: Scene::new(view, standing), reservation })
}

async fn on_free_ground(
    job: &mut Job,
    canvas: Arc<Canvas>,
    bounds: Bounds,
    survey: &Survey,
) -> Result<SitedCanvas> {
    let mut taken = Vec::new();
    for look in 0..MAX_LOOKS {
        let (plot, reservation) = reserve(job, bounds, survey, &mut taken).await?;
        let plot = survey.on_ground(&job.link, bounds, plot, None).await?;
        let ((canvas, mut wanted), area) =
            (posed(job, canvas.clone(), bounds, plot.pose).await?, plot.pose.bounds(bounds));
        let around = surroundings(area, job.link.dimension);
        around.positions().for_each(|cell| wanted.set(cell, 0));
        let view = sight::look(&mut job.link, &wanted, Detail::Ids).await?;
        let needed = around.positions().chain(canvas.cells.positions());
        let mut made: Vec<BlockPos> =
            needed.filter(|&it| view.origin(it) == Origin::Somebody).collect();
        if !made.is_empty() && made.iter().all(|it| it.y < area.low.y) {
            drop_pavement(job, &mut made, &view, survey.asker.cell).await?;
        }
        let Some(found) = Bounds::around_cells(made) else {
            let scene = Scene::new(view, Vec::new());
            return Ok(SitedCanvas { plot, canvas, scene, reservation: Some(reservation) });
        };
        // What was seen may be the edge of something large.
        taken.push(found.widened(look * look / 2, 0));
    }
    Err(failure!(Conflict, "build-no-free-ground"))
}

/// The cells of a build's box, and beneath it, since a roof, a road or a field is no ground.
fn surroundings(area: Bounds, dimension: Dimension) -> Grid {
    let whole =
        area.with_span(Axis::Y, (area.low.y - 1).max(*dimension.heights().start()), area.high.y);
    let spacing = if area.size().x * area.size().z <= MAX_ALL_COLUMNS { 1 } else { 3 };
    let cells =
        Some(whole).filter(|it| it.volume() <= MAX_WHOLE_BOX).into_iter().flat_map(Bounds::cells);
    let is_sampled = |offset: BlockPos| offset.x % spacing == 0 && offset.z % spacing == 0;
    cells.filter(|&cell| is_sampled(cell - area.low)).collect()
}

/// The nearest plot that is clear of `taken`, and of every build that stands, runs or waits.
async fn reserve(
    job: &Job,
    bounds: Bounds,
    survey: &Survey,
    taken: &mut Vec<Bounds>,
) -> Result<(Plot, Claim)> {
    loop {
        let plot = survey.plot_clear_of(bounds, taken);
        let columns = columns_of(plot.pose.bounds(bounds));
        let claim = job.reserve(columns, true).await?;
        // A build is stored before its reservation ends, so in this order none is missed.
        let built = history::present_in(&job.link, columns).await?;
        match claim {
            Ok(claim) if built.is_empty() => return Ok((plot, claim)),
            other => taken
                .extend(other.err().into_iter().flatten().chain(built.iter().map(Build::bounds))),
        }
    }
}

/// The floor that the asker stands on counts as ground: a square, or a flat world of some block.
async fn drop_pavement(
    job: &mut Job,
    made: &mut Vec<BlockPos>,
    view: &View,
    feet: BlockPos,
) -> Result<()> {
    let floor = feet.below(1);
    if job.link.dimension.heights().contains(&floor.y) {
        let underfoot = sight::look(&mut job.link, &Grid::from_iter([floor]), Detail::Ids).await?;
        let pavement = underfoot.block(floor).filter(|it| !it.is_one_of(&["farmland"]));
        made.retain(|&cell| view.block(cell).zip(pavement).is_none_or(|(a, b)| a.id != b.id));
    }
    Ok(())
}

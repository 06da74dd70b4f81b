//! Looks at the ground, finds a build its place, and works out what it would change.

use std::sync::Arc;

use tokio::time::Instant;

use super::job::Job;
use crate::{
    build::{
        Canvas, Design, Materials, Pose, Proposal, Steps, Way, check_place, compute, history,
        ownership::Scene,
        refuse,
        sight::{self, Detail, Origin, View},
        survey::{Plot, Survey, columns_of},
    },
    doors::wsserver::frame::PARSE_ERROR,
    model::{Bounds, Cell, Dimension, Grid, Result, Text, failure, moved, spaced, text},
    store::Build,
    tools::Claim,
};

/// The places that are looked at for one build.
const MAX_LOOKS: i32 = 12;
/// Up to this size a build's whole box must be free. A larger one needs only its own cells.
const MAX_WHOLE_BOX: u64 = 200_000;
/// In a box of more columns, only every third each way is looked at for what the build would not touch.
/// That finds a house or a field, and each column of rough ground costs commands.
const MAX_ALL_COLUMNS: i32 = 400;

/// Where a build is wanted.
pub struct Wish {
    pub name: Option<String>,
    pub at: Option<Cell>,
    pub there: bool,
    pub replace: bool,
}

pub struct Planned {
    pub survey: Survey,
    pub plot: Plot,
    /// Of the program's cells, in the world.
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
struct Sited {
    plot: Plot,
    canvas: Canvas,
    scene: Scene,
    reservation: Option<Claim>,
}

pub async fn plan(job: &mut Job, design: Design, wish: Wish) -> Result<Planned> {
    let (world, player, stop) =
        (job.site.world.clone(), job.site.player_id.player.clone(), job.site.stop.clone());
    let (survey, hosts) =
        tokio::join!(stop.run_until_cancelled(Survey::take(&world, &player)), job.site.open());
    let survey = survey.ok_or_else(|| failure!(Stopped, "stopped"))??;
    job.site.enter(survey.asker.dimension, hosts?)?;
    check_unlisted(job, &design, survey.asker.cell).await?;

    let (bounds, canvas) =
        compute(move || (design.canvas.bounds(), Arc::new(design.canvas))).await?;
    let versions = match wish.replace {
        true => {
            history::versions(&history::present(&job.site).await?, &player, wish.name.as_deref())
        }
        false => Vec::new(),
    };
    let fixed = wish.at.map(|origin| (0, origin)).or(versions.first().and_then(|it| it.pose));
    let given = match fixed {
        Some((quarters, shift)) => Some(Plot { pose: Pose { quarters, shift }, ..Plot::default() }),
        None if wish.there && world.can("get_look_block") => {
            let sighted = job.site.until_stopped(survey.sighted(&world)).await?;
            Some(
                survey
                    .on_ground(&job.site, bounds, survey.plot_at(bounds, sighted), Some(sighted))
                    .await?,
            )
        }
        None if wish.there => {
            job.site.notify(text!("build-no-sight")).await;
            None
        }
        None => None,
    };
    let Sited { plot, mut canvas, scene, reservation } = match given {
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
        (canvas.materials(), Steps::new(&proposal.edit, Way::Forward), proposal)
    })
    .await?;
    steps.check_duration()?;
    let warning = proposal.obstacles.shown(&job.site).await?;
    let save = job.site.save.clone();
    Ok(Planned {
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
async fn check_unlisted(job: &Job, design: &Design, cell: Cell) -> Result<()> {
    let blocks = design.unlisted.iter().filter_map(|it| it.unlisted.as_ref());
    let answers = job
        .site
        .ask(blocks.map(|block| format!("execute if block {} {block}", spaced(cell))).collect())
        .await?;
    refuse(
        design
            .unlisted
            .iter()
            .zip(answers)
            .filter(|(_, it)| it.code == PARSE_ERROR)
            .map(|(it, _)| it),
    )
}

/// The canvas at its place, and the cells to look at for it.
async fn posed(
    job: &Job,
    canvas: Arc<Canvas>,
    bounds: Bounds,
    pose: Pose,
) -> Result<(Canvas, Grid)> {
    let heights = job.site.dimension.heights();
    check_place(pose.bounds(bounds), job.site.dimension)?;
    compute(move || {
        let posed = canvas.posed(pose);
        let mut wanted = posed.cells.clone();
        posed
            .beside_unattached()
            .into_iter()
            .filter(|it| heights.contains(&it[1]))
            .for_each(|it| wanted.set(it, 0));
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
) -> Result<Sited> {
    let (canvas, mut wanted) = posed(job, canvas, bounds, plot.pose).await?;
    let bounds = plot.pose.bounds(bounds);
    let reservation = job
        .site
        .until_stopped(job.context.coordinator.reserve(job.ground(bounds), false))
        .await?
        .ok();
    let standing =
        history::standing_in(&job.site, old.iter().fold(bounds, |all, it| all.joined(it.bounds())))
            .await?;
    let old_cells = standing
        .iter()
        .filter(|it| Some(it.build.at) == old.map(|it| it.at))
        .flat_map(|it| it.edit.cells());
    old_cells.for_each(|(cell, _)| wanted.set(cell, 0));
    let view = sight::look(&mut job.site, &wanted, Detail::States).await?;
    Ok(Sited { plot, canvas, scene: Scene::new(view, standing), reservation })
}

async fn on_free_ground(
    job: &mut Job,
    canvas: Arc<Canvas>,
    bounds: Bounds,
    survey: &Survey,
) -> Result<Sited> {
    let mut taken = Vec::new();
    for look in 0..MAX_LOOKS {
        let (plot, reservation) = reserve(job, bounds, survey, &mut taken).await?;
        let plot = survey.on_ground(&job.site, bounds, plot, None).await?;
        let ((canvas, mut wanted), area) =
            (posed(job, canvas.clone(), bounds, plot.pose).await?, plot.pose.bounds(bounds));
        let around = surroundings(area, job.site.dimension);
        around.cells().for_each(|(cell, _)| wanted.set(cell, 0));
        let view = sight::look(&mut job.site, &wanted, Detail::Ids).await?;
        let needed = around.cells().chain(canvas.cells.cells()).map(|(cell, _)| cell);
        let mut made: Vec<Cell> =
            needed.filter(|&it| view.origin(it) == Origin::Somebody).collect();
        if !made.is_empty() && made.iter().all(|it| it[1] < area.low[1]) {
            drop_pavement(job, &mut made, &view, survey.asker.cell).await?;
        }
        match Bounds::around(made.into_iter().map(Bounds::at)) {
            // What was seen may be the edge of something large.
            Some(found) => taken.push(found.widened([look * look / 2, 0, look * look / 2])),
            None => {
                return Ok(Sited {
                    plot,
                    canvas,
                    scene: Scene::new(view, Vec::new()),
                    reservation: Some(reservation),
                });
            }
        }
    }
    Err(failure!(Conflict, "build-no-free-ground"))
}

/// The cells of a build's box, and beneath it, since a roof, a road or a field is no ground.
fn surroundings(area: Bounds, dimension: Dimension) -> Grid {
    let whole =
        area.between_on(1, (area.low[1] - 1).max(*dimension.heights().start()), area.high[1]);
    let spacing = if area.size()[0] * area.size()[2] <= MAX_ALL_COLUMNS { 1 } else { 3 };
    let cells =
        Some(whole).filter(|it| it.volume() <= MAX_WHOLE_BOX).into_iter().flat_map(Bounds::cells);
    cells.filter(|cell| [0, 2].iter().all(|&i| (cell[i] - area.low[i]) % spacing == 0)).collect()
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
        let claim = job
            .site
            .until_stopped(job.context.coordinator.reserve(job.ground(columns), true))
            .await?;
        // A build is stored before its reservation ends, so in this order none is missed.
        let built = history::present_in(&job.site, columns).await?;
        match claim {
            Ok(claim) if built.is_empty() => return Ok((plot, claim)),
            other => taken
                .extend(other.err().into_iter().flatten().chain(built.iter().map(Build::bounds))),
        }
    }
}

/// The floor that the asker stands on counts as ground: a square, or a flat world of some block.
async fn drop_pavement(job: &mut Job, made: &mut Vec<Cell>, view: &View, feet: Cell) -> Result<()> {
    let floor = moved(feet, [0, -1, 0]);
    if job.site.dimension.heights().contains(&floor[1]) {
        let underfoot = sight::look(&mut job.site, &Grid::from_iter([floor]), Detail::Ids).await?;
        let pavement = underfoot.block(floor).filter(|it| !it.is_one_of(&["farmland"]));
        made.retain(|&cell| view.block(cell).zip(pavement).is_none_or(|(a, b)| a.id != b.id));
    }
    Ok(())
}

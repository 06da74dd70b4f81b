//! Finds a draft its place, and looks at the land there.

use std::sync::Arc;

use super::{
    draft::{Draft, Place, Program},
    job::Job,
};
use crate::{
    build::{
        Design, compute,
        design::{Canvas, Pose, check_place, refuse, revision},
        history, plots,
        site::{
            Plot, Scene, Scout, Survey, choosing, columns_of, crossing,
            fitting::{self, Fitting, Footing},
            surfaces,
        },
    },
    minecraft::commands::PARSE_ERROR,
    model::{Axis, BlockPos, Bounds, Dimension, Grid, Result, Text, failure, text},
    store::Build,
    tools::Claim,
    world::sight::{Detail, Extent, WorldAccess},
};

/// The plots that are looked at to find free ground for a build.
const MAX_LOOKS: i32 = 12;
/// The columns of a build's box that are all looked at for what somebody made. Beyond it, its own
/// are, and every third each way. That finds a house or a field, and each column of rough ground costs commands.
const MAX_ALL_COLUMNS: i32 = 100;
/// Whatever stands in a build's box has a block this near the ground.
const HEAD_HEIGHT: i32 = 2;
/// Limit: the blocks from a player to the place that they look at.
const SIGHT: i32 = 64;
const SCOUTED_REACH: i32 = 40;
/// How far trees and steps reach beyond a build.
const SITE_MARGIN: i32 = 16;
/// A build that has moved keeps its height while the ground is no further than this from it.
pub const LEVEL_TOLERANCE: i32 = 3;

/// A canvas at its place in the world.
#[derive(Clone, Default)]
pub struct Placed {
    pub canvas: Arc<Canvas>,
    pub extent: Bounds,
    pub plot: Plot,
    /// `None` if it stands as written.
    pub footing: Option<Footing>,
    /// The program's y that rests on the ground, if it is fitted.
    pub resting_layer: Option<i32>,
    /// What the program asked for that no command can do.
    pub left_out: Vec<Text>,
}

/// A draft at its place, with what is there.
pub struct Sited {
    pub placed: Placed,
    pub scene: Scene,
    pub fitting: Fitting,
    /// It keeps other new builds off this ground.
    pub reservation: Option<Claim>,
}

/// The search for one draft's place.
struct Search<'a> {
    job: &'a mut Job,
    survey: &'a Survey,
    draft: &'a Draft,
    program: &'a Program,
    /// The program's box and the layer that it rests on, on level land.
    bounds: Bounds,
    resting_layer: i32,
    scene: Scene,
    scout: Scout,
    /// The asker's plot, within which free ground is sought.
    allotment: Option<Bounds>,
}

/// A bridge may get a longer program.
pub async fn find(
    job: &mut Job,
    survey: &Survey,
    draft: &mut Draft,
    allotment: Option<Bounds>,
) -> Result<Sited> {
    if matches!(draft.place, Place::Sighted) && !job.link.world.can("get_look_block") {
        job.link.notify(text!("build-no-sight")).await;
        draft.place = Place::FreeGround;
    }
    let is_free = matches!(draft.place, Place::FreeGround);
    let start = allotment.map(Bounds::middle).or(draft.near).filter(|_| is_free);
    let moved = start.map(|it| survey.seen_from(it));
    let survey = moved.as_ref().unwrap_or(survey);
    if let Some(cell) = start {
        // A scout sees only what is loaded, and the asker may be far away.
        job.link.load(Bounds::at(cell).widened(SCOUTED_REACH, 0)).await?;
    }
    let mut scene =
        scene_of(job, draft.old.as_ref(), if is_free { Detail::Ids } else { Detail::States })
            .await?;
    let mut scout = Scout::new(survey.asker.cell);
    if is_free && draft.fits && allotment.is_none() {
        lay_across_water(job, survey, draft, &mut scene, &mut scout).await?;
    }
    let Some(program) = &draft.program else {
        let placed = Placed {
            extent: draft.old.as_ref().map(Build::extent).unwrap_or_default(),
            ..Placed::default()
        };
        return Ok(Sited { placed, scene, fitting: Fitting::default(), reservation: None });
    };
    let design = program.on_level_land.design.as_ref();
    let (bounds, resting_layer) =
        design.map(|it| (it.bounds, it.resting_layer())).unwrap_or_default();
    let mut search =
        Search { job, survey, draft, program, bounds, resting_layer, scene, scout, allotment };
    // Such a program finds the banks by itself, from where the asker stands.
    let seeks_water = design.is_err() || program.on_level_land.asks_for_water;
    let (pose, resting_layer) = match draft.place {
        Place::FreeGround if seeks_water => {
            (survey.pose(Bounds::default(), survey.asker.cell, 1, 0), None)
        }
        Place::FreeGround => return search.on_free_ground().await,
        Place::Sighted => (search.where_sighted().await?, None),
        Place::Given { pose, resting_layer: Some(layer), finds_level: true } => {
            (search.with_the_land(pose, layer).await?, Some(layer))
        }
        Place::Given { pose, resting_layer, .. } => (pose, resting_layer),
    };
    let placed = search.place(Plot { pose, detour: 0 }, resting_layer).await?;
    let Search { job, mut scene, .. } = search;
    let reservation = job.reserve(placed.extent, false).await?.ok();
    let fitting = look_at(job, &mut scene, &placed, Grid::default()).await?;
    Ok(Sited { placed, scene, fitting, reservation })
}

/// A scene that holds the version that is being changed, if there is one.
pub async fn scene_of(job: &mut Job, old: Option<&Build>, detail: Detail) -> Result<Scene> {
    let mut scene = Scene::new(detail, old.map(Build::lineage));
    if let Some(old) = old {
        scene.include_builds(&job.link, old.bounds()).await?;
        scene.look_at_own(&mut job.link).await?;
    }
    Ok(scene)
}

/// Reads the cells of a canvas and those `besides`, and fits it.
pub async fn look_at(
    job: &mut Job,
    scene: &mut Scene,
    placed: &Placed,
    besides: Grid,
) -> Result<Fitting> {
    scene.include_builds(&job.link, placed.extent.widened(SITE_MARGIN, SITE_MARGIN)).await?;
    let (canvas, heights) = (placed.canvas.clone(), job.link.dimension.heights());
    let wanted = compute(move || {
        let mut wanted = canvas.cells.clone();
        let beside = canvas.beside_unattached().into_iter().filter(|it| heights.contains(&it.y));
        beside.chain(besides.positions()).for_each(|it| wanted.set(it, 0));
        wanted
    });
    fitting::fit(&mut job.link, scene, &placed.canvas, placed.footing, wanted.await?).await
}

async fn lay_across_water(
    job: &mut Job,
    survey: &Survey,
    draft: &mut Draft,
    scene: &mut Scene,
    scout: &mut Scout,
) -> Result<()> {
    let Some(program) = draft.program.as_ref().filter(|it| !it.follows_land()) else {
        return Ok(());
    };
    let design = program.on_level_land.design.as_ref().ok();
    let Some(design) = design.filter(|it| crossing::is_bridge(&draft.name, it.bounds)) else {
        return Ok(());
    };
    let present = history::present(&job.link).await?;
    let bridges = history::named(&present)
        .into_iter()
        .filter(|it| crossing::is_bridge(&it.name, it.extent()));
    let aside =
        crossing::free_line(survey, design.bounds, &bridges.map(Build::extent).collect::<Vec<_>>());
    scout.visit(&job.link, []).await?;
    let (columns, feet) = (crossing::columns_ahead(survey, aside), survey.asker.cell.y);
    let start = surfaces::start_above(feet, scout.is_indoors);
    let ahead = surfaces::read(&mut job.link, scene, &columns, feet, start).await?;
    let Some(found) = crossing::find(survey, design, aside, &ahead) else { return Ok(()) };
    if found.extra_blocks > 0 {
        let longer = revision::stretched(&program.source, found.axis, found.extra_blocks);
        draft.program = Some(Program::run(longer, &job.context.config).await?);
        draft.remarks.push(text!("build-stretched", blocks = found.extra_blocks));
    }
    (draft.place, *scene) = (Place::given(found.pose), Scene::new(Detail::States, None));
    Ok(())
}

impl Search<'_> {
    /// Runs the program on the land there, if it asks about that.
    async fn place(&mut self, plot: Plot, resting_layer: Option<i32>) -> Result<Placed> {
        let design = match &self.program.on_level_land.design {
            Ok(design) if !self.program.follows_land() => design.clone(),
            _ => {
                self.program.on_land(self.job, &mut self.scene, &mut self.scout, plot.pose).await?
            }
        };
        check_unlisted(self.job, &design, self.survey.asker.cell).await?;
        let resting_layer = resting_layer.unwrap_or(design.resting_layer());
        let Design { canvas, bounds, left_out, door, .. } = design;
        let (pose, extent) = (plot.pose, plot.pose.bounds(bounds));
        check_place(extent, self.job.link.dimension)?;

        let resting_layer = Some(resting_layer).filter(|_| self.draft.fits);
        let footing = resting_layer.map(|layer| match door {
            None if crossing::is_bridge(&self.draft.name, bounds) => Footing::Bridge,
            None if self.program.on_level_land.asks_for_water => Footing::OnPosts,
            _ if self.program.follows_land() => Footing::FollowsLand,
            _ => Footing::Level(pose.shift.y + layer),
        });
        let canvas = compute(move || Arc::new(canvas.posed(pose))).await?;
        Ok(Placed { canvas, extent, plot, footing, resting_layer, left_out })
    }

    async fn base_under(&mut self, pose: Pose) -> Result<Option<i32>> {
        let Self { job, scout, scene, program, .. } = self;
        let base = choosing::base(&mut job.link, scout, scene, pose.bounds(self.bounds)).await?;
        let design = program.on_level_land.design.as_ref().ok().filter(|_| self.draft.fits);
        Ok(base
            .map(|base| design.map_or(base, |it| choosing::clear_of_door(scout, it, pose, base))))
    }

    /// With no `base`, it is that of the ground under it, or else the asker's.
    async fn on_ground(&mut self, mut pose: Pose, base: Option<i32>) -> Result<Pose> {
        let base = if base.is_some() { base } else { self.base_under(pose).await? };
        pose.shift.y = base.unwrap_or(self.survey.asker.cell.y) - self.resting_layer;
        Ok(pose)
    }

    async fn where_sighted(&mut self) -> Result<Pose> {
        let link = &self.job.link;
        let target = link.until_stopped(self.survey.target_block(&link.world, SIGHT)).await?;
        let plot = self.survey.plot_at(self.bounds, target.cell);
        self.on_ground(plot.pose, target.is_floor.then_some(target.cell.y + 1)).await
    }

    async fn with_the_land(&mut self, pose: Pose, resting_layer: i32) -> Result<Pose> {
        if self.program.follows_land() {
            return Ok(pose);
        }
        // The build itself is no ground, so a move that stays over it keeps its height.
        let (area, old) = (pose.bounds(self.bounds), self.draft.old.as_ref().map(Build::extent));
        if old.is_some_and(|it| columns_of(it).contains(area.middle())) {
            return Ok(pose);
        }
        let base = pose.shift.y + resting_layer;
        self.scout = Scout::new(area.middle().with(Axis::Y, base));
        let rise = self
            .base_under(pose)
            .await?
            .map(|it| it - base)
            .filter(|it| it.abs() > LEVEL_TOLERANCE);
        Ok(pose.moved(BlockPos::ORIGIN.above(rise.unwrap_or(0))))
    }

    async fn on_free_ground(mut self) -> Result<Sited> {
        let mut taken = Vec::new();
        for look in 0..MAX_LOOKS {
            let (plot, reservation) = self.best_plot(&mut taken).await?;
            let plot = Plot { pose: self.on_ground(plot.pose, None).await?, ..plot };
            let placed = self.place(plot, None).await?;
            let base = plot.pose.shift.y + self.resting_layer;
            let around = surroundings(placed.extent, base, self.job.link.dimension);
            let fitting = look_at(self.job, &mut self.scene, &placed, around.clone()).await?;
            let needed = around.positions().chain(placed.canvas.cells.positions());
            let mut made: Vec<BlockPos> = needed.filter(|&it| self.scene.is_made(it)).collect();
            made.extend(&fitting.in_the_way);
            if !made.is_empty() && made.iter().all(|it| it.y < placed.extent.low.y) {
                self.drop_pavement(&mut made).await?;
            }
            let Some(found) = Bounds::around_cells(made) else {
                return Ok(Sited {
                    placed,
                    scene: self.scene,
                    fitting,
                    reservation: Some(reservation),
                });
            };
            // What was seen may be the edge of something large, or lie beside the plot on a tree that is in it.
            let found = found.widened(look * look / 2, 0);
            let is_on_plot = found.overlaps(columns_of(placed.extent));
            taken.push(if is_on_plot {
                found
            } else {
                found.joined(Bounds::at(placed.extent.middle()))
            });
        }
        Err(failure!(Conflict, "build-no-free-ground"))
    }

    /// A road begins at the asker, and what is not fitted may be meant for water or air, so those take the nearest.
    async fn best_plot(&mut self, taken: &mut Vec<Bounds>) -> Result<(Plot, Claim)> {
        loop {
            let nearest = match self.allotment {
                None => self.survey.plot_clear_of(self.bounds, taken),
                Some(area) => self
                    .survey
                    .plot_within(self.bounds, area, taken)
                    .ok_or_else(|| plots::outside(area, self.bounds))?,
            };
            let Some(claim) = self.reserve(nearest, taken).await? else { continue };
            if self.allotment.is_some() || !self.draft.fits || self.program.follows_land() {
                return Ok((nearest, claim));
            }
            let ranked = choosing::ranked(
                &self.job.link,
                &mut self.scout,
                self.survey,
                self.bounds,
                nearest,
                taken,
            )
            .await?;
            if ranked.first().is_none_or(|it| it.pose.shift == nearest.pose.shift) {
                return Ok((nearest, claim));
            }
            drop(claim);
            for plot in ranked {
                if self.survey.is_clear(plot.pose.bounds(self.bounds), taken)
                    && let Some(claim) = self.reserve(plot, taken).await?
                {
                    return Ok((plot, claim));
                }
            }
        }
    }

    /// `None` if a build stands, runs or waits there, which is then added to `taken`.
    async fn reserve(&self, plot: Plot, taken: &mut Vec<Bounds>) -> Result<Option<Claim>> {
        let columns = columns_of(plot.pose.bounds(self.bounds));
        let claim = self.job.reserve(columns, true).await?;
        // A build is stored before its reservation ends, so in this order none is missed.
        let mut present = history::present_in(&self.job.link, columns).await?;
        present.retain(|it| it.plots.is_empty() || self.allotment.is_none());
        let of_commands = present.iter().filter(|it| it.pose.is_none());
        let built = history::named(&present).into_iter().chain(of_commands).map(Build::extent);
        let built: Vec<Bounds> = built.filter(|it| it.overlaps(columns)).collect();
        match claim {
            Ok(claim) if built.is_empty() => return Ok(Some(claim)),
            other => taken.extend(other.err().into_iter().flatten().chain(built)),
        }
        Ok(None)
    }

    /// The floor that the asker stands on counts as ground: a square, or a flat world of some block.
    async fn drop_pavement(&mut self, made: &mut Vec<BlockPos>) -> Result<()> {
        let floor = self.survey.asker.cell.below(1);
        if self.job.link.dimension.heights().contains(&floor.y) {
            self.scene.look(&mut self.job.link, &Grid::from_iter([floor]), Extent::Cells).await?;
            let view = &self.scene.view;
            let pavement = view.block(floor).filter(|it| !it.is_one_of(&["farmland"]));
            made.retain(|&cell| view.block(cell).zip(pavement).is_none_or(|(a, b)| a.id != b.id));
        }
        Ok(())
    }
}

/// An id that the tables lack may be newer than they are, or an add-on's, so the game decides.
async fn check_unlisted(job: &Job, design: &Design, cell: BlockPos) -> Result<()> {
    let blocks = design.unlisted.iter().filter_map(|it| it.unlisted.as_ref());
    let tests = blocks.map(|block| format!("execute if block {cell} {block}")).collect();
    let answers = design.unlisted.iter().zip(job.link.ask(tests).await?);
    refuse(answers.filter(|(_, it)| it.code == PARSE_ERROR).map(|(problem, _)| problem))
}

/// The lowest cells of a build's box, and those beneath it, since a roof, a road or a field is no ground.
fn surroundings(area: Bounds, base: i32, dimension: Dimension) -> Grid {
    let low = (area.low.y - 1).max(*dimension.heights().start());
    let lowest = area.with_span(Axis::Y, low, area.high.y.min(base + HEAD_HEIGHT));
    let spacing = if area.size().x * area.size().z <= MAX_ALL_COLUMNS { 1 } else { 3 };
    let is_sampled = |offset: BlockPos| offset.x % spacing == 0 && offset.z % spacing == 0;
    lowest.cells().filter(|&cell| is_sampled(cell - area.low)).collect()
}

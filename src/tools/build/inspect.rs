//! The `inspect` tool: it decides how much of a box to read, so that the look is short whatever the box.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{cell_at, job::Job};
use crate::{
    build::{
        compute, history,
        inspection::Inspection,
        site::{HILL, Scene, Scout, Survey, choosing},
    },
    model::{Axis, BlockPos, Bounds, Grid, Result, Role, Text, clip, failure, text},
    tools::{CallOrder, Context, Plan, Tool, register},
    world::sight::{Detail, Extent, REGION_SIDE, WorldAccess},
};

/// Limit: the blocks from a guest to the far side of a box that they inspect.
pub const GUEST_REACH: i32 = 32;
/// Limit: the blocks along a side of an inspected box. Of a wider one, the middle is read.
const MAX_SIDE: i32 = 256;
/// The columns of rough ground that `inspect` reads. In a wider box they are spread evenly.
const MAX_COLUMNS: i32 = 1100;
/// The height of a box that `inspect` reads whole. A higher one is read down to the ground.
const MAX_WHOLE_HEIGHT: i32 = 24;
/// Limit: the cells of an inspected box. Of a larger one, the sky is left out.
const MAX_VOLUME: u64 = 3_000_000;
/// The box around a player, as offsets from their feet.
const AROUND: Bounds = Bounds { low: BlockPos::new(-10, -8, -10), high: BlockPos::new(10, 15, 10) };
/// How far the box reaches around the block that they look at.
const SIGHTED: i32 = 6;
/// How far below the lowest sampled ground a high box is still read.
const VALLEY: i32 = 8;

/// See what is there: heights, water, materials, and what players made. Look before you answer about or mend anything in the world.
#[derive(Deserialize, JsonSchema)]
struct Inspect {
    /// World x,y,z of a corner. Omit both for around the player
    from: Option<[f64; 3]>,
    to: Option<[f64; 3]>,
}

register!(Inspect, "inspect", WithCommands, ReadWorld, Low);
impl Tool for Inspect {
    const CUES: &str = "build,built,look,see ,this,that,here,around,near,made of,material,block,fix,repair,mend,\
        roof,wall,house,land,terrain,ground,hill,river,lake,water,path,road,bridge,\
        看,这,那,附近,周围,面前,前面,材料,方块,修,建,屋,房,墙,地,山,河,湖,水,路,桥";

    fn order(&self) -> CallOrder {
        CallOrder { waits_for: CallOrder::AT_GIVEN_PLACE.waits_for, ..CallOrder::default() }
    }

    async fn plan(self, context: &Context) -> Result<Plan<'_>> {
        let looking = Job::run(context, |job| Box::pin(self.look(job)));
        Ok(Plan::reading(text!("inspect-summary"), context, async {
            Ok(context.worded(&looking.await?))
        })
        .alone())
    }
}

impl Inspect {
    async fn look(self, job: &mut Job) -> Result<Text> {
        let survey = job.survey().await?;
        let (feet, is_guest) = (survey.asker.cell, job.context.asker.role < Role::Member);
        let sight = if is_guest { GUEST_REACH - SIGHTED - 1 } else { 2 * GUEST_REACH };
        let world = job.link.world.clone();
        let target = match world.can("get_look_block") {
            true => job.link.until_stopped(survey.target_block(&world, sight)).await.ok(),
            false => None,
        };
        let area = match [self.from, self.to].map(|it| it.map(cell_at)) {
            [Some(from), Some(to)] => Bounds::between(from, to),
            [Some(middle), None] | [None, Some(middle)] => AROUND.moved(middle),
            [None, None] => {
                let sighted = target.iter().map(|it| Bounds::at(it.cell).widened(SIGHTED, SIGHTED));
                sighted.fold(AROUND.moved(feet), Bounds::joined)
            }
        };
        let near = Bounds::at(feet).widened(GUEST_REACH, GUEST_REACH);
        if is_guest && (area.reach_from(feet) > GUEST_REACH || !near.overlaps(area)) {
            return Err(failure!(Forbidden, "inspect-too-far", most = GUEST_REACH));
        }
        let area = if is_guest {
            area.with_span(Axis::Y, area.low.y.max(near.low.y), area.high.y.min(near.high.y))
        } else {
            area
        };

        // Reading the soil too would take twice as long, so that is left to whoever names a box or stands in a cave.
        let mut scout = Scout::new(feet);
        if self.from.is_none() && self.to.is_none() {
            scout.visit(&job.link, []).await?;
        }
        let reads_soil = (self.from.is_some() || self.to.is_some() || scout.is_underground)
            && area.size().y <= MAX_WHOLE_HEIGHT;
        let inspection =
            read(job, &survey, area, if reads_soil { Extent::Cells } else { Extent::Surface })
                .await?;
        let Inspection { area: Bounds { low, high }, spacing, .. } = inspection;
        let mut lines = vec![text!(
            "inspect-box",
            from = low,
            to = high,
            place = feet,
            facing = survey.asker.facing.name()
        )];
        lines.extend(
            target.map(|it| text!("inspect-target", id = clip(&it.id, 60), place = it.cell)),
        );
        lines.extend(
            (high.y < area.high.y
                || inspection.area.size().x < area.size().x
                || inspection.area.size().z < area.size().z)
                .then(|| text!("inspect-clipped")),
        );
        lines.extend((spacing > 1).then(|| text!("inspect-sampled", spacing = spacing)));
        lines.extend((!reads_soil).then(|| text!("inspect-surface")));
        lines.extend(compute(move || inspection.account()).await?);
        lines.into_iter().reduce(Text::above).ok_or_else(|| failure!(Internal, "turn-crashed"))
    }
}

async fn read(
    job: &mut Job,
    survey: &Survey,
    mut area: Bounds,
    extent: Extent,
) -> Result<Inspection> {
    let dimension = job.link.dimension;
    let (bottom, top) = dimension.heights().into_inner();
    if area.high.y < bottom || area.low.y > top {
        return Err(failure!(BadArguments, "inspect-off-world", lowest = bottom, highest = top));
    }
    area = area.with_span(Axis::Y, area.low.y.max(bottom), area.high.y.min(top));
    for axis in Axis::HORIZONTAL {
        let low = area.low[axis] + (area.size()[axis] - MAX_SIDE).max(0) / 2;
        area = area.with_span(axis, low, area.high[axis].min(low + MAX_SIDE - 1));
    }
    let size = area.size();
    let count =
        |spacing: i32| ((size.x + spacing - 1) / spacing) * ((size.z + spacing - 1) / spacing);
    let mut spacing = (1..MAX_SIDE).find(|&it| count(it) <= MAX_COLUMNS).unwrap_or(MAX_SIDE);
    if size.y > MAX_WHOLE_HEIGHT || spacing > 1 {
        let heights = sampled_heights(job, survey, area).await?;
        if let Some((&lowest, &highest)) = heights.iter().min().zip(heights.iter().max()) {
            let sky = if area.volume() > MAX_VOLUME { highest + HILL } else { area.high.y };
            let (low, high) = (area.low.y.max(lowest - VALLEY), area.high.y.min(sky));
            area = if low <= high { area.with_span(Axis::Y, low, high) } else { area };
            // Level ground costs next to nothing.
            spacing =
                if lowest == highest && size.x.max(size.z) <= REGION_SIDE { 1 } else { spacing };
        }
        let most = (MAX_VOLUME / (size.x * size.z) as u64) as i32;
        area.low.y = area.low.y.max(area.high.y - most.max(2 * HILL));
    }

    let is_sampled = move |offset: BlockPos| offset.x % spacing == 0 && offset.z % spacing == 0;
    let columns = area.columns().filter(move |it| is_sampled(it.at(area.low.y) - area.low));
    let wanted: Grid =
        compute(move || columns.flat_map(|it| it.span(area.low.y, area.high.y).cells()).collect())
            .await?;
    let mut scene = Scene::new(Detail::Ids, None);
    scene.include_builds(&job.link, area).await?;
    if spacing == 1 {
        scene.check_builds(&mut job.link, area).await?;
    }
    scene.look(&mut job.link, &wanted, extent).await?;
    Ok(Inspection {
        scene,
        dimension,
        area,
        wanted,
        spacing,
        present: history::present(&job.link).await?,
    })
}

async fn sampled_heights(job: &mut Job, survey: &Survey, area: Bounds) -> Result<Vec<i32>> {
    if area.size().x.max(area.size().z) <= REGION_SIDE {
        job.link.load(area).await?;
    }
    let mut scout =
        Scout::new(area.middle().with(Axis::Y, survey.asker.cell.y.clamp(area.low.y, area.high.y)));
    scout.visit(&job.link, choosing::samples(area)).await?;
    scout.finish(&job.link).await?;
    Ok(choosing::samples(area)
        .map(|it| scout.spot(it))
        .filter(|it| it.made().is_none())
        .filter_map(|it| it.height())
        .collect())
}

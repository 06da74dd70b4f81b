//! Ranks the plots before a player: level, dry, free, near, in view and within reach on foot.

use super::{Plot, Scene, Scout, Survey, scouting::Spot, surfaces};
use crate::{
    build::design::{Design, Pose},
    model::{Axis, BlockPos, Bounds, Column, Direction, Result},
    world::sight::WorldAccess,
};

/// The least distance between two sampled columns, and between two plots that are compared.
const MIN_SPACING: i32 = 4;
/// In spacings, how far ahead and aside plots are compared: at first, and if none of those will do.
const REACHES: [i32; 2] = [3, 7];
/// With a lower cost, the nearest plot is taken without a look at others.
const GOOD: f64 = 2.0;

/// How far a build is raised for the sake of its door.
const MAX_RAISE: i32 = 3;

// What each fault costs. A block of distance costs `DISTANCE`, so a level plot is worth a short walk.
const DISTANCE: f64 = 0.25;
/// For each block by which the ground is off the level, on average.
const UNEVEN: f64 = 4.0;
/// Water, or what somebody made, may reach in between the samples.
const AT_AN_EDGE: f64 = 3.0;
const WOODED: f64 = 25.0;
const OUT_OF_SIGHT: f64 = 6.0;
const ACROSS_WATER: f64 = 5.0;
const UNKNOWN: f64 = 60.0;
const WET: f64 = 30.0;
const BUILT_ON: f64 = 100.0;

fn spacing(area: Bounds) -> i32 {
    (area.size().x.max(area.size().z) / 4).max(MIN_SPACING)
}

/// The columns that stand for a plot. Plots that lie whole spacings apart share theirs.
pub fn samples(area: Bounds) -> impl Iterator<Item = Column> {
    let spacing = spacing(area);
    let along = move |axis: Axis| {
        let margin = (area.size()[axis] - 1) % spacing / 2;
        (area.low[axis] + margin..=area.high[axis]).step_by(spacing as usize)
    };
    along(Axis::X).flat_map(move |x| along(Axis::Z).map(move |z| Column { x, z }))
}

fn median(mut heights: Vec<i32>) -> Option<i32> {
    heights.sort_unstable();
    heights.get(heights.len() / 2).copied()
}

/// The plots around the nearest clear one, the best first. `bounds` is the program's box.
pub async fn ranked(
    access: &dyn WorldAccess,
    scout: &mut Scout,
    survey: &Survey,
    bounds: Bounds,
    nearest: Plot,
    taken: &[Bounds],
) -> Result<Vec<Plot>> {
    let first = nearest.pose.bounds(bounds);
    let (ahead, spacing) = (survey.asker.facing, spacing(first));
    scout.visit(access, samples(first)).await?;
    if Judgement::of(scout, first).cost < GOOD {
        scout.finish(access).await?;
        if Judgement::of(scout, first).cost < GOOD {
            return Ok(vec![nearest]);
        }
    }
    let mut plots = Vec::new();
    for reach in REACHES {
        let steps = (0..=reach).flat_map(|far| (-reach..=reach).map(move |aside| (far, aside)));
        let shifts = steps
            .map(|(far, aside)| (ahead.step() * far + ahead.turned(1).step() * aside) * spacing);
        let shifts: Vec<BlockPos> = shifts.collect();
        let columns: Vec<Column> = shifts.iter().flat_map(|&it| samples(first.moved(it))).collect();
        scout.visit(access, columns.iter().copied()).await?;
        scout.finish(access).await?;
        let judged = |shift: BlockPos| {
            let (area, steps) = (first.moved(shift), shift.steps_to(BlockPos::ORIGIN));
            let mut judgement = Judgement::of(scout, area);
            judgement.cost += DISTANCE * f64::from(steps)
                + approach_cost(scout, survey.asker.cell, area, &columns, judgement.level);
            let detour = nearest.detour + Bounds::at(shift).reach_from(BlockPos::ORIGIN);
            (judgement, Plot { pose: nearest.pose.moved(shift), detour })
        };
        let clear = shifts.into_iter().filter(|&it| survey.is_clear(first.moved(it), taken));
        plots = clear.map(judged).collect();
        plots.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
        if plots.first().is_some_and(|(it, _)| it.will_do) {
            break;
        }
    }
    Ok(plots.into_iter().map(|(_, plot)| plot).collect())
}

struct Judgement {
    cost: f64,
    level: Option<i32>,
    /// It is not worth a wider search.
    will_do: bool,
}

impl Judgement {
    fn of(scout: &Scout, area: Bounds) -> Self {
        let spots: Vec<&Spot> = samples(area).map(|it| scout.spot(it)).collect();
        let share = |is_so: &dyn Fn(&Spot) -> bool| {
            spots.iter().filter(|it| is_so(it)).count() as f64 / spots.len() as f64
        };
        let heights: Vec<i32> =
            spots.iter().filter(|it| !it.is_wet).filter_map(|it| it.height()).collect();
        let level = median(heights.clone());
        let off_level: i32 = heights.iter().map(|it| (it - level.unwrap_or(0)).abs()).sum();
        let unevenness = f64::from(off_level) / heights.len().max(1) as f64;
        // A square that the player stands on counts as ground.
        let is_made = |it: &Spot| it.made().is_some() && it.made() != scout.underfoot().made();
        let (is_built_on, wet) = (share(&is_made) > 0.0, share(&|it| it.is_wet));
        let beside = |it: Column| {
            Direction::ALL.map(|side| (it.at(0) + side.step() * spacing(area)).column())
        };
        let is_at_an_edge = samples(area)
            .flat_map(beside)
            .map(|it| scout.spot(it))
            .any(|it| it.is_wet || is_made(it));
        let cost = UNEVEN * unevenness
            + if is_at_an_edge { AT_AN_EDGE } else { 0.0 }
            + WOODED * share(&|it| it.is_wooded)
            + UNKNOWN * share(&|it| it.top.is_none() && !it.is_wooded)
            + WET * (wet + wet.ceil())
            + if is_built_on { BUILT_ON } else { 0.0 };
        let is_steep = unevenness > 0.7 * f64::from(spacing(area));
        Self { cost, level, will_do: !is_built_on && wet == 0.0 && !is_steep }
    }
}

/// For the water, cliffs and ridges on the straight way to a plot, as far as the sampled `columns` show them.
fn approach_cost(
    scout: &Scout,
    feet: BlockPos,
    area: Bounds,
    columns: &[Column],
    level: Option<i32>,
) -> f64 {
    let (Some(start), Some(level)) = (scout.underfoot().height(), level) else { return 0.0 };
    let (way, spacing) = (area.middle() - feet, spacing(area));
    let steps = (way.x.abs().max(way.z.abs()) / spacing).max(1);
    let (mut height, mut cliffs, mut is_wet, mut is_hidden) = (start, 0, false, false);
    for step in 1..=steps {
        let point = (feet + BlockPos::from_fn(|axis| way[axis] * step / steps)).column();
        let nearest = columns.iter().min_by_key(|it| it.distance_to(point));
        let Some(spot) = nearest.map(|&it| scout.spot(it)) else { continue };
        let here = spot.height().filter(|_| !spot.is_wet).unwrap_or(height);
        let line_of_sight = feet.y + 1 + (level + area.size().y - feet.y - 1) * step / steps;
        is_wet |= spot.is_wet;
        is_hidden |= step < steps && here > line_of_sight;
        cliffs += ((here - height).abs() - spacing).max(0);
        height = here;
    }
    f64::from(cliffs)
        + DISTANCE * f64::from((level - start).abs())
        + if is_wet { ACROSS_WATER } else { 0.0 }
        + if is_hidden { OUT_OF_SIGHT } else { 0.0 }
}

/// The y of the first layer above a plot's ground, and above any water on it. `None` if no ground was found.
/// It is the middle one of the heights, so that one hole or boulder does not move the build.
pub async fn base(
    access: &mut dyn WorldAccess,
    scout: &mut Scout,
    scene: &mut Scene,
    area: Bounds,
) -> Result<Option<i32>> {
    scout.visit(access, samples(area)).await?;
    scout.finish(access).await?;
    let mut spots: Vec<&Spot> =
        samples(area).map(|it| scout.spot(it)).filter(|it| it.top.is_some()).collect();
    if spots.iter().any(|it| it.made().is_none()) {
        spots.retain(|it| it.made().is_none() || it.made() == scout.underfoot().made());
    }
    let base = median(spots.iter().filter_map(|it| Some(it.height()? + 1)).collect());
    let beds = spots.iter().filter(|it| it.is_wet).filter_map(|it| Some(it.top.as_ref()?.0));
    let Some(bed) = beds.max_by_key(|it| it.y) else { return Ok(base) };
    let water = surfaces::read(access, scene, &[bed.column()], bed.y, bed.y + 1).await?;
    Ok(base.max(water.first().map(|it| it.y)))
}

/// Raises a plot's base where the hill would bury its door. Steps look better than a trench.
pub fn clear_of_door(scout: &Scout, design: &Design, pose: Pose, base: i32) -> i32 {
    let Some(door) = design.door else { return base };
    let spots = samples(pose.bounds(design.bounds))
        .map(|it| scout.spot(it))
        .filter(|it| it.made().is_none());
    let nearest = spots
        .filter_map(|it| Some(it.top.as_ref()?.0))
        .min_by_key(|it| it.steps_to(pose.cell(door).with(Axis::Y, it.y)));
    let height = (door.y - design.resting_layer()).max(0);
    nearest.map_or(base, |it| (it.y + 1 - height).clamp(base, base + MAX_RAISE))
}

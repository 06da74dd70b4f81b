//! Lays a bridge from bank to bank, though its program knows nothing of the water.

use super::Survey;
use crate::{
    build::design::{Design, Pose, Surface},
    model::{Axis, Bounds, Column},
};

/// The blocks ahead of a player in which both banks must lie, for a bridge to be laid between them.
const MAX_DISTANCE: i32 = 64;
/// How far a bridge reaches onto each bank.
const LANDING: i32 = 2;

/// The place of a bridge, and how much longer it must be for that.
pub struct Crossing {
    pub pose: Pose,
    pub axis: Axis,
    pub extra_blocks: i32,
}

/// Its name says so, and it is long and narrow, as a castle with a drawbridge is not.
pub fn is_bridge(name: &str, bounds: Bounds) -> bool {
    let (size, name) = (bounds.size(), name.to_lowercase());
    ["bridge", "桥", "橋"].iter().any(|it| name.contains(it))
        && 2 * size.x.max(size.z) >= 3 * size.x.min(size.z)
}

/// The nearest line ahead on which no bridge stands, as its distance to the asker's right.
pub fn free_line(survey: &Survey, bounds: Bounds, bridges: &[Bounds]) -> i32 {
    let width = bounds.size().x.min(bounds.size().z);
    let is_free = |&aside: &i32| {
        let line =
            Bounds::around_cells(columns_ahead(survey, aside).into_iter().map(|it| it.at(0)))
                .unwrap_or_default();
        bridges.iter().all(|it| !it.overlaps(line.widened(width / 2 + 1, Bounds::FARTHEST)))
    };
    (0..MAX_DISTANCE).flat_map(|it| [it, -it]).find(is_free).unwrap_or(0)
}

/// The columns of such a line, from beside the asker.
pub fn columns_ahead(Survey { asker, .. }: &Survey, aside: i32) -> Vec<Column> {
    let start = asker.cell + asker.facing.turned(1).step() * aside;
    (0..=MAX_DISTANCE).map(|far| (start + asker.facing.step() * far).column()).collect()
}

/// `ahead` are the surfaces of `columns_ahead`. `None` if no water is to be crossed.
pub fn find(survey: &Survey, design: &Design, aside: i32, ahead: &[Surface]) -> Option<Crossing> {
    let bounds = design.bounds;
    let first_wet = ahead.iter().position(|it| it.water_depth > 0)?;
    let far_bank = first_wet + ahead[first_wet..].iter().position(|it| it.water_depth == 0)?;
    let base = ahead[first_wet.saturating_sub(1)].y.max(ahead[far_bank].y);
    let (start, end) = (first_wet as i32 - LANDING, far_bank as i32 - 1 + LANDING);

    let axis = if bounds.size().x > bounds.size().z { Axis::X } else { Axis::Z };
    let spare = bounds.size()[axis] - (end - start + 1);
    let extra_blocks = (-spare).max(0);
    let whole = bounds.with_span(axis, bounds.low[axis], bounds.high[axis] + extra_blocks);
    // What is too long goes to both banks alike, but not over the asker.
    let start = (start - spare.max(0) / 2).max(start.min(1));
    let turn = Pose { quarters: usize::from(axis == Axis::X), ..Pose::default() };
    let mut pose = survey.pose(turn.bounds(whole), survey.asker.cell, start, aside);
    (pose.quarters, pose.shift.y) =
        ((pose.quarters + turn.quarters) % 4, base - design.resting_layer());
    Some(Crossing { pose, axis, extra_blocks })
}

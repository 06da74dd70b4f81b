//! Lays a bridge from bank to bank, though its program knows nothing of the water.

use super::{Survey, choosing::resting_layer};
use crate::{
    build::design::{Pose, Surface},
    model::{Axis, Bounds, Column},
};

/// Limit: the blocks ahead of a player in which both banks must lie, for a bridge to be laid between them.
const MAX_DISTANCE: i32 = 64;
/// How far a bridge reaches onto each bank.
const LANDING: i32 = 2;

/// The place of a bridge, and how much longer it must be for that.
pub struct Crossing {
    pub pose: Pose,
    pub axis: Axis,
    pub extra_blocks: i32,
}

pub fn is_bridge(name: &str) -> bool {
    ["bridge", "桥", "橋"].iter().any(|it| name.to_lowercase().ends_with(it))
}

/// The columns straight ahead, from the asker's own.
pub fn columns_ahead(Survey { asker, .. }: &Survey) -> Vec<Column> {
    (0..=MAX_DISTANCE).map(|far| (asker.cell + asker.facing.step() * far).column()).collect()
}

/// `ahead` are the surfaces of `columns_ahead`, and `bounds` is the program's box. `None` if no water is to be crossed.
pub fn find(survey: &Survey, bounds: Bounds, ahead: &[Surface]) -> Option<Crossing> {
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
    let mut pose = survey.pose(turn.bounds(whole), survey.asker.cell, start, 0);
    (pose.quarters, pose.shift.y) =
        ((pose.quarters + turn.quarters) % 4, base - resting_layer(bounds));
    Some(Crossing { pose, axis, extra_blocks })
}

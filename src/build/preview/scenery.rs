//! A build with the land around it, drawn between the columns whose height is known.

use std::collections::HashMap;

use crate::{
    build::{
        design::{Canvas, Pose},
        place::Edit,
    },
    minecraft::block::Block,
    model::{Axis, BlockPos, Bounds, Column},
};

/// The land that is shown around a build.
const MARGIN: i32 = 3;
/// Steps may reach this far from it. What lies further is where it stood before a move.
const REACH: i32 = 12;
/// A wide build has its land drawn in coarser squares, no more than this many to a side.
const MAX_SQUARES: i32 = 96;
const MAX_SOIL_DEPTH: i32 = 24;

/// In the program's own axes.
pub fn on_its_land(edit: &Edit, extent: Bounds, quarters: usize) -> Canvas {
    let (mut canvas, near) = (Canvas::default(), extent.widened(REACH, Bounds::FARTHEST));
    let (mut indices, mut lowest_cells) = (HashMap::new(), HashMap::new());
    for (cell, _) in
        edit.cells().filter(|(cell, _)| extent.widened(0, Bounds::FARTHEST).contains(*cell))
    {
        lowest_cells.entry(cell.column()).and_modify(|it| *it = cell.y.min(*it)).or_insert(cell.y);
    }
    for (cell, it) in
        edit.cells().filter(|(cell, it)| it.after != it.ground && near.contains(*cell))
    {
        if it.after != Edit::AIR {
            let index = *indices
                .entry(it.after)
                .or_insert_with(|| canvas.intern(edit.block(it.after).clone()));
            canvas.cells.set(cell, index);
        }
    }
    let area = canvas.cells.bounds().unwrap_or(extent).widened(MARGIN, 0).slice(Axis::Y, 0);
    let side = 1 + area.size().x.max(area.size().z) / MAX_SQUARES;
    let lowest = edit.land.iter().map(|(cell, _)| cell.y).min().unwrap_or_default();
    let dirt = canvas.intern(Block::plain("dirt"));
    for square in area.parts(BlockPos::new(side, 1, side)) {
        let Some((y, top)) = land_at(&edit.land, square.low.column()) else { break };
        // A guess must not reach into the build.
        let y = lowest_cells.get(&square.low.column()).map_or(y, |&it| y.min(it));
        let (is_wet, top) = (top.is_wet(), canvas.intern(top.clone()));
        for cell in square.with_span(Axis::Y, (lowest - 1).max(y - MAX_SOIL_DEPTH), y).cells() {
            if edit.get(cell).is_none_or(|it| it.after == it.ground && it.after != Edit::AIR) {
                canvas.cells.set(cell, if cell.y == y || is_wet { top } else { dirt });
            }
        }
    }
    canvas.posed(Pose { quarters, ..Pose::default() }.inverse())
}

/// The height, as a mean in which near samples weigh most, and the block of the nearest.
fn land_at(samples: &[(BlockPos, Block)], column: Column) -> Option<(i32, &Block)> {
    let weight = |cell: BlockPos| {
        (f64::from(cell.x - column.x).powi(2) + f64::from(cell.z - column.z).powi(2) + 0.01)
            .powi(-2)
    };
    let (nearest, block) = samples.iter().max_by(|a, b| weight(a.0).total_cmp(&weight(b.0)))?;
    let total: f64 = samples.iter().map(|(cell, _)| weight(*cell)).sum();
    let height: f64 = samples.iter().map(|(cell, _)| weight(*cell) * f64::from(cell.y)).sum();
    Some((if block.is_wet() { nearest.y } else { (height / total).round() as i32 }, block))
}

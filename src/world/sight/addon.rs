//! Reads blocks through our add-on, which takes a box in one call.

use futures_util::future::try_join_all;
use serde_json::{Map, Value};

use super::{View, WorldAccess};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Bounds, Result},
    world::BlockRuns,
};

/// What a script can read in one tick without holding up the game.
const PART: BlockPos = BlockPos::new(16, 8, 16);
/// More answers of rough ground would not come through the bridge in time.
const CALLS_AT_ONCE: usize = 2;

pub async fn read(access: &dyn WorldAccess, areas: &[Bounds], view: &mut View) -> Result<()> {
    let parts: Vec<Bounds> = areas.iter().flat_map(|it| it.parts(PART)).collect();
    for parts in parts.chunks(CALLS_AT_ONCE) {
        let answers = try_join_all(parts.iter().map(|&it| access.read_box(it))).await?;
        for (part, BlockRuns { palette, runs, .. }) in parts.iter().zip(answers) {
            let kind = |(id, states): &(String, Map<String, Value>)| {
                Some(view.kind_of(Block::reported(id, states)?))
            };
            let kinds: Vec<_> = palette.iter().take(part.volume() as usize).map(kind).collect();
            let cells = runs
                .chunks_exact(2)
                .flat_map(|run| std::iter::repeat_n(kinds.get(run[0]).copied().flatten(), run[1]));
            for (cell, kind) in part.cells().zip(cells) {
                kind.into_iter().for_each(|kind| view.cells.set(cell, kind));
            }
        }
    }
    Ok(())
}

/// Those of these containers that are known to hold something. No command can tell.
pub async fn filled(access: &dyn WorldAccess, containers: &[BlockPos]) -> Vec<BlockPos> {
    let mut filled = Vec::new();
    for cells in containers.chunks(CALLS_AT_ONCE) {
        let reads = cells.iter().map(|&it| access.read_box(Bounds::at(it)));
        let Ok(answers) = try_join_all(reads).await else { break };
        let found = cells.iter().zip(answers).filter(|(_, it)| !it.filled.is_empty());
        filled.extend(found.map(|(&cell, _)| cell));
    }
    filled
}

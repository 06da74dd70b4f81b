//! Reads blocks through our add-on, which takes a box in one call.

use futures_util::future::try_join_all;

use serde_json::{Map, Value};

use super::View;
use crate::{
    build::Site,
    minecraft::block::Block,
    model::{Bounds, Cell, Result, failure},
    world::BlockRuns,
};

/// What a script can read in one tick without holding up the game.
const PART: Cell = [16, 8, 16];
/// More answers of rough ground would not come through the bridge in time.
const CALLS_AT_ONCE: usize = 2;

async fn ask(site: &Site, bounds: Bounds) -> Result<BlockRuns> {
    let reader = site.world.block_reader().ok_or_else(|| failure!(NotFound, "addon-absent"))?;
    site.until_stopped(reader.read(site.dimension, bounds)).await
}

pub async fn read(site: &Site, areas: &[Bounds], view: &mut View) -> Result<()> {
    let parts: Vec<Bounds> = areas.iter().flat_map(|it| it.parts(PART)).collect();
    for parts in parts.chunks(CALLS_AT_ONCE) {
        let answers = try_join_all(parts.iter().map(|&it| ask(site, it))).await?;
        for (part, BlockRuns { palette, runs, .. }) in parts.iter().zip(answers) {
            let mut kind = |(id, states): &(String, Map<String, Value>)| {
                Some(view.kind_of(Block::reported(id, states)?))
            };
            let kinds: Vec<Option<u16>> =
                palette.iter().take(part.volume() as usize).map(&mut kind).collect();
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
pub async fn filled(site: &Site, containers: &[Cell]) -> Vec<Cell> {
    let mut filled = Vec::new();
    for cells in containers.chunks(CALLS_AT_ONCE) {
        let Ok(answers) = try_join_all(cells.iter().map(|&it| ask(site, Bounds::at(it)))).await
        else {
            break;
        };
        filled.extend(
            cells
                .iter()
                .zip(answers)
                .filter(|(_, it)| !it.filled.is_empty())
                .map(|(&cell, _)| cell),
        );
    }
    filled
}

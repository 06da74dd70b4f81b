//! Keeps in the game's save the blocks that an id and states cannot bring back: a sign with its
//! words, a chest with its contents. Each is a structure of one cell.

use std::time::Duration;

use crate::{
    build::{JobLink, history, place::Edit},
    model::{BlockPos, Result},
    store::Build,
    world::sight::{self, WorldAccess},
};

/// The overwritten signs, containers and the like that one build keeps in the save for undo.
const MAX_KEPT: usize = 1024;
/// `stop` need not wait for a paused game.
const DELETING_TIME: Duration = Duration::from_secs(2);

/// Saves these cells as they are, and returns those that could not be saved.
pub async fn keep(
    link: &mut JobLink,
    build: &Build,
    edit: &mut Edit,
    mut cells: Vec<BlockPos>,
) -> Result<Vec<BlockPos>> {
    // An earlier copy may be out of date, and is saved over.
    let mut named = Vec::new();
    let mut lost = cells.split_off(cells.len().min(MAX_KEPT));
    for cell in cells {
        match edit.structure_of(cell).map(str::to_owned) {
            Some(name) => named.push((cell, name)),
            None if edit.kept.len() < MAX_KEPT => {
                named.push((cell, format!("mcbeagent:kept_{:016x}", rand::random::<u64>())));
                edit.kept.extend(named.last().cloned());
            }
            None => lost.push(cell),
        }
    }
    if named.is_empty() {
        return Ok(lost);
    }
    // The names are stored first, so that no crash leaves a structure that nothing will delete.
    let _ = history::write(link, build, edit).await;
    for (area, here) in sight::by_region(&named) {
        link.load(area).await?;
        let save =
            |(cell, name): &&(_, _)| format!("structure save {name} {cell} {cell} false disk");
        let answers = link.ask(here.iter().map(save).collect()).await?;
        lost.extend(here.iter().zip(answers).filter(|(_, it)| !it.succeeded()).map(|(it, _)| it.0));
    }
    Ok(lost)
}

pub async fn delete(link: &JobLink, kept: Vec<(BlockPos, String)>) {
    let commands: Vec<_> =
        kept.into_iter().map(|(_, name)| format!("structure delete {name}")).collect();
    let time = DELETING_TIME * (1 + commands.len() as u32 / 200);
    let _ = tokio::time::timeout(time, link.send(commands)).await;
}

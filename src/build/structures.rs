//! Keeps in the game's save the blocks that an id and states cannot bring back: a sign with its
//! words, a chest with its contents. Each is a structure of one cell.

use std::time::Duration;

use super::{Edit, Site, history};
use crate::{
    model::{Bounds, Cell, Result},
    store::Build,
};

/// Of one build, which bounds what undo leaves in a save.
const MAX_KEPT: usize = 1024;
/// `stop` need not wait for a paused game.
const DELETING_TIME: Duration = Duration::from_secs(2);

/// Saves these cells as they are, and returns those that could not be saved.
pub async fn keep(
    site: &mut Site,
    build: &Build,
    edit: &mut Edit,
    mut cells: Vec<Cell>,
) -> Result<Vec<Cell>> {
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
    let _ = history::write(site, build, edit).await;
    for area in build.bounds().parts([super::REGION_SIDE, 512, super::REGION_SIDE]) {
        let here: Vec<_> = named.iter().filter(|(cell, _)| area.contains(*cell)).collect();
        let Some(around) = Bounds::around(here.iter().map(|(cell, _)| Bounds::at(*cell))) else {
            continue;
        };
        site.load(around).await?;
        let saving = here
            .iter()
            .map(|(cell, name)| format!("structure save {name} {} false disk", Bounds::at(*cell)));
        let answers = site.ask(saving.collect()).await?;
        lost.extend(
            here.iter().zip(answers).filter(|(_, it)| !it.succeeded()).map(|((cell, _), _)| *cell),
        );
    }
    Ok(lost)
}

pub async fn delete(site: &Site, kept: Vec<(Cell, String)>) {
    let commands: Vec<_> =
        kept.into_iter().map(|(_, name)| format!("structure delete {name}")).collect();
    let time = DELETING_TIME * (1 + commands.len() as u32 / 200);
    let _ = tokio::time::timeout(time, site.send(commands)).await;
}

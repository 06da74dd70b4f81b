//! Moves a build's containers with it. No command can read what they hold, but `clone` takes that along.

use super::{CellState, Edit, EditDirection, verifying};
use crate::{
    build::{
        JobLink,
        design::{Canvas, Pose},
        site::Scene,
    },
    model::{BlockPos, Bounds, Result},
    world::sight::{REGION_SIDE, WorldAccess},
};

/// Limit: the containers that move with a build. Any more are broken open.
const MAX_CARRIED: usize = 256;

/// Each container of the old version that the new one has too, with its new cell, in an order in which that is free.
/// `canvas` gets them as they are, since a clone does not turn.
pub fn pair_up(canvas: &mut Canvas, scene: &Scene, pose: Pose) -> Vec<(BlockPos, BlockPos)> {
    let Some(old) = scene.standing.iter().rfind(|it| scene.is_own(&it.build)) else {
        return Vec::new();
    };
    let is_box = |index| old.edit.block(index).is_container() && old.edit.block(index).is_solid();
    let cells = old.edit.cells_with(|it| is_box(it.after)).filter(|&it| scene.is_own_cell(it));
    let pairs = cells.map(|from| (from, pose.cell(old.build.placed().inverse().cell(from))));
    let is_wanted = |&(from, to): &(BlockPos, BlockPos)| {
        canvas.block(to).zip(scene.view.block(from)).is_some_and(|(new, old)| new.id == old.id)
    };
    let mut waiting: Vec<_> = pairs.filter(is_wanted).take(MAX_CARRIED).collect();
    let mut ordered = Vec::new();
    while let Some(next) =
        waiting.iter().position(|(_, to)| waiting.iter().all(|(from, _)| from != to))
    {
        ordered.push(waiting.swap_remove(next));
    }
    // Those that keep their place, or would only change places, stay as they are.
    for (from, to) in ordered.iter().copied().chain(waiting.iter().map(|&(from, _)| (from, from))) {
        scene.view.block(from).into_iter().for_each(|it| canvas.put(to, it.clone()));
    }
    ordered
}

/// Returns the cells that a container has been moved into. The edit then tells what all of them hold.
pub async fn carry(
    link: &mut JobLink,
    edit: &mut Edit,
    way: EditDirection,
) -> Result<Vec<BlockPos>> {
    let mut pairs = edit.carried.clone();
    if way == EditDirection::Back {
        pairs = pairs.into_iter().rev().map(|(from, to)| (to, from)).collect();
    }
    let mut arrived = Vec::new();
    for (from, to) in pairs {
        let area = Bounds::between(from, to);
        let Some((source, target)) = edit.get(from).zip(edit.get(to)) else { continue };
        if area.size().x.max(area.size().z) > REGION_SIDE {
            continue;
        }
        link.load(area).await?;
        let [container, in_the_way] =
            [source, target].map(|it| edit.block(edit.ends(it, way).0).pattern());
        if !container.is_container() {
            continue;
        }
        let clearing = format!(
            "execute if block {from} {container} run fill {to} {to} air replace {in_the_way}"
        );
        let clearing = (!in_the_way.is_air() && !in_the_way.has_data()).then_some(clearing);
        let moving = format!(
            "execute if block {from} {container} if block {to} air run clone {from} {from} {to} replace move"
        );
        edit.set(from, source.holding(CellState::Unsure));
        edit.set(to, target.holding(CellState::Unsure));
        let answers = link.ask(clearing.into_iter().chain([moving]).collect()).await?;
        arrived.extend(answers.last().is_some_and(|it| it.succeeded()).then_some(to));
    }
    verifying::settle(link, edit).await?;
    Ok(arrived)
}

//! Lets builds that share cells be undone in any order.

use std::collections::HashSet;

use crate::{
    build::{
        JobLink, history,
        place::{CellState, Edit, EditDirection},
    },
    model::{BlockPos, Result},
    store::Build,
};

/// Leaves to later builds the cells that they have taken, and returns their number.
/// After an undo, their own undo leads to what was there before both.
pub async fn yield_to_later(
    link: &JobLink,
    build: &Build,
    edit: &mut Edit,
    way: EditDirection,
) -> Result<u64> {
    let mut taken = HashSet::new();
    let present = history::present_in(link, build.bounds()).await?;
    for later in present.iter().filter(|it| it.at > build.at) {
        let mut theirs = history::read(link, later).await?;
        let (shared, theirs) =
            edit.compute(move |edit| (hand_over(edit, &mut theirs, way), theirs)).await;
        if way == EditDirection::Back {
            let _ = history::write(link, later, &theirs).await;
        }
        taken.extend(shared);
    }
    for &cell in &taken {
        match edit.get(cell).filter(|_| way == EditDirection::Back) {
            // A redo can place it, once the later build is gone.
            Some(change) => edit.set(cell, change.holding(CellState::Before)),
            None => edit.remove(cell),
        }
    }
    Ok(taken.len() as u64)
}

/// Returns the cells that going this way must leave to the later edit.
fn hand_over(edit: &mut Edit, later: &mut Edit, way: EditDirection) -> Vec<BlockPos> {
    let due = edit.cells().filter(|(_, own)| own.is_due(way));
    let shared: Vec<_> =
        due.filter_map(|(cell, own)| Some((cell, own, later.get(cell)?))).collect();
    let mut taken = Vec::new();
    for (cell, own, mut theirs) in shared {
        let ours = edit.block(own.after).pattern();
        let [covers_ours, stands_on_ours] = [theirs.before, theirs.ground]
            .map(|it| own.holds != CellState::Air && later.block(it).is_like(&ours));
        if way == EditDirection::Forward && own.holds == CellState::Unsure && covers_ours {
            // The later build found our block, so it had been placed.
            edit.set(cell, own.holding(CellState::After));
            continue;
        } else if way == EditDirection::Back {
            let beneath = later.intern(edit.block(own.before));
            if stands_on_ours {
                (theirs.ground, later.covers_made) =
                    (beneath, later.covers_made || edit.covers_made);
            }
            if covers_ours {
                theirs.before = beneath;
            }
            later.set(cell, theirs);
            // Where the later build was cut short, our block may still be there to take back.
            if theirs.holds != CellState::After {
                continue;
            } else if covers_ours {
                let spent: Vec<_> = later.kept.extract_if(.., |it| it.0 == cell).collect();
                later.kept.extend(edit.kept.extract_if(.., |it| it.0 == cell));
                edit.kept.extend(spent);
            }
        }
        taken.push(cell);
    }
    taken
}

//! Brings what an edit believes of its cells into line with the world.

use super::{
    Change, Edit, Holds, Site, Way,
    sight::{self, Detail, mismatches},
};
use crate::model::{Grid, Result};

/// Leaves out the due cells that no longer hold what this way expects, and returns their number.
pub async fn drop_changed(site: &mut Site, edit: &mut Edit, way: Way) -> Result<u64> {
    let expected = edit
        .compute(move |edit| {
            edit.cells()
                .filter(|(_, it)| it.is_due(way))
                .map(|(cell, it)| (cell, edit.ends(it, way).0))
                .collect()
        })
        .await;
    let changed = mismatches(site, expected, &edit.patterns()).await?;
    changed.cells().for_each(|(cell, _)| edit.remove(cell));
    Ok(changed.len())
}

/// Finds out what each unsure cell holds. Those with a block of somebody else's are left out, and counted.
pub async fn settle(site: &mut Site, edit: &mut Edit) -> Result<u64> {
    if edit.count(|it| it.holds == Holds::Unsure) == 0 {
        return Ok(0);
    }
    let mut unsure: Grid =
        edit.cells().filter(|(_, it)| it.holds == Holds::Unsure).map(|(cell, _)| cell).collect();
    for holds in [Holds::After, Holds::Before, Holds::Air] {
        let ink = move |it: Change| match holds {
            Holds::After => it.after,
            Holds::Before => it.before,
            _ => Edit::AIR,
        };
        let expected =
            unsure.cells().filter_map(|(cell, _)| Some((cell, ink(edit.get(cell)?)))).collect();
        let rest = mismatches(site, expected, &edit.patterns()).await?;
        for (cell, _) in unsure.cells().filter(|&(cell, _)| !rest.contains(cell)) {
            edit.get(cell).into_iter().for_each(|it| edit.set(cell, it.holding(holds)));
        }
        unsure = rest;
    }
    unsure.cells().for_each(|(cell, _)| edit.remove(cell));
    Ok(unsure.len())
}

/// For an edit that was taken before game commands ran, finds the cells that they changed, and
/// leaves out the rest. A block that they cannot have placed is somebody's, unless `takes_any`.
/// Returns the number of those.
pub async fn find_changes(site: &mut Site, edit: &mut Edit, takes_any: bool) -> Result<u64> {
    let Some(ids) = edit.expected_ids.clone() else { return Ok(0) };
    let before =
        edit.compute(|edit| edit.cells().map(|(cell, it)| (cell, it.before)).collect()).await;
    let changed = mismatches(site, before, &edit.patterns()).await?;
    let view = sight::look(site, &changed, Detail::States).await?;
    let noting = move |edit: &mut Edit| {
        edit.rewrite(|cell, it| changed.contains(cell).then_some(it));
        for (cell, _) in changed.cells() {
            let placed = view
                .block(cell)
                .filter(|it| takes_any || it.is_air() || ids.iter().any(|id| it.id == *id));
            match placed.map(|it| edit.ink(it)).zip(edit.get(cell)) {
                Some((after, change)) => edit.set(cell, Change { after, ..change }),
                None => edit.remove(cell),
            }
        }
        edit.expected_ids = None;
        changed.len() - edit.count(|_| true)
    };
    Ok(edit.compute(noting).await)
}

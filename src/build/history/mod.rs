//! Each player's list of builds in a save, for undo and redo, and by their `names`.

mod names;
pub mod overlap;
pub mod snapshot;
pub mod structures;

use std::collections::HashSet;

use super::{
    Claims, JobLink, compute,
    design::Pose,
    place::{Edit, EditDirection},
    save,
};
use crate::{
    model::{Bounds, PlayerName, Result, WorldId, failure},
    store::{Build, Store},
    world::World,
};

pub use names::{bare_name, find, label, named};

/// Limit: the builds of one player in one save that can be undone.
const DEPTH: usize = 25;
/// Limit: the builds of one player that are kept for all saves of a world. We never learn that a save was deleted.
const MAX_RECORDS: usize = 200;

/// A build that has not been undone, with its edit.
pub struct StandingBuild {
    pub build: Build,
    pub edit: Edit,
}

impl Build {
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.tiles.iter().copied()).unwrap_or_default()
    }

    pub fn extent(&self) -> Bounds {
        self.extent.unwrap_or_else(|| self.bounds())
    }

    /// The place of its program.
    pub fn placed(&self) -> Pose {
        self.pose.map(|(quarters, shift)| Pose { quarters, shift }).unwrap_or_default()
    }

    /// What all versions of a build have in common.
    pub fn lineage(&self) -> i64 {
        self.first.unwrap_or(self.at)
    }

    /// A snapshot names no save, so it counts in each. Its undo fails in any but the right one.
    pub fn is_in(&self, save: Option<&str>) -> bool {
        self.has_snapshot() || (save.is_some() && self.save.as_deref() == save)
    }

    pub fn is_by(&self, player: &PlayerName) -> bool {
        self.player.matches(player.as_str())
    }
}

/// Of a world's builds, oldest first, the one that this player's undo or redo acts on.
pub fn next<'a>(
    builds: &'a [Build],
    player: &PlayerName,
    save: Option<&str>,
    way: EditDirection,
) -> Option<&'a Build> {
    let own = || builds.iter().filter(|it| it.is_by(player) && it.is_in(save) && !it.is_permanent);
    let last = own().rfind(|it| !it.is_undone);
    match way {
        EditDirection::Back => last,
        EditDirection::Forward => {
            last.filter(|it| it.unfinished).or_else(|| own().find(|it| it.is_undone))
        }
    }
}

/// Whether its player's next undo, or redo if it is undone, acts on this build in its save.
pub fn is_next(builds: &[Build], build: &Build) -> bool {
    let way = if build.is_undone { EditDirection::Forward } else { EditDirection::Back };
    next(builds, &build.player, build.save.as_deref(), way).is_some_and(|it| it.at == build.at)
}

/// The builds that stand in the link's save and dimension, oldest first.
pub async fn present(link: &JobLink) -> Result<Vec<Build>> {
    let mut builds = link.store.builds(&link.player_id.world).await?;
    builds.retain(|it| {
        !it.is_undone && it.dimension == link.dimension && it.is_in(link.save.as_deref())
    });
    Ok(builds)
}

/// As `present`, for those with an edit that reaches into a box.
pub async fn present_in(link: &JobLink, bounds: Bounds) -> Result<Vec<Build>> {
    let mut builds = present(link).await?;
    builds.retain(|it| !it.has_snapshot() && it.bounds().overlaps(bounds));
    Ok(builds)
}

/// The version that this one has replaced.
pub async fn previous(link: &JobLink, build: &Build) -> Result<Option<Build>> {
    let mut earlier = present(link).await?.into_iter().filter(|it| it.at < build.at);
    Ok(earlier.rfind(|it| Some(it.lineage()) == build.first))
}

pub async fn read(link: &JobLink, build: &Build) -> Result<Edit> {
    read_stored(&link.store, &link.player_id.world, build).await
}

pub async fn read_stored(store: &Store, world: &WorldId, build: &Build) -> Result<Edit> {
    let json = store.edit(world, build.at).await?;
    let edit = compute(move || serde_json::from_str(&json).map(Edit::with_doubts)).await?;
    edit.map_err(|error| failure!(Incomplete, "undo-unreadable", name = build.name, reason = error))
}

/// Stores a build with its edit. After an error, this process still has it, and a restart may lose it.
pub async fn write(link: &JobLink, build: &Build, edit: &Edit) -> Result<()> {
    // With no mark, no undo could tell its save from another.
    if build.save.is_none() {
        return Ok(());
    }
    let json = serde_json::to_string(edit)
        .map_err(|error| failure!(Reported, "verbatim", words = error))?;
    link.store.put_edit(&link.player_id.world, build, json).await
}

/// Forgets a build that has changed nothing.
pub async fn discard(link: &JobLink, build: &Build, edit: &mut Edit) {
    structures::delete(link, std::mem::take(&mut edit.kept)).await;
    link.store.delete_build(&link.player_id.world, build);
}

/// Stores a build that has just been made. It ends redo, and the oldest can no longer be undone.
pub async fn add(link: &JobLink, build: &Build, edit: &Edit) {
    let _ = write(link, build, edit).await;
    let builds = link.store.builds(&link.player_id.world).await.unwrap_or_default();
    let (mut depth, mut kept, mut too_old) = (0, 0, HashSet::new());
    for old in builds.iter().rev().filter(|it| it.is_by(&build.player)) {
        let is_here = old.is_in(link.save.as_deref());
        depth += usize::from(is_here && !old.is_undone);
        let is_past_undo = is_here && (old.is_undone || old.is_permanent || depth > DEPTH);
        // The newest version that no undo reaches is the one that undoing all others leaves standing.
        let stands =
            is_past_undo && !old.is_undone && too_old.insert(old.lineage()) && old.is_named();
        let is_kept = kept < MAX_RECORDS && (!is_past_undo || (stands && !old.has_snapshot()));
        kept += usize::from(is_kept);
        if is_kept && (!is_past_undo || old.is_permanent) {
            continue;
        }
        let mut edit = if is_here { read(link, old).await.ok() } else { None };
        if let Some(edit) = &mut edit {
            structures::delete(link, std::mem::take(&mut edit.kept)).await;
        }
        match edit.filter(|_| is_kept) {
            Some(edit) => {
                _ = write(
                    link,
                    &Build { is_permanent: true, unfinished: false, ..old.clone() },
                    &edit,
                )
                .await
            }
            None => link.store.delete_build(&link.player_id.world, old),
        }
    }
}

/// The builds of the open save that were cut short with nobody told, if `has_listener`. They count as told from now on.
pub async fn take_untold(
    world: &World,
    store: &Store,
    id: &WorldId,
    claims: &Claims,
    has_listener: impl Fn(&Build) -> bool,
) -> Vec<Build> {
    let mut builds = store.builds(id).await.unwrap_or_default();
    builds.retain(|it| it.unfinished && !it.is_told && has_listener(it) && !claims.any_in(id));
    if !builds.is_empty() {
        let mark = save::open_in(world).await;
        builds.retain(|it| it.is_in(mark.as_deref()));
    }
    builds.iter().for_each(|it| store.put_build(id, &Build { is_told: true, ..it.clone() }));
    builds
}

//! Each player's list of builds in a save, for undo and redo.

pub mod overlap;
pub mod snapshot;
pub mod structures;

use super::{
    Claims, JobLink, compute,
    place::{Edit, EditDirection},
    save,
};
use crate::{
    model::{Bounds, PlayerName, Result, WorldId, failure},
    store::{Build, Store},
    world::World,
};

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
    let own = || builds.iter().filter(|it| it.is_by(player) && it.is_in(save));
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

/// As `present_in`, with their edits.
pub async fn standing_in(link: &JobLink, bounds: Bounds) -> Result<Vec<StandingBuild>> {
    let mut standing = Vec::new();
    for build in present_in(link, bounds).await? {
        standing.push(StandingBuild { edit: read(link, &build).await?, build });
    }
    Ok(standing)
}

/// A player's latest build of a name, or of any, and its earlier versions, newest first.
pub fn versions(present: &[Build], player: &PlayerName, name: Option<&str>) -> Vec<Build> {
    let (mut name, mut versions) = (name.map(str::to_lowercase), Vec::new());
    for build in present.iter().rev().filter(|it| it.is_by(player) && it.pose.is_some()) {
        if *name.get_or_insert_with(|| build.name.to_lowercase()) == build.name.to_lowercase() {
            versions.push(build.clone());
            if !build.replaces {
                break;
            }
        }
    }
    versions
}

pub async fn read(link: &JobLink, build: &Build) -> Result<Edit> {
    let json = link.store.edit(&link.player_id.world, build.at).await?;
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

/// Stores a build that has just been made. It ends redo and pushes out the oldest, unless it has changed nothing.
pub async fn add(link: &JobLink, build: &Build, edit: &mut Edit) {
    if !edit.changes_anything() {
        structures::delete(link, std::mem::take(&mut edit.kept)).await;
        return link.store.delete_build(&link.player_id.world, build);
    }
    let _ = write(link, build, edit).await;
    let builds = link.store.builds(&link.player_id.world).await.unwrap_or_default();
    let mut depth = 0;
    for (age, old) in builds.iter().rev().filter(|it| it.is_by(&build.player)).enumerate() {
        let is_here = old.is_in(link.save.as_deref());
        depth += usize::from(is_here && !old.is_undone);
        if age >= MAX_RECORDS || (is_here && (old.is_undone || depth > DEPTH)) {
            if is_here && let Ok(edit) = read(link, old).await {
                structures::delete(link, edit.kept).await;
            }
            link.store.delete_build(&link.player_id.world, old);
        }
    }
}

/// The builds of the open save that were cut short with nobody told. They count as told from now on.
pub async fn take_untold(
    world: &World,
    store: &Store,
    id: &WorldId,
    claims: &Claims,
) -> Vec<Build> {
    let mut builds = store.builds(id).await.unwrap_or_default();
    builds.retain(|it| it.unfinished && !it.is_told && !claims.any_in(id));
    if !builds.is_empty() {
        let mark = save::open_in(world).await;
        builds.retain(|it| it.is_in(mark.as_deref()));
    }
    builds.iter().for_each(|it| store.put_build(id, &Build { is_told: true, ..it.clone() }));
    builds
}

//! Each world's undoable builds, and the ticking areas that builds have added.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{Store, sql};
use crate::model::{BlockPos, Bounds, Contents, Dimension, PlayerName, Result, WorldId, lock};

/// The stored record of one build, without its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// When it was first built, which is also its id.
    pub at: i64,
    /// When it was last built, undone or redone.
    pub changed_at: i64,
    pub player: PlayerName,
    pub name: String,
    pub dimension: Dimension,
    /// Boxes that cover all its cells.
    pub tiles: Vec<Bounds>,
    /// The mark of the save that it stands in.
    #[serde(default)]
    pub save: Option<String>,
    /// It is neither whole nor gone: its building, undo or redo was cut short.
    #[serde(default)]
    pub unfinished: bool,
    /// A player has read that it is unfinished.
    #[serde(default)]
    pub is_told: bool,
    /// Only a build of schema 6 has one, in place of an edit.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
    pub is_undone: bool,
    /// The program's quarter turns and origin, unless it was made by commands.
    pub pose: Option<(usize, BlockPos)>,
    /// For a new version of a build, the `at` of its first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first: Option<i64>,
    /// The box of the program's cells, without the work on its site.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extent: Option<Bounds>,
    /// If it was fitted to the land, the program's y that rests on the ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resting_layer: Option<i32>,
    /// This version takes the build away.
    #[serde(default)]
    pub is_removal: bool,
    /// It is too old to be undone, and is kept for its name and its cells.
    #[serde(default)]
    pub is_permanent: bool,
    /// What its signs, containers and frames were to hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contents: Vec<(BlockPos, Contents)>,
    /// The animals and villagers that come with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub animals: Vec<(BlockPos, String)>,
    /// A digest of each file that it has blocks from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
    /// The plots that it marks out, each with its holder. They hold while it stands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plots: Vec<(PlayerName, Bounds)>,
    /// A snapshot taken for an undo or redo that was cut short, which the next try must use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
}

/// A world's builds, kept in memory while they are in use, since undo must work on a full disk too. A
/// cluster keeps none, since any process may change them.
pub(super) struct CachedBuilds {
    pub builds: Vec<Build>,
    /// The edits that the database has not taken, by their build's `at`.
    unwritten: HashMap<i64, String>,
    pub used: Instant,
}

impl CachedBuilds {
    fn put(&mut self, build: &Build) {
        match self.builds.binary_search_by_key(&build.at, |it| it.at) {
            Ok(place) => self.builds[place] = build.clone(),
            Err(place) => self.builds.insert(place, build.clone()),
        }
    }
}

impl Store {
    /// Oldest first.
    pub async fn builds(&self, world: &WorldId) -> Result<Vec<Build>> {
        if let Some(cached) = lock(&self.cached_builds).get_mut(world) {
            cached.used = Instant::now();
            return Ok(cached.builds.clone());
        }
        let _ = self.flush().await;
        let builds = self.database.records(sql::builds(world)).await?;
        if self.is_shared {
            return Ok(builds);
        }
        let read = CachedBuilds { builds, unwritten: HashMap::new(), used: Instant::now() };
        Ok(lock(&self.cached_builds).entry(world.clone()).or_insert(read).builds.clone())
    }

    pub fn put_build(&self, world: &WorldId, build: &Build) {
        self.change_builds(world, sql::put_build(world, build), |it| it.put(build));
    }

    /// Stores a build together with its edit, and waits until both are written.
    pub async fn put_edit(&self, world: &WorldId, build: &Build, edit: String) -> Result<()> {
        self.change_builds(world, sql::put_build_and_edit(world, build, &edit), |cached| {
            cached.put(build);
            cached.unwritten.insert(build.at, edit);
        });
        self.flush().await?;
        lock(&self.cached_builds).get_mut(world).map(|it| it.unwritten.remove(&build.at));
        Ok(())
    }

    pub async fn edit(&self, world: &WorldId, at: i64) -> Result<String> {
        let unwritten = |it: &CachedBuilds| it.unwritten.get(&at).cloned();
        if let Some(edit) = lock(&self.cached_builds).get(world).and_then(unwritten) {
            return Ok(edit);
        }
        self.build_column(sql::build_edit(world, at)).await
    }

    /// It is empty if there is no such build.
    async fn build_column(&self, query: sql::Statement) -> Result<String> {
        let _ = self.flush().await;
        Ok(self.database.texts(query).await?.pop().unwrap_or_default())
    }

    /// Of all worlds, newest first.
    pub async fn newest_builds(&self, most: i64) -> Result<Vec<(WorldId, Build)>> {
        let _ = self.flush().await;
        self.database.records_by_world(sql::newest_builds(most)).await
    }

    pub fn keep_program(&self, world: &WorldId, build: &Build, program: &str) {
        self.writer.push(vec![sql::put_build_program(world, build.at, program)]);
    }

    pub async fn program(&self, world: &WorldId, at: i64) -> Result<String> {
        self.build_column(sql::build_program(world, at)).await
    }

    pub fn delete_build(&self, world: &WorldId, build: &Build) {
        self.change_builds(world, sql::delete_build(world, build.at), |cached| {
            cached.builds.retain(|it| it.at != build.at);
            cached.unwritten.remove(&build.at);
        });
    }

    fn change_builds(
        &self,
        world: &WorldId,
        statement: sql::Statement,
        change: impl FnOnce(&mut CachedBuilds),
    ) {
        let mut cached_builds = lock(&self.cached_builds);
        if let Some(cached) = cached_builds.get_mut(world) {
            change(cached);
        }
        self.writer.push(vec![statement]);
    }

    pub async fn ticking_areas(&self, world: &WorldId) -> Result<Vec<(String, Dimension)>> {
        let rows: Vec<(String, String)> = self.database.rows(sql::ticking_areas(world)).await?;
        Ok(rows.into_iter().filter_map(|(name, id)| Some((name, Dimension::named(&id)?))).collect())
    }

    pub fn note_ticking_area(&self, world: &WorldId, name: &str, dimension: Dimension) {
        self.writer.push(vec![sql::put_ticking_area(world, name, dimension.id())]);
    }

    pub fn forget_ticking_area(&self, world: &WorldId, name: &str) {
        self.writer.push(vec![sql::delete_ticking_area(world, name)]);
    }
}

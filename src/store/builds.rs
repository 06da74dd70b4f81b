//! Each world's undoable builds, and the ticking areas that builds have added.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{Store, sql};
use crate::model::{Bounds, Cell, Dimension, PlayerName, Result, WorldId, lock};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub at: i64,
    /// When it was last built, undone or redone.
    pub changed_at: i64,
    pub player: PlayerName,
    pub name: String,
    pub dimension: Dimension,
    /// They cover all its cells.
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
    pub pose: Option<(usize, Cell)>,
    /// It is a new version of its player's build of the same name.
    pub replaces: bool,
    /// A snapshot taken for an undo or redo that was cut short, which the next try must use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<String>,
}

/// Undo must work on a full disk too, so a world's builds stay in memory while they are in use.
/// In a cluster they do not, since any process may change them.
pub(super) struct Journal {
    pub builds: Vec<Build>,
    /// The edits that the database has not taken, by their build's `at`.
    unwritten: HashMap<i64, String>,
    pub used: Instant,
}

impl Journal {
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
        if let Some(journal) = lock(&self.journals).get_mut(world) {
            journal.used = Instant::now();
            return Ok(journal.builds.clone());
        }
        let _ = self.flush().await;
        let rows: Vec<(String,)> = self.database.rows(sql::builds(world)).await?;
        let builds =
            rows.iter().map(|(json,)| self.database.parse(json)).collect::<Result<_, _>>()?;
        if self.is_shared {
            return Ok(builds);
        }
        Ok(lock(&self.journals)
            .entry(world.clone())
            .or_insert(Journal { builds, unwritten: HashMap::new(), used: Instant::now() })
            .builds
            .clone())
    }

    pub fn put_build(&self, world: &WorldId, build: &Build) {
        self.change_journal(world, sql::put_build(world, build), |it| it.put(build));
    }

    /// Stores a build together with its edit, and waits until both are written.
    pub async fn put_edit(&self, world: &WorldId, build: &Build, edit: String) -> Result<()> {
        self.change_journal(world, sql::put_build_and_edit(world, build, &edit), |journal| {
            journal.put(build);
            journal.unwritten.insert(build.at, edit);
        });
        self.flush().await?;
        lock(&self.journals).get_mut(world).map(|it| it.unwritten.remove(&build.at));
        Ok(())
    }

    pub async fn edit(&self, world: &WorldId, at: i64) -> Result<String> {
        if let Some(edit) = lock(&self.journals).get(world).and_then(|it| it.unwritten.get(&at)) {
            return Ok(edit.clone());
        }
        let _ = self.flush().await;
        let mut rows: Vec<(String,)> = self.database.rows(sql::build_edit(world, at)).await?;
        Ok(rows.pop().unwrap_or_default().0)
    }

    /// Of all worlds, newest first.
    pub async fn newest_builds(&self, most: i64) -> Result<Vec<(WorldId, Build)>> {
        let _ = self.flush().await;
        let rows: Vec<(String, String)> = self.database.rows(sql::newest_builds(most)).await?;
        rows.into_iter()
            .map(|(world, json)| Ok((WorldId::stored(world), self.database.parse(&json)?)))
            .collect()
    }

    pub fn keep_program(&self, world: &WorldId, build: &Build, program: &str) {
        self.writer.push(vec![sql::put_build_program(world, build.at, program)]);
    }

    pub async fn program(&self, world: &WorldId, at: i64) -> Result<String> {
        let _ = self.flush().await;
        Ok(self
            .database
            .rows(sql::build_program(world, at))
            .await?
            .pop()
            .map(|(program,)| program)
            .unwrap_or_default())
    }

    pub fn delete_build(&self, world: &WorldId, build: &Build) {
        self.change_journal(world, sql::delete_build(world, build.at), |journal| {
            journal.builds.retain(|it| it.at != build.at);
            journal.unwritten.remove(&build.at);
        });
    }

    fn change_journal(
        &self,
        world: &WorldId,
        statement: sql::Statement,
        change: impl FnOnce(&mut Journal),
    ) {
        let mut journals = lock(&self.journals);
        if let Some(journal) = journals.get_mut(world) {
            change(journal);
        }
        self.writer.push(vec![statement]);
    }

    pub async fn ticking_areas(&self, world: &WorldId) -> Result<Vec<(String, Dimension)>> {
        let rows: Vec<(String, String)> = self.database.rows(sql::ticking_areas(world)).await?;
        Ok(rows
            .into_iter()
            .filter_map(|(name, dimension)| Some((name, Dimension::named(&dimension)?)))
            .collect())
    }

    pub fn note_ticking_area(&self, world: &WorldId, name: &str, dimension: Dimension) {
        self.writer.push(vec![sql::put_ticking_area(world, name, dimension.id())]);
    }

    pub fn forget_ticking_area(&self, world: &WorldId, name: &str) {
        self.writer.push(vec![sql::delete_ticking_area(world, name)]);
    }
}

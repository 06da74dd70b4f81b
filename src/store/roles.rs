//! What the admins of each world have decided. It is small, so all of it stays in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::{Database, sql, writer::Writer};
use crate::model::{ClusterUpdate, PlayerId, Result, Role, UpdateSender, WorldId, lock};

/// Other processes may hear of a change about this long before it is written.
const WRITE_LAG: Duration = Duration::from_millis(200);

/// The roles that admins have given, and the worlds that they have paused.
pub struct Roles {
    writer: Writer,
    updates: UpdateSender,
    assignments: Mutex<Assignments>,
}

#[derive(Default)]
struct Assignments {
    given: HashMap<(WorldId, String), Role>,
    paused: HashSet<WorldId>,
    changed_at: Option<Instant>,
}

fn key(player_id: &PlayerId) -> (WorldId, String) {
    (player_id.world.clone(), player_id.player.as_str().to_ascii_lowercase())
}

impl Roles {
    pub(super) async fn load(
        database: &Database,
        writer: Writer,
        updates: UpdateSender,
    ) -> Result<Self> {
        let roles = Self { writer, updates, assignments: Mutex::default() };
        roles.reload(database).await?;
        Ok(roles)
    }

    pub async fn reload(&self, database: &Database) -> Result<()> {
        loop {
            let (began, mut read) = (Instant::now(), Assignments::default());
            self.writer.flush().await?;
            let given: Vec<(String, String, String)> = database.rows(sql::roles()).await?;
            for (world, player, role) in given {
                read.given.insert((WorldId::stored(world), player), database.parse(&role)?);
            }
            let paused = database.texts(sql::paused_worlds()).await?;
            read.paused.extend(paused.into_iter().map(WorldId::stored));
            {
                let mut assignments = lock(&self.assignments);
                if assignments.changed_at.is_none_or(|it| it + WRITE_LAG < began) {
                    *assignments = read;
                    return Ok(());
                }
            }
            sleep(WRITE_LAG).await;
        }
    }

    pub fn of(&self, player_id: &PlayerId) -> Option<Role> {
        lock(&self.assignments).given.get(&key(player_id)).copied()
    }

    /// Names in lower case, sorted.
    pub fn holders(&self, world: &WorldId, role: Role) -> Vec<String> {
        let given = &lock(&self.assignments).given;
        let holders = given.iter().filter(|((place, _), held)| place == world && **held == role);
        let mut names: Vec<String> = holders.map(|((_, name), _)| name.clone()).collect();
        names.sort();
        names
    }

    /// `None` gives the player the world's default role again.
    pub fn set(&self, player_id: &PlayerId, role: Option<Role>) {
        self.set_in_memory(player_id, role);
        self.writer.push(vec![
            role.map_or_else(|| sql::delete_role(player_id), |role| sql::put_role(player_id, role)),
        ]);
        self.updates.send(|| ClusterUpdate::Role(player_id.clone(), role));
    }

    /// As `set`, for what another process has stored.
    pub fn set_in_memory(&self, player_id: &PlayerId, role: Option<Role>) {
        let mut assignments = lock(&self.assignments);
        assignments.changed_at = Some(Instant::now());
        match role {
            Some(role) => assignments.given.insert(key(player_id), role),
            None => assignments.given.remove(&key(player_id)),
        };
    }

    pub fn is_paused(&self, world: &WorldId) -> bool {
        lock(&self.assignments).paused.contains(world)
    }

    pub fn set_paused(&self, world: &WorldId, is_paused: bool) {
        self.set_paused_in_memory(world, is_paused);
        self.writer.push(vec![sql::set_paused(world, is_paused)]);
        self.updates.send(|| ClusterUpdate::Paused(world.clone(), is_paused));
    }

    pub fn set_paused_in_memory(&self, world: &WorldId, is_paused: bool) {
        let mut assignments = lock(&self.assignments);
        assignments.changed_at = Some(Instant::now());
        match is_paused {
            true => assignments.paused.insert(world.clone()),
            false => assignments.paused.remove(world),
        };
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.assignments).given.is_empty()
    }

    pub(super) fn drop_player(&self, name: &str) {
        lock(&self.assignments).given.retain(|(_, player), _| !player.eq_ignore_ascii_case(name));
    }
}

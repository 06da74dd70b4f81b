//! What the admins of each world have decided. It is small, so all of it stays in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::{Database, sql, writer::Writer};
use crate::model::{ClusterUpdate, PlayerId, Result, Role, UpdateSender, WorldId, lock};

/// A change may be told before it is written, by about this much.
const WRITE_LAG: Duration = Duration::from_millis(200);

pub struct Roles {
    writer: Writer,
    updates: UpdateSender,
    decided: Mutex<Decided>,
}

#[derive(Default)]
struct Decided {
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
        let roles = Self { writer, updates, decided: Mutex::default() };
        roles.reload(database).await?;
        Ok(roles)
    }

    pub async fn reload(&self, database: &Database) -> Result<()> {
        loop {
            let (began, mut read) = (Instant::now(), Decided::default());
            self.writer.flush().await?;
            for (world, player, role) in
                database.rows::<(String, String, String)>(sql::roles()).await?
            {
                read.given.insert((WorldId::stored(world), player), database.parse(&role)?);
            }
            let paused = database.rows(sql::paused_worlds()).await?;
            read.paused.extend(paused.into_iter().map(|(world,)| WorldId::stored(world)));
            {
                let mut decided = lock(&self.decided);
                if decided.changed_at.is_none_or(|it| it + WRITE_LAG < began) {
                    *decided = read;
                    return Ok(());
                }
            }
            sleep(WRITE_LAG).await;
        }
    }

    pub fn of(&self, player_id: &PlayerId) -> Option<Role> {
        lock(&self.decided).given.get(&key(player_id)).copied()
    }

    /// Names in lower case, sorted.
    pub fn holders(&self, world: &WorldId, role: Role) -> Vec<String> {
        let given = &lock(&self.decided).given;
        let holders = given.iter().filter(|((place, _), held)| place == world && **held == role);
        let mut names: Vec<String> = holders.map(|((_, name), _)| name.clone()).collect();
        names.sort();
        names
    }

    /// `None` gives the player the world's default role again.
    pub fn set(&self, player_id: &PlayerId, role: Option<Role>) {
        self.note(player_id, role);
        self.writer.push(vec![
            role.map_or_else(|| sql::delete_role(player_id), |role| sql::put_role(player_id, role)),
        ]);
        self.updates.send(|| ClusterUpdate::Role(player_id.clone(), role));
    }

    /// As `set`, for what another process has stored.
    pub fn note(&self, player_id: &PlayerId, role: Option<Role>) {
        let mut decided = lock(&self.decided);
        decided.changed_at = Some(Instant::now());
        match role {
            Some(role) => decided.given.insert(key(player_id), role),
            None => decided.given.remove(&key(player_id)),
        };
    }

    pub fn is_paused(&self, world: &WorldId) -> bool {
        lock(&self.decided).paused.contains(world)
    }

    pub fn set_paused(&self, world: &WorldId, is_paused: bool) {
        self.note_paused(world, is_paused);
        self.writer.push(vec![sql::set_paused(world, is_paused)]);
        self.updates.send(|| ClusterUpdate::Paused(world.clone(), is_paused));
    }

    pub fn note_paused(&self, world: &WorldId, is_paused: bool) {
        let mut decided = lock(&self.decided);
        decided.changed_at = Some(Instant::now());
        if is_paused {
            decided.paused.insert(world.clone())
        } else {
            decided.paused.remove(world)
        };
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.decided).given.is_empty()
    }

    pub(super) fn drop_player(&self, name: &str) {
        lock(&self.decided).given.retain(|(_, player), _| !player.eq_ignore_ascii_case(name));
    }
}

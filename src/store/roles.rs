//! What the admins of each world have decided. It is small, so all of it stays in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use super::{Database, sql, writer::Writer};
use crate::model::{Herald, News, Role, Seat, Text, WorldId, lock};

pub struct Roles {
    writer: Writer,
    herald: Herald,
    given: Mutex<HashMap<(WorldId, String), Role>>,
    paused: Mutex<HashSet<WorldId>>,
}

fn key(seat: &Seat) -> (WorldId, String) {
    (seat.world.clone(), seat.player.as_str().to_ascii_lowercase())
}

impl Roles {
    pub(super) async fn load(
        database: &Database,
        writer: Writer,
        herald: Herald,
    ) -> Result<Self, Text> {
        let roles = Self { writer, herald, given: Mutex::default(), paused: Mutex::default() };
        roles.reload(database).await?;
        Ok(roles)
    }

    pub async fn reload(&self, database: &Database) -> Result<(), Text> {
        self.writer.flush().await?;
        let mut given = HashMap::new();
        for (world, player, role) in database.rows::<(String, String, String)>(sql::roles()).await?
        {
            given.insert((WorldId::stored(world), player), database.parse(&role)?);
        }
        let paused = database
            .rows(sql::paused_worlds())
            .await?
            .into_iter()
            .map(|(world,)| WorldId::stored(world));
        *lock(&self.paused) = paused.collect();
        *lock(&self.given) = given;
        Ok(())
    }

    pub fn of(&self, seat: &Seat) -> Option<Role> {
        lock(&self.given).get(&key(seat)).copied()
    }

    /// Names in lower case, sorted.
    pub fn holders(&self, world: &WorldId, role: Role) -> Vec<String> {
        let given = lock(&self.given);
        let holders = given.iter().filter(|((place, _), held)| place == world && **held == role);
        let mut names: Vec<String> = holders.map(|((_, name), _)| name.clone()).collect();
        names.sort();
        names
    }

    /// `None` gives the player the world's default role again.
    pub fn set(&self, seat: &Seat, role: Option<Role>) {
        self.note(seat, role);
        self.writer.push(vec![
            role.map_or_else(|| sql::delete_role(seat), |role| sql::put_role(seat, role)),
        ]);
        self.herald.tell(|| News::Role(seat.clone(), role));
    }

    /// As `set`, for what another process has stored.
    pub fn note(&self, seat: &Seat, role: Option<Role>) {
        match role {
            Some(role) => lock(&self.given).insert(key(seat), role),
            None => lock(&self.given).remove(&key(seat)),
        };
    }

    pub fn is_paused(&self, world: &WorldId) -> bool {
        lock(&self.paused).contains(world)
    }

    pub fn set_paused(&self, world: &WorldId, is_paused: bool) {
        self.note_paused(world, is_paused);
        self.writer.push(vec![sql::set_paused(world, is_paused)]);
        self.herald.tell(|| News::Paused(world.clone(), is_paused));
    }

    pub fn note_paused(&self, world: &WorldId, is_paused: bool) {
        let mut paused = lock(&self.paused);
        if is_paused {
            paused.insert(world.clone())
        } else {
            paused.remove(world)
        };
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.given).is_empty()
    }

    pub(super) fn drop_player(&self, name: &str) {
        lock(&self.given).retain(|(_, player), _| !player.eq_ignore_ascii_case(name));
    }
}

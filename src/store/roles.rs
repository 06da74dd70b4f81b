//! What the admins of each world have decided. It is small, so all of it stays in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use super::{Database, sql, writer::Writer};
use crate::model::{Role, Seat, Text, WorldId, lock};

pub struct Roles {
    writer: Writer,
    given: Mutex<HashMap<(WorldId, String), Role>>,
    paused: Mutex<HashSet<WorldId>>,
}

fn key(seat: &Seat) -> (WorldId, String) {
    (seat.world.clone(), seat.player.as_str().to_ascii_lowercase())
}

impl Roles {
    pub(super) async fn load(database: &Database, writer: Writer) -> Result<Self, Text> {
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
        Ok(Self { writer, given: Mutex::new(given), paused: Mutex::new(paused.collect()) })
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
        let mut given = lock(&self.given);
        match role {
            Some(role) => given.insert(key(seat), role),
            None => given.remove(&key(seat)),
        };
        self.writer.push(vec![
            role.map_or_else(|| sql::delete_role(seat), |role| sql::put_role(seat, role)),
        ]);
    }

    pub fn is_paused(&self, world: &WorldId) -> bool {
        lock(&self.paused).contains(world)
    }

    pub fn set_paused(&self, world: &WorldId, is_paused: bool) {
        let mut paused = lock(&self.paused);
        if is_paused {
            paused.insert(world.clone())
        } else {
            paused.remove(world)
        };
        self.writer.push(vec![sql::set_paused(world, is_paused)]);
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.given).is_empty()
    }

    pub(super) fn drop_player(&self, name: &str) {
        lock(&self.given).retain(|(_, player), _| !player.eq_ignore_ascii_case(name));
    }
}

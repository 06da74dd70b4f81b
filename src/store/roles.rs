//! What the admins of each world have decided. It is small, so all of it stays in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::{Database, sql, writer::Writer};
use crate::model::{Herald, News, Role, Seat, Text, WorldId, lock};

/// A change may be told before it is written, by about this much.
const WRITE_LAG: Duration = Duration::from_millis(200);

pub struct Roles {
    writer: Writer,
    herald: Herald,
    decided: Mutex<Decided>,
}

#[derive(Default)]
struct Decided {
    given: HashMap<(WorldId, String), Role>,
    paused: HashSet<WorldId>,
    changed_at: Option<Instant>,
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
        let roles = Self { writer, herald, decided: Mutex::default() };
        roles.reload(database).await?;
        Ok(roles)
    }

    pub async fn reload(&self, database: &Database) -> Result<(), Text> {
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

    pub fn of(&self, seat: &Seat) -> Option<Role> {
        lock(&self.decided).given.get(&key(seat)).copied()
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
    pub fn set(&self, seat: &Seat, role: Option<Role>) {
        self.note(seat, role);
        self.writer.push(vec![
            role.map_or_else(|| sql::delete_role(seat), |role| sql::put_role(seat, role)),
        ]);
        self.herald.tell(|| News::Role(seat.clone(), role));
    }

    /// As `set`, for what another process has stored.
    pub fn note(&self, seat: &Seat, role: Option<Role>) {
        let mut decided = lock(&self.decided);
        decided.changed_at = Some(Instant::now());
        match role {
            Some(role) => decided.given.insert(key(seat), role),
            None => decided.given.remove(&key(seat)),
        };
    }

    pub fn is_paused(&self, world: &WorldId) -> bool {
        lock(&self.decided).paused.contains(world)
    }

    pub fn set_paused(&self, world: &WorldId, is_paused: bool) {
        self.note_paused(world, is_paused);
        self.writer.push(vec![sql::set_paused(world, is_paused)]);
        self.herald.tell(|| News::Paused(world.clone(), is_paused));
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

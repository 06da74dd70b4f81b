//! Removes a player: their own rows, and their name from what belongs to others.

use std::{collections::HashSet, path::Path};

use futures_util::TryStreamExt;

use super::{
    DEFAULT_CONVERSATION, Database, SWEEP_INTERVAL,
    database::Pool,
    sql::{self, Statement, Value},
    sqlite, stamp,
};
use crate::{
    config::Secret,
    model::{PlayerId, Pseudonym, Result, WorldId},
};

#[derive(Clone, Copy)]
enum Content {
    Prose,
    Json,
    Program,
}
use Content::{Json, Program, Prose};

/// A table's name, the columns that find a row, and the columns in which people write.
struct Table(&'static str, &'static [&'static str], &'static [(&'static str, Content)]);

/// All tables that have a `world`.
#[rustfmt::skip]
const TABLES: [Table; 17] = [
    Table("app_entries", &["world", "player", "session", "at"], &[("session", Prose), ("entry", Json)]),
    Table("app_sessions", &["world", "player", "id"], &[("id", Prose)]),
    Table("app_state", &["world", "player", "session", "name"], &[("session", Prose), ("name", Prose), ("value", Json)]),
    Table("blueprints", &["world", "player", "name"], &[("name", Prose), ("program", Program)]),
    Table("builds", &["world", "at"], &[("record", Json), ("program", Program)]),
    Table("conversations", &["world", "player", "name"], &[("name", Prose), ("title", Prose), ("summary", Prose)]),
    Table("house_rules", &["world"], &[("rules", Prose)]),
    Table("memories", &["world", "player", "number"], &[("fact", Prose)]),
    Table("notes", &["world", "at"], &[("record", Json)]),
    Table("orders", &["world", "at"], &[("record", Json)]),
    Table("paused_worlds", &["world"], &[]),
    Table("profiles", &["world", "player"], &[("settings", Json)]),
    Table("roles", &["world"], &[]),
    Table("saves", &["world", "player", "number"], &[("title", Prose), ("conversation", Prose), ("history", Json)]),
    Table("spending", &["world"], &[]),
    Table("ticking_areas", &["world"], &[]),
    Table("turns", &["world", "player", "conversation", "at"], &[("conversation", Prose), ("messages", Json)]),
];

/// Those of [`TABLES`] that a database of this format has. A backup's may be older than ours.
fn tables_of(format: i64) -> impl Iterator<Item = &'static Table> {
    TABLES.iter().filter(move |Table(name, ..)| {
        format >= 9 || !["house_rules", "notes", "orders"].contains(name)
    })
}

/// What a world is called once the player after whom it was named is forgotten.
pub fn anonymized(world: &WorldId) -> WorldId {
    let kind = world.as_str().split(':').next().unwrap_or_default();
    WorldId::stored(format!("{kind}:#{}", &Secret::fingerprint(world.as_str())[..8]))
}

impl Table {
    /// `None` if the row does not mention the player. It leaves a row alone that has changed meanwhile.
    fn without_mentions(
        &self,
        row: &[(String, Value)],
        pseudonym: &Pseudonym,
    ) -> Option<Statement> {
        let Self(table, key, written) = *self;
        let value_of = |column: &str| Some(&row.iter().find(|(name, _)| name == column)?.1);
        let (mut values, mut changes, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        let mut equals = |column: &str, value: Value| {
            values.push(value);
            format!("\"{column}\" = ${}", values.len())
        };
        for &(column, content) in written {
            let Some(Value::Text(old)) = value_of(column) else { continue };
            let new = match content {
                Prose if old == DEFAULT_CONVERSATION => None,
                Prose => pseudonym.in_prose(old),
                Json => pseudonym.in_json(old),
                Program => pseudonym.in_program(old),
            };
            if let Some(new) = new {
                changes.push(equals(column, Value::Text(new)));
                conditions.push(equals(column, Value::Text(old.clone())));
            }
        }
        changes.first()?;
        for column in key {
            conditions.push(equals(column, value_of(column)?.clone()));
        }
        let (changes, conditions) = (changes.join(", "), conditions.join(" AND "));
        Some(Statement::built(format!("UPDATE {table} SET {changes} WHERE {conditions}"), values))
    }
}

impl Database {
    /// The id that a world's data is stored under. It is anonymized if the host was once forgotten.
    pub async fn stored_id_of(&self, world: WorldId) -> WorldId {
        let former = anonymized(&world);
        if self.has_rows_of(&former).await.unwrap_or_default() { former } else { world }
    }

    async fn has_rows_of(&self, world: &WorldId) -> Result<bool> {
        Ok(!self.texts(sql::any_row_of(world)).await?.is_empty())
    }

    /// Tells the pseudonym how the player's name is spelled here, if it is known.
    pub async fn learn_spelling(&self, pseudonym: &mut Pseudonym) -> Result<()> {
        let own_name = |id: &str| id.split_once(':').map_or(id, |(_, name)| name).to_owned();
        for PlayerId { world, player } in self.players().await? {
            pseudonym.learn(player.as_str());
            if world.is_named_after(&pseudonym.player) {
                pseudonym.learn(&own_name(world.as_str()));
            }
        }
        // A backup from before format 8 has no such table.
        for credential in self.credentials_in_force().await.unwrap_or_default() {
            pseudonym.learn(&own_name(&credential.subject));
        }
        let (roles, typed): (Vec<(String, String, String)>, _) =
            (self.rows(sql::roles()).await?, pseudonym.player.clone());
        let has_role = |(world, player, _): (String, String, _)| {
            typed.matches(&player) || WorldId::stored(world).is_named_after(&typed)
        };
        if !pseudonym.is_known() && roles.into_iter().any(has_role) {
            pseudonym.learn(typed.as_str());
        }
        Ok(())
    }

    /// Removes a player from every world, and from the memory of any server that runs.
    /// `is_configured` tells the worlds whose name `config.json` gives, and which must keep it.
    pub async fn erase(
        &self,
        pseudonym: &Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        const MINUTE: i64 = 60_000_000;
        let name = pseudonym.player.as_str();
        self.erase_rows(pseudonym, is_configured).await?;
        self.write(&[sql::put_erasure(name, stamp() + MINUTE)]).await?;
        // A server may write once more before it notices.
        tokio::time::sleep(SWEEP_INTERVAL * 3).await;
        self.erase_rows(pseudonym, is_configured).await?;
        self.write(&[sql::delete_erasure(name)]).await?;
        self.scrub().await
    }

    /// A backup keeps its format, so that the release which wrote it can still open it.
    pub async fn erase_in_backup(
        path: &Path,
        pseudonym: &mut Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        let backup = sqlite::open_as_it_is(path).await?;
        let outcome = async {
            backup.learn_spelling(pseudonym).await?;
            backup.erase_rows(pseudonym, is_configured).await?;
            backup.scrub().await
        };
        let outcome = outcome.await;
        backup.close().await;
        outcome
    }

    async fn erase_rows(
        &self,
        pseudonym: &Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        let name = pseudonym.player.as_str();
        let format = self.row::<(i64,)>(sql::format()).await?.unwrap_or_default().0;
        let (mut own, has_credentials) = (sql::erase(name), format >= 8);
        own.extend(sql::erase_orders_and_notes(name).into_iter().filter(|_| format >= 9));
        own.extend(has_credentials.then(|| sql::erase_tokens(name, stamp())));
        self.write(&own).await?;

        let found = self.find_mentions(pseudonym, format).await;
        let (mut statements, mut worlds) = found.map_err(|error| self.explain(&error))?;
        let keys = if has_credentials { self.world_keys().await? } else { Vec::new() };
        worlds.extend(keys.into_iter().map(|it| WorldId::stored(it.subject)));
        worlds.retain(|it| it.is_named_after(&pseudonym.player) && !is_configured(it));
        for world in &worlds {
            let mut new = anonymized(world);
            while self.has_rows_of(&new).await? {
                new = anonymized(&new);
            }
            let columns = tables_of(format).map(|&Table(name, ..)| (name, "world"));
            let of_credentials = has_credentials.then_some(("credentials", "subject"));
            for (table, column) in columns.chain(of_credentials) {
                let sql = format!("UPDATE {table} SET {column} = $1 WHERE {column} = $2");
                statements.push(Statement::built(sql, vec![(&new).into(), world.into()]));
            }
        }
        if has_credentials {
            for (id, detail) in self.rows::<(String, String)>(sql::token_details()).await? {
                statements
                    .extend(pseudonym.in_prose(&detail).map(|it| sql::put_token_detail(&id, &it)));
            }
        }
        self.write(&statements).await
    }

    /// The changes to the rows that mention the player, and all worlds.
    async fn find_mentions(
        &self,
        pseudonym: &Pseudonym,
        format: i64,
    ) -> sqlx::Result<(Vec<Statement>, HashSet<WorldId>)> {
        let (mut reading, mut statements, mut worlds) =
            (self.begin_reading().await?, Vec::new(), HashSet::new());
        for table @ Table(name, _, written) in tables_of(format) {
            let columns = if written.is_empty() { "DISTINCT world" } else { "*" };
            let mut rows = reading.stream(format!("SELECT {columns} FROM {name}"));
            while let Some(row) = rows.try_next().await? {
                statements.extend(table.without_mentions(&row, pseudonym));
                let world = row.into_iter().find(|(column, _)| column == "world");
                if let Some((_, Value::Text(world))) = world {
                    worlds.insert(WorldId::stored(world));
                }
            }
        }
        reading.commit().await?;
        Ok((statements, worlds))
    }

    async fn scrub(&self) -> Result<()> {
        match &self.pool {
            Pool::Sqlite(pool) => sqlite::scrub(pool, &self.location).await,
            #[cfg(feature = "postgres")]
            Pool::Postgres(_) => Ok(()),
        }
    }
}

#[test]
fn every_table_of_a_world_is_searched() {
    let searched = super::copy::TABLES.into_iter().filter(|&it| it != "credentials");
    assert!(searched.eq(TABLES.iter().map(|&Table(name, ..)| name)));
}

//! Removes a player: their own rows, and their name from what belongs to others.

use std::{collections::HashSet, path::Path};

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, SqlSafeStr};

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

struct Table {
    name: &'static str,
    /// The columns that find a row.
    key: &'static [&'static str],
    /// Those in which people write.
    written: &'static [(&'static str, Content)],
}

const fn table(
    name: &'static str,
    key: &'static [&'static str],
    written: &'static [(&'static str, Content)],
) -> Table {
    Table { name, key, written }
}

/// All that have a `world`.
const TABLES: [Table; 14] = [
    table(
        "app_entries",
        &["world", "player", "session", "at"],
        &[("session", Prose), ("entry", Json)],
    ),
    table("app_sessions", &["world", "player", "id"], &[("id", Prose)]),
    table(
        "app_state",
        &["world", "player", "session", "name"],
        &[("session", Prose), ("name", Prose), ("value", Json)],
    ),
    table("blueprints", &["world", "player", "name"], &[("name", Prose), ("program", Program)]),
    table("builds", &["world", "at"], &[("record", Json), ("program", Program)]),
    table(
        "conversations",
        &["world", "player", "name"],
        &[("name", Prose), ("title", Prose), ("summary", Prose)],
    ),
    table("memories", &["world", "player", "number"], &[("fact", Prose)]),
    table("paused_worlds", &["world"], &[]),
    table("profiles", &["world", "player"], &[("settings", Json)]),
    table("roles", &["world"], &[]),
    table(
        "saves",
        &["world", "player", "number"],
        &[("title", Prose), ("conversation", Prose), ("history", Json)],
    ),
    table("spending", &["world"], &[]),
    table("ticking_areas", &["world"], &[]),
    table(
        "turns",
        &["world", "player", "conversation", "at"],
        &[("conversation", Prose), ("messages", Json)],
    ),
];

fn statement(sql: String, values: Vec<Value>) -> Statement {
    Statement { sql: AssertSqlSafe(sql).into_sql_str(), values }
}

/// What a world is called once the player after whom it was named is forgotten.
pub fn nameless(world: &WorldId) -> WorldId {
    let kind = world.as_str().split(':').next().unwrap_or_default();
    WorldId::stored(format!("{kind}:#{}", &Secret::fingerprint(world.as_str())[..8]))
}

impl Table {
    /// `None` if the row does not mention the player. It leaves a row alone that has changed meanwhile.
    fn without_mentions(&self, row: &[(String, Value)], alias: &Pseudonym) -> Option<Statement> {
        let value_of = |column: &str| Some(&row.iter().find(|(name, _)| name == column)?.1);
        let (mut values, mut changes, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        let mut equals = |column: &str, value: Value| {
            values.push(value);
            format!("\"{column}\" = ${}", values.len())
        };
        for &(column, content) in self.written {
            let Some(Value::Text(old)) = value_of(column) else { continue };
            let new = match content {
                Prose if old == DEFAULT_CONVERSATION => None,
                Prose => alias.in_prose(old),
                Json => alias.in_json(old),
                Program => alias.in_program(old),
            };
            if let Some(new) = new {
                changes.push(equals(column, Value::Text(new)));
                conditions.push(equals(column, Value::Text(old.clone())));
            }
        }
        changes.first()?;
        for column in self.key {
            conditions.push(equals(column, value_of(column)?.clone()));
        }
        let (changes, conditions) = (changes.join(", "), conditions.join(" AND "));
        Some(statement(format!("UPDATE {} SET {changes} WHERE {conditions}", self.name), values))
    }
}

impl Database {
    /// Where the data of a host's world is: under their name, unless they were forgotten once.
    pub async fn place_of(&self, world: WorldId) -> WorldId {
        let former = nameless(&world);
        if self.has_rows_of(&former).await.unwrap_or_default() { former } else { world }
    }

    async fn has_rows_of(&self, world: &WorldId) -> Result<bool> {
        Ok(!self.rows::<(String,)>(sql::any_row_of(world)).await?.is_empty())
    }

    /// Tells the alias how the player's name is spelled here, if it is known.
    pub async fn teach(&self, alias: &mut Pseudonym) -> Result<()> {
        let own_name = |id: &str| id.split_once(':').map_or(id, |(_, name)| name).to_owned();
        for PlayerId { world, player } in self.players().await? {
            alias.learn(player.as_str());
            if world.is_named_after(&alias.player) {
                alias.learn(&own_name(world.as_str()));
            }
        }
        // A backup from before format 8 has no such table.
        for credential in self.credentials_in_force().await.unwrap_or_default() {
            alias.learn(&own_name(&credential.subject));
        }
        let (roles, typed): (Vec<(String, String, String)>, _) =
            (self.rows(sql::roles()).await?, alias.player.clone());
        let has_role = |(world, player, _): (String, String, _)| {
            typed.matches(&player) || WorldId::stored(world).is_named_after(&typed)
        };
        if !alias.is_known() && roles.into_iter().any(has_role) {
            alias.learn(typed.as_str());
        }
        Ok(())
    }

    /// Removes a player from every world, and from the memory of any server that runs.
    /// `is_configured` tells the worlds whose name `config.json` gives, and which must keep it.
    pub async fn erase(
        &self,
        alias: &Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        const MINUTE: i64 = 60_000_000;
        let name = alias.player.as_str();
        self.erase_rows(alias, is_configured).await?;
        self.write(&[sql::put_erasure(name, stamp() + MINUTE)]).await?;
        // A server may write once more before it notices.
        tokio::time::sleep(SWEEP_INTERVAL * 3).await;
        self.erase_rows(alias, is_configured).await?;
        self.write(&[sql::delete_erasure(name)]).await?;
        self.scrub().await
    }

    /// A backup keeps its format, so that the release which wrote it can still open it.
    pub async fn erase_in_backup(
        path: &Path,
        alias: &mut Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        let backup = sqlite::open_as_it_is(path).await?;
        let outcome = async {
            backup.teach(alias).await?;
            backup.erase_rows(alias, is_configured).await?;
            backup.scrub().await
        };
        let outcome = outcome.await;
        backup.close().await;
        outcome
    }

    async fn erase_rows(
        &self,
        alias: &Pseudonym,
        is_configured: &dyn Fn(&WorldId) -> bool,
    ) -> Result<()> {
        let name = alias.player.as_str();
        // A backup from before format 8 has no such table.
        let credentials = self.credentials_in_force().await.ok();
        let mut own = sql::erase(name);
        own.extend(credentials.is_some().then(|| sql::erase_tokens(name, stamp())));
        self.write(&own).await?;

        let (mut statements, mut worlds) =
            self.find_mentions(alias).await.map_err(|error| self.explain(&error))?;
        if credentials.is_some() {
            worlds
                .extend(self.world_keys().await?.into_iter().map(|it| WorldId::stored(it.subject)));
        }
        for world in
            worlds.iter().filter(|it| it.is_named_after(&alias.player) && !is_configured(it))
        {
            let mut new = nameless(world);
            while self.has_rows_of(&new).await? {
                new = nameless(&new);
            }
            let columns = TABLES.iter().map(|it| (it.name, "world"));
            for (table, column) in
                columns.chain(credentials.is_some().then_some(("credentials", "subject")))
            {
                let sql = format!("UPDATE {table} SET {column} = $1 WHERE {column} = $2");
                statements.push(statement(sql, vec![new.as_str().into(), world.as_str().into()]));
            }
        }
        if credentials.is_some() {
            for (id, detail) in self.rows::<(String, String)>(sql::token_details()).await? {
                statements
                    .extend(alias.in_prose(&detail).map(|it| sql::put_token_detail(&id, &it)));
            }
        }
        self.write(&statements).await
    }

    /// The changes to the rows that mention the player, and all worlds.
    async fn find_mentions(
        &self,
        alias: &Pseudonym,
    ) -> sqlx::Result<(Vec<Statement>, HashSet<WorldId>)> {
        let (mut reading, mut statements, mut worlds) =
            (self.begin_reading().await?, Vec::new(), HashSet::new());
        for table in &TABLES {
            let columns = if table.written.is_empty() { "DISTINCT world" } else { "*" };
            let mut rows = reading.stream(
                AssertSqlSafe(format!("SELECT {columns} FROM {}", table.name)).into_sql_str(),
            );
            while let Some(row) = rows.try_next().await? {
                statements.extend(table.without_mentions(&row, alias));
                if let Some((_, Value::Text(world))) =
                    row.into_iter().find(|(name, _)| name == "world")
                {
                    worlds.insert(WorldId::stored(world));
                }
            }
        }
        reading.commit().await?;
        Ok((statements, worlds))
    }

    async fn scrub(&self) -> Result<()> {
        match &self.pool {
            Pool::Sqlite(pool) => sqlite::scrub(pool, &self.place).await,
            #[cfg(feature = "postgres")]
            Pool::Postgres(_) => Ok(()),
        }
    }
}

#[test]
fn every_table_of_a_world_is_searched() {
    let searched = super::copy::TABLES.into_iter().filter(|&it| it != "credentials");
    assert!(searched.eq(TABLES.iter().map(|it| it.name)));
}

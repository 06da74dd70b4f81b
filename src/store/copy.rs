//! Copies of the whole store, which may be made while a server uses it.

use std::path::Path;

use futures_util::{StreamExt, TryStreamExt};

use super::{
    Database,
    database::Pool,
    sql::{Statement, Value},
    sqlite,
};
use crate::{
    config::create_private,
    model::{Result, failure},
};

/// All but `erasures`, whose rows last for seconds.
pub(super) const TABLES: [&str; 18] = [
    "app_entries",
    "app_sessions",
    "app_state",
    "blueprints",
    "builds",
    "conversations",
    "credentials",
    "house_rules",
    "memories",
    "notes",
    "orders",
    "paused_worlds",
    "profiles",
    "roles",
    "saves",
    "spending",
    "ticking_areas",
    "turns",
];
const ROWS_AT_ONCE: usize = 200;

impl Database {
    /// Writes a SQLite file, whatever the database.
    pub async fn back_up(&self, path: &Path) -> Result<()> {
        create_private(path).map(drop)?;
        let outcome = match &self.pool {
            Pool::Sqlite(pool) => sqlite::back_up(pool, path).await,
            #[cfg(feature = "postgres")]
            Pool::Postgres(_) => {
                let file = sqlite::open(path).await?;
                let outcome = self.copy_to(&file).await.map(drop);
                file.close().await;
                outcome
            }
        };
        // Half a backup would be taken for a whole one.
        outcome.inspect_err(|_| _ = std::fs::remove_file(path))
    }

    /// Copies all rows or none into an empty store, and returns their number.
    pub async fn copy_to(&self, target: &Self) -> Result<usize> {
        let (unreadable, unwritable) =
            (|error| self.explain(&error), |error| target.explain(&error));
        let mut reading = self.begin_reading().await.map_err(unreadable)?;
        let (mut writing, mut count) = (target.begin_writing().await.map_err(unwritable)?, 0);
        for table in TABLES {
            let first = format!("SELECT * FROM {table} LIMIT 1");
            if !writing.stream(first).try_collect::<Vec<_>>().await.map_err(unwritable)?.is_empty()
            {
                return Err(failure!(Conflict, "store-not-empty", path = target.location));
            }
            let mut chunks = reading.stream(format!("SELECT * FROM {table}")).chunks(ROWS_AT_ONCE);
            while let Some(rows) = chunks.next().await {
                let rows = rows.into_iter().collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
                count += rows.len();
                writing.execute(&insert(table, rows)).await.map_err(unwritable)?;
            }
        }
        writing.commit().await.map_err(unwritable)?;
        Ok(count)
    }
}

fn insert(table: &str, rows: Vec<Vec<(String, Value)>>) -> Statement {
    let columns: Vec<_> =
        rows.iter().take(1).flatten().map(|(name, _)| format!("\"{name}\"")).collect();
    let places: Vec<_> =
        (1..=rows.len() * columns.len()).map(|place| format!("${place}")).collect();
    let tuples: Vec<_> = places.chunks(columns.len()).map(|row| row.join(", ")).collect();
    let sql =
        format!("INSERT INTO {table} ({}) VALUES ({})", columns.join(", "), tuples.join("), ("));
    Statement::built(sql, rows.into_iter().flatten().map(|(_, value)| value).collect())
}

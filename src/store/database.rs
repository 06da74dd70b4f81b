//! The SQLite file: opening it safely, and running statements. All that is SQLite's own is here.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::de::DeserializeOwned;
use sqlx::{
    Arguments, ConnectOptions, Connection, FromRow, SqlitePool,
    migrate::{MigrateError, Migrator},
    sqlite::{
        SqliteArguments, SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteRow,
        SqliteSynchronous,
    },
};

use super::sql::{Statement, Value};
use crate::{
    config::{Config, create_private},
    model::{Text, text},
};

static MIGRATIONS: Migrator = sqlx::migrate!("src/store/migrations/sqlite");

const LOCK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Database {
    pool: SqlitePool,
    path: Arc<Path>,
}

impl Database {
    /// For verbs that read, where a missing file more likely means the wrong folder than no data.
    pub async fn open_existing(config: &Config) -> Result<Self, Text> {
        let path = config.path(&file_of(&config.settings.storage.url)?);
        if !path.exists() {
            return Err(text!("store-missing", path = path.display()));
        }
        Self::open(config).await
    }

    pub async fn open(config: &Config) -> Result<Self, Text> {
        let path = config.path(&file_of(&config.settings.storage.url)?);
        let failed = |error| explain(&path, &error);
        let file = SqliteConnectOptions::new()
            .filename(&path)
            .busy_timeout(LOCK_WAIT)
            .disable_statement_logging();
        if path.exists() {
            inspect(file.clone().read_only(true), &path).await?;
        } else {
            create_private(&path).map(drop)?;
        }
        let options = file
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal)
            .pragma("secure_delete", "on");
        let pool = SqlitePoolOptions::new()
            .max_connections(3)
            .test_before_acquire(false)
            .connect_with(options)
            .await
            .map_err(failed)?;
        // Another program's write lock shows only to a writer.
        pool.begin_with("BEGIN IMMEDIATE")
            .await
            .map_err(failed)?
            .rollback()
            .await
            .map_err(failed)?;
        MIGRATIONS.run(&pool).await.map_err(|error| match error {
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
                failed(error)
            }
            other => text!("store-failed", path = path.display(), reason = other),
        })?;
        Ok(Self { pool, path: path.into() })
    }

    pub(super) async fn rows<T>(&self, statement: Statement) -> Result<Vec<T>, Text>
    where
        T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin,
    {
        let read = async {
            sqlx::query_as_with(statement.sql, arguments(&statement)?).fetch_all(&self.pool).await
        };
        read.await.map_err(|error| explain(&self.path, &error))
    }

    /// All of the statements, or none.
    pub(super) async fn write(&self, statements: &[Statement]) -> Result<(), Text> {
        let write = async {
            let mut transaction = self.pool.begin_with("BEGIN IMMEDIATE").await?;
            for statement in statements {
                sqlx::query_with(statement.sql, arguments(statement)?)
                    .execute(&mut *transaction)
                    .await?;
            }
            transaction.commit().await
        };
        write.await.map_err(|error| explain(&self.path, &error))
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T, Text> {
        // The parser's own message could quote a player's words.
        serde_json::from_str(json).map_err(|_| text!("store-damaged", path = self.path.display()))
    }

    /// Writes a whole and consistent copy, also while a server uses the store.
    pub async fn back_up(&self, copy: &Path) -> Result<(), Text> {
        create_private(copy).map(drop)?;
        let vacuum = sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned());
        vacuum.execute(&self.pool).await.map(drop).map_err(|error| {
            // Half a backup would be taken for a whole one.
            let _ = std::fs::remove_file(copy);
            explain(copy, &error)
        })
    }

    /// Empties the write-ahead log, where deleted rows could still be read.
    pub(super) async fn scrub(&self) -> Result<(), Text> {
        let checkpoint =
            sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&self.pool);
        let busy: bool = checkpoint.await.map_err(|error| explain(&self.path, &error))?;
        if busy { Err(text!("store-locked", path = self.path.display())) } else { Ok(()) }
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }
}

fn file_of(url: &str) -> Result<PathBuf, Text> {
    let rest = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:"));
    let file = rest.and_then(|it| it.split('?').next()).filter(|it| !["", ":memory:"].contains(it));
    file.map(PathBuf::from).ok_or_else(|| text!("store-url"))
}

/// Refuses a file that must not be written to, by reading alone.
async fn inspect(read_only: SqliteConnectOptions, path: &Path) -> Result<(), Text> {
    let look = async {
        let mut connection = read_only.connect().await?;
        let health: String =
            sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&mut connection).await?;
        let tables: Vec<String> =
            sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(&mut connection).await?;
        let mut version = None;
        if tables.iter().any(|name| name == "_sqlx_migrations") {
            let newest =
                sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations");
            version = Some(newest.fetch_one(&mut connection).await?);
        }
        connection.close().await?;
        Ok((health == "ok", tables.is_empty(), version))
    };
    let (healthy, empty, version) = look.await.map_err(|error| explain(path, &error))?;
    let (path, known) = (path.display(), MIGRATIONS.iter().count() as i64);
    match version {
        _ if !healthy => Err(text!("store-damaged", path = path)),
        None if !empty => Err(text!("store-foreign", path = path)),
        Some::<i64>(version) if version > known => {
            Err(text!("store-newer", path = path, version = version, known = known))
        }
        _ => Ok(()),
    }
}

fn arguments(statement: &Statement) -> sqlx::Result<SqliteArguments> {
    let mut arguments = SqliteArguments::default();
    for value in &statement.values {
        match value {
            Value::Text(text) => arguments.add(text),
            Value::Number(number) => arguments.add(number),
        }
        .map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

fn explain(path: &Path, error: &sqlx::Error) -> Text {
    const BUSY: i32 = 5;
    const LOCKED: i32 = 6;
    const CORRUPT: i32 = 11;
    const FULL: i32 = 13;
    const NOT_A_DATABASE: i32 = 26;
    let code = error.as_database_error().and_then(|it| it.code()?.parse::<i32>().ok());
    let path = path.display();
    match code.map(|extended| extended & 0xff) {
        Some(BUSY | LOCKED) => text!("store-locked", path = path),
        Some(CORRUPT | NOT_A_DATABASE) => text!("store-damaged", path = path),
        Some(FULL) => text!("store-full", path = path),
        _ => text!("store-failed", path = path, reason = crate::net::root_cause(error)),
    }
}

//! All that is SQLite's own: opening the file safely, and what its errors mean.

use std::{path::Path, sync::LazyLock, time::Duration};

use include_dir::{Dir, include_dir};
use sqlx::{
    ConnectOptions, Connection, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::time::{Instant, sleep};

use super::{Database, database::Pool, disk_reserve::release_beside};
use crate::{
    config::create_private,
    model::{Failure, FailureKind, Result, failure},
};

static MIGRATION_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/store/migrations/sqlite");
static MIGRATIONS: LazyLock<Migrator> = LazyLock::new(|| super::schema::migrator(&MIGRATION_FILES));

/// The wait for another program's lock on SQLite.
const LOCK_WAIT: Duration = Duration::from_secs(3);

pub async fn open(path: &Path) -> Result<Database> {
    let give_up = Instant::now() + LOCK_WAIT;
    loop {
        match try_to_open(path).await {
            // SQLite does not wait for another process that is just setting up the same file.
            Err(reason) if reason.kind == FailureKind::Locked && Instant::now() < give_up => {
                sleep(Duration::from_millis(rand::random_range(10..50))).await;
            }
            // Even opening needs room, and a full disk then shows as an error of I/O.
            Err(reason)
                if reason.kind == FailureKind::Storage
                    && release_beside(&path.display().to_string()) => {}
            outcome => return outcome,
        }
    }
}

fn options_for(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).disable_statement_logging()
}

async fn try_to_open(path: &Path) -> Result<Database> {
    let (location, known) = (path.display().to_string(), MIGRATIONS.iter().count() as i64);
    let failed = |error| explain(&location, &error);
    let file = options_for(path).busy_timeout(LOCK_WAIT);
    if path.exists() {
        inspect(file.clone().read_only(true), &location, known).await?;
    } else if let Err(reason) = create_private(path)
        && !path.exists()
    {
        return Err(reason);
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
    let database =
        Database { pool: Pool::Sqlite(pool.clone()), location: location.as_str().into() };
    // The write lock lets one process migrate at a time, and shows up another program's.
    let mut alone = pool.begin_with("BEGIN IMMEDIATE").await.map_err(failed)?;
    MIGRATIONS.run(&mut *alone).await.map_err(|error| database.explain_migration(error, known))?;
    alone.commit().await.map_err(failed)?;
    Ok(database)
}

/// Refuses a file that must not be written to, by reading alone.
async fn inspect(read_only: SqliteConnectOptions, path: &str, known: i64) -> Result<()> {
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
    match version {
        _ if !healthy => Err(failure!(Setup, "store-damaged", path = path)),
        None if !empty => Err(failure!(Setup, "store-foreign", path = path)),
        Some::<i64>(version) if version > known => {
            Err(failure!(Setup, "store-newer", path = path, version = version, known = known))
        }
        _ => Ok(()),
    }
}

pub async fn back_up(pool: &SqlitePool, copy: &Path) -> Result<()> {
    let copy = copy.to_string_lossy();
    let vacuum = sqlx::query("VACUUM INTO $1").bind(&*copy).execute(pool);
    vacuum.await.map(drop).map_err(|error| explain(&copy, &error))
}

/// Neither migrates it nor changes its journal.
pub async fn open_as_it_is(path: &Path) -> Result<Database> {
    let location = path.display().to_string();
    let options = options_for(path);
    inspect(options.clone().read_only(true), &location, MIGRATIONS.iter().count() as i64).await?;
    let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await;
    let pool = Pool::Sqlite(pool.map_err(|error| explain(&location, &error))?);
    Ok(Database { pool, location: location.into() })
}

/// Writes the file anew and empties the write-ahead log, since deleted rows could be read in both.
pub async fn scrub(pool: &SqlitePool, path: &str) -> Result<()> {
    sqlx::query("VACUUM").execute(pool).await.map_err(|error| explain(path, &error))?;
    let give_up = Instant::now() + LOCK_WAIT;
    while Instant::now() < give_up {
        let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(pool);
        let is_busy: bool = checkpoint.await.map_err(|error| explain(path, &error))?;
        if !is_busy {
            return Ok(());
        }
        // SQLite does not wait for another process's checkpoint.
        sleep(Duration::from_millis(50)).await;
    }
    Err(failure!(Locked, "store-locked", path = path))
}

pub fn explain(path: &str, error: &sqlx::Error) -> Failure {
    const BUSY: i32 = 5;
    const LOCKED: i32 = 6;
    const CORRUPT: i32 = 11;
    const FULL: i32 = 13;
    const NOT_A_DATABASE: i32 = 26;
    let code = error.as_database_error().and_then(|it| it.code()?.parse::<i32>().ok());
    match code.map(|extended| extended & 0xff) {
        Some(BUSY | LOCKED) => failure!(Locked, "store-locked", path = path),
        Some(CORRUPT | NOT_A_DATABASE) => failure!(Setup, "store-damaged", path = path),
        Some(FULL) => failure!(Storage, "store-full", path = path),
        _ => failure!(Storage, "store-failed", path = path, reason = crate::net::root_cause(error)),
    }
}

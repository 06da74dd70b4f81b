//! All that is Postgres's own: connecting, and what its errors mean.

use std::{sync::LazyLock, time::Duration};

use include_dir::{Dir, include_dir};
use sqlx::{
    ConnectOptions, Connection,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

use super::{Database, database::Pool};
use crate::{
    model::{Failure, Result, failure},
    net,
};

static MIGRATION_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/store/migrations/postgres");
static MIGRATIONS: LazyLock<Migrator> = LazyLock::new(|| super::schema::migrator(&MIGRATION_FILES));

/// Limit: the connections of one process to Postgres.
const MAX_CONNECTIONS: u32 = 8;
/// The time to connect to Postgres at the start.
const CONNECT_WAIT: Duration = Duration::from_secs(10);
/// The wait for a connection to Postgres, once the server runs.
const ACQUIRE_WAIT: Duration = Duration::from_secs(2);
/// A connection that has lain idle for longer may be from before a restart.
const TRUSTED_TIME: Duration = Duration::from_millis(200);

pub async fn open(url: &str) -> Result<Database> {
    let parsed = url.parse::<PgConnectOptions>().ok().zip(net::without_login(url));
    let (options, location) = parsed.ok_or_else(|| failure!(Setup, "store-url"))?;
    let (options, failed) =
        (options.disable_statement_logging(), |error| explain(&location, &error));
    let connecting = timeout(CONNECT_WAIT, options.connect()).await;
    let mut connection = connecting.unwrap_or(Err(sqlx::Error::PoolTimedOut)).map_err(failed)?;
    let query = sqlx::query_scalar("SHOW server_encoding");
    let encoding: String = query.fetch_one(&mut connection).await.map_err(failed)?;
    if encoding != "UTF8" {
        return Err(failure!(Setup, "store-encoding", path = location, encoding = encoding));
    }
    let pool = PgPoolOptions::new()
        .max_connections(MAX_CONNECTIONS)
        .acquire_timeout(ACQUIRE_WAIT)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(
                async move { Ok(about.idle_for < TRUSTED_TIME || connection.ping().await.is_ok()) },
            )
        })
        .connect_lazy_with(options);
    let database = Database { pool: Pool::Postgres(pool), location: location.as_str().into() };
    let known = MIGRATIONS.iter().last().map_or(0, |it| it.version);
    // sqlx holds an advisory lock meanwhile, so one process migrates at a time.
    let migrated = MIGRATIONS.run(&mut connection).await;
    migrated.map_err(|error| database.explain_migration(error, known))?;
    connection.close().await.map_err(failed)?;
    Ok(database)
}

/// Two processes can lock the same players' rows in opposite orders. Postgres then undoes one
/// transaction, which can run again once the other is through.
pub fn lost_a_deadlock(error: &sqlx::Error) -> bool {
    const DEADLOCK: &str = "40P01";
    error.as_database_error().and_then(|it| it.code()).is_some_and(|code| code == DEADLOCK)
}

pub fn explain(path: &str, error: &sqlx::Error) -> Failure {
    const DISK_FULL: &str = "53100";
    const DUPLICATE_TABLE: &str = "42P07";
    const SHUTTING_DOWN_OR_STARTING: &str = "57P0";
    match error {
        sqlx::Error::Database(error) => match &*error.code().unwrap_or_default() {
            DISK_FULL => failure!(Storage, "store-full", path = path),
            DUPLICATE_TABLE => failure!(Setup, "store-foreign", path = path),
            code if code.starts_with(SHUTTING_DOWN_OR_STARTING) => {
                failure!(Unavailable, "store-unreachable", path = path)
            }
            _ => failure!(Unavailable, "store-refused", path = path, reason = error.message()),
        },
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut => {
            failure!(Unavailable, "store-unreachable", path = path)
        }
        _ => failure!(Unavailable, "store-refused", path = path, reason = net::root_cause(error)),
    }
}

//! Runs statements on whichever database `storage.url` names.

use std::{path::PathBuf, sync::Arc};

use futures_util::{StreamExt, stream::BoxStream};
use serde::de::DeserializeOwned;
use sqlx::{
    AssertSqlSafe, Column, Encode, FromRow, Row, Type, migrate::MigrateError, query::Query,
    sqlite::SqliteRow,
};

use super::{
    sql::{Statement, Value},
    sqlite,
};
use crate::{
    config::Config,
    model::{Failure, Result, WorldId, failure},
};

#[cfg(feature = "postgres")]
use sqlx::postgres::PgRow;
#[cfg(not(feature = "postgres"))]
use sqlx::sqlite::SqliteRow as PgRow;

#[cfg(feature = "postgres")]
use super::postgres;

/// A handle to the SQLite file or the Postgres server.
#[derive(Clone)]
pub struct Database {
    pub(super) pool: Pool,
    /// Its path, or its URL without the password.
    pub location: Arc<str>,
}

/// The connections to either kind of database.
#[derive(Clone)]
pub(super) enum Pool {
    Sqlite(sqlx::SqlitePool),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::PgPool),
}

/// A transaction on either kind of database.
pub(super) enum Transaction {
    Sqlite(sqlx::Transaction<'static, sqlx::Sqlite>),
    #[cfg(feature = "postgres")]
    Postgres(sqlx::Transaction<'static, sqlx::Postgres>),
}

/// A type that a row of either database can be read into.
pub(super) trait Record:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>
{
}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>> Record for T {}

/// The same code for each database, whose types differ.
macro_rules! on_either {
    ($kind:ident, $value:expr, $it:ident => $code:expr) => {
        match $value {
            $kind::Sqlite($it) => $code,
            #[cfg(feature = "postgres")]
            $kind::Postgres($it) => $code,
        }
    };
}

impl Database {
    /// For verbs that read, where a missing file more likely means the wrong folder than no data.
    pub async fn open_existing(config: &Config) -> Result<Self> {
        match file_of(config, &config.settings.storage.url) {
            Some(path) if !path.exists() => {
                Err(failure!(NotFound, "store-missing", path = path.display()))
            }
            _ => Self::open(config).await,
        }
    }

    pub async fn open(config: &Config) -> Result<Self> {
        Self::open_at(config, &config.settings.storage.url).await
    }

    pub async fn open_at(config: &Config, url: &str) -> Result<Self> {
        match (file_of(config, url), url.split_once("://")) {
            (Some(path), _) => sqlite::open(&path).await,
            #[cfg(feature = "postgres")]
            (_, Some(("postgres" | "postgresql", _))) => Box::pin(postgres::open(url)).await,
            #[cfg(not(feature = "postgres"))]
            (_, Some(("postgres" | "postgresql", _))) => {
                Err(failure!(Setup, "built-without", feature = "postgres"))
            }
            _ => Err(failure!(Setup, "store-url")),
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.pool, Pool::Sqlite(_))
    }

    pub(super) async fn rows<T: Record>(&self, statement: Statement) -> Result<Vec<T>> {
        let rows: sqlx::Result<_> = on_either!(Pool, &self.pool, pool => {
            let rows = query(&statement).fetch_all(pool).await;
            rows.and_then(|rows| rows.iter().map(T::from_row).collect())
        });
        rows.map_err(|error| self.explain(&error))
    }

    /// The row of a query that gives at most one.
    pub(super) async fn row<T: Record>(&self, statement: Statement) -> Result<Option<T>> {
        Ok(self.rows(statement).await?.pop())
    }

    /// The rows of a query for one column of text.
    pub(super) async fn texts(&self, statement: Statement) -> Result<Vec<String>> {
        Ok(self.rows(statement).await?.into_iter().map(|(text,)| text).collect())
    }

    /// The rows of a query for one column of JSON.
    pub(super) async fn records<T: DeserializeOwned>(
        &self,
        statement: Statement,
    ) -> Result<Vec<T>> {
        self.texts(statement).await?.iter().map(|json| self.parse(json)).collect()
    }

    /// As `records`, for a query whose first column is the world.
    pub(super) async fn records_by_world<T: DeserializeOwned>(
        &self,
        statement: Statement,
    ) -> Result<Vec<(WorldId, T)>> {
        let rows: Vec<(String, String)> = self.rows(statement).await?;
        rows.into_iter()
            .map(|(world, json)| Ok((WorldId::stored(world), self.parse(&json)?)))
            .collect()
    }

    /// Commits all of the statements, or none.
    #[cfg_attr(not(feature = "postgres"), allow(clippy::never_loop))]
    pub(super) async fn write(&self, statements: &[Statement]) -> Result<()> {
        loop {
            match self.try_to_write(statements).await {
                #[cfg(feature = "postgres")]
                Err(error) if postgres::lost_a_deadlock(&error) => {}
                outcome => return outcome.map_err(|error| self.explain(&error)),
            }
        }
    }

    async fn try_to_write(&self, statements: &[Statement]) -> sqlx::Result<()> {
        let mut transaction = self.begin_writing().await?;
        for statement in statements {
            transaction.execute(statement).await?;
        }
        transaction.commit().await
    }

    pub(super) async fn begin_writing(&self) -> sqlx::Result<Transaction> {
        Ok(match &self.pool {
            Pool::Sqlite(pool) => Transaction::Sqlite(pool.begin_with("BEGIN IMMEDIATE").await?),
            #[cfg(feature = "postgres")]
            Pool::Postgres(pool) => Transaction::Postgres(pool.begin().await?),
        })
    }

    /// All its reads see one moment.
    pub(super) async fn begin_reading(&self) -> sqlx::Result<Transaction> {
        Ok(match &self.pool {
            Pool::Sqlite(pool) => Transaction::Sqlite(pool.begin().await?),
            #[cfg(feature = "postgres")]
            Pool::Postgres(pool) => Transaction::Postgres(
                pool.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?,
            ),
        })
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        // The parser's own message could quote a player's words.
        serde_json::from_str(json)
            .map_err(|_| failure!(Setup, "store-damaged", path = self.location))
    }

    pub(super) fn explain(&self, error: &sqlx::Error) -> Failure {
        match self.pool {
            Pool::Sqlite(_) => sqlite::explain(&self.location, error),
            #[cfg(feature = "postgres")]
            Pool::Postgres(_) => postgres::explain(&self.location, error),
        }
    }

    pub(super) fn explain_migration(&self, error: MigrateError, known: i64) -> Failure {
        match error {
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
                self.explain(&error)
            }
            MigrateError::VersionMissing(version) if version > known => {
                let path = &self.location;
                failure!(Setup, "store-newer", path = path, version = version, known = known)
            }
            _ => failure!(Setup, "store-foreign", path = self.location),
        }
    }

    pub async fn close(&self) {
        on_either!(Pool, &self.pool, pool => pool.close().await)
    }
}

impl Transaction {
    pub async fn execute(&mut self, statement: &Statement) -> sqlx::Result<()> {
        on_either!(Self, self, it => query(statement).execute(&mut **it).await.map(drop))
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        on_either!(Self, self, it => it.commit().await)
    }

    /// Rows of any table, as names and values. `sql` must hold no input.
    pub fn stream(&mut self, sql: String) -> BoxStream<'_, sqlx::Result<Vec<(String, Value)>>> {
        on_either!(Self, self, it => {
            let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch(&mut **it);
            rows.map(|row| {
                let row = row?;
                let value = |place: usize| {
                    row.try_get(place).map(Value::Number).or_else(|_| row.try_get::<&str, _>(place).map(Value::from))
                };
                row.columns().iter().map(|it| Ok((it.name().to_owned(), value(it.ordinal())?))).collect()
            })
            .boxed()
        })
    }
}

fn query<D: sqlx::Database>(statement: &Statement) -> Query<'_, D, D::Arguments>
where
    for<'a> &'a str: Encode<'a, D> + Type<D>,
    for<'a> i64: Encode<'a, D> + Type<D>,
{
    statement.values.iter().fold(sqlx::query(statement.sql.clone()), |query, value| match value {
        Value::Text(text) => query.bind(text.as_str()),
        Value::Number(number) => query.bind(*number),
    })
}

fn file_of(config: &Config, url: &str) -> Option<PathBuf> {
    let rest = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:"))?;
    let file = rest.split('?').next().filter(|it| !["", ":memory:"].contains(it))?;
    Some(config.path(file.as_ref()))
}

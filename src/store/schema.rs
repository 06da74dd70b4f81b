//! What sqlx's macros would give. They compile every driver a second time, which costs a minute of a first build.

use include_dir::Dir;
use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

/// Of the files in a folder, each named as in `0001_conversations.sql`.
pub(super) fn migrator(folder: &'static Dir<'static>) -> Migrator {
    let migrations = folder.files().filter_map(|file| {
        let (version, name) = file.path().file_stem()?.to_str()?.split_once('_')?;
        let (description, sql) =
            (name.replace('_', " ").into(), file.contents_utf8()?.into_sql_str());
        Some(Migration::new(version.parse().ok()?, description, MigrationType::Simple, sql, false))
    });
    Migrator::with_migrations(migrations.collect())
}

/// Reads a struct of texts and integers from the columns of the same names.
macro_rules! from_row {
    ($name:ident: $($field:ident),+) => {
        impl<'r, R: sqlx::Row> sqlx::FromRow<'r, R> for $name
        where
            &'r str: sqlx::ColumnIndex<R>,
            String: sqlx::Decode<'r, R::Database> + sqlx::Type<R::Database>,
            i64: sqlx::Decode<'r, R::Database> + sqlx::Type<R::Database>,
        {
            fn from_row(row: &'r R) -> sqlx::Result<Self> {
                Ok(Self { $($field: row.try_get(stringify!($field))?),+ })
            }
        }
    };
}
pub(super) use from_row;

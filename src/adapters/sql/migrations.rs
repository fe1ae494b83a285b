//! Brings a database up to date with the files in `migrations/`, which `build.rs` lists.

use anyhow::anyhow;
use sqlx::{
    AnyPool, SqlStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

/// Version, title and SQL.
type Scripts = &'static [(i64, &'static str, &'static str)];

pub const SQLITE: Scripts = include!(concat!(env!("OUT_DIR"), "/sqlite_migrations.rs"));
pub const POSTGRES: Scripts = include!(concat!(env!("OUT_DIR"), "/postgres_migrations.rs"));

pub async fn apply(scripts: Scripts, pool: &AnyPool) -> anyhow::Result<()> {
    let migrations = scripts.iter().map(|&(version, title, sql)| {
        Migration::new(
            version,
            title.into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    });
    Migrator::with_migrations(migrations.collect()).run(pool).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => {
            anyhow!("the database was written by a newer mishu; upgrade this one to open it")
        }
        other => anyhow!(other).context("cannot bring the database up to date"),
    })
}

//! Brings a database up to date. The build script lists each dialect's migrations: those in
//! `migrations/shared/` and those in its own folder. Both dialects record what has been applied in
//! sqlx's table, `_sqlx_migrations`.

use anyhow::{Context, anyhow, bail};
use sha2::{Digest, Sha384};
use sqlx::{
    PgPool, SqlStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use super::driver::{Purpose, Sqlite};

/// Version, title and SQL.
type Scripts = &'static [(i64, &'static str, &'static str)];

const SQLITE: Scripts = include!(concat!(env!("OUT_DIR"), "/sqlite_migrations.rs"));
const POSTGRES: Scripts = include!(concat!(env!("OUT_DIR"), "/postgres_migrations.rs"));
const NEWER: &str = "the database was written by a newer mishu; upgrade this one to open it";
const FAILED: &str = "cannot bring the database up to date";
const LEDGER: &str = "CREATE TABLE IF NOT EXISTS _sqlx_migrations (
    version BIGINT PRIMARY KEY, description TEXT NOT NULL,
    installed_on TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
    success BOOLEAN NOT NULL, checksum BLOB NOT NULL, execution_time BIGINT NOT NULL)";

/// Nothing is written to a newer database, and an upgrade is one transaction.
pub async fn on_sqlite(file: &Sqlite) -> anyhow::Result<()> {
    let held = file.hold(Purpose::Write).await?;
    let applied: Vec<i64> = held.with(|connection| {
        connection.busy_timeout(std::time::Duration::from_secs(3))?;
        if !connection.table_exists(None, "_sqlx_migrations")? {
            return Ok(Vec::new());
        }
        connection
            .prepare("SELECT version FROM _sqlx_migrations")?
            .query_map([], |row| row.get(0))?
            .collect()
    })?;
    if applied.iter().any(|version| SQLITE.iter().all(|(known, ..)| known != version)) {
        bail!(NEWER);
    }
    let upgrade = held.with(|connection| {
        // A backup has no log yet.
        connection.execute_batch("PRAGMA journal_mode = WAL")?;
        if applied.len() < SQLITE.len() {
            connection.execute_batch(&format!("BEGIN IMMEDIATE; {LEDGER}"))?;
            for (version, title, sql) in
                SQLITE.iter().filter(|(version, ..)| !applied.contains(version))
            {
                connection.execute_batch(sql)?;
                let note =
                    "INSERT INTO _sqlx_migrations VALUES (?, ?, CURRENT_TIMESTAMP, TRUE, ?, 0)";
                connection.execute(note, (version, title, Sha384::digest(sql).as_slice()))?;
            }
            connection.execute_batch("COMMIT")?;
        }
        connection.busy_timeout(std::time::Duration::ZERO)
    });
    upgrade.context(FAILED)
}

pub async fn on_postgres(pool: &PgPool) -> anyhow::Result<()> {
    let migrations = POSTGRES.iter().map(|&(version, title, sql)| {
        Migration::new(
            version,
            title.into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    });
    let migrations: Vec<Migration> = migrations.collect();
    if is_up_to_date(pool, &migrations).await {
        return Ok(());
    }
    Migrator::with_migrations(migrations).run(pool).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => anyhow!(NEWER),
        other => anyhow!(other).context(FAILED),
    })
}

/// The migrator's lock is one for all schemas and has no timeout, so an ordinary start keeps away
/// from it. Any doubt, such as a missing table, is left for the migrator to settle or report.
async fn is_up_to_date(pool: &PgPool, migrations: &[Migration]) -> bool {
    // A table further down the search path is another installation's.
    let applied = sqlx::query_as::<_, (i64, bool, Vec<u8>)>(
        "SELECT version, success, checksum FROM _sqlx_migrations
         WHERE tableoid = to_regclass(quote_ident(current_schema()) || '._sqlx_migrations')
         ORDER BY version",
    );
    let wanted = migrations.iter().map(|known| (known.version, true, known.checksum.to_vec()));
    applied.fetch_all(pool).await.is_ok_and(|applied| applied.into_iter().eq(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A migration in the form of a line in `fixtures/migrations/`.
    fn line(&(version, title, sql): &(i64, &str, &str)) -> String {
        let checksum: String =
            Sha384::digest(sql).iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{version:04} {checksum} {title}")
    }

    /// PostgreSQL installations refuse to start if an applied migration's checksum has changed.
    #[test]
    fn released_migrations_keep_their_versions_checksums_and_titles() {
        for (dialect, scripts) in [("sqlite", SQLITE), ("postgres", POSTGRES)] {
            let path = format!("{}/fixtures/migrations/{dialect}.txt", env!("CARGO_MANIFEST_DIR"));
            let released = std::fs::read_to_string(path).unwrap();
            let released: Vec<&str> = released.lines().collect();
            let built: Vec<String> = scripts.iter().take(released.len()).map(line).collect();

            assert!(!released.is_empty());
            assert_eq!(built, released, "in {dialect}");
        }
    }

    #[test]
    fn both_dialects_have_the_same_versions_and_titles() {
        let names = |scripts: Scripts| {
            Vec::from_iter(scripts.iter().map(|&(version, title, _)| (version, title)))
        };
        assert_eq!(names(SQLITE), names(POSTGRES));
    }
}

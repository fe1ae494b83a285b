use std::os::unix::fs::PermissionsExt;

use futures_util::future::join_all;
use sqlx::migrate::Migrate;

use super::*;
use crate::adapters::sql::connection::driver;

#[tokio::test]
async fn a_new_file_is_private_and_may_be_opened_by_several_at_once() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("Application Support/祕書 100%?#/mishu.db");
    let location = DatabaseLocation::Sqlite(path.clone());

    for opened in join_all((0..4).map(|_| Database::open(&location))).await {
        opened.unwrap().close().await;
    }
    let file = std::fs::metadata(path).unwrap();
    assert_eq!(file.permissions().mode() & 0o777, 0o600);
    assert!(file.len() > 0);
}

#[tokio::test]
async fn one_server_at_a_time_and_the_next_takes_its_work_back_at_once() {
    let (database, _folder) = sqlite().await;
    let lock = database.become_server().await.unwrap();
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    claim(&database, 0).await;
    let refusal = database.become_server().await.err().unwrap();
    assert!(refusal.to_string().contains("another mishu server"));

    drop(lock);
    database.become_server().await.unwrap();
    assert_eq!(claim(&database, 0).await.attempt, 2);
}

#[tokio::test]
async fn a_database_from_a_newer_version_is_refused() {
    let (database, folder) = sqlite().await;
    let future =
        "INSERT INTO _sqlx_migrations VALUES (9999, 'future', CURRENT_TIMESTAMP, 1, x'00', 0)";
    driver::query(future).execute(&database.writer).await.unwrap();

    let reopened = Database::open(&DatabaseLocation::Sqlite(folder.path().join("mishu.db"))).await;
    assert!(format!("{:#}", reopened.err().unwrap()).contains("newer mishu"));
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn a_current_schema_opens_while_another_process_migrates() {
    let url = postgres_url().await;
    open_postgres(&url).await.unwrap().close().await;
    let mut migrating = PgConnection::connect(&url).await.unwrap();
    migrating.lock().await.unwrap();

    // Waiting for the lock is then an error rather than a hang.
    open_postgres(&format!("{url}&options[lock_timeout]=1s")).await.unwrap();
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn a_schema_that_is_newer_altered_or_half_migrated_is_refused() {
    for (change, cause) in [
        ("INSERT INTO _sqlx_migrations VALUES (9999, 'future', now(), TRUE, '', 0)", "newer mishu"),
        ("UPDATE _sqlx_migrations SET checksum = '' WHERE version = 1", "has been modified"),
        ("UPDATE _sqlx_migrations SET success = FALSE WHERE version = 1", "partially applied"),
    ] {
        let url = postgres_url().await;
        let database = open_postgres(&url).await.unwrap();
        driver::query(change).execute(&database.writer).await.unwrap();
        database.close().await;

        let refusal = format!("{:#}", open_postgres(&url).await.err().unwrap());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn an_empty_schema_gets_its_own_tables_whatever_follows_it_on_the_search_path() {
    let (own, other) = (postgres_url().await, postgres_url().await);
    let neighbour = open_postgres(&other).await.unwrap();
    neighbour.add(&[event("e1", "a", 0)], at(0)).await.unwrap();

    let (_, other_schema) = other.rsplit_once('=').unwrap();
    let database = open_postgres(&format!("{own},{other_schema}")).await.unwrap();

    let events = driver::scalar::<i64>("SELECT COUNT(*) FROM inbox");
    assert_eq!(events.fetch_all(&database.readers).await.unwrap(), [0]);
}

#[tokio::test]
async fn only_a_replayable_step_commits_without_waiting_for_the_disk() {
    let (database, _folder) = sqlite().await;
    let (normal, full, level) = (1, 2, || driver::scalar::<i64>("PRAGMA synchronous"));

    let mut committed = database.begin_replayable().await.unwrap();
    assert_eq!(level().fetch_one(&mut committed).await.unwrap(), normal);
    committed.commit().await.unwrap();
    assert_eq!(level().fetch_one(&database.writer).await.unwrap(), full);

    drop(database.begin_replayable().await.unwrap());
    assert_eq!(level().fetch_one(&database.writer).await.unwrap(), full);
}

use std::os::unix::fs::PermissionsExt;

use futures_util::future::join_all;

use super::*;
use crate::adapters::sql::driver;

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

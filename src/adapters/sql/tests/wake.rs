use chrono::DateTime;
use secrecy::ExposeSecret;

use super::Database;
use crate::ports::wake::{Tick, WakeLog, WakeLogPort};

on_both_databases!(racing_processes_get_one_admin_token, only_calls_still_to_come_count);

async fn racing_processes_get_one_admin_token(database: Database) {
    let (first, second) = tokio::join!(database.admin_token(), database.admin_token());
    assert_eq!(first.unwrap().expose_secret(), second.unwrap().expose_secret());
}

async fn only_calls_still_to_come_count(database: Database) {
    let at = |seconds: i64| DateTime::from_timestamp(1_800_000_000 + seconds, 0).unwrap();
    assert_eq!(database.read("here", at(0)).await.unwrap(), WakeLog::default());
    for (address, time) in [("here", 10), ("here", 20), ("elsewhere", 25), ("here", 30)] {
        database.note_booking(address, at(time), at(0)).await.unwrap();
    }
    database.note_tick(Tick::Heartbeat, at(5)).await.unwrap();
    database.note_tick(Tick::Call(at(20)), at(6)).await.unwrap();

    let log = database.read("here", at(10)).await.unwrap();

    assert_eq!((log.last_heartbeat, log.next_call), (Some(at(5)), Some(at(30))));
}

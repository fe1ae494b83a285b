use serde_json::json;
use sqlx::Executor;

use super::*;
use crate::{
    adapters::sql::{NotionLedger, SqlMemory, TrackedRecord},
    domain::{record::RecordId, record_json::example},
    ports::memory::MemoryPort,
};

on_both_databases!(
    only_the_owners_records_need_notion_and_only_while_they_are_ahead,
    a_record_is_sent_by_one_caller_and_waits_its_turn_after_that,
    a_parked_record_holds_up_no_other_and_can_be_retried,
    another_data_source_needs_a_load_and_every_record_again,
    a_deleted_record_is_tracked_until_its_row_is_trashed_or_gone,
    only_an_empty_notebook_owes_a_load,
    the_lease_has_one_holder_and_keeps_a_pause,
);

/// The owner has the records `a` and `b`, and a group has an older one.
async fn ledger(database: &Database) -> NotionLedger {
    let note = |id| example(json!({"id": id, "type": "note", "content": id}));
    let memory = SqlMemory::new(database.clone());
    memory.import(&NotebookId::new("group"), &[note("a")], chrono::Utc::now()).await.unwrap();
    memory.import(&NotebookId::owner(), &[note("a"), note("b")], chrono::Utc::now()).await.unwrap();
    NotionLedger::new(database.clone())
}

fn id(text: &str) -> RecordId {
    RecordId::parse(text).unwrap()
}

async fn next(ledger: &NotionLedger, seconds: i64) -> TrackedRecord {
    ledger.next_upload(at(seconds)).await.unwrap().expect("a record should be due")
}

async fn only_the_owners_records_need_notion_and_only_while_they_are_ahead(database: Database) {
    let ledger = ledger(&database).await;
    let first = next(&ledger, 0).await;
    assert!(ledger.begin_sending(&first, at(0)).await.unwrap());
    ledger.mirrored(&id("a"), "page-a", first.version).await.unwrap();
    ledger.link_loaded(&[(id("b"), "page-b".to_owned())]).await.unwrap();
    assert_eq!(ledger.next_upload(at(0)).await.unwrap(), None);
    assert_eq!(ledger.next_retry().await.unwrap(), None);
    assert!(ledger.knows_page("page-b").await.unwrap());
    assert!(!ledger.begin_sending(&first, at(0)).await.unwrap());

    database.writer.execute("UPDATE records SET version = 2 WHERE id = 'a'").await.unwrap();
    let edited = next(&ledger, 0).await;
    assert_eq!((edited.version, edited.page_id.as_deref()), (2, Some("page-a")));
    assert_eq!(ledger.record(&id("a")).await.unwrap(), Some(edited));
}

async fn a_record_is_sent_by_one_caller_and_waits_its_turn_after_that(database: Database) {
    let ledger = ledger(&database).await;
    let first = next(&ledger, 0).await;
    assert!(ledger.begin_sending(&first, at(0)).await.unwrap());
    assert!(!ledger.begin_sending(&first, at(1)).await.unwrap());
    ledger.postpone(&id("a"), at(10)).await.unwrap();
    assert_eq!(next(&ledger, 9).await.record.id, id("b"));
    ledger.link_loaded(&[(id("b"), "page-b".to_owned())]).await.unwrap();
    assert_eq!(ledger.next_retry().await.unwrap(), Some(at(10)));
    assert_eq!(next(&ledger, 10).await.sending, Some((at(0), 1)));

    ledger.set_sent_at(&id("a"), None).await.unwrap();
    assert!(ledger.begin_sending(&first, at(11)).await.unwrap());
}

async fn a_parked_record_holds_up_no_other_and_can_be_retried(database: Database) {
    let ledger = ledger(&database).await;
    let first = next(&ledger, 0).await;
    ledger.begin_sending(&first, at(0)).await.unwrap();
    ledger.park(&first).await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));
    ledger.retry_parked().await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("a"));

    ledger.mirrored(&id("a"), "page-a", 1).await.unwrap();
    ledger.retry_parked().await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));
}

async fn another_data_source_needs_a_load_and_every_record_again(database: Database) {
    let ledger = ledger(&database).await;
    ledger.set_creating_since(Some(at(0))).await.unwrap();
    assert_eq!(ledger.creating_since().await.unwrap(), Some(at(0)));
    ledger.bind("page", &["source"], "{}").await.unwrap();
    assert_eq!(ledger.creating_since().await.unwrap(), None);
    ledger.set_creating_since(None).await.unwrap();
    ledger.link_loaded(&[(id("a"), "page-a".to_owned())]).await.unwrap();
    ledger.set_load_from(None).await.unwrap();

    ledger.bind("database", &["source"], "{}").await.unwrap();
    assert_eq!(ledger.binding("page").await.unwrap(), None);
    assert_eq!(ledger.binding("database").await.unwrap().unwrap().load_from, None);
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));

    ledger.bind("elsewhere", &["other source"], "{}").await.unwrap();
    assert_eq!(ledger.binding("elsewhere").await.unwrap().unwrap().load_from.unwrap(), "");
    let again = next(&ledger, 0).await;
    assert_eq!((again.record.id, again.page_id), (id("a"), None));
}

async fn a_deleted_record_is_tracked_until_its_row_is_trashed_or_gone(database: Database) {
    let ledger = ledger(&database).await;
    database.writer.execute("UPDATE records SET version = 2, deleted = 1").await.unwrap();
    ledger.link_loaded(&[(id("a"), "page-a".to_owned())]).await.unwrap();
    ledger.set_trashed(&id("a"), true).await.unwrap();
    let trashed = next(&ledger, 0).await;
    assert!(trashed.is_deleted && trashed.may_be_trashed);

    ledger.forget_page(&id("a")).await.unwrap();
    let gone = next(&ledger, 0).await;
    assert_eq!(gone, TrackedRecord { page_id: None, may_be_trashed: false, ..trashed });
    ledger.needs_no_row(&gone).await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));
}

async fn only_an_empty_notebook_owes_a_load(database: Database) {
    let owes_load = async |ledger: NotionLedger| {
        ledger.bind("page", &["source"], "{}").await.unwrap();
        ledger.set_load_from(None).await.unwrap();
        ledger.owe_load_if_empty().await.unwrap();
        ledger.binding("page").await.unwrap().unwrap().load_from.is_some()
    };
    assert!(owes_load(NotionLedger::new(database.clone())).await);
    assert!(!owes_load(ledger(&database).await).await);
}

async fn the_lease_has_one_holder_and_keeps_a_pause(database: Database) {
    let ledger = NotionLedger::new(database);
    let takes = async |holder, now| ledger.take_lease(holder, at(now), at(now + 8)).await.unwrap();
    assert!(takes("x", 0).await && takes("x", 2).await);
    assert!(!takes("y", 9).await);
    assert!(takes("y", 10).await);
    ledger.release_lease("x", at(11)).await.unwrap();
    assert!(!takes("x", 12).await);

    ledger.release_lease("y", at(60)).await.unwrap();
    assert!(!takes("y", 59).await);
    assert!(takes("x", 60).await);
}

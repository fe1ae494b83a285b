use serde_json::json;

use super::*;
use crate::{
    adapters::sql::{
        Deletions, MergedRow, NewRow, NotionLedger, RowEdit, SqlMemory, SyncAction, SyncCounts,
        TrackedRecord, Written,
    },
    domain::{
        formats::record_json::example,
        record::{RecordId, RecordKind, query::RecordQuery},
    },
    ports::memory::MemoryPort,
};

on_both_databases!(
    only_the_owners_records_need_notion_and_only_while_they_are_ahead,
    a_record_is_sent_by_one_caller_and_waits_its_turn_after_that,
    a_parked_record_holds_up_no_other_and_can_be_retried,
    another_data_source_needs_a_load_and_every_record_again,
    a_deleted_record_is_tracked_until_its_row_is_trashed_or_gone,
    a_kind_without_a_table_is_settled_at_once_except_for_its_rows,
    only_an_empty_notebook_owes_a_load,
    a_row_is_adopted_edited_removed_and_revived_with_its_body,
    a_hold_on_deletions_lasts_until_a_scan_ends_it,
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
    ledger.next_upload(at(seconds), at(0), 0).await.unwrap().expect("a record should be due")
}

fn edit() -> RowEdit {
    RowEdit { stamp: "stamp".to_owned(), noticed_at: at(0), settles_at: at(60), body_due: at(5) }
}

async fn created(ledger: &NotionLedger, item: &TrackedRecord) {
    let written = Written { page_id: "page-a", base: &item.record, edit: edit() };
    ledger.mirrored(item, SyncAction::Created, written, at(0)).await.unwrap();
}

async fn a_row_is_adopted_edited_removed_and_revived_with_its_body(database: Database) {
    let (ledger, memory) = (NotionLedger::new(database.clone()), SqlMemory::new(database));
    let note = |content| example(json!({"id": "a", "type": "note", "content": content}));
    let item = async || ledger.record_at("page").await.unwrap().unwrap();
    let hits = async |text: &str| {
        let query = RecordQuery { text: Some(text.to_owned()), ..RecordQuery::default() };
        memory.query(&NotebookId::owner(), &query).await.unwrap().count
    };
    let new = note("new");
    let intake = || MergedRow {
        record: &new,
        base: &new,
        is_in_sync: true,
        is_confirmed: false,
        news: &[],
        lesson: None,
    };

    let new_row = NewRow {
        record: note("old"),
        page_id: "page".to_owned(),
        edit: edit(),
        was_categorised: false,
    };
    ledger.adopt(&[new_row], at(0)).await.unwrap();
    assert_eq!(ledger.next_body(at(4)).await.unwrap(), None);
    assert_eq!(ledger.next_body(at(5)).await.unwrap().unwrap().page_id, "page");
    ledger.keep_body(&id("a"), Some("passport"), None).await.unwrap();
    assert_eq!(ledger.next_body_at().await.unwrap(), None);

    let stale = item().await;
    assert_eq!(ledger.take_in(&stale, intake(), at(1)).await.unwrap(), Some(2));
    assert_eq!(ledger.take_in(&stale, intake(), at(1)).await.unwrap(), None);
    assert_eq!([hits("old").await, hits("new").await, hits("passport").await], [0, 1, 1]);
    assert_eq!(ledger.expected_pages(at(1)).await.unwrap(), ["page"]);

    ledger.remove_here(&item().await, None, at(2)).await.unwrap();
    assert_eq!((hits("passport").await, ledger.deleted_there().await.unwrap().len()), (0, 1));
    ledger.take_in(&item().await, intake(), at(3)).await.unwrap();
    assert_eq!((hits("passport").await, ledger.pending().await.unwrap()), (1, 0));
    let moved =
        SyncCounts { added_here: 2, changed_here: 1, removed_here: 1, ..SyncCounts::default() };
    assert_eq!(ledger.moved().await.unwrap(), moved);
}

async fn a_hold_on_deletions_lasts_until_a_scan_ends_it(database: Database) {
    let ledger = NotionLedger::new(database);
    let deletions = async || ledger.marks().await.unwrap().deletions;
    ledger.request_full_pass(at(0)).await.unwrap();
    ledger.hold_deletions(at(1), 40).await.unwrap();
    assert_eq!(deletions().await, Deletions::Held);
    ledger.accept_deletions().await.unwrap();
    ledger.note_scanned(at(2), Deletions::Held).await.unwrap();
    assert_eq!(deletions().await, Deletions::Accepted);
    ledger.note_scanned(at(3), Deletions::Accepted).await.unwrap();
    assert_eq!((deletions().await, ledger.bodies_owed().await.unwrap()), (Deletions::Followed, 0));
}

async fn only_the_owners_records_need_notion_and_only_while_they_are_ahead(database: Database) {
    let ledger = ledger(&database).await;
    let first = next(&ledger, 0).await;
    assert!(ledger.begin_sending(&first, at(0)).await.unwrap());
    created(&ledger, &first).await;
    ledger.link(&id("b"), "page-b", None, 1).await.unwrap();
    assert_eq!(ledger.next_upload(at(0), at(0), 0).await.unwrap(), None);
    assert_eq!(ledger.next_retry(at(0)).await.unwrap(), None);
    assert!(ledger.record_at("page-b").await.unwrap().is_some());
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
    ledger.link(&id("b"), "page-b", None, 1).await.unwrap();
    assert_eq!(ledger.next_retry(at(0)).await.unwrap(), Some(at(10)));
    assert_eq!(next(&ledger, 10).await.sent_at, Some(at(0)));

    ledger.set_sent_at(&id("a"), None).await.unwrap();
    assert!(ledger.begin_sending(&first, at(11)).await.unwrap());
}

async fn a_parked_record_holds_up_no_other_and_can_be_retried(database: Database) {
    let ledger = ledger(&database).await;
    let first = next(&ledger, 0).await;
    ledger.begin_sending(&first, at(0)).await.unwrap();
    ledger.park(&first, "400").await.unwrap();
    assert_eq!(ledger.parked().await.unwrap(), [(first.record.clone(), "400".to_owned())]);
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));
    ledger.retry_parked().await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("a"));

    created(&ledger, &first).await;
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
    ledger.link(&id("a"), "page-a", None, 1).await.unwrap();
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
    ledger.link(&id("a"), "page-a", None, 1).await.unwrap();
    ledger.set_trashed(&id("a")).await.unwrap();
    let trashed = next(&ledger, 0).await;
    assert!(trashed.is_deleted && trashed.may_be_trashed);

    ledger.forget_page(&id("a")).await.unwrap();
    let gone = next(&ledger, 0).await;
    assert_eq!(gone, TrackedRecord { page_id: None, may_be_trashed: false, ..trashed });
    ledger.needs_no_row(&gone).await.unwrap();
    assert_eq!(next(&ledger, 0).await.record.id, id("b"));
}

async fn a_kind_without_a_table_is_settled_at_once_except_for_its_rows(database: Database) {
    let ledger = ledger(&database).await;
    ledger.link(&id("b"), "page-b", None, 0).await.unwrap();

    ledger.keep_local(RecordKind::Task).await.unwrap();
    assert_eq!(ledger.pending().await.unwrap(), 2);
    ledger.keep_local(RecordKind::Note).await.unwrap();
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
    ledger.release_lease("x", at(11), at(11)).await.unwrap();
    assert!(!takes("x", 12).await);

    ledger.release_lease("y", at(60), at(60)).await.unwrap();
    assert!(!takes("y", 59).await);
    assert!(takes("x", 60).await);
}

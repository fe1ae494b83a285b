use chrono_tz::Asia::{Taipei, Tokyo};
use serde_json::{Value, json};

use super::*;
use crate::{
    adapters::sql::SqlMemory,
    domain::{
        formats::record_json::example,
        ledger::money::Currency,
        notebook::Preferences,
        record::{
            Record, RecordKind, Status,
            journal::{Change, JournalEntry, Origin, Progress, Undoing},
            query::{Order, RecordQuery},
        },
        time::Period,
    },
    ports::{
        StoreError,
        memory::{Cursor, MemoryPort},
    },
};

on_both_databases!(
    a_write_is_stored_and_journaled_whole,
    a_taken_id_is_replaced,
    a_write_under_a_lost_claim_changes_nothing,
    notebooks_do_not_see_each_other,
    import_skips_known_ids_and_pages_return_everything,
    text_is_found_in_every_script_and_is_never_syntax,
    a_period_follows_the_local_calendar,
    totals_cover_every_match_and_cannot_overflow,
    a_loose_match_is_listed_but_not_added_up,
    undo_takes_back_every_kind_of_change_several_deep,
    a_change_from_a_stale_state_is_refused_whole,
);

fn owner() -> NotebookId {
    NotebookId::owner()
}

fn note(content: &str) -> Record {
    example(json!({"type": "note", "content": content}))
}

async fn memory_with(database: Database, records: impl IntoIterator<Item = Value>) -> SqlMemory {
    let memory = SqlMemory::new(database);
    memory
        .import(&owner(), &records.into_iter().map(example).collect::<Vec<_>>(), chrono::Utc::now())
        .await
        .unwrap();
    memory
}

async fn write(memory: &SqlMemory, origin: &Origin, record: Record) -> Result<Change, StoreError> {
    Ok(memory
        .write(&owner(), origin, vec![Change::Created(record)], Progress::Complete)
        .await?
        .remove(0))
}

fn unclaimed() -> Origin {
    Origin { event_id: EventId::new("event"), at: chrono::Utc::now(), claim: None, author: None }
}

async fn contents(memory: &SqlMemory, query: RecordQuery) -> Vec<String> {
    let found = memory.query(&owner(), &RecordQuery { limit: 20, ..query }).await.unwrap();
    found.records.iter().map(|record| record.content.as_str().to_owned()).collect()
}

async fn a_write_is_stored_and_journaled_whole(database: Database) {
    let memory = SqlMemory::new(database);
    let record = example(json!({
        "type": "task", "content": "繳電費\u{0}'; --🍎", "due": "2027-02-01T15:00:07", "end": "2027-02-02",
        "repeat": "FREQ=MONTHLY", "amount": 1280.5, "tags": ["家, 帳單"],
    }));
    let change = write(&memory, &unclaimed(), record.clone()).await.unwrap();

    assert_eq!(memory.page(&owner(), Cursor::default()).await.unwrap().records, [record]);
    let journal = memory.journal(&owner(), &unclaimed().event_id).await.unwrap();
    assert_eq!(journal, [JournalEntry { change, progress: Progress::Complete }]);
}

async fn a_taken_id_is_replaced(database: Database) {
    let (memory, record) = (SqlMemory::new(database), note("coffee"));
    let first = write(&memory, &unclaimed(), record.clone()).await.unwrap();
    let second = write(&memory, &unclaimed(), record).await.unwrap();

    assert_ne!(first.record().unwrap().id, second.record().unwrap().id);
    assert_eq!(contents(&memory, RecordQuery::default()).await, ["coffee", "coffee"]);
}

async fn a_write_under_a_lost_claim_changes_nothing(database: Database) {
    database.add(&[event("e1", "a", 0)], at(0)).await.unwrap();
    let origin = |job: Job| Origin {
        event_id: job.event.id,
        at: job.event.occurred_at,
        claim: Some(job.claim),
        author: None,
    };
    let (stale, current) = (origin(claim(&database, 0).await), origin(claim(&database, 20).await));
    let memory = SqlMemory::new(database);

    assert!(matches!(write(&memory, &stale, note("stale")).await, Err(StoreError::ClaimLost)));
    write(&memory, &current, note("current")).await.unwrap();
    assert_eq!(contents(&memory, RecordQuery::default()).await, ["current"]);
}

async fn notebooks_do_not_see_each_other(database: Database) {
    let (memory, other) = (SqlMemory::new(database), NotebookId::new("other"));
    write(&memory, &unclaimed(), note("secret")).await.unwrap();
    let period = Period::parse("2027", Taipei).ok();

    for (text, period) in [(None, None), (Some("secret".to_owned()), None), (None, period)] {
        let query = RecordQuery { text, period, limit: 5, ..Default::default() };
        assert_eq!(memory.query(&owner(), &query).await.unwrap().count, 1);
        assert_eq!(memory.query(&other, &query).await.unwrap(), Default::default());
    }
    assert_eq!(memory.page(&other, Cursor::default()).await.unwrap().records, []);
    assert_eq!(memory.journal(&other, &unclaimed().event_id).await.unwrap(), []);
}

async fn import_skips_known_ids_and_pages_return_everything(database: Database) {
    let memory = SqlMemory::new(database);
    let numbered = |id| example(json!({"id": id, "type": "note", "content": "same"}));
    let records: Vec<Record> = (0..501).map(numbered).collect();
    assert_eq!(memory.import(&owner(), &records[..2], chrono::Utc::now()).await.unwrap(), 2);
    assert_eq!(memory.import(&owner(), &records, chrono::Utc::now()).await.unwrap(), 499);

    let first = memory.page(&owner(), Cursor::default()).await.unwrap();
    let second = memory.page(&owner(), first.next).await.unwrap();
    assert_eq!(memory.page(&owner(), second.next).await.unwrap().records, []);
    assert_eq!([first.records, second.records].concat(), records);
}

async fn text_is_found_in_every_script_and_is_never_syntax(database: Database) {
    let notes =
        ["護照放在抽屜", "洗照片", "Gogoro電池", "pay the power bill", "power nap", "牛乳を買う"];
    let memory =
        memory_with(database, notes.map(|text| json!({"type": "note", "content": text}))).await;
    let search = |text: &str| {
        contents(&memory, RecordQuery { text: Some(text.into()), ..Default::default() })
    };

    assert_eq!(search("護照").await, ["護照放在抽屜"]);
    assert_eq!(search("ＧＯＧＯＲＯ").await, ["Gogoro電池"]);
    assert_eq!(search("買").await, ["牛乳を買う"]);
    assert_eq!(search("power bill").await, ["pay the power bill", "power nap"]);
    assert_eq!(search("\"nap* NOT (x:'y").await, ["power nap"]);
    assert!(search("%").await.is_empty());
}

async fn a_period_follows_the_local_calendar(database: Database) {
    let task = |content, due| json!({"type": "task", "content": content, "due": due});
    let records = [
        task("before", "2027-01-30T23:59"),
        task("late", "2027-01-31T23:59"),
        task("early", "2027-01-31T00:30"),
        task("all day", "2027-01-31"),
        task("after", "2027-02-01"),
        json!({"type": "event", "content": "trip", "due": "2027-01-29", "end": "2027-02-01"}),
        json!({"type": "event", "content": "over", "due": "2027-01-29", "end": "2027-01-31"}),
        json!({"type": "task", "content": "undated", "status": "done"}),
    ];
    let memory = memory_with(database, records).await;
    let day =
        RecordQuery { period: Period::parse("2027-01-31", Taipei).ok(), ..Default::default() };

    assert_eq!(
        contents(&memory, day.clone()).await,
        ["trip", "all day", "early", "undated", "late"]
    );
    let done = RecordQuery { status: Some(Status::Done), kinds: vec![RecordKind::Task], ..day };
    assert_eq!(contents(&memory, done).await, ["undated"]);
}

async fn totals_cover_every_match_and_cannot_overflow(database: Database) {
    let money = |kind, amount: i64, currency| json!({"type": kind, "content": "x", "amount": amount, "currency": currency});
    let huge = std::iter::repeat_n(money("income", 10_i64.pow(15), "JPY"), 9_300);
    let others =
        [money("expense", 120, "TWD"), money("expense", -20, "TWD"), money("task", 999, "TWD")];
    let numbered = huge.chain(others).zip(0..).map(|(mut record, id)| {
        record["id"] = json!(id);
        record
    });
    let memory = memory_with(database, numbered).await;

    let found =
        memory.query(&owner(), &RecordQuery { limit: 1, ..Default::default() }).await.unwrap();
    let totals: Vec<_> =
        found.totals.iter().map(|t| (t.sum.display(Currency::TWD), t.count)).collect();
    assert_eq!(totals, [("$100".into(), 2), ("¥9,300,000,000,000,000,000".into(), 9_300)]);
    assert_eq!((found.count, found.records.len()), (9_303, 1));
}

async fn commit(
    memory: &SqlMemory,
    event: &str,
    changes: Vec<Change>,
) -> Result<Vec<Change>, StoreError> {
    memory
        .write(
            &owner(),
            &Origin {
                event_id: EventId::new(event),
                at: chrono::Utc::now(),
                claim: None,
                author: None,
            },
            changes,
            Progress::Complete,
        )
        .await
}

async fn undo(memory: &SqlMemory, event: Option<&str>) -> Undoing {
    memory
        .undo(&owner(), &unclaimed(), event.map(EventId::new).as_ref(), Progress::Complete)
        .await
        .unwrap()
}

fn renamed(before: &Record, content: &str) -> Change {
    Change::Updated {
        before: before.clone().into(),
        after: Record { id: before.id.clone(), ..note(content) },
    }
}

async fn undo_takes_back_every_kind_of_change_several_deep(database: Database) {
    let (memory, milk, eggs) = (SqlMemory::new(database), note("milk"), note("eggs"));
    let (before, after) =
        (Preferences::default(), Preferences { zone: Some(Tokyo), ..Default::default() });
    commit(&memory, "e1", vec![Change::Created(milk.clone()), Change::Created(eggs.clone())])
        .await
        .unwrap();
    commit(&memory, "e2", vec![renamed(&milk, "cream"), Change::Preferred { before, after }])
        .await
        .unwrap();
    commit(&memory, "e3", vec![Change::Deleted(eggs)]).await.unwrap();
    let all = || {
        contents(
            &memory,
            RecordQuery {
                text: Some("milk cream eggs".into()),
                order: Order::Due,
                ..Default::default()
            },
        )
    };
    assert_eq!(
        (all().await, memory.preferences(&owner()).await.unwrap()),
        (vec!["cream".to_owned()], after)
    );
    assert_eq!(undo(&memory, Some("e1")).await, Undoing::ChangedSince);

    for left in [&["cream", "eggs"][..], &["milk", "eggs"], &[]] {
        assert!(matches!(undo(&memory, None).await, Undoing::Done(_)));
        assert_eq!(all().await, left);
    }
    assert_eq!(undo(&memory, None).await, Undoing::NothingToUndo);
    assert_eq!(memory.preferences(&owner()).await.unwrap(), before);
    assert_eq!(memory.page(&owner(), Cursor::default()).await.unwrap().records, []);
    assert_eq!(memory.journal(&owner(), &unclaimed().event_id).await.unwrap().len(), 5);
}

async fn a_change_from_a_stale_state_is_refused_whole(database: Database) {
    let (memory, milk) = (SqlMemory::new(database), note("milk"));
    commit(&memory, "e1", vec![Change::Created(milk.clone()), renamed(&milk, "cream")])
        .await
        .unwrap();

    assert!(
        commit(&memory, "e2", vec![Change::Created(note("eggs")), renamed(&milk, "tea")])
            .await
            .is_err()
    );
    assert_eq!(contents(&memory, RecordQuery::default()).await, ["cream"]);
}

async fn a_loose_match_is_listed_but_not_added_up(database: Database) {
    let expense =
        |content, amount| json!({"type": "expense", "content": content, "amount": amount});
    let memory = memory_with(database, [expense("停車費", 60), expense("計程車費", 300)]).await;

    let query = RecordQuery { text: Some("停車費".into()), ..Default::default() };
    let found = memory.query(&owner(), &query).await.unwrap();
    assert_eq!((found.count, found.totals[0].sum.display(Currency::TWD)), (2, "$60".into()));
}

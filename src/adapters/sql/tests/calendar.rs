use super::*;
use crate::{
    adapters::sql::SqlMemory,
    domain::{
        formats::feed::FeedToken,
        record::{Content, Record, RecordKind},
        time::{Moment, Repeat},
    },
    ports::{
        calendar::{CalendarPort, Outline},
        memory::{Cursor, MemoryPort},
    },
};

on_both_databases!(a_feed_keeps_its_token_until_it_ends, a_calendar_holds_one_notebooks_plans);

async fn a_feed_keeps_its_token_until_it_ends(database: Database) {
    let (owner, first) = (NotebookId::owner(), FeedToken::random());
    for fresh in [&first, &FeedToken::random()] {
        assert!(database.start_feed(&owner, fresh).await.unwrap().matches(&first));
    }
    assert!(database.feed_token(&NotebookId::new("other")).await.unwrap().is_none());
    assert!(database.end_feed(&owner).await.unwrap());
    assert!(database.feed_token(&owner).await.unwrap().is_none());
}

async fn a_calendar_holds_one_notebooks_plans(database: Database) {
    let (owner, other) = (NotebookId::owner(), NotebookId::new("other"));
    let records = [RecordKind::Event, RecordKind::Expense].map(|kind| Record {
        due: Some(Moment::Instant(at(60))),
        repeat: Repeat::parse("FREQ=DAILY").ok(),
        ..Record::new(kind, Content::parse("Gym").unwrap(), at(0))
    });
    SqlMemory::new(database.clone()).import(&owner, &records, at(0)).await.unwrap();

    let (entries, next) = database.entries(&owner, Cursor::default()).await.unwrap();
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &entry.record.id)), [&records[0].id]);
    assert_eq!(database.entries(&owner, next).await.unwrap().0, []);
    assert_eq!(database.entries(&other, Cursor::default()).await.unwrap().0, []);
    for (notebook, changes, first_series) in [(owner, 2, Some(at(60))), (other, 0, None)] {
        assert_eq!(database.outline(&notebook).await.unwrap(), Outline { changes, first_series });
    }
}

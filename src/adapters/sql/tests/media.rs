//! Photo sets, originals and groups.

use super::*;
use crate::{
    domain::chat::media::{File, Format, Media, PlaceInSet, SentAs},
    ports::{access::AccessPort, originals::OriginalsPort},
};

on_both_databases!(
    a_set_is_sealed_by_its_first_attempt,
    a_file_is_kept_once_and_whole,
    a_repeated_event_switches_nothing
);

fn photo(index: u32) -> Admitted {
    let mut admitted = event(&format!("e{index}"), "a", index.into());
    admitted.event.body = Body::Media(Media {
        message_id: index.to_string(),
        sent_as: SentAs::Photo,
        handle: None,
        name: None,
        size: None,
        caption: String::new(),
        set: Some(PlaceInSet { id: "set".to_owned(), index: Some(index), total: Some(4) }),
    });
    admitted
}

async fn a_set_is_sealed_by_its_first_attempt(database: Database) {
    database.add(&[photo(2), photo(3)], at(0)).await.unwrap();
    let job = claim(&database, 0).await;
    assert_eq!(database.take_set(&job, "set").await.unwrap().len(), 2);

    database.add(&[photo(1)], at(1)).await.unwrap();

    assert_eq!(database.take_set(&job, "set").await.unwrap().len(), 2);
    assert_eq!(database.arrivals(&job.event.chat, "set").await.unwrap().missing(), Some(vec![4]));
    database.finish(&job, &turn(&job), &[], at(2)).await.unwrap();
    assert_eq!(claim(&database, 3).await.event.id.as_str(), "e1");
}

async fn a_file_is_kept_once_and_whole(database: Database) {
    let (owner, id) = (NotebookId::owner(), EventId::new("e"));
    let file = File { format: Format::new("png"), bytes: [0, 255, 0].into() };
    let records = [crate::domain::record::RecordId::random()];
    for _ in 0..2 {
        assert!(database.keep(&owner, &id, "m", &file).await.unwrap());
        database.attach(&owner, &id, &records).await.unwrap();
    }

    assert_eq!(database.original(1).await.unwrap(), Some(file));
    assert_eq!(database.original(2).await.unwrap(), None);
}

async fn a_repeated_event_switches_nothing(database: Database) {
    let (on, off) = (event("on", "group", 0), event("off", "group", 1));
    database.switch_group(&on, true, at(0)).await.unwrap();
    assert!(database.is_enabled(&on.event.chat).await.unwrap());

    database.switch_group(&off, false, at(1)).await.unwrap();
    database.switch_group(&on, true, at(2)).await.unwrap();

    assert!(!database.is_enabled(&on.event.chat).await.unwrap());
}

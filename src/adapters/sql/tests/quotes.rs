use super::*;
use crate::{
    domain::chat::{
        delivery::{Settlement, Step, plan},
        outgoing::{Outgoing, SendLimits},
    },
    ports::{outbox::OutboxPort, quotes::QuotePort},
};

on_both_databases!(
    a_received_message_leads_to_its_event_in_its_own_notebook_only,
    a_sent_message_leads_to_every_event_that_it_answers,
    an_id_that_cannot_be_stored_does_not_cost_the_message,
);

fn message(id: &str, message_id: &str) -> Admitted {
    let mut admitted = event(id, "a", 0);
    let message_id = Some(message_id.to_owned());
    admitted.event.body = Body::Text { text: id.to_owned(), message_id, quoted_message_id: None };
    admitted
}

async fn events_of(database: &Database, message_id: &str) -> Vec<String> {
    let events = database.events_of(&NotebookId::owner(), message_id).await.unwrap();
    events.iter().map(ToString::to_string).collect()
}

async fn a_received_message_leads_to_its_event_in_its_own_notebook_only(database: Database) {
    let others = Admitted { notebook: NotebookId::new("other"), ..message("e2", "m2") };
    database.add(&[message("e1", "m1"), others, message("e1", "m1")], at(0)).await.unwrap();

    assert_eq!(events_of(&database, "m1").await, ["e1"]);
    assert!(events_of(&database, "m2").await.is_empty());
    assert!(events_of(&database, "unknown").await.is_empty());
}

async fn a_sent_message_leads_to_every_event_that_it_answers(database: Database) {
    for id in ["e1", "e2", "e3", "e4"] {
        database.add(&[event(id, "a", 0)], at(0)).await.unwrap();
        let job = claim(&database, 0).await;
        database.finish(&job, &turn(&job), &[Outgoing::text(id)], at(0)).await.unwrap();
    }
    let backlog = database.backlog(&chat("a"), at(100)).await.unwrap();
    let limits = SendLimits { text_units: 5_000, bubbles: 3 };
    let Step::Start(send, bubbles) = plan(&backlog, limits, at(100)) else { panic!() };
    database.start(&chat("a"), &send, &bubbles, at(120)).await.unwrap();

    let ids = vec![Some("joined".to_owned()), None, Some("last".to_owned())];
    database.settle(&send, Settlement::Delivered, &ids).await.unwrap();

    assert_eq!(events_of(&database, "joined").await, ["e1", "e2"]);
    assert_eq!(events_of(&database, "last").await, ["e4"]);
    assert_eq!(database.events_of(&NotebookId::new("other"), "last").await.unwrap(), []);
}

async fn an_id_that_cannot_be_stored_does_not_cost_the_message(database: Database) {
    database.add(&[message("e1", "m\0")], at(7)).await.unwrap();

    assert!(events_of(&database, "m\0").await.is_empty());
    assert_eq!(claim(&database, 9).await.received_at, at(7));
}

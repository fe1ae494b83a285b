//! Subscribed calendars: seen in the agenda, and nowhere that records go.

use std::sync::{Arc, Mutex};

use crate::{
    import_calendars::calendar,
    support::{
        http::{FakeServer, Response},
        process::Mishu,
    },
};

const SECRET: &str = "private-zebrafinch";

/// The server gives what the slot holds, or else a 503.
async fn subscribed() -> (Mishu, Arc<Mutex<Option<String>>>, FakeServer) {
    let weekly = "UID:w|DTSTART;TZID=Asia/Tokyo:20270106T150000|DTEND;TZID=Asia/Tokyo:20270106T170000|RRULE:FREQ=WEEKLY|SUMMARY:Roadmap|DESCRIPTION:dial in";
    let slot = Arc::new(Mutex::new(Some(calendar(&[weekly]))));
    let served = slot.clone();
    let server = FakeServer::start(move |_| match served.lock().unwrap().clone() {
        Some(text) => Response::text(200, "text/calendar", text.into_bytes()),
        None => Response::text(503, "text/plain", Vec::new()),
    });
    let (server, mut mishu) = (server.await, Mishu::new());
    mishu.set("MISHU_CALENDARS", format!("{}/{SECRET}/basic.ics", server.url));
    (mishu, slot, server)
}

async fn age_the_copy(mishu: &Mishu) {
    let age = sqlx::raw_sql("UPDATE calendar_copies SET fetched_at = fetched_at - 3600000");
    age.execute(&mut mishu.database().await).await.unwrap();
}

#[tokio::test]
async fn its_events_are_in_the_agenda_in_clashes_and_in_free_time_and_are_no_records() {
    let (mishu, _slot, _server) = subscribed().await;
    assert!(mishu.say("what's on tomorrow?").await.contains("1. 🔗 14:00 Roadmap"));
    assert!(mishu.say("delete 1").await.contains("subscribed calendar"));
    assert!(mishu.say("am I free tomorrow afternoon").await.contains("16:00–18:00"));
    assert!(mishu.say("dentist tomorrow 3pm").await.contains("Roadmap"));

    assert_eq!(mishu.field("content").await, ["dentist"]);
    assert!(!mishu.run(&["export", "--format", "ics"]).await.stdout.contains("Roadmap"));
}

#[tokio::test]
async fn the_last_good_copy_is_kept_through_an_outage_and_said_to_be_old() {
    let (mut mishu, slot, _server) = subscribed().await;
    mishu.set("MISHU_LOG", "debug");
    assert!(!mishu.say("what's on tomorrow?").await.contains('⚠'));
    age_the_copy(&mishu).await;

    for broken in [None, Some("<html>Sign in</html>".to_owned()), Some("x".repeat(11 << 20))] {
        *slot.lock().unwrap() = broken;
        let reply = mishu.say("what's on tomorrow?").await;
        assert!(reply.contains("Roadmap") && reply.contains("cannot be reached"), "{reply}");
    }
    for command in [&["ask", "what's on tomorrow?"][..], &["doctor"]] {
        let output = format!("{:?}", mishu.run(command).await);
        assert!(output.contains("larger than") && !output.contains(SECRET), "{output}");
    }

    *slot.lock().unwrap() = Some(calendar(&["SUMMARY:no start"]));
    let reply = mishu.say("what's on tomorrow?").await;
    assert!(!reply.contains("Roadmap") && reply.contains("could not be read: 1"), "{reply}");
}

#[tokio::test]
async fn a_calendar_that_was_never_read_is_not_taken_for_an_empty_one() {
    let (mishu, slot, _server) = subscribed().await;
    *slot.lock().unwrap() = None;
    assert!(mishu.say("am I free tomorrow afternoon").await.contains("its events are missing"));
}

//! A disk that fills up, played by a limit on the size of the server's files.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::{TestApp, files_task},
    line_events::{OWNER, batch, redelivered},
    model::Gate,
    process::Mishu,
    wait::until,
};

fn confined(mishu: &mut Mishu) {
    mishu.confine().set("MISHU_QUICK", "true").set("MISHU_LEASE_SECONDS", "2");
}

async fn assert_sound(app: &TestApp) {
    let check = sqlx::query_scalar::<_, String>("PRAGMA integrity_check");
    assert_eq!(check.fetch_one(&mut app.mishu.database().await).await.unwrap(), "ok");
}

#[tokio::test]
async fn a_full_disk_gives_503_and_with_room_again_every_message_is_filed_once() {
    for is_killed in [false, true] {
        let mut app = TestApp::spawn_with([], confined).await;
        let log = std::fs::metadata(app.mishu.folder().join("mishu.db-wal"));
        // Not a whole number of pages, so that the last write is torn.
        let limit = log.map_or(0, |log| log.len()) + 400_001;
        app.server.process.limit_files(Some(limit)).await;

        let mut sent = Vec::new();
        let refused = loop {
            let content = format!("word{:03}", sent.len());
            let event = app.line.text(OWNER, &format!("note: {content}"));
            sent.push(content);
            match app.post_signed(&batch(&[&event])).await {
                200 => assert!(sent.len() < 500, "the disk never filled"),
                status => break (status, event),
            }
        };
        assert!(refused.0 == 503 && sent.len() > 1, "{} after {}", refused.0, sent.len());
        let is_clear = |line: &str| line.contains("could not store") && line.contains("disk");
        until("a clear log", || app.server.process.stderr().lines().any(is_clear)).await;

        match is_killed {
            true => drop(app.restart(Signal::SIGKILL).await),
            false => app.server.process.limit_files(None).await,
        }
        app.deliver(&[&redelivered(&refused.1)]).await;
        app.drain().await;

        assert_eq!(app.contents().await, sent);
        assert_sound(&app).await;
    }
}

#[tokio::test]
async fn a_file_that_does_not_fit_is_refused_and_text_goes_on() {
    let app = TestApp::spawn_with([], |mishu| confined(mishu.set("MISHU_LANGUAGE", "en"))).await;
    app.server.process.limit_files(Some(3 << 20)).await;
    let file = json!({"type": "file", "fileName": "scan.zip", "fileSize": 1});

    app.deliver(&[&app.line.media(OWNER, file, vec![7; 4 << 20])]).await;
    app.drain().await;
    app.assert_one_bubble("disk is nearly full");
    app.send(OWNER, "note: door code").await;
    app.drain().await;

    assert_eq!(app.contents().await, ["door code"]);
    assert_sound(&app).await;
}

#[tokio::test]
async fn a_turn_that_meets_a_full_disk_goes_on_by_itself_once_there_is_room() {
    // As often as would park an event whose own fault it was.
    let gates: [Gate; 3] = Default::default();
    let held = gates.iter().map(|gate| files_task("Buy milk").behind(gate));
    let app = TestApp::spawn_with(held.chain([files_task("Buy milk")]), confined).await;
    app.send(OWNER, "We are out of that white stuff again").await;

    let failures = || {
        let log = app.server.process.stderr();
        log.matches("the event failed").chain(log.matches("the event was interrupted")).count()
    };
    for (round, gate) in gates.iter().enumerate() {
        app.model.until_asked(round + 1).await;
        app.server.process.limit_files(Some(1)).await;
        gate.open();
        until("the turn to fail", || failures() > round).await;
        assert_eq!(app.line.texts(), [""; 0], "nothing is said to be saved");
        app.server.process.limit_files(None).await;
    }
    app.drain().await;

    assert_eq!(app.contents().await, ["Buy milk"]);
    app.assert_one_bubble("Buy milk");
    assert_sound(&app).await;
}

//! Whenever the process ends, an acknowledged message gives one record and one answer.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::{TestApp, files_task},
    line::{Fault, PUSH, REPLY},
    line_events::{OWNER, redelivered},
    model::{Gate, calls, hangs, says},
};

async fn assert_one_record_and_one_answer(app: &TestApp) {
    app.drain().await;
    assert_eq!(app.contents().await, ["繳電費"]);
    app.assert_one_bubble("繳電費");
}

#[tokio::test]
async fn a_kill_after_the_200_loses_nothing() {
    let mut app = TestApp::spawn([hangs(), files_task("繳電費")]).await;

    app.send(OWNER, "提醒我繳電費").await;
    app.model.until_asked(1).await;
    app.restart(Signal::SIGKILL).await;

    assert_one_record_and_one_answer(&app).await;
}

#[tokio::test]
async fn a_kill_after_the_write_sends_the_receipt_without_asking_the_model_again() {
    let write =
        calls("create_record", json!({ "type": "task", "content": "繳電費", "more": true }));
    let mut app = TestApp::spawn([write, hangs()]).await;

    let event = app.send(OWNER, "提醒我繳電費").await;
    app.model.until_asked(2).await;
    assert_eq!(app.contents().await, ["繳電費"]);
    app.restart(Signal::SIGKILL).await;
    app.deliver(&[&redelivered(&event)]).await;

    assert_one_record_and_one_answer(&app).await;
    assert_eq!(app.model.requests().len(), 2);
}

#[tokio::test]
async fn a_kill_after_line_took_the_reply_does_not_repeat_it() {
    let mut app = TestApp::spawn([files_task("繳電費")]).await;
    app.line.fail_next(REPLY, Fault::AcceptThenHang);

    app.send(OWNER, "提醒我繳電費").await;
    app.until_delivered(1).await;
    app.restart(Signal::SIGKILL).await;

    assert_one_record_and_one_answer(&app).await;
    assert!(app.line.requests(PUSH).is_empty());
    // Nor is it being held for the next reply.
    app.model.then(files_task("買牛奶"));
    app.send(OWNER, "提醒我買牛奶").await;
    app.drain().await;
    assert_eq!(app.line.texts().concat().matches("繳電費").count(), 1);
}

#[tokio::test]
async fn a_kill_after_line_took_the_push_does_not_repeat_it() {
    let mut app = TestApp::spawn([files_task("繳電費")]).await;
    let event = app.line.text(OWNER, "提醒我繳電費");
    app.line.expire_reply_tokens();
    app.line.fail_next(PUSH, Fault::AcceptThenHang);

    app.deliver(&[&event]).await;
    app.until_delivered(1).await;
    app.restart(Signal::SIGKILL).await;

    assert_one_record_and_one_answer(&app).await;
}

#[tokio::test]
async fn an_event_that_dies_three_times_is_parked_and_its_lane_moves_on() {
    let mut app = TestApp::spawn([hangs(), hangs(), hangs(), files_task("Buy milk")]).await;

    app.send(OWNER, "a poisonous message").await;
    app.send(OWNER, "Remind me to buy milk").await;
    for attempt in 1..=3 {
        app.model.until_asked(attempt).await;
        app.restart(Signal::SIGKILL).await;
    }
    app.drain().await;

    let texts = app.line.texts();
    assert_eq!(texts.len(), 2, "{texts:?}");
    assert!(texts[0].contains("a poisonous message"), "{texts:?}");
    assert!(texts[1].contains("Buy milk"), "{texts:?}");
    assert_eq!(app.model.requests().len(), 4);
}

#[tokio::test]
async fn an_event_whose_record_cannot_be_written_is_parked_and_never_called_saved() {
    let script = std::iter::repeat_with(|| files_task("Buy milk")).take(3).chain([says("Yes.")]);
    let app = TestApp::spawn(script).await;
    app.execute("CREATE TRIGGER full BEFORE INSERT ON records BEGIN SELECT RAISE(FAIL, 'x'); END")
        .await;

    app.send(OWNER, "Remind me to buy milk").await;
    app.send(OWNER, "Are you there?").await;
    app.drain().await;

    let texts = app.line.texts();
    assert!(texts[0].contains("set it aside: Remind me to buy milk"), "{texts:?}");
    assert_eq!(texts[1..], ["Yes."]);
    assert!(app.contents().await.is_empty());
}

#[tokio::test]
async fn a_stop_signal_exits_0_and_releases_a_turn_without_counting_it_as_a_failure() {
    let mut app = TestApp::spawn([hangs(), hangs(), hangs(), files_task("繳電費")]).await;

    app.send(OWNER, "提醒我繳電費").await;
    for (attempt, signal) in (1..).zip([Signal::SIGTERM, Signal::SIGINT, Signal::SIGTERM]) {
        app.model.until_asked(attempt).await;
        assert_eq!(app.restart(signal).await.code, Some(0), "{signal}");
    }

    assert_one_record_and_one_answer(&app).await;
}

#[tokio::test]
async fn a_turn_that_ends_during_the_shutdown_is_not_done_again() {
    let gate = Gate::default();
    let mut app = TestApp::spawn([files_task("繳電費").behind(&gate)]).await;

    app.send(OWNER, "提醒我繳電費").await;
    app.model.until_asked(1).await;
    app.server.process.signal(Signal::SIGTERM);
    gate.open();
    assert_eq!(app.server.process.finish().await.code, Some(0));
    app.server = app.mishu.serve().await;

    assert_one_record_and_one_answer(&app).await;
}

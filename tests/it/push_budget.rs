//! Reminders on LINE: their buttons, the monthly quota, and a blocked bot.

use chrono::{TimeDelta, Utc};
use nix::sys::signal::Signal;

use crate::support::{
    app::TestApp,
    line::{Fault, PUSH},
};

/// With no model, so that the rules answer.
async fn spawn() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        mishu.unset("MISHU_MODEL").set("MISHU_LANGUAGE", "en");
    })
    .await
}

/// Sets a reminder whose time has passed, and lets a new server deal with it.
async fn fire(app: &mut TestApp, what: &str) {
    app.server.process.stop(Signal::SIGTERM).await;
    let then = (Utc::now() - TimeDelta::minutes(20)).to_rfc3339();
    let text = format!("remind me to {what} in 10 minutes");
    app.mishu.json_lines(&["ask", "--json", "--now", &then, &text]).await;
    app.server = app.mishu.serve().await;
    app.until_sql("SELECT count(*) = 0 FROM reminders WHERE next_at < unixepoch() * 1000").await;
    app.drain().await;
}

#[tokio::test]
async fn a_reminder_is_pushed_with_buttons_that_stay() {
    let mut app = spawn().await;

    fire(&mut app, "pay the rent").await;

    app.assert_one_bubble("pay the rent");
    let buttons = app.line.deliveries().remove(0).buttons;
    let labels: Vec<_> = buttons.iter().map(|(label, _)| label).collect();
    assert_eq!(labels, ["Done", "In 1 hour", "Tomorrow", "Pick a time"]);
}

#[tokio::test]
async fn the_words_of_a_rejected_flex_message_arrive_as_text_under_another_key() {
    let mut app = spawn().await;
    app.line.fail_next(PUSH, Fault::Reject);

    fire(&mut app, "pay the rent").await;

    app.assert_one_bubble("pay the rent");
    let pushes = app.line.requests(PUSH);
    assert_eq!(pushes[1].json()["messages"][0]["type"], "text");
    assert_ne!(pushes[0].header("x-line-retry-key"), pushes[1].header("x-line-retry-key"));
}

//! Reminders on LINE: their buttons, the monthly quota, and a blocked bot.

use chrono::{TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::TestApp,
    line::{Delivery, Fault, PUSH, QUOTA},
    line_events::{OWNER, redelivered},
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
    fire_by(app, &format!("remind me to {what} in 10 minutes")).await;
}

/// Sends the message as if twenty minutes ago.
async fn fire_by(app: &mut TestApp, text: &str) {
    app.server.process.stop(Signal::SIGTERM).await;
    let then = (Utc::now() - TimeDelta::minutes(20)).to_rfc3339();
    app.mishu.json_lines(&["ask", "--json", "--now", &then, text]).await;
    app.server = app.mishu.serve().await;
    app.until_sql("SELECT count(*) = 0 FROM reminders WHERE next_at < unixepoch() * 1000").await;
    app.drain().await;
}

/// Returns the reply.
async fn write(app: &TestApp) -> Delivery {
    app.send(OWNER, "lunch 120").await;
    app.drain().await;
    app.line.deliveries().pop().unwrap()
}

async fn write_with_an_expired_token(app: &TestApp) {
    let event = app.line.text(OWNER, "taxi 300");
    app.line.expire_reply_tokens();
    app.deliver(&[&event]).await;
    app.drain().await;
}

fn times_said(app: &TestApp, words: &str) -> usize {
    app.line.texts().concat().matches(words).count()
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

#[tokio::test]
async fn the_last_of_the_quota_is_kept_for_reminders_and_each_warning_comes_once() {
    let mut app = spawn().await;
    app.line.set_quota(Some(200), 179);

    write_with_an_expired_token(&app).await;
    write_with_an_expired_token(&app).await;
    assert_eq!((app.line.requests(PUSH).len(), times_said(&app, "taxi")), (1, 1));
    assert_eq!(app.line.requests(QUOTA).len(), 1);
    fire(&mut app, "pay the rent").await;
    write_with_an_expired_token(&app).await;
    write(&app).await;

    assert_eq!(app.line.requests(PUSH).len(), 2);
    let said = ["pay the rent", "taxi", "21 left", "20 left", "quota"];
    assert_eq!(said.map(|words| times_said(&app, words)), [1, 3, 1, 1, 2]);
}

#[tokio::test]
async fn a_series_has_a_skip_button_and_leaves_the_last_pushes_to_what_comes_once() {
    for (used, pushed) in [(100, true), (195, false)] {
        let mut app = spawn().await;
        app.line.set_quota(Some(200), used);
        let due = (Utc::now() - TimeDelta::minutes(10)).with_timezone(&chrono_tz::Asia::Taipei);

        fire_by(&mut app, &format!("remind me to stretch every day at {}", due.format("%I:%M%P")))
            .await;
        let skips = |it: &Delivery| it.buttons.iter().any(|(label, _)| label == "Skip");
        assert_eq!(app.line.deliveries().iter().any(skips), pushed);

        fire(&mut app, "pay the rent").await;
        assert_eq!(times_said(&app, "pay the rent"), 1);
    }
}

#[tokio::test]
async fn an_unlimited_plan_holds_nothing_back() {
    let app = spawn().await;
    app.line.set_quota(None, 1_000_000);

    write_with_an_expired_token(&app).await;

    app.assert_one_bubble("taxi");
}

#[tokio::test]
async fn a_quota_that_cannot_be_read_and_a_rate_limit_hold_nothing_back() {
    let mut app = spawn().await;
    app.line.fail_next(QUOTA, Fault::AcceptThenHang);
    app.line.fail_next(PUSH, Fault::RateLimit);

    fire(&mut app, "pay the rent").await;
    write_with_an_expired_token(&app).await;

    assert_eq!(["pay the rent", "taxi", "⚠️"].map(|words| times_said(&app, words)), [1, 1, 0]);
}

#[tokio::test]
async fn a_reminder_that_the_quota_refuses_comes_with_the_next_reply_and_later_ones_are_pushed() {
    let mut app = spawn().await;
    app.line.spend_quota();

    fire(&mut app, "pay the rent").await;
    let reply = write(&app).await;

    assert!(reply.reply_token.is_some() && reply.buttons.len() == 4);
    let [reminder, warning, answer] = &reply.texts[..] else { panic!("{reply:?}") };
    assert!(reminder.contains("could not be pushed") && reminder.contains("pay the rent"));
    assert!(warning.contains("ran out") && answer.contains("lunch"));
    assert_eq!(app.line.requests(PUSH).len(), 1);

    app.line.set_quota(Some(200), 0);
    fire(&mut app, "call the bank").await;
    let push = app.line.deliveries().pop().unwrap();
    assert!(matches!(&push.texts[..], [only] if only.contains("call the bank")), "{push:?}");
}

#[tokio::test]
async fn many_held_reminders_all_arrive_and_leave_room_for_the_answer() {
    let mut app = spawn().await;
    app.line.spend_quota();
    fire(&mut app, "pay the rent").await;
    app.execute(
        "WITH RECURSIVE copies (n) AS (SELECT 2 UNION SELECT n + 1 FROM copies WHERE n < 50)
         INSERT INTO outbox (chat, event_id, message, standing, purpose, queued_at)
         SELECT chat, n, message, 1, 1, queued_at FROM outbox, copies WHERE purpose = 1",
    )
    .await;

    let first = write(&app).await;
    assert!(first.texts[3].ends_with("to see them.") && first.texts[4].contains("lunch"));
    let second = write(&app).await;

    assert_eq!(times_said(&app, "pay the rent"), 50);
    assert_eq!(first.buttons.len() + second.buttons.len(), 200);
}

#[tokio::test]
async fn on_a_low_quota_a_brief_waits_for_a_reply_and_is_dropped_once_stale() {
    let mut app = spawn().await;
    app.line.set_quota(Some(200), 165);
    app.execute(
        r#"INSERT INTO outbox (chat, event_id, message, purpose, queued_at)
           SELECT 'line:U0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a', column1, json_object('text', column1), 2,
                  (unixepoch() - column2) * 1000
           FROM (VALUES ('old brief', 86400), ('new brief', 0))"#,
    )
    .await;
    app.restart(Signal::SIGTERM).await;
    app.drain().await;

    write(&app).await;

    assert!(app.line.requests(PUSH).is_empty());
    assert_eq!(["old brief", "new brief"].map(|words| times_said(&app, words)), [0, 1]);
}

#[tokio::test]
async fn a_blocked_bot_holds_its_reminders_until_it_is_followed_again() {
    let mut app = spawn().await;
    let follow = |app: &TestApp| app.line.event(OWNER, "follow", json!({ "isUnblocked": true }));
    let (mut earlier_follow, unfollow) = (follow(&app), app.line.unfollow(OWNER));
    earlier_follow["timestamp"] = json!(unfollow["timestamp"].as_i64().unwrap() - 1_000);
    app.deliver(&[&unfollow]).await;

    fire(&mut app, "pay the rent").await;
    app.deliver(&[&earlier_follow]).await;
    app.drain().await;
    assert!(app.line.deliveries().is_empty());
    app.deliver(&[&follow(&app)]).await;
    app.drain().await;

    assert!(app.line.requests(PUSH).is_empty());
    assert_eq!(["pay the rent", "could not be pushed"].map(|it| times_said(&app, it)), [1, 1]);

    app.deliver(&[&redelivered(&unfollow)]).await;
    fire(&mut app, "call the bank").await;
    assert_eq!(times_said(&app, "call the bank"), 1);
}

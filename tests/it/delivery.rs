//! An answer arrives once: by reply, else by push, else with the next free reply.

use nix::sys::signal::Signal;

use crate::support::{
    app::{TestApp, files_task},
    line::{CHANNEL_ID, Fault, MINT, PUSH, REPLY},
    line_events::{OWNER, reply_token},
    model::{Gate, says},
    wait::until,
};

async fn send_with_an_expired_token(app: &TestApp, text: &str) {
    let event = app.line.text(OWNER, text);
    app.line.expire_reply_tokens();
    app.deliver(&[&event]).await;
}

async fn converse(app: &TestApp, answer: &str) {
    app.model.then(says(answer));
    app.send(OWNER, "Are you there?").await;
    app.drain().await;
}

async fn with_stateless_tokens() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        mishu.unset("LINE_CHANNEL_ACCESS_TOKEN").set("LINE_CHANNEL_ID", CHANNEL_ID);
    })
    .await
}

#[tokio::test]
async fn a_reply_that_goes_wrong_in_any_way_is_still_one_bubble_and_no_push() {
    for fault in [Fault::AcceptThenDrop, Fault::Drop, Fault::ServerError, Fault::RateLimit] {
        let app = TestApp::spawn([files_task("Buy milk")]).await;
        app.line.fail_next(REPLY, fault);

        let event = app.send(OWNER, "Remind me to buy milk").await;
        app.drain().await;

        app.assert_one_bubble("Buy milk");
        assert_eq!(app.line.deliveries()[0].reply_token.as_deref(), Some(reply_token(&event)));
        converse(&app, "Yes.").await;
        assert_eq!(app.line.texts()[1..], ["Yes."], "{fault:?}");
        assert!(app.line.requests(PUSH).is_empty(), "{fault:?}");
    }
}

#[tokio::test]
async fn a_late_event_in_the_same_webhook_casts_no_doubt_on_a_fresh_token() {
    let app = TestApp::spawn([says("First.")]).await;
    let mut late = app.line.event(OWNER, "unsend", serde_json::json!({"messageId": "1"}));
    late["timestamp"] = (late["timestamp"].as_i64().unwrap() - 120_000).into();
    app.line.fail_next(REPLY, Fault::AcceptThenDrop);

    app.deliver(&[&late, &app.line.text(OWNER, "hello")]).await;
    app.drain().await;
    converse(&app, "Second.").await;

    assert_eq!(app.line.texts(), ["First.", "Second."]);
}

#[tokio::test]
async fn a_reply_that_line_takes_and_never_answers_times_out_and_is_one_bubble() {
    let app = TestApp::spawn([files_task("Buy milk")]).await;
    app.line.fail_next(REPLY, Fault::AcceptThenHang);

    app.send(OWNER, "Remind me to buy milk").await;
    app.drain().await;

    app.assert_one_bubble("Buy milk");
    assert_eq!(app.line.requests(REPLY).len(), 2);
}

#[tokio::test]
async fn an_answer_whose_token_has_expired_is_pushed() {
    let app = TestApp::spawn([files_task("Buy milk")]).await;

    send_with_an_expired_token(&app, "Remind me to buy milk").await;
    app.drain().await;

    app.assert_one_bubble("Buy milk");
    let delivery = app.line.deliveries().remove(0);
    assert_eq!((delivery.user.as_str(), delivery.reply_token), (OWNER, None));
}

#[tokio::test]
async fn a_reply_that_could_not_connect_is_known_not_to_have_arrived_and_so_is_pushed() {
    // Bound but not listening, so the port is ours and refuses connections.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let mut app = TestApp::spawn_with([files_task("Buy milk")], |mishu| {
        mishu.set("MISHU_LINE__BASE_URL", format!("http://{}", closed.local_addr().unwrap()));
    })
    .await;

    send_with_an_expired_token(&app, "Remind me to buy milk").await;
    app.until_sql("SELECT count(*) > 0 FROM sends WHERE attempts > 1").await;
    app.mishu.set("MISHU_LINE__BASE_URL", app.line.url());
    app.restart(Signal::SIGTERM).await;
    app.drain().await;

    app.assert_one_bubble("Buy milk");
}

#[tokio::test]
async fn a_push_that_goes_wrong_in_any_way_is_repeated_under_its_key_and_is_one_bubble() {
    for fault in [Fault::AcceptThenDrop, Fault::Drop, Fault::ServerError, Fault::RateLimit] {
        let app = TestApp::spawn([files_task("Buy milk")]).await;
        app.line.fail_next(PUSH, fault);

        send_with_an_expired_token(&app, "Remind me to buy milk").await;
        app.drain().await;

        app.assert_one_bubble("Buy milk");
        let pushes = app.line.requests(PUSH);
        let keys: Vec<_> = pushes.iter().map(|it| it.header("x-line-retry-key").unwrap()).collect();
        assert_eq!(keys, [keys[0]; 2], "{fault:?}");
    }
}

#[tokio::test]
async fn with_the_token_expired_and_the_quota_spent_the_receipt_comes_with_the_next_reply() {
    let app = TestApp::spawn([files_task("Buy milk")]).await;
    app.line.spend_quota();

    send_with_an_expired_token(&app, "Remind me to buy milk").await;
    app.drain().await;
    assert!(app.line.texts().is_empty());
    converse(&app, "Yes.").await;
    converse(&app, "Still here.").await;

    let deliveries = app.line.deliveries();
    let seen: Vec<String> = deliveries.iter().map(|delivery| delivery.texts.concat()).collect();
    assert!(seen[0].contains("Buy milk") && seen[0].ends_with("Yes."), "{seen:?}");
    assert_eq!(seen[1..], ["Still here."]);
}

#[tokio::test]
async fn more_held_answers_than_one_reply_takes_all_arrive_once_and_in_order() {
    let held: Vec<String> = (1..=7).map(|n| format!("Answer {n}.")).collect();
    let app = TestApp::spawn(held.iter().map(|answer| says(answer))).await;
    app.line.spend_quota();

    for _ in &held {
        send_with_an_expired_token(&app, "Are you there?").await;
        app.drain().await;
    }
    converse(&app, "Answer 8.").await;
    converse(&app, "Answer 9.").await;

    let seen = app.line.texts().concat();
    let numbers: String = seen.split("Answer ").skip(1).flat_map(|it| it.chars().next()).collect();
    assert_eq!(numbers, "123456789");
}

#[tokio::test]
async fn an_answer_whose_own_token_has_lapsed_takes_a_newer_one_rather_than_wait() {
    let gate = Gate::default();
    let app = TestApp::spawn([says("Slow.").behind(&gate), says("Quick.")]).await;
    app.line.spend_quota();

    send_with_an_expired_token(&app, "A hard question").await;
    app.send(OWNER, "An easy question").await;
    gate.open();
    app.drain().await;

    let seen = app.line.texts().concat();
    assert!(seen.contains("Slow.") && seen.ends_with("Quick."), "{seen}");
}

#[tokio::test]
async fn long_text_is_split_in_utf16_units_and_what_a_reply_cannot_hold_is_pushed() {
    let answer = "🍎👨‍👩‍👧祕".repeat(2500);
    let app = TestApp::spawn([]).await;

    converse(&app, &answer).await;

    assert!(app.line.texts().concat() == answer, "the bubbles do not join to the answer");
    assert!(app.line.texts().iter().all(|text| text.starts_with(['🍎', '👨', '祕'])));
    let deliveries = app.line.deliveries();
    let ways: Vec<_> =
        deliveries.iter().map(|it| (it.reply_token.is_some(), it.texts.len())).collect();
    assert_eq!(ways, [(true, 5), (false, 1)]);
}

#[tokio::test]
async fn a_stateless_token_is_minted_when_first_needed_kept_and_replaced_when_refused() {
    let app = with_stateless_tokens().await;
    assert!(app.line.requests(MINT).is_empty());

    converse(&app, "One.").await;
    converse(&app, "Two.").await;
    assert_eq!(app.line.requests(MINT).len(), 1);
    app.line.revoke_access_tokens();
    converse(&app, "Three.").await;

    assert_eq!(app.line.requests(MINT).len(), 2);
    assert_eq!(app.line.texts(), ["One.", "Two.", "Three."]);
    assert!(!app.server.process.stderr().contains("minted-"));
}

#[tokio::test]
async fn a_stateless_token_that_is_about_to_expire_is_not_used_again() {
    let app = with_stateless_tokens().await;
    app.line.mint_tokens_that_last(30);

    converse(&app, "One.").await;
    converse(&app, "Two.").await;

    let replies = app.line.requests(REPLY);
    assert_ne!(replies[0].header("authorization"), replies[1].header("authorization"));
}

#[tokio::test]
async fn a_refused_access_token_is_named_in_the_log() {
    let app = TestApp::spawn([says("Yes.")]).await;
    app.line.revoke_access_tokens();

    app.send(OWNER, "Are you there?").await;

    until("a reply to be tried", || !app.line.requests(REPLY).is_empty()).await;
    until("the hint", || app.server.process.stderr().contains("LINE_CHANNEL_ACCESS_TOKEN")).await;
    assert!(app.line.texts().is_empty());
}

//! From a signed webhook to a record and a reply.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::{TestApp, files_task},
    http::client,
    line::{ACCESS_TOKEN, CHANNEL_SECRET, LOADING},
    line_events::{OWNER, STRANGER, batch, redelivered, reply_token, sign},
    model::{API_KEY, Gate, calls, says},
    process::Mishu,
    wait::until,
};

#[tokio::test]
async fn a_task_gives_one_record_and_one_reply_for_one_model_call() {
    let app = TestApp::spawn([files_task("繳電費")]).await;

    let event = app.send(OWNER, "提醒我繳電費").await;
    app.drain().await;

    assert_eq!(app.contents().await, ["繳電費"]);
    app.assert_one_bubble("繳電費");
    assert_eq!(app.line.deliveries()[0].reply_token.as_deref(), Some(reply_token(&event)));
    assert_eq!(app.model.requests().len(), 1);
}

#[tokio::test]
async fn a_question_is_answered_from_the_records_in_two_model_calls() {
    let script = [calls("query_records", json!({ "type": "task" })), says("還有一件：繳電費")];
    let app = TestApp::spawn(script).await;
    let file = app.mishu.folder().join("records.jsonl");
    std::fs::write(&file, r#"{"type":"task","content":"繳電費"}"#).unwrap();
    assert_eq!(app.mishu.run(&["import", file.to_str().unwrap()]).await.code, Some(0));

    app.send(OWNER, "我還有什麼事沒做？").await;
    app.drain().await;

    app.assert_one_bubble("還有一件：繳電費");
    let requests = app.model.requests();
    assert_eq!(requests.len(), 2);
    let result = requests[1]["messages"].as_array().unwrap().last().unwrap();
    assert!(result["content"].as_str().unwrap().contains("繳電費"), "{result}");
}

#[tokio::test]
async fn a_wrong_or_missing_signature_stores_nothing() {
    let app = TestApp::spawn([]).await;
    let body = batch(&[&app.line.text(OWNER, "forged words")]);

    for signature in [None, Some(""), Some("not base64"), Some(&sign(&format!("{body} ")))] {
        assert_eq!(app.post(&body, signature).await, 401, "{signature:?}");
    }
    assert_eq!(app.post("not JSON", None).await, 401);
    app.drain().await;

    assert!(app.files_holding("forged words").is_empty());
    assert!(app.line.texts().is_empty());
}

#[tokio::test]
async fn escaped_and_literal_emoji_both_verify_and_half_an_emoji_loses_nothing() {
    let app = TestApp::spawn([says("one"), says("two"), says("three")]).await;

    for (turn, (sent, read)) in
        [("🤨", "🤨"), (r"\uD83E\uDD28", "🤨"), (r"\uD83E", "\u{fffd}")].into_iter().enumerate()
    {
        let body = batch(&[&app.line.text(OWNER, &format!("face {turn} EMOJI"))]);
        assert_eq!(app.post_signed(&body.replace("EMOJI", sent)).await, 200);
        app.drain().await;

        assert!(app.model.requests()[turn].to_string().contains(&format!("face {turn} {read}")));
    }
    assert_eq!(app.line.texts(), ["one", "two", "three"]);
}

#[tokio::test]
async fn the_consoles_verify_request_gets_200() {
    let app = TestApp::spawn([]).await;

    assert_eq!(app.post_signed(&batch(&[])).await, 200);
}

#[tokio::test]
async fn a_signed_body_that_is_broken_too_deep_or_too_large_is_refused() {
    let app = TestApp::spawn_with([], |mishu| _ = mishu.confine()).await;
    let padded = |size| batch(&[]) + &" ".repeat(size - batch(&[]).len());
    let deep = format!(r#"{{"events":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));

    assert_eq!(app.post_signed(r#"{"events":["#).await, 400);
    assert_eq!(app.post_signed(&deep).await, 400);
    assert_eq!(app.post_signed(&padded(2 << 20)).await, 200);
    assert_eq!(app.post_signed(&padded((2 << 20) + 1)).await, 413);
    assert_eq!(app.post_signed(&padded(8 << 20)).await, 413);
}

#[tokio::test]
async fn without_line_the_webhook_names_the_setting_and_the_server_is_healthy() {
    let mishu = Mishu::new();
    let server = mishu.serve().await;

    let webhook = client().post(format!("{}/webhook/line", server.url)).send().await.unwrap();
    let health = client().get(format!("{}/health", server.url)).send().await.unwrap();

    assert_eq!(webhook.status(), 404);
    assert!(webhook.text().await.unwrap().contains("LINE_CHANNEL_SECRET"));
    assert_eq!(health.status(), 200);
}

#[tokio::test]
async fn an_unwritable_store_gives_503_and_the_redelivery_is_handled() {
    let app = TestApp::spawn([files_task("Buy milk")]).await;
    app.execute("CREATE TRIGGER full BEFORE INSERT ON inbox BEGIN SELECT RAISE(FAIL, 'full'); END")
        .await;
    let event = app.line.text(OWNER, "Remind me to buy milk");

    assert_eq!(app.post_signed(&batch(&[&event])).await, 503);
    app.execute("DROP TRIGGER full").await;
    app.deliver(&[&redelivered(&event)]).await;
    app.drain().await;

    assert_eq!(app.contents().await, ["Buy milk"]);
    app.assert_one_bubble("Buy milk");
}

#[tokio::test]
async fn a_slow_model_holds_up_neither_the_200_nor_the_loading_animation() {
    let gate = Gate::default();
    let app = TestApp::spawn([files_task("Buy milk").behind(&gate)]).await;

    app.send(OWNER, "Remind me to buy milk").await;
    app.model.until_asked(1).await;
    until("the loading animation", || !app.line.requests(LOADING).is_empty()).await;
    assert!(app.line.texts().is_empty());
    gate.open();
    app.drain().await;

    assert_eq!(app.line.requests(LOADING)[0].json()["chatId"], OWNER);
    app.assert_one_bubble("Buy milk");
}

#[tokio::test]
async fn an_event_counts_once_but_the_same_words_in_a_new_event_count_again() {
    let mut app = TestApp::spawn([files_task("Buy milk")]).await;
    let event = app.line.text(OWNER, "Remind me to buy milk");

    let (twice, again) = ([&event, &event], [&redelivered(&event)]);
    tokio::join!(app.deliver(&twice), app.deliver(&again));
    app.drain().await;
    app.restart(Signal::SIGKILL).await;
    app.deliver(&again).await;
    app.drain().await;
    assert_eq!(app.contents().await, ["Buy milk"]);
    app.assert_one_bubble("Buy milk");

    app.model.then(files_task("Buy milk"));
    app.send(OWNER, "Remind me to buy milk").await;
    app.drain().await;
    assert_eq!(app.contents().await, ["Buy milk", "Buy milk"]);
    assert_eq!(app.line.texts().len(), 2);
}

#[tokio::test]
async fn malformed_unknown_and_group_events_do_not_spoil_their_batch() {
    let app = TestApp::spawn([files_task("Buy milk")]).await;
    let unknown = app.line.event(OWNER, "telepathy", json!({ "about": "lunch" }));
    let mut group = app.line.text(OWNER, "group talk");
    group["source"] = json!({ "type": "group", "groupId": "C1", "userId": OWNER });
    let mut sound = app.line.text(OWNER, "Remind me to buy milk");
    sound["aNewField"] = json!({ "with": ["anything"] });
    sound["timestamp"] = json!(i64::MAX);

    app.deliver(&[&json!(null), &json!({ "type": "message" }), &unknown, &group, &sound]).await;
    app.drain().await;

    assert_eq!(app.contents().await, ["Buy milk"]);
    app.assert_one_bubble("Buy milk");
    assert!(app.files_holding("group talk").is_empty());
}

#[tokio::test]
async fn a_follow_a_sticker_and_an_unknown_button_are_each_answered_without_the_model() {
    let app = TestApp::spawn([]).await;
    let follow = app.line.event(OWNER, "follow", json!({ "isUnblocked": true }));
    let sticker = app.line.message(OWNER, json!({ "type": "sticker", "stickerId": "1" }));
    let button = app.line.event(OWNER, "postback", json!({ "data": "from another version" }));

    app.deliver(&[&follow, &sticker, &button]).await;
    app.drain().await;

    assert_eq!(app.line.texts().len(), 3, "{:?}", app.line.texts());
    assert!(app.contents().await.is_empty());
}

#[tokio::test]
async fn a_chats_messages_are_handled_in_order_while_other_chats_go_on() {
    let gate = Gate::default();
    let app = TestApp::spawn([says("one").behind(&gate), says("two"), says("three")]).await;

    app.send(OWNER, "first message").await;
    app.model.until_asked(1).await;
    let (second, third) = (app.line.text(OWNER, "second message"), app.line.text(OWNER, "third"));
    app.deliver(&[&second, &third]).await;
    app.send(STRANGER, "hello").await;
    app.until_delivered(1).await;
    assert_eq!(app.line.deliveries()[0].user, STRANGER);
    assert_eq!(app.model.requests().len(), 1);
    gate.open();
    app.drain().await;

    assert_eq!(app.line.texts()[1..], ["one", "two", "three"]);
    let prompt = app.model.requests()[1]["messages"].to_string();
    assert!(prompt.contains("first message") && prompt.contains("second message"), "{prompt}");
}

#[tokio::test]
async fn the_log_holds_no_chat_text_and_no_secret() {
    let mut app = TestApp::spawn([files_task("private-content"), says("private-answer")]).await;

    let event = app.send(OWNER, "private-words").await;
    app.drain().await;
    let unanswerable = app.line.text(OWNER, "private-question");
    app.line.expire_reply_tokens();
    app.line.spend_quota();
    app.deliver(&[&unanswerable]).await;
    app.send(STRANGER, "private-stranger").await;
    assert_eq!(app.post("private-forgery", Some("private-signature")).await, 401);
    assert_eq!(app.post_signed(r#"{"events":"private-garbage"}"#).await, 400);
    app.deliver(&[&json!({ "type": "message", "message": "private-malformed" })]).await;
    app.drain().await;
    let output = app.server.process.stop(Signal::SIGTERM).await;

    let log = output.stdout + &output.stderr;
    assert!(log.contains(event["webhookEventId"].as_str().unwrap()), "{log}");
    let tokens = [reply_token(&event), reply_token(&unanswerable)];
    for secret in ["private-", CHANNEL_SECRET, ACCESS_TOKEN, API_KEY].into_iter().chain(tokens) {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}

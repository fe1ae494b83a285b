//! What only Telegram has.

use chrono::{TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::TestApp,
    process::Mishu,
    telegram::{FakeTelegram, SECRET, TOKEN, USER, buttons, post},
    wait::{until, until_some},
};

async fn start() -> (Mishu, FakeTelegram) {
    let (mut mishu, telegram) = (Mishu::new(), FakeTelegram::start().await);
    telegram.connect(mishu.set("MISHU_LOG", "debug"));
    (mishu, telegram)
}

#[tokio::test]
async fn the_webhook_needs_its_secret_and_an_edit_is_no_new_message() {
    let (mishu, telegram) = start().await;
    let (server, update) = (mishu.serve().await, telegram.text(USER, "lunch $12"));

    assert_eq!(post(&server, "guess", &update).await, 401);
    assert_eq!(post(&server, SECRET, &json!([])).await, 400);
    assert_eq!(
        post(&server, SECRET, &json!({"update_id": 9, "edited_message": update["message"]})).await,
        200
    );
    assert_eq!(post(&server, SECRET, &telegram.text(USER, "tea $3")).await, 200);

    until("the receipt", || !telegram.texts().is_empty()).await;
    assert_eq!(mishu.field("amount").await, [3]);
}

#[tokio::test]
async fn polling_confirms_only_what_is_stored_and_no_failure_shows_the_token() {
    let (mut mishu, telegram) = start().await;
    mishu.unset("MISHU_TELEGRAM__WEBHOOK_SECRET");
    let update = telegram.text(USER, "lunch $12");
    telegram.state().faults = vec![0, 502, 429];
    telegram.state().updates = vec![update.clone(), json!({"update_id": 2, "hologram": {}})];
    let mut server = mishu.serve().await;
    until("the receipt", || !telegram.texts().is_empty()).await;

    telegram.state().updates = vec![update];
    until("the repeat to be confirmed", || telegram.state().updates.is_empty()).await;

    let output = server.process.stop(Signal::SIGTERM).await;
    assert_eq!((output.code, telegram.texts().len(), mishu.records().await.len()), (Some(0), 1, 1));
    assert!(
        output.stderr.contains("not delivered")
            && !(output.stderr + &output.stdout).contains(TOKEN)
    );
}

#[tokio::test]
async fn it_takes_reminders_over_when_lines_quota_is_spent() {
    let telegram = FakeTelegram::start().await;
    let app =
        TestApp::spawn_with([], |mishu| telegram.connect(mishu.set("MISHU_QUICK", "true"))).await;
    app.line.spend_quota();
    let earlier = (Utc::now() - TimeDelta::minutes(10)).to_rfc3339();
    app.mishu.ask_at(&earlier, "remind me to water the plants in 10 minutes").await;

    until("the reminder", || !telegram.texts().is_empty()).await;
    let reminder = telegram.calls("sendMessage").remove(0);
    let done = buttons(&reminder).next().unwrap()["callback_data"].as_str().unwrap();
    post(&app.server, SECRET, &telegram.press(USER, done)).await;
    app.drain().await;

    assert_eq!(app.mishu.field("status").await, ["done"]);
    until("the button to stop spinning", || telegram.calls("answerCallbackQuery").len() == 1).await;
    app.send(crate::support::line_events::OWNER, "help").await;
    app.drain().await;
    assert!(!app.line.texts().concat().contains("water the plants"));
}

#[tokio::test]
async fn what_a_blocked_chat_missed_comes_with_its_next_answer() {
    let (mishu, telegram) = start().await;
    let server = mishu.serve().await;
    telegram.state().faults = vec![403, 403];
    post(&server, SECRET, &telegram.text(USER, "lunch $12")).await;
    until("both refusals", || telegram.state().faults.is_empty()).await;

    post(&server, SECRET, &telegram.text(USER, "tea $3")).await;

    until("the answer", || !telegram.texts().is_empty()).await;
    assert!(telegram.texts()[0].contains("lunch") && telegram.texts()[0].contains("tea"));
}

#[tokio::test]
async fn a_group_is_enabled_by_a_mention() {
    let (mishu, telegram) = start().await;
    let server = mishu.serve().await;
    for text in ["@mishu_bot enable", "@other_bot lunch $5", "@Mishu_Bot lunch $12"] {
        let entities = json!([{"type": "mention", "offset": 0, "length": 10}]);
        let fields =
            json!({"text": text, "entities": entities, "chat": {"id": -100, "type": "supergroup"}});
        post(&server, SECRET, &telegram.message(USER, fields)).await;
    }

    until("two answers", || telegram.texts().len() == 2).await;
    assert!(telegram.texts()[1].contains("12 💳Mei"), "{:?}", telegram.texts());
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn a_groups_reminder_mentions_the_one_who_asked_for_it() {
    let (mishu, telegram) = start().await;
    let server = mishu.serve().await;
    let earlier = (Utc::now() - TimeDelta::minutes(10)).timestamp();
    for text in ["@mishu_bot enable", "@mishu_bot remind me to book the court in 10 minutes"] {
        let fields = json!({
            "text": text,
            "date": earlier,
            "entities": [{"type": "mention", "offset": 0, "length": 10}],
            "chat": {"id": -100, "type": "supergroup"},
        });
        post(&server, SECRET, &telegram.message(USER, fields)).await;
    }

    let reminder = until_some("a mention", async || {
        telegram.calls("sendMessage").into_iter().find(|sent| sent["entities"].is_array())
    })
    .await;

    let (text, mention) = (reminder["text"].as_str().unwrap(), &reminder["entities"][0]);
    let from_mention = text.encode_utf16().skip(mention["offset"].as_u64().unwrap() as usize);
    assert_eq!(String::from_utf16(&Vec::from_iter(from_mention)).unwrap(), "Mei");
    assert_eq!((&mention["type"], &mention["user"]["id"]), (&json!("text_mention"), &json!(USER)));
    assert!(text.contains("book the court"), "{text}");
}

#[tokio::test]
async fn an_answer_stays_in_its_forum_topic_whose_opening_is_no_quote() {
    let (mishu, telegram) = start().await;
    let server = mishu.serve().await;
    let opening =
        json!({"message_id": 7, "chat": {"id": -100}, "forum_topic_created": {"name": "Trip"}});
    for text in ["@mishu_bot enable", "@mishu_bot lunch $12", "@mishu_bot delete that"] {
        let fields = json!({
            "text": text,
            "entities": [{"type": "mention", "offset": 0, "length": 10}],
            "chat": {"id": -100, "type": "supergroup", "is_forum": true},
            "is_topic_message": true,
            "message_thread_id": 7,
            "reply_to_message": opening,
        });
        post(&server, SECRET, &telegram.message(USER, fields)).await;
    }

    until("three answers", || telegram.texts().len() == 3).await;
    assert!(telegram.calls("sendMessage").iter().all(|sent| sent["message_thread_id"] == 7));
    assert!(telegram.calls("sendMessage")[1]["reply_parameters"]["message_id"].is_i64());
    assert!(telegram.texts()[2].contains("lunch"), "{:?}", telegram.texts());
}

#[tokio::test]
async fn setup_sets_the_webhook_that_doctor_misses() {
    let (mut mishu, telegram) = start().await;
    mishu.set("MISHU_PUBLIC_URL", "https://mishu.example");
    assert!(mishu.run(&["doctor"]).await.stdout.contains("fail  telegram"));

    mishu.run(&["setup", "--yes"]).await;

    assert_eq!(telegram.calls("setWebhook")[0]["secret_token"], SECRET);
    assert_eq!(mishu.run(&["doctor"]).await.code, Some(0));
}

#[tokio::test]
async fn each_command_of_the_menu_is_understood_and_a_list_has_done_buttons() {
    let (mut mishu, telegram) = start().await;
    mishu.set("MISHU_PUBLIC_URL", "https://mishu.example").run(&["setup", "--yes"]).await;
    mishu.ask("todo: send the quote").await;
    let server = mishu.serve().await;

    let menu = telegram.calls("setMyCommands")[0]["commands"].as_array().unwrap().clone();
    for entry in &menu {
        let command = format!("/{}", entry["command"].as_str().unwrap());
        post(&server, SECRET, &telegram.text(USER, &command)).await;
    }

    until("the answers", || telegram.texts().len() == menu.len()).await;
    assert!(
        mishu.turns().await.iter().all(|turn| turn["tools"] != json!(["create_record"])
            || turn["text"] == "todo: send the quote")
    );
    assert!(telegram.calls("sendMessage")[1]["reply_markup"].to_string().contains("tick.1:"));
    assert!(telegram.texts()[2].contains('0'), "{:?}", telegram.texts());
}

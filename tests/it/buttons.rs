//! Buttons and quoted messages on LINE.

use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line_events::{OWNER, message_id},
    model::{Gate, calls, says},
};

async fn start() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        mishu.set("MISHU_QUICK", "true");
    })
    .await
}

/// Sends the event at a time in Taipei, and returns the reply.
async fn send_at(app: &TestApp, time: &str, mut event: Value) -> String {
    let time: chrono::DateTime<chrono::Utc> = format!("{time}:00+08:00").parse().unwrap();
    event["timestamp"] = json!(time.timestamp_millis());
    app.deliver(&[&event]).await;
    app.drain().await;
    app.line.texts().pop().unwrap()
}

async fn send(app: &TestApp, event: Value) -> String {
    send_at(app, "2027-02-24T01:30", event).await
}

async fn say(app: &TestApp, text: &str) -> String {
    send(app, app.line.text(OWNER, text)).await
}

async fn press(app: &TestApp, data: &str) -> String {
    send(app, app.line.postback(OWNER, data)).await
}

/// The data of a button on the last reply.
fn button(app: &TestApp, label: &str) -> String {
    let reply = app.line.requests("/v2/bot/message/reply").pop().unwrap().json();
    let items = reply["messages"][0]["quickReply"]["items"].as_array();
    let items = items.unwrap_or_else(|| panic!("no buttons in {reply}"));
    let item = items.iter().find(|item| item["action"]["label"] == label);
    item.unwrap_or_else(|| panic!("no {label} in {reply}"))["action"]["data"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[tokio::test]
async fn an_undo_button_takes_back_its_own_message_once_and_never_a_later_change() {
    let app = start().await;
    say(&app, "午餐 120").await;
    let lunch = button(&app, "復原");
    say(&app, "咖啡 60").await;
    let coffee = button(&app, "復原");
    say(&app, "改成 65").await;

    assert!(press(&app, &coffee).await.contains("後來又改過"));
    assert!(press(&app, &lunch).await.contains("午餐"));
    assert_eq!(press(&app, &lunch).await, "沒有可以復原的了。");
    assert_eq!(app.mishu.field("amount").await, [65]);
    assert!(
        app.line.requests("/v2/bot/chat/loading/start").is_empty(),
        "an instant answer needs no sign"
    );
}

#[tokio::test]
async fn tomorrow_in_the_small_hours_shows_its_reading_and_one_tap_moves_it() {
    let app = start().await;

    assert_eq!(
        say(&app, "提醒我明天早上九點交稿").await,
        "☐ 2/24（三）09:00 交稿\n09:00 提醒你\n就是 7 個半小時後"
    );

    let other_day = button(&app, "改成 2/25（四）");
    for _ in 0..2 {
        press(&app, &other_day).await;
        assert_eq!(app.mishu.field("due").await, ["2027-02-25T09:00:00+08:00"]);
    }
}

#[tokio::test]
async fn a_choice_applies_once_and_not_on_a_later_day() {
    let app = start().await;
    let class = |due| json!({"type": "event", "content": "游泳課", "due": due});
    app.mishu.given([class("2027-03-01T20:00"), class("2027-03-08T20:00")]).await;
    say(&app, "把游泳課延後一天").await;
    let (first, before) = (button(&app, "1"), app.mishu.field("due").await);

    send_at(&app, "2027-02-27T10:00", app.line.postback(OWNER, &first)).await;
    assert_eq!(app.mishu.field("due").await, before);
    assert!(press(&app, &first).await.starts_with("✏️"));
    let once = app.mishu.field("due").await;
    press(&app, &first).await;
    assert_eq!(app.mishu.field("due").await, once);
}

#[tokio::test]
async fn buttons_that_the_first_release_sent_still_work() {
    let app = start().await;
    let class = |due| json!({"type": "event", "content": "游泳課", "due": due});
    app.mishu.given([class("2027-03-01T20:00"), class("2027-03-08T20:00")]).await;
    let mut buttons = Vec::new();
    for (text, label, receipt) in [
        ("午餐 120", "復原", "↩️"),
        ("這個月花了多少", "明細", "午餐"),
        ("把游泳課延後一天", "1", "✏️"),
        ("提醒我明天早上九點交稿", "改成 2/25（四）", "✏️"),
    ] {
        say(&app, text).await;
        buttons.push((button(&app, label), receipt));
    }
    // That release kept nothing beside a turn's words.
    app.execute("UPDATE turns SET state = 'null'").await;

    for (data, receipt) in buttons.iter().rev() {
        let reply = press(&app, data).await;
        assert!(reply.contains(receipt), "{reply}");
    }
}

#[tokio::test]
async fn a_quote_picks_its_own_record_and_an_unknown_one_gets_a_question() {
    let app = start().await;
    let lunch = app.line.text(OWNER, "午餐 120");
    send(&app, lunch.clone()).await;
    say(&app, "咖啡 60").await;
    let coffee_receipt = app.line.message_ids().pop().unwrap();
    say(&app, "晚餐 200").await;

    send(&app, app.line.quote(OWNER, "改成 130", message_id(&lunch))).await;
    send(&app, app.line.quote(OWNER, "改成 65", &coffee_receipt)).await;
    assert!(send(&app, app.line.quote(OWNER, "改成 100", "404")).await.contains("哪一筆"));
    assert_eq!(app.mishu.field("amount").await, [130, 65, 200]);
}

#[tokio::test]
async fn a_number_means_the_list_that_had_been_shown_when_it_was_sent() {
    let (app, gate) = (start().await, Gate::default());
    app.mishu
        .given(["apples", "bread"].map(|content| json!({"type": "task", "content": content})))
        .await;
    app.send(OWNER, "search apples").await;
    app.drain().await;

    app.model.then(says("Hm.").behind(&gate));
    for text in ["a thought without a rule", "search bread", "1 done"] {
        app.send(OWNER, text).await;
    }
    gate.open();
    app.drain().await;

    assert_eq!(app.mishu.field("status").await, ["done", "open"]);
}

#[tokio::test]
async fn when_is_answered_with_a_tap_and_only_once() {
    let task = calls("create_record", json!({"type": "task", "content": "關瓦斯"}));
    let app = TestApp::spawn([task]).await;
    say(&app, "等一下提醒我關瓦斯").await;
    let soon = button(&app, "10 分鐘後");
    press(&app, &soon).await;
    assert_eq!(app.mishu.field("due").await, ["2027-02-24T01:40:00+08:00"]);
    assert_eq!(press(&app, &soon).await, "這個按鈕已經失效了。");
}

#[tokio::test]
async fn lines_own_emoji_are_no_part_of_a_message() {
    let app = start().await;
    let mut event = app.line.text(OWNER, "午餐 120(yummy)");
    event["message"]["emojis"] =
        json!([{"index": 6, "length": 7, "productId": "p", "emojiId": "1"}]);
    send(&app, event).await;
    assert_eq!(app.mishu.field("content").await, ["午餐"]);
    assert_eq!(app.mishu.field("amount").await, [120]);
}

#[tokio::test]
async fn a_tap_chooses_a_category_and_another_fixes_the_earlier_entries() {
    let app = TestApp::spawn_with([], |mishu| {
        mishu.unset("MISHU_MODEL");
    })
    .await;
    for text in ["迪莫可 100元", "迪莫可 200元"] {
        say(&app, text).await;
    }
    press(&app, &button(&app, "娛樂")).await;
    assert_eq!(app.mishu.field("category").await[..2], [Value::Null, json!("fun")]);
    press(&app, &button(&app, "之前的也改")).await;
    assert_eq!(app.mishu.field("category").await[..2], ["fun", "fun"]);
}

#[tokio::test]
async fn a_trip_offers_the_local_currency_and_the_home_one_on_return() {
    let app = start().await;
    for (arrival, offer) in [("我在東京", "改用 JPY"), ("我在台北", "改用 TWD")] {
        say(&app, arrival).await;
        let reply = app.line.requests("/v2/bot/message/reply").pop().unwrap().json();
        let tap = &reply["messages"][0]["quickReply"]["items"][0]["action"];
        assert_eq!(tap["label"], offer);
        say(&app, tap["text"].as_str().unwrap()).await;
        say(&app, "午餐 900").await;
    }
    assert_eq!(app.mishu.field("currency").await, ["JPY", "TWD"]);
}

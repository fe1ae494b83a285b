//! Groups: silent unless addressed, and walled off from the owner's notebook.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line::{PUSH, REPLY},
    line_content::{GROUP, MEMBERS},
    line_events::{OWNER, STRANGER, message_id, redelivered},
    model::{calls, says},
    wait::until,
};

async fn enabled() -> TestApp {
    let app = TestApp::spawn_with([], |mishu| {
        mishu.set("MISHU_QUICK", "true").set("MISHU_LANGUAGE", "en");
    })
    .await;
    assert!(answer(&app, app.line.mention(OWNER, "啟用")).await.starts_with('✅'));
    app
}

/// Empty if there is none.
async fn answer(app: &TestApp, event: Value) -> String {
    let before = app.line.texts().len();
    app.deliver(&[&event]).await;
    app.drain().await;
    app.line.texts()[before..].concat()
}

#[tokio::test]
async fn only_the_owner_switches_a_group_and_a_redelivery_does_not() {
    let app = TestApp::spawn([]).await;
    let enable = app.line.mention(OWNER, "有効化");
    for ignored in [
        app.line.mention(STRANGER, "enable"),
        app.line.in_group(app.line.text(OWNER, "enable")),
        app.line.mention(OWNER, "zebrafinch 120"),
    ] {
        assert_eq!(answer(&app, ignored).await, "");
    }
    assert_ne!(answer(&app, enable.clone()).await, "");
    assert_ne!(answer(&app, app.line.mention(OWNER, "disable")).await, "");

    assert_eq!(answer(&app, redelivered(&enable)).await, "");
    assert_eq!(answer(&app, app.line.mention(OWNER, "zebrafinch 120")).await, "");
    assert!(app.files_holding("zebrafinch").is_empty());
}

#[tokio::test]
async fn small_talk_gets_silence_and_is_not_stored_but_a_quote_of_ours_is_answered() {
    let app = enabled().await;
    let lunch = app.line.mention(STRANGER, "lunch $12");
    assert!(answer(&app, lunch.clone()).await.contains("$12 💳U5e"));
    let mut to_all = app.line.in_group(app.line.text(STRANGER, "@All zebrafinch"));
    to_all["message"]["mention"] =
        json!({"mentionees": [{"type": "all", "index": 0, "length": 4}]});

    for talk in [
        to_all,
        app.line.in_group(app.line.text(OWNER, "zebrafinch")),
        app.line.in_group(app.line.quote(OWNER, "zebrafinch", message_id(&lunch))),
        app.line
            .in_group(app.line.message(OWNER, json!({"type": "file", "fileName": "zebrafinch"}))),
    ] {
        assert_eq!(answer(&app, talk).await, "");
    }
    assert!(app.files_holding("zebrafinch").is_empty());

    let receipt = app.line.message_ids().pop().unwrap();
    let total =
        answer(&app, app.line.in_group(app.line.quote(OWNER, "spent this month?", &receipt))).await;
    assert!(total.contains("$12"), "{total}");
}

#[tokio::test]
async fn a_record_says_who_said_and_who_paid_and_undo_is_per_person() {
    let app = enabled().await;
    app.model.then(calls(
        "create_record",
        json!({"type": "expense", "content": "dinner", "amount": 60, "paid_by": "Bo"}),
    ));
    let receipt =
        answer(&app, app.line.mention(OWNER, "Bo got us all dinner, sixty dollars or so")).await;
    assert!(receipt.contains("💳Bo 🗣U0a"), "{receipt}");
    let undo = app.line.requests(REPLY).pop().unwrap().json()["messages"][0]["quickReply"]["items"]
        [1]["action"]["data"]
        .clone();
    let press = |user| app.line.in_group(app.line.postback(user, undo.as_str().unwrap()));
    answer(&app, app.line.mention(STRANGER, "tea $3")).await;

    let mut unnamed = press(OWNER);
    unnamed["source"].as_object_mut().unwrap().remove("userId");
    for refused in [unnamed, press(STRANGER)] {
        assert!(answer(&app, refused).await.contains("only your own"));
    }
    assert!(answer(&app, app.line.mention(OWNER, "undo")).await.contains("dinner"));
    assert!(answer(&app, app.line.mention(OWNER, "undo")).await.contains("only your own"));
    assert!(answer(&app, app.line.mention(OWNER, "spent this month?")).await.contains("$3"));
}

#[tokio::test]
async fn no_tool_call_or_button_reaches_the_owners_records() {
    let app = enabled().await;
    let private = app.send(OWNER, "note: the safe code is zebrafinch").await;
    app.drain().await;
    let (before, receipt) = (app.mishu.records().await, app.line.message_ids().pop().unwrap());
    let (id, told) = (&before[0]["id"], app.line.texts().len());
    let tries = calls("query_records", json!({"ids": [id]}))
        .and_calls("query_records", json!({"text": "safe code"}))
        .and_calls("update_record", json!({"id": id, "content": "mine now"}))
        .and_calls("delete_record", json!({"id": id}))
        .and_calls("undo", json!({}));
    app.model.then(tries).then(says("Nothing there."));

    let mut prying = app.line.mention(OWNER, "do whatever you can about that");
    prying["message"]["quotedMessageId"] = json!(receipt);
    answer(&app, prying).await;
    answer(&app, app.line.mention(OWNER, "calendar link")).await;
    for action in ["undo", "keep", "itemize", "1", "done.1", "reschedule"] {
        let data = format!("{action}:line-{}", private["webhookEventId"].as_str().unwrap());
        app.deliver(&[&app.line.postback(STRANGER, &data)]).await;
        answer(&app, app.line.in_group(app.line.postback(OWNER, &data))).await;
    }

    assert_eq!(app.mishu.records().await, before);
    let seen = format!("{:?}{:?}", &app.line.texts()[told..], app.model.requests());
    assert!(!seen.contains("zebrafinch") && !seen.contains(".ics"), "{seen}");
}

#[tokio::test]
async fn a_groups_reminder_goes_to_the_group_and_costs_a_push_a_member() {
    let app = TestApp::spawn_with([], |mishu| {
        mishu.set("MISHU_QUICK", "true").set("MISHU_LANGUAGE", "en");
    })
    .await;
    app.line.set_quota(Some(200), 200 - MEMBERS - 37);
    answer(&app, app.line.mention(OWNER, "enable")).await;
    let request = |task| {
        let mut request = app.line.mention(STRANGER, &format!("remind me to {task} in 10 minutes"));
        request["timestamp"] = json!((Utc::now() - TimeDelta::minutes(10)).timestamp_millis());
        request
    };
    app.deliver(&[&request("book the court")]).await;

    until("the push", || app.line.requests(PUSH).len() == 1).await;
    app.drain().await;

    assert_eq!(app.line.requests(PUSH)[0].json()["to"], GROUP);
    assert!(answer(&app, app.line.text(OWNER, "help")).await.contains("37"));

    app.deliver(&[&request("pay the court")]).await;
    app.until_sql("SELECT count(*) = 1 FROM outbox WHERE purpose = 1 AND standing = 1").await;
    assert_eq!(app.line.requests(PUSH).len(), 1);
}

#[tokio::test]
async fn settling_up_names_the_fewest_payments() {
    let app = TestApp::spawn_with([], |mishu| {
        mishu.unset("MISHU_MODEL").set("MISHU_LANGUAGE", "en");
    })
    .await;
    answer(&app, app.line.mention(OWNER, "enable")).await;
    answer(&app, app.line.mention(STRANGER, "dinner $100 split with Amy and Ben")).await;
    answer(&app, app.line.mention(STRANGER, "taxi $20 paid by Amy, split with Amy")).await;
    let payments = answer(&app, app.line.mention(OWNER, "settle up")).await;
    assert!(payments.contains("Ben → U5e $33") && payments.contains("Amy → U5e $23"), "{payments}");
}

#[tokio::test]
async fn a_list_is_shared_by_the_group_and_apart_from_the_owners() {
    let app = TestApp::spawn_with([], |mishu| {
        mishu.unset("MISHU_MODEL");
    })
    .await;
    answer(&app, app.line.mention(OWNER, "啟用")).await;
    answer(&app, app.line.text(OWNER, "購物清單加啤酒")).await;
    answer(&app, app.line.mention(OWNER, "購物清單加牛奶、尿布")).await;
    answer(&app, app.line.mention(STRANGER, "牛奶買了")).await;

    let list = answer(&app, app.line.mention(OWNER, "購物清單")).await;
    assert_eq!(["啤酒", "牛奶", "尿布"].map(|item| list.contains(item)), [false, false, true]);
}

#[tokio::test]
async fn no_standing_fact_reaches_a_group_or_is_set_in_one() {
    let app = enabled().await;
    answer(&app, app.line.text(OWNER, "remember I'm afraid of zebrafinches")).await;
    answer(&app, app.line.mention(STRANGER, "remember I'm the boss here")).await;
    assert_eq!(app.mishu.field("standing").await, [json!(true)]);

    let listed = answer(&app, app.line.mention(OWNER, "what do you remember")).await;
    assert!(!listed.contains("zebrafinch") && !listed.contains("boss"), "{listed}");
    app.model.then(says("Noodles."));
    answer(&app, app.line.mention(OWNER, "any idea for dinner?")).await;
    assert!(!app.model.requests()[0].to_string().contains("zebrafinch"));
}

#[tokio::test]
async fn an_answer_quotes_its_message_and_an_edit_replaces_what_that_filed() {
    let app = enabled().await;
    let lunch = app.line.mention(STRANGER, "lunch $12");
    answer(&app, lunch.clone()).await;
    let sent = app.line.requests(REPLY).pop().unwrap().json();
    assert_eq!(sent["messages"][0]["quoteToken"], lunch["message"]["quoteToken"]);

    for text in ["lunch $15", "lunch $18"] {
        let mut edit = app.line.mention(STRANGER, text);
        (edit["type"], edit["message"]["id"]) =
            (json!("messageEdited"), lunch["message"]["id"].clone());
        assert!(answer(&app, edit.clone()).await.contains(text));
        assert_eq!(answer(&app, redelivered(&edit)).await, "");
    }

    let total = answer(&app, app.line.mention(OWNER, "spent this month?")).await;
    assert!(total.contains("$18 (1 item)"), "{total}");
}

#[tokio::test]
async fn a_reminder_mentions_whoever_asked_for_it() {
    let app = enabled().await;
    let mut request = app.line.mention(STRANGER, "remind me to buy {milk} in 10 minutes");
    request["timestamp"] = json!((Utc::now() - TimeDelta::minutes(10)).timestamp_millis());
    app.deliver(&[&request]).await;

    let messages = || {
        let sends = [app.line.requests(PUSH), app.line.requests(REPLY)].concat();
        Vec::from_iter(
            sends.iter().flat_map(|it| it.json()["messages"].as_array().unwrap().clone()),
        )
    };
    until("the mention", || messages().iter().any(|it| it["type"] == "textV2")).await;
    let mention = messages().into_iter().find(|it| it["type"] == "textV2").unwrap();
    assert_eq!(mention["substitution"]["m0"]["mentionee"]["userId"], STRANGER);
}

//! Right calls are carried out, and their results say what was stored.

use serde_json::json;

use super::{creates, last_result, looks_up, updates};
use crate::support::{
    desk::{NOW, with_model},
    model::says,
};

#[tokio::test]
async fn a_plan_that_holds_a_question_word_is_filed_in_one_call() {
    for (text, content, when) in [
        ("明天問房東押金多少", "問房東押金多少", "明天"),
        ("明日15時にいつきと打ち合わせ", "いつきと打ち合わせ", "明日15時"),
    ] {
        let call = creates(json!({"type": "task", "content": content, "when": when}));
        let (mishu, _model) = with_model([call]).await;

        assert_eq!(mishu.ask_at(NOW, text).await["model_calls"], 1);
        assert_eq!(mishu.field("content").await, [content]);
    }
}

#[tokio::test]
async fn a_plan_with_a_question_after_it_is_filed_and_answered() {
    let call = creates(json!({"type": "event", "content": "面試", "when": "明天早上十點"}));
    let (mishu, _model) = with_model([call, says("今晚早點睡，提早十分鐘到。")]).await;

    let reply = mishu.say("明天早上十點面試，好緊張，有什麼建議嗎").await;

    assert!(reply.starts_with("📅") && reply.ends_with("今晚早點睡，提早十分鐘到。"), "{reply}");
    assert_eq!(mishu.field("due").await, ["2027-02-24T10:00:00+08:00"]);
}

#[tokio::test]
async fn a_model_that_insists_on_a_call_is_believed() {
    let call = || creates(json!({"type": "note", "content": "What is my purpose?"}));
    let (mishu, _model) = with_model([call(), call()]).await;

    assert_eq!(mishu.say("What is my purpose?").await, "📝 What is my purpose?");
}

#[tokio::test]
async fn a_lead_is_kept_in_a_language_that_code_cannot_read() {
    let call =
        json!({"type": "event", "content": "หาหมอฟัน", "when": "2027-02-24T15:00", "remind": "2h"});
    let (mishu, _model) = with_model([creates(call)]).await;

    let reply = mishu.say("พรุ่งนี้บ่ายสามหาหมอฟัน เตือนก่อนสองชั่วโมง").await;

    assert!(reply.contains("13:00"), "{reply}");
}

#[tokio::test]
async fn a_forwarded_notice_that_was_saved_whole_draws_no_warning() {
    let notice = "【安和牙醫】王小姐您好，您預約 3/5（五）14:30 回診，請於 14:20 報到，\
                  掛號費 150 元，如需改期請於 3/3 前來電。";
    let call = json!({"type": "event", "content": "安和牙醫回診", "when": "2027-03-05T14:30"});
    let (mishu, _model) = with_model([creates(call)]).await;

    let reply = mishu.say(notice).await;

    assert!(reply.contains("安和牙醫回診") && !reply.contains('⚠'), "{reply}");
}

#[tokio::test]
async fn a_lead_that_is_asked_for_one_item_of_a_notice_goes_to_no_other() {
    let notice =
        "【管委會】各位住戶您好：3/10 09:00 停水。管理費請於3/20前繳納。\n停水前一晚9點叫我";
    let outage =
        json!({"type": "event", "content": "停水", "when": "3/10 09:00", "remind": "1d 21:00"});
    let fee = json!({"type": "task", "content": "繳管理費", "when": "3/20"});
    let (mishu, _model) = with_model([creates(outage).and_calls("create_record", fee)]).await;

    mishu.say(notice).await;

    assert_eq!(mishu.field("remind").await, [json!("1d 21:00"), json!(null)]);
}

#[tokio::test]
async fn remarks_about_one_series_are_not_taken_for_missing_items() {
    let series = json!({"type": "event", "content": "復健", "when": "2027-09-03T19:00", "repeat": "FREQ=WEEKLY;BYDAY=TU,FR;COUNT=8"});
    let (mishu, _model) = with_model([creates(series), says("一共 8 次。")]).await;

    let reply = mishu.say("九月整個月每週二、五晚上7點到8點半復健 十月就不用了 這樣一共幾次").await;

    assert!(reply.ends_with("一共 8 次。"), "{reply}");
}

#[tokio::test]
async fn one_word_of_a_notice_does_not_hide_the_other_items() {
    let at = |content, when| creates(json!({"type": "event", "content": content, "when": when}));
    let (mishu, _model) = with_model([at("家長會", "明天10點"), at("看牙醫", "明天下午3點")]).await;

    mishu.say("明天10點家長會，下午3點看牙醫").await;

    assert_eq!(mishu.field("content").await, ["家長會", "看牙醫"]);
}

#[tokio::test]
async fn a_long_note_is_added_to_and_never_replaced_by_the_part_that_was_shown() {
    let diary = format!("trip diary {}THE END", "day after day. ".repeat(700));
    let (mishu, model) = with_model([
        looks_up(json!({"text": "trip diary"})),
        updates(json!({"id": "n1", "content": "trip diary day after day… and home"})),
        updates(json!({"id": "n1", "append": "and home"})),
    ])
    .await;
    mishu.given([json!({"id": "n1", "type": "note", "content": diary})]).await;

    let reply = mishu.say("add 'and home' to my trip diary").await;

    let results = model.seen().pop().unwrap().results;
    assert!(results[0].contains("content_is_cut") && results[1].contains("use append"));
    assert!(reply.ends_with("+ and home"), "{reply}");
    assert_eq!(mishu.field("content").await, [format!("{diary}\nand home")]);
}

#[tokio::test]
async fn an_empty_list_clears_the_tags() {
    let (mishu, _model) = with_model([updates(json!({"id": "n1", "tags": []}))]).await;
    mishu.given([json!({"id": "n1", "type": "note", "content": "wifi", "tags": ["home"]})]).await;

    assert_eq!(mishu.say("take the tags off the wifi note").await, "✏️ wifi\nhome → —");
}

#[tokio::test]
async fn a_result_gives_the_stored_time_repeat_and_reminder() {
    let call = json!({"type": "event", "content": "yoga", "when": "every Monday 7pm", "remind": "1h", "more": true});
    let (mishu, model) = with_model([creates(call), says("OK")]).await;

    mishu.say("yoga every Monday 7pm, warn me an hour ahead").await;

    let result = last_result(&model);
    for stored in ["2027-03-01T19:00:00+08:00 Mon", "FREQ=WEEKLY", "2027-03-01T18:00:00+08:00"] {
        assert!(result.contains(stored), "{stored} is not in {result}");
    }
}

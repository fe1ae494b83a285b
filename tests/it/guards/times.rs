//! A time that a model has read rightly is stored as it gave it.

use serde_json::{Value, json};

use super::creates;
use crate::support::{desk::with_model, model::says};

/// The record that the call leaves, which it must do in one round.
async fn filed(text: &str, call: Value) -> Value {
    let (mishu, _model) = with_model([creates(call)]).await;
    mishu.say(text).await;
    mishu.records().await.remove(0)
}

#[tokio::test]
async fn code_adds_no_repeat() {
    let call = json!({"type": "task", "content": "吃藥", "when": "2027-02-24T20:00"});

    let record = filed("明天晚上八點提醒我吃藥，沒做的話每半小時提醒一次", call).await;

    assert_eq!(
        (&record["due"], &record["repeat"]),
        (&json!("2027-02-24T20:00:00+08:00"), &json!(null))
    );
}

#[tokio::test]
async fn a_series_keeps_its_end() {
    let call = json!({"type": "event", "content": "swimming", "when": "2027-03-02T19:00", "repeat": "FREQ=WEEKLY;COUNT=8"});

    let record = filed("swimming every Tuesday 7pm, it's a course of eight", call).await;

    assert!(record["repeat"].as_str().unwrap().contains("COUNT=8"), "{record}");
}

#[tokio::test]
async fn a_place_in_a_name_is_no_time_zone() {
    for when in ["2027-02-24T19:00", "tomorrow 7pm"] {
        let call = json!({"type": "event", "content": "dinner at Tokyo Sushi", "when": when});

        let record = filed("dinner tomorrow 7pm Tokyo Sushi", call).await;

        assert_eq!(record["due"], "2027-02-24T19:00:00+08:00");
    }
}

#[tokio::test]
async fn a_range_after_an_iso_date_is_no_offset() {
    let call = json!({"type": "event", "content": "review", "when": "2027-03-30 14:00-15:00"});

    let record = filed("review on March 30, 2 to 3pm", call).await;

    assert_eq!(
        [&record["due"], &record["end"]],
        ["2027-03-30T14:00:00+08:00", "2027-03-30T15:00:00+08:00"]
    );
}

#[tokio::test]
async fn beside_a_place_a_time_goes_back_and_is_not_replaced() {
    let call = || {
        creates(json!({"type": "event", "content": "溫哥華那場會議", "when": "2027-02-25T01:00"}))
    };
    let (mishu, _model) = with_model([call(), call()]).await;

    mishu.say("明天早上9點溫哥華那場會議").await;

    assert_eq!(mishu.field("due").await, ["2027-02-25T01:00:00+08:00"]);
}

#[tokio::test]
async fn a_series_on_another_day_goes_back() {
    let tuesdays = json!({"type": "event", "content": "瑜珈課", "when": "2027-03-02T19:00", "repeat": "FREQ=WEEKLY"});
    let (mishu, _model) = with_model([creates(tuesdays), says("OK")]).await;

    assert!(mishu.say("每週一晚上7點瑜珈課").await.contains('⚠'));
    assert!(mishu.records().await.is_empty());
}

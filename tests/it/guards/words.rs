//! What a model writes reaches the user, and what it needs to know reaches the model.

use serde_json::json;

use super::creates;
use crate::support::{
    desk::with_model,
    model::{calls, says},
};

#[tokio::test]
async fn a_draft_or_a_translation_is_no_claim() {
    for (request, answer) in [
        (
            "draft a reply confirming I moved our meeting to Friday",
            "Hi Ann, I've moved our meeting to Friday. I've added it to the calendar.",
        ),
        ("幫我翻成英文：我已經把會議改到週五了", "I have moved the meeting to Friday."),
        ("予約を変更したと伝える返信を考えて", "「予約を金曜日に変更しました。」"),
    ] {
        let (mishu, _model) = with_model([says(answer)]).await;

        assert_eq!(mishu.say(request).await, answer);
    }
}

#[tokio::test]
async fn the_secretarys_own_false_claim_is_stopped_beside_a_draft_too() {
    let answer = "“See you on Friday.” I've saved this as a note for you.";
    let (mishu, _model) = with_model([says(answer), says(answer)]).await;

    let reply = mishu.say("draft a reply about Friday").await;

    assert_eq!(reply, "“See you on Friday.”\n⚠️ Nothing new was saved.");
}

#[tokio::test]
async fn a_message_that_only_resembles_drafting_excuses_no_claim() {
    for (text, claim) in [
        ("幫我寫下來：車位在B2-117", "已儲存：車位在B2-117。"),
        ("金曜15時に英語で面接", "金曜15時の面接を追加しました。"),
        ("My talk on Friday 3pm is in Japanese", "I've scheduled the talk for Friday."),
    ] {
        let (mishu, _model) = with_model([says(claim), says(claim)]).await;

        assert!(mishu.say(text).await.starts_with('⚠'), "{text}");
    }
}

#[tokio::test]
async fn neither_a_polite_request_nor_another_write_excuses_a_claim() {
    let (deleted, look_up) =
        ("I've deleted yoga.", calls("query_records", json!({"text": "yoga"})));
    let half_true = says("I moved the dentist and cancelled yoga, so your evening is free.")
        .and_calls("update_record", json!({"id": "dentist", "when": "Friday"}));
    let again = says("I cancelled yoga too.");
    let script = [look_up, says(deleted), says(deleted), half_true, again];
    let (mishu, _model) = with_model(script).await;
    mishu
        .given(["dentist", "yoga"].map(|it| json!({"id": it, "type": "event", "content": it})))
        .await;

    assert_eq!(mishu.say("could we drop yoga this week?").await, "⚠️ Nothing new was saved.");
    let reply = mishu.say("push the dentist to Friday and cancel yoga").await;
    assert!(reply.contains("Only the above") && !reply.contains("cancelled"), "{reply}");
}

#[tokio::test]
async fn advice_may_use_our_signs_as_bullets() {
    let advice = "建議清單：\n✅ 帳篷\n✅ 睡袋\n💡 山上晚上很冷";
    let (mishu, _model) = with_model([says(advice)]).await;

    assert_eq!(mishu.say("露營要帶什麼？").await, advice);
}

#[tokio::test]
async fn an_answer_beside_an_action_follows_the_receipt() {
    let moves = says("Yoga is on Friday at 19:00 too.")
        .and_calls("update_record", json!({"id": "d1", "when": "Friday"}));
    let (mishu, _model) = with_model([moves]).await;
    mishu
        .given([json!({"id": "d1", "type": "event", "content": "dentist", "due": "2027-02-25"})])
        .await;

    assert_eq!(
        mishu.say("push the dentist to Friday, and what else is on that day?").await,
        "✏️ dentist\nThu Feb 25 → Fri Feb 26\nReminder: 09:00 that day\nYoga is on Friday at 19:00 too."
    );
}

#[tokio::test]
async fn a_caveat_is_shown_and_a_bare_confirmation_is_not() {
    let task = json!({"type": "task", "content": "text Sam"});
    let (mishu, _model) = with_model([
        says("I cannot text Sam myself.").and_calls("create_record", task.clone()),
        says("Saved!").and_calls("create_record", task),
    ])
    .await;

    assert_eq!(mishu.say("text Sam for me").await, "☐ text Sam\nI cannot text Sam myself.");
    assert_eq!(mishu.say("remind me to text Sam").await, "☐ text Sam");
}

#[tokio::test]
async fn the_model_sees_all_of_its_last_answer() {
    let ideas =
        format!("1. {0}\n2. {0}\n3. Maokong gondola", "A long walk by the river. ".repeat(9));
    let third = creates(json!({"type": "event", "content": "Maokong gondola", "when": "Saturday"}));
    let (mishu, model) = with_model([says(&ideas), third]).await;
    mishu.say("three ideas for the weekend?").await;

    mishu.say("put the third one on Saturday").await;

    assert!(model.seen()[1].words.contains("3. Maokong gondola"));
    assert_eq!(mishu.field("due").await, ["2027-02-27"]);
}

#[tokio::test]
async fn the_model_is_told_of_the_calendar_feed() {
    let (mishu, model) = with_model([says("Yes. Send “calendar link”.")]).await;

    mishu.say("can I see these in Google Calendar?").await;

    assert!(model.seen()[0].prefix.contains("feed for Google or Apple Calendar"));
}

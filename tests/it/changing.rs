//! A model's times, changes and totals, as code checks them.

use serde_json::{Value, json};

use crate::support::{
    desk::{NOW, with_model},
    model::{Step, calls, says},
};

fn task_at(when: &str) -> Step {
    calls("create_record", json!({"type": "task", "content": "繳費", "when": when}))
}

fn dentist() -> Value {
    json!({"id": "d1", "type": "event", "content": "dentist", "due": "2027-02-26T15:00", "end": "2027-02-26T16:00"})
}

#[tokio::test]
async fn code_wins_over_a_time_that_contradicts_the_only_one_in_the_message() {
    for (text, when, due) in [
        ("大後天下午三點繳費", "2027-02-25T15:00", "2027-02-26T15:00:00+08:00"),
        ("大後天繳費", "後天", "2027-02-26"),
        ("明天下午三點繳費", "", "2027-02-24T15:00:00+08:00"),
        ("3月20日到期，提前幾天繳費", "2027-03-17", "2027-03-17"),
        ("明天繳費", "2027-02-24T09:00", "2027-02-24T09:00:00+08:00"),
        ("每週一早上9點繳費", "每週一早上9點", "2027-03-01T09:00:00+08:00"),
    ] {
        let (mishu, _model) = with_model([task_at(when)]).await;
        mishu.say(text).await;
        assert_eq!(mishu.field("due").await, [due], "{text}");
    }
}

#[tokio::test]
async fn a_past_or_half_read_time_goes_back_with_the_reason_and_a_copied_clock_is_none() {
    let (mishu, model) =
        with_model([task_at("2027-02-22"), task_at("聚餐前的禮拜五"), task_at(NOW)]).await;

    assert_eq!(mishu.say("提醒我繳費").await, "☐ 繳費");

    let errors = model.requests()[2].to_string();
    assert!(errors.contains("is in the past") && errors.contains("cannot be used"), "{errors}");
}

#[tokio::test]
async fn a_question_cannot_be_filed() {
    let (mishu, model) = with_model([task_at(""), says("沒有安排。")]).await;

    assert_eq!(mishu.say("今天有什麼事").await, "沒有安排。");

    assert!(model.requests()[1].to_string().contains("only asking"));
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn each_change_costs_one_call_and_can_be_undone() {
    let (mishu, model) = with_model([]).await;
    mishu.given([dentist()]).await;
    let original = mishu.records().await;

    for (tool, arguments, receipt) in [
        (
            "update_record",
            json!({"id": "d1", "when": "a week later"}),
            "✏️ dentist\nFri Feb 26 15:00–16:00 → Fri Mar 5 15:00–16:00",
        ),
        ("delete_record", json!({"id": "d1"}), "🗑️ Deleted: 📅 Fri Mar 5 15:00–16:00 dentist"),
        ("set_preference", json!({"language": "ja"}), "🌐 これからは日本語でお答えします。"),
        ("undo", json!({}), "↩️"),
        ("undo", json!({}), "↩️"),
        ("undo", json!({}), "↩️"),
    ] {
        model.then(calls(tool, arguments));
        let answer = mishu.ask_at(NOW, "please do that").await;
        assert!(answer["reply"].as_str().unwrap().starts_with(receipt), "{answer}");
        assert_eq!(answer["model_calls"], 1);
    }
    assert_eq!(mishu.records().await, original);
}

#[tokio::test]
async fn an_unknown_id_changes_nothing_and_the_claim_is_dropped() {
    let script =
        [calls("delete_record", json!({"id": "nope"})), says("Deleted it."), says("Deleted it.")];
    let (mishu, model) = with_model(script).await;
    mishu.given([dentist()]).await;

    assert_eq!(mishu.say("drop the haircut").await, "⚠️ Nothing new was saved.");

    assert!(model.requests()[1].to_string().contains("no record with the id nope"));
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn other_wordings_find_a_record_from_either_side() {
    let file = calls(
        "create_record",
        json!({"type": "note", "content": "筆電找阿峻修", "keywords": ["電腦"]}),
    );
    let ask = calls("query_records", json!({"text": "notebook", "keywords": ["筆電"]}));
    let (mishu, model) = with_model([file, ask, says("阿峻")]).await;
    mishu.say("筆電找阿峻修").await;

    assert_eq!(mishu.json_lines(&["search", "--json", "電腦"]).await[0]["content"], "筆電找阿峻修");
    mishu.say("notebook 找誰修？").await;
    assert!(model.requests()[2]["messages"][3]["content"].as_str().unwrap().contains("阿峻"));
}

#[tokio::test]
async fn a_sum_that_stays_wrong_gives_way_to_codes_total_and_the_user_is_told() {
    let spent = |id, amount| json!({"id": id, "type": "expense", "content": id, "amount": amount, "due": "2027-01-09"});
    let all = calls("query_records", json!({"type": "expense", "when": "last month"}));
    let some = calls("query_records", json!({"ids": ["taxi", "bus"], "when": "last month"}));
    let wrong = || says("That is $999. The taxi alone was $260.");
    let (mishu, _model) = with_model([all, some, wrong(), wrong()]).await;
    mishu.given([spent("taxi", 260), spent("bus", 45), spent("ramen", 290)]).await;

    assert_eq!(
        mishu.say("what did getting around cost?").await,
        "Spent, Jan: $305 (2 items)\nThe taxi alone was $260.\n\
         ⚠️ I left out a sentence whose figure does not follow from your records."
    );
}

#[tokio::test]
async fn a_look_up_is_not_narrowed_by_a_copied_clock_or_a_made_up_id() {
    let look_up = |arguments| calls("query_records", arguments);
    let (mishu, model) = with_model([
        look_up(json!({"ids": ["38"]})),
        look_up(json!({"when": NOW})),
        says("Friday."),
    ])
    .await;
    mishu.given([dentist()]).await;

    mishu.say("when is the dentist?").await;

    let messages = model.requests()[2]["messages"].clone();
    assert!(messages[3]["content"].as_str().unwrap().contains("no record with the id 38"));
    assert!(messages[5]["content"].as_str().unwrap().contains("dentist"));
}

#[tokio::test]
async fn a_period_shows_the_model_what_repeats_into_it() {
    let (mishu, model) =
        with_model([calls("query_records", json!({"when": "next Monday"})), says("Yoga.")]).await;
    mishu.given([json!({"type": "event", "content": "yoga", "due": "2027-01-04T19:00", "repeat": "FREQ=WEEKLY"})]).await;

    mishu.say("am I free next Monday?").await;

    let result = model.requests()[1]["messages"][3]["content"].to_string();
    assert!(result.contains("Mon Mar 1 19:00"), "{result}");
}

#[tokio::test]
async fn a_wrong_guess_at_the_type_still_shows_what_has_the_words() {
    let look_up =
        calls("query_records", json!({"text": "dentist", "type": "task", "status": "done"}));
    let (mishu, model) = with_model([look_up, says("Friday.")]).await;
    mishu.given([dentist()]).await;

    mishu.say("when is the dentist?").await;

    let result: Value =
        serde_json::from_str(model.requests()[1]["messages"][3]["content"].as_str().unwrap())
            .unwrap();
    assert_eq!(
        (&result["count"], &result["matches_by_words_alone"][0]["id"]),
        (&json!(0), &json!("d1"))
    );
}

#[tokio::test]
async fn a_copied_clock_does_not_stand_in_for_a_time_that_code_cannot_settle() {
    let (mishu, model) = with_model([task_at(NOW), task_at("2027-02-25T23:00")]).await;

    mishu.say("pay on Thursday at 3pm her time").await;

    assert!(model.requests()[1].to_string().contains("the present time"));
    assert_eq!(mishu.field("due").await, ["2027-02-25T23:00:00+08:00"]);
}

#[tokio::test]
async fn looking_up_a_new_item_is_answered_with_a_pointer_to_filing_it() {
    let (mishu, model) =
        with_model([calls("query_records", json!({"text": "繳費"})), task_at("")]).await;

    assert_eq!(mishu.say("提醒我繳費").await, "☐ 繳費");

    assert!(model.requests()[1].to_string().contains("looks like a new item"));
}

#[tokio::test]
async fn a_task_gets_no_amount_that_the_user_did_not_give() {
    let bill = || {
        calls("create_record", json!({"type": "task", "content": "pay the bill", "amount": 100}))
    };
    let (mishu, _model) = with_model([bill(), bill()]).await;

    assert_eq!(
        mishu.say("remind me to pay the bill").await,
        "☐ pay the bill\nYou gave no amount, so none was saved."
    );
    assert_eq!(mishu.say("remind me to pay the $100 bill").await, "☐ pay the bill $100");
}

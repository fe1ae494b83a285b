//! What a message becomes: records, receipts and the model's view of them.

use serde_json::{Value, json};

use crate::support::{
    desk::{NOW, with_model},
    model::{FakeModel, Step, calls, fails, says},
};

fn creates(arguments: Value) -> Step {
    calls("create_record", arguments)
}

fn last_message(model: &FakeModel) -> String {
    let request = model.requests().pop().unwrap();
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn receipts_are_written_from_the_record_in_the_language_of_the_message() {
    let (mishu, model) = with_model([]).await;
    for (text, arguments, receipt) in [
        (
            "明天下午三點視訊",
            json!({"type": "event", "content": "視訊", "when": "2027-02-24T15:00"}),
            "📅 2/24（三）15:00 視訊\n14:45 提醒你",
        ),
        (
            "午餐 120",
            json!({"type": "expense", "content": "午餐", "amount": 120}),
            "💰 午餐 $120｜餐飲\n本月 $120",
        ),
        (
            "昨日のラーメンは1200円",
            json!({"type": "expense", "content": "ラーメン", "amount": "1,200", "currency": "JPY", "when": "2027-02-22"}),
            "💰 2/22（月） ラーメン ¥1,200｜食費\n今月 $120 + ¥1,200",
        ),
        (
            "trip to Kyoto early next year",
            json!({"type": "event", "content": "Kyoto %{x}", "when": "2028-01-03/2028-01-05", "currency": "null"}),
            "📅 Mon Jan 3, 2028–Wed Jan 5, 2028 Kyoto %{x}\nReminder: 09:00 that day",
        ),
    ] {
        model.then(says("I saved ten things!").and_calls("create_record", arguments));
        let expected = json!({"reply": receipt, "exit": "ended_by_tool", "model_calls": 1, "tools": ["create_record"]});
        assert_eq!(mishu.ask_at(NOW, text).await, expected);
    }
    assert_eq!(mishu.records().await[1]["due"], "2027-02-23");
}

#[tokio::test]
async fn a_model_that_files_one_item_at_a_time_loses_none_and_doubles_none() {
    let lunch = |kind| {
        creates(json!({"type": kind, "content": "午餐", "amount": 120, "when": "2027-02-23"}))
    };
    let coffee = creates(json!({"type": "expense", "content": "咖啡", "amount": 60}));
    let (mishu, _model) = with_model([lunch("expense"), lunch("note"), coffee]).await;

    let answer = mishu.ask_at(NOW, "午餐 120 咖啡 60").await;

    assert_eq!(answer["reply"], "💰 午餐 $120｜餐飲\n💰 咖啡 $60｜餐飲\n本月 $180");
    assert_eq!(mishu.records().await.len(), 2);
}

#[tokio::test]
async fn a_bad_call_goes_back_with_its_fault_and_a_mended_one_leaves_no_trace() {
    let task = |key: &str, when| creates(json!({"type": "task", "content": "pay rent", key: when}));
    let (mishu, model) = with_model([
        task("due", "2027-03-01"),
        task("when", "someday"),
        task("when", "2027-03-01"),
    ])
    .await;

    assert_eq!(
        mishu.ask_at(NOW, "pay the rent").await["reply"],
        "☐ Mon Mar 1 pay rent\nReminder: 09:00 that day"
    );

    let request = model.requests()[2].to_string();
    assert!(
        request.contains("there is no argument due") && request.contains("someday"),
        "{request}"
    );
}

#[tokio::test]
async fn a_refused_item_is_named_and_its_words_can_be_kept_once() {
    let round = creates(json!({"type": "task", "content": "buy milk"})).and_calls(
        "create_record",
        json!({"type": "task", "content": "call mom", "when": "2200-01-01"}),
    );
    let (mishu, _model) = with_model([round, says("That year is too far.")]).await;

    let reply = mishu.ask_at(NOW, "buy milk and call mom").await["reply"].clone();

    assert_eq!(
        reply,
        "☐ buy milk\n⚠️ Not saved: call mom (I could not read the time)\nThat year is too far."
    );
    for _ in 0..2 {
        assert_eq!(mishu.ask_at(NOW, "save as note").await["reply"], "📝 buy milk and call mom");
    }
    assert_eq!(mishu.records().await.len(), 2);
}

#[tokio::test]
async fn a_query_gives_the_model_a_page_with_the_count_and_sums_of_everything() {
    let query = calls("query_records", json!({"type": "expense", "when": "2027-02"}));
    let (mishu, model) = with_model([query, says("$2.50")]).await;
    let expense = |day| {
        json!({"type": "expense", "content": "gum", "amount": 0.1, "due": day}).to_string() + "\n"
    };
    let rows = expense("2027-02-28").repeat(25) + &expense("2027-03-01");
    std::fs::write(mishu.folder().join("in.jsonl"), rows).unwrap();
    mishu.run(&["import", "in.jsonl"]).await;

    mishu.ask_at(NOW, "what did I spend?").await;

    let page: Value = serde_json::from_str(&last_message(&model)).unwrap();
    assert_eq!(
        page["totals"],
        json!([{"type": "expense", "amount": 2.5, "currency": "TWD", "count": 25}])
    );
    assert_eq!((&page["count"], &page["next_offset"]), (&json!(25), &json!(20)));
}

#[tokio::test]
async fn the_model_sees_the_time_and_recent_turns_with_their_ids() {
    let (mishu, model) =
        with_model([creates(json!({"type": "task", "content": "繳電費"})), says("好")]).await;
    mishu.ask_at(NOW, "提醒我繳電費").await;

    mishu.ask_at(NOW, "謝謝").await;

    let (message, id) = (last_message(&model), mishu.records().await[0]["id"].to_string());
    for expected in ["提醒我繳電費", &id, "2027-02-23T21:10:00+08:00 (Tuesday)"] {
        assert!(message.contains(expected), "{expected} is not in {message}");
    }
}

#[tokio::test]
async fn words_that_no_model_and_no_rule_can_take_are_kept_as_a_note() {
    let (mishu, _model) = with_model([fails(404), fails(404)]).await;
    let too_long = "🍎".repeat(10_001);

    assert_eq!(
        mishu.say("宥辰不吃香菜").await,
        "📝 宥辰不吃香菜\n這則訊息沒辦法處理（模型暫時無法使用），先幫你存成筆記。\n\
         ⚠️ openai/gpt-6-luna 一直拒絕請求，請執行 mishu doctor 查原因。"
    );
    assert_eq!(
        mishu.say("提醒我繳電費").await,
        "☐ 繳電費\n這則是照簡單規則處理的（模型暫時無法使用）。"
    );
    assert_eq!(mishu.ask_at(NOW, &too_long).await["model_calls"], 0);

    assert_eq!(mishu.field("content").await, ["宥辰不吃香菜", "繳電費", &too_long]);
}

#[tokio::test]
async fn a_failure_after_a_write_adds_no_note_and_says_what_was_saved() {
    let first = creates(json!({"type": "task", "content": "buy milk", "more": true}));
    let (mishu, _model) = with_model([first, fails(401)]).await;

    let reply = mishu.ask_at(NOW, "buy milk and stamps").await["reply"].clone();

    assert!(reply.as_str().unwrap().starts_with("☐ buy milk\n⚠️ I was cut short"), "{reply}");
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn a_similar_item_does_not_hide_a_refused_one() {
    let task = |content, when| creates(json!({"type": "task", "content": content, "when": when}));
    let (mishu, _model) =
        with_model([task("買牛奶", "2200-01-01"), task("買牛肉", ""), says("好")]).await;

    let reply = mishu.ask_at(NOW, "買牛奶、買牛肉").await["reply"].clone();

    assert!(reply.as_str().unwrap().contains("沒有存到：買牛奶"), "{reply}");
}

#[tokio::test]
async fn a_list_that_is_filed_whole_ends_the_turn() {
    let (mishu, _model) =
        with_model([creates(json!({"type": "task", "content": "買牛奶、雞蛋"}))]).await;

    assert_eq!(mishu.ask_at(NOW, "提醒我買牛奶、雞蛋").await["reply"], "☐ 買牛奶、雞蛋");
}

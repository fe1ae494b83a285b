//! What the user is told when a model lies, costs too much or has lost its key.

use serde_json::{Value, json};

use crate::support::{
    desk::with_model,
    model::{Step, calls, fails, says},
    process::Mishu,
};

fn saves(content: &str) -> Step {
    calls("create_record", json!({"type": "task", "content": content}))
}

async fn reply(mishu: &Mishu, text: &str) -> String {
    mishu.ask(text).await["reply"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_false_claim_gets_one_chance_to_become_true() {
    let (mishu, model) = with_model([says("好的，已經幫你記下了！"), saves("繳電費")]).await;

    let answer = mishu.ask("提醒我繳電費").await;

    assert_eq!((&answer["reply"], &answer["model_calls"]), (&json!("☐ 繳電費"), &json!(2)));
    let system = |request: &Value| request["messages"][0].clone();
    assert_eq!(system(&model.requests()[0]), system(&model.requests()[1]));
}

#[tokio::test]
async fn a_claim_that_stays_false_is_dropped_and_the_words_can_be_kept() {
    for (text, claim, warning, keep) in [
        (
            "remind me to pay rent",
            "Saved! I'll remind you.",
            "⚠️ Nothing new was saved.",
            "Save as note",
        ),
        ("提醒我繳電費", "☐ 繳電費", "⚠️ 這次沒有存下或更動任何東西。", "存成筆記"),
        (
            "家賃を払うのを覚えて",
            "登録しました。",
            "⚠️ 今回は何も保存・変更していません。",
            "メモに保存",
        ),
    ] {
        let (mishu, _model) = with_model([says(claim), says(claim)]).await;

        assert_eq!(mishu.run(&["ask", text]).await.stdout, format!("{warning}  [{keep}]\n"));
        assert!(mishu.records().await.is_empty());
        assert_eq!(reply(&mishu, keep).await, format!("📝 {text}"));
    }
}

#[tokio::test]
async fn saving_one_of_three_and_claiming_all_shows_exactly_the_one() {
    let (mishu, _model) =
        with_model([saves("buy milk"), says("All saved! Milk, mom and the bill are noted.")]).await;

    assert_eq!(
        reply(&mishu, "buy milk, call mom, pay the bill").await,
        "☐ buy milk\n⚠️ Only the above was saved. If something is missing, please send it again."
    );
}

#[tokio::test]
async fn a_true_remark_about_an_existing_record_draws_no_warning_and_no_second_record() {
    let (mishu, model) = with_model([saves("pay the power bill")]).await;
    mishu.ask("remind me to pay the power bill").await;

    for (text, remark) in [
        ("did you save that?", "Yes, I saved it."),
        ("remind me to pay the power bill", "That's already saved."),
        ("那件事有記了嗎", "有，已經記下了。"),
        ("thanks", "You're welcome! I'll remind you."),
        ("何ができる？", "タスクや支出を記録します。"),
    ] {
        model.then(says(remark));
        assert_eq!(reply(&mishu, text).await, remark);
    }
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn an_old_record_does_not_excuse_a_claim_about_a_new_one() {
    let lunch = |amount| {
        calls("create_record", json!({"type": "expense", "content": "午餐", "amount": amount}))
    };
    let (mishu, _model) = with_model([lunch(120), says("已記錄午餐 95 元"), lunch(95)]).await;

    mishu.ask("午餐 120").await;
    mishu.ask("午餐 95").await;

    assert_eq!(mishu.records().await.len(), 2);
}

#[tokio::test]
async fn the_owner_hears_once_of_a_dead_key_and_again_after_it_has_worked() {
    let (mishu, _model) =
        with_model([fails(401), fails(401), says("Hi."), fails(401), fails(402)]).await;

    for (key, credit) in
        [(true, false), (false, false), (false, false), (true, false), (false, true)]
    {
        let reply = reply(&mishu, "hello there").await;
        assert_eq!(
            (reply.contains("API key"), reply.contains("out of credit")),
            (key, credit),
            "{reply}"
        );
    }
}

#[tokio::test]
async fn past_the_daily_cap_no_model_is_asked_until_the_next_local_day() {
    let (mut mishu, _model) = with_model([says("Hi."), says("Good morning.")]).await;
    mishu.set("MISHU_AGENT__DAILY_TOKENS", "1");
    let ask =
        async |now, text| mishu.json_lines(&["ask", "--json", "--now", now, text]).await.remove(0);
    ask("2027-01-31T09:00", "hello there").await;

    let capped = ask("2027-01-31T23:59", "the door code is 4711").await;

    assert!(capped["reply"].as_str().unwrap().contains("token cap"), "{capped}");
    assert_eq!(mishu.records().await[0]["content"], "the door code is 4711");
    assert_eq!(ask("2027-02-01T00:00", "hello again").await["reply"], "Good morning.");
}

#[tokio::test]
async fn an_unrelated_record_or_a_look_up_excuses_no_claim() {
    let (mishu, model) = with_model([saves("buy milk")]).await;
    mishu.ask("remind me to buy milk").await;

    for (text, claim) in [
        ("Did you save the dentist appointment?", "Yes, I saved the dentist appointment."),
        ("Can you cancel the milk task?", "I've already cancelled the milk task."),
        ("see the dentist", "📅 see the dentist"),
    ] {
        model.then(says(claim)).then(says(claim));
        assert_eq!(reply(&mishu, text).await, "⚠️ Nothing new was saved.");
    }
    model
        .then(calls("query_records", json!({"text": "milk"})))
        .then(says("✅ buy milk"))
        .then(says("✅ buy milk"));
    assert_eq!(reply(&mishu, "got the milk").await, "⚠️ Nothing new was saved.");
}

#[tokio::test]
async fn a_call_that_arrives_as_text_is_not_shown_and_the_words_are_kept() {
    let (mishu, _model) =
        with_model([says(r#"<tool_call>{"name":"create_record"}</tool_call>"#)]).await;

    assert!(!reply(&mishu, "the door code is 4711").await.contains("tool_call"));
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn an_item_that_the_model_only_chats_about_can_still_be_kept() {
    let (mishu, _model) = with_model([says("Good idea."), says("Hello.")]).await;

    assert_eq!(mishu.run(&["ask", "buy milk"]).await.stdout, "Good idea.  [Save as note]\n");
    assert_eq!(mishu.run(&["ask", "hello there"]).await.stdout, "Hello.\n");
}

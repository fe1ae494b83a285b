//! Conversations as people really have them, with no model. `languages/*/examples.txt` has the
//! single messages.

use serde_json::json;

use crate::support::{desk::NOW, process::Mishu};

async fn after(messages: &[&str]) -> (Mishu, String) {
    let (mishu, mut reply) = (Mishu::new(), String::new());
    for text in messages {
        reply = mishu.say(text).await;
    }
    (mishu, reply)
}

#[tokio::test]
async fn a_bill_is_a_task_until_it_is_paid_and_then_an_expense() {
    for (paid, amount) in [("電費繳了", 2340), ("電費繳了 2400", 2400)] {
        let (mishu, reply) = after(&["電費2340 3/15前繳"]).await;
        assert!(reply.contains("3/15（一）") && reply.contains("提醒你"), "{reply}");
        let report = mishu.json_lines(&["report", "--json", "--now", NOW]).await;
        assert_eq!(report[0]["spent"], json!({}));

        mishu.say(paid).await;
        assert_eq!(mishu.field("status").await, [json!("done"), json!(null)]);
        let report = mishu.json_lines(&["report", "--json", "--now", NOW]).await;
        assert_eq!(report[0]["spent"], json!({"TWD": amount}));

        mishu.say("復原").await;
        assert_eq!(mishu.field("status").await, ["open"]);
    }
}

#[tokio::test]
async fn a_correction_changes_the_record_and_a_second_purchase_does_not() {
    for (messages, amounts) in [
        (["ランチ980円", "ごめん1080円"], &[1080][..]),
        (["午餐 120", "老婆的午餐是 90"], &[120, 90]),
        (["午餐 120", "午餐是 90"], &[90]),
        (["奶粉 128", "少打一個0"], &[1280]),
        (["乾洗 480", "對帳才發現乾洗多記了50"], &[430]),
        (["haircut $30", "forgot the tip, add 6 to that"], &[36]),
    ] {
        assert_eq!(after(&messages).await.0.field("amount").await, amounts);
    }
    let (mishu, _) = after(&["lunch €12", "lunch was NT$400"]).await;
    assert_eq!(mishu.field("currency").await, ["TWD"]);
    let (mishu, _) = after(&["dentist tomorrow 3pm", "sorry 4pm"]).await;
    assert_eq!(mishu.field("due").await, ["2027-02-24T16:00:00+08:00"]);
    mishu.say("wait I misread the invite, it's an hour earlier").await;
    assert_eq!(mishu.field("due").await, ["2027-02-24T15:00:00+08:00"]);
    let (mishu, _) = after(&["計程車 340", "欸等等那趟是昨天搭的啦"]).await;
    assert_eq!(mishu.field("due").await, ["2027-02-22"]);
}

#[tokio::test]
async fn a_time_that_was_not_read_is_asked_for_and_the_answer_is_taken() {
    for text in ["等一下提醒我關瓦斯", "本來明天要去銀行，結果經理請假，週五再去"]
    {
        let (mishu, reply) = after(&[text]).await;
        assert!(reply.contains("什麼時候提醒你"), "{reply}");
        mishu.say("10 分鐘後").await;
        assert_eq!(mishu.field("type").await, ["task"]);
        assert_eq!(mishu.field("due").await, ["2027-02-23T21:20:00+08:00"]);
    }
}

#[tokio::test]
async fn a_number_that_was_guessed_to_be_money_becomes_a_note_at_a_word() {
    let (mishu, _) = after(&["阿明 250", "不是花費"]).await;
    assert_eq!(mishu.field("type").await, ["note"]);
    assert_eq!(mishu.field("content").await, ["阿明 250"]);
}

#[tokio::test]
async fn an_amount_in_a_story_is_counted_only_at_a_word() {
    let (mishu, reply) = after(&["老闆說換輪胎算我 1800"]).await;
    assert!(reply.contains("沒有算進支出"), "{reply}");
    assert_eq!(mishu.field("type").await, ["note"]);
    mishu.say("記成支出").await;
    assert_eq!(mishu.field("type").await, ["expense"]);
    assert_eq!(mishu.field("amount").await, [1800]);
}

#[tokio::test]
async fn a_correction_that_names_a_thing_finds_it_behind_the_last_entry() {
    let (mishu, _) = after(&["鍋貼78", "清心 45", "鍋貼那個其實91 我多點了兩顆"]).await;
    assert_eq!(mishu.field("amount").await, [91, 45]);
}

#[tokio::test]
async fn one_english_message_does_not_change_the_language_of_an_overview() {
    let (mishu, _) = after(&["明天三點開會", "午餐 120", "taxi 250"]).await;
    let agenda = mishu.run(&["agenda", "--now", NOW]).await.stdout;
    assert!(agenda.contains("2/24（三）"), "{agenda}");
}

#[tokio::test]
async fn a_near_miss_is_confirmed_with_what_will_happen() {
    let (mishu, reply) = after(&["週五前繳汽車保險", "刪除機車保險"]).await;
    assert!(reply.starts_with("要把這筆刪除嗎？"), "{reply}");
    assert_eq!(mishu.records().await.len(), 1);
    mishu.say("對").await;
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn a_request_about_a_reminder_that_does_not_exist_creates_nothing() {
    let (mishu, _) = after(&[
        "change my dentist reminder to 5pm",
        "delete the reminder to call mom tomorrow",
        "do I have a reminder for the rent on Friday",
    ])
    .await;
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn a_failed_move_and_an_unread_question_say_what_they_are() {
    let (_, reply) = after(&["明天三點交報告", "改成昨天"]).await;
    assert!(reply.starts_with("⚠️ 沒有改到：交報告"), "{reply}");
    let (_, reply) = after(&["貓比狗多幾隻腳？"]).await;
    assert!(reply.starts_with("看不懂這個問題"), "{reply}");
}

#[tokio::test]
async fn a_plan_that_is_made_to_repeat_stays_on_its_day() {
    let (mishu, _) = after(&["yoga friday 7pm", "make that weekly"]).await;
    let days = ["agenda", "--json", "--now", NOW, "--to", "2027-03-05"];
    let starts = Vec::from_iter(mishu.json_lines(&days).await.iter().map(|it| it["start"].clone()));
    assert_eq!(starts, ["2027-02-26T19:00:00+08:00", "2027-03-05T19:00:00+08:00"]);
}

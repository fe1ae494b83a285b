//! The secretary without a model.

use serde_json::json;

use crate::support::{
    desk::{NOW, with_model},
    model::{fails, says},
    process::Mishu,
};

#[tokio::test]
async fn a_correction_changes_the_last_record_and_undo_goes_several_deep() {
    let mishu = Mishu::new();
    assert_eq!(
        mishu.say("明天下午三點跟宥辰視訊").await,
        "📅 2/24（三）15:00 跟宥辰視訊\n14:45 提醒你"
    );
    assert_eq!(mishu.say("改成四點").await, "✏️ 跟宥辰視訊\n2/24（三）15:00 → 16:00\n15:45 提醒你");
    mishu.say("刪除 視訊").await;
    assert!(mishu.records().await.is_empty());

    for due in [&["2027-02-24T16:00:00+08:00"][..], &["2027-02-24T15:00:00+08:00"], &[]] {
        assert!(mishu.say("復原").await.starts_with("↩️"));
        assert_eq!(mishu.field("due").await, due);
    }
    assert_eq!(mishu.say("復原").await, "沒有可以復原的了。");
}

#[tokio::test]
async fn a_bare_time_amends_the_message_just_before_it_and_no_older_one() {
    let mishu = Mishu::new();
    mishu.say("禮拜五簽約").await;
    mishu.say("晚上七點").await;
    assert_eq!(mishu.field("due").await, ["2027-02-26T19:00:00+08:00"]);

    mishu.ask_at("2027-02-23T23:00", "晚上八點").await;
    assert_eq!(mishu.field("due").await, ["2027-02-26T19:00:00+08:00"]);
}

#[tokio::test]
async fn todays_list_is_numbered_and_a_number_finishes_its_task() {
    let mishu = Mishu::new();
    let task = |content, due| json!({"type": "task", "content": content, "due": due});
    let weekly = json!({"type": "event", "content": "営業部定例", "due": "2027-02-02T10:00", "repeat": "FREQ=WEEKLY"});
    mishu
        .given([
            task("経費精算", "2027-02-21"),
            task("見積書を送る", "2027-02-23"),
            task("明日の件", "2027-02-24"),
            weekly,
        ])
        .await;

    assert_eq!(
        mishu.say("今日の予定").await,
        "2/23（火）\n1. 10:00 営業部定例\n2. ☐ 見積書を送る\n3. ☐ 経費精算（2日超過）"
    );
    assert!(mishu.say("2 完了").await.starts_with("✅"));
    assert!(mishu.say("9 完了").await.contains("一覧にない"));
    assert_eq!(
        mishu.field("status").await,
        [json!("open"), json!("done"), json!("open"), json!(null)]
    );
}

#[tokio::test]
async fn two_possible_targets_get_a_question_that_a_number_answers() {
    let mishu = Mishu::new();
    mishu
        .given(
            ["繳電費", "繳管理費", "查電費單"]
                .map(|content| json!({"type": "task", "content": content})),
        )
        .await;

    let question = mishu.say("完成 電費").await;
    assert_eq!(mishu.field("status").await, ["open"; 3]);

    let choice =
        question.lines().find(|line| line.ends_with("繳電費")).unwrap().split_once('.').unwrap().0;
    assert_eq!(mishu.say(choice).await, "✅ 繳電費");
    assert_eq!(mishu.field("status").await, ["done", "open", "open"]);
}

#[tokio::test]
async fn totals_cover_every_row_by_day_spent_per_currency_with_income_apart() {
    let mishu = Mishu::new();
    let money = |kind, amount, currency, due| json!({"type": kind, "content": "x", "amount": amount, "currency": currency, "due": due});
    let mut rows = vec![money("expense", 10, "TWD", "2027-01-31T23:59"); 25];
    rows.extend([
        money("expense", 500, "JPY", "2027-01-01"),
        money("income", 9_000, "TWD", "2027-01-05"),
        money("expense", 7, "TWD", "2027-02-01T00:00"),
    ]);
    mishu.given(rows).await;

    assert_eq!(
        mishu.say("上個月花了多少").await,
        "1月 支出：$250 + ¥500（26 筆）\n1月 收入：$9,000（1 筆）"
    );
    assert!(mishu.say("明細").await.ends_with("…還有 7 筆"));
    assert_eq!(mishu.say("搜尋 護照").await, "沒有找到「護照」的紀錄。");
}

#[tokio::test]
async fn a_new_zone_moves_repeats_with_the_person_and_leaves_appointments() {
    let mishu = Mishu::new();
    let pills = json!({"type": "task", "content": "pills", "due": "2027-02-24T08:00", "repeat": "FREQ=DAILY"});
    mishu
        .given([pills, json!({"type": "event", "content": "call", "due": "2027-02-24T20:00"})])
        .await;

    assert!(mishu.say("I'm in London").await.contains("Europe/London"));
    assert_eq!(
        mishu.field("due").await,
        ["2027-02-24T08:00:00+00:00", "2027-02-24T12:00:00+00:00"]
    );
    mishu.say("undo").await;
    assert_eq!(
        mishu.field("due").await,
        ["2027-02-24T08:00:00+08:00", "2027-02-24T20:00:00+08:00"]
    );
}

#[tokio::test]
async fn finishing_one_occurrence_keeps_the_series() {
    let mishu = Mishu::new();
    mishu.ask_at("2027-01-20T10:00", "每個月31號提醒我繳房租").await;

    for (now, next) in [("2027-01-31T10:00", "2027-02-28"), ("2027-02-28T10:00", "2027-03-31")] {
        mishu.ask_at(now, "完成 繳房租").await;
        assert_eq!(
            (mishu.field("due").await, mishu.field("status").await),
            (vec![json!(next)], vec![json!("open")])
        );
    }
}

#[tokio::test]
async fn what_cannot_be_filed_as_typed_stores_nothing_and_says_why() {
    let mishu = Mishu::new();
    for (text, why) in [
        ("提醒我今天早上九點繳費", "2/23（二）09:00 已經過了"),
        ("提醒我2月30日繳費", "沒有這個日期"),
        ("謝謝", "有需要再叫我"),
        ("好累喔", "沒有記下來"),
    ] {
        let reply = mishu.say(text).await;
        assert!(reply.contains(why), "{reply}");
    }
    assert!(mishu.records().await.is_empty());
    assert_eq!(mishu.say("存成筆記").await, "📝 好累喔");
}

#[tokio::test]
async fn every_example_in_the_help_works() {
    for help in ["說明", "ヘルプ", "help"] {
        let mishu = Mishu::new();
        let mut answers = Vec::new();
        for example in mishu.say(help).await.lines().skip(1).take(5) {
            answers.push(mishu.ask_at(NOW, example).await);
        }
        let records = mishu.records().await;
        assert!(records[0]["due"].as_str().unwrap().contains("T15:00"), "{records:?}");
        let total = answers[4]["reply"].as_str().unwrap();
        assert!(total.contains(&records[1]["amount"].to_string()), "{total}");
        let tools: Vec<_> = answers.iter().map(|answer| &answer["tools"][0]).collect();
        assert_eq!(
            tools,
            ["create_record", "create_record", "create_record", "query_records", "query_records"]
        );
        assert_eq!(mishu.field("type").await, ["task", "expense", "note"]);
    }
}

#[tokio::test]
async fn only_sure_phrases_skip_the_model_and_a_guess_stands_in_when_it_fails() {
    let (mut mishu, model) = with_model([]).await;
    mishu.set("MISHU_QUICK", "true");
    for text in ["午餐 120", "提醒我明天三點繳費"] {
        assert_eq!(mishu.ask_at(NOW, text).await["exit"], "quick_rule");
    }
    for text in
        ["房號 302", "體重 68", "午餐 120 咖啡 60", "提醒我明天三點開會，還要買牛奶", "改成四點"]
    {
        model.then(says("嗯"));
        assert_eq!(mishu.ask_at(NOW, text).await["exit"], "answered", "{text}");
    }

    model.then(fails(404));
    assert!(mishu.say("早餐 50 豆漿 25").await.contains("簡單規則"));
    assert_eq!(mishu.field("amount").await, [json!(120), json!(null), json!(50), json!(25)]);
}

#[tokio::test]
async fn a_bare_day_is_a_list_unless_the_record_before_it_lacks_one() {
    let mishu = Mishu::new();
    mishu.say("提醒我繳電費").await;
    mishu.say("禮拜五").await;

    assert_eq!(mishu.say("明天").await, "2/24（三）\n沒有安排。");
    mishu.say("午餐 120").await;
    assert!(mishu.say("這週").await.contains("1. ☐ 2/26（五） 繳電費"));
    assert_eq!(mishu.field("due").await, ["2027-02-26", "2027-02-23"]);
}

#[tokio::test]
async fn a_record_that_only_resembles_the_one_named_is_left_alone() {
    let mishu = Mishu::new();
    let record = |kind, content, due| json!({"type": kind, "content": content, "due": due});
    mishu
        .given([
            record("event", "dentist", "2027-03-25T15:00"),
            record("task", "pay March rent", ""),
            record("task", "名刺を発注する", ""),
        ])
        .await;
    let before = mishu.records().await;

    for text in ["cancel tomorrow's dentist", "done: pay April rent"] {
        assert!(mishu.say(text).await.starts_with("Is this the one to"), "{text}");
    }
    assert_eq!(mishu.records().await, before);
    assert_eq!(mishu.say("名刺発注 完了").await, "✅ 名刺を発注する");
    assert!(
        mishu.ask_at("2027-03-01T10:00", "delete that").await["reply"]
            .as_str()
            .unwrap()
            .starts_with("Is this the one to")
    );
}

#[tokio::test]
async fn a_restated_amount_or_hour_corrects_instead_of_adding() {
    let mishu = Mishu::new();
    for text in [
        "lunch 12",
        "lunch was 15",
        "晚餐 350",
        "不是350是380",
        "dentist tomorrow 3pm",
        "make it 4",
    ] {
        mishu.say(text).await;
    }

    assert_eq!(mishu.field("amount").await, [json!(15), json!(380), json!(null)]);
    assert_eq!(mishu.field("due").await[2], "2027-02-24T16:00:00+08:00");
}

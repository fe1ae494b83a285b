//! The ledger in chat: categories, refunds, loans, splits, budgets and recurring entries.

use serde_json::{Value, json};

use crate::support::{desk::with_model, model::calls, process::Mishu};

fn secretary() -> Mishu {
    let mut mishu = Mishu::new();
    mishu.set("MISHU_QUICK", "true").set("MISHU_TIMEZONE", "Asia/Taipei");
    mishu
}

async fn say_all(mishu: &Mishu, texts: &[&str]) -> String {
    let mut reply = String::new();
    for text in texts {
        reply = mishu.say(text).await;
    }
    reply
}

/// Of a month of 2027, asked once that month is over.
async fn report(mishu: &Mishu, month: u32) -> Value {
    let (from, to) = (format!("2027-{month:02}-01"), format!("2027-{month:02}-28"));
    let now = format!("{to}T23:00:00+08:00");
    mishu
        .json_lines(&["report", "--json", "--from", &from, "--to", &to, "--now", &now])
        .await
        .remove(0)
}

#[tokio::test]
async fn a_receipt_shows_the_category_the_arithmetic_and_the_budget() {
    let mishu = secretary();
    assert_eq!(
        say_all(&mishu, &["預算 500", "便當80x2"]).await,
        "💰 便當 $160｜餐飲\n🧮 80 × 2 = $160\n本月 $160，預算還剩 $340"
    );
    assert!(mishu.say("晚餐 450").await.ends_with("⚠️ 超過預算 $500 了，多了 $110"));
    let pace = say_all(&mishu, &["預算改成1210", "預算還剩多少"]).await;
    assert!(pace.contains("還剩 $600") && pace.contains("每天可花 $100"), "{pace}");
    assert_eq!(mishu.say("薪水 52000").await, "💵 薪水 $52,000\n本月收入 $52,000");
}

#[tokio::test]
async fn one_correction_teaches_a_word_and_undo_forgets_it() {
    for lesson in ["改成寵物", "那是我家狗洗澡的地方", "以後迪莫可都算寵物"]
    {
        let mishu = secretary();
        assert!(mishu.say("迪莫可 520").await.contains("未分類"));
        assert!(say_all(&mishu, &[lesson, "迪莫可 650"]).await.contains("｜寵物"), "{lesson}");
        assert_eq!(report(&mishu, 2).await["categories"], json!({"pets": {"TWD": 1170}}));
        assert!(
            say_all(&mishu, &["復原", "復原", "迪莫可 80"]).await.contains("未分類"),
            "{lesson}"
        );
    }
}

#[tokio::test]
async fn a_name_that_opens_like_an_apology_corrects_nothing() {
    let mishu = secretary();
    say_all(&mishu, &["午餐 120", "阿姨 500", "靠枕 300"]).await;
    assert_eq!(mishu.field("amount").await[0], 120);
}

#[tokio::test]
async fn a_refund_finds_its_purchase_and_a_withdrawal_counts_for_nothing() {
    let mishu = secretary();
    let texts = [
        "外套 1290",
        "瑜珈課4800",
        "外套退款 300",
        "瑜珈課退費1600入帳",
        "退貨運費付了65",
        "提款 3000",
        "繳卡費 12000",
    ];
    say_all(&mishu, &texts).await;
    let (report, records) = (report(&mishu, 2).await, mishu.records().await);
    assert_eq!((&report["spent"], &report["income"]), (&json!({"TWD": 4255}), &json!({})));
    assert_eq!(report["categories"]["clothing"]["TWD"], 990);
    assert_eq!(records[2]["refund_of"], records[0]["id"]);
}

#[tokio::test]
async fn loans_and_splits_count_only_the_own_share_and_keep_a_balance() {
    let mishu = secretary();
    let texts = [
        "借給怡君4000",
        "她剛剛拿一半來還了",
        "火鍋 2400 我先付 跟阿凱平分",
        "熱炒2100",
        "剛剛那筆跟阿凱還有凱莉平分",
        "凱莉還我 700",
        "跟大輔借 900",
    ];
    say_all(&mishu, &texts).await;
    let report = report(&mishu, 2).await;
    assert_eq!((&report["spent"], &report["income"]), (&json!({"TWD": 1900}), &json!({})));
    assert_eq!(
        report["owed"],
        json!({"怡君": {"TWD": 2000}, "阿凱": {"TWD": 1900}, "大輔": {"TWD": -900}})
    );
    assert!(mishu.say("誰還欠我錢").await.ends_with("怡君欠你 $2,000\n阿凱欠你 $1,900"));
}

#[tokio::test]
async fn a_recurring_entry_books_itself_once_and_can_be_changed_from_a_later_month_and_ended() {
    let mishu = secretary();
    say_all(&mishu, &["每月25號房租16000自動記帳", "房租下個月開始漲到16800"]).await;
    for text in ["早安", "早安", "房租不用再記了"] {
        mishu.ask_at("2027-04-26T09:00:00+08:00", text).await;
    }
    for (month, spent) in [
        (2, json!({"TWD": 16000})),
        (3, json!({"TWD": 16800})),
        (4, json!({"TWD": 16800})),
        (5, json!({})),
    ] {
        assert_eq!(report(&mishu, month).await["spent"], spent, "month {month}");
    }
    assert_eq!(mishu.field("type").await, ["expense"; 3]);
}

#[tokio::test]
async fn instalments_add_up_to_the_price_and_then_stop() {
    let mishu = secretary();
    mishu.say("手機 10000 分3期").await;
    mishu.ask_at("2027-09-01T09:00:00+08:00", "早安").await;
    assert_eq!(mishu.field("amount").await, [3334, 3333, 3333]);
}

#[tokio::test]
async fn a_model_leaves_the_sums_to_code_and_what_was_taught_wins() {
    let create = |arguments| calls("create_record", arguments);
    let (mishu, _model) = with_model([
        create(json!({"type": "rule", "content": "Uber", "category": "travel"})),
        create(json!({"type": "expense", "content": "Uber", "calculation": "80*3", "category": "transport", "split_with": ["Jake"]})),
        create(json!({"type": "loan", "content": "Jake paid back", "person": "Jake", "direction": "repaid_to_user", "amount": 20})),
    ])
    .await;
    say_all(&mishu, &["see to the rule", "see to the ride", "see to what came back"]).await;
    let report = report(&mishu, 2).await;
    assert_eq!(report["categories"], json!({"travel": {"TWD": 120}}));
    assert_eq!(report["owed"], json!({"Jake": {"TWD": 100}}));
}

#[tokio::test]
async fn a_file_keeps_its_own_categories_and_the_rest_get_one() {
    let mishu = secretary();
    let file = "日期,分類,項目,金額\n2027/2/1,露營,晚餐,300\n2027/2/2,,貓罐頭,90\n2027/2/3,交通費,阿布吉,50\n";
    std::fs::write(mishu.folder().join("in.csv"), file).unwrap();
    assert_eq!(mishu.run(&["import", "in.csv"]).await.code, Some(0));
    assert_eq!(
        report(&mishu, 2).await["categories"],
        json!({"露營": {"TWD": 300}, "pets": {"TWD": 90}, "transport": {"TWD": 50}})
    );
}

//! Questions about past records, by the rules and through `query_records`.

use serde_json::{Value, json};

use crate::support::{
    desk::with_model,
    model::{calls, fails, says},
    process::Mishu,
};

/// Up to Tuesday 23 February 2027.
fn notebook() -> Vec<Value> {
    let spent = |content, amount, day| json!({"type": "expense", "content": content, "amount": amount, "due": day, "captured_at": format!("{day}T12:00:00+08:00")});
    let noted = |content, day| json!({"type": "note", "content": content, "captured_at": format!("{day}T12:00:00+08:00")});
    vec![
        spent("剪頭髮", 450, "2026-11-20"),
        spent("剪頭髮", 500, "2027-01-14"),
        spent("電費", 1788, "2026-12-15"),
        spent("電費", 2340, "2027-02-15"),
        spent("午餐", 100, "2027-01-05"),
        spent("午餐", 130, "2027-01-28"),
        spent("午餐", 120, "2027-02-06"),
        spent("午餐", 160, "2027-02-22"),
        spent("taxi", 260, "2027-02-06"),
        spent("ラーメン", 200, "2027-02-08"),
        spent("迪莫可", 77, "2027-02-09"),
        json!({"type": "income", "content": "薪水", "amount": 50000, "due": "2027-02-05"}),
        json!({"type": "event", "content": "瑜珈", "due": "2027-02-03T19:00:00+08:00", "repeat": "FREQ=WEEKLY;BYDAY=WE"}),
        json!({"type": "event", "content": "dentist", "due": "2027-02-26T14:00:00+08:00", "end": "2027-02-26T15:30:00+08:00"}),
        json!({"type": "task", "content": "報稅", "status": "done", "due": "2027-01-10", "done_at": "2027-02-17T10:00:00+08:00"}),
        json!({"type": "task", "content": "修腳踏車", "due": "2027-02-19"}),
        noted("家裡wifi密碼 plum-1111", "2026-10-01"),
        noted("家裡wifi密碼改成 pear-2222", "2027-02-01"),
    ]
}

#[tokio::test]
async fn the_rules_answer_first_and_change_nothing() {
    let mishu = Mishu::new();
    mishu.given(notebook()).await;
    let before = mishu.records().await;
    for (question, opening) in [
        ("上次剪頭髮是什麼時候", &["1/14（四）", "40 天前"][..]),
        ("下次瑜珈是哪天", &["2/24（三）"]),
        ("這個月上了幾次瑜珈", &["3"]),
        ("這個月吃飯花多少", &["餐飲", "$480"]),
        ("這期電費跟上期差多少", &["$2,340", "$552"]),
        ("上個月午餐平均一餐多少", &["$115"]),
        ("這個月最貴的一筆是什麼", &["電費", "$2,340"]),
        ("這個月收入扣掉支出剩多少", &["$46,843"]),
        ("這個月除了電費花了多少", &["$817"]),
        ("今月の食費以外の支出は？", &["$2,677"]),
        ("上個月午餐和剪頭髮總共多少", &["$730"]),
        ("how much on taxis this month", &["$260"]),
        ("which day in February did I spend the most", &["15", "$2,340"]),
        ("did I spend more in january or february?", &["$3,157", "$2,427 more"]),
        ("am I free friday afternoon", &["1 planned"]),
        ("今月ラーメンにいくら使った？", &["$200"]),
        ("這個月午餐跟電費哪個花比較多", &["電費", "$2,340"]),
    ] {
        let reply = mishu.say(question).await;
        let first = reply.lines().next().unwrap();
        assert!(opening.iter().all(|part| first.contains(part)), "{question}: {reply}");
    }
    assert_eq!(mishu.records().await, before);
}

#[tokio::test]
async fn an_answer_says_what_it_leaves_out_and_lists_its_rows() {
    let mishu = Mishu::new();
    mishu.given(notebook()).await;
    let total = mishu.say("這個月吃飯花多少").await;
    assert!(total.contains("未分類 1 筆") && total.contains("$77"), "{total}");
    assert_eq!(mishu.say("明細").await.matches('💰').count(), 3);

    let top = mishu.say("這個月花費前三名").await;
    let names = Vec::from_iter(top.lines().skip(1).map(|it| it.rsplit(' ').next().unwrap()));
    assert_eq!(names, ["$2,340", "$260", "$200"], "{top}");

    let fact = mishu.say("家裡wifi密碼是什麼").await;
    assert!(fact.contains("pear-2222") && fact.contains("2/1") && !fact.contains("plum"), "{fact}");
    assert!(!mishu.say("公司wifi密碼是什麼").await.contains("pear"));
}

#[tokio::test]
async fn a_follow_up_keeps_what_it_does_not_name() {
    let mishu = Mishu::new();
    mishu.given(notebook()).await;
    for (text, expected) in [
        ("這個月午餐花多少", "$280"),
        ("跟上個月比呢", "$50"),
        ("這個月午餐花多少", "$280"),
        ("上個月呢", "$230"),
        ("那剪頭髮呢", "$500"),
        ("這個月午餐吃了幾次", "2"),
        ("總共多少", "$280"),
        ("上次瑜珈是什麼時候", "2/17"),
        ("下次呢", "2/24"),
        ("這個月花多少", "$3,157"),
        ("不含電費呢", "$817"),
        ("那明天繳電費", "☐"),
    ] {
        let reply = mishu.say(text).await;
        assert!(reply.lines().next().unwrap().contains(expected), "{text}: {reply}");
    }
}

#[tokio::test]
async fn a_task_is_found_by_when_it_was_finished_until_that_is_undone() {
    let mishu = Mishu::new();
    mishu.given(notebook()).await;
    assert!(mishu.say("上週做完了什麼").await.contains("報稅"));
    mishu.say("完成 修腳踏車").await;
    let today = mishu.say("今天完成了什麼").await;
    assert!(today.contains("修腳踏車") && !today.contains("報稅"), "{today}");
    mishu.say("復原").await;
    assert!(!mishu.say("今天完成了什麼").await.contains("修腳踏車"));
}

#[tokio::test]
async fn a_review_has_what_was_done_what_slipped_the_budget_and_what_comes() {
    let mishu = Mishu::new();
    mishu.given(notebook()).await;
    mishu.say("預算 10000").await;
    let review = mishu.say("monthly review").await;
    let sections = Vec::from_iter(review.split("\n\n").skip(1));
    assert_eq!(sections.len(), 4, "{review}");
    for (section, expected) in sections.iter().zip(["報稅", "修腳踏車", "$6,843", "dentist"])
    {
        assert!(section.contains(expected), "{review}");
    }
}

#[tokio::test]
async fn a_question_that_is_not_understood_is_told_so_and_never_filed() {
    let mishu = Mishu::new();
    for question in [
        "the plumber asked me earlier, when was it that we had that thing under the sink redone? no clue",
        "欸我突然想到，去年那個跟小美去的那間店到底是哪時候去的？完全沒印象",
        "ふと思ったんだけど、あの駅前の店に最後に行ったのいつだったか忘れた",
    ] {
        let reply = mishu.say(question).await;
        assert!(
            ["understand", "看不懂", "わからず"].iter().any(|it| reply.contains(it)),
            "{reply}"
        );
    }
    assert_eq!(mishu.records().await, [""; 0]);
}

#[tokio::test]
async fn a_question_without_its_mark_files_nothing() {
    let mishu = Mishu::new();
    for question in [
        "幫我加一下去年的電話費",
        "不對啦 我是要問前一個禮拜",
        "エアコンのフィルターを前に替えた日",
        "smoke alarm is beeping where did i put the batteries",
    ] {
        let reply = mishu.say(question).await;
        assert_eq!(mishu.records().await, [""; 0], "{reply}");
    }
}

#[tokio::test]
async fn a_question_is_not_kept_as_a_note_when_the_model_fails() {
    let (mishu, _model) = with_model([fails(400)]).await;
    let reply = mishu.say("so, why though?").await;
    assert!(!reply.contains("kept it as a note"), "{reply}");
    assert_eq!(mishu.records().await, [""; 0]);
}

#[tokio::test]
async fn one_call_gives_a_model_the_answer_worked_out() {
    let (mishu, model) = with_model([]).await;
    mishu.given(notebook()).await;
    for (arguments, expected) in [
        (json!({"text": "剪頭髮", "measure": "last"}), "40 days ago"),
        (json!({"text": "瑜珈", "measure": "count", "when": "February"}), "3 so far and 1 to come"),
        (json!({"text": "電費", "compare_to": "previous"}), "$552 more"),
        (
            json!({"category": "food", "when": "this month", "compare_to": "last month"}),
            "$250 more",
        ),
        (json!({"group_by": "weekday", "when": "February", "exclude": ["電費"]}), "Sat $380"),
        (json!({"measure": "largest", "when": "February", "max": 1000, "limit": 2}), "2. 💰"),
        (json!({"text": "午餐", "measure": "sum", "when": "since january 1st"}), "$510"),
        (json!({"group_by": "category", "when": "February"}), "In all: $3,157"),
        (json!({"measure": "net", "when": "February"}), "$46,843"),
        (json!({"measure": "free", "when": "Friday"}), "15:30"),
        (json!({"date": "finished", "when": "last week"}), "報稅"),
        (json!({"text": "午餐", "measure": "sum"}), "\"commonest_names_left_out\":[\"電費\""),
    ] {
        model.then(calls("query_records", arguments.clone())).then(says("There it is."));
        mishu.say("tell me something about it?").await;
        let result = model.seen().pop().unwrap().results.pop().unwrap();
        assert!(result.contains(expected), "{arguments}: {result}");
    }
}

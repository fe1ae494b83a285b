//! Lists: putting things on one, ticking them off, and seeing what is left.

use serde_json::json;

use crate::support::{
    desk::with_model,
    model::{calls, says},
    process::Mishu,
};

/// What the reply lists as open.
async fn shown(mishu: &Mishu, text: &str) -> Vec<String> {
    let reply = mishu.say(text).await;
    reply.lines().filter_map(|line| Some(line.split_once("☐ ")?.1.to_owned())).collect()
}

#[tokio::test]
async fn a_list_shows_its_own_open_items_and_holds_none_twice() {
    let mishu = Mishu::new();
    for text in ["待辦 寄合約", "露營清單：\n帳篷\n睡袋", "購物清單加牛奶、豆漿牛奶、尿布"]
    {
        mishu.say(text).await;
    }
    mishu.say("購物清單加尿布、醬油").await;
    assert_eq!(shown(&mishu, "購物清單").await, ["牛奶", "豆漿牛奶", "尿布", "醬油"]);
    assert_eq!(shown(&mishu, "露營").await, ["帳篷", "睡袋"]);

    mishu.say("牛奶買了").await;
    assert_eq!(shown(&mishu, "還有什麼沒買").await, ["豆漿牛奶", "尿布", "醬油"]);
    mishu.say("復原").await;
    assert_eq!(shown(&mishu, "購物清單").await.len(), 4);
}

#[tokio::test]
async fn everything_but_one_item_leaves_that_one() {
    for (adding, ticking, showing, left) in [
        ("購物清單：膠水、室內鞋、水壺", "除了室內鞋沒尺寸 其他都買到了", "購物清單", "室內鞋"),
        (
            "put mac and cheese, apples and ketchup on the grocery list",
            "grabbed everything but the ketchup",
            "shopping list",
            "ketchup",
        ),
        ("買い物リストに卵と牛乳ととうふを追加", "牛乳以外は買った", "買い物リスト", "牛乳"),
    ] {
        let mishu = Mishu::new();
        mishu.say(adding).await;
        mishu.say(ticking).await;
        assert_eq!(mishu.records().await.len(), 3, "{adding}");
        assert_eq!(shown(&mishu, showing).await, [left]);
    }
}

#[tokio::test]
async fn a_long_list_goes_on_with_more_until_every_item_was_shown_once() {
    let mishu = Mishu::new();
    let names = Vec::from_iter((10..55).map(|number| format!("item {number}")));
    mishu
        .given(names.iter().map(|it| json!({"type": "task", "content": it, "list": "購物清單"})))
        .await;

    let mut seen = shown(&mishu, "購物清單").await;
    assert!(seen.len() < names.len());
    for word in ["更多", "もっと", "more", "更多"] {
        seen.extend(shown(&mishu, word).await);
    }
    seen.sort();
    assert_eq!(seen, names);
}

#[tokio::test]
async fn rows_keep_their_numbers_when_one_is_finished_between_two_pages() {
    let mishu = Mishu::new();
    mishu.given((1..=23).map(|n| json!({"type": "task", "content": format!("job{n}")}))).await;
    mishu.say("tasks").await;
    mishu.say("3 done").await;

    assert_eq!(mishu.say("more").await, "21. ☐ job21\n22. ☐ job22\n23. ☐ job23");
    assert_eq!(mishu.say("5 22 done").await, "✅ job5\n✅ job22");
}

#[tokio::test]
async fn a_model_adds_to_the_list_that_the_rules_know() {
    let adds =
        |item| calls("create_record", json!({"type": "task", "content": item, "list": "購物"}));
    let (mishu, model) = with_model([adds("牛奶")]).await;
    mishu.given([json!({"type": "task", "content": "牛奶", "list": "購物清單"})]).await;

    model.then(says("已經在清單上了"));
    mishu.say("家裡牛奶好像快沒了").await;
    model.then(adds("醬油"));
    mishu.say("醬油也見底了").await;

    assert_eq!(mishu.field("list").await, ["購物清單"; 2]);
}

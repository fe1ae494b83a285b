//! Stores that are empty, out of date, or pointed somewhere else.

use chrono::TimeDelta;
use serde_json::json;

use crate::{
    notion::{CREATE_ROW, import},
    support::{
        notion::{FakeNotion, Fault},
        notion_pair::{Pair, sorted},
        notion_workspace::PAGE,
        process::Mishu,
        wait::until_some,
    },
};

#[tokio::test]
async fn an_empty_store_gets_back_repeats_reminders_and_rows_typed_in_notion() {
    let pair = Pair::mirrored(&["gone"]).await;
    let weekly = json!({"id": "a", "type": "task", "content": "a", "repeat": "FREQ=WEEKLY",
        "due": "2099-03-02T09:00:00+08:00", "remind": "120m"});
    import(&pair.mishu, &[weekly]).await;
    pair.act("delete_record", json!({"id": "gone"})).await;
    pair.notion.with(|space| {
        space.databases[0].add(&json!({"Content": "typed", "Date": "2027-03-01"}));
    });
    pair.sync().await;
    let a = pair.record("a").await;
    assert!(a["repeat"].is_string() && !a["remind"].is_null(), "{a}");

    let new = pair.newcomer();
    assert_eq!(new.run(&["sync"]).await.code, Some(0));

    assert_eq!(new.records().await, pair.mishu.records().await);
    assert_eq!((pair.notion.count("POST /v1/databases"), pair.notion.count(CREATE_ROW)), (1, 2));
}

#[tokio::test]
#[ignore = "over 100 queries, which take a minute inside Notion's rate limit"]
async fn an_empty_store_gets_back_more_than_10000_rows() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        for number in 0..10_250 {
            let row = space.databases[0].add(&json!({"Content": format!("row {number}")}));
            row.created -= TimeDelta::minutes(10 + number / 50);
            row.edited = row.created;
        }
    });

    let new = pair.newcomer();
    let _server = new.serve().await;
    let mut database = new.database().await;
    for milestone in [2_500, 5_000, 7_500, 10_251] {
        until_some("the rows to load", async || {
            let count = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM records");
            (count.fetch_one(&mut database).await.unwrap() >= milestone).then_some(())
        })
        .await;
    }

    assert_eq!(new.records().await.len(), 10_251);
    assert_eq!((pair.notion.count("POST /v1/databases"), pair.notion.count(CREATE_ROW)), (1, 1));
}

#[tokio::test]
async fn a_minute_with_more_rows_than_one_query_gives_is_read_from_both_ends() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        space.query_cap = Some(150);
        let minute = space.row("a").created;
        for number in 0..230 {
            space.databases[0].add(&json!({"Content": format!("row {number}")})).created = minute;
        }
    });

    let export = pair.newcomer().run(&["export"]).await;
    assert_eq!(export.stdout.lines().count(), 231, "{}", export.stderr);
}

#[tokio::test]
async fn a_restored_old_backup_pulls_before_it_sends_or_creates_anything() {
    let mut pair = Pair::mirrored(&["a", "b"]).await;
    pair.mishu.unset("NOTION_TOKEN").unset("MISHU_NOTION__DATABASE");
    pair.act("create_record", json!({"type": "note", "content": "unsent"})).await;
    pair.act("update_record", json!({"id": "a", "content": "stale"})).await;
    let mut restored = pair.newcomer();
    let copy = sqlx::query("VACUUM INTO $1").bind(restored.database_path().display().to_string());
    copy.execute(&mut pair.mishu.database().await).await.unwrap();

    pair.notion.connect(&mut pair.mishu);
    pair.sync().await;
    pair.act("update_record", json!({"id": "a", "content": "fresh"})).await;
    pair.act("delete_record", json!({"id": "b"})).await;
    pair.act("create_record", json!({"type": "note", "content": "later"})).await;
    assert_eq!(pair.catch_up().await, ["fresh", "unsent", "later"]);

    std::mem::swap(&mut pair.mishu, &mut restored);
    assert_eq!(pair.catch_up().await, ["fresh", "unsent", "later"]);
    pair.sync().await;
    assert_eq!(pair.contents().await, ["fresh", "later", "unsent"]);
    assert_eq!(pair.notion.count(CREATE_ROW), 4);
}

#[tokio::test]
async fn pointing_at_another_database_fills_it_and_trashes_nothing() {
    let mut pair = Pair::mirrored(&["a", "b"]).await;
    let link = pair.notion.with(|space| {
        let other = space.add_database(PAGE, "Other", &json!({"Name": {"title": {}}})).unwrap();
        other.add(&json!({"Name": "theirs"}));
        format!("https://www.notion.so/home/{}?v={}", other.id, other.view).replace('-', "")
    });

    pair.mishu.set("MISHU_NOTION__DATABASE", link);
    pair.sync().await;
    pair.sync().await;

    assert_eq!(pair.contents().await, ["a", "b", "theirs"]);
    assert_eq!(sorted(pair.notion.titles()), ["a", "a", "b", "b", "theirs"]);
}

#[tokio::test]
async fn an_answer_says_so_until_the_first_load_is_through() {
    let pair = Pair::mirrored(&["passport"]).await;
    let new = pair.newcomer();
    pair.notion.set_outage(Some(Fault::Html(502)));
    assert!(new.say("search passport").await.contains("still loading"));

    pair.notion.heal();
    let reply = new.say("search passport").await;
    assert!(reply.contains("☐ passport") && !reply.contains("still loading"), "{reply}");
}

#[tokio::test]
async fn an_empty_page_has_nothing_to_load() {
    let (mut mishu, notion) = (Mishu::new(), FakeNotion::start().await);
    notion.connect(&mut mishu);
    assert!(!mishu.say("search passport").await.contains("still loading"));
}

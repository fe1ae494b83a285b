//! What a person does in Notion reaching the store, and meeting what was done in the chat.

use std::time::{Duration, Instant};

use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::{
    notion::{CREATE_ROW, import},
    support::{
        model::{calls, says},
        notion::Fault,
        notion_pair::{Pair, sorted},
        wait::until,
    },
};

const DOWN: Option<Fault> = Some(Fault::Status(503, "service_unavailable"));

#[tokio::test]
async fn a_server_follows_rows_that_are_added_ticked_trashed_and_restored() {
    let mut pair = Pair::mirrored(&["a", "b"]).await;
    let _server = pair.serve().await;

    pair.notion.with(|space| {
        space.edit("a", &json!({"Status": "Done", "Date": "2027-03-01", "Tags": ["home"]}));
        space.databases[0].add(&json!({"Content": "c"}));
        space.trash("b");
    });
    pair.until_contents(&["a", "c"]).await;
    let a = pair.record("a").await;
    assert_eq!(json!([a["status"], a["due"], a["tags"]]), json!(["done", "2027-03-01", ["home"]]));

    pair.notion.with(|space| space.restore("b"));
    pair.until_contents(&["a", "b", "c"]).await;
    assert_eq!(pair.record("b").await["content"], "b");
    assert_eq!(pair.notion.count(CREATE_ROW), 2);
}

#[tokio::test]
async fn two_edits_in_one_minute_both_arrive_though_queries_lag() {
    let mut pair = Pair::mirrored(&["a"]).await;
    let _server = pair.serve().await;
    let minute = pair.notion.with(|space| {
        space.lag = Duration::from_secs(2);
        space.row("a").edited
    });

    for (old, new) in [("a", "second"), ("second", "third")] {
        pair.notion.with(|space| {
            space.edit(old, &json!({"Content": new}));
            space.row(new).edited = minute;
        });
        pair.until_contents(&[new]).await;
    }
}

#[tokio::test]
async fn a_query_that_lags_does_not_take_back_an_edit_from_the_chat() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.act("update_record", json!({"id": "a", "content": "old"})).await;
    let written = Instant::now();
    pair.sync().await;
    pair.notion.with(|space| space.lag = written.elapsed());

    pair.act("update_record", json!({"id": "a", "content": "new"})).await;
    pair.sync().await;

    assert_eq!(pair.contents().await, ["new"]);
    assert_eq!(pair.notion.titles(), ["new"]);
}

#[tokio::test]
async fn edits_to_different_fields_merge_and_on_the_same_field_notion_wins() {
    let pair = Pair::mirrored(&["a", "b", "c"]).await;
    pair.notion.set_outage(DOWN);
    pair.act("update_record", json!({"id": "a", "content": "ours", "tags": ["x"]})).await;
    pair.act("update_record", json!({"id": "b", "content": "ours too", "status": "done"})).await;
    pair.act("update_record", json!({"id": "c", "content": "in vain"})).await;
    pair.notion.with(|space| {
        space.edit("a", &json!({"Status": "Done", "Tags": ["y"]}));
        space.edit("b", &json!({"Content": "theirs"}));
        space.trash("c");
    });

    pair.notion.heal();
    let report = pair.sync().await;
    assert!(report.contains("instead of “ours too”"), "{report}");

    assert_eq!(pair.contents().await, ["ours", "theirs"]);
    assert_eq!(pair.notion.titles(), ["ours", "theirs"]);
    for (id, title) in [("a", "ours"), ("b", "theirs")] {
        assert_eq!(pair.record(id).await["status"], "done");
        assert_eq!(pair.notion.with(|space| space.read(title))["Status"], "Done");
    }
    let tags = |tags: &Value| sorted(serde_json::from_value::<Vec<String>>(tags.clone()).unwrap());
    assert_eq!(tags(&pair.record("a").await["tags"]), ["x", "y"]);
    assert_eq!(tags(&pair.notion.with(|space| space.read("ours"))["Tags"]), ["x", "y"]);
}

#[tokio::test]
async fn a_body_is_searchable_and_a_duplicated_row_is_a_record_of_its_own() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        let copy = space.duplicate("a");
        space.edit(&copy, &json!({"Content": "copy"}));
        space.write_body("a", "護照放在書房抽屜");
    });

    pair.sync().await;

    assert_eq!(pair.contents().await, ["a", "copy"]);
    assert_eq!(pair.mishu.json_lines(&["search", "--json", "護照"]).await[0]["id"], "a");
    pair.act("update_record", json!({"id": "a", "content": "original"})).await;
    assert_eq!(pair.catch_up().await, ["original", "copy"]);
}

#[tokio::test]
async fn renaming_a_column_or_adding_a_data_source_breaks_nothing() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        space.databases[0].rename_column("Status", "How far");
        space.edit("a", &json!({"How far": "Done"}));
        space.add_source(0, "Recipes", &json!({"Dish": {"title": {}}}));
    });

    pair.act("create_record", json!({"type": "note", "content": "b"})).await;
    pair.sync().await;

    assert_eq!(pair.record("a").await["status"], "done");
    assert_eq!(pair.newcomer().records().await, pair.mishu.records().await);
    pair.notion.with(|space| {
        assert_eq!((space.databases[0].columns.len(), space.databases[1].rows.len()), (1, 2));
    });
}

#[tokio::test]
async fn deleting_a_column_clears_no_record() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        space.databases[0].add(&json!({"Content": "typed", "Date": "2099-03-01"}));
        space.edit("a", &json!({"Date": "2099-04-01"}));
    });
    pair.sync().await;
    let before = pair.mishu.records().await;

    pair.notion.with(|space| space.databases[0].columns.retain(|column| column["name"] != "Date"));
    pair.sync().await;
    pair.sync().await;
    assert_eq!(pair.mishu.records().await, before);

    pair.act("update_record", json!({"id": "a", "status": "done"})).await;
    assert_eq!(pair.notion.with(|space| space.read("a"))["Date"], "2099-04-01");
}

#[tokio::test]
async fn rows_vanishing_en_masse_or_an_unshared_database_delete_nothing() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        for number in 0..12 {
            space.databases[0].add(&json!({"Content": format!("row {number}")}));
        }
    });
    pair.sync().await;

    pair.notion.with(|space| space.databases[0].is_shared = false);
    assert_eq!(pair.mishu.run(&["sync"]).await.code, Some(1));
    assert_eq!(pair.contents().await.len(), 13);

    pair.notion.with(|space| {
        space.databases[0].is_shared = true;
        space.databases[0].rows.truncate(1);
    });
    assert!(pair.sync().await.contains("12 rows have vanished"));
    assert_eq!(pair.contents().await.len(), 13);

    assert_eq!(pair.mishu.run(&["sync", "--accept-deletions"]).await.code, Some(0));
    assert_eq!(pair.contents().await, ["a"]);
}

#[tokio::test]
async fn an_update_whose_answer_is_lost_does_not_beat_the_next_one() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.fail_once("PATCH /v1/pages", Fault::SaveThenDrop);

    pair.act("update_record", json!({"id": "a", "content": "first"})).await;
    pair.act("update_record", json!({"id": "a", "content": "second"})).await;

    assert!(!pair.sync().await.contains("also changed"));
    assert_eq!(pair.notion.titles(), ["second"]);
    assert_eq!(pair.contents().await, ["second"]);
}

#[tokio::test]
async fn an_update_that_keeps_failing_holds_up_no_other() {
    let pair = Pair::mirrored(&["a", "b"]).await;
    for _ in 0..100 {
        pair.notion.fail_once("poison", Fault::Status(500, "internal_server_error"));
    }
    pair.act("update_record", json!({"id": "a", "content": "poison"})).await;
    pair.act("update_record", json!({"id": "b", "content": "fine"})).await;

    let _server = pair.mishu.serve().await;

    until("the other update", || pair.notion.titles() == ["a", "fine"]).await;
}

#[tokio::test]
async fn a_row_that_turns_up_after_its_create_was_repeated_is_trashed() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.fail_once(CREATE_ROW, Fault::SaveThenDrop);
    pair.notion.with(|space| space.lag = Duration::from_hours(1));
    pair.act("create_record", json!({"type": "note", "content": "b"})).await;
    let long_ago = "UPDATE notion_rows SET sent_at = 0, retry_at = 0 WHERE sent_at IS NOT NULL";
    sqlx::query(long_ago).execute(&mut pair.mishu.database().await).await.unwrap();
    assert_eq!(pair.catch_up().await, ["a", "b", "b"]);

    pair.notion.with(|space| space.lag = Duration::ZERO);
    pair.sync().await;

    assert_eq!(pair.notion.titles(), ["a", "b"]);
    assert_eq!(pair.contents().await, ["a", "b"]);
}

#[tokio::test]
async fn a_row_typed_in_notion_is_watched_only_if_its_time_is_to_come() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        space.databases[0].add(&json!({"Content": "past", "Date": "2020-03-01"}));
        space.databases[0].add(&json!({"Content": "coming", "Date": "2099-03-01"}));
    });
    let watched = async || {
        pair.sync().await;
        let query = "SELECT content FROM reminders JOIN records ON id = record_id";
        let contents = sqlx::query_scalar::<_, String>(query);
        contents.fetch_all(&mut pair.mishu.database().await).await.unwrap()
    };
    assert_eq!(watched().await, ["coming"]);

    pair.notion.with(|space| space.edit("coming", &json!({"Status": "Done"})));
    assert_eq!(watched().await, [""; 0]);
}

#[tokio::test]
async fn a_long_note_a_comma_and_a_trashed_page_leave_later_writes_flowing() {
    let pair = Pair::mirrored(&["trashed"]).await;
    // The 2,000th UTF-16 unit is the first half of an emoji.
    let long = format!("a{}", "🍎".repeat(4_499));
    pair.notion.with(|space| space.trash("trashed"));

    pair.act("update_record", json!({"id": "trashed", "status": "done"})).await;
    pair.act("create_record", json!({"type": "note", "content": long})).await;
    pair.act("create_record", json!({"type": "note", "content": "tagged", "tags": ["a,b"]})).await;
    pair.act("create_record", json!({"type": "note", "content": "later"})).await;
    pair.sync().await;

    let titles = pair.notion.titles();
    assert_eq!(titles[1..], ["tagged", "later"]);
    assert_eq!(pair.notion.with(|space| space.read(&titles[0]))["Full text"], long);
    assert_eq!(pair.notion.with(|space| space.read("tagged"))["Tags"], json!(["a b"]));
    assert_eq!(pair.contents().await, [long.as_str(), "later", "tagged"]);
}

#[tokio::test]
async fn expenses_made_in_notion_are_all_totalled_by_currency() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| {
        for (amount, currency) in std::iter::repeat_n((10, "TWD"), 230).chain([(500, "JPY")]) {
            space.databases[0].add(&json!({"Content": "tea", "Type": "Expense", "Amount": amount,
                "Currency": currency, "Date": "2026-11-05"}));
        }
    });
    let _server = pair.mishu.serve().await;
    pair.until_contents(&[&["a"][..], &["tea"; 231]].concat()).await;

    let november = json!({"type": "expense", "when": "last month"});
    pair.model.then(calls("query_records", november)).then(says("That is all."));
    let answer = pair.mishu.ask_at("2026-12-10T12:00:00+08:00", "what did I spend?").await;

    let reply = answer["reply"].as_str().unwrap();
    assert!(["$2,300", "¥500", "231"].iter().all(|part| reply.contains(part)), "{reply}");
}

#[tokio::test]
async fn an_idle_pull_costs_one_request() {
    let mut pair = Pair::mirrored(&["a", "b"]).await;
    pair.notion.with(|space| {
        space.databases[0].rows.iter_mut().for_each(|row| row.edited -= TimeDelta::minutes(2));
    });
    pair.sync().await;
    let _server = pair.mishu.set("MISHU_NOTION__PULL_SECONDS", "1").serve().await;
    let queries = || pair.notion.count("POST /v1/data_sources");
    let settled = queries() + 3;
    until("the first pulls", || queries() >= settled).await;

    let (before, started) = (pair.notion.count(""), Instant::now());
    until("four more", || queries() >= settled + 4).await;

    let requests = pair.notion.requests().split_off(before);
    assert!(requests.iter().all(|line| line.contains("/query?filter_properties")), "{requests:?}");
    assert!(requests.len() as u64 <= started.elapsed().as_secs() + 1, "{requests:?}");
}

#[tokio::test]
async fn a_burst_of_100_records_draws_no_429() {
    let mut pair = Pair::mirrored(&["a"]).await;
    let _server = pair.serve().await;
    let note = |number| json!({"type": "note", "content": format!("note {number}")});

    import(&pair.mishu, &(0..100).map(note).collect::<Vec<_>>()).await;
    pair.notion.until_rows(51).await;
    pair.notion.until_rows(101).await;

    assert_eq!((pair.notion.hasty_requests(), pair.notion.count(CREATE_ROW)), (0, 101));
}

#[tokio::test]
async fn a_create_that_is_saved_but_times_out_makes_one_row() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.fail_once("named", Fault::SaveThenTimeOut);
    pair.notion.fail_once("unnamed", Fault::SaveThenHtml(504));

    pair.act("create_record", json!({"type": "note", "content": "named"})).await;
    pair.act("create_record", json!({"type": "note", "content": "unnamed"})).await;

    assert_eq!(pair.catch_up().await, ["a", "named", "unnamed"]);
    pair.sync().await;
    assert_eq!(pair.contents().await, ["a", "named", "unnamed"]);
}

#[tokio::test]
async fn a_workspace_out_of_blocks_still_takes_edits_and_catches_up_later() {
    let pair = Pair::mirrored(&["a"]).await;
    pair.notion.with(|space| space.is_out_of_blocks = true);

    pair.act("create_record", json!({"type": "note", "content": "b"})).await;
    pair.act("update_record", json!({"id": "a", "content": "edited"})).await;
    pair.notion.with(|space| space.databases[0].add(&json!({"Content": "typed"})).id.clone());
    pair.mishu.run(&["sync"]).await;
    assert_eq!(pair.notion.titles(), ["edited", "typed"]);
    assert_eq!(pair.contents().await, ["b", "edited", "typed"]);

    pair.notion.with(|space| space.is_out_of_blocks = false);
    pair.sync().await;
    assert_eq!(pair.notion.titles(), ["edited", "typed", "b"]);
}

#[tokio::test]
async fn deletions_are_counted_over_a_day() {
    let names = ["a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8"];
    let pair = Pair::mirrored(&names).await;
    for four in names.chunks(4) {
        pair.notion.with(|space| four.iter().for_each(|name| space.trash(name)));
        pair.mishu.run(&["sync"]).await;
    }

    assert_eq!(pair.contents().await, names[4..]);
}

#[tokio::test]
async fn a_deletion_that_an_edit_runs_into_is_counted_too() {
    let names = ["apples", "bread", "cheese", "dates", "eggs", "figs"];
    let mut pair = Pair::mirrored(&names).await;
    pair.notion.with(|space| names[..4].iter().for_each(|name| space.trash(name)));
    pair.sync().await;

    pair.notion.with(|space| space.trash("eggs"));
    pair.mishu.unset("MISHU_MODEL").ask("eggs done").await;
    pair.mishu.run(&["sync"]).await;

    assert_eq!(pair.contents().await, names[4..]);
}

#[tokio::test]
async fn a_scan_that_was_cut_short_goes_on_where_it_stood() {
    let mut pair = Pair::mirrored(&["kept", "gone"]).await;
    pair.notion.with(|space| space.trash("gone"));
    let listed = "INSERT INTO notion_scan_steps
        SELECT 0, MAX(confirmed_at, (SELECT scanned_at FROM notion_mirror), (SELECT MAX(confirmed_at) FROM notion_rows)) + 1, '1@', page_id
        FROM notion_rows WHERE record_id = 'kept'";
    sqlx::raw_sql(listed).execute(&mut pair.mishu.database().await).await.unwrap();

    let _server = pair.mishu.set("MISHU_NOTION__SCAN_SECONDS", "86400").serve().await;

    pair.until_contents(&["kept"]).await;
}

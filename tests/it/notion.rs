//! The owner's notebook mirrored to Notion, and loaded back from it.

use std::time::Duration;

use chrono::TimeDelta;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::{TestApp, files_task},
    line_events::{OWNER, reply_token},
    notion::{FakeNotion, Fault},
    notion_workspace::{OTHER_PAGE, PAGE},
    process::{Mishu, Output, Server},
    wait::{until, until_some},
};

pub const CREATE_ROW: &str = "POST /v1/pages";
const CREATE_DATABASE: &str = "POST /v1/databases";
const IS_MIRRORED: &str = "SELECT count(*) = 0 FROM records WHERE version > notion_version";

fn installation(notion: &FakeNotion) -> Mishu {
    let mut mishu = Mishu::new();
    notion.connect(&mut mishu);
    mishu
}

pub async fn import(mishu: &Mishu, records: &[Value]) -> Output {
    let lines: Vec<String> = records.iter().map(Value::to_string).collect();
    std::fs::write(mishu.folder().join("in.jsonl"), lines.join("\n")).unwrap();
    let output = mishu.run(&["import", "in.jsonl"]).await;
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    output
}

fn notes(contents: &[&str]) -> Vec<Value> {
    contents.iter().map(|content| json!({"type": "note", "content": content})).collect()
}

/// An installation whose records were written before Notion was connected.
async fn with_backlog(notion: &FakeNotion, records: &[Value]) -> Mishu {
    let mut mishu = Mishu::new();
    import(&mishu, records).await;
    notion.connect(&mut mishu);
    mishu
}

pub async fn serve_until_mirrored(mishu: &Mishu) -> Server {
    let server = mishu.serve().await;
    let mut database = mishu.database().await;
    until_some("every record to be mirrored", async || {
        let holds: bool = sqlx::query_scalar(IS_MIRRORED).fetch_one(&mut database).await.unwrap();
        holds.then_some(())
    })
    .await;
    server
}

fn titled(title: &str) -> Value {
    json!({"title": {"title": [{"text": {"content": title}}]}})
}

#[tokio::test]
async fn a_signed_message_gives_one_record_one_row_one_reply_and_one_model_call() {
    let notion = FakeNotion::start().await;
    let app = TestApp::spawn_with([files_task("繳電費")], |mishu| notion.connect(mishu)).await;

    let event = app.send(OWNER, "提醒我繳電費").await;
    app.drain().await;
    app.until_sql(IS_MIRRORED).await;

    assert_eq!(app.contents().await, ["繳電費"]);
    assert_eq!(notion.titles(), ["繳電費"]);
    assert_eq!(notion.with(|space| space.databases[0].cell(0, "類型"))["name"], "待辦");
    app.assert_one_bubble("繳電費");
    assert_eq!(app.line.deliveries()[0].reply_token.as_deref(), Some(reply_token(&event)));
    assert_eq!(app.model.requests().len(), 1);
}

#[tokio::test]
async fn the_reply_and_the_shutdown_do_not_wait_for_a_notion_that_hangs() {
    let notion = FakeNotion::start().await;
    notion.set_outage(Some(Fault::Hang));
    let mut app = TestApp::spawn_with([files_task("繳電費")], |mishu| notion.connect(mishu)).await;

    app.send(OWNER, "提醒我繳電費").await;
    app.drain().await;
    app.assert_one_bubble("繳電費");
    until("a request to Notion", || notion.count("") > 0).await;
    assert_eq!(app.server.process.stop(Signal::SIGTERM).await.code, Some(0));
    assert_eq!(notion.count(""), 1, "the first request should never have ended");

    notion.set_outage(None);
    serve_until_mirrored(&app.mishu).await;
    assert_eq!(notion.titles(), ["繳電費"]);
}

#[tokio::test]
async fn a_kill_during_a_create_leaves_one_row() {
    let notion = FakeNotion::start().await;
    notion.fail_once(CREATE_ROW, Fault::SaveThenHang);
    let mishu = with_backlog(&notion, &notes(&["a"])).await;
    let mut server = mishu.serve().await;
    notion.until_rows(1).await;

    server.process.stop(Signal::SIGKILL).await;
    serve_until_mirrored(&mishu).await;

    assert_eq!(notion.titles(), ["a"]);
}

#[tokio::test]
async fn creates_whose_answers_are_lost_are_found_though_queries_lag() {
    let notion = FakeNotion::start().await;
    notion.with(|space| space.lag = Duration::from_secs(4));
    notion.fail_once(CREATE_DATABASE, Fault::SaveThenDrop);
    notion.fail_once(CREATE_ROW, Fault::SaveThenDrop);

    serve_until_mirrored(&with_backlog(&notion, &notes(&["a", "b"])).await).await;

    assert_eq!(notion.titles(), ["a", "b"]);
    assert_eq!(notion.count(CREATE_DATABASE), 1);
}

#[tokio::test]
async fn a_create_that_was_not_saved_is_sent_again_after_the_others() {
    let notion = FakeNotion::start().await;
    notion.fail_once(CREATE_ROW, Fault::Html(502));
    notion.fail_once("second", Fault::RateLimit { seconds: 2 });

    serve_until_mirrored(&with_backlog(&notion, &notes(&["first", "second"])).await).await;

    assert_eq!(notion.titles(), ["second", "first"]);
}

#[tokio::test]
async fn a_refused_row_holds_up_no_other_and_is_tried_at_the_next_start() {
    let notion = FakeNotion::start().await;
    notion.fail_once("my diary", Fault::Status(400, "validation_error"));
    let mishu = with_backlog(&notion, &notes(&["my diary", "b"])).await;

    let log = serve_until_mirrored(&mishu).await.process.stop(Signal::SIGTERM).await.stderr;
    assert_eq!(notion.titles(), ["b"]);
    assert!(log.contains("validation_error") && !log.contains("my diary"), "{log}");

    let _server = mishu.serve().await;
    notion.until_rows(2).await;
    assert_eq!(notion.titles(), ["b", "my diary"]);
}

#[tokio::test]
async fn a_bad_token_is_logged_once_with_its_fix_and_the_mirror_catches_up() {
    let notion = FakeNotion::start().await;
    notion.set_outage(Some(Fault::Status(401, "unauthorized")));
    let mishu = with_backlog(&notion, &notes(&["a"])).await;
    let server = mishu.serve().await;

    until("three attempts", || notion.count("") >= 3).await;
    notion.set_outage(None);
    until("the catch-up", || server.process.stderr().contains("caught up")).await;

    assert_eq!(notion.titles(), ["a"]);
    assert_eq!(server.process.stderr().matches("NOTION_TOKEN").count(), 1);
}

#[tokio::test]
async fn an_empty_store_gets_everything_back_exactly_even_after_renames() {
    let notion = FakeNotion::start().await;
    let records = [
        json!({"type": "task", "content": "繳電費", "status": "done", "repeat": "FREQ=MONTHLY",
            "due": "2027-02-01T15:00:07+08:00", "tags": ["Home", "a,b"]}),
        json!({"type": "event", "content": "旅行", "due": "2027-02-01", "end": "2027-02-04"}),
        json!({"type": "expense", "content": "tea", "amount": 4.5, "currency": "USD", "tags": ["home"],
            "keywords": ["drink"]}),
        json!({"type": "note", "content": format!("a🍎{}", "祕".repeat(99_997))}),
    ];
    let old = with_backlog(&notion, &records).await;
    serve_until_mirrored(&old).await.process.stop(Signal::SIGTERM).await;
    let sent = notion.count(CREATE_ROW);
    notion.with(|space| {
        space.databases[0].title = "Mine".to_owned();
        for (number, column) in space.databases[0].columns.iter_mut().enumerate() {
            column["name"] = format!("Column {number}").into();
        }
    });

    let mut new = installation(&notion);
    new.set("MISHU_LANGUAGE", "ja");
    assert_eq!(new.records().await, old.records().await);
    import(&new, &notes(&["later"])).await;
    serve_until_mirrored(&new).await;

    assert_eq!((notion.count(CREATE_DATABASE), notion.count("PATCH")), (1, 0));
    assert_eq!((notion.titles().len(), notion.count(CREATE_ROW)), (5, sent + 1));
}

#[tokio::test]
async fn a_load_that_failed_at_first_is_still_owed_and_passes_the_query_cap() {
    let notion = FakeNotion::start().await;
    serve_until_mirrored(&with_backlog(&notion, &notes(&["ours"])).await).await;
    notion.with(|space| {
        space.query_cap = Some(150);
        for number in 0..230 {
            let row = space.databases[0].add_row(&titled(&format!("typed {number}"))).unwrap();
            row.created -= TimeDelta::minutes(number / 10);
        }
    });
    notion.set_outage(Some(Fault::Html(503)));
    let mishu = installation(&notion);
    import(&mishu, &notes(&["meanwhile"])).await;

    notion.set_outage(None);
    notion.fail_once("on_or_after", Fault::Hang);
    let mut server = mishu.serve().await;
    until("the third page to be asked for", || notion.count("POST /v1/data_sources") >= 3).await;
    server.process.stop(Signal::SIGTERM).await;
    serve_until_mirrored(&mishu).await;

    assert_eq!(mishu.records().await.len(), 232);
    assert_eq!((notion.titles().len(), notion.count(CREATE_ROW)), (232, 2));
}

#[tokio::test]
async fn commands_beside_a_server_double_nothing() {
    let notion = FakeNotion::start().await;
    let mishu = with_backlog(&notion, &notes(&["a", "b", "c"])).await;

    let more = notes(&["d", "e"]);
    let (_server, ..) = tokio::join!(mishu.serve(), mishu.ask("hello"), import(&mishu, &more));
    let count = mishu.records().await.len();
    notion.until_rows(count).await;

    assert_eq!((notion.count(CREATE_DATABASE), notion.count(CREATE_ROW)), (1, count));
}

#[tokio::test]
async fn a_command_sends_its_records_and_with_none_makes_no_request() {
    let notion = FakeNotion::start().await;
    let mishu = installation(&notion);
    import(&mishu, &notes(&["buy some milk"])).await;
    assert_eq!(notion.with(|space| space.databases[0].cell(0, "Type"))["name"], "Note");

    let requests = notion.count("");
    assert_eq!(mishu.records().await.len(), 1);
    assert_eq!(notion.count(""), requests);
}

#[tokio::test]
async fn another_page_gets_every_record_and_coming_back_doubles_none() {
    let notion = FakeNotion::start().await;
    let mut mishu = with_backlog(&notion, &notes(&["a"])).await;
    for (page, new, rows) in [(PAGE, "b", 2), (OTHER_PAGE, "c", 5), (PAGE, "d", 7)] {
        mishu.set("MISHU_NOTION__DATABASE", page);
        import(&mishu, &notes(&[new])).await;
        let mut server = serve_until_mirrored(&mishu).await;
        notion.until_rows(rows).await;
        server.process.stop(Signal::SIGTERM).await;
    }
    assert_eq!(notion.titles(), ["a", "b", "c", "d", "a", "b", "c"]);
}

#[tokio::test]
async fn somebody_elses_database_gains_the_columns_it_lacks_and_keeps_its_own() {
    let notion = FakeNotion::start().await;
    let (id, theirs) = notion.with(|space| {
        let columns = json!({"Task": {"title": {}}, "Status": {"checkbox": {}}});
        let database = space.add_database(PAGE, "Tasks", &columns).unwrap();
        database.add_row(&titled("theirs")).unwrap();
        (database.id.clone(), database.columns.clone())
    });
    let mut mishu = installation(&notion);
    mishu.set("MISHU_NOTION__DATABASE", id).set("MISHU_LANGUAGE", "en");
    import(&mishu, &notes(&["ours"])).await;

    // A column that is deleted later comes back as well.
    notion.with(|space| space.databases[0].columns.retain(|column| column["name"] != "Type"));
    import(&mishu, &notes(&["later"])).await;
    serve_until_mirrored(&mishu).await;

    assert_eq!(notion.titles(), ["theirs", "ours", "later"]);
    assert_eq!(mishu.records().await.len(), 3);
    notion.with(|space| assert_eq!(space.databases[0].columns[..2], theirs));
    assert_eq!(notion.count(CREATE_DATABASE), 0);
}

#[tokio::test]
async fn a_database_that_was_moved_into_a_tab_is_found_and_not_made_again() {
    let notion = FakeNotion::start().await;
    let first = installation(&notion);
    import(&first, &notes(&["passport"])).await;
    serve_until_mirrored(&first).await;
    notion.with(|space| {
        let nesting = ["tab", "paragraph", "synced_block", "heading_4"];
        let innermost =
            nesting.iter().fold(PAGE.to_owned(), |parent, kind| space.add_container(&parent, kind));
        space.databases[0].parent = innermost;
    });
    notion.excuse_haste();

    let second = installation(&notion);
    assert_eq!(second.run(&["sync"]).await.code, Some(0));

    assert_eq!(second.field("content").await, ["passport"]);
    assert_eq!(notion.count(CREATE_DATABASE), 1);
}

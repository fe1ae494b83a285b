//! Every release leaves a database in `fixtures/databases/`, and every later one must open it whole.
//! Beside it is a JSON file of what that release showed. Neither is ever edited.

use std::path::{Path, PathBuf};

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sqlx::Connection;

use crate::support::{
    app::TestApp,
    http::client,
    line::REPLY,
    line_content::jpeg,
    line_events::{OWNER, STRANGER, redelivered},
    model::{calls, hangs},
    notion::{FakeNotion, Fault},
    postgres::Schema,
    process::Mishu,
    wait::until,
};

const PUBLIC_URL: &str = "https://mishu.example";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/databases")
}

/// Each database, and what its own version showed of it.
fn fixtures() -> Vec<(PathBuf, Value)> {
    let paths = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let shown = |path: &Path| std::fs::read(path.with_extension("json")).unwrap();
    let fixtures: Vec<_> = paths
        .filter(|path| path.extension().unwrap() == "db")
        .map(|path| (path.clone(), serde_json::from_slice(&shown(&path)).unwrap()))
        .collect();
    assert!(!fixtures.is_empty());
    fixtures
}

/// With no owner in the settings, so that only the database can say who it is.
fn as_installed(mishu: &mut Mishu) {
    mishu.unset("MISHU_LINE__OWNER").set("MISHU_QUICK", "true").set("MISHU_PUBLIC_URL", PUBLIC_URL);
}

async fn opened(database: &Path) -> TestApp {
    let unfinished = calls("create_record", json!({"type": "note", "content": "spare key"}));
    TestApp::spawn_with([unfinished], |mishu| {
        std::fs::copy(database, mishu.database_path()).unwrap();
        as_installed(mishu);
    })
    .await
}

async fn answer(app: &TestApp, event: &Value) -> String {
    let before = app.line.texts().len();
    app.deliver(&[event]).await;
    app.drain().await;
    app.line.texts()[before..].concat()
}

async fn say(app: &TestApp, text: &str) -> String {
    answer(app, &app.line.text(OWNER, text)).await
}

/// A later version may add fields, and may not change or drop one.
#[track_caller]
fn assert_keeps(now: &[Value], then: &Value) {
    let then = then.as_array().unwrap();
    assert_eq!(now.len(), then.len(), "{now:?}");
    for (now, then) in now.iter().zip(then) {
        for (field, value) in then.as_object().unwrap() {
            assert_eq!(&now[field], value, "{field} of {then}");
        }
    }
}

#[tokio::test]
async fn commands_find_every_record_turn_file_and_notion_row() {
    for (database, shown) in fixtures() {
        let (mut mishu, notion) = (Mishu::new(), FakeNotion::start().await);
        std::fs::copy(database, mishu.database_path()).unwrap();

        assert_keeps(&mishu.records().await, &shown["records"]);
        assert_keeps(&mishu.turns().await, &shown["turns"]);
        assert_eq!(mishu.run(&["token"]).await.stdout.trim(), shown["token"]);
        let file = mishu.run(&["files", "out"]).await.stdout;
        assert_eq!(std::fs::read(mishu.folder().join(file.trim())).unwrap(), jpeg("receipt"));

        notion.set_outage(Some(Fault::Html(502)));
        notion.connect(&mut mishu);
        for (record, url) in
            shown["records"].as_array().unwrap().iter().zip(shown["urls"].as_array().unwrap())
        {
            let words = record["content"].as_str().unwrap();
            let found = mishu.json_lines(&["search", "--json", words]).await;
            assert_eq!((&found[0]["id"], &found[0]["url"]), (&record["id"], url));
        }
    }
}

#[tokio::test]
async fn the_server_carries_on_where_the_old_one_stopped() {
    for (database, shown) in fixtures() {
        let app = opened(&database).await;
        let has_said = |words| app.line.texts().concat().contains(words);

        until("the reminder that it missed", || has_said("領掛號信")).await;
        until("the message that it had only acknowledged", || has_said("spare key")).await;
        assert_eq!(answer(&app, &redelivered(&shown["handled"])).await, "");
        let feed = format!("{}{}", app.server.url, shown["feed"].as_str().unwrap());
        let feed = client().get(feed).send().await.unwrap().text().await.unwrap();
        assert!(feed.contains("歯医者"), "{feed}");
        let in_group = answer(&app, &app.line.mention(STRANGER, "搜尋 火鍋")).await;
        assert!(in_group.contains("860"), "{in_group}");
        assert!(!say(&app, "搜尋 火鍋").await.contains("860"));

        assert!(!app.contents().await.contains(&"舊密碼".to_owned()));
        answer(&app, &app.line.postback(OWNER, shown["undo"].as_str().unwrap())).await;
        assert!(app.contents().await.contains(&"舊密碼".to_owned()));
        assert!(say(&app, "咖啡 480").await.contains('¥'), "the currency was set in the chat");
    }
}

#[tokio::test]
async fn a_newer_database_is_refused_and_left_untouched() {
    let mishu = Mishu::new();
    std::fs::copy(&fixtures()[0].0, mishu.database_path()).unwrap();
    let mut database = mishu.database().await;
    let future = "INSERT INTO _sqlx_migrations VALUES (9999, 'future', 0, 1, x'00', 0)";
    sqlx::raw_sql(future).execute(&mut database).await.unwrap();
    database.close().await.unwrap();
    let before = std::fs::read(mishu.database_path()).unwrap();

    for command in [&["serve"][..], &["export"], &["ask", "hello"], &["backup", "copy.db"]] {
        let output = mishu.run(command).await;
        assert_eq!(output.code, Some(1));
        assert!(output.stderr.contains("newer mishu"), "{output:?}");
        assert!(std::fs::read(mishu.database_path()).unwrap() == before, "{command:?} wrote to it");
    }
}

#[tokio::test]
#[ignore = "run once for each release"]
async fn make_this_versions_fixture() {
    let target = folder().join(concat!(env!("CARGO_PKG_VERSION"), ".db"));
    let notion = FakeNotion::start().await;
    let mut app = TestApp::spawn_with([], |mishu| {
        as_installed(mishu);
        notion.connect(mishu);
    })
    .await;
    say(&app, app.mishu.run(&["pair"]).await.stdout.trim()).await;
    let records = [
        json!({"type": "task", "content": "繳電費", "due": "2099-02-01T15:00:00+08:00", "repeat": "FREQ=MONTHLY", "tags": ["家"]}),
        json!({"type": "task", "content": "renew the passport", "status": "done"}),
        json!({"type": "event", "content": "歯医者", "due": "2099-03-04", "end": "2099-03-06"}),
        json!({"type": "idea", "content": "a balcony garden 🌱\nwith basil", "keywords": ["herbs"]}),
        json!({"type": "income", "content": "稿費", "amount": 12.5, "currency": "USD"}),
        json!({"type": "note", "content": "舊密碼"}),
    ];
    app.mishu.given(records).await;
    let handled = app.line.text(OWNER, "午餐 120");
    answer(&app, &handled).await;
    say(&app, "改成 150").await;
    app.model
        .then(calls("create_record", json!({"type": "expense", "content": "全聯", "amount": 85})));
    answer(&app, &app.line.media(OWNER, json!({"type": "image"}), jpeg("receipt"))).await;
    answer(&app, &app.line.mention(OWNER, "啟用")).await;
    answer(&app, &app.line.mention(STRANGER, "火鍋 860")).await;
    say(&app, "刪除 舊密碼").await;
    let reply = app.line.requests(REPLY).pop().unwrap().json();
    let undo = reply["messages"][0]["quickReply"]["items"][0]["action"]["data"].clone();
    say(&app, "幣別 日圓").await;
    assert_eq!(app.mishu.run(&["sync"]).await.code, Some(0));

    app.model.then(hangs());
    app.send(OWNER, "the spare key lives under the blue pot").await;
    until("the model to be asked", || app.model.requests().len() == 2).await;
    app.server.process.stop(Signal::SIGKILL).await;
    app.mishu.ask("一分鐘後提醒我領掛號信").await;

    let (mishu, mut urls) = (&app.mishu, Vec::new());
    let records = mishu.records().await;
    for record in &records {
        let words = record["content"].as_str().unwrap();
        urls.push(mishu.json_lines(&["search", "--json", words]).await[0]["url"].clone());
    }
    // A turn's words are erased after thirty days.
    let lasting = |turn: &Value| json!({"exit": turn["exit"], "tools": turn["tools"]});
    let link = mishu.run(&["calendar"]).await.stdout;
    let shown = json!({
        "records": records,
        "urls": urls,
        "turns": mishu.turns().await.iter().map(lasting).collect::<Vec<_>>(),
        "token": mishu.run(&["token"]).await.stdout.trim(),
        "feed": link.lines().find_map(|line| line.strip_prefix(PUBLIC_URL)),
        "handled": handled,
        "undo": undo,
    });
    // The deleted record must still be there to restore, whenever the fixture is opened.
    let keep = "UPDATE records SET erase_at = 4102444800000 WHERE deleted <> 0";
    sqlx::raw_sql(keep).execute(&mut mishu.database().await).await.unwrap();
    let backup = mishu.run(&["backup", target.to_str().unwrap()]).await;
    assert_eq!(backup.code, Some(0), "{backup:?}");
    std::fs::write(target.with_extension("json"), format!("{shown:#}\n")).unwrap();
}

#[tokio::test]
async fn expenses_from_before_categories_get_one() {
    for (database, _) in fixtures() {
        let mishu = Mishu::new();
        std::fs::copy(database, mishu.database_path()).unwrap();
        assert!(mishu.field("category").await.contains(&json!("food")));
    }
}

/// Takes `done_at` away, as an older store lacks it, and has the migration's own statement find it.
async fn finishing_times_are_found_in_the_journal(
    mishu: Mishu,
    run: impl AsyncFn(&'static str),
    migration: &'static str,
) {
    for text in [
        "todo call the bank",
        "todo post the letter",
        "done call the bank",
        "done post the letter",
        "undo",
    ] {
        mishu.ask(text).await;
    }
    let known = mishu.field("done_at").await;
    assert!(known[0].is_string() && known[1].is_null(), "{known:?}");
    run("UPDATE records SET done_at = NULL").await;
    run(migration.split(';').find(|it| it.contains("UPDATE records")).unwrap()).await;
    assert_eq!(mishu.field("done_at").await, known);
}

#[tokio::test]
async fn old_tasks_get_their_finishing_time_on_sqlite() {
    let mishu = Mishu::new();
    let url = format!("sqlite://{}", mishu.database_path().display());
    let run = async |sql| {
        let mut database = sqlx::SqliteConnection::connect(&url).await.unwrap();
        sqlx::raw_sql(sql).execute(&mut database).await.unwrap();
    };
    let migration = include_str!("../../migrations/sqlite/0024_questions.sql");
    finishing_times_are_found_in_the_journal(mishu, run, migration).await;
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn old_tasks_get_their_finishing_time_on_postgres() {
    let (mut mishu, schema) = (Mishu::new(), Schema::create().await);
    mishu.set("MISHU_DATABASE_URL", schema.url.as_str());
    let run =
        async |sql| _ = sqlx::raw_sql(sql).execute(&mut schema.connect().await).await.unwrap();
    let migration = include_str!("../../migrations/postgres/0024_questions.sql");
    finishing_times_are_found_in_the_journal(mishu, run, migration).await;
}

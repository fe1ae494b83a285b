//! The promises under a frozen database, a wrong clock, crowds, and a store that is tampered with.

use std::io::{Seek, SeekFrom, Write};

use chrono::{TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::{
    app::TestApp,
    http::client,
    line::{Fault, REPLY},
    line_events::{OWNER, batch, redelivered, unique},
    model::says,
    postgres::{Proxy, Schema},
    process::Mishu,
    wait::until,
};

fn without_model(mishu: &mut Mishu) {
    mishu.unset("MISHU_MODEL").set("MISHU_LANGUAGE", "en");
}

async fn until_told(app: &TestApp, words: &str) {
    until(words, || app.line.texts().iter().any(|text| text.contains(words))).await;
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn a_connection_that_freezes_in_the_schedulers_query_costs_no_reminder() {
    let proxy = Proxy::start(&Schema::create().await).await;
    proxy.freeze_at("FROM reminders ORDER BY next_at");
    let app = TestApp::spawn_with([], |mishu| {
        without_model(mishu.set("MISHU_DATABASE_URL", proxy.url.as_str()))
    })
    .await;
    until("the freeze", || proxy.has_frozen()).await;

    app.send(OWNER, "remind me in 3 seconds to stretch").await;

    until_told(&app, "⏰").await;
}

#[tokio::test]
async fn marks_that_a_clock_left_a_month_ahead_stall_nothing() {
    let mut app = TestApp::spawn_with([], without_model).await;
    app.send(OWNER, "remind me in 1 hour to stretch").await;
    app.drain().await;
    let (ahead, soon) = (Utc::now() + TimeDelta::days(30), Utc::now() + TimeDelta::seconds(8));
    let (ahead, soon) = (ahead.timestamp_millis(), soon.to_rfc3339());
    app.server.process.stop(Signal::SIGTERM).await;
    let marks = format!(
        "UPDATE lanes SET free_at = {ahead}; UPDATE records SET due = '{soon}';
         UPDATE reminders SET through = {ahead}, next_at = {ahead}"
    );
    sqlx::raw_sql(sqlx::AssertSqlSafe(marks))
        .execute(&mut app.mishu.database().await)
        .await
        .unwrap();
    app.server = app.mishu.serve().await;

    app.send(OWNER, "lunch $12").await;

    until_told(&app, "💰").await;
    until_told(&app, "⏰").await;
}

#[tokio::test]
async fn an_answer_in_doubt_after_an_old_token_comes_with_the_next_reply() {
    let app = TestApp::spawn_with([], without_model).await;
    let mut late = redelivered(&app.line.text(OWNER, "note: zebrafinch"));
    late["timestamp"] = json!((Utc::now() - TimeDelta::minutes(30)).timestamp_millis());
    late["replyToken"] = json!(unique());
    app.line.fail_next(REPLY, Fault::Drop);
    app.deliver(&[&late]).await;
    app.until_sql("SELECT count(*) = 1 FROM outbox WHERE standing = 2").await;

    app.send(OWNER, "lunch $12").await;

    until_told(&app, "zebrafinch").await;
}

#[tokio::test]
async fn idle_connections_beyond_the_file_limit_do_not_silence_the_server() {
    let app = TestApp::spawn_with([], |mishu| without_model(mishu.confine())).await;
    let mut idle = Vec::new();
    for _ in 0..300 {
        let mut stream =
            TcpStream::connect(app.server.url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(b"GET /health HTTP/1.1\r\nHost: mishu\r\n\r\n").await.unwrap();
        let answer = tokio::time::timeout(std::time::Duration::from_secs(30), stream.read_u8());
        answer.await.expect("each should be answered").unwrap();
        idle.push(stream);
    }

    app.send(OWNER, "lunch $12").await;

    until_told(&app, "💰").await;
    assert!(app.server.process.stderr().contains("many connections are open"));
}

#[tokio::test]
async fn three_chats_with_large_photos_fit_in_a_small_machine() {
    let owners = [OWNER.to_owned(), format!("U{:032x}", 1), format!("U{:032x}", 2)];
    let app = TestApp::spawn_with(owners.clone().map(|_| says("A photo.")), |mishu| {
        mishu.confine().set("MISHU_LINE__OWNER", owners.join(","));
    })
    .await;
    let mut photo = vec![0xff, 0xd8, 0xff, 0xe0];
    photo.resize(14 << 20, 7);

    let events =
        owners.map(|owner| app.line.media(&owner, json!({"type": "image"}), photo.clone()));
    app.deliver(&events.each_ref()).await;

    until("three answers", || app.line.deliveries().len() == 3).await;
}

#[tokio::test]
async fn a_store_that_is_replaced_under_the_server_is_refused() {
    let app = TestApp::spawn_with([], without_model).await;
    let backup = app.mishu.folder().join("backup.db");
    app.mishu.run(&["backup", backup.to_str().unwrap()]).await;

    std::fs::rename(backup, app.mishu.database_path()).unwrap();

    assert_eq!(app.post_signed(&batch(&[&app.line.text(OWNER, "lunch $12")])).await, 503);
    let health = client().get(format!("{}/health", app.server.url)).send().await.unwrap();
    assert_eq!(health.status(), 503);
    assert!(app.server.process.stderr().contains("has been replaced"));
}

#[tokio::test]
async fn a_swap_under_the_server_leaves_both_stores_whole() {
    let mut app = TestApp::spawn_with([], without_model).await;
    app.mishu.ask("note: first").await;
    app.mishu.run(&["backup", "backup.db"]).await;
    app.send(OWNER, "note: second").await;
    app.until_delivered(1).await;
    let (path, away) = (app.mishu.database_path(), app.mishu.folder().join("away.db"));

    std::fs::rename(&path, &away).unwrap();
    std::fs::rename(app.mishu.folder().join("backup.db"), &path).unwrap();
    app.server.process.stop(Signal::SIGTERM).await;

    assert_eq!(app.contents().await, ["first"]);
    std::fs::rename(&away, &path).unwrap();
    assert_eq!(app.contents().await, ["first", "second"]);
}

#[tokio::test]
async fn no_new_store_is_made_beside_the_log_of_an_old_one() {
    let mut app = TestApp::spawn_with([], without_model).await;
    app.send(OWNER, "note: kept").await;
    app.until_delivered(1).await;
    app.server.process.stop(Signal::SIGKILL).await;
    let (path, away) = (app.mishu.database_path(), app.mishu.folder().join("away.db"));

    std::fs::rename(&path, &away).unwrap();
    assert!(app.mishu.run(&["export"]).await.stderr.contains("put it back"));

    std::fs::rename(&away, &path).unwrap();
    assert_eq!(app.contents().await, ["kept"]);
}

#[tokio::test]
async fn damage_that_a_message_runs_into_shows_in_health() {
    let mut app = TestApp::spawn_with([], without_model).await;
    app.server.process.stop(Signal::SIGTERM).await;
    let mut store = app.mishu.database().await;
    let root = sqlx::query_scalar("SELECT rootpage FROM sqlite_schema WHERE name = 'journal'");
    let root: u64 = root.fetch_one(&mut store).await.unwrap();
    sqlx::Connection::close(store).await.unwrap();
    let mut file = std::fs::OpenOptions::new().write(true).open(app.mishu.database_path()).unwrap();
    file.seek(SeekFrom::Start((root - 1) * 4096)).unwrap();
    file.write_all(&[0; 4096]).unwrap();
    app.server = app.mishu.serve().await;

    app.send(OWNER, "lunch $12").await;

    until("the log to say so", || app.server.process.stderr().contains("is damaged")).await;
    let health = client().get(format!("{}/health", app.server.url)).send().await.unwrap();
    assert_eq!(health.status(), 503);
    assert!(health.text().await.unwrap().contains("restore a backup"));
}

#[tokio::test]
async fn doctor_tells_of_overdue_work_and_of_zeroed_pages() {
    let mishu = Mishu::new();
    mishu
        .given(
            (0..300).map(
                |n| json!({"type": "note", "content": format!("{n} {}", "word ".repeat(200))}),
            ),
        )
        .await;
    let mut store = mishu.database().await;
    let overdue = "INSERT INTO reminders (notebook, record_id, armed_at, through, revision, next_at) VALUES ('owner', '', 1, 1, 1, 1)";
    sqlx::raw_sql(overdue).execute(&mut store).await.unwrap();
    sqlx::Connection::close(store).await.unwrap();
    assert!(mishu.run(&["doctor"]).await.stdout.contains("warn  workers"));

    let mut file = std::fs::OpenOptions::new().write(true).open(mishu.database_path()).unwrap();
    file.seek(SeekFrom::End(-20 * 4096)).unwrap();
    file.write_all(&[0; 4 * 4096]).unwrap();

    let report = mishu.run(&["doctor"]).await;
    assert!(report.stdout.contains("is damaged") && report.code == Some(1), "{}", report.stdout);
}

//! Strangers and forgers in numbers: the store, the log and memory stay small, and the owner is
//! served.

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::{
    app::{TestApp, files_task},
    http::client,
    line_events::{OWNER, STRANGER, batch},
};

async fn confined() -> TestApp {
    TestApp::spawn_with([files_task("Buy milk")], |mishu| _ = mishu.confine()).await
}

async fn assert_the_owner_is_served(app: &TestApp) {
    app.send(OWNER, "Remind me to buy milk").await;
    app.drain().await;
    assert_eq!(app.contents().await, ["Buy milk"]);
}

/// From a hundred ids that have not been seen before.
fn strangers(app: &TestApp, round: u32, text: &str) -> Vec<Value> {
    (0..100).map(|at| app.line.text(&format!("U{round:016}{at:016}"), text)).collect()
}

#[tokio::test]
async fn guesses_from_ever_new_ids_leave_little_behind_and_the_owner_can_still_pair() {
    let mut app = TestApp::spawn_with([files_task("Buy milk")], |mishu| {
        mishu.confine().unset("MISHU_LINE__OWNER");
    })
    .await;
    let code = app.mishu.run(&["pair"]).await.stdout;
    let began = std::time::Instant::now();
    let flood = async |round| {
        app.deliver(&Vec::from_iter(&strangers(&app, round, "AAAA-AAAA"))).await;
    };

    join_all((0..10).map(flood)).await;
    // Each sender's five guesses still hold, though they are no longer counted in the store.
    for guess in
        ["AAAA-AAAA"; 100].into_iter().chain([code.as_str()]).collect::<Vec<_>>().chunks(50)
    {
        let events: Vec<_> = guess.iter().map(|text| app.line.text(STRANGER, text)).collect();
        app.deliver(&Vec::from_iter(&events)).await;
    }
    tokio::join!(join_all((10..20).map(flood)), async {
        app.send(OWNER, &code).await;
        assert_the_owner_is_served(&app).await;
    });

    let log = app.server.process.stop(Signal::SIGTERM).await.stderr;
    let minutes = began.elapsed().as_secs() as usize / 60 + 1;
    let rows = sqlx::query_as("SELECT count(*), (SELECT count(*) FROM inbox) FROM allowances");
    let (allowances, events): (u32, u32) =
        rows.fetch_one(&mut app.mishu.database().await).await.unwrap();
    assert!(allowances as usize <= 120 * minutes && events == 2, "{allowances} {events}");
    let turned_away = app.line.deliveries().iter().filter(|it| it.user != OWNER).count();
    assert!((60..=60 * minutes).contains(&turned_away), "{turned_away}");
    assert!(log.lines().count() <= 20 + 61 * minutes, "{log}");
}

#[tokio::test]
async fn forged_webhooks_and_strangers_words_need_no_write_and_few_lines_of_log() {
    let mut app = confined().await;
    let (client, forged) = (client(), batch(&[&app.line.text(OWNER, "forged words")]));
    let began = std::time::Instant::now();
    // While another process holds the write lock, whatever wrote before its answer would get 503.
    let mut holder = app.mishu.database().await;
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut holder).await.unwrap();

    app.deliver(&Vec::from_iter(&strangers(&app, 0, "hello"))).await;
    sqlx::raw_sql("ROLLBACK").execute(&mut holder).await.unwrap();
    let forge = async |_| {
        for _ in 0..100 {
            let request = client.post(format!("{}/webhook/line", app.server.url));
            let request = request.header("X-Line-Signature", "AAAA").body(forged.clone());
            assert_eq!(request.send().await.unwrap().status(), 401);
        }
    };
    tokio::join!(join_all((0..8).map(forge)), assert_the_owner_is_served(&app));

    let log = app.server.process.stop(Signal::SIGTERM).await.stderr;
    let minutes = began.elapsed().as_secs() as usize / 60 + 1;
    assert!((1..=5 * minutes).contains(&log.matches("refused a LINE webhook").count()), "{log}");
    assert!(app.files_holding("forged words").is_empty());
}

/// Sends all but the last byte, so that the server has to hold what it has taken.
async fn unfinished_body(app: &TestApp, body: &[u8]) -> TcpStream {
    let address = app.server.url.trim_start_matches("http://");
    let mut stream = TcpStream::connect(address).await.unwrap();
    let length = body.len() + 1;
    let head =
        format!("POST /webhook/line HTTP/1.1\r\nHost: a\r\nContent-Length: {length}\r\n\r\n");
    stream.write_all(head.as_bytes()).await.unwrap();
    // A refusal may close the connection.
    stream.write_all(body).await.ok();
    stream
}

#[tokio::test]
async fn more_large_bodies_than_memory_could_hold_do_not_keep_the_owner_out() {
    let app = confined().await;
    let body = vec![b' '; (2 << 20) - 1];

    let streams = join_all((0..200).map(|_| unfinished_body(&app, &body))).await;
    assert_the_owner_is_served(&app).await;

    let statuses = join_all(streams.into_iter().map(async |mut stream| {
        let mut status = [0; 12];
        stream.write_all(b" ").await.ok();
        stream.read_exact(&mut status).await.ok();
        status
    }));
    assert!(statuses.await.contains(b"HTTP/1.1 503"));
    let large = batch(&[]) + &" ".repeat(1 << 20);
    assert_eq!(app.post_signed(&large).await, 200, "the room is given back");
}

//! Scaling to zero. The tests play the host, which starts the binary for a request and lets it
//! exit, and the wakers.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use crate::{
    notion::import,
    support::{
        app::{TestApp, files_task},
        http::client,
        line::{Fault, PUSH},
        line_events::{OWNER, batch, sign},
        model::Step,
        notion::FakeNotion,
        process::{Mishu, Server},
        qstash::FakeQStash,
        wait::{until, until_some},
    },
};

const TOKEN: &str = "admin-token-for-tests";
const IDLE: &str = "MISHU_IDLE_EXIT_SECONDS";
const NO_WAKER: &str = "staying up: a reminder waits";

/// An installation whose server has not been asked for yet.
async fn stopped(script: Vec<Step>, adjust: impl FnOnce(&mut Mishu)) -> TestApp {
    let mut app = TestApp::spawn(script).await;
    app.server.process.stop(Signal::SIGKILL).await;
    adjust(app.mishu.set(IDLE, "1").set("MISHU_ADMIN_TOKEN", TOKEN));
    app
}

async fn start(app: &mut TestApp) {
    app.server = app.mishu.serve().await;
}

async fn until_asleep(app: &mut TestApp) {
    let output = app.server.process.finish().await;
    assert_eq!(output.code, Some(0), "{}", output.stderr);
}

async fn until_logged(app: &TestApp, words: &str) {
    until(words, || app.server.process.stderr().contains(words)).await;
}

async fn remind_in(app: &TestApp, seconds: i64) -> DateTime<Utc> {
    let due = Utc::now().trunc_subsecs(0) + TimeDelta::seconds(seconds);
    let task = json!({"type": "task", "content": "繳電費", "due": due.to_rfc3339()});
    import(&app.mishu, &[task]).await;
    due
}

/// Too near for [`remind_in`], whose import may take longer than that.
async fn remind_soon(app: &mut TestApp) -> DateTime<Utc> {
    let due = Utc::now().trunc_subsecs(0) + TimeDelta::seconds(5);
    app.mishu.set("MISHU_QUICK", "true").remind_at(due, "繳電費").await;
    due
}

async fn tick(server: &Server, token: &str) -> u16 {
    let request = client().post(format!("{}/tick", server.url)).bearer_auth(token);
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn the_port_is_open_while_the_database_has_yet_to_answer() {
    let database = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
    let mut mishu = Mishu::new();
    let url = format!("postgres://mishu@{}/mishu", database.local_addr().unwrap());
    mishu.set("MISHU_DATABASE_URL", url).set("PORT", address.port().to_string());

    let _process = mishu.spawn(&["serve"]);
    let _unanswered = database.accept().await.unwrap();

    TcpStream::connect(address).await.unwrap();
}

#[tokio::test]
async fn a_tick_needs_the_token_which_is_made_once_unless_it_is_set() {
    let mut app = TestApp::spawn([]).await;
    let made = app.mishu.run(&["token"]).await.stdout.trim().to_owned();
    let bare = client().post(format!("{}/tick", app.server.url)).send().await.unwrap();
    assert_eq!(bare.status(), 401);
    for wrong in ["", TOKEN, &format!("{made}x")] {
        assert_eq!(tick(&app.server, wrong).await, 401);
    }

    let before = app.restart(Signal::SIGTERM).await;
    assert!(made.len() > 40 && !(before.stdout + &before.stderr).contains(&made));
    assert_eq!(tick(&app.server, &made).await, 200);

    app.mishu.set("MISHU_ADMIN_TOKEN", TOKEN);
    app.restart(Signal::SIGTERM).await;
    assert_eq!((tick(&app.server, &made).await, tick(&app.server, TOKEN).await), (401, 200));
}

#[tokio::test]
async fn a_tick_is_answered_after_the_due_reminder_and_the_server_then_leaves() {
    let mut app = stopped(vec![], |mishu| _ = mishu.set(IDLE, "3600")).await;
    let due = remind_soon(&mut app).await;
    until("the reminder to be due", || Utc::now() > due).await;
    app.line.fail_next(PUSH, Fault::ServerError);

    start(&mut app).await;
    assert_eq!(tick(&app.server, TOKEN).await, 200);

    app.assert_one_bubble("繳電費");
    until_asleep(&mut app).await;
}

#[tokio::test]
async fn health_checks_strangers_and_stray_requests_do_not_keep_it_awake() {
    let mut app = stopped(vec![], |_| {}).await;
    start(&mut app).await;
    let (url, client) = (app.server.url.clone(), client());

    until_some("the port to close", async || {
        let body = batch(&[&app.line.text("Ustranger", "hello")]);
        let webhook = || client.post(format!("{url}/webhook/line")).body(body.clone());
        webhook().header("X-Line-Signature", sign(&body)).send().await.ok();
        webhook().send().await.ok();
        client.post(format!("{url}/tick")).send().await.ok();
        client.get(format!("{url}/robots.txt")).send().await.ok();
        client.get(format!("{url}/health")).send().await.err()
    })
    .await;

    until_asleep(&mut app).await;
}

#[tokio::test]
async fn with_no_waker_it_stays_up_for_the_reminder() {
    let mut app = stopped(vec![], |_| {}).await;
    let due = remind_soon(&mut app).await;

    start(&mut app).await;
    until_asleep(&mut app).await;

    assert!(Utc::now() >= due);
    app.assert_one_bubble("繳電費");
}

#[tokio::test]
async fn a_heartbeat_counts_once_it_has_been_seen_and_is_remembered() {
    let mut app =
        stopped(vec![], |mishu| _ = mishu.set("MISHU_WAKE__HEARTBEAT_SECONDS", "600")).await;
    remind_in(&app, 7_200).await;
    start(&mut app).await;
    until_logged(&app, NO_WAKER).await;

    assert_eq!(tick(&app.server, TOKEN).await, 200);
    until_asleep(&mut app).await;
    assert_eq!(app.server.process.stderr().matches(NO_WAKER).count(), 1);
    start(&mut app).await;
    until_asleep(&mut app).await;

    remind_in(&app, 1_200).await;
    start(&mut app).await;
    until_logged(&app, NO_WAKER).await;
}

#[tokio::test]
async fn a_call_is_booked_once_and_again_only_when_it_is_spent() {
    let qstash = FakeQStash::start().await;
    qstash.set_down(true);
    let mut app = stopped(vec![], |mishu| qstash.connect(mishu)).await;
    let due = remind_in(&app, 7_200).await;
    start(&mut app).await;
    until_logged(&app, NO_WAKER).await;

    qstash.set_down(false);
    until_asleep(&mut app).await;
    start(&mut app).await;
    until_asleep(&mut app).await;
    let times = || qstash.calls().iter().map(|call| call.not_before).collect::<Vec<_>>();
    assert_eq!(times(), [due.timestamp() - 60]);

    app.mishu.set(IDLE, "3600");
    start(&mut app).await;
    assert_eq!(qstash.calls()[0].make(&app.server.url).await, 200);
    until_asleep(&mut app).await;
    assert_eq!(times(), [due.timestamp() - 60; 2]);
}

/// Takes 80 seconds of waiting, since a nearer reminder would keep the server up.
#[tokio::test]
async fn a_reminder_set_before_the_exit_arrives_on_time_through_qstash() {
    let qstash = FakeQStash::start().await;
    let mut app = stopped(vec![], |mishu| qstash.connect(mishu)).await;
    let due = remind_in(&app, 80).await;
    start(&mut app).await;
    until_asleep(&mut app).await;

    let call = qstash.calls().remove(0);
    until("the time of the call", || Utc::now().timestamp() >= call.not_before).await;
    start(&mut app).await;
    assert_eq!(call.make(&app.server.url).await, 200);
    until_logged(&app, "staying up: a reminder is near").await;
    until_asleep(&mut app).await;

    app.assert_one_bubble("繳電費");
    assert!(app.line.deliveries()[0].at >= due);
    assert_eq!(qstash.calls().len(), 1);
}

#[tokio::test]
async fn a_token_of_another_region_is_named_as_the_cause() {
    let qstash = FakeQStash::start().await;
    let mut app = stopped(vec![], |mishu| qstash.connect_to_other_region(mishu)).await;
    remind_in(&app, 86_400).await;
    start(&mut app).await;
    until_logged(&app, "another region; set QSTASH_URL").await;
}

#[tokio::test]
async fn without_idle_exit_a_call_is_booked_at_once_and_on_sigterm() {
    let qstash = FakeQStash::start().await;
    let mut app = stopped(vec![], |mishu| qstash.connect(mishu.unset(IDLE))).await;
    remind_in(&app, 30 * 86_400).await;
    start(&mut app).await;
    until_logged(&app, "booked a wake-up call").await;

    let due = remind_in(&app, 60).await;
    assert_eq!(app.server.process.stop(Signal::SIGTERM).await.code, Some(0));

    let calls = qstash.calls();
    assert!(matches!(&calls[..], [_, soon] if soon.not_before < due.timestamp()), "{calls:?}");
}

#[tokio::test]
async fn with_notion_it_sleeps_only_with_a_waker_and_after_its_rows_are_sent() {
    let notion = FakeNotion::start().await;
    let mut app =
        stopped(vec![], |mishu| _ = mishu.set("MISHU_WAKE__HEARTBEAT_SECONDS", "600")).await;
    import(&app.mishu, &[json!({"type": "note", "content": "護照"})]).await;
    notion.connect(&mut app.mishu);
    start(&mut app).await;

    until_logged(&app, "staying up: Notion is connected").await;
    assert_eq!(notion.titles(), ["護照"]);

    assert_eq!(tick(&app.server, TOKEN).await, 200);
    until_asleep(&mut app).await;
}

#[tokio::test]
async fn with_notions_webhook_it_sleeps_without_a_waker_and_pulls_on_waking() {
    let notion = FakeNotion::start().await;
    let mut app = stopped(vec![], |it| _ = it.set("MISHU_NOTION__WEBHOOK_TOKEN", "token")).await;
    import(&app.mishu, &[json!({"type": "note", "content": "passport"})]).await;
    notion.connect(app.mishu.set("MISHU_LANGUAGE", "en"));
    start(&mut app).await;
    until_asleep(&mut app).await;

    notion.with(|space| space.edit("passport", &json!({"Content": "passport, top drawer"})));
    start(&mut app).await;
    until_asleep(&mut app).await;

    assert_eq!(app.contents().await, ["passport, top drawer"]);
}

#[tokio::test]
async fn a_request_that_meets_the_exit_is_answered_if_it_was_acknowledged() {
    let mut app = stopped(vec![files_task("買牛奶")], |mishu| _ = mishu.set(IDLE, "2")).await;
    start(&mut app).await;
    let body = batch(&[&app.line.text(OWNER, "買牛奶")]);
    let head = format!(
        "POST /webhook/line HTTP/1.1\r\nHost: mishu\r\nConnection: close\r\n\
         X-Line-Signature: {}\r\nContent-Length: {}\r\n\r\n",
        sign(&body),
        body.len()
    );
    let mut socket = TcpStream::connect(app.server.url.replace("http://", "")).await.unwrap();
    socket.write_all(head.as_bytes()).await.unwrap();

    until_logged(&app, "closing the port").await;
    socket.write_all(body.as_bytes()).await.ok();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).await.ok();
    until_asleep(&mut app).await;

    // On a busy machine the body may come too late, and then it must have been refused.
    if answer.starts_with("HTTP/1.1 200") {
        app.assert_one_bubble("買牛奶");
        assert!(app.server.process.stderr().contains("the port is open again"));
    } else {
        assert_eq!(answer, "");
    }
}

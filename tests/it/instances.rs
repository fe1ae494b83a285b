//! Several processes on one PostgreSQL: instances, and commands beside them.

use std::{cell::RefCell, time::Duration};

use chrono::{TimeDelta, Utc};
use futures_util::future::join_all;
use nix::sys::signal::Signal;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::Value;
use tokio::time::sleep;

use crate::{
    notion::CREATE_ROW,
    support::{
        app::files_task,
        fleet::{Fleet, post},
        line::PUSH,
        line_events::{OWNER, redelivered},
        model::{FakeModel, Gate},
        notion::FakeNotion,
        postgres::{Proxy, Schema},
        process::{Mishu, Server},
        wait::{until, until_some, until_some_slowly},
    },
};

/// Longer than any worker's pause after a failure, and than the first try to listen again.
const A_WHILE: Duration = Duration::from_millis(2_500);

async fn until_listening(server: &Server, times: usize) {
    let count = || server.process.stderr().matches("listening for what other").count();
    until("the server to listen to the database", || count() >= times).await;
}

/// That nothing happens can only be seen by waiting. A worker that polls never gets past this.
async fn until_silent(proxy: &Proxy) {
    until_some("the database to be left alone", async || {
        let before = proxy.activity();
        sleep(A_WHILE).await;
        (proxy.activity() == before).then_some(())
    })
    .await;
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn instances_that_start_together_on_an_empty_database_push_a_reminder_once() {
    let fleet = Fleet::new().await;
    let _servers = fleet.serve(3).await;

    fleet.mishu.remind_at(Utc::now() + TimeDelta::seconds(4), "繳電費").await;
    fleet.schema.until("SELECT EXISTS (SELECT FROM reminders_sent)").await;
    fleet.drain().await;

    assert_eq!(fleet.line.requests(PUSH).len(), 1);
    assert!(fleet.line.texts()[0].contains("繳電費"));
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn instances_give_each_record_one_notion_row() {
    let (mut fleet, notion) = (Fleet::new().await, FakeNotion::start().await);
    notion.connect(&mut fleet.mishu);
    let servers = fleet.serve(3).await;

    let titles: Vec<String> = (0..6).map(|number| format!("parcel{number}")).collect();
    for (title, server) in titles.iter().zip(servers.iter().cycle()) {
        let event = fleet.line.text(OWNER, &format!("todo: {title}"));
        assert_eq!(post(&server.url, &event).await, Some(200));
    }
    fleet.drain().await;
    fleet
        .schema
        .until("SELECT NOT EXISTS (SELECT FROM records WHERE version > notion_version)")
        .await;

    assert_eq!(notion.titles(), titles);
    assert_eq!((notion.count("POST /v1/databases"), notion.count(CREATE_ROW)), (1, 6));
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn outages_refuse_webhooks_and_cost_an_event_none_of_its_attempts() {
    let gates: [Gate; 3] = Default::default();
    let script = gates.iter().map(|gate| files_task("繳電費").behind(gate));
    let model = FakeModel::start(script.chain([files_task("繳電費")])).await;
    let mut fleet = Fleet::new().await;
    model.configure(&mut fleet.mishu);
    let proxy = fleet.proxy().await;
    let server = fleet.mishu.set("MISHU_LEASE_SECONDS", "20").serve().await;

    let event = fleet.line.text(OWNER, "提醒我繳電費");
    assert_eq!(post(&server.url, &event).await, Some(200));
    for (outage, gate) in (1..).zip(&gates) {
        model.until_asked(outage).await;
        proxy.go_down();
        assert_eq!(post(&server.url, &fleet.line.text(OWNER, "refused")).await, Some(503));
        gate.open();
        let failures = || server.process.stderr().matches("the event was interrupted").count();
        until("the turn to meet the outage", || failures() >= outage).await;
        proxy.come_up();
    }
    fleet.drain().await;

    assert_eq!(fleet.mishu.records().await.len(), 1);
    assert_eq!(fleet.line.texts().len(), 1);
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn an_idle_database_is_left_to_sleep_and_listened_to_again_once_used() {
    let (mut fleet, notion) = (Fleet::new().await, FakeNotion::start().await);
    notion.connect(&mut fleet.mishu);
    let proxy = fleet.proxy().await;
    let server = fleet.mishu.serve().await;
    until_listening(&server, 1).await;
    until_silent(&proxy).await;

    // The first loss may be a restart.
    proxy.go_down();
    proxy.come_up();
    until_listening(&server, 2).await;
    until_silent(&proxy).await;

    let before = proxy.activity();
    proxy.go_down();
    until_silent(&proxy).await;
    assert_eq!(proxy.activity(), before);

    proxy.come_up();
    assert_eq!(post(&server.url, &fleet.line.text(OWNER, "todo: milk")).await, Some(200));
    until_listening(&server, 3).await;
    fleet.mishu.remind_at(Utc::now() + TimeDelta::seconds(4), "繳電費").await;
    until("the reminder", || fleet.line.requests(PUSH).len() == 1).await;
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn random_kills_leave_one_record_and_one_answer_each_in_order() {
    run_under_kills(8, 8).await;
}

#[tokio::test]
#[ignore = "slow: run with --ignored and TEST_POSTGRES_URL"]
async fn a_thousand_messages_over_fifty_chats_survive_random_kills() {
    run_under_kills(50, 20).await;
}

async fn run_under_kills(chats: usize, messages_each: usize) {
    let users: Vec<String> = (0..chats).map(|chat| format!("U{chat:032x}")).collect();
    let words =
        |chat: usize| (0..messages_each).map(move |number| format!("parcel{chat}x{number}z"));
    let mut fleet = Fleet::new().await;
    fleet.mishu.set("MISHU_LINE__OWNER", users.join(","));
    let mut servers = fleet.serve(3).await;
    let urls = RefCell::new(Vec::from_iter(servers.iter().map(|server| server.url.clone())));
    let answers = |user: &str| -> Vec<String> {
        let own = fleet.line.deliveries().into_iter().filter(|delivery| delivery.user == user);
        let text = own.flat_map(|delivery| delivery.texts).collect::<Vec<_>>().join(" ");
        text.split_whitespace()
            .filter(|word| word.starts_with("parcel"))
            .map(str::to_owned)
            .collect()
    };

    let talk = async |chat: usize| {
        let (user, mut random) = (&users[chat], StdRng::seed_from_u64(chat as u64));
        for (number, word) in words(chat).enumerate() {
            let event = fleet.line.text(user, &format!("todo: {word}"));
            let mut deliver = async |event: &Value| {
                until_some("a webhook to be acknowledged", async || {
                    let pick = random.random_range(0..urls.borrow().len());
                    let url = urls.borrow()[pick].clone();
                    (post(&url, event).await == Some(200)).then_some(())
                })
                .await;
            };
            deliver(&event).await;
            deliver(&redelivered(&event)).await;
            // Bursts of four keep the lanes full, yet within the life of a reply token.
            if number % 4 == 3 {
                let is_answered = async || (answers(user).len() > number).then_some(());
                until_some_slowly("a burst to be answered", is_answered).await;
            }
        }
    };
    let kill = async {
        let (mut random, total, mut answered) =
            (StdRng::seed_from_u64(5), chats * messages_each, 0);
        loop {
            answered += random.random_range(5..=15 + total / 15);
            if answered >= total * 9 / 10 {
                return;
            }
            until("more answers", || fleet.line.texts().len() >= answered).await;
            let victim = random.random_range(0..servers.len());
            urls.borrow_mut().remove(victim);
            servers.remove(victim).process.stop(Signal::SIGKILL).await;
            let server = fleet.mishu.serve().await;
            urls.borrow_mut().insert(0, server.url.clone());
            servers.insert(0, server);
        }
    };
    tokio::join!(join_all((0..chats).map(&talk)), kill);
    fleet.drain().await;

    let records = fleet.mishu.records().await;
    assert_eq!(records.len(), chats * messages_each);
    for (chat, user) in users.iter().enumerate() {
        let (expected, prefix) = (Vec::from_iter(words(chat)), format!("parcel{chat}x"));
        let contents = records.iter().map(|record| record["content"].as_str().unwrap());
        assert_eq!(Vec::from_iter(contents.filter(|it| it.starts_with(&prefix))), expected);
        assert_eq!(answers(user), expected);
    }
}

#[tokio::test]
#[cfg_attr(not(postgres_tests), ignore = "TEST_POSTGRES_URL is not set")]
async fn doctor_warns_of_a_pooled_address() {
    let direct = Schema::create().await.url;
    let mut pooled = direct.clone();
    // The name is never looked up, since `hostaddr` says where the server is.
    pooled.set_host(Some("ep-mishu-pooler.localhost")).unwrap();
    pooled.query_pairs_mut().append_pair("hostaddr", "127.0.0.1");

    for (url, verdict) in [(direct, "ok    store"), (pooled, "warn  store")] {
        let report = Mishu::new().set("MISHU_DATABASE_URL", url).run(&["doctor"]).await.stdout;
        assert!(report.contains(verdict), "{report}");
    }
}

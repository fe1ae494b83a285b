//! Reminders from the real server, on the real clock.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use chrono_tz::Asia::Taipei;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line::{Fault, PUSH},
    line_events::OWNER,
    wait::until,
};

async fn start() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        mishu.set("MISHU_QUICK", "true");
    })
    .await
}

fn now() -> DateTime<Utc> {
    Utc::now().trunc_subsecs(0)
}

/// The data of the button with this label, wherever it is in the request.
fn button(request: &Value, label: &str) -> Option<String> {
    match request {
        Value::Object(fields) if request["label"] == label => {
            Some(fields["data"].as_str()?.to_owned())
        }
        Value::Object(fields) => fields.values().find_map(|inner| button(inner, label)),
        Value::Array(items) => items.iter().find_map(|inner| button(inner, label)),
        _ => None,
    }
}

#[tokio::test]
async fn a_kill_just_before_or_after_the_push_gives_one_delivery() {
    for fault in [Fault::Hang, Fault::AcceptThenHang] {
        let mut app = start().await;
        app.line.fail_next(PUSH, fault);

        app.mishu.remind_at(now(), "繳電費").await;
        until("the push", || !app.line.requests(PUSH).is_empty()).await;
        app.restart(Signal::SIGKILL).await;
        app.drain().await;

        app.assert_one_bubble("繳電費");
        let [first, second] = &app.line.requests(PUSH)[..] else { panic!("not two tries") };
        assert_eq!(first.body, second.body);
        assert_eq!(
            first.header("x-line-retry-key").unwrap(),
            second.header("x-line-retry-key").unwrap()
        );
    }
}

#[tokio::test]
async fn what_was_missed_comes_once_in_one_push_with_its_time() {
    let mut app = start().await;
    app.server.process.stop(Signal::SIGTERM).await;
    let due = now() - TimeDelta::minutes(10);
    app.mishu.remind_at(due, "繳電費").await;
    app.mishu.remind_at(due, "倒垃圾").await;

    app.server = app.mishu.serve().await;
    app.until_delivered(1).await;
    app.drain().await;
    app.restart(Signal::SIGKILL).await;
    app.drain().await;

    assert_eq!(app.line.requests(PUSH).len(), 1);
    let time = due.with_timezone(&Taipei).format("%H:%M 提醒").to_string();
    for words in ["繳電費", "倒垃圾", &time] {
        app.assert_one_bubble(words);
    }
}

#[tokio::test]
async fn an_import_reminds_of_what_is_to_come_and_of_nothing_old() {
    let app = start().await;
    let task = |content, due: DateTime<Utc>| json!({"type": "task", "content": content, "due": due.to_rfc3339()});
    let mut series = task("old series", now() - TimeDelta::hours(100));
    series["repeat"] = json!("FREQ=DAILY");
    app.mishu.given([task("old", now() - TimeDelta::minutes(1)), series]).await;

    // However slow the machine, one of these is still to come when it has been imported.
    for seconds in [2, 8, 30] {
        let due = now() + TimeDelta::seconds(seconds);
        app.mishu.given([task("new", due)]).await;
        if Utc::now() < due {
            break;
        }
    }
    app.until_delivered(1).await;
    assert!(!app.line.texts().concat().contains("old"));
    assert!(app.line.texts()[0].contains("new"));
}

#[tokio::test]
async fn the_buttons_work_after_a_restart() {
    let mut app = start().await;
    app.mishu.remind_at(now(), "繳電費").await;
    app.until_delivered(1).await;
    app.drain().await;
    let push = app.line.requests(PUSH)[0].json();
    app.restart(Signal::SIGKILL).await;

    let mut picked = app.line.postback(OWNER, &button(&push, "選時間").unwrap());
    picked["postback"]["params"] = json!({"datetime": "2099-03-01T18:30"});
    app.deliver(&[&picked]).await;
    app.drain().await;
    assert_eq!(app.mishu.field("snoozed_until").await, ["2099-03-01T18:30:00+08:00"]);

    app.deliver(&[&app.line.postback(OWNER, &button(&push, "完成").unwrap())]).await;
    app.drain().await;
    assert_eq!(app.mishu.field("status").await, ["done"]);
    app.until_sql("SELECT count(*) = 0 FROM reminders").await;
}

#[tokio::test]
async fn a_held_reminder_goes_with_its_record() {
    let app = start().await;
    app.line.spend_quota();
    app.mishu.remind_at(now(), "繳電費").await;
    app.until_sql("SELECT count(*) > 0 FROM outbox WHERE standing = 1 AND purpose = 1").await;

    app.mishu.ask("刪除 繳電費").await;
    app.send(OWNER, "午餐 120").await;
    app.drain().await;

    let seen = app.line.texts().concat();
    assert!(seen.contains("午餐") && !seen.contains("繳電費"), "{seen}");
}

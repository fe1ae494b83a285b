//! The words that set a lead, answer a reminder and switch the brief.

use chrono::{DateTime, TimeDelta, Utc};
use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::TestApp, desk::with_model, line_events::OWNER, model::calls, process::Mishu,
};

/// A server with the quick rules off, which has just sent one reminder of these tasks.
pub async fn reminded_of(tasks: &[&str]) -> TestApp {
    let mut app = TestApp::spawn([]).await;
    app.server.process.stop(Signal::SIGTERM).await;
    let due = Utc::now() - TimeDelta::minutes(20);
    app.mishu.set("MISHU_QUICK", "true");
    for task in tasks {
        app.mishu.remind_at(due, task).await;
    }
    app.server = app.mishu.set("MISHU_QUICK", "false").serve().await;
    app.until_delivered(1).await;
    app.drain().await;
    app
}

pub async fn answer(app: &TestApp, text: &str) -> String {
    app.send(OWNER, text).await;
    app.drain().await;
    app.line.texts().pop().unwrap()
}

#[tokio::test]
async fn a_lead_is_filed_and_amended_without_a_model() {
    let mishu = Mishu::new();
    assert!(mishu.say("明日15時に歯医者、30分前に教えて").await.contains("14:30"));
    assert!(mishu.say("15分前に教えて").await.contains("14:45"));
    assert_eq!(mishu.field("content").await, ["歯医者"]);
    assert_eq!(mishu.field("due").await, ["2027-02-24T15:00:00+08:00"]);
    assert!(mishu.say("每天早上七點給我摘要").await.contains("07:00"));
    assert_eq!(mishu.records().await.len(), 1);
}

#[tokio::test]
async fn a_lead_survives_whatever_the_model_does_with_it() {
    let files =
        |when| calls("create_record", json!({"type": "event", "content": "開會", "when": when}));
    let script = ["明天三點", "明天三點 提前10分鐘", "2027-02-24T14:50"].map(files);
    let (mishu, model) = with_model(script).await;
    for _ in 0..3 {
        let reply = mishu.say("明天三點開會，提前10分鐘提醒我").await;
        let receipt = Vec::from_iter(reply.lines().filter(|line| !line.contains("撞期")));
        assert_eq!(receipt, ["📅 2/24（三）15:00 開會", "14:50 提醒你"]);
    }
    let id = mishu.field("id").await.pop().unwrap();
    model.then(calls("update_record", json!({"id": id, "when": "提前一小時"})));
    assert_eq!(mishu.say("提前一小時提醒我").await, "✏️ 開會\n14:00 提醒你");
    model.then(calls("update_record", json!({"id": id, "remind": "30m"})));
    assert_eq!(mishu.say("提醒再晚一些").await, "✏️ 開會\n14:30 提醒你");
}

#[tokio::test]
async fn a_model_cannot_file_the_brief_as_a_task() {
    let (mishu, _model) = with_model([
        calls("create_record", json!({"type": "task", "content": "摘要", "when": "每天早上八點"})),
        calls("set_preference", json!({"brief": "08:00"})),
    ])
    .await;
    assert!(mishu.say("每天早上八點給我摘要").await.starts_with("☀️"));
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn a_reminder_is_snoozed_and_finished_by_typing_after_a_restart() {
    let mut app = reminded_of(&["繳電費"]).await;
    let (due, reminder) = (app.mishu.field("due").await, app.line.message_ids().remove(0));
    app.restart(Signal::SIGKILL).await;

    assert!(answer(&app, "選時間").await.contains("30分鐘後"));
    assert!(answer(&app, "2小時後").await.starts_with("💤"));
    answer(&app, "延後半小時").await;
    let until = app.mishu.field("snoozed_until").await.remove(0);
    let until: DateTime<Utc> = until.as_str().unwrap().parse().unwrap();
    assert!((25..=30).contains(&(until - Utc::now()).num_minutes()));
    app.deliver(&[&app.line.quote(OWNER, "明天", &reminder)]).await;
    app.drain().await;
    assert!(app.line.texts().pop().unwrap().starts_with("💤"));
    assert!(answer(&app, "好了").await.starts_with("✅"));
    assert_eq!(app.mishu.field("due").await, due);
}

#[tokio::test]
async fn of_several_a_snooze_takes_all_and_done_asks_which() {
    let app = reminded_of(&["繳電費", "寄包裹", "買牛奶"]).await;
    assert_eq!(answer(&app, "晚點").await.matches("💤").count(), 3);
    assert!(answer(&app, "2 完成").await.starts_with("✅"));
    assert!(answer(&app, "好了").await.starts_with("要標成完成的是哪一筆"));
    assert!(answer(&app, "1").await.starts_with("✅"));
    let statuses = app.mishu.field("status").await;
    assert_eq!(statuses.iter().filter(|status| **status == "done").count(), 2);
}

//! Backups, and the erasing of chat text.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line_events::{OWNER, message_id, redelivered},
    model::says,
    process::Mishu,
    wait::until,
};

const SECRET: &str = "what do you make of zebrafinch";

fn unsend(app: &TestApp, message: &Value) -> Value {
    app.line.event(OWNER, "unsend", json!({ "messageId": message_id(message) }))
}

#[tokio::test]
async fn a_backup_beside_the_server_is_private_and_can_be_restored() {
    let (app, restored) = (TestApp::spawn([]).await, Mishu::new());
    app.mishu.given([json!({"type": "note", "content": "door code"})]).await;

    let output = app.mishu.run(&["backup", "copy.db"]).await;

    assert_eq!(output.code, Some(0), "{output:?}");
    let copy = app.mishu.folder().join("copy.db");
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(app.mishu.run(&["backup", "copy.db"]).await.stderr.contains("--force"));
    let live = app.mishu.database_path();
    let refused = app.mishu.run(&["backup", "--force", live.to_str().unwrap()]).await;
    assert!(refused.stderr.contains("live store"));
    std::fs::copy(copy, restored.database_path()).unwrap();
    assert_eq!(restored.json_lines(&["search", "--json", "door"]).await, app.mishu.records().await);
}

#[tokio::test]
async fn an_unsent_message_leaves_the_disk_in_whichever_order_it_comes() {
    let app = TestApp::spawn([says("A fine bird.")]).await;
    let handled = app.send(OWNER, SECRET).await;
    app.drain().await;
    assert!(!app.files_holding(SECRET).is_empty());
    let late = app.line.text(OWNER, SECRET);

    app.deliver(&[&unsend(&app, &handled), &unsend(&app, &late)]).await;
    app.deliver(&[&late]).await;

    app.drain().await;
    app.until_sql("SELECT count(*) = 2 FROM unsent WHERE scrubbed = 1").await;
    until("the text to be gone", || app.files_holding(SECRET).is_empty()).await;
    app.assert_one_bubble("A fine bird.");
}

#[tokio::test]
async fn old_text_expires_and_its_event_is_still_known() {
    let app = TestApp::spawn([says("A fine bird.")]).await;
    let event = app.send(OWNER, SECRET).await;
    app.drain().await;
    app.execute(
        "UPDATE turns SET text_since = 1, for_page = '{}'; UPDATE inbox SET received_at = 1",
    )
    .await;

    assert_eq!(app.mishu.turns().await[0]["text"], "");

    app.until_sql("SELECT count(*) = 0 FROM inbox WHERE body LIKE '%zebrafinch%'").await;
    app.until_sql("SELECT count(for_page) = 0 FROM turns").await;
    app.deliver(&[&redelivered(&event)]).await;
    app.drain().await;
    app.assert_one_bubble("A fine bird.");
}

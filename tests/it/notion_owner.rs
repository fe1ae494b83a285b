//! What the owner sees of Notion: its troubles, its webhook, `mishu sync`, links and reminders.

use chrono::{TimeDelta, Utc};
use hmac::{Hmac, KeyInit, Mac};
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sha2::Sha256;

use crate::{
    notion::import,
    support::{
        app::{TestApp, files_task},
        http::client,
        line_events::OWNER,
        notion::{FakeNotion, Fault},
        process::{Mishu, Server},
        wait::until,
    },
};

const BAD_TOKEN: Fault = Fault::Status(401, "unauthorized");

fn task(content: &str) -> Value {
    json!({"type": "task", "content": content})
}

fn connect(notion: &FakeNotion, mishu: &mut Mishu) {
    notion.connect(mishu.set("MISHU_LANGUAGE", "en").set("MISHU_NOTION__PULL_SECONDS", "3600"));
}

async fn mirrored(records: &[Value]) -> (FakeNotion, Mishu) {
    let (notion, mut mishu) = (FakeNotion::start().await, Mishu::new());
    import(&mishu, records).await;
    connect(&notion, &mut mishu);
    assert_eq!(sync(&mishu).await["to_notion"]["created"], records.len());
    (notion, mishu)
}

async fn on_line() -> (FakeNotion, TestApp) {
    let notion = FakeNotion::start().await;
    let app = TestApp::spawn_with([], |mishu| connect(&notion, mishu)).await;
    (notion, app)
}

async fn sync(mishu: &Mishu) -> Value {
    mishu.json_lines(&["sync", "--json"]).await.remove(0)
}

async fn reply(mishu: &Mishu, text: &str) -> String {
    mishu.ask(text).await["reply"].as_str().unwrap().to_owned()
}

async fn post(server: &Server, body: &str, key: &str) -> u16 {
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).unwrap().chain_update(body);
    let hex: Vec<_> = mac.finalize().into_bytes().iter().map(|it| format!("{it:02x}")).collect();
    let request = client().post(format!("{}/webhook/notion", server.url));
    let request = request.header("X-Notion-Signature", format!("sha256={}", hex.concat()));
    request.body(body.to_owned()).send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_lost_token_is_told_once_across_a_restart_and_so_is_the_recovery() {
    let (notion, mut app) = on_line().await;
    notion.set_outage(Some(BAD_TOKEN));
    import(&app.mishu, &[task("rent")]).await;
    app.until_delivered(1).await;
    app.drain().await;

    app.restart(Signal::SIGTERM).await;
    until("a failure", || app.server.process.stderr().contains("NOTION_TOKEN")).await;
    notion.set_outage(None);
    app.until_delivered(2).await;
    app.drain().await;

    let texts = app.line.texts();
    assert!(texts[0].contains("NOTION_TOKEN") && texts[1].contains("caught up"), "{texts:?}");
    assert_eq!((texts.len(), notion.titles()), (2, vec!["rent".to_owned()]));
}

#[tokio::test]
async fn an_outage_is_told_only_once_it_has_lasted() {
    let (notion, mishu) = mirrored(&[task("rent")]).await;
    notion.set_outage(Some(Fault::Html(502)));
    import(&mishu, &[task("gas")]).await;
    assert!(!reply(&mishu, "help").await.contains("out of reach"));

    let long_ago = sqlx::query("UPDATE notion_mirror SET failing_since = 0");
    long_ago.execute(&mut mishu.database().await).await.unwrap();
    let output = mishu.run(&["sync"]).await;
    assert_eq!(output.code, Some(1));
    assert!(output.stdout.contains("out of reach"), "{}", output.stdout);
    assert!(!reply(&mishu, "help").await.contains("out of reach"));
}

#[tokio::test]
async fn lesser_news_goes_with_the_next_reply_in_one_bubble() {
    let notion = FakeNotion::start().await;
    let app = TestApp::spawn_with([files_task("milk")], |mishu| connect(&notion, mishu)).await;
    app.execute(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 40)
         INSERT INTO notion_news (news, is_urgent)
         SELECT json_object('parked', json_object('content', 'row ' || i, 'why', '400')), 0 FROM n",
    )
    .await;
    app.send(OWNER, "remind me about milk").await;
    app.drain().await;

    let deliveries = app.line.deliveries();
    assert!(deliveries.len() == 1 && deliveries[0].reply_token.is_some());
    let texts = app.line.texts();
    assert!(texts.len() == 2 && texts[0].contains("35 more"), "{texts:?}");
}

#[tokio::test]
async fn sync_needs_notion_and_works_beside_a_server() {
    let output = Mishu::new().run(&["sync"]).await;
    assert!(output.code == Some(1) && output.stderr.contains("NOTION_TOKEN"));

    let (notion, mishu) = mirrored(&[task("rent")]).await;
    let _server = mishu.serve().await;
    sync(&mishu).await;
    notion.with(|space| space.edit("rent", &json!({"Content": "rent, June"})));
    assert_eq!(sync(&mishu).await["finished"], true);
    assert_eq!(mishu.records().await[0]["content"], "rent, June");
    assert_eq!(notion.titles().len(), 1);
}

#[tokio::test]
async fn a_search_shows_the_body_the_link_and_what_was_deleted_there() {
    let (notion, mishu) = mirrored(&[task("router"), task("dentist")]).await;
    notion.with(|space| {
        space.write_body("router", "The passphrase is tangerine.");
        space.trash("dentist");
    });
    assert_eq!(sync(&mishu).await["from_notion"]["removed"], 1);

    assert!(reply(&mishu, "search passphrase").await.contains("tangerine"));
    for asking in ["search dentist", "delete dentist"] {
        assert!(reply(&mishu, asking).await.starts_with("Deleted in Notion"), "{asking}");
    }
    let hit = mishu.json_lines(&["search", "--json", "router"]).await.remove(0);
    assert!(hit["url"].as_str().unwrap().starts_with("https://www.notion.so/"));
}

#[tokio::test]
async fn only_a_signed_hint_is_taken_and_an_offered_token_is_only_shown() {
    let (notion, mut mishu) = mirrored(&[task("rent")]).await;
    let (offer, hint) = (r#"{"verification_token":"secret_new"}"#, r#"{"type":"page.created"}"#);
    let mut server = mishu.serve().await;
    assert_eq!(post(&server, offer, "secret_new").await, 200);
    assert_eq!(post(&server, hint, "secret_new").await, 401);
    let output = server.process.stop(Signal::SIGTERM).await;
    assert!(output.stdout.contains("secret_new") && !output.stderr.contains("secret_new"));

    let server = mishu.set("MISHU_NOTION__WEBHOOK_TOKEN", "test-token").serve().await;
    sync(&mishu).await;
    assert_eq!(post(&server, offer, "secret_new").await, 401);
    let pulls = notion.count("POST /v1/data_sources");
    assert_eq!(post(&server, hint, "test-token").await, 200);
    until("a pull", || notion.count("POST /v1/data_sources") > pulls).await;
}

#[tokio::test]
async fn a_trashed_row_does_not_remind_and_a_hanging_notion_holds_no_reminder() {
    let (notion, app) = on_line().await;
    let due_in = |content: &str, seconds| {
        let due = (Utc::now() + TimeDelta::seconds(seconds)).to_rfc3339();
        json!({"type": "task", "content": content, "due": due})
    };
    import(&app.mishu, &[due_in("trashed", 27), due_in("kept", 30)]).await;
    notion.until_rows(2).await;
    notion.with(|space| space.trash("trashed"));
    app.until_sql("SELECT count(*) = 1 FROM records WHERE deleted <> 0").await;
    notion.set_outage(Some(Fault::Hang));

    app.until_delivered(1).await;
    app.assert_one_bubble("kept");
    assert!(!app.line.texts()[0].contains("late"));
}

//! The calendar feed and the iCalendar export. `.ci/calendar` reads both with another parser.

use reqwest::Response;
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    http::client,
    line_events::OWNER,
    model::says,
    process::{Mishu, Server},
};

const PUBLIC_URL: &str = "https://mishu.example";

fn path_in(text: &str) -> String {
    let link = text.lines().find_map(|line| line.strip_prefix(PUBLIC_URL));
    link.unwrap_or_else(|| panic!("no link in {text:?}")).to_owned()
}

async fn get(server: &Server, path: &str) -> Response {
    client().get(format!("{}{path}", server.url)).send().await.unwrap()
}

async fn serving() -> (Mishu, Server) {
    let mut mishu = Mishu::new();
    mishu.set("MISHU_PUBLIC_URL", PUBLIC_URL);
    let server = mishu.serve().await;
    (mishu, server)
}

async fn link(mishu: &Mishu, arguments: &[&str]) -> String {
    path_in(&mishu.run(arguments).await.stdout)
}

fn event(id: &str, due: &str) -> Value {
    json!({ "id": id, "type": "event", "content": id, "due": due })
}

#[tokio::test]
async fn a_link_works_from_when_it_is_asked_for_until_it_is_renewed_or_revoked() {
    let (mishu, server) = serving().await;
    for token in ["0".repeat(32), "short".to_owned(), "%00".to_owned()] {
        assert_eq!(get(&server, &format!("/calendar/{token}.ics")).await.status(), 404);
    }

    let first = link(&mishu, &["calendar"]).await;
    assert_eq!(link(&mishu, &["calendar"]).await, first);
    let empty = get(&server, &first).await;
    assert_eq!(empty.headers()["content-type"], "text/calendar; charset=utf-8");
    assert!(empty.text().await.unwrap().ends_with("END:VTIMEZONE\r\nEND:VCALENDAR\r\n"));

    let second = link(&mishu, &["calendar", "--renew"]).await;
    assert_eq!(get(&server, &first).await.status(), 404);
    assert_eq!(get(&server, &second).await.status(), 200);
    assert_eq!(mishu.run(&["calendar", "--renew", "--revoke"]).await.code, Some(2));
    assert_eq!(mishu.run(&["calendar", "--revoke"]).await.code, Some(0));
    assert_eq!(get(&server, &second).await.status(), 404);
}

#[tokio::test]
async fn an_edit_keeps_the_uid_and_changes_the_sequence_and_the_etag() {
    let (mishu, server) = serving().await;
    mishu.say("明天下午三點跟宥辰視訊").await;
    let uid = format!("UID:{}@mishu", mishu.field("id").await[0].as_str().unwrap());
    let url = format!("{}{}", server.url, link(&mishu, &["calendar"]).await);
    let head = client().head(&url).send().await.unwrap();
    assert_eq!(head.status(), 200);
    let ask_again = || client().get(&url).header("if-none-match", &head.headers()["etag"]).send();
    assert_eq!(ask_again().await.unwrap().status(), 304);

    mishu.say("改成四點").await;

    let feed = ask_again().await.unwrap().text().await.unwrap();
    for line in [uid.as_str(), "SEQUENCE:1", "DTSTART:20270224T080000Z"] {
        assert!(feed.lines().any(|found| found == line), "{line} in {feed}");
    }
    assert!(!feed.contains("VALARM"));
    assert!(mishu.run(&["export", "--format", "ics"]).await.stdout.contains("TRIGGER:"));
}

#[tokio::test]
async fn a_long_run_of_finished_tasks_does_not_end_the_feed() {
    let (mishu, server) = serving().await;
    let done = json!({ "type": "task", "content": "Old", "status": "done", "due": "2020-01-01" });
    mishu.given(vec![done; 120].into_iter().chain([event("last", "2027-03-01")])).await;

    let feed = get(&server, &link(&mishu, &["calendar"]).await).await.text().await.unwrap();

    assert_eq!(feed.matches("BEGIN:VEVENT").count(), 1);
    assert!(feed.contains("DTSTART;VALUE=DATE:20270301\r\nDTEND;VALUE=DATE:20270302\r\n"));
}

#[tokio::test]
async fn the_owner_manages_the_link_in_the_chat_and_no_model_or_log_sees_it() {
    let app = TestApp::spawn_with([says("Hello.")], |mishu| {
        mishu.set("MISHU_PUBLIC_URL", PUBLIC_URL).set("MISHU_LOG", "debug");
    })
    .await;
    let say = async |text| {
        app.send(OWNER, text).await;
        app.drain().await;
        app.line.texts().pop().unwrap()
    };

    let first = path_in(&say("行事曆連結").await);
    assert_eq!(get(&app.server, &first).await.status(), 200);
    let second = path_in(&say("カレンダーのリンクをリセット").await);
    assert_eq!(get(&app.server, &first).await.status(), 404);
    assert_eq!(get(&app.server, &second).await.status(), 200);
    say("how are you?").await;
    assert!(say("stop calendar link").await.contains("is off"));
    assert_eq!(get(&app.server, &second).await.status(), 404);

    let requests = app.model.requests();
    assert_eq!(requests.len(), 1);
    let turns = json!(app.mishu.turns().await);
    let seen = format!("{}{turns}{}", requests[0], app.server.process.stderr());
    assert!(seen.contains("行事曆連結") && !seen.contains(&first) && !seen.contains(&second));
}

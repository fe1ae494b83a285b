//! Files that are sent in the chat or to the page, and the page's downloads.

use serde_json::{Value, json};

use crate::support::{app::TestApp, http::client, line::REPLY, line_events::OWNER, process::Mishu};

async fn secretary() -> TestApp {
    TestApp::spawn_with([], |mishu| {
        _ = mishu.set("MISHU_LANGUAGE", "en").set("MISHU_QUICK", "true")
    })
    .await
}

/// The reply's text, and the data of its first button.
async fn answer(app: &TestApp, event: Value) -> (String, String) {
    app.deliver(&[&event]).await;
    app.drain().await;
    let message = app.line.requests(REPLY).pop().unwrap().json()["messages"][0].clone();
    let data = message["quickReply"]["items"][0]["action"]["data"].as_str().unwrap_or_default();
    (message["text"].as_str().unwrap().to_owned(), data.to_owned())
}

fn file(app: &TestApp, text: &str) -> Value {
    let message = json!({"type": "file", "fileName": "card.csv", "fileSize": text.len()});
    app.line.media(OWNER, message, text.as_bytes().to_vec())
}

#[tokio::test]
async fn a_table_is_previewed_imported_with_one_tap_and_taken_back_with_one() {
    let app = secretary().await;
    app.mishu
        .given([json!({"type": "expense", "content": "咖啡", "amount": 85, "due": "2027-01-05"})])
        .await;
    let rows = String::from_iter((1..=150).map(|it| format!("2027-01-06,lunch {it},100\n")));
    let table = format!("date,item,amount\n2027-01-05,CAFE,85\n{rows}");

    let (preview, import) = answer(&app, file(&app, &table)).await;
    assert!(preview.contains("Out $15,085") && preview.contains("adds 150"), "{preview}");
    assert_eq!(app.mishu.records().await.len(), 1);

    let (receipt, undo) = answer(&app, app.line.postback(OWNER, &import)).await;
    assert!(receipt.contains("Imported: 150") && receipt.contains("$15,000"), "{receipt}");
    assert!(answer(&app, app.line.postback(OWNER, &import)).await.0.contains("nothing new"));
    let imported = app.mishu.records().await;
    assert_eq!((imported.len(), &imported[1]["category"]), (151, &json!("food")));

    answer(&app, app.line.postback(OWNER, &undo)).await;
    assert_eq!(app.contents().await, ["咖啡"]);

    answer(&app, file(&app, &table)).await;
    answer(&app, app.line.text(OWNER, "import all")).await;
    let ids = app.mishu.field("id").await;
    assert!(ids.len() == 152 && imported.iter().all(|it| ids.contains(&it["id"])));
}

#[tokio::test]
async fn a_table_that_would_be_misread_is_kept_as_a_file_with_the_cause() {
    let app = secretary().await;
    let (reply, _) = answer(&app, file(&app, "date,item,amount\n1/15,tea,120\n")).await;
    assert!(reply.contains("imported nothing") && reply.contains("its year"), "{reply}");
    assert_eq!(app.contents().await, ["File card.csv"]);
}

#[tokio::test]
async fn the_page_takes_a_file_and_gives_an_export_and_a_backup() {
    let app = secretary().await;
    let token = app.mishu.run(&["token"]).await.stdout;
    let url = |path: &str| format!("{}/page/{path}", app.server.url);
    let upload = || {
        client()
            .post(url("files?id=a1&name=mine.csv"))
            .body("date,item,amount\n2027-01-05,tea,120\n")
    };
    assert_eq!(upload().send().await.unwrap().status(), 401);
    assert_eq!(upload().bearer_auth(token.trim()).send().await.unwrap().status(), 200);
    let tap = client().post(url("messages")).json(&json!({"id": "a2", "button": "import:page-a1"}));
    assert_eq!(tap.bearer_auth(token.trim()).send().await.unwrap().status(), 200);
    app.drain().await;
    assert_eq!(app.contents().await, ["tea"]);

    let (from_export, from_backup) = (Mishu::new(), Mishu::new());
    for (path, target) in
        [("export", from_export.folder().join("in.csv")), ("backup", from_backup.database_path())]
    {
        assert_eq!(client().get(url(path)).send().await.unwrap().status(), 401);
        let response = client().get(url(path)).bearer_auth(token.trim()).send().await.unwrap();
        std::fs::write(target, response.bytes().await.unwrap()).unwrap();
    }
    from_export.run(&["import", "in.csv"]).await;
    for copy in [from_export, from_backup] {
        assert_eq!(copy.records().await, app.mishu.records().await);
    }
}

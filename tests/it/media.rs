//! Files: what engines are shown, what is kept, and what is said when something cannot be done.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    http::{FakeServer, Response},
    line_content::jpeg,
    line_events::{OWNER, message_id},
    model::{FakeModel, Step, Wire, calls, fails, hangs, says},
    model_anthropic::Anthropic,
    model_gemini::Gemini,
    model_openai::OpenAi,
    notion::{FakeNotion, Fault},
    process::Mishu,
    wait::until,
};

fn in_english(mishu: &mut Mishu) {
    mishu.set("MISHU_LANGUAGE", "en");
}

fn expense(shop: &str) -> Step {
    calls("create_record", json!({"type": "expense", "content": shop, "amount": 5}))
}

fn photo(app: &TestApp, index: u32, total: u32) -> Value {
    let set = json!({"id": "S", "index": index, "total": total});
    app.line.media(
        OWNER,
        json!({"type": "image", "imageSet": set}),
        jpeg(&format!("photo {index}")),
    )
}

fn file(app: &TestApp, name: &str, bytes: Vec<u8>) -> Value {
    app.line.media(OWNER, json!({"type": "file", "fileName": name, "fileSize": 1}), bytes)
}

async fn answer(app: &TestApp, event: &Value) -> String {
    app.deliver(&[event]).await;
    app.drain().await;
    app.line.texts().pop().unwrap()
}

#[tokio::test]
async fn every_engine_is_shown_a_pdf_in_its_own_format() {
    for wire in [&Anthropic as &dyn Wire, &Gemini, &OpenAi] {
        let poster = calls(
            "create_record",
            json!({"type": "event", "content": "Concert", "when": "2099-03-04T19:30"}),
        );
        let model = FakeModel::speaking(wire, [poster]).await;
        let app = TestApp::spawn_with([], |mishu| model.configure(mishu)).await;

        answer(&app, &file(&app, "poster.pdf", b"%PDF-1.7 ".to_vec())).await;

        assert_eq!(app.mishu.field("due").await, ["2099-03-04T19:30:00+08:00"]);
        let request = model.requests()[0].to_string();
        assert!(request.contains("application/pdf") && request.contains("JVBERi0xLjcg"));
    }
}

#[tokio::test]
async fn which_one_can_be_answered_after_a_voice_note() {
    let model = FakeModel::speaking(&Gemini, [says("delete: dentist")]).await;
    let app = TestApp::spawn_with([], |mishu| {
        model.configure(mishu);
        mishu.set("MISHU_QUICK", "true");
    })
    .await;
    let visits = ["dentist for Ann", "dentist for Bo"];
    app.mishu.given(visits.map(|content| json!({"type": "task", "content": content}))).await;

    let question = answer(&app, &file(&app, "memo.m4a", b"sound".to_vec())).await;
    let receipt = answer(&app, &app.line.text(OWNER, "2")).await;

    let second = visits.into_iter().find(|it| question.contains(&format!("2. ☐ {it}"))).unwrap();
    assert_eq!(receipt, format!("🗑️ Deleted: ☐ {second}"));
    assert_eq!(app.contents().await.len(), 1);
}

#[tokio::test]
async fn gemini_hears_a_recording_that_was_sent_as_a_file() {
    let model = FakeModel::speaking(
        &Gemini,
        [says("会議の資料を印刷する"), crate::support::app::files_task("資料を印刷")],
    )
    .await;
    let app = TestApp::spawn_with([], |mishu| model.configure(mishu)).await;

    let reply = answer(&app, &file(&app, "memo.m4a", b"sound".to_vec())).await;

    assert_eq!(reply, "🎙️ 会議の資料を印刷する\n☐ 資料を印刷");
    assert_eq!(
        model.requests()[0]["contents"][0]["parts"][0]["inlineData"]["mimeType"],
        "audio/m4a"
    );
}

#[tokio::test]
async fn a_missing_photo_is_named_and_filed_when_it_comes() {
    let script = [
        expense("one").and_calls("create_record", json!({"type": "note", "content": "three"})),
        expense("two"),
    ];
    let app = TestApp::spawn_with(script, in_english).await;
    app.deliver(&[&photo(&app, 3, 3)]).await;

    assert!(answer(&app, &photo(&app, 1, 3)).await.contains("Missing from the set: photo 2"));
    assert!(!answer(&app, &photo(&app, 2, 3)).await.contains("Missing"));

    assert_eq!(app.contents().await, ["one", "three", "two"]);
}

#[tokio::test]
async fn a_set_that_was_cut_short_is_not_filed_again() {
    let mut app = TestApp::spawn_with([expense("one"), hangs()], in_english).await;
    app.deliver(&[&photo(&app, 2, 2), &photo(&app, 1, 2)]).await;
    app.model.until_asked(2).await;

    app.restart(Signal::SIGKILL).await;
    app.drain().await;

    assert_eq!(app.contents().await, ["one"]);
    app.assert_one_bubble("cut short");
    assert_eq!(app.mishu.run(&["files", "out"]).await.stdout.lines().count(), 2);
}

#[tokio::test]
async fn what_nobody_can_see_or_hear_is_kept_and_an_unsend_erases_it() {
    let app = TestApp::spawn_with([fails(400)], |mishu| {
        in_english(mishu.set("MISHU_TRANSCRIBE", "none"))
    })
    .await;
    let picture = app.line.media(OWNER, json!({ "type": "image" }), jpeg("zebrafinch"));

    assert!(answer(&app, &picture).await.contains("I could not read it"));
    assert!(
        answer(&app, &app.line.media(OWNER, json!({ "type": "audio" }), vec![1]))
            .await
            .contains("No model that can hear")
    );
    assert!(
        answer(&app, &file(&app, "plan.xlsx", vec![1])).await.contains("cannot read this kind")
    );

    assert_eq!(app.contents().await, ["Photo", "Voice note", "File plan.xlsx"]);
    assert_eq!(app.mishu.run(&["files", "out"]).await.stdout.lines().count(), 3);
    app.deliver(&[&app.line.event(OWNER, "unsend", json!({ "messageId": message_id(&picture) }))])
        .await;
    until("the photo to be gone", || app.files_holding("zebrafinch").is_empty()).await;
}

#[tokio::test]
async fn a_file_that_is_too_large_gone_or_elsewhere_is_refused_by_name() {
    let app = TestApp::spawn_with([], in_english).await;
    let elsewhere =
        FakeServer::start(|_| -> Response { panic!("the event's address was followed") }).await;
    let provider = json!({"type": "external", "originalContentUrl": elsewhere.url});

    for (event, words) in [
        (
            file(&app, "big.pdf", vec![0; (20 << 20) + 1]),
            "big.pdf: not saved, since it is over 20 MiB",
        ),
        (app.line.message(OWNER, json!({ "type": "image" })), "could not download"),
        (
            app.line.message(OWNER, json!({"type": "image", "contentProvider": provider})),
            "another site",
        ),
    ] {
        assert!(answer(&app, &event).await.contains(words), "{words}");
    }

    assert!(app.contents().await.is_empty());
}

#[tokio::test]
async fn each_original_reaches_its_own_row_once_within_notions_limit() {
    let notion = FakeNotion::start().await;
    notion.fail_once("PATCH /v1/blocks", Fault::SaveThenDrop);
    let app = TestApp::spawn_with([expense("one"), expense("two")], |mishu| {
        notion.connect(mishu.set("MISHU_LANGUAGE", "en"))
    })
    .await;
    app.deliver(&[&photo(&app, 2, 2), &photo(&app, 1, 2)]).await;
    assert!(answer(&app, &file(&app, "big.zip", vec![0; (5 << 20) + 1])).await.contains("5 MiB"));

    app.until_sql("SELECT count(*) = 3 FROM attachments WHERE notion_due IS NULL").await;

    let expected =
        [("File big.zip", None), ("one", Some(jpeg("photo 1"))), ("two", Some(jpeg("photo 2")))];
    let attached =
        crate::support::notion_pair::sorted(notion.with(|workspace| workspace.attached()));
    assert_eq!(attached, expected.map(|(title, bytes)| (title.to_owned(), bytes)));
}

//! Who may speak to the secretary: the owner, by settings or by pairing, and nobody else.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    app::{TestApp, files_task},
    line::{PUSH, REPLY},
    line_events::{OWNER, STRANGER, redelivered},
    wait::until_some,
};

async fn unpaired() -> TestApp {
    TestApp::spawn_with([], |mishu| _ = mishu.unset("MISHU_LINE__OWNER")).await
}

async fn new_code(app: &TestApp) -> String {
    let output = app.mishu.run(&["pair"]).await;
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    assert_eq!(output.stdout.split_whitespace().count(), 1, "{}", output.stdout);
    output.stdout.trim().to_owned()
}

fn code_in(text: &str) -> Option<String> {
    let code = regex::Regex::new(r"(?m) ([0-9A-Z]{4}-[0-9A-Z]{4})$").unwrap();
    code.captures(text).map(|found| found[1].to_owned())
}

async fn assert_is_served(app: &TestApp, user: &str) {
    app.model.then(files_task("Buy milk"));
    app.send(user, "Remind me to buy milk").await;
    app.drain().await;
    let deliveries = app.line.deliveries();
    let receipt = deliveries.iter().find(|delivery| delivery.texts[0].contains("Buy milk"));
    assert_eq!(receipt.unwrap().user, user);
}

async fn assert_is_a_stranger(app: &TestApp, user: &str) {
    let asked = app.model.requests().len();
    app.send(user, "words of a stranger").await;
    app.drain().await;
    assert_eq!(app.model.requests().len(), asked);
    assert!(app.files_holding("words of a stranger").is_empty());
}

#[tokio::test]
async fn a_stranger_gets_one_fixed_line_and_leaves_no_words_behind() {
    let mut app = TestApp::spawn([]).await;

    assert_is_a_stranger(&app, STRANGER).await;
    assert_is_a_stranger(&app, STRANGER).await;
    app.deliver(&[&app.line.event(STRANGER, "postback", json!({ "data": "their data" }))]).await;
    // A stranger's line bypasses the outbox, but a clean stop waits for it.
    app.restart(Signal::SIGTERM).await;

    app.assert_one_bubble("這是私人祕書");
    assert!(app.files_holding("their data").is_empty());
    assert!(app.contents().await.is_empty());
    // The same search does find what the owner wrote.
    assert_is_served(&app, OWNER).await;
    assert!(!app.files_holding("Remind me to buy milk").is_empty());
}

#[tokio::test]
async fn a_stranger_is_never_pushed_to() {
    let mut app = TestApp::spawn([]).await;
    let event = app.line.text(STRANGER, "hello");
    app.line.expire_reply_tokens();

    app.deliver(&[&event]).await;
    app.restart(Signal::SIGTERM).await;
    app.drain().await;

    assert_eq!(app.line.requests(REPLY).len(), 1);
    assert!(app.line.requests(PUSH).is_empty());
}

#[tokio::test]
async fn the_code_printed_at_start_up_pairs_for_good() {
    let mut app = unpaired().await;
    let printed = async || code_in(&app.server.process.stdout());
    let code = until_some("a pairing code", printed).await;

    app.send(OWNER, &code).await;
    app.drain().await;
    assert_eq!(app.line.texts().len(), 1);
    let first_run = app.restart(Signal::SIGTERM).await;
    assert_is_served(&app, OWNER).await;
    let second_run = app.server.process.stop(Signal::SIGTERM).await;

    assert!(!first_run.stderr.contains(&code));
    assert_eq!(code_in(&second_run.stdout), None);
}

#[tokio::test]
async fn a_code_from_the_pair_command_works_once() {
    let app = unpaired().await;
    assert_is_a_stranger(&app, OWNER).await;
    let code = new_code(&app).await;

    app.send(OWNER, &format!(" {} ", code.to_lowercase())).await;
    app.send(STRANGER, &code).await;
    app.drain().await;

    assert_is_a_stranger(&app, STRANGER).await;
    assert_is_served(&app, OWNER).await;
    assert_eq!(app.contents().await, ["Buy milk"]);
}

#[tokio::test]
async fn a_message_in_the_same_batch_as_the_code_is_already_the_owners() {
    let app = unpaired().await;
    app.model.then(files_task("Buy milk"));
    let code = app.line.text(OWNER, &new_code(&app).await);

    app.deliver(&[&code, &app.line.text(OWNER, "Remind me to buy milk")]).await;
    app.drain().await;

    assert_eq!(app.contents().await, ["Buy milk"]);
}

#[tokio::test]
async fn a_redelivered_code_is_neither_answered_again_nor_filed() {
    let app = unpaired().await;
    let event = app.send(OWNER, &new_code(&app).await).await;
    app.drain().await;

    app.deliver(&[&redelivered(&event)]).await;
    app.drain().await;

    assert_eq!(app.line.texts().len(), 1);
    assert!(app.model.requests().is_empty());
    assert!(app.contents().await.is_empty());
    assert_is_served(&app, OWNER).await;
}

#[tokio::test]
async fn a_new_code_moves_the_notebook_to_another_account() {
    let app = unpaired().await;

    app.send(STRANGER, &new_code(&app).await).await;
    app.send(OWNER, &new_code(&app).await).await;

    assert_is_a_stranger(&app, STRANGER).await;
    assert_is_served(&app, OWNER).await;
}

#[tokio::test]
async fn no_code_unseats_an_owner_who_is_named_in_the_settings() {
    let mut app = unpaired().await;
    let code = new_code(&app).await;
    app.mishu.set("MISHU_LINE__OWNER", OWNER);
    app.restart(Signal::SIGTERM).await;

    app.send(STRANGER, &code).await;

    assert_is_a_stranger(&app, STRANGER).await;
    assert_is_served(&app, OWNER).await;
}

#[tokio::test]
async fn an_expired_code_pairs_nobody() {
    let app = unpaired().await;
    let code = new_code(&app).await;
    app.execute("UPDATE pairing_codes SET expires_at = 0").await;

    app.send(OWNER, &code).await;

    assert_is_a_stranger(&app, OWNER).await;
}

#[tokio::test]
async fn five_wrong_guesses_lock_out_the_guesser_and_nobody_else() {
    let app = unpaired().await;
    let code = new_code(&app).await;
    let wrong = "AAAA-AAAA";

    for _ in 0..5 {
        app.send(STRANGER, wrong).await;
    }
    app.send(STRANGER, &code).await;
    assert_is_a_stranger(&app, STRANGER).await;

    for _ in 0..4 {
        app.send(OWNER, wrong).await;
    }
    app.send(OWNER, &code).await;
    assert_is_served(&app, OWNER).await;
}

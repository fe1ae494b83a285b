//! The page's routes, and the examples that greet a new user.

use nix::sys::signal::Signal;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::support::{
    app::{TestApp, files_task},
    http::client,
    line_events::OWNER,
    process::{Mishu, Server},
    wait::until_some,
};

const TOKEN: &str = "admin-token-for-tests";

pub async fn printed_link(server: &Server) -> String {
    until_some("the page's link", async || {
        let stdout = server.process.stdout();
        stdout.split_whitespace().find(|word| word.contains("/?key=")).map(str::to_owned)
    })
    .await
}

fn get(server: &Server, path: &str) -> RequestBuilder {
    client().get(format!("{}{path}", server.url))
}

fn post(server: &Server, message: &Value) -> RequestBuilder {
    client().post(format!("{}/page/messages", server.url)).json(message)
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn answered_turns(server: &Server) -> Vec<Value> {
    until_some("the page's answers", async || {
        let response = get(server, "/page/conversation").bearer_auth(TOKEN).send().await.unwrap();
        let seen: Value = response.json().await.unwrap();
        seen["turns"].as_array().filter(|_| seen["waiting"] == json!([])).cloned()
    })
    .await
}

#[tokio::test]
async fn only_the_token_or_the_printed_link_opens_the_page() {
    let mut mishu = Mishu::new();
    let mut server = mishu.set("MISHU_ADMIN_TOKEN", TOKEN).serve().await;
    for path in ["/", "/?key=", "/?key=wrong", "/page/conversation", "/page/checklist"] {
        assert_eq!(status(get(&server, path)).await, 401, "{path}");
    }
    let locked = get(&server, "/").send().await.unwrap().text().await.unwrap();
    assert!(locked.contains("mishu token") && !locked.contains("{{"), "{locked}");
    assert_eq!(status(get(&server, "/").bearer_auth(TOKEN)).await, 200);

    let opened = client().get(printed_link(&server).await).send().await.unwrap();
    assert_eq!(opened.headers()["cache-control"], "no-store");
    let (cookie, flags) = opened.headers()["set-cookie"].to_str().unwrap().split_once(';').unwrap();
    assert!(flags.contains("HttpOnly; SameSite=Strict"));
    let message = json!({ "id": "a", "text": "help" });
    assert_eq!(status(post(&server, &message).header("cookie", cookie)).await, 401);
    let own = post(&server, &message).header("cookie", cookie).header("Mishu-Page", "1");
    assert_eq!(status(own).await, 200);
    assert_eq!(
        status(get(&server, "/").header("cookie", cookie.replacen('=', "=1", 1))).await,
        401
    );

    let output = server.process.stop(Signal::SIGTERM).await;
    assert!(!output.stderr.contains("key=") && !(output.stdout + &output.stderr).contains(TOKEN));
    let mut server = mishu.serve().await;
    assert_eq!(status(get(&server, "/").header("cookie", cookie)).await, 200);
    server.process.stop(Signal::SIGTERM).await;
    let server = mishu.set("MISHU_ADMIN_TOKEN", "another").serve().await;
    assert_eq!(status(get(&server, "/").header("cookie", cookie)).await, 401);
}

#[tokio::test]
async fn a_resent_message_is_filed_once_and_line_hears_nothing_of_it() {
    let script = [files_task("Buy milk")];
    let app = TestApp::spawn_with(script, |mishu| _ = mishu.set("MISHU_ADMIN_TOKEN", TOKEN)).await;
    let send = |message: Value| status(post(&app.server, &message).bearer_auth(TOKEN));
    let message = json!({ "id": "a", "text": "Buy milk" });

    assert_eq!(tokio::join!(send(message.clone()), send(message.clone())), (200, 200));
    answered_turns(&app.server).await;
    assert_eq!(send(message).await, 200);
    assert_eq!(send(json!({ "id": "a b", "text": "x" })).await, 400);
    assert_eq!(send(json!({ "id": "b" })).await, 400);
    app.drain().await;

    let turns = answered_turns(&app.server).await;
    assert_eq!((turns.len(), &turns[0]["tools"]), (1, &json!(["create_record"])));
    assert_eq!(app.contents().await, ["Buy milk"]);
    assert!(app.line.texts().is_empty());
}

#[tokio::test]
async fn a_page_that_keeps_reading_does_not_keep_the_server_up() {
    let mut mishu = Mishu::new();
    mishu.set("MISHU_ADMIN_TOKEN", TOKEN).set("MISHU_IDLE_EXIT_SECONDS", "1");
    let mut server = mishu.serve().await;

    let read = async || get(&server, "/page/conversation").bearer_auth(TOKEN).send().await.err();
    until_some("the port to close", read).await;

    assert_eq!(server.process.finish().await.code, Some(0));
}

#[tokio::test]
async fn a_new_friend_is_greeted_with_the_examples() {
    let app = TestApp::spawn([]).await;
    let mut follow = app.line.text(OWNER, "");
    follow.as_object_mut().unwrap().remove("message");
    follow["type"] = json!("follow");

    app.deliver(&[&follow]).await;
    app.drain().await;

    app.assert_one_bubble(&Mishu::new().say("說明").await);
}

//! The first day: each row of the page's checklist as its service works and then refuses, the
//! webhook's registration, and the first choice of a time zone.

use serde_json::Value;

use crate::support::{
    app::TestApp,
    http::client,
    line::Fault,
    line_events::{OWNER, batch},
    model::{fails, says},
    notion::{self, FakeNotion},
    process::{Mishu, Server},
    wait::{until, until_some},
};

const TOKEN: &str = "admin-token-for-tests";

async fn finding(server: &Server, subject: &str) -> String {
    let request = client().get(format!("{}/page/checklist", server.url)).bearer_auth(TOKEN);
    let list: Value = request.send().await.unwrap().json().await.unwrap();
    let row = list["checks"].as_array().unwrap().iter().find(|row| row["subject"] == subject);
    row.unwrap()["finding"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn lines_row_follows_its_token_its_secret_and_its_silence() {
    let app = TestApp::spawn_with([], |mishu| _ = mishu.set("MISHU_ADMIN_TOKEN", TOKEN)).await;
    assert_eq!(finding(&app.server, "line").await, "ok");

    let missigned = client().post(format!("{}/webhook/line", app.server.url));
    missigned.header("x-line-signature", "b3RoZXI=").body(batch(&[])).send().await.unwrap();
    assert_eq!(finding(&app.server, "line").await, "wrong_secret");
    app.deliver(&[]).await;
    assert_eq!(finding(&app.server, "line").await, "ok");

    app.line.fail_next("/v2/bot/info", Fault::Hang);
    assert_eq!(finding(&app.server, "line").await, "slow");
    app.line.revoke_access_tokens();
    assert_eq!(finding(&app.server, "line").await, "failing");
}

#[tokio::test]
async fn a_model_that_keeps_rejecting_reaches_the_owner_and_its_row() {
    let rejects = || fails(400);
    let script = [says("Hello."), rejects(), rejects(), rejects(), says("Hello.")];
    let app = TestApp::spawn_with(script, |mishu| _ = mishu.set("MISHU_ADMIN_TOKEN", TOKEN)).await;

    let mut findings = Vec::new();
    for _ in 0..5 {
        app.send(OWNER, "what is the capital of Peru?").await;
        app.drain().await;
        findings.push(finding(&app.server, "model").await);
    }

    assert_eq!(findings, ["ok", "ok", "ok", "failing", "ok"]);
    assert!(app.line.texts()[3].contains("keeps refusing"), "{:?}", app.line.texts());
}

#[tokio::test]
async fn notions_row_does_not_wait_for_the_next_pull() {
    let (mut mishu, notion) = (Mishu::new(), FakeNotion::start().await);
    notion.connect(mishu.set("MISHU_ADMIN_TOKEN", TOKEN));
    mishu.set("MISHU_NOTION__PULL_SECONDS", "3600").ask("todo: call Ann").await;
    let server = mishu.serve().await;
    let becomes = async |wanted: &str| {
        until_some(wanted, async || (finding(&server, "notion").await == wanted).then_some(()))
            .await
    };
    becomes("ok").await;

    notion.set_outage(Some(notion::Fault::Status(401, "unauthorized")));
    becomes("failing").await;
    notion.heal();
    becomes("ok").await;
}

#[tokio::test]
async fn a_server_registers_the_webhook_that_setup_could_not() {
    let mut app = TestApp::spawn_with([], |mishu| _ = mishu.unset("MISHU_MODEL")).await;
    app.mishu.set("MISHU_PUBLIC_URL", "https://mishu.example");
    app.line.account(|account| (account.lacks_dns, account.has_chat_on) = (true, true));
    let setup = app.mishu.run(&["setup", "--yes"]).await;
    assert!(setup.stdout.contains("no DNS record") && setup.code == Some(0), "{}", setup.stdout);

    app.line.account(|account| account.lacks_dns = false);
    app.restart(nix::sys::signal::Signal::SIGTERM).await;

    let address = Some("https://mishu.example/webhook/line".to_owned());
    until("the address", || app.line.account(|account| account.webhook == address)).await;
    assert!(app.mishu.run(&["doctor"]).await.stdout.contains("warn  line_chat_mode"));
}

#[tokio::test]
async fn doctor_and_setup_speak_the_users_language_but_json_does_not() {
    let mut mishu = Mishu::new();
    assert!(mishu.set("LANG", "ja_JP.UTF-8").run(&["doctor"]).await.stdout.contains("未設定"));
    mishu.set("MISHU_LANGUAGE", "zh-TW");

    assert!(mishu.run(&["doctor"]).await.stdout.contains("還沒設定 LINE"));
    assert!(mishu.run(&["setup", "--yes"]).await.stdout.contains("已存到 .env"));
    assert!(mishu.run(&["doctor", "--json"]).await.stdout.contains("LINE is not set up"));
}

#[tokio::test]
async fn the_first_real_zone_keeps_the_wall_clock_and_a_later_one_the_instant() {
    let mut mishu = Mishu::new();
    mishu.unset("MISHU_TIMEZONE").set("TZ", "UTC");
    let now = "2027-03-10T02:00:00Z";
    for text in [
        "remind me to call Ann at 15:00",
        "remind me to stretch in 2 hours",
        "timezone Asia/Taipei",
    ] {
        mishu.ask_at(now, text).await;
    }
    assert_eq!(
        mishu.field("due").await,
        ["2027-03-10T15:00:00+08:00", "2027-03-10T12:00:00+08:00"]
    );

    mishu.ask_at(now, "timezone Asia/Tokyo").await;
    assert_eq!(mishu.field("due").await[0], "2027-03-10T16:00:00+09:00");
}

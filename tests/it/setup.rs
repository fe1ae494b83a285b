//! `setup` and `doctor`.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};

use crate::support::{
    app::{TestApp, files_task},
    line::{ACCESS_TOKEN, CHANNEL_ID, CHANNEL_SECRET, FakeLine},
    line_events::OWNER,
    model::{FakeModel, calls, fails, says},
    model_anthropic::Anthropic,
    model_gemini::Gemini,
    notion::FakeNotion,
    notion_pair::Pair,
    process::Mishu,
};

fn beside(line: &FakeLine) -> Mishu {
    let mut mishu = Mishu::new();
    mishu.set("MISHU_LINE__BASE_URL", line.url()).set("MISHU_LINE__DATA_URL", line.data_url());
    mishu
}

fn env_file(mishu: &Mishu) -> String {
    fs::read_to_string(mishu.folder().join(".env")).unwrap()
}

/// The report, and the names of the checks that failed.
async fn doctor(mishu: &Mishu) -> (Value, Vec<String>) {
    let output = mishu.run(&["doctor", "--json"]).await;
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap().iter();
    let failed: Vec<&Value> = checks.filter(|check| check["status"] == "fail").collect();
    assert!(failed.iter().all(|check| check["fix"].is_string()), "{report}");
    assert_eq!(output.code, Some(i32::from(!failed.is_empty())), "{output:?}");
    let names = failed.iter().map(|check| check["name"].as_str().unwrap().to_owned()).collect();
    (report, names)
}

#[tokio::test]
async fn a_wrong_secret_is_asked_again_and_the_end_of_input_loses_nothing() {
    let line = FakeLine::start().await;
    let mut mishu = beside(&line);
    mishu.unset("MISHU_TIMEZONE");
    let before = "# mine\nOTHER='two\nlines'\nMISHU_TIMEZONE=UTC # home\n";
    fs::write(mishu.folder().join(".env"), before).unwrap();

    let input = format!(
        "Mars\nAsia/Tokyo\n{CHANNEL_SECRET}\n\n{CHANNEL_ID}\nwrong-secret\n\n{CHANNEL_SECRET}\n"
    );
    let output = mishu.run_with_input(&["setup"], &input).await;

    let shown = format!("{output:?}");
    assert_eq!(output.code, Some(0), "{shown}");
    assert!(shown.contains("LINE_CHANNEL_SECRET again") && shown.contains("Nobody is paired"));
    assert!(!shown.contains(CHANNEL_SECRET) && !shown.contains("wrong-secret"), "{shown}");
    let saved = env_file(&mishu);
    assert!(saved.starts_with(&before.replace("UTC", "Asia/Tokyo")), "{saved}");
    assert!(saved.contains(&format!("LINE_CHANNEL_SECRET={CHANNEL_SECRET}\n")), "{saved}");
    let mode = fs::metadata(mishu.folder().join(".env")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[tokio::test]
async fn setup_without_prompts_connects_everything_once() {
    let (line, notion) = (FakeLine::start().await, FakeNotion::start().await);
    notion.excuse_haste();
    let mut mishu = beside(&line);
    notion.connect(&mut mishu);
    mishu.set("LINE_CHANNEL_ID", CHANNEL_ID).set("LINE_CHANNEL_SECRET", CHANNEL_SECRET);
    mishu.set("MISHU_LINE__OWNER", OWNER).set("MISHU_PUBLIC_URL", "https://mishu.example");
    assert_eq!(doctor(&mishu).await.1, ["line_webhook"]);
    assert_eq!(notion.with(|space| space.databases.len()), 0);

    let output = mishu.run(&["setup", "--yes"]).await;
    assert_eq!(output.code, Some(0), "{output:?}");
    assert!(output.stdout.contains("→ 日期 (date)") && output.stdout.contains("fly secrets"));
    assert!(matches!(&line.texts()[..], [only] if only.starts_with("⏰ 測試提醒")));
    let saved = env_file(&mishu);
    assert_eq!(mishu.run(&["setup"]).await.code, Some(0));

    assert_eq!(env_file(&mishu), saved);
    assert_eq!(notion.with(|space| space.databases.len()), 1);
    line.account(|account| {
        assert_eq!(account.webhook.as_deref(), Some("https://mishu.example/webhook/line"));
        assert_eq!(Vec::from_iter(account.menus.keys()), Vec::from_iter(&account.default_menu));
    });
    assert_eq!(doctor(&mishu).await.1, ["line_webhook"]);
    line.account(|account| account.uses_webhook = true);
    line.spend_quota();
    assert_eq!(doctor(&mishu).await.1, ["line_quota"]);
    assert_eq!(line.violations(), [""; 0]);
}

#[tokio::test]
async fn the_menu_follows_the_language_and_needs_no_model() {
    let (line, model) = (FakeLine::start().await, FakeModel::start([]).await);
    for language in ["zh-TW", "ja", "en"] {
        let mut mishu = beside(&line);
        mishu.set("LINE_CHANNEL_ID", CHANNEL_ID).set("LINE_CHANNEL_SECRET", CHANNEL_SECRET);
        mishu.set("MISHU_LANGUAGE", language).set("MISHU_QUICK", "true");
        let output = mishu.run(&["setup", "--no-input"]).await;
        let menus = line.account(|account| Vec::from_iter(account.menus.values().cloned()));
        assert!(matches!(&menus[..], [only] if only["name"].as_str().unwrap().ends_with(language)));

        let example = output.stdout.trim().rsplit(": ").next().unwrap();
        assert_eq!(mishu.ask(example).await["tools"], json!(["create_record"]), "{example}");
        model.configure(&mut mishu);
        for area in menus[0]["areas"].as_array().unwrap() {
            let words = area["action"]["text"].as_str().unwrap();
            assert_eq!(mishu.ask(words).await["exit"], "quick_rule", "{words}");
        }
    }
}

#[tokio::test]
async fn saved_values_read_back_exactly_and_local_ones_stay_off_fly() {
    for (token, quote) in [("a'b\"c$HOME\\", ""), ("a#b$c\"d", "\""), ("plain+/=", "")] {
        let mut mishu = Mishu::new();
        mishu.set("MISHU_ADMIN_TOKEN", token).set("GEMINI_API_KEY", "another-programs-key");
        assert_eq!(mishu.run(&["setup"]).await.code, Some(0));
        mishu.unset("MISHU_ADMIN_TOKEN");

        let expected = format!(
            "MISHU_ADMIN_TOKEN={quote}{token}{quote}\nMISHU_QUICK=false\nMISHU_TIMEZONE=Asia/Taipei\n"
        );
        assert_eq!(mishu.run(&["setup", "--fly-secrets"]).await.stdout, expected);
        assert!(!env_file(&mishu).contains("GEMINI"));
    }
}

#[tokio::test]
async fn doctor_goes_on_past_broken_settings_and_a_broken_store() {
    assert_eq!(doctor(&Mishu::bare()).await.1, [""; 0]);

    let line = FakeLine::start().await;
    line.revoke_access_tokens();
    let mut mishu = beside(&line);
    mishu.set("LINE_CHANNEL_ACCESS_TOKEN", ACCESS_TOKEN).set("LINE_CHANNEL_SECRET", CHANNEL_SECRET);
    fs::write(mishu.set("MISHU_TIMEZON", "x").database_path(), "not a database").unwrap();

    let (report, failed) = doctor(&mishu).await;
    assert_eq!(failed, ["settings", "store", "line_token"]);
    assert!(!report.to_string().contains(ACCESS_TOKEN));
    assert_eq!(mishu.run(&["setup"]).await.code, Some(1));
    assert!(!env_file(&mishu).contains(ACCESS_TOKEN));
}

#[tokio::test]
async fn an_engine_passes_only_by_calling_a_tool_which_files_nothing() {
    let script = [files_task("x"), says("Hello."), fails(401), calls("query_records", json!({}))];
    let model = FakeModel::start(script).await;
    let mut mishu = Mishu::new();
    model.configure(&mut mishu);
    for failures in [0, 1, 1, 0] {
        assert_eq!(doctor(&mishu).await.1.len(), failures);
    }
    assert!(mishu.records().await.is_empty());
}

#[tokio::test]
async fn retrying_a_parked_message_that_had_written_doubles_nothing() {
    let app = TestApp::spawn([files_task("milk")]).await;
    app.send(OWNER, "milk").await;
    app.drain().await;
    app.execute("UPDATE inbox SET state = 'parked', attempts = 4").await;
    let mut mishu = Mishu::bare();
    mishu.set("MISHU_DATABASE_URL", format!("sqlite://{}", app.mishu.database_path().display()));
    assert_eq!(doctor(&mishu).await.1, ["parked"]);

    assert_eq!(mishu.run(&["doctor", "--retry"]).await.code, Some(0));
    app.until_delivered(2).await;
    assert_eq!(app.contents().await, ["milk"]);
}

#[tokio::test]
async fn a_working_engine_does_not_hide_a_dead_fallback() {
    let working = FakeModel::speaking(&Anthropic, [calls("query_records", json!({}))]).await;
    let dead = FakeModel::speaking(&Gemini, [fails(401)]).await;
    let mut mishu = Mishu::new();
    working.configure(&mut mishu);
    dead.configure(&mut mishu);
    mishu.set("MISHU_MODEL", "anthropic,gemini/lite");
    assert_eq!(doctor(&mishu).await.1, ["model gemini/lite"]);
}

#[tokio::test]
async fn retrying_a_parked_row_makes_no_second_one() {
    let mut pair = Pair::mirrored(&["a"]).await;
    pair.mishu.unset("MISHU_MODEL");
    pair.notion.excuse_haste();
    let park = sqlx::query("UPDATE notion_rows SET parked = 1, parked_why = 'HTTP 400'");
    park.execute(&mut pair.mishu.database().await).await.unwrap();
    assert_eq!(doctor(&pair.mishu).await.1, ["parked"]);

    let output = pair.mishu.run(&["doctor", "--retry"]).await;
    assert_eq!(output.code, Some(0), "{output:?}");
    assert_eq!(pair.notion.titles(), ["a"]);
}

#[tokio::test]
async fn half_a_credential_fails_and_a_misplaced_key_is_not_shown() {
    let (mut mishu, key) = (Mishu::bare(), "sk-0123456789abcdefghijklmnop");
    mishu.set("LINE_CHANNEL_ID", "1234").set("MISHU_MODEL", key);

    let (report, failed) = doctor(&mishu).await;

    assert!(failed.contains(&"line_token".to_owned()), "{report}");
    assert!(!report.to_string().contains(key));
}

#[tokio::test]
async fn a_model_on_this_machine_is_not_handed_to_fly() {
    let mut mishu = Mishu::bare();
    mishu.set("MISHU_MODEL", "openai/qwen").set("MISHU_OPENAI__BASE_URL", "http://127.0.0.1:1/v1");

    let output = mishu.run(&["setup", "--fly-secrets"]).await;

    assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
    assert!(output.stderr.contains("MISHU_OPENAI__BASE_URL"));
}

#[tokio::test]
async fn a_dismissed_message_is_no_longer_parked() {
    let app = TestApp::spawn([files_task("milk")]).await;
    app.send(OWNER, "milk").await;
    app.drain().await;
    app.execute("UPDATE inbox SET state = 'parked'").await;
    let mut mishu = Mishu::bare();
    mishu.set("MISHU_DATABASE_URL", format!("sqlite://{}", app.mishu.database_path().display()));

    assert_eq!(mishu.run(&["doctor", "--dismiss"]).await.code, Some(0));

    app.until_sql("SELECT state = 'done' FROM inbox").await;
}

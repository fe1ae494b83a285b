//! `mishu eval`.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::files_task,
    model::{FakeModel, hangs},
    notion::FakeNotion,
    process::Mishu,
};

/// Expects one task that holds `word`.
fn case(id: &str, lang: &str, word: &str) -> Value {
    json!({
        "id": id, "lang": lang, "tier": "model", "tz": "Europe/Oslo",
        "now": "2031-03-04T09:00:00+01:00", "say": ["the kettle is due for a descaling"],
        "expect": { "records": [{ "type": "task", "content_has": [word] }] },
    })
}

fn with_cases(model: &FakeModel, cases: &[Value]) -> Mishu {
    let mut mishu = Mishu::new();
    model.configure(&mut mishu);
    let lines: Vec<String> = cases.iter().map(Value::to_string).collect();
    fs::write(mishu.folder().join("cases.jsonl"), lines.join("\n")).unwrap();
    mishu
}

#[tokio::test]
async fn each_case_has_its_own_store_and_clock_and_leaves_nothing_behind() {
    let model = FakeModel::start([files_task("Descale"), files_task("Descale")]).await;
    let notion = FakeNotion::start().await;
    let mut mishu = with_cases(&model, &[case("a", "en", "descale"), case("b", "ja", "boil")]);
    notion.connect(&mut mishu);
    let folder = mishu.folder().display().to_string();
    mishu.set("TMPDIR", folder);

    let output = mishu.run(&["eval", "cases.jsonl"]).await;

    assert_eq!(output.code, Some(0), "{output:?}");
    let printed = output.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(printed.starts_with("FAIL b"), "{printed}");
    assert!(printed.contains(r#"missing record {"type":"task","content_has":["boil"]}"#));
    assert_eq!(printed.matches("unexpected record").count(), 1);
    assert!(printed.contains("passed 1/2 (50.0%) ja 0/1 (0.0%) en 1/1 (100.0%) model 1/2"));
    assert!(printed.contains("model calls 2"));
    let prompt = model.requests()[0].to_string();
    assert!(prompt.contains("2031-03-04T09:00:00+01:00"), "{prompt}");
    assert_eq!(notion.count(""), 0);
    assert_eq!(fs::read_dir(mishu.folder()).unwrap().count(), 1);
}

#[tokio::test]
async fn flags_choose_the_cases_and_json_gives_each_result() {
    let model = FakeModel::start([files_task("Descale")]).await;
    let mishu = with_cases(&model, &[case("a", "en", "descale"), case("b", "ja", "boil")]);

    let report =
        mishu.json_lines(&["eval", "--json", "--lang", "en", "cases.jsonl"]).await.remove(0);

    assert_eq!(report["by_lang"], json!({ "en": { "cases": 1, "passed": 1, "pass_rate": 1.0 } }));
    let result = &report["results"][0];
    assert_eq!([&result["records"], &result["model_calls"]], [1, 1]);
    assert!(report["tokens"]["output"].as_u64().unwrap() > 0);
    let none = mishu.run(&["eval", "--tier", "plain", "cases.jsonl"]).await;
    assert!(none.code == Some(1) && none.stderr.contains("--tier"), "{none:?}");
    assert_eq!(mishu.run(&["eval", "--lang", "fr", "cases.jsonl"]).await.code, Some(2));
}

#[tokio::test]
async fn a_faulty_file_is_refused_with_its_line_and_cause_before_any_case_runs() {
    let model = FakeModel::start([]).await;
    for (field, value, cause) in [
        ("id", json!("a"), "taken by line 1"),
        ("tz", json!("Oslo time"), "Oslo time"),
        ("now", json!("noon"), "now: \"noon\""),
        ("say", json!([]), "no message"),
        ("given", json!([{ "type": "chore", "content": "x" }]), "given record 1: type \"chore\""),
        ("expect", json!({ "records": [{ "due": "soon" }] }), "expected record 1: \"soon\""),
        ("expect", json!({ "records": [], "reply_hass": [] }), "reply_hass"),
    ] {
        let mut faulty = case("b", "en", "x");
        faulty[field] = value;
        let mishu = with_cases(&model, &[case("a", "en", "x"), faulty]);

        let output = mishu.run(&["eval", "cases.jsonl"]).await;

        assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
        assert!(output.stderr.contains("line 2: ") && output.stderr.contains(cause), "{output:?}");
    }
}

#[tokio::test]
async fn an_interrupted_run_reports_the_cases_that_it_finished() {
    let model = FakeModel::start([files_task("Descale"), hangs()]).await;
    let mishu = with_cases(&model, &["a", "b", "c"].map(|id| case(id, "en", "descale")));
    let mut process = mishu.spawn(&["eval", "--json", "cases.jsonl"]);
    model.until_asked(2).await;

    let output = process.stop(Signal::SIGINT).await;

    assert_eq!(output.code, Some(0));
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!([&report["cases"], &report["passed"], &report["not_run"]], [1, 1, 2]);
}

#[tokio::test]
async fn the_quick_rules_pass_every_plain_case_that_ships() {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/conversations/cases.jsonl");

    let output = Mishu::bare().run(&["eval", "--tier", "plain", cases]).await;

    assert_eq!(output.code, Some(0), "{}", output.stderr);
    assert!(output.stdout.starts_with("passed"), "{}", output.stdout);
    assert!(output.stdout.contains("model calls  0"));
}

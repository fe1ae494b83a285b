//! `mishu eval`.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{
    app::files_task,
    model::{FakeModel, calls, hangs, says},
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

fn write_notebook(mishu: &Mishu, text: &str) {
    let folder = mishu.folder().join("notebooks");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("flat.jsonl"), text).unwrap();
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
    assert!(printed.contains("passed 1/2 (50.0%) model calls 2"), "{printed}");
    assert!(printed.contains("right missed wrong all 2 1 50.0% 0 0.0% 1 50.0% ja 1 0 0.0%"));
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

    let counts =
        json!({ "cases": 1, "passed": 1, "pass_rate": 1.0, "right": 1, "missed": 0, "wrong": 0 });
    assert_eq!(report["by_lang"], json!({ "en": counts }));
    let result = &report["results"][0];
    assert_eq!([&result["records"], &result["model_calls"]], [1, 1]);
    assert!(report["tokens"]["output"].as_u64().unwrap() > 0);
    let none = mishu.run(&["eval", "--tier", "plain", "cases.jsonl"]).await;
    assert!(none.code == Some(1) && none.stderr.contains("--tier"), "{none:?}");
    assert_eq!(mishu.run(&["eval", "--lang", "fr", "cases.jsonl"]).await.code, Some(2));
}

#[tokio::test]
async fn failures_are_missed_or_wrong_and_are_counted_by_kind() {
    let note = calls("create_record", json!({ "type": "note", "content": "Descale" }));
    let model = FakeModel::start([files_task("Descale"), note, files_task("Rinse")]).await;
    let cases =
        [("a", "chore"), ("b", "chore"), ("c", "errand"), ("d", "other")].map(|(id, kind)| {
            let mut case = case(id, "en", "descale");
            case["kind"] = json!(kind);
            case
        });
    let mishu = with_cases(&model, &cases);

    let arguments = ["eval", "--json", "--kind", "chore,errand", "cases.jsonl"];
    let report = mishu.json_lines(&arguments).await.remove(0);

    let counts = |group: &Value| json!([group["right"], group["missed"], group["wrong"]]);
    assert_eq!(counts(&report), json!([1, 1, 1]));
    assert_eq!(counts(&report["by_kind"]["chore"]), json!([1, 1, 0]));
    assert_eq!(counts(&report["by_kind"]["errand"]), json!([0, 0, 1]));
    let results = report["results"].as_array().unwrap();
    let each = |key: &str| results.iter().map(|result| result[key].clone()).collect::<Value>();
    assert_eq!(each("outcome"), json!(["right", "missed", "wrong"]));
    assert_eq!(each("only_notes"), json!([false, true, false]));
}

#[tokio::test]
async fn money_and_agenda_are_checked_on_the_notebook_and_the_given_records() {
    let with = |id: &str, spent: f64, second_start: &str| {
        let mut case = case(id, "en", "");
        case["notebook"] = json!("flat.jsonl");
        case["given"] = json!([{ "type": "income", "content": "Sold a lamp", "amount": 30 }]);
        case["expect"] = json!({
            "unchanged": true,
            "money": {
                "from": "2031-03-01", "to": "2031-03-31",
                "spent": { "NOK": spent }, "income": { "NOK": 30 },
            },
            "agenda": [{
                "has": "choir", "from": "2031-03-04", "to": "2031-03-13",
                "starts": ["2031-03-06T19:00", second_start],
            }],
        });
        case
    };
    let model = FakeModel::start([says("Good luck!"), says("Good luck!")]).await;
    let mishu = with_cases(&model, &[with("a", 9.0, "2031-03-13"), with("b", 4.5, "2031-03-12")]);
    let soap = json!({ "type": "expense", "content": "Soap", "amount": 4.5, "due": "2031-03-02" });
    let choir = json!({
        "type": "event", "content": "Choir", "due": "2031-03-06T19:00", "end": "2031-03-06T21:00",
        "repeat": "FREQ=WEEKLY", "tags": ["music"],
    });
    write_notebook(&mishu, &format!("{soap}\n{soap}\n{choir}\n"));

    let report = mishu.json_lines(&["eval", "--json", "cases.jsonl"]).await.remove(0);

    assert_eq!(report["results"][0]["reasons"], json!([]));
    let reasons = json!([
        "spent: 9 NOK, expected 4.5 NOK",
        "the agenda lacks \"choir\" on 2031-03-12",
        "the agenda should not hold \"choir\" on 2031-03-13T19:00:00+01:00",
    ]);
    assert_eq!(report["results"][1]["reasons"], reasons);
    assert_eq!(report["results"][1]["outcome"], "missed");
    assert!(!mishu.database_path().exists());
}

#[tokio::test]
async fn a_missing_or_faulty_notebook_is_refused_before_any_case_runs() {
    let model = FakeModel::start([]).await;
    let mut second = case("b", "en", "x");
    second["notebook"] = json!("flat.jsonl");
    let mishu = with_cases(&model, &[case("a", "en", "x"), second]);

    let missing = mishu.run(&["eval", "cases.jsonl"]).await;
    write_notebook(&mishu, r#"{"type": "chore", "content": "x"}"#);
    let faulty = mishu.run(&["eval", "cases.jsonl"]).await;

    assert!(missing.code == Some(1) && missing.stderr.contains("flat.jsonl"), "{missing:?}");
    assert!(faulty.code == Some(1) && faulty.stderr.contains("flat.jsonl: line 1"), "{faulty:?}");
    assert!(model.requests().is_empty());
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
        ("expect", json!({ "reply_dates": ["Friday"] }), "reply_dates: \"Friday\""),
        (
            "expect",
            json!({ "money": { "from": "2031-03-02", "to": "2031-03-01" } }),
            "money: the end",
        ),
        ("expect", json!({ "agenda": [{ "has": "x" }] }), "missing field `from`"),
        ("notebook", json!("../cases.jsonl"), "under notebooks/"),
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

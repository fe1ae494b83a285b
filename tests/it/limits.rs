//! Each limit of docs/limits.md, just under and far over, with 256 MiB of memory. Those of a
//! webhook's size are in `webhook`, and those of strangers in `floods`.

use std::{fs::File, io::Write};

use serde_json::{Value, json};

use crate::support::{
    app::TestApp,
    line_events::{OWNER, batch},
    model::{Gate, Step, calls, responds, says, streams},
    process::{Mishu, Output},
};

const MIB: usize = 1 << 20;

async fn confined(script: impl IntoIterator<Item = Step>) -> TestApp {
    TestApp::spawn_with(script, |mishu| _ = mishu.confine().set("MISHU_LANGUAGE", "en")).await
}

async fn answer(app: &TestApp, event: Value) -> String {
    app.deliver(&[&event]).await;
    app.drain().await;
    app.line.texts().pop().unwrap()
}

async fn import(mishu: &mut Mishu, text: &str) -> Output {
    std::fs::write(mishu.folder().join("in"), text).unwrap();
    mishu.confine().run(&["import", "in"]).await
}

#[track_caller]
fn assert_refused(output: Output, reason: &str) {
    assert!(output.code == Some(1) && output.stderr.contains(reason), "{reason}: {output:?}");
}

#[tokio::test]
async fn a_webhook_may_be_64_deep() {
    let app = confined([]).await;
    for (depth, status) in [(64, 200), (65, 400), (1_000_000, 400)] {
        let nested = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        assert_eq!(app.post_signed(&format!(r#"{{"events":[],"x":{nested}}}"#)).await, status);
    }
}

#[tokio::test]
async fn a_long_message_is_shown_to_the_model_then_only_kept_and_then_refused() {
    let app = confined([says("Read.")]).await;
    let send = async |units: usize| {
        answer(&app, app.line.text(OWNER, &("🤨".repeat(units / 2) + &"a".repeat(units % 2)))).await
    };

    assert_eq!(send(20_000).await, "Read.");
    assert!(send(20_001).await.contains("too long for the model"));
    assert!(send(100_000).await.contains("too long for the model"));
    assert!(send(1_000_000).await.contains("Not saved"));

    let kept: Vec<_> = app.contents().await.iter().map(|it| it.encode_utf16().count()).collect();
    assert_eq!(kept, [20_001, 100_000]);
}

#[tokio::test]
async fn a_record_is_taken_at_each_limit_and_refused_beyond_it_with_the_reason() {
    let tags = |count: usize| (0..count).map(|tag| tag.to_string()).collect::<Value>();
    let text = |units: usize| json!("🤨".repeat(units / 2));
    let mut mishu = Mishu::new();
    for (field, most, beyond, reason) in [
        ("content", text(100_000), [text(100_002), text(500_000)], "longer than 100000"),
        ("tags", tags(50), [tags(51), tags(100_000)], "more than 50 tags"),
        ("amount", json!(1e15), [json!(1e15 + 1.0), json!(-1e300)], "10^15"),
        ("due", json!("2100-12-31"), [json!("2101-01-01"), json!("9999-12-31")], "1900 to 2100"),
        ("due", json!("1900-01-01"), [json!("1899-12-31"), json!("0001-01-01")], "1900 to 2100"),
    ] {
        let row = |value: Value| {
            let mut row =
                json!({"type": "expense", "content": "x", "amount": 1, "currency": "JPY"});
            row[field] = value;
            row.to_string()
        };
        let taken = import(&mut mishu, &row(most)).await;
        assert_eq!(taken.stdout, "1 added, 0 already there\n", "{field}: {}", taken.stderr);
        for value in beyond {
            assert_refused(import(&mut mishu, &row(value)).await, reason);
        }
    }
    assert_eq!(mishu.records().await.len(), 5);
}

#[tokio::test]
async fn a_row_may_take_a_mebibyte_and_a_huge_file_is_refused_unread() {
    let mut mishu = Mishu::new();
    for (header, row) in [("\n", r#"{"type":"note","content":"a"}"#), ("type,content\n", "note,b")]
    {
        let file = |bytes: usize| format!("{header}{row}{}\n", " ".repeat(bytes - row.len() - 1));
        assert_eq!(import(&mut mishu, &file(MIB)).await.stdout, "1 added, 0 already there\n");
        for bytes in [MIB + 1, 8 * MIB] {
            assert_refused(import(&mut mishu, &file(bytes)).await, "line 2: the row is longer");
        }
    }
    let wide = |columns: usize| format!("type,content{}\nnote,c", ",".repeat(columns - 2));
    assert_eq!(import(&mut mishu, &wide(16_384)).await.stdout, "1 added, 0 already there\n");
    assert_refused(import(&mut mishu, &wide(1_000_000)).await, "no header row");
    for bytes in [100 * MIB as u64 + 1, 1 << 34] {
        File::create(mishu.folder().join("sparse")).unwrap().set_len(bytes).unwrap();
        assert_refused(mishu.run(&["import", "sparse"]).await, "limit of 100 MiB");
    }
}

#[tokio::test]
#[ignore = "writes 100 MiB several times over"]
async fn a_file_of_a_hundred_mebibytes_is_imported() {
    let mut mishu = Mishu::new();
    let mut file = File::create(mishu.confine().folder().join("in")).unwrap();
    for number in 0..12_800 {
        let row = json!({"type": "note", "content": format!("{number} {}", "milk ".repeat(40))});
        writeln!(file, "{:8191}", row.to_string()).unwrap();
    }
    assert_eq!(file.metadata().unwrap().len(), 100 * MIB as u64);

    let output = mishu.run(&["import", "in"]).await;

    assert_eq!(output.stdout, "12800 added, 0 already there\n", "{}", output.stderr);
}

#[tokio::test]
async fn a_file_of_twenty_mebibytes_is_kept() {
    let app = confined([]).await;
    for (bytes, is_refused) in [(20 * MIB, false), (300 * MIB, true)] {
        let message = json!({"type": "file", "fileName": "a.zip", "fileSize": 1});
        let said = answer(&app, app.line.media(OWNER, message, vec![0; bytes])).await;
        assert_eq!(said.contains("over 20 MiB"), is_refused, "{said}");
    }
    app.until_sql("SELECT sum(length(bytes)) = 20 << 20 FROM originals").await;
}

#[tokio::test]
async fn a_models_response_may_have_four_mebibytes_and_a_hundred_calls() {
    let padded = |kibibytes: usize| {
        let choice = json!({"index": 0, "delta": {"content": "Hi."}, "finish_reason": "stop"});
        let padding = format!(":{}\n", " ".repeat(1022));
        let answer = format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [choice]}));
        responds(streams(vec![padding.repeat(kibibytes), answer]))
    };
    let queries = |count| {
        (0..count).fold(says(""), |step, at: u32| {
            step.and_calls("query_records", json!({"text": format!("word{at}")}))
        })
    };
    let app = confined([]).await;
    for (steps, exit) in [
        (vec![padded(4095)], "answered"),
        (vec![padded(300 << 10)], "truncated"),
        (vec![queries(100), says("None.")], "answered"),
        (vec![queries(1000)], "invalid_tool_calls"),
    ] {
        steps.into_iter().for_each(|step| _ = app.model.then(step));
        assert_eq!(app.mishu.ask("about the milk").await["exit"], exit);
    }
}

#[tokio::test]
async fn a_tool_result_stays_within_32_kibibytes_however_much_was_found() {
    let app = confined([calls("query_records", json!({"type": "note"})), says("Many.")]).await;
    let long = |at| json!({"type": "note", "content": format!("{at}{}", "é ".repeat(20_000))});
    app.mishu.given((0..25).map(long)).await;

    app.mishu.ask("what is in my notes?").await;

    let result = app.model.seen().pop().unwrap().results.remove(0);
    assert!(result.contains('é') && result.len() <= 32 << 10, "{}", result.len());
}

#[tokio::test]
async fn sixteen_turns_run_at_once_and_the_rest_wait() {
    let (gate, owners) = (Gate::default(), Vec::from_iter((0..64).map(|at| format!("U{at:032}"))));
    let app = TestApp::spawn_with(owners.iter().map(|_| says("Hi.").behind(&gate)), |mishu| {
        mishu.confine().set("MISHU_LINE__OWNER", owners.join(","));
    })
    .await;
    let events: Vec<_> = owners.iter().map(|owner| app.line.text(owner, "hello there")).collect();

    assert_eq!(app.post_signed(&batch(&Vec::from_iter(&events))).await, 200);
    app.model.until_asked(16).await;
    app.until_sql("SELECT count(*) = 16 FROM inbox WHERE attempts > 0").await;
    assert_eq!(app.model.requests().len(), 16);
    gate.open();
    app.drain().await;

    assert_eq!(app.line.texts(), ["Hi."; 64]);
}

#[tokio::test]
async fn the_model_is_asked_until_the_days_tokens_are_spent() {
    // Each answer costs 110.
    let app = TestApp::spawn_with([says("One."), says("Two.")], |mishu| {
        mishu.confine().set("MISHU_AGENT__DAILY_TOKENS", "111");
    })
    .await;
    for words in ["One.", "Two.", "token cap", "token cap"] {
        let ask = ["ask", "--now", "2027-01-31T09:00", "the door code is 4711"];
        let said = app.mishu.run(&ask).await.stdout;
        assert!(said.contains(words), "{said}");
    }
}

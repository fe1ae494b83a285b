//! The command line.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::support::{
    http,
    model::{FakeModel, hangs},
    process::{Mishu, Output},
};

async fn import(mishu: &Mishu, bytes: impl AsRef<[u8]>) -> Output {
    std::fs::write(mishu.folder().join("in.jsonl"), bytes).unwrap();
    mishu.run(&["import", "in.jsonl"]).await
}

#[tokio::test]
async fn with_no_settings_the_server_runs_and_says_how_to_talk_to_it() {
    let mishu = Mishu::bare();
    let mut server = mishu.serve().await;

    let health = http::client().get(format!("{}/health", server.url)).send().await.unwrap();
    assert_eq!(health.status(), 200);
    let chat =
        mishu.run_with_input(&["chat"], "note the door code is 4711\n\n記一下車停在B2\n").await;
    assert!(chat.stdout.contains("4711") && chat.stdout.contains("B2"), "{chat:?}");
    assert_eq!(mishu.records().await.len(), 2);
    assert_eq!(mishu.turns().await[1]["text"], "記一下車停在B2");

    let stopped = server.process.stop(Signal::SIGINT).await;
    assert_eq!(stopped.code, Some(0));
    assert!(stopped.stdout.contains("mishu chat"));
}

#[tokio::test]
async fn a_wrong_call_exits_with_two_and_a_failure_with_one() {
    let mishu = Mishu::new();
    for arguments in
        [&["ask"][..], &["ask", "--now", "noon", "hi"], &["export", "--format", "xml"], &["fly"]]
    {
        assert_eq!(mishu.run(arguments).await.code, Some(2), "{arguments:?}");
    }
    let missing = mishu.run(&["import", "missing.jsonl"]).await;
    assert_eq!(missing.code, Some(1));
    assert!(missing.stderr.contains("missing.jsonl"));
}

#[tokio::test]
async fn interrupting_ask_keeps_the_words() {
    let (mut mishu, model) = (Mishu::new(), FakeModel::start([hangs()]).await);
    model.configure(&mut mishu);
    let mut asking = mishu.spawn(&["ask", "pay the bill"]);
    model.until_asked(1).await;

    assert_eq!(asking.stop(Signal::SIGINT).await.code, Some(0));

    assert_eq!(mishu.records().await[0]["content"], "pay the bill");
    assert_eq!(mishu.turns().await[0]["exit"], "cancelled");
}

#[tokio::test]
async fn import_keeps_ids_and_equal_rows_and_adds_nothing_twice() {
    let mishu = Mishu::new();
    let full = json!({
        "id": "k7m2xq", "type": "task", "content": "繳電費", "status": "open", "due": "2027-02-01T15:00:07+08:00",
        "repeat": "FREQ=MONTHLY", "amount": 1280, "currency": "TWD", "tags": ["家"],
        "captured_at": "2027-01-31T21:10:00+08:00",
    });
    let coffee = json!({"type": "expense", "content": "coffee", "amount": 3.5});
    let rows = format!("{full}\n{coffee}\n\n{coffee}\n");

    assert_eq!(import(&mishu, &rows).await.stdout, "3 added, 0 already there\n");
    let as_windows_saves_it: Vec<u8> = format!("\u{feff}{}", rows.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(import(&mishu, as_windows_saves_it).await.stdout, "0 added, 3 already there\n");

    let (records, copy) = (mishu.records().await, Mishu::new());
    assert_eq!(records[0], full);
    import(&copy, mishu.run(&["export"]).await.stdout).await;
    assert_eq!(copy.records().await, records);
}

#[tokio::test]
async fn a_faulty_file_imports_nothing_and_names_each_line_and_cause() {
    let mishu = Mishu::new();
    let rows = [
        r#"{"id":"a","type":"note","content":"fine"}"#,
        r#"{"type":"chore","content":"x"}"#,
        r#"{"type":"task","content":"x","deu":"2027-01-01"}"#,
        r#"{"type":"expense","content":"x","amount":1.5,"currency":"JPY"}"#,
        r#"{"id":"a","type":"note","content":"different"}"#,
        "type,content",
    ];

    let output = import(&mishu, rows.join("\n")).await;

    assert_eq!(output.code, Some(1));
    for fault in [
        "2: type \"chore\"",
        "3: unknown field `deu`",
        "4: the amount has more",
        "5: the id a",
        "6: expected one",
    ] {
        assert!(output.stderr.contains(&format!("line {fault}")), "{}", output.stderr);
    }
    assert_eq!(import(&mishu, b"{\n\xa4\xa4").await.code, Some(1));
    assert!(mishu.records().await.is_empty());
}

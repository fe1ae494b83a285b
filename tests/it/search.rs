//! `mishu search`.

use crate::support::process::Mishu;

async fn with_notes() -> Mishu {
    let mishu = Mishu::new();
    let lines = r#"{"id":"a","type":"note","content":"筆電送修","keywords":["電腦"]}
        {"id":"b","type":"note","content":"電腦"}
        {"id":"c","type":"note","content":"洗照片"}"#;
    std::fs::write(mishu.folder().join("in.jsonl"), lines).unwrap();
    assert_eq!(mishu.run(&["import", "in.jsonl"]).await.code, Some(0));
    mishu
}

#[tokio::test]
async fn matches_are_listed_best_first_without_their_keywords() {
    let output = with_notes().await.run(&["search", "电脑"]).await;
    assert_eq!(output.stdout, "b  📝 電腦\na  📝 筆電送修\n");
}

#[tokio::test]
async fn a_shortened_list_says_how_many_more_there_are() {
    let mishu = with_notes().await;
    assert!(mishu.run(&["search", "--limit", "1", "電腦"]).await.stdout.contains("1 more"));

    let output = mishu.run(&["search", "--limit", "1", "--json", "電腦"]).await;
    let record: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(record, mishu.records().await[1]);
    assert!(output.stderr.contains("1 more"));
}

#[tokio::test]
async fn nothing_found_is_said_plainly_and_is_no_failure() {
    let mishu = with_notes().await;
    assert_eq!(mishu.run(&["search", "護照"]).await.stdout, "Nothing found.\n");

    let output = mishu.run(&["search", "--json", "護照"]).await;
    assert_eq!((output.code, output.stdout.as_str()), (Some(0), ""));
    assert!(output.stderr.contains("Nothing found."));
}

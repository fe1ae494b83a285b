//! The tables of things to say. Each example has a line in `fixtures/manual/`, which holds the
//! messages that lead up to it and the reply: `lunch $10 ; undo →  ↩️ Undone…`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{pages, read};
use crate::{
    reminder_words::{answer, reminded_of},
    support::process::Mishu,
};

const HOMES: [(&str, &str, &str); 3] = [
    ("zh-TW", "Asia/Taipei", "+08:00"),
    ("ja", "Asia/Tokyo", "+09:00"),
    ("en", "America/New_York", "-05:00"),
];
const ANSWERS_TO_REMINDERS: &str = "Answer a reminder";
const CHANGES_OF_TIME: &str = "Changes to a record";

struct Example {
    page: String,
    row: String,
    words: String,
}

impl Example {
    fn is_a_time(&self) -> bool {
        self.page == "time-phrases.md" && self.row != CHANGES_OF_TIME
    }
}

/// From the tables that have a column for each language, or one of examples.
fn examples() -> Vec<Example> {
    let cells = |line: &str| {
        Vec::from_iter(line.trim_matches('|').split('|').map(|it| it.trim().to_owned()))
    };
    let mut examples = Vec::new();
    for (page, text) in pages() {
        for table in text.split("\n\n").filter(|block| block.starts_with('|')) {
            let separator = match &cells(table.lines().next().unwrap())[1..] {
                [first, _, _] if first == "中文" => "<br>",
                [only] if only == "Examples" => ", ",
                _ => continue,
            };
            for row in table.lines().skip(2).map(cells) {
                let all = row[1..].iter().flat_map(|cell| cell.split(separator));
                examples.extend(all.filter(|words| !words.is_empty()).map(|words| Example {
                    page: page.clone(),
                    row: row[0].clone(),
                    words: words.trim_matches('"').to_owned(),
                }));
            }
        }
    }
    assert!(examples.len() > 300, "the tables have not been found");
    examples
}

/// The messages of each line, and the last one's reply.
fn conversations(text: &str) -> Vec<(Vec<&str>, &str)> {
    let lines = text.lines().map(|line| line.split_once(" →  ").unwrap());
    lines.map(|(said, shown)| (said.trim().split(" ; ").collect(), shown)).collect()
}

fn on_one_line(reply: &Value) -> String {
    reply.as_str().unwrap().replace('\n', " ⏎ ")
}

#[tokio::test]
async fn the_conversation_that_opens_each_readme_is_true() {
    for readme in ["README.md", "README.zh-TW.md"].map(read) {
        let mishu = Mishu::new();
        for (said, shown) in conversations(readme.split("```").nth(1).unwrap().trim()) {
            let turn = mishu.ask_at("2027-02-23T10:00:00+08:00", said[0]).await;
            assert_eq!(on_one_line(&turn["reply"]), shown);
        }
    }
}

#[test]
fn each_example_has_a_conversation() {
    let text =
        HOMES.map(|(language, ..)| read(&format!("fixtures/manual/{language}.txt"))).concat();
    let tried = conversations(&text).into_iter().filter_map(|(mut said, _)| said.pop());
    let in_chat =
        examples().into_iter().filter(|it| !it.is_a_time() && it.row != ANSWERS_TO_REMINDERS);

    let shown = Vec::from_iter(in_chat.map(|it| it.words).sorted().dedup());
    assert_eq!(Vec::from_iter(tried.sorted()), shown);
}

#[tokio::test]
async fn each_conversation_gets_its_reply() {
    for (language, zone, offset) in HOMES {
        let (mishu, text) = (Mishu::new(), read(&format!("fixtures/manual/{language}.txt")));
        let conversations = conversations(&text);
        let mut cases = conversations.iter().map(|(said, _)| {
            json!({"id": said.last(), "lang": language, "tier": "plain", "tz": zone, "say": said,
                "now": format!("2027-02-23T10:00:00{offset}"), "expect": {}})
        });
        std::fs::write(mishu.folder().join("cases.jsonl"), cases.join("\n")).unwrap();

        let report = mishu.json_lines(&["eval", "--json", "cases.jsonl"]).await.remove(0);

        let results = report["results"].as_array().unwrap();
        for ((said, shown), result) in conversations.iter().zip_eq(results) {
            let reply = on_one_line(&result["reply"]);
            let is_cut_short = shown.strip_suffix('…').is_some_and(|it| reply.starts_with(it));
            assert!(reply == *shown || is_cut_short, "{said:?} gave {reply}");
        }
    }
}

#[tokio::test]
async fn each_answer_to_a_reminder_finishes_or_snoozes_a_task() {
    for example in examples().iter().filter(|it| it.row == ANSWERS_TO_REMINDERS) {
        let is_numbered = example.words.starts_with("2 ");
        let app = reminded_of(&["繳電費", "倒垃圾"][..1 + usize::from(is_numbered)]).await;

        let reply = answer(&app, &example.words).await;

        let last = app.mishu.records().await.pop().unwrap();
        assert!(
            last["status"] == "done" || last["snoozed_until"].is_string(),
            "{}: {reply}",
            example.words
        );
    }
}

#[tokio::test]
async fn each_time_phrase_is_read() {
    let mishu = Mishu::new();
    for Example { words, .. } in examples().iter().filter(|it| it.is_a_time()) {
        let read = mishu.json_lines(&["when", "--json", "--now", "2027-02-23T10:00", words]).await;
        assert!(read[0]["start"].is_string(), "{words} is not read");
    }
}

//! The code blocks: commands, JSON and settings. Those that need an account or another program,
//! such as `fly` and `docker`, cannot be run here.

use serde_json::{Value, json};

use super::{in_repository, pages, read};
use crate::support::{notion_pair::Pair, notion_workspace::PAGE, process::Mishu};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn json_blocks(page: &str) -> Vec<Value> {
    blocks(&read(page), "json").into_iter().map(|it| serde_json::from_str(it).unwrap()).collect()
}

fn keys(object: &Value) -> Vec<&String> {
    object.as_object().unwrap().keys().collect()
}

#[tokio::test]
async fn the_commands_that_need_no_account_succeed() {
    let mishu = Mishu::new();
    let calendar = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nSUMMARY:Choir\r\n\
                    DTSTART:20270513T110000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";
    let table = "date,item,amount\n2027-02-01,lunch,120\n";
    for (name, text) in [("ledger.csv", table), ("card.csv", table), ("calendar.ics", calendar)] {
        std::fs::write(mishu.folder().join(name), text).unwrap();
    }
    std::os::unix::fs::symlink(in_repository("fixtures"), mishu.folder().join("fixtures")).unwrap();
    let pages = pages();
    let lines = pages.iter().flat_map(|(_, page)| blocks(page, "sh")).flat_map(str::lines);
    let commands = lines.filter(|line| line.starts_with("mishu ") && !line.contains("| fly"));

    let mut count = 0;
    for command in commands {
        let words = command.split_whitespace().skip(1).take_while(|it| !["#", ">"].contains(it));
        let output = mishu.run(&Vec::from_iter(words)).await;
        assert_eq!(output.code, Some(0), "{command}: {}", output.stderr);
        count += 1;
    }
    assert!(count >= 9, "only {count} commands were found");
}

#[tokio::test]
async fn when_prints_what_is_shown() {
    let page = read("docs/time-phrases.md");
    let (command, shown) = blocks(&page, "console")[0].split_once('\n').unwrap();

    let output = Mishu::new().run(&Vec::from_iter(command.split(' ').skip(2))).await;

    assert_eq!(output.stdout, shown);
}

#[tokio::test]
async fn the_json_of_the_commands_is_what_they_print() {
    let [record, report, sync] = &json_blocks("docs/commands.md")[..] else { panic!() };
    let pair = Pair::mirrored(&[]).await;

    pair.mishu.given([record.clone()]).await;

    assert_eq!(pair.mishu.records().await, std::slice::from_ref(record));
    for (command, shown) in [("report", report), ("sync", sync)] {
        assert_eq!(keys(&pair.mishu.json_lines(&[command, "--json"]).await[0]), keys(shown));
    }
}

#[tokio::test]
async fn the_cases_of_an_evaluation_are_accepted() {
    let [case, expectations] = &json_blocks("docs/eval.md")[..] else { panic!() };
    let (mishu, mut second) = (Mishu::new(), case.clone());
    (second["id"], second["expect"]) = (json!("second"), expectations.clone());
    std::fs::write(mishu.folder().join("cases.jsonl"), format!("{case}\n{second}\n")).unwrap();

    let report = mishu.json_lines(&["eval", "--json", "cases.jsonl"]).await.remove(0);

    assert_eq!(report["cases"], 2);
}

#[tokio::test]
async fn the_settings_are_accepted() {
    let (mut pair, pages) = (Pair::mirrored(&[]).await, pages());
    let mishu = pair.mishu.unset("MISHU_NOTION__DATABASE").unset("MISHU_MODEL");
    let files = Vec::from_iter(pages.iter().flat_map(|(_, page)| blocks(page, "toml")));
    assert!(files.len() >= 4, "only {files:?} were found");
    for file in files {
        let file = file.replace("notion.so/…", &format!("notion.so/{PAGE}")).replace('…', "secret");
        std::fs::write(mishu.folder().join("mishu.toml"), &file).unwrap();
        let output = mishu.run(&["export"]).await;
        assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""), "{file}");
    }
}

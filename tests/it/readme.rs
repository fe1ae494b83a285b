//! The conversation that opens each README is what the binary really says.

use crate::support::process::Mishu;

#[tokio::test]
async fn the_opening_examples_are_true() {
    for readme in [include_str!("../../README.md"), include_str!("../../README.zh-TW.md")] {
        let (mishu, examples) = (Mishu::new(), readme.split("```").nth(1).unwrap().trim());
        for (said, shown) in examples.lines().map(|line| line.split_once(" →  ").unwrap()) {
            let turn = mishu.ask_at("2027-02-23T10:00:00+08:00", said.trim()).await;
            assert_eq!(turn["reply"].as_str().unwrap().replace('\n', " ⏎ "), shown);
        }
    }
}

//! Entries, refunds, splits, edits and undos in a seeded order. `LEDGER_SEED` chooses other runs.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::Value;

use crate::support::{desk::NOW, notion::FakeNotion, process::Mishu};

const RUNS: u64 = 3;
const STEPS: usize = 25;

fn secretary() -> Mishu {
    let mut mishu = Mishu::new();
    mishu.set("MISHU_QUICK", "true").set("MISHU_TIMEZONE", "Asia/Taipei");
    mishu
}

fn message(random: &mut StdRng) -> String {
    let thing = ["午餐", "外套", "計程車", "迪莫可", "貓罐頭"].choose(random).unwrap();
    let person = ["阿凱", "怡君"].choose(random).unwrap();
    let (amount, part) = (random.random_range(100..3000), random.random_range(10..100));
    let messages = [
        format!("{thing} {amount}"),
        format!("{thing} {amount}元"),
        format!("{thing} {amount}日圓"),
        format!("{thing}退款 {part}"),
        format!("{thing} {amount} 我先付 跟阿凱和怡君平分"),
        format!("借給{person} {amount}"),
        format!("{person}還我 {part}"),
        format!("薪水 {amount}"),
        format!("提款 {amount}"),
        format!("預算 {amount}0"),
        format!("改成 {amount}"),
        format!("以後{thing}都算娛樂"),
        "改成旅遊".to_owned(),
        "刪掉".to_owned(),
        "復原".to_owned(),
    ];
    messages.choose(random).unwrap().clone()
}

async fn report(mishu: &Mishu) -> Value {
    mishu.json_lines(&["report", "--json", "--now", NOW]).await.remove(0)
}

fn assert_adds_up(report: &Value) {
    for currency in ["TWD", "JPY"] {
        let of = |sums: &Value| sums[currency].as_i64().unwrap_or(0);
        let categories: i64 = report["categories"].as_object().unwrap().values().map(of).sum();
        assert_eq!(categories + of(&report["uncategorised"]), of(&report["spent"]), "{report}");
        assert_eq!(of(&report["income"]) - of(&report["spent"]), of(&report["net"]), "{report}");
    }
}

#[tokio::test]
async fn the_categories_add_up_and_an_export_or_notion_gives_the_same_report() {
    let first = std::env::var("LEDGER_SEED").map_or(1, |seed| seed.parse().unwrap());
    for seed in first..first + RUNS {
        let (mut random, mut mishu) = (StdRng::seed_from_u64(seed), secretary());
        for _ in 0..STEPS {
            mishu.say(&message(&mut random)).await;
            assert_adds_up(&report(&mishu).await);
        }
        let expected = report(&mishu).await;
        assert!(!expected["categories"].as_object().unwrap().is_empty(), "seed {seed}");

        for (format, name) in [("jsonl", "all.jsonl"), ("csv", "all.csv")] {
            let (export, copy) = (mishu.run(&["export", "--format", format]).await, secretary());
            std::fs::write(copy.folder().join(name), export.stdout).unwrap();
            assert_eq!(copy.run(&["import", name]).await.code, Some(0));
            assert_eq!(report(&copy).await, expected, "seed {seed}, {format}");
        }

        let (notion, mut copy) = (FakeNotion::start().await, secretary());
        for store in [&mut mishu, &mut copy] {
            notion.connect(store);
            assert_eq!(store.run(&["sync"]).await.code, Some(0));
        }
        assert_eq!(report(&copy).await, expected, "seed {seed}, Notion");
    }
}

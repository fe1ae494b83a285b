//! Chat edits, Notion edits, faults and restarts in a seeded order. `NOTION_SEED` and
//! `NOTION_STEPS` choose another run. The timing is real, so a seed fixes the steps but not races.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use nix::sys::signal::Signal;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use crate::support::{
    notion::Fault,
    notion_pair::{Pair, sorted},
    process::Server,
    wait::PATIENCE,
};

const REQUESTS: [&str; 4] = ["POST /v1/pages", "PATCH /v1/pages", "GET /v1/pages", "/query"];
const FAULTS: [Fault; 7] = [
    Fault::Html(502),
    Fault::Html(403),
    Fault::Status(409, "conflict_error"),
    Fault::RateLimit { seconds: 1 },
    Fault::SaveThenDrop,
    Fault::SaveThenTimeOut,
    Fault::SaveThenHtml(504),
];

#[tokio::test]
async fn both_sides_end_equal_with_nothing_lost_or_doubled() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut pair = Pair::mirrored(&["r0", "r1", "r2"]).await;
    pair.notion.excuse_haste();
    pair.notion.with(|space| space.lag = Duration::from_secs(1));
    let mut run = Run {
        random: StdRng::seed_from_u64(number("NOTION_SEED", 1)),
        server: pair.serve().await,
        items: (0..3).map(|item| (format!("r{item}"), Item::default())).collect(),
        pair,
    };

    for step in 0..number("NOTION_STEPS", 50) {
        run.step(step).await;
        // Not a wait for anything: it varies how far the mirror gets between two steps.
        tokio::time::sleep(Duration::from_millis(run.random.random_range(0..600))).await;
    }
    run.settle().await;

    let (here, there) = run.sides().await;
    assert_eq!(here, there);
    for (name, item) in &run.items {
        let copies: Vec<_> = here.iter().filter(|seen| name_of(&seen[0]) == name).collect();
        let allowed = match item.fate {
            Fate::Kept => 1..=1,
            Fate::Deleted => 0..=0,
            // A row trashed before its create was confirmed cannot be found, and is made again.
            Fate::Trashed => 0..=1,
        };
        assert!(allowed.contains(&copies.len()), "{name} is {:?}: {copies:?}", item.fate);
        for (seen, (field, last)) in
            copies.iter().flat_map(|seen| item.last.iter().map(move |last| (seen, last)))
        {
            let is_a_last_word = last.values().any(|value| *value == seen[*field]);
            assert!(is_a_last_word || item.fate != Fate::Kept, "{seen:?} lost {last:?}");
        }
    }
    assert!(here.iter().all(|seen| run.items.contains_key(name_of(&seen[0]))), "{here:?}");
}

struct Run {
    pair: Pair,
    server: Server,
    random: StdRng,
    /// By the first word of the content, which no edit changes.
    items: BTreeMap<String, Item>,
}

#[derive(Default)]
struct Item {
    fate: Fate,
    /// Once so, the chat leaves it alone: the record may go at any moment.
    was_trashed: bool,
    /// The last value that each side gave each field of [`Seen`].
    last: BTreeMap<usize, BTreeMap<Side, String>>,
}

#[derive(Debug, Default, PartialEq)]
enum Fate {
    #[default]
    Kept,
    Deleted,
    Trashed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Chat,
    Notion,
}

/// Content, status, day and tags.
type Seen = [String; 4];

impl Run {
    async fn step(&mut self, step: u64) {
        let name = format!("r{}", step + 3);
        match self.random.random_range(0..20) {
            0..3 => {
                println!("{step}: the chat adds {name}");
                self.pair.act("create_record", json!({"type": "task", "content": name})).await;
                self.items.insert(name, Item::default());
            }
            3..5 => {
                println!("{step}: Notion adds {name}");
                let cells = json!({"Content": name, "Type": "Task", "Status": "Open"});
                self.pair.notion.with(|space| space.databases[0].add(&cells).id.clone());
                self.items.insert(name, Item::default());
            }
            5..10 => self.change_in_chat(step).await,
            10..15 => self.change_in_notion(step),
            15..19 => {
                let request = REQUESTS.choose(&mut self.random).unwrap();
                let fault = FAULTS.choose(&mut self.random).unwrap();
                println!("{step}: {request} will meet {fault:?}");
                self.pair.notion.fail_once(request, *fault);
            }
            _ => {
                let signal = [Signal::SIGKILL, Signal::SIGTERM].choose(&mut self.random).unwrap();
                println!("{step}: {signal}");
                self.server.process.stop(*signal).await;
                self.server = self.pair.serve().await;
            }
        }
    }

    async fn change_in_chat(&mut self, step: u64) {
        let (pick, act) = self.dice();
        let mut records = self.pair.mishu.records().await;
        records.retain(|record| !self.items[name_of(&text(&record["content"]))].was_trashed);
        let Some(record) = records.get(pick % records.len().max(1)) else { return };
        let (id, name) = (&record["id"], name_of(&text(&record["content"])).to_owned());
        println!("{step}: the chat does {act} to {name}");
        match act {
            // It would be no change, and the model would be asked again.
            1 if record["status"] == "done" => {}
            0..4 => {
                let value = self.new_value(&name, act, Side::Chat, step);
                let key = ["content", "status", "when", "tags"][act];
                self.pair.act("update_record", json!({"id": id, key: value})).await;
            }
            4 => {
                self.pair.act("delete_record", json!({"id": id})).await;
                self.items.get_mut(&name).unwrap().fate = Fate::Deleted;
            }
            _ => {
                self.pair.act("delete_record", json!({"id": id})).await;
                self.pair.act("undo", json!({})).await;
            }
        }
    }

    fn change_in_notion(&mut self, step: u64) {
        let (pick, act) = self.dice();
        let rows = self.pair.notion.with(|space| space.databases[0].rows.clone());
        let row = &rows[pick % rows.len()];
        let name = name_of(&row.title()).to_owned();
        let item = self.items.get_mut(&name).unwrap();
        println!("{step}: Notion does {act} to {name}");
        if item.fate == Fate::Trashed && row.in_trash {
            item.fate = Fate::Kept;
            self.pair.notion.with(|space| space.restore(&row.id));
        } else if row.in_trash {
            // The chat has deleted it.
        } else if act < 4 {
            let value = match self.new_value(&name, act, Side::Notion, step) {
                value if value == "done" => json!("Done"),
                value => value,
            };
            let column = ["Content", "Status", "Date", "Tags"][act];
            self.pair.notion.with(|space| space.edit(&row.id, &json!({column: value})));
        } else if item.fate == Fate::Kept {
            (item.fate, item.was_trashed) = (Fate::Trashed, true);
            // Trash beats an edit that had not been sent.
            item.last.clear();
            self.pair.notion.with(|space| space.trash(&row.id));
        }
    }

    /// Which item, and what to do to it.
    fn dice(&mut self) -> (usize, usize) {
        (self.random.random_range(0..1_000), self.random.random_range(0..6))
    }

    fn new_value(&mut self, name: &str, field: usize, side: Side, step: u64) -> Value {
        let value = match field {
            0 => format!("{name} 第{step}版🍎"),
            1 => "done".to_owned(),
            2 => format!("2099-{:02}-{:02}", 1 + step / 28 % 12, 1 + step % 28),
            // Tags merge as sets, so either side's last word may be only a part of the result.
            _ => return json!([format!("tag{step}")]),
        };
        let last = self.items.get_mut(name).unwrap().last.entry(field).or_default();
        last.insert(side, value.clone());
        value.into()
    }

    async fn settle(&self) {
        self.pair.notion.heal();
        let started = Instant::now();
        while started.elapsed() < PATIENCE * 2 {
            let (here, there) = self.sides().await;
            if here == there {
                // Whatever is still to come must keep them equal.
                self.pair.sync().await;
                return;
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    /// The export and the rows, each read without the product's own mapping.
    async fn sides(&self) -> (Vec<Seen>, Vec<Seen>) {
        let seen = |all: &Value, [content, status, day, tags]: [&str; 4]| {
            let tags = sorted(all[tags].as_array().into_iter().flatten().map(text));
            [
                text(&all[content]),
                text(&all[status]).to_lowercase(),
                text(&all[day]),
                tags.join(" "),
            ]
        };
        let records = self.pair.mishu.records().await;
        let here = records.iter().map(|record| seen(record, ["content", "status", "due", "tags"]));
        let there = self.pair.notion.with(|space| {
            let database = &space.databases[0];
            let rows = database.rows.iter().filter(|row| !row.in_trash);
            let columns = ["Content", "Status", "Date", "Tags"];
            sorted(rows.map(|row| seen(&database.plain_cells(row), columns)))
        });
        (sorted(here), there)
    }
}

fn name_of(content: &str) -> &str {
    content.split(' ').next().unwrap()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

//! An installation in English, its Notion, and a model that does as each message is told to.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::{
    model::{FakeModel, calls},
    notion::FakeNotion,
    process::{Mishu, Server},
    wait::until_some_slowly,
};
use crate::notion::import;

pub struct Pair {
    pub mishu: Mishu,
    pub model: FakeModel,
    pub notion: FakeNotion,
}

impl Pair {
    /// With an open task for each of these words, which is also its id.
    pub async fn without_notion(tasks: &[&str]) -> Self {
        let (mut mishu, model) = (Mishu::new(), FakeModel::start([]).await);
        model.configure(mishu.set("MISHU_LANGUAGE", "en"));
        let task = |id| json!({"id": id, "type": "task", "content": id});
        import(&mishu, &tasks.iter().map(task).collect::<Vec<_>>()).await;
        Self { mishu, model, notion: FakeNotion::start().await }
    }

    pub async fn mirrored(tasks: &[&str]) -> Self {
        let mut pair = Self::without_notion(tasks).await;
        pair.notion.connect(&mut pair.mishu);
        pair.sync().await;
        pair
    }

    /// An empty store with the same Notion.
    pub fn newcomer(&self) -> Mishu {
        let mut mishu = Mishu::new();
        self.notion.connect(mishu.set("MISHU_LANGUAGE", "en"));
        mishu
    }

    pub async fn act(&self, tool: &str, arguments: Value) {
        self.model.then(calls(tool, arguments));
        assert_eq!(self.mishu.ask("see to that").await["exit"], "ended_by_tool");
    }

    /// Returns what `mishu sync` printed.
    pub async fn sync(&self) -> String {
        let output = self.mishu.run(&["sync"]).await;
        assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// Starts a server that looks at Notion as often as it may.
    pub async fn serve(&mut self) -> Server {
        look_often(&mut self.mishu);
        self.mishu.serve().await
    }

    /// Returns the titles in Notion once nothing is ahead of it.
    pub async fn catch_up(&self) -> Vec<String> {
        let mut server = crate::notion::serve_until_mirrored(&self.mishu).await;
        let log = server.process.stop(Signal::SIGTERM).await.stderr;
        assert!(!log.contains("is not in Notion"), "{log}");
        self.notion.titles()
    }

    pub async fn record(&self, id: &str) -> Value {
        let mut records = self.mishu.records().await.into_iter();
        records.find(|record| record["id"] == id).unwrap_or_default()
    }

    /// The content of every record, in alphabetical order.
    pub async fn contents(&self) -> Vec<String> {
        let records = self.mishu.records().await;
        sorted(records.iter().map(|record| record["content"].as_str().unwrap().to_owned()))
    }

    pub async fn until_contents(&self, expected: &[&str]) {
        until_some_slowly(&format!("the records to be {expected:?}"), async || {
            (self.contents().await == expected).then_some(())
        })
        .await;
    }
}

pub fn look_often(mishu: &mut Mishu) {
    mishu.set("MISHU_NOTION__PULL_SECONDS", "1").set("MISHU_NOTION__SCAN_SECONDS", "3");
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

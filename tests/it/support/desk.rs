//! A conversation through `mishu ask`, at a fixed time.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::{
    model::{FakeModel, Step},
    process::Mishu,
};

/// A Tuesday evening in Taipei.
pub const NOW: &str = "2027-02-23T21:10:00+08:00";

pub async fn with_model(script: impl IntoIterator<Item = Step>) -> (Mishu, FakeModel) {
    let (mut mishu, model) = (Mishu::new(), FakeModel::start(script).await);
    model.configure(&mut mishu);
    (mishu, model)
}

impl Mishu {
    pub async fn ask_at(&self, now: &str, text: &str) -> Value {
        self.json_lines(&["ask", "--json", "--now", now, text]).await.remove(0)
    }

    /// The reply to a message sent at [`NOW`].
    pub async fn say(&self, text: &str) -> String {
        self.ask_at(NOW, text).await["reply"].as_str().unwrap().to_owned()
    }

    /// Needs the quick rules. It asks as if ten minutes before `due`, so the reminder is owed even
    /// if `due` has passed by the time it is stored. An imported one would then be dropped.
    pub async fn remind_at(&self, due: DateTime<Utc>, content: &str) {
        let now = (due - TimeDelta::minutes(10)).to_rfc3339();
        self.ask_at(&now, &format!("10分鐘後提醒我{content}")).await;
    }

    pub async fn given(&self, records: impl IntoIterator<Item = Value>) {
        let rows: String = records.into_iter().map(|record| format!("{record}\n")).collect();
        std::fs::write(self.folder().join("given.jsonl"), rows).unwrap();
        let output = self.run(&["import", "given.jsonl"]).await;
        assert_eq!(output.code, Some(0), "{}", output.stderr);
    }

    /// One field of every record, oldest first.
    pub async fn field(&self, name: &str) -> Vec<Value> {
        self.records().await.iter().map(|record| record[name].clone()).collect()
    }
}

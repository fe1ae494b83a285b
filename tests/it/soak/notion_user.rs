//! The person who adds, edits and trashes rows in Notion meanwhile.

use std::collections::{HashMap, HashSet};

use rand::{RngExt, rngs::StdRng};
use serde_json::{Value, json};

use super::{
    script::{Size, marker, markers},
    stage::{GLANCE, Stage},
};
use crate::support::notion_pair::sorted;

/// Five could be taken for an accident, and then nothing is deleted.
const MOST_TRASHED: usize = 4;
/// Beyond those of the chats.
const FIRST_SERIAL: usize = 9_000_000;

pub struct NotionUser {
    /// The last title given to each marker's row.
    pub titles: HashMap<String, String>,
    pub trashed: HashSet<String>,
    pub acts: usize,
    dice: StdRng,
}

impl NotionUser {
    pub fn new(size: Size) -> Self {
        Self { titles: HashMap::new(), trashed: HashSet::new(), acts: 0, dice: size.dice("notion") }
    }

    pub fn act(&mut self, stage: &Stage) {
        let pick = self.dice.random_range(0..1_000);
        stage.notion.with(|space| {
            let Some(database) = space.databases.first_mut() else { return };
            let rows = Vec::from_iter(database.rows.iter().filter(|row| !row.in_trash));
            let row = rows.get(pick % rows.len().max(1)).map(|row| (row.id.clone(), row.title()));
            self.acts += 1;
            let Some((id, title)) = row.filter(|_| self.acts % 4 != 1) else {
                let marker = marker(FIRST_SERIAL + self.acts);
                database.add(&json!({"Content": marker}));
                self.titles.insert(marker.clone(), marker);
                return;
            };
            let marker = markers(&title).next().unwrap().to_owned();
            if self.acts % 16 == 4 && self.trashed.len() < MOST_TRASHED {
                space.trash(&id);
                self.titles.remove(&marker);
                self.trashed.insert(marker);
            } else {
                let title = format!("{marker} 第{}版", self.acts);
                space.edit(&id, &json!({"Content": title}));
                self.titles.insert(marker, title);
            }
        });
    }

    pub async fn until_mirrored(&mut self, stage: &Stage) {
        // The chats of a short run may be done before there is anything to edit.
        stage.until("a row", GLANCE, async || !stage.notion.titles().is_empty()).await;
        while self.acts < 4 || self.titles.is_empty() {
            self.act(stage);
        }
        stage.until_drained().await;
        let are_equal =
            async || ideas(&stage.mishu.records().await) == sorted(stage.notion.titles());
        stage.until("Notion and the store to agree", GLANCE * 40, are_equal).await;
    }
}

pub fn ideas<'a>(records: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let ideas = records.into_iter().filter(|record| record["type"] == "idea");
    sorted(ideas.map(|record| record["content"].as_str().unwrap().to_owned()))
}

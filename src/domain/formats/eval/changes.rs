//! What a conversation did to the records.

use std::collections::HashMap;

use crate::domain::record::{Record, RecordKind};

#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub added: Vec<Record>,
    /// As they are afterwards.
    pub edited: Vec<Record>,
    pub deleted: Vec<Record>,
}

impl Changes {
    pub fn between(before: &[Record], after: &[Record]) -> Self {
        let mut unseen: HashMap<_, _> = before.iter().map(|record| (&record.id, record)).collect();
        let mut changes = Self::default();
        for record in after {
            match unseen.remove(&record.id) {
                None => changes.added.push(record.clone()),
                Some(old) if old != record => changes.edited.push(record.clone()),
                Some(_) => {}
            }
        }
        changes.deleted = before.iter().filter(|it| unseen.contains_key(&it.id)).cloned().collect();
        changes
    }

    /// Whether one or more notes were added, and nothing else happened.
    pub fn are_only_new_notes(&self) -> bool {
        !self.added.is_empty()
            && self.added.iter().all(|record| record.kind == RecordKind::Note)
            && self.edited.is_empty()
            && self.deleted.is_empty()
    }
}

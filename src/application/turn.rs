//! What the tools of one turn share: whose turn it is, and what has happened in it so far.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{
    domain::{
        items,
        journal::{Change, Origin, Progress},
        notebook::NotebookId,
        record::{Record, RecordError},
        text::fold,
        turn::TurnRecord,
        wording::Calendar,
    },
    ports::{StoreError, memory::MemoryPort},
};

pub struct Turn {
    pub memory: Arc<dyn MemoryPort>,
    pub notebook: NotebookId,
    pub origin: Origin,
    /// Its "now" is the message's timestamp.
    pub calendar: Calendar,
    pub text: String,
    /// Oldest first.
    pub recent: Vec<TurnRecord>,
    pub log: Mutex<TurnLog>,
}

#[derive(Default)]
pub struct TurnLog {
    pub tools: Vec<String>,
    /// As the store returned them, each with the round in which it was made.
    pub changes: Vec<(u32, Change)>,
    /// Writes that were refused and have not been mended since.
    pub refusals: Vec<Refusal>,
    /// What the queries have returned.
    pub found: Vec<Record>,
    /// Once the store has failed, the turn is abandoned and its event is tried again.
    pub store_error: Option<StoreError>,
}

pub struct Refusal {
    pub round: u32,
    pub content: String,
    /// `None` if the call itself was malformed.
    pub cause: Option<RecordError>,
}

impl Turn {
    pub fn log(&self) -> MutexGuard<'_, TurnLog> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn changes(&self) -> Vec<Change> {
        self.log().changes.iter().map(|(_, change)| change.clone()).collect()
    }

    pub async fn write(
        &self,
        change: Change,
        round: u32,
        progress: Progress,
    ) -> Result<Change, StoreError> {
        let committed = self.memory.write(&self.notebook, &self.origin, change, progress).await?;
        self.log().changes.push((round, committed.clone()));
        Ok(committed)
    }

    /// Whether the message plainly holds more items than the changes so far, and `next`, account
    /// for. A record that is itself a list accounts for each of its items.
    pub fn lacks_items(&self, next: Option<&Record>) -> bool {
        let changes = self.changes();
        let records = changes.iter().map(Change::record).chain(next);
        records.map(|record| items::count(record.content.as_str())).sum::<usize>()
            < items::count(&self.text)
    }

    /// Drops the refusal of an earlier round that a call about `content` is another try at. In
    /// doubt it stays, since a needless warning does less harm than a lost item.
    pub fn supersede_refusal(&self, content: &str, round: u32) {
        let content = fold(content);
        let is_same_item = |refusal: &Refusal| {
            let earlier = fold(&refusal.content);
            earlier.contains(&content)
                || content.contains(&earlier)
                || items::count(&self.text) == 1
        };
        let refusals = &mut self.log().refusals;
        if let Some(at) =
            refusals.iter().position(|refusal| refusal.round < round && is_same_item(refusal))
        {
            refusals.remove(at);
        }
    }
}

impl TurnLog {
    /// Before a second `llm()`, whose rounds count from one again.
    pub fn start_over(&mut self) {
        self.found.clear();
        self.refusals.iter_mut().for_each(|refusal| refusal.round = 0);
    }
}

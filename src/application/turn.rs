//! What the tools of one turn share: whose turn it is, and what has happened in it so far.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{
    domain::{
        journal::{Change, Origin, Progress},
        notebook::NotebookId,
        record::RecordError,
        search,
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
}

impl TurnLog {
    /// Drops the refusal of an earlier round that a call about `content` is another try at.
    pub fn supersede_refusal(&mut self, content: &str, round: u32) {
        let terms = search::query_terms(content);
        let likeness = |refusal: &Refusal| {
            let earlier = search::query_terms(&refusal.content);
            let shared = earlier.iter().filter(|term| terms.contains(term)).count();
            (refusal.round < round && shared * 2 >= earlier.len().min(terms.len()))
                .then_some(shared)
        };
        let alike = self
            .refusals
            .iter()
            .enumerate()
            .filter_map(|(at, refusal)| Some((likeness(refusal)?, at)));
        if let Some((_, at)) = alike.max() {
            self.refusals.remove(at);
        }
    }
}

//! What the tools and rules of one turn share: whose turn it is, and what has happened in it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use chrono::{DateTime, Utc};

use super::extras::ExtrasLog;
use crate::{
    domain::{
        group, items,
        journal::{Change, Origin, Progress},
        media::File,
        notebook::{LocaleDefaults, NotebookId},
        query::RecordQuery,
        quick::{self, Operation, Parsed},
        record::{Record, RecordError, RecordId},
        text::fold,
        time::{Moment, Period},
        turn::TurnRecord,
        wording::Calendar,
    },
    ports::{StoreError, memory::MemoryPort},
};

/// A clone shares the log.
#[derive(Clone)]
pub struct Turn {
    pub memory: Arc<dyn MemoryPort>,
    pub notebook: NotebookId,
    pub origin: Origin,
    /// Its "now" is the message's timestamp.
    pub calendar: Calendar,
    pub defaults: LocaleDefaults,
    pub text: String,
    /// In a group, what the sender is called.
    pub speaker: Option<String>,
    /// What a model is shown beside the text.
    pub files: Vec<File>,
    /// Nobody is there to see a change, so a model gets only the read tools.
    pub is_read_only: bool,
    /// By our own clock, unlike the message's timestamp.
    pub received_at: DateTime<Utc>,
    pub quote: Quote,
    /// Oldest first.
    pub recent: Vec<TurnRecord>,
    pub log: Arc<Mutex<TurnLog>>,
}

#[derive(Clone, Default)]
pub enum Quote {
    #[default]
    None,
    /// A message that we have no record of.
    Unknown,
    /// The turns that the quoted message belongs to.
    Known(Vec<TurnRecord>),
}

#[derive(Default)]
pub struct TurnLog {
    pub tools: Vec<String>,
    /// As the store returned them, each with the round in which it was made.
    pub changes: Vec<(u32, Change)>,
    /// Writes that were refused and have not been mended since.
    pub refusals: Vec<Refusal>,
    /// What the model's queries have returned.
    pub found: Vec<Record>,
    pub totals: Vec<ShownTotal>,
    /// The records that the reply shows, in order.
    pub listed: Vec<RecordId>,
    /// For a record dated "tomorrow" in the small hours: its reading, and the other one.
    pub other_day: Option<(Moment, Moment)>,
    /// Once the store has failed, the turn is abandoned and its event is tried again.
    pub store_error: Option<StoreError>,
    pub extras: ExtrasLog,
}

pub struct Refusal {
    pub round: u32,
    pub content: String,
    /// `None` if the call itself was malformed.
    pub cause: Option<RecordError>,
}

/// The totals of one of the model's queries, as code words them.
pub struct ShownTotal {
    pub round: u32,
    pub period: Option<Period>,
    pub text: String,
}

impl Turn {
    pub fn log(&self) -> MutexGuard<'_, TurnLog> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn changes(&self) -> Vec<Change> {
        self.log().changes.iter().map(|(_, change)| change.clone()).collect()
    }

    pub fn is_in_group(&self) -> bool {
        self.notebook.group().is_some()
    }

    /// Whether somebody else's words may be steering the model.
    pub fn has_read_outside(&self) -> bool {
        !self.files.is_empty() || self.log().extras.has_read_outside
    }

    /// The same turn, for calls that a program makes. The checks that compare a call with the
    /// message would only be in its way.
    pub fn without_message(&self) -> Self {
        Self { text: String::new(), quote: Quote::None, ..self.clone() }
    }

    /// How many items the message plainly holds. Each file is taken for one.
    pub fn items(&self) -> usize {
        if self.files.is_empty() { items::count(&self.text) } else { self.files.len() }
    }

    /// Commits all the changes or none.
    pub async fn write(
        &self,
        mut changes: Vec<Change>,
        round: u32,
        progress: Progress,
    ) -> Result<Vec<Change>, StoreError> {
        if self.is_in_group() {
            changes.iter_mut().for_each(|change| group::sign(change, self.speaker.as_deref()));
        }
        let committed = self.memory.write(&self.notebook, &self.origin, changes, progress).await?;
        self.log().changes.extend(committed.iter().map(|change| (round, change.clone())));
        Ok(committed)
    }

    /// Those that still exist, in the order of `ids`.
    pub async fn records(&self, ids: &[RecordId]) -> Result<Vec<Record>, StoreError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let query = RecordQuery { ids: ids.to_vec(), limit: u32::MAX, ..RecordQuery::default() };
        let mut records = self.memory.query(&self.notebook, &query).await?.records;
        records.sort_by_key(|record| ids.iter().position(|id| *id == record.id));
        Ok(records)
    }

    /// The calendar under the preferences that this turn has set, if it has.
    pub fn latest_calendar(&self) -> Calendar {
        let changed = self.changes().iter().rev().find_map(Change::preferences);
        let locale = changed.map_or(self.calendar.locale, |(_, chosen)| {
            self.defaults.resolve(chosen, &self.text, Some(self.calendar.locale.language))
        });
        Calendar { locale, ..self.calendar }
    }

    /// Whether the rules would file the message, and nothing has been written.
    pub fn is_passed_over(&self) -> bool {
        let is_addition = |parsed: Parsed| matches!(parsed.operation, Operation::Add(_));
        self.changes().is_empty()
            && quick::parse(&self.text, self.calendar).is_some_and(is_addition)
    }

    /// Whether the message plainly holds more items than the changes so far, and `next`, account
    /// for. A record that is itself a list accounts for each of its items, unless it has one
    /// amount for them all. A message that is not
    /// about new records, such as a correction, is not counted in items.
    pub fn lacks_items(&self, next: Option<&Record>) -> bool {
        let changes = self.changes();
        let is_filing =
            next.is_some() || changes.iter().any(|change| matches!(change, Change::Created(_)));
        let records = changes.iter().filter_map(Change::record).chain(next);
        let items_in = |record: &Record| {
            if record.kind.moves_money() || !self.files.is_empty() {
                1
            } else {
                items::count(record.content.as_str())
            }
        };
        is_filing && records.map(items_in).sum::<usize>() < self.items()
    }

    /// Drops the refusal of an earlier round that a call about `content` is another try at. In
    /// doubt it stays, since a needless warning does less harm than a lost item.
    pub fn supersede_refusal(&self, content: &str, round: u32) {
        let content = fold(content);
        let is_same_item = |refusal: &Refusal| {
            let earlier = fold(&refusal.content);
            earlier.contains(&content) || content.contains(&earlier) || self.items() == 1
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
        self.totals.clear();
        self.refusals.iter_mut().for_each(|refusal| refusal.round = 0);
    }
}

//! Erasing a record: it is deleted, and its words are not kept for an undo.

use super::{
    executor::Executor,
    outcome::{Outcome, Shown},
    targets::which,
};
use crate::{
    domain::{
        chat::{conversation::STILL_IN_MIND, turn::TurnRecord},
        reading::Likeness,
        record::{
            Record, RecordId,
            journal::{Change, Progress},
            operation::{Action, Target},
        },
        text::fold,
    },
    ports::StoreError,
};

impl Executor {
    pub(super) async fn erase(
        &mut self,
        target: &Target,
        progress: Progress,
    ) -> Result<Outcome, StoreError> {
        let ids = match self.resolve(target, &Action::Erase).await? {
            Ok(records) if !self.is_beyond_doubt(target, &records) => {
                return Ok(which(&Action::Erase, records));
            }
            Ok(records) => {
                let ids = Vec::from_iter(records.iter().map(|record| record.id.clone()));
                self.commit(records.into_iter().map(Change::Erased).collect(), progress).await?;
                ids
            }
            Err(instead) => match self.already_deleted(target).await? {
                none if none.is_empty() => return Ok(*instead),
                ids => ids,
            },
        };
        Ok(Outcome::Shown(Shown::Erased(ids)))
    }

    /// Nothing brings an erased record back, and the receipt cannot name it, so anything less is asked about.
    fn is_beyond_doubt(&self, target: &Target, records: &[Record]) -> bool {
        let just_handled = self.just_handled();
        records.iter().all(|record| match target {
            Target::Ids(_) | Target::Numbers(_) => true,
            Target::Named(name) => fold(&name.words) == fold(record.content.as_str()),
            _ => just_handled.contains(&record.id),
        })
    }

    /// The deleted records that the target means. They are unwanted already, so none is asked about.
    async fn already_deleted(&self, target: &Target) -> Result<Vec<RecordId>, StoreError> {
        match target {
            Target::That => {
                let ids = self.just_handled();
                Ok(if self.records(&ids).await?.is_empty() { ids } else { Vec::new() })
            }
            Target::Named(name) if !Likeness::is_nameless(name, self.calendar) => {
                let mut records = self.memory.deleted(&self.notebook).await?;
                records.retain(|record| Likeness::of(name, record, self.calendar) > Likeness::Near);
                Ok(records.into_iter().map(|record| record.id).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The records that the quoted message filed or changed, or else the message just before.
    fn just_handled(&self) -> Vec<RecordId> {
        let is_fresh = |last: &&TurnRecord| {
            self.calendar.now - last.at <= STILL_IN_MIND && !last.exit.is_unprompted()
        };
        let last = self
            .conversation
            .recent
            .last()
            .filter(|_| !self.conversation.is_quoting())
            .filter(is_fresh);
        self.conversation
            .quoted()
            .iter()
            .chain(last)
            .flat_map(|turn| turn.records.clone())
            .collect()
    }

    /// An erasure leaves nothing in the journal, so "undo" would reach past it to something else.
    pub(super) fn has_just_erased(&self) -> bool {
        let last = self.conversation.recent.iter().rfind(|turn| !turn.records.is_empty());
        last.is_some_and(|turn| turn.state.as_ref().is_some_and(|state| !state.erased.is_empty()))
    }
}

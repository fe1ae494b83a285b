//! Erasing a record: it is deleted, and its words are not kept for an undo.

use super::{
    executor::Executor,
    outcome::{Outcome, Shown},
    targets::which,
};
use crate::{
    domain::record::{
        Record, RecordId,
        journal::{Change, Progress},
        operation::{Action, Target},
    },
    domain::{
        chat::{conversation::STILL_IN_MIND, turn::TurnRecord},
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
                self.commit(records.into_iter().map(Change::Deleted).collect(), progress).await?;
                ids
            }
            Err(instead) => match self.just_deleted(target).await? {
                none if none.is_empty() => return Ok(*instead),
                ids => ids,
            },
        };
        self.memory.erase(&self.notebook, &ids).await?;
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

    /// What "erase that" means after "delete that".
    async fn just_deleted(&self, target: &Target) -> Result<Vec<RecordId>, StoreError> {
        let ids = self.just_handled();
        let are_gone = *target == Target::That && self.records(&ids).await?.is_empty();
        Ok(if are_gone { ids } else { Vec::new() })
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
        last.is_some_and(|turn| turn.tools.iter().any(|tool| tool == "erase_record"))
    }
}

//! Erasing a record: it is deleted, and its words are not kept for an undo.

use super::{
    executor::Executor,
    outcome::{Outcome, Refusal, Shown},
    targets::which,
};
use crate::{
    domain::{
        chat::{conversation::STILL_IN_MIND, turn::TurnRecord},
        reading::Likeness,
        record::{
            Record, RecordId,
            journal::{Change, Progress},
            operation::{Action, Name, Target},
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
                Ok(none) if none.is_empty() => return Ok(*instead),
                Ok(ids) => ids,
                Err(refusal) => return Ok(Outcome::Refused(refusal)),
            },
        };
        Ok(Outcome::Shown(Shown::Erased(ids)))
    }

    /// Nothing brings an erased record back, and the receipt cannot name it, so anything less is asked about.
    fn is_beyond_doubt(&self, target: &Target, records: &[Record]) -> bool {
        let just_handled = self.just_handled();
        records.iter().all(|record| match target {
            Target::Ids(_) | Target::Numbers(_) => true,
            Target::Named(name) => is_title(name, record),
            _ => just_handled.contains(&record.id),
        })
    }

    /// The deleted records that the target means. A name must fit only one, or be their exact title.
    async fn already_deleted(
        &self,
        target: &Target,
    ) -> Result<Result<Vec<RecordId>, Refusal>, StoreError> {
        Ok(match target {
            Target::That => {
                let ids = self.just_handled();
                Ok(if self.records(&ids).await?.is_empty() { ids } else { Vec::new() })
            }
            Target::Named(name) if !Likeness::is_nameless(name, self.calendar) => {
                let (exact, alike): (Vec<_>, Vec<_>) =
                    (self.memory.deleted(&self.notebook).await?)
                        .into_iter()
                        .filter(|record| Likeness::of(name, record, self.calendar) > Likeness::Near)
                        .partition(|record| is_title(name, record));
                match (exact.is_empty(), alike.len()) {
                    (true, 2..) => Err(Refusal::SeveralDeleted),
                    (true, _) => Ok(alike.into_iter().map(|record| record.id).collect()),
                    (false, _) => Ok(exact.into_iter().map(|record| record.id).collect()),
                }
            }
            _ => Ok(Vec::new()),
        })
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

fn is_title(name: &Name, record: &Record) -> bool {
    fold(&name.words) == fold(record.content.as_str())
}

//! Erasing a record: it is deleted, and its words are not kept for an undo.

use super::{
    executor::Executor,
    outcome::{Outcome, Shown},
};
use crate::{
    domain::record::{
        RecordId,
        journal::{Change, Progress},
        operation::{Action, Target},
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

    /// What "erase that" means after "delete that".
    async fn just_deleted(&self, target: &Target) -> Result<Vec<RecordId>, StoreError> {
        let last =
            self.conversation.last_subject(self.calendar.now).filter(|_| *target == Target::That);
        let ids = Vec::from_iter(self.quoted_or(last).iter().flat_map(|turn| turn.records.clone()));
        let are_gone = *target == Target::That && self.records(&ids).await?.is_empty();
        Ok(if are_gone { ids } else { Vec::new() })
    }
}

//! What the user wants borne in mind, and the setting that such a note can be.

use super::{executor::Executor, outcome::Changed};
use crate::{
    domain::{
        record::{Record, RecordKind, journal::Change, query::Found},
        time::Moment,
    },
    ports::StoreError,
};

impl Executor {
    /// Newest first.
    pub async fn standing(&self) -> Result<Found, StoreError> {
        let mut records = self.memory.setup(&self.notebook).await?;
        records.retain(|record| record.is_standing && !self.is_in_group());
        Ok(Found { count: records.len() as u64, records, ..Found::default() })
    }

    /// A new appointment gets the lead that the user always wants, and a new such lead replaces the
    /// old. In a group, nothing stands.
    pub(super) async fn obey_standing(&self, wanted: &mut Changed) -> Result<(), StoreError> {
        let is_appointment = |it: &Record| {
            it.kind == RecordKind::Event && matches!(it.due, Some(Moment::Instant(_)))
        };
        let is_affected = |it: &Change| matches!(it, Change::Created(new) if new.is_standing || is_appointment(new));
        if !wanted.changes.iter().any(is_affected) {
            return Ok(());
        }
        let usual = self.standing().await?.records.into_iter().find(|it| it.remind.is_some());
        let mut is_replaced = false;
        for change in &mut wanted.changes {
            let Change::Created(new) = change else { continue };
            new.is_standing &= !self.is_in_group();
            is_replaced |= new.is_standing && new.remind.is_some();
            if is_appointment(new) && new.remind.is_none() && !new.is_scheduled_prompt() {
                new.remind = usual.as_ref().and_then(|usual| usual.remind.clone());
            }
        }
        wanted.changes.extend(usual.filter(|_| is_replaced).map(Change::Deleted));
        Ok(())
    }
}

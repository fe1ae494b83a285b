//! Works out which records "that", "2" or a name stands for, and asks when it cannot be sure.

use super::{
    executor::Executor,
    outcome::{Outcome, Question, Refusal},
};
use crate::{
    domain::{
        chat::{
            conversation::{Quote, STILL_IN_MIND},
            event::EventId,
            turn::{ExitReason, TurnRecord},
        },
        record::{
            Record, RecordId, RecordKind, Status,
            operation::{Action, Target},
            query::RecordQuery,
        },
        search,
        text::fold,
        time::Period,
    },
    ports::StoreError,
};

const MAX_CHOICES: usize = 10;
const MAX_MATCHES: u32 = 50;

/// The records that are meant, or the question or refusal that takes their place.
type Resolved = Result<Vec<Record>, Outcome>;

impl Executor {
    pub(super) async fn resolve(
        &self,
        target: &Target,
        action: &Action,
    ) -> Result<Resolved, StoreError> {
        match target {
            Target::Named(name) => self.by_name(name, None, action).await,
            Target::NamedWithin(name, period) => self.by_name(name, Some(*period), action).await,
            Target::Ids(ids) => self.by_ids(ids).await,
            Target::FiledBy(event) => self.as_filed_by(event).await,
            _ if matches!(self.conversation.quote, Quote::Unknown) => {
                Ok(refuse(Refusal::UnknownQuote))
            }
            Target::Numbers(positions) => self.by_numbers(positions).await,
            Target::That => self.that(action).await,
        }
    }

    pub(super) async fn by_ids(&self, ids: &[RecordId]) -> Result<Resolved, StoreError> {
        match self.records(ids).await? {
            none if none.is_empty() => {
                self.gone(&RecordQuery::of_ids(ids), Refusal::NoSuchNumber).await
            }
            records => Ok(Ok(records)),
        }
    }

    async fn as_filed_by(&self, event: &EventId) -> Result<Resolved, StoreError> {
        let journal = self.memory.journal(&self.notebook, event).await?;
        let filed = journal.first().and_then(|entry| entry.change.record());
        let now = self.records(filed.map(|record| record.id.clone()).as_slice()).await?;
        let is_untouched = filed.is_some() && now.first() == filed;
        Ok(if is_untouched { Ok(now) } else { refuse(Refusal::StaleButton) })
    }

    async fn by_numbers(&self, positions: &[usize]) -> Result<Resolved, StoreError> {
        // Only a list that code wrote is known to be numbered in this order.
        let list = (self.quoted_or(self.conversation.last_list(self.calendar.now)).iter())
            .find(|earlier| earlier.exit != ExitReason::Answered && !earlier.listed.is_empty());
        let Some(list) = list else { return Ok(refuse(Refusal::NoList)) };
        let ids: Option<Vec<RecordId>> =
            positions.iter().map(|at| list.listed.get(at.checked_sub(1)?).cloned()).collect();
        self.by_ids(&ids.unwrap_or_default()).await
    }

    async fn that(&self, action: &Action) -> Result<Resolved, StoreError> {
        let earlier = self.quoted_or(self.conversation.last_subject(self.calendar.now));
        let is_stale = !self.conversation.is_quoting()
            && earlier.iter().any(|last| self.calendar.now - last.at > STILL_IN_MIND);
        let ids: Vec<RecordId> = earlier.iter().flat_map(TurnRecord::subjects).cloned().collect();
        let mut records = self.records(&ids).await?;
        records.retain(|record| action.suits(record));
        match records.is_empty() {
            true => self.gone(&RecordQuery::of_ids(&ids), Refusal::NoSubject).await,
            false if is_stale => Ok(Err(which(action, records))),
            false => Ok(one_or_ask(action, records)),
        }
    }

    fn quoted_or<'a>(&'a self, last: Option<&'a TurnRecord>) -> &'a [TurnRecord] {
        match &self.conversation.quote {
            Quote::Known(quoted) => quoted,
            _ => last.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    async fn by_name(
        &self,
        name: &str,
        within: Option<Period>,
        action: &Action,
    ) -> Result<Resolved, StoreError> {
        let text = Some(name.to_owned());
        let mut query =
            RecordQuery { text, whole_match: true, limit: MAX_MATCHES, ..RecordQuery::default() };
        if *action == Action::Finish {
            (query.kinds, query.status) = (vec![RecordKind::Task], Some(Status::Open));
        }
        let mut matches = self.suitable(&query, action).await?;
        if matches.is_empty() {
            return self.by_near_name(name, query, action).await;
        }
        if let Some(period) = within {
            // Deleting a series is not what "cancel Monday's meeting" asks for.
            let is_then = |record: &Record| {
                let day = record.filed_under().day(self.calendar.locale.zone);
                (period.first_day..period.until_day).contains(&day) && record.repeat.is_none()
            };
            if !narrow(&mut matches, is_then) {
                return Ok(Err(which_of_these_instead(action, matches)));
            }
        }
        narrow(&mut matches, |record| fold(record.content.as_str()) == fold(name));
        Ok(one_or_ask(action, matches))
    }

    async fn by_near_name(
        &self,
        name: &str,
        exact: RecordQuery,
        action: &Action,
    ) -> Result<Resolved, StoreError> {
        let deleted = self.deleted_in_notion(&exact).await?;
        if !deleted.is_empty() {
            return Ok(refuse(Refusal::DeletedInNotion(deleted)));
        }
        let mut near = self.suitable(&RecordQuery { whole_match: false, ..exact }, action).await?;
        // Finishing is harmless enough to do on a name that differs only in its grammar.
        let is_same = |record: &Record| search::has_every_character(record, name);
        Ok(if *action == Action::Finish && narrow(&mut near, is_same) {
            one_or_ask(action, near)
        } else if near.is_empty() {
            refuse(Refusal::NothingNamed(name.to_owned()))
        } else {
            Err(which_of_these_instead(action, near))
        })
    }

    async fn suitable(
        &self,
        query: &RecordQuery,
        action: &Action,
    ) -> Result<Vec<Record>, StoreError> {
        let mut records = self.find(query).await?.records;
        records.retain(|record| action.suits(record));
        Ok(records)
    }

    /// Says that the records were deleted in Notion, if they were.
    async fn gone(&self, query: &RecordQuery, otherwise: Refusal) -> Result<Resolved, StoreError> {
        let deleted = self.deleted_in_notion(query).await?;
        Ok(refuse(if deleted.is_empty() { otherwise } else { Refusal::DeletedInNotion(deleted) }))
    }
}

/// Keeps only the records that fit, if any does, and says whether one did.
fn narrow(records: &mut Vec<Record>, fits: impl Fn(&Record) -> bool) -> bool {
    let has_fit = records.iter().any(&fits);
    records.retain(|record| !has_fit || fits(record));
    has_fit
}

fn one_or_ask(action: &Action, records: Vec<Record>) -> Resolved {
    if records.len() == 1 { Ok(records) } else { Err(which(action, records)) }
}

pub(super) fn which(action: &Action, records: Vec<Record>) -> Outcome {
    ask(action, records, false)
}

fn which_of_these_instead(action: &Action, records: Vec<Record>) -> Outcome {
    ask(action, records, true)
}

fn ask(action: &Action, mut choices: Vec<Record>, is_loose: bool) -> Outcome {
    let count = choices.len();
    choices.truncate(MAX_CHOICES);
    Outcome::Asked(Question::Which { action: action.clone(), choices, count, is_loose })
}

fn refuse(refusal: Refusal) -> Resolved {
    Err(Outcome::Refused(refusal))
}

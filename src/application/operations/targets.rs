//! Works out which records "that", "2" or a name stands for, and asks when it cannot be sure.

use rust_decimal::Decimal;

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
            wording::Calendar,
        },
        reading::Likeness,
        record::{
            Record, RecordId, RecordKind, Status,
            operation::{Action, Name, Target},
            query::RecordQuery,
        },
        series,
        time::Moment,
    },
    ports::StoreError,
};

const MAX_CHOICES: usize = 10;
const MAX_MATCHES: u32 = 50;

/// The records that are meant, or the question or refusal that takes their place.
pub(super) type Resolved = Result<Vec<Record>, Box<Outcome>>;

impl Executor {
    pub(super) async fn resolve(
        &self,
        target: &Target,
        action: &Action,
    ) -> Result<Resolved, StoreError> {
        match target {
            Target::Named(name) => self.by_name(name, action).await,
            Target::Series { words, is_plain } => self.by_mention(words, *is_plain, action).await,
            Target::Items { words, all_but } => self.by_items(words, *all_but).await,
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
        if ids.iter().any(RecordId::is_outside) {
            return Ok(refuse(Refusal::ReadOnly));
        }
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
        records.retain(|record| *action == Action::Cancel || action.suits(record));
        match records.is_empty() {
            true => self.gone(&RecordQuery::of_ids(&ids), Refusal::NoSubject).await,
            false if is_stale => Ok(Err(which(action, records).into())),
            false => Ok(one_or_ask(action, records)),
        }
    }

    /// The records of the quoted message, or of the last one that had any and is still in mind.
    pub(super) async fn last_spoken_of(&self) -> Result<Vec<Record>, StoreError> {
        let last = self
            .conversation
            .last_subject(self.calendar.now)
            .filter(|last| self.calendar.now - last.at <= STILL_IN_MIND);
        self.records(&Vec::from_iter(
            self.quoted_or(last).iter().flat_map(TurnRecord::subjects).cloned(),
        ))
        .await
    }

    fn quoted_or<'a>(&'a self, last: Option<&'a TurnRecord>) -> &'a [TurnRecord] {
        match &self.conversation.quote {
            Quote::Known(quoted) => quoted,
            _ => last.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    async fn by_name(&self, name: &Name, action: &Action) -> Result<Resolved, StoreError> {
        let (calendar, zone) = (self.calendar, self.calendar.locale.zone);
        let is_nameless = Likeness::is_nameless(name, calendar);
        let mut query = RecordQuery { limit: MAX_MATCHES, ..RecordQuery::default() };
        query.text = Some(name.words.clone()).filter(|_| !is_nameless);
        query.period = name.within.first().copied().filter(|_| is_nameless);
        if action.is_about_task() {
            (query.kinds, query.status) = (vec![RecordKind::Task], Some(Status::Open));
        }
        let is_named = !is_nameless || (query.period.is_some() && !name.is_deed);
        let mut records =
            if is_named { self.candidates(&query, action).await? } else { Vec::new() };
        let likeness = |record: &Record| match is_nameless {
            true => Likeness::Near,
            false => Likeness::of(name, record, calendar),
        };
        // "Dentist" fits "dentist" and "Amy's dentist" alike until the day has had its say.
        let best = records.iter().map(likeness).max().unwrap_or(Likeness::Unlike);
        records.retain(|record| likeness(record) >= best.clamp(Likeness::Near, Likeness::Within));
        if best <= Likeness::Near {
            let deleted = self.deleted_in_notion(&query).await?;
            return Ok(match records.is_empty() || name.is_deed {
                _ if !deleted.is_empty() && !name.is_deed => {
                    refuse(Refusal::DeletedInNotion(deleted))
                }
                true => refuse(Refusal::NothingNamed),
                false => Err(which_of_these_instead(action, records)),
            });
        }
        let is_then = |record: &Record| {
            name.may_be_dated_as(record, zone) && (record.repeat.is_none() || record.kind.is_plan())
        };
        if !name.within.is_empty() && !narrow(&mut records, is_then) && !action.is_about_task() {
            return Ok(Err(which_of_these_instead(action, records)));
        }
        narrow(&mut records, |record| name.amount.is_some() && amount_of(record) == name.amount);
        let is_series =
            records.iter().any(|record| record.repeat.is_some() && record.kind.is_plan());
        if is_series || matches!(action, Action::Move(_) | Action::Cancel | Action::Remind(_)) {
            narrow(&mut records, |record| is_live_plan(record, calendar));
        }
        let last = self.conversation.just_filed(calendar.now);
        if action.category().is_some() {
            // The others are offered afterwards.
            narrow(&mut records, |record| Some(&record.id) == last);
            let newest =
                records.into_iter().max_by_key(|it| (it.filed_under().start(zone), it.captured_at));
            return Ok(Ok(Vec::from_iter(newest)));
        }
        narrow(&mut records, |record| likeness(record) == Likeness::Same);
        narrow(&mut records, |record| record.kind != RecordKind::Rule);
        if matches!(action, Action::SetAmount(..) | Action::SetCurrency(_)) {
            narrow(&mut records, |record| Some(&record.id) == last);
            // 「房租改成9000」 is about the rent to come.
            narrow(&mut records, |record| record.kind.booked_as().is_some());
        }
        Ok(one_or_ask(action, records))
    }

    /// What the search finds, and the open plans, which a near miss in the search must not hide.
    async fn candidates(
        &self,
        query: &RecordQuery,
        action: &Action,
    ) -> Result<Vec<Record>, StoreError> {
        let mut records = self.find(query).await?.records;
        if query.kinds.is_empty() {
            use RecordKind::*;
            let kinds = vec![Task, Event, RecurringExpense, RecurringIncome];
            let mut plans = self.find(&RecordQuery { kinds, ..query.clone() }).await?.records;
            plans.retain(|plan| !records.contains(plan));
            records.append(&mut plans);
        }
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
pub(super) fn narrow(records: &mut Vec<Record>, fits: impl Fn(&Record) -> bool) -> bool {
    let has_fit = records.iter().any(&fits);
    records.retain(|record| !has_fit || fits(record));
    has_fit
}

fn amount_of(record: &Record) -> Option<Decimal> {
    Some(record.money?.size().major())
}

/// An open task, or an event that is not over.
fn is_live_plan(record: &Record, calendar: Calendar) -> bool {
    let zone = calendar.locale.zone;
    let is_over = (record.kind == RecordKind::Event
        || (record.kind.is_plan() && record.repeat.is_some()))
        && record.due.is_some()
        && record.exceptions.paused_from().is_none()
        && series::starts(record, Moment::Day(calendar.today()).start(zone), zone).next().is_none();
    (record.kind.is_plan() || record.kind.booked_as().is_some())
        && record.status != Some(Status::Done)
        && !is_over
}

pub(super) fn one_or_ask(action: &Action, records: Vec<Record>) -> Resolved {
    if records.len() == 1 { Ok(records) } else { Err(which(action, records).into()) }
}

pub(super) fn which(action: &Action, records: Vec<Record>) -> Outcome {
    ask(action, records, false)
}

fn which_of_these_instead(action: &Action, records: Vec<Record>) -> Box<Outcome> {
    ask(action, records, true).into()
}

fn ask(action: &Action, mut choices: Vec<Record>, is_loose: bool) -> Outcome {
    let count = choices.len();
    choices.truncate(MAX_CHOICES);
    Outcome::Asked(Question::Which { action: action.clone(), choices, count, is_loose })
}

pub(super) fn refuse(refusal: Refusal) -> Resolved {
    Err(Outcome::Refused(refusal).into())
}

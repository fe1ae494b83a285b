//! What may be done to a record, whether a model or a rule asks for it.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use crate::domain::{
    chat::wording::Calendar,
    formats::record_json::{Defaults, RecordJson},
    ledger::{
        category::Category,
        money::{Currency, Money},
    },
    record::{
        Content, Record, RecordError, RecordKind, Status, journal::Change, list::ListName,
        tags::Tags,
    },
    series::{
        alteration::{self, Alteration},
        exceptions::Exceptions,
        reminder::Alerts,
    },
    text::one_line,
    time::{
        Moment, Repeat, local_instant,
        phrase::{self, Context, Leaning, Timing, Unread},
    },
};

/// "Now" is a minute wide, since people and models name times to the minute.
const PRESENT: TimeDelta = TimeDelta::minutes(1);

/// Fields that are `None` stay as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edit {
    pub kind: Option<RecordKind>,
    pub content: Option<Content>,
    pub when: Option<When>,
    /// `Some(None)` ends the repeating.
    pub repeat: Option<Option<Repeat>>,
    /// For a series, in place of the two above.
    pub alteration: Option<Alteration>,
    pub remind: Option<Alerts>,
    pub snooze: Option<DateTime<Utc>>,
    pub status: Option<Status>,
    /// Which occurrence of a series is finished, if not the nearest.
    pub occurrence: Option<Moment>,
    /// In major units.
    pub amount: Option<String>,
    pub currency: Option<Currency>,
    pub category: Option<Category>,
    pub list: Option<ListName>,
    pub tags: Option<Tags>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum When {
    /// Read against the record's present time, so 「四點」 keeps its day.
    Phrase(String),
    Never,
}

impl Edit {
    /// Empty if the record is that way already.
    pub fn apply(
        mut self,
        before: &Record,
        calendar: Calendar,
    ) -> Result<Vec<Change>, RecordError> {
        let alteration = self.alteration.take();
        let edited = self.on_fields(before, calendar)?;
        let Some(alteration) = alteration else { return Ok(Vec::from_iter(edited)) };
        let mut changes = alteration
            .apply(edited.as_ref().and_then(Change::record).unwrap_or(before), calendar)?;
        match changes.first_mut() {
            Some(Change::Updated { before: was, .. }) => **was = before.clone(),
            Some(Change::Deleted(was)) => *was = before.clone(),
            _ => changes.extend(edited),
        }
        Ok(changes)
    }

    fn on_fields(self, before: &Record, calendar: Calendar) -> Result<Option<Change>, RecordError> {
        let mut after = before.clone();
        after.kind = self.kind.unwrap_or(after.kind);
        after.content = self.content.unwrap_or(after.content);
        after.tags = self.tags.unwrap_or(after.tags);
        after.category = self.category.or(after.category);
        after.status = self.status.or(after.status);
        after.list = self.list.or(after.list);
        if self.when.is_some() || self.remind.is_some() || self.status == Some(Status::Done) {
            after.snoozed_until = None;
        }
        after.remind =
            self.remind.map(|alerts| alerts.over(before.remind.as_ref())).or(after.remind);
        after.snoozed_until = self.snooze.or(after.snoozed_until);
        if let Some(amount) =
            self.amount.or_else(|| before.money.map(|money| money.major_units().to_string()))
        {
            let currency = self.currency.or(before.money.map(|money| money.currency));
            after.money =
                Some(Money::parse(&amount, currency.unwrap_or(calendar.locale.currency))?);
        }
        match self.when {
            Some(When::Phrase(phrase)) => reschedule(&mut after, &phrase, calendar)?,
            Some(When::Never) => (after.due, after.end, after.repeat) = (None, None, None),
            None => {}
        }
        after.repeat = self.repeat.unwrap_or(after.repeat);
        if after.repeat.is_none() {
            after.exceptions = Exceptions::default();
        }
        if before.repeat.is_none() && after.repeat.is_some() {
            after.kind = after.kind.recurring();
        }
        if after.repeat.is_some() && after.due.is_none() && before.repeat != after.repeat {
            return Err(RecordError::Incomplete { field: "repeat", needs: "when" });
        }
        let is_finished = after.status == Some(Status::Done) && before.status != after.status;
        let has_recurred = is_finished && alteration::finish(&mut after, self.occurrence, calendar);
        if has_recurred {
            after.status = before.status;
        }
        after.done_at = match (before.status, after.status) {
            _ if is_finished && after != *before => Some(calendar.now),
            (Some(Status::Done), Some(Status::Open)) => None,
            _ => after.done_at,
        };
        let (after, before) = (checked(&after, calendar)?, Box::new(before.clone()));
        Ok(match has_recurred {
            _ if after == *before => None,
            true if (after.due, &after.exceptions) != (before.due, &before.exceptions) => {
                Some(Change::Recurred { before, after })
            }
            _ => Some(Change::Updated { before, after }),
        })
    }
}

/// Things to do lie ahead, and money that has moved lies behind.
pub fn time_context(kind: RecordKind, calendar: Calendar) -> Context {
    calendar.context(if kind.moves_money() { Leaning::Past } else { Leaning::Future })
}

pub fn unread(phrase: &str, cause: Unread) -> RecordError {
    RecordError::Phrase { phrase: one_line(phrase, 60), cause }
}

/// Dates a new record, and checks it as a whole.
pub fn schedule(
    mut record: Record,
    when: Option<&Timing>,
    calendar: Calendar,
) -> Result<Record, RecordError> {
    match when {
        Some(when) => {
            (record.due, record.end, record.repeat) =
                (Some(when.start), when.end, when.repeat.clone())
        }
        None if record.kind.moves_money() => record.due = Some(Moment::Day(calendar.today())),
        None => {}
    }
    if record.repeat.is_some() {
        record.kind = record.kind.recurring();
    }
    // Only what can be done can be counted from when it was.
    if record.kind == RecordKind::Event
        && record.repeat.as_ref().is_some_and(Repeat::counts_from_done)
    {
        (record.kind, record.status) = (RecordKind::Task, Some(Status::Open));
    }
    if record.kind.booked_as().is_some() {
        // The hour means nothing to a ledger.
        record.due = record.due.map(|due| Moment::Day(due.day(calendar.locale.zone)));
        record.end = None;
    }
    refuse_past(&record, calendar)?;
    checked(&record, calendar)
}

/// A repeating time follows the person to their new zone, so 07:00 is still 07:00.
pub fn follow_wall_clock(before: &Record, from: Tz, to: Tz) -> Option<Change> {
    let moved = |moment| match moment {
        Moment::Instant(instant) => {
            Moment::Instant(local_instant(instant.with_timezone(&from).naive_local(), to))
        }
        day => day,
    };
    let mut after = before.clone();
    move_start(&mut after, moved(before.due?), to);
    (after != *before).then(|| Change::Updated { before: Box::new(before.clone()), after })
}

fn reschedule(record: &mut Record, text: &str, calendar: Calendar) -> Result<(), RecordError> {
    let context = time_context(record.kind, calendar);
    let reading = match record.due {
        Some(current) => phrase::amend(text, current, context),
        None => phrase::read(text, context),
    };
    let Timing { start, end, repeat, .. } = reading.map_err(|cause| unread(text, cause))?;
    move_start(record, start, context.zone);
    record.end = end.or(record.end);
    record.repeat = repeat.or(record.repeat.as_ref().map(Repeat::without_fixed_time));
    refuse_past(record, calendar)
}

/// Keeps the record's length, unless it goes from days to hours or back.
pub fn move_start(record: &mut Record, start: Moment, zone: Tz) {
    record.end = match (record.due, record.end, start) {
        (Some(Moment::Instant(from)), Some(Moment::Instant(until)), Moment::Instant(start)) => {
            Some(Moment::Instant(start + (until - from)))
        }
        (Some(from), Some(Moment::Day(until)), Moment::Day(start)) => {
            Some(Moment::Day(start + (until - from.day(zone))))
        }
        _ => None,
    };
    record.due = Some(start);
}

/// A past event may be a diary entry, but a task in the past could never be reminded of.
fn refuse_past(record: &Record, calendar: Calendar) -> Result<(), RecordError> {
    let is_open_task = record.kind == RecordKind::Task && record.status == Some(Status::Open);
    let is_past = match record.end.or(record.due) {
        Some(Moment::Instant(instant)) => instant + PRESENT < calendar.now,
        Some(Moment::Day(end)) if record.end.is_some() => end <= calendar.today(),
        Some(Moment::Day(day)) => day < calendar.today(),
        None => false,
    };
    match record.due.filter(|_| is_open_task && is_past && record.repeat.is_none()) {
        Some(due) => {
            Err(RecordError::InThePast { iso: due.to_iso(calendar.locale.zone), moment: due })
        }
        None => Ok(()),
    }
}

/// Holds the record to the rules of import, so that whatever is stored can be read back.
pub fn checked(record: &Record, calendar: Calendar) -> Result<Record, RecordError> {
    let (zone, currency) = (calendar.locale.zone, calendar.locale.currency);
    RecordJson::new(record, zone).to_record(Defaults { zone, currency, now: calendar.now })
}

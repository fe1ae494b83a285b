//! Money that is more than spent or earned: refunds, loans, splits, transfers, recurring entries,
//! budgets and categories.

mod budgets;
mod categories;
mod loans;
mod movements;
mod recurring;
mod splits;

pub use self::{categories::read as read_lesson, loans::is_same_person};
use super::{Intent, message::Message, requests, sum::Sum, timed::Timed};
use crate::domain::{
    ledger::money::Money,
    reading::grammar::{Class, Form, Match, Words},
    record::{
        RecordKind,
        operation::{Draft, Portion, Terms},
    },
    time::phrase::{Leaning, Timing},
};

/// A longer message is a story, whose one amount may be anything.
const MAX_WEIGHT: usize = 44;

pub fn read(message: &Message) -> Option<Intent> {
    if let Some(intent) = budgets::read(message) {
        return Some(intent);
    }
    if message.asks()
        || message.words.weight() > MAX_WEIGHT
        || requests::reminder(message).is_some()
    {
        return None;
    }
    (recurring::read(message).or_else(|| splits::unequal(message)))
        .or_else(|| Told::of(message)?.read())
        .or_else(|| splits::afterwards(message))
}

/// One of several items, which never falls back on the rules for a whole message.
pub fn entry(message: &Message) -> Option<Intent> {
    let told = Told::of(message)
        .filter(|told| told.sum.is_some() && requests::reminder(message).is_none());
    recurring::repeating(message).or_else(|| told?.read())
}

/// A message that tells of money which has moved, apart from its day and its amount.
struct Told<'a> {
    message: &'a Message,
    /// With a gap where the amount was.
    words: Words,
    sum: Option<Sum>,
    day: Option<Timing>,
    is_clear: bool,
}

impl<'a> Told<'a> {
    /// `None` for what is still to happen, and where there are several amounts.
    fn of(message: &'a Message) -> Option<Self> {
        let (behind, ahead) = (message.timed(Leaning::Past), message.timed(Leaning::Future));
        let is_later =
            |timed: &Timed| timed.days_ahead() > Some(0) || timed.is_deadline() || timed.repeats();
        let lies_ahead = is_later(&behind) || (behind.days_ahead() < Some(-60) && is_later(&ahead));
        // In 「借給阿哲500 下週還」 only the paying back lies ahead.
        let words = if lies_ahead { &message.words } else { &behind.rest };
        let sum = Sum::find(words, message.calendar.locale.currency);
        let said_first = match &sum {
            Some(sum) => words.head(sum.amount.range.end),
            None if words.key().is_ascii() => words.clauses().into_iter().next()?,
            None => words.head(
                words.keys().iter().position(|key| " ,、。".contains(*key)).unwrap_or(words.len()),
            ),
        };
        let is_to_come = said_first.is(Form::Intention)
            || said_first.is(Form::NotYet)
            || (lies_ahead && message.part(&said_first).timed(Leaning::Future).when.is_some());
        let rest = words.blanked(sum.iter().flat_map(|sum| sum.places.clone()));
        let day =
            behind.timing().filter(|it| it.names_day && it.end.is_none() && !lies_ahead).cloned();
        (!is_to_come && rest.amounts().is_empty()).then_some(Self {
            message,
            words: rest,
            sum,
            day,
            is_clear: behind.is_clear && !lies_ahead,
        })
    }

    fn read(&self) -> Option<Intent> {
        let shares = self.words.is(Form::Split);
        (shares.then(|| splits::read(self)).flatten().or_else(|| movements::transfer(self)))
            .or_else(|| (!shares).then(|| loans::read(self))?)
            .or_else(|| movements::refund(self))
            .or_else(|| splits::read(self))
    }

    fn money(&self) -> Option<Money> {
        self.sum.as_ref().map(|sum| sum.money)
    }

    fn portion(&self) -> Portion {
        if self.words.has(Class::Half) { Portion::Half } else { Portion::All }
    }

    /// Whether the amount is what is still owed: "all but $75".
    fn speaks_of_remainder(&self) -> bool {
        let Some(sum) = &self.sum else { return false };
        let before = self.words.head(sum.amount.range.start).trimmed();
        before.ending(Class::Remainder, before.len()).is_some()
    }

    /// Under its own words, without the amount.
    fn draft(&self, kind: RecordKind, terms: Terms) -> Draft {
        let name = self.words.cut(self.sum.iter().flat_map(|sum| sum.places.clone()));
        Draft {
            when: self.day.clone().map(Ok),
            money: self.money(),
            terms: Terms {
                working: self.sum.as_ref().and_then(|sum| sum.working.clone()),
                ..terms
            },
            ..Draft::new(kind, name.typed())
        }
    }

    /// Whether the pattern has accounted for every word.
    fn is_all(&self, found: &Match) -> bool {
        found.is_sure && found.is_all_read() && self.is_clear && self.sum.is_some()
    }
}

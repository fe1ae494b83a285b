//! What a message or a button can ask to have done to one stored record.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::domain::{
    chat::wording::Calendar,
    ledger::{
        category::Category,
        money::{Currency, Money},
        people::Split,
        recurring,
    },
    record::{
        Content, Record, RecordError, RecordKind, Status,
        edit::{self, Edit, When},
        journal::Change,
    },
    series::{alteration::Alteration, reminder::Alerts},
    time::{Moment, phrase::Timing},
};

/// Stored as JSON while "which one?" waits for its answer, so names are never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Finish,
    /// Finishes a task, and files what it cost.
    Pay(Payment),
    /// "Not done yet", which changes nothing.
    Leave,
    Delete,
    /// Deletes, and erases the words for good.
    Erase,
    /// Deletes a task or an event. "Cancel Netflix" must not take last month's expense.
    Cancel,
    /// To a phrase that is read against the record's own time: 「四點」, "a day later".
    Move(String),
    /// Answers "when?". A note becomes a task, so that it reminds.
    Schedule(String),
    Remind(Alerts),
    Alter(Alteration),
    /// Major units, and the currency if one was named.
    SetAmount(String, Option<Currency>),
    Recount(Recount),
    SetCurrency(Currency),
    Rename(String),
    /// Also teaches the category, for later entries.
    Categorise(Category),
    /// The same, unless the name is of no category that the notebook has: "that's camping".
    CategoriseIfKnown(Category),
    /// Divides an expense that was filed whole. The executor does it, since it depends on the chat.
    Share(Split),
    /// Ends a recurring entry at once.
    StopBooking,
    /// From this day on a recurring entry has this amount, in major units, or with none it ends.
    Rebook(NaiveDate, Option<Decimal>),
    /// Turns what was taken for an expense into a note with these words.
    MakeNote(String),
    /// Turns what was kept as a note into an expense of this amount.
    MakeExpense(Money),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    /// The words for the expense. The task's own stand in if there are none.
    pub name: String,
    /// In major units. `None` for the task's own amount.
    pub amount: Option<(String, Currency)>,
    /// `None` for today.
    pub day: Option<NaiveDate>,
    /// It pays off a card, whose purchases have been counted already.
    #[serde(default)]
    pub is_transfer: bool,
}

/// What is done to the amount that a record has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recount {
    /// By 10 where a zero was left out.
    Times(Decimal),
    /// In major units, and negative to take some off.
    Plus(Decimal),
}

impl Recount {
    fn of(&self, money: Money) -> Option<Money> {
        let amount = match self {
            Self::Times(factor) => money.major().checked_mul(*factor),
            Self::Plus(more) => money.major().checked_add(*more),
        };
        Money::rounded(amount?, money.currency).ok()
    }
}

impl Action {
    /// Whether the record is one that the action could be meant for.
    pub fn suits(&self, record: &Record) -> bool {
        let is_open_plan = record.kind.is_plan() && record.status != Some(Status::Done);
        match self {
            Self::Finish | Self::Leave => is_open_plan,
            Self::Pay(payment) => is_open_plan && payment.could_settle(record),
            Self::Cancel => is_open_plan || record.kind.booked_as().is_some(),
            Self::StopBooking | Self::Rebook(..) => record.kind.booked_as().is_some(),
            Self::Categorise(_) | Self::CategoriseIfKnown(_) => record.kind.is_spending(),
            Self::Share(_) => record.kind == RecordKind::Expense && record.people.shares.is_empty(),
            Self::Alter(_) => is_open_plan && record.repeat.is_some(),
            Self::Remind(_) => record.kind.is_plan() && record.due.is_some(),
            Self::SetAmount(amount, currency) => amount_edit(amount, *currency, record).is_some(),
            Self::SetCurrency(_) | Self::Recount(_) => record.money.is_some(),
            Self::Delete
            | Self::Erase
            | Self::Move(_)
            | Self::Schedule(_)
            | Self::Rename(_)
            | Self::MakeNote(_)
            | Self::MakeExpense(_) => true,
        }
    }

    pub fn removes(&self) -> bool {
        matches!(self, Self::Delete | Self::Erase | Self::Cancel | Self::StopBooking)
    }

    /// The category that it sets.
    pub fn category(&self) -> Option<&Category> {
        match self {
            Self::Categorise(category) | Self::CategoriseIfKnown(category) => Some(category),
            _ => None,
        }
    }

    /// Whether it is of no use but for an entry of the ledger.
    pub fn is_about_ledger(&self) -> bool {
        matches!(self, Self::StopBooking | Self::Rebook(..) | Self::Share(_) | Self::Categorise(_))
    }

    /// Whether it tells how a task stands.
    pub fn is_about_task(&self) -> bool {
        matches!(self, Self::Finish | Self::Pay(_) | Self::Leave)
    }

    /// Empty if the record is that way already.
    pub fn apply(&self, record: &Record, calendar: Calendar) -> Result<Vec<Change>, RecordError> {
        let none = Edit::default();
        let edit = match self {
            Self::Delete | Self::Erase | Self::Cancel | Self::StopBooking => {
                return Ok(vec![Change::Deleted(record.clone())]);
            }
            Self::Rebook(day, amount) => {
                let money = amount
                    .zip(record.money)
                    .map(|(amount, old)| Money::rounded(amount, old.currency));
                return Ok(recurring::change_from(record, *day, money.transpose()?, calendar));
            }
            Self::MakeNote(words) => {
                let (kind, content) = (RecordKind::Note, Content::parse(words)?);
                let after = Record {
                    kind,
                    content,
                    money: None,
                    category: None,
                    due: None,
                    ..record.clone()
                };
                return Ok(vec![Change::Updated { before: Box::new(record.clone()), after }]);
            }
            Self::MakeExpense(money) => Edit {
                kind: Some(RecordKind::Expense),
                amount: Some(money.major().to_string()),
                currency: Some(money.currency),
                ..none
            },
            Self::Categorise(category) | Self::CategoriseIfKnown(category) => {
                Edit { category: Some(category.clone()), ..none }
            }
            Self::Leave | Self::Share(_) => none,
            Self::Finish | Self::Pay(_) => Edit { status: Some(Status::Done), ..none },
            Self::Move(phrase) => Edit { when: Some(When::Phrase(phrase.clone())), ..none },
            Self::Schedule(phrase) => Edit {
                kind: (!record.kind.is_plan()).then_some(RecordKind::Task),
                when: Some(When::Phrase(phrase.clone())),
                ..none
            },
            Self::Remind(alerts) => Edit { remind: Some(alerts.clone()), ..none },
            Self::Alter(alteration) => Edit { alteration: Some(alteration.clone()), ..none },
            Self::SetAmount(amount, currency) => amount_edit(amount, *currency, record)
                .ok_or(RecordError::Incomplete { field: "amount", needs: "an expense" })?,
            Self::Recount(recount) => {
                let amount = record.money.and_then(|money| recount.of(money));
                Edit { amount: amount.map(|amount| amount.major().to_string()), ..none }
            }
            Self::SetCurrency(currency) => Edit { currency: Some(*currency), ..none },
            Self::Rename(words) => Edit { content: Some(Content::parse(words)?), ..none },
        };
        let mut changes = edit.apply(record, calendar)?;
        if let Self::Pay(payment) = self {
            changes.extend(payment.expense(record, calendar)?.map(Change::Created));
        }
        Ok(changes)
    }
}

/// `None` where the record has no place for the number.
fn amount_edit(amount: &str, currency: Option<Currency>, record: &Record) -> Option<Edit> {
    if record.money.is_some() || record.kind.moves_money() {
        // Nobody says the minus sign of a refund, or of money that was borrowed.
        let sign = if record.money.is_some_and(Money::is_negative) { "-" } else { "" };
        return Some(Edit { amount: Some(format!("{sign}{amount}")), currency, ..Edit::default() });
    }
    // "Make it 4" is an hour when the record has a time and no amount.
    let is_hour = currency.is_none() && amount.parse().is_ok_and(|hour: u8| hour <= 24);
    let when = Some(When::Phrase(format!("at {amount}")));
    (is_hour && record.due.is_some()).then(|| Edit { when, ..Edit::default() })
}

impl Payment {
    /// Less than two thirds of a bill is a part of it, or another bill.
    fn could_settle(&self, task: &Record) -> bool {
        let paid = self
            .amount
            .as_ref()
            .and_then(|(amount, currency)| Money::parse(amount, *currency).ok());
        paid.zip(task.money).is_none_or(|(paid, due)| {
            paid.currency != due.currency || paid.minor_units * 3 >= due.minor_units * 2
        })
    }

    /// `None` if neither the message nor the task has an amount.
    fn expense(&self, task: &Record, calendar: Calendar) -> Result<Option<Record>, RecordError> {
        let paid = self.amount.as_ref().map(|(amount, currency)| Money::parse(amount, *currency));
        let Some(money) = paid.transpose()?.or(task.money) else { return Ok(None) };
        let content = Content::parse(&self.name).unwrap_or_else(|_| task.content.clone());
        let kind = if self.is_transfer { RecordKind::Transfer } else { RecordKind::Expense };
        let expense = Record {
            money: Some(money),
            tags: task.tags.clone(),
            ..Record::new(kind, content, calendar.now)
        };
        let day = self.day.map(|day| Timing::new(Moment::Day(day), None));
        edit::schedule(expense, day.as_ref(), calendar).map(Some)
    }
}

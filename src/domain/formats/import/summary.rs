//! What a file adds up to, by which a person can tell whether it was read right.

use chrono::NaiveDate;
use chrono_tz::Tz;

use crate::domain::{
    ledger::{money::Money, statement::Sums},
    record::{Record, RecordId, RecordKind},
};

#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub count: u64,
    /// The first and the last day of those that have one.
    pub days: Option<(NaiveDate, NaiveDate)>,
    pub spent: Sums,
    pub income: Sums,
}

/// As much of an expense or an income as is needed to find it among those that were typed.
#[derive(Debug, Clone)]
pub struct Payment {
    pub id: RecordId,
    pub day: NaiveDate,
    pub kind: RecordKind,
    pub money: Money,
}

impl Summary {
    pub fn add(&mut self, record: &Record, zone: Tz) {
        self.count += 1;
        let payment = Payment::of(record, zone);
        if let Some(day) = record.due.map(|due| due.day(zone)).or(payment.as_ref().map(|it| it.day))
        {
            let (first, last) = self.days.unwrap_or((day, day));
            self.days = Some((first.min(day), last.max(day)));
        }
        match payment {
            Some(Payment { kind: RecordKind::Income, money, .. }) => self.income.add(money),
            Some(Payment { money, .. }) => self.spent.add(money),
            None => {}
        }
    }
}

impl Payment {
    pub fn of(record: &Record, zone: Tz) -> Option<Self> {
        let money = record.money.filter(|_| record.kind.counts_in_totals())?;
        let day = record.filed_under().day(zone);
        Some(Self { id: record.id.clone(), day, kind: record.kind, money })
    }
}

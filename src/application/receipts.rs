//! Receipts, written from committed records and from nothing else.

use std::time::Duration;

use tokio::time::timeout;

use super::turn::Turn;
use crate::domain::{
    journal::Change,
    query::RecordQuery,
    record::{Record, RecordKind, Status},
    text::one_line,
    time::{Moment, Period},
    wording::{Calendar, say},
};

const CONTENT_UNITS: usize = 100;
/// A query waits while the store is loading from Notion, and a receipt should not.
const TOTAL_PATIENCE: Duration = Duration::from_secs(2);

/// A line for each change.
pub async fn lines(turn: &Turn, changes: &[Change]) -> Vec<String> {
    let zone = turn.calendar.locale.zone;
    let ledger = |record: &Record| {
        let month = Period::month_of(record.filed_under().day(zone), zone);
        (record.kind.moves_money() && record.money.is_some()).then_some((record.kind, month))
    };
    let mut lines = Vec::new();
    let mut records = changes.iter().map(Change::record);
    while let Some(record) = records.next() {
        let mut line = describe(record, turn.calendar);
        // A total is shown once, on the last line that adds to it.
        let own_ledger =
            ledger(record).filter(|own| records.clone().all(|later| ledger(later) != Some(*own)));
        if let Some((kind, month)) = own_ledger {
            line.extend(month_total(turn, kind, month).await);
        }
        lines.push(line);
    }
    lines
}

pub fn describe(record: &Record, calendar: Calendar) -> String {
    let sign = match record.kind {
        _ if record.status == Some(Status::Done) => "✅",
        RecordKind::Task => "☐",
        RecordKind::Note => "📝",
        RecordKind::Idea => "💡",
        RecordKind::Event => "📅",
        RecordKind::Expense => "💰",
        RecordKind::Income => "💵",
    };
    let goes_without_saying =
        |due: &Moment| record.kind.moves_money() && *due == Moment::Day(calendar.today());
    let when = record
        .due
        .filter(|due| !goes_without_saying(due))
        .map(|due| calendar.span(due, record.end));
    let content = one_line(record.content.as_str(), CONTENT_UNITS);
    let amount = record.money.map(|money| money.display(calendar.locale.currency));
    [Some(sign.to_owned()), when, Some(content), amount]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The record is safe either way, so a failure here costs only the total.
async fn month_total(turn: &Turn, kind: RecordKind, month: Period) -> Option<String> {
    let query = RecordQuery { kinds: vec![kind], period: Some(month), ..RecordQuery::default() };
    let mut totals =
        timeout(TOTAL_PATIENCE, turn.memory.query(&turn.notebook, &query)).await.ok()?.ok()?.totals;
    let locale = turn.calendar.locale;
    totals.sort_by_key(|total| total.sum.currency != locale.currency);
    let sums: Vec<String> = totals.iter().map(|total| total.sum.display(locale.currency)).collect();
    let month = turn.calendar.month(month.first_day);
    Some(say!(locale.language, "receipt.month_total", month = month, total = sums.join(" + ")))
}

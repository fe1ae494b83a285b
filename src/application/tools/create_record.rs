//! Files one new record.

use std::sync::Arc;

use chrono::Days;
use serde_json::Value;

use super::arguments::Arguments;
use crate::{
    application::{
        phrases::phrase,
        turn::{Refusal, Turn},
    },
    domain::{
        items,
        journal::{Change, Progress},
        record::{Record, RecordError},
        record_json::{Defaults, RecordJson},
        text::fold,
        time::{Moment, interval_end},
    },
    ports::{
        StoreError,
        tool::{Flow, ToolResult},
    },
};

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let (round, content) = (arguments.round, arguments.text("content").unwrap_or_default());
    turn.supersede_refusal(&content, round);
    let parsed = match &arguments.fault {
        Some(fault) => Err((fault.clone(), None)),
        None => parse(&turn, &arguments).map_err(|error| (error.to_string(), Some(error))),
    };
    let record = match parsed {
        Ok(record) => record,
        Err((fault, cause)) => {
            turn.log().refusals.push(Refusal { round, content, cause });
            return Ok(ToolResult::error(phrase("not_saved", &[("fault", &fault)])));
        }
    };

    let earlier = turn.log().changes.iter().find_map(|(made_in, change)| {
        (*made_in < round && is_same_item(&turn, change.record(), &record))
            .then(|| change.record().id.clone())
    });
    // Only the round's last call can tell that items are still missing.
    let lacks_items =
        arguments.calls_after == 0 && turn.lacks_items(earlier.is_none().then_some(&record));
    let flow = if arguments.flag("more") || lacks_items { Flow::Continue } else { Flow::End };
    if let Some(id) = earlier {
        return Ok(ToolResult::success(phrase("already_saved", &[("id", id.as_str())]), flow));
    }

    let is_last = flow == Flow::End && arguments.calls_after == 0 && turn.log().refusals.is_empty();
    let progress = if is_last { Progress::Complete } else { Progress::MoreToCome };
    let change = turn.write(Change::Created(record), round, progress).await?;
    let key = if flow == Flow::End { "saved" } else { "saved_continue" };
    Ok(ToolResult::success(phrase(key, &[("id", change.record().id.as_str())]), flow))
}

fn parse(turn: &Turn, arguments: &Arguments) -> Result<Record, RecordError> {
    let (locale, when) = (turn.calendar.locale, arguments.text("when"));
    let (due, end) = match when.as_deref().and_then(|when| when.split_once('/')) {
        Some((due, end)) if due.contains('-') => {
            (Some(due.to_owned()), Some(interval_end(due, end)))
        }
        _ => (when, None),
    };
    let json = RecordJson {
        kind: arguments.text("type").unwrap_or_default(),
        content: arguments.text("content").unwrap_or_default(),
        due,
        end,
        amount: arguments.text("amount").map(Value::String),
        // A bare sign or counter word means the user's own money.
        currency: arguments
            .text("currency")
            .filter(|sign| !["$", "元", "塊"].contains(&sign.as_str())),
        tags: arguments.list("tags"),
        ..RecordJson::default()
    };
    let mut record = json.to_record(Defaults {
        zone: locale.zone,
        currency: locale.currency,
        now: turn.calendar.now,
    })?;
    // People name the last day of a span, and a record ends on the day after it.
    if let Some(Moment::Day(last)) = record.end {
        let end = Moment::Day(last + Days::new(1));
        record.end = Some(Moment::parse(&end.to_iso(locale.zone), locale.zone)?);
    }
    // Small models fill in every field, with a zero where they have nothing.
    record.money = record.money.filter(|money| money.minor_units != 0);
    if record.kind.moves_money() {
        record.due.get_or_insert(Moment::Day(turn.calendar.today()));
    }
    Ok(record)
}

/// A model that repeats itself often adds or varies details. The same words are another item
/// only at another time, or for another amount in a message that has room for two.
fn is_same_item(turn: &Turn, first: &Record, second: &Record) -> bool {
    let content = fold(first.content.as_str());
    let may_be_two = items::count(&turn.text) > 1 || fold(&turn.text).matches(&content).count() > 1;
    let is_at_another_time = first.due.zip(second.due).is_some_and(|(one, other)| one != other);
    let is_other = is_at_another_time
        || (may_be_two && (first.due, first.money) != (second.due, second.money));
    content == fold(second.content.as_str()) && !is_other
}

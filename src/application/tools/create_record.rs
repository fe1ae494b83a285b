//! Files one new record.

use std::sync::Arc;

use super::{arguments::Arguments, lead, refuse, when::reconcile};
use crate::{
    application::{extras, phrases::phrase, turn::Turn},
    domain::{
        edit, group,
        journal::Change,
        money::Money,
        quick,
        record::{Content, Record, RecordError, RecordKind},
        tags::Tags,
        text::fold,
        time::Moment,
    },
    ports::{
        StoreError,
        tool::{Flow, ToolResult},
    },
};

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    // Small models answer a question by filing it. The user wanted nothing saved, so is not warned.
    if turn.files.is_empty() && quick::only_asks(&turn.text, turn.calendar) {
        return Ok(ToolResult::error(phrase("not_saved", &[("fault", &phrase("only_asks", &[]))])));
    }
    if quick::brief_request(&turn.text).is_some() {
        return Ok(ToolResult::error(phrase("not_saved", &[("fault", &phrase("is_brief", &[]))])));
    }
    let (round, content) = (arguments.round, arguments.text("content").unwrap_or_default());
    turn.supersede_refusal(&content, round);
    let fault = arguments.fault.clone().or_else(|| extras::planted(&turn, &arguments, None));
    let (record, other_day) = match (&fault, parse(&turn, &arguments)) {
        (Some(fault), _) => return Ok(refuse(&turn, round, &content, fault, None)),
        (None, Err(error)) => {
            return Ok(refuse(&turn, round, &content, &error.to_string(), Some(error)));
        }
        (None, Ok(parsed)) => parsed,
    };

    let earlier = turn.log().changes.iter().find_map(|(made_in, change)| match change {
        Change::Created(made) if *made_in < round && is_same_item(&turn, made, &record) => {
            Some(made.id.clone())
        }
        _ => None,
    });
    // Only the round's last call can tell that items are still missing.
    let lacks_items =
        arguments.calls_after == 0 && turn.lacks_items(earlier.is_none().then_some(&record));
    let flow = if lacks_items { Flow::Continue } else { arguments.flow() };
    if let Some(id) = earlier {
        return Ok(ToolResult::success(phrase("already_saved", &[("id", id.as_str())]), flow));
    }

    let is_first = turn.changes().is_empty();
    turn.log().other_day = record.due.zip(other_day).filter(|_| is_first);
    let changes =
        turn.write(vec![Change::Created(record)], round, arguments.progress(&turn, flow)).await?;
    let id = changes
        .iter()
        .find_map(Change::record)
        .map(|record| record.id.as_str())
        .unwrap_or_default();
    let key = if flow == Flow::End { "saved" } else { "saved_continue" };
    Ok(ToolResult::success(phrase(key, &[("id", id)]), flow))
}

/// The record, and the other day that its time may mean.
fn parse(turn: &Turn, arguments: &Arguments) -> Result<(Record, Option<Moment>), RecordError> {
    let calendar = turn.latest_calendar();
    let mut kind = RecordKind::parse(&arguments.text("type").unwrap_or_default())?;
    // A bill that the user wants to be reminded of has not been paid, and must not count in totals.
    if kind.moves_money() && turn.items() == 1 && quick::asks_for_reminder(&turn.text) {
        kind = RecordKind::Task;
    }
    let mut record = Record::new(
        kind,
        Content::parse(&arguments.text("content").unwrap_or_default())?,
        calendar.now,
    );
    let currency = arguments.currency()?.unwrap_or(calendar.locale.currency);
    let money =
        arguments.text("amount").map(|amount| Money::parse(&amount, currency)).transpose()?;
    // Small models fill in every field, with a zero where they have nothing.
    record.money = money.filter(|money| money.minor_units != 0);
    if !kind.moves_money() && !may_know_an_amount(turn) {
        record.money = None;
    }
    record.tags = Tags::parse(arguments.list("tags").unwrap_or_default())?;
    if let Some(payer) = arguments.text("paid_by").filter(|_| kind.moves_money()) {
        group::set_payer(&mut record, &payer);
    }
    record.keywords =
        Tags::parse(arguments.list("keywords").unwrap_or_default()).unwrap_or_default();

    let own =
        lead::in_message(turn).filter(|own| own.is_anchored(edit::time_context(kind, calendar)));
    let (mut given, left_in_when) = lead::split_when(arguments, calendar);
    given.take_if(|given| own.is_some() && quick::read_lead(given).is_some());
    let text = own.as_ref().map_or_else(|| turn.text.clone(), quick::LeadClause::rest);
    let when = reconcile(turn, &text, given.as_deref(), kind, calendar)?;
    if matches!(kind, RecordKind::Task | RecordKind::Event) {
        record.remind = match own.map(|own| own.lead).or(left_in_when) {
            None => lead::given(turn, arguments, when.as_ref().map(|when| when.start))?,
            lead => lead,
        };
        let bare = quick::LeadClause::find(record.content.as_str())
            .filter(|it| Some(it.lead) == record.remind);
        record.content =
            bare.and_then(|it| Content::parse(&it.rest()).ok()).unwrap_or(record.content);
    }
    Ok((edit::schedule(record, when.as_ref(), calendar)?, when.and_then(|when| when.alternative)))
}

/// Small models also make up a price for a bill that the user gave none for.
fn may_know_an_amount(turn: &Turn) -> bool {
    const SPELT_OUT: [&str; 14] = [
        "十", "百", "千", "万", "萬", "元", "塊", "円", "hundred", "thousand", "dollar", "buck",
        "euro", "pound",
    ];
    let text = fold(&turn.text);
    text.is_empty()
        || text.contains(char::is_numeric)
        || SPELT_OUT.iter().any(|word| text.contains(word))
        || turn.has_read_outside()
        || !turn.log().found.is_empty()
}

/// A model that repeats itself often adds or varies details. The same words are another item
/// only at another time, or for another amount in a message that has room for two.
fn is_same_item(turn: &Turn, first: &Record, second: &Record) -> bool {
    let content = fold(first.content.as_str());
    let may_be_two = turn.items() > 1 || fold(&turn.text).matches(&content).count() > 1;
    let is_at_another_time = first.due.zip(second.due).is_some_and(|(one, other)| one != other);
    let is_other = is_at_another_time
        || (may_be_two && (first.due, first.money) != (second.due, second.money));
    content == fold(second.content.as_str()) && !is_other
}

//! `update_record` and `delete_record`.

use std::sync::Arc;

use super::{arguments::Arguments, done, lead, not_changed, refuse};
use crate::{
    application::{
        extras, notion_rows,
        phrases::phrase,
        receipts::CONTENT_UNITS,
        turn::{Quote, Turn},
    },
    domain::{
        approval::HeldAction,
        edit::{self, Edit, When},
        journal::Change,
        quick,
        record::{Content, Record, RecordError, RecordId, RecordKind, Status},
        tags::Tags,
        text::one_line,
        time,
        turn::TurnRecord,
    },
    ports::{StoreError, tool::ToolResult},
};

pub async fn update(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let record = match target(&turn, &arguments).await? {
        Ok(record) => record,
        Err(fault) => return Ok(not_changed(&fault)),
    };
    let (round, content) = (arguments.round, record.content.as_str());
    turn.supersede_refusal(content, round);
    if turn.changes().is_empty() {
        turn.log().extras.readings.push(content.to_owned());
    }
    if let Some(fault) = extras::planted(&turn, &arguments, Some(&record)) {
        return Ok(refuse(&turn, round, content, &fault, None));
    }
    match parse(&turn, &arguments, &record)
        .and_then(|edit| edit.apply(&record, turn.latest_calendar()))
    {
        Ok(Some(change)) => commit(&turn, &arguments, change).await,
        Ok(None) => {
            turn.log().found.push(record);
            Ok(not_changed(&phrase("nothing_to_change", &[])))
        }
        Err(error) => Ok(refuse(&turn, round, content, &error.to_string(), Some(error))),
    }
}

pub async fn delete(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    match target(&turn, &arguments).await? {
        Ok(record) if turn.has_read_outside() => {
            let shown = format!("🗑️ {}", turn.calendar.describe(&record, CONTENT_UNITS));
            Ok(extras::hold(&turn, HeldAction::Delete(record.id), shown, arguments.flow()))
        }
        Ok(record) => commit(&turn, &arguments, Change::Deleted(record)).await,
        Err(fault) => Ok(not_changed(&fault)),
    }
}

async fn commit(
    turn: &Turn,
    arguments: &Arguments,
    change: Change,
) -> Result<ToolResult, StoreError> {
    let flow = arguments.flow_of_change(turn);
    turn.write(vec![change], arguments.round, arguments.progress(turn, flow)).await?;
    Ok(done(flow))
}

/// The record that the call names, or why it must not be touched.
async fn target(turn: &Turn, arguments: &Arguments) -> Result<Result<Record, String>, StoreError> {
    if let Some(fault) = &arguments.fault {
        return Ok(Err(fault.clone()));
    }
    if quick::only_asks(&turn.text, turn.calendar) {
        return Ok(Err(phrase("only_asks", &[])));
    }
    let given = arguments.text("id").unwrap_or_default();
    let id = RecordId::parse(&given).ok();
    let Some(record) = turn.records(id.as_slice()).await?.pop() else {
        return Ok(
            Err(notion_rows::why_missing(turn, id.as_slice(), &one_line(&given, 40)).await?),
        );
    };
    // With a quote, "it" is the quoted record. Another must at least have been looked up.
    let is_meant = match &turn.quote {
        Quote::None => true,
        Quote::Unknown => false,
        Quote::Known(quoted) => {
            quoted.iter().flat_map(TurnRecord::subjects).any(|id| *id == record.id)
        }
    };
    let was_looked_up = turn.log().found.iter().any(|found| found.id == record.id);
    Ok(if is_meant || was_looked_up { Ok(record) } else { Err(phrase("not_the_quoted_one", &[])) })
}

fn parse(turn: &Turn, arguments: &Arguments, record: &Record) -> Result<Edit, RecordError> {
    let own = lead::in_message(turn);
    let (mut given, left_in_when) = lead::split_when(arguments, turn.calendar);
    // A message that gives a lead and no time must not move the record.
    let context = edit::time_context(record.kind, turn.calendar);
    given.take_if(|given| {
        own.as_ref().is_some_and(|own| {
            let rest = own.rest();
            rest.is_empty()
                || quick::read_lead(given) == Some(own.lead)
                || (time::phrase::find(&rest, context).is_empty() && !rest.contains(given.as_str()))
        })
    });
    let remind = match own.map(|own| own.lead).or(left_in_when) {
        None => lead::given(turn, arguments, record.due)?,
        lead => lead,
    };
    let when = |phrase: String| {
        if phrase.eq_ignore_ascii_case("never") { When::Never } else { When::Phrase(phrase) }
    };
    Ok(Edit {
        kind: arguments.text("type").as_deref().map(RecordKind::parse).transpose()?,
        content: arguments.text("content").as_deref().map(Content::parse).transpose()?,
        when: given.map(when),
        remind,
        snooze: None,
        occurrence: None,
        status: arguments.text("status").as_deref().map(Status::parse).transpose()?,
        // Small models fill in every field, with a zero or an empty list where they have nothing.
        amount: arguments.text("amount").filter(|amount| amount.parse() != Ok(0.0)),
        currency: arguments.currency()?,
        tags: arguments
            .list("tags")
            .filter(|tags| !tags.is_empty())
            .map(Tags::parse)
            .transpose()?,
    })
}

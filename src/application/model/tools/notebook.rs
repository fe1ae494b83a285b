//! `undo` and `set_preference`, which act on the notebook rather than on one record.

use super::{
    arguments::Arguments,
    call::{Context, Handled},
};
use crate::{
    application::{
        model::{guards::calls, phrases::phrase},
        operations::{Outcome, Refusal},
    },
    domain::{
        chat::wording::Calendar, ledger::money::Currency, notebook::Preferences,
        reading::read_brief, record::operation::Operation, text::one_line, time::zones,
    },
    ports::{StoreError, tool::Flow},
};

pub async fn undo(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    let is_steered = context.trail.has_read_outside().then(|| phrase("no_undo_after_reading", &[]));
    if let Some(fault) = arguments.fault.clone().or(is_steered) {
        return Ok(Handled::not_changed(&fault));
    }
    if let Some(objection) =
        context.first_time(context.turn().and_then(calls::to_any_write), arguments)
    {
        return Ok(Handled::sent_back(objection));
    }
    execute(Operation::Undo(None), context.flow(arguments, false), arguments, context).await
}

pub async fn set_preference(
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    match arguments
        .fault
        .clone()
        .map_or_else(|| preferences(arguments, context.executor.calendar()), Err)
    {
        Ok(choices) if choices == Preferences::default() => {
            Ok(Handled::not_changed(&phrase("no_preference", &[])))
        }
        Ok(choices) => {
            execute(
                Operation::Prefer(choices),
                context.flow_of_change(arguments),
                arguments,
                context,
            )
            .await
        }
        Err(fault) => Ok(Handled::not_changed(&fault)),
    }
}

async fn execute(
    operation: Operation,
    flow: Flow,
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    let progress = context.progress(arguments, flow, None);
    let fault = match context.executor.execute(operation, progress).await? {
        Outcome::Changed(changed) => return Ok(context.outcome_of_write(changed, flow)),
        Outcome::Refused(Refusal::ChangedSince) => "changed_since",
        Outcome::Refused(Refusal::UnknownQuote) => "not_the_quoted_one",
        _ => "nothing_to_undo",
    };
    Ok(Handled::not_changed(&phrase(fault, &[])))
}

fn preferences(arguments: &Arguments, calendar: Calendar) -> Result<Preferences, String> {
    Ok(Preferences {
        zone: choice(arguments, "timezone", zones::find)?,
        language: choice(arguments, "language", |tag| tag.parse().ok())?,
        currency: choice(arguments, "currency", |code| Currency::parse(code).ok())?,
        brief: choice(arguments, "brief", |value| read_brief(value, calendar))?,
    })
}

fn choice<T>(
    arguments: &Arguments,
    name: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    let unknown =
        |value: &str| phrase("bad_preference", &[("name", name), ("value", &one_line(value, 40))]);
    arguments.text(name).map(|value| parse(&value).ok_or_else(|| unknown(&value))).transpose()
}

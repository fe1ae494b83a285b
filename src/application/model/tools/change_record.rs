//! `update_record` and `delete_record`.

use super::{
    arguments::Arguments,
    call::{Caller, Context, Fault, Handled},
    rows::{self, SHOWN_UNITS},
    timing,
};
use crate::{
    application::{
        model::{
            guards::{calls, outside},
            phrases::phrase,
        },
        operations::{Attempt, Outcome},
    },
    domain::{
        chat::{approval::HeldAction, wording::CONTENT_UNITS},
        reading::category_named,
        record::{
            Content, Record, RecordId, RecordKind, Status,
            edit::{Edit, When, time_context},
            list::ListName,
            operation::{Action, Operation, Target},
            tags::Tags,
        },
        series::alteration::Alteration,
        text::{one_line, utf16_len},
    },
    ports::StoreError,
};

pub async fn update(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    let record = match target(arguments, &context).await? {
        Ok(record) => record,
        Err(refused) => return Ok(refused),
    };
    let content = record.content.as_str();
    let handled = match read(arguments, &record, &context) {
        Ok(edit) => {
            write(Operation::Edit(record.id.clone(), Box::new(edit)), &record, arguments, context)
                .await?
        }
        Err(fault) => Handled::rejected(Attempt::Change, content, fault),
    };
    Ok(handled.trying(content))
}

pub async fn delete(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    match target(arguments, &context).await? {
        Ok(record) if context.trail.has_read_outside() => {
            let shown =
                format!("🗑️ {}", context.executor.calendar().describe(&record, CONTENT_UNITS));
            Ok(Handled::held(HeldAction::Delete(record.id), shown, arguments.flow(), context.trail))
        }
        Ok(record) => {
            let operation = Operation::Change(Target::Ids(vec![record.id.clone()]), Action::Delete);
            write(operation, &record, arguments, context).await
        }
        Err(refused) => Ok(refused),
    }
}

async fn write(
    operation: Operation,
    record: &Record,
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    let flow = context.flow_of_change(arguments);
    let progress = context.progress(arguments, flow, Some(record.content.as_str()));
    Ok(match context.executor.execute(operation, progress).await? {
        Outcome::Changed(changed) => context.outcome_of_write(changed, flow),
        _ => Handled::not_changed(&phrase("no_such_record", &[("id", record.id.as_str())])),
    })
}

/// The record that the call names, or why it must not be touched.
async fn target(
    arguments: &Arguments,
    context: &Context<'_>,
) -> Result<Result<Record, Handled>, StoreError> {
    if let Some(fault) = &arguments.fault {
        return Ok(Err(Handled::not_changed(fault)));
    }
    if let Some(objection) =
        context.first_time(context.turn().and_then(calls::to_any_write), arguments)
    {
        return Ok(Err(Handled::sent_back(objection)));
    }
    let given = arguments.text("id").unwrap_or_default();
    let id = RecordId::parse(&given).ok();
    Ok(match context.executor.records(id.as_slice()).await?.pop() {
        None => Err(Handled::not_changed(
            &rows::why_missing(&one_line(&given, 40), context.executor).await?,
        )),
        Some(record)
            if context.turn().is_none_or(|turn| calls::is_meant(turn, context.trail, &record)) =>
        {
            Ok(record)
        }
        Some(_) => Err(Handled::not_changed(&phrase("not_the_quoted_one", &[]))),
    })
}

fn read(arguments: &Arguments, record: &Record, context: &Context<'_>) -> Result<Edit, Fault> {
    let calendar = context.executor.calendar();
    let (content, tags) = (new_content(arguments, record, context)?, arguments.list("tags"));
    let is_typed = context.turn().is_some_and(|turn| turn.reading.is_own_short_words());
    if record.is_standing && content.is_some() && (!is_typed || context.trail.has_read_outside()) {
        return Err(Fault::Call(phrase("only_the_user_sets", &[])));
    }
    let (words, new_tags) =
        (content.as_deref().unwrap_or_default(), tags.as_deref().unwrap_or_default());
    if let Some(fault) = outside::planted(words, new_tags, Some(record), context.trail) {
        return Err(Fault::Call(fault));
    }

    let own = context.turn().and_then(|turn| turn.reading.cues().lead.as_ref());
    let (mut given, left_in_when) = timing::when(arguments, calendar);
    // A message that gives a lead and no time must not move the record.
    given.take_if(|given| own.is_some_and(|own| own.accounts_for(given)));
    let when = given
        .map(|it| if it.eq_ignore_ascii_case("never") { When::Never } else { When::Phrase(it) });
    let is_series = record.repeat.is_some() && record.kind.is_plan();
    let due = match &when {
        Some(When::Phrase(_)) if is_series => record.due,
        Some(When::Phrase(phrase)) => {
            Some(timing::moved(phrase, record.due, time_context(record.kind, calendar))?)
        }
        Some(When::Never) => None,
        None => record.due,
    };
    let remind = match (
        timing::remind(arguments, due, calendar),
        own.map(|own| own.alerts.clone()).or(left_in_when),
    ) {
        (Ok(None) | Err(_), lead @ Some(_)) => lead,
        (given, _) => given?,
    };
    let repeat = timing::repeat(arguments, calendar)?;
    let alteration = timing::alteration(arguments, when.as_ref(), repeat.as_ref(), calendar)?;
    // A series that has not begun is left as one record at its first time, and not deleted.
    let has_begun = record.due.is_some_and(|due| due.start(calendar.locale.zone) < calendar.now);
    let alteration = alteration.filter(|it| match it {
        Alteration::Stop(last_day) => is_series && (has_begun || last_day.is_some()),
        Alteration::Change { .. } => is_series,
        _ => true,
    });
    Ok(Edit {
        kind: arguments.text("type").as_deref().map(RecordKind::parse).transpose()?,
        content: content.as_deref().map(Content::parse).transpose()?,
        when: when.filter(|_| alteration.is_none()),
        repeat: repeat.filter(|_| alteration.is_none()),
        alteration,
        list: arguments.text("list").as_deref().and_then(ListName::parse),
        remind,
        status: arguments.text("status").as_deref().map(Status::parse).transpose()?,
        // Small models fill in a zero where a record has no amount.
        amount: arguments
            .text("amount")
            .filter(|amount| record.money.is_some() || amount.parse() != Ok(0.0)),
        currency: arguments.currency()?,
        category: arguments.text("category").as_deref().and_then(category_named),
        tags: tags.map(Tags::parse).transpose()?,
        ..Edit::default()
    })
}

/// The text after `content` and `append`. What has only been shown in part is never replaced, since
/// the rest would be lost.
fn new_content(
    arguments: &Arguments,
    record: &Record,
    context: &Context<'_>,
) -> Result<Option<String>, Fault> {
    let (old, replacement) = (record.content.as_str(), arguments.text("content"));
    let is_known = context.trail.has_shown_whole(&record.id)
        || match context.caller {
            Caller::Model(turn) => calls::is_whole_in_history(turn, record),
            Caller::Script | Caller::Client => utf16_len(old) <= SHOWN_UNITS,
        };
    if replacement.as_ref().is_some_and(|new| !is_known && !new.contains(old)) {
        return Err(Fault::Call(phrase("not_shown_whole", &[])));
    }
    Ok(match arguments.text("append") {
        Some(addition) => Some(format!("{}\n{addition}", replacement.as_deref().unwrap_or(old))),
        None => replacement,
    })
}

//! `create_record`.

use super::{
    arguments::Arguments,
    call::{Context, Fault, Handled},
    ledger, timing,
};
use crate::{
    application::{
        model::{
            guards::{
                calls::{self, SendBack},
                items, outside,
                times::{self, Verdict},
            },
            phrases::phrase,
            trail::{Deed, Objection},
        },
        operations::{Attempt, Outcome},
        present::Remark,
        turn::Turn,
    },
    domain::{
        chat::wording::Calendar,
        ledger::money::Money,
        reading::{OwnLead, read_lead},
        record::{
            RecordError, RecordKind,
            edit::{time_context, unread},
            list::{ListName, ListRef},
            operation::{Doubt, Draft, Operation},
        },
        time::phrase as time_phrase,
    },
    ports::StoreError,
};

pub async fn run(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    let (content, turn) = (arguments.text("content").unwrap_or_default(), context.turn());
    let kind = ledger::kind(arguments);
    let objection = turn
        .and_then(|turn| calls::to_new_record(turn, *kind.as_ref().unwrap_or(&RecordKind::Note)));
    if let Some(objection) = context.first_time(objection, arguments) {
        return Ok(send_back(objection, &content));
    }
    let lead =
        turn.and_then(|turn| turn.reading.cues().lead.as_ref()).filter(|own| own.is_anchored);
    let (mut draft, given) = match read(arguments, lead, &context) {
        Ok(read) => read,
        Err(fault) => return Ok(Handled::rejected(Attempt::Add, &content, fault).trying(&content)),
    };
    let remarks =
        match turn.map(|turn| guard(&mut draft, given.as_deref(), turn, arguments, &context)) {
            Some(Err(objection)) => return Ok(send_back(objection, &content)),
            Some(Ok(remarks)) => remarks,
            None => Vec::new(),
        };
    if let Err(cause) = set_reminder(&mut draft, arguments, context.executor.calendar()) {
        return Ok(Handled::rejected(Attempt::Add, &content, cause.into()).trying(&content));
    }
    let mut handled = add(draft, arguments, context).await?;
    if !handled.result.is_error {
        handled.deeds.extend(remarks.into_iter().map(Deed::Remarked));
    }
    Ok(handled)
}

/// Files the draft, unless the model has filed it in an earlier round.
pub async fn add(
    draft: Draft,
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    let (content, trail, turn) = (draft.content.clone(), context.trail, context.turn());
    let preview = turn.zip(draft.to_record(context.executor.calendar()).ok());
    let earlier = preview
        .as_ref()
        .and_then(|(turn, next)| calls::already_saved(turn, trail, arguments.round, next));
    let left_over = (preview.as_ref()).is_some_and(|(turn, next)| {
        items::may_be_missing(turn, trail, earlier.is_none().then_some(next))
    });
    let flow = context.flow(arguments, left_over);
    if let Some(record) = earlier {
        return Ok(Handled::success(phrase("already_saved", &[("id", record.id.as_str())]), flow)
            .trying(&content));
    }
    let progress = context.progress(arguments, flow, Some(&content));
    let cause = match (draft.kind, &draft.terms.category) {
        (RecordKind::Budget, Some(category)) if category.is_own() => RecordError::UnknownCategory,
        _ => RecordError::NothingToReturn,
    };
    let handled = match context.executor.execute(Operation::Add(vec![draft]), progress).await? {
        Outcome::Changed(changed) => context.outcome_of_write(changed, flow),
        _ => Handled::rejected(Attempt::Add, &content, cause.into()),
    };
    Ok(handled.trying(&content))
}

/// The draft, and the words that its time was read from. `own` is the lead that the message has.
fn read(
    arguments: &Arguments,
    own: Option<&OwnLead>,
    context: &Context<'_>,
) -> Result<(Draft, Option<String>), Fault> {
    let (content, tags) =
        (arguments.text("content").unwrap_or_default(), arguments.list("tags").unwrap_or_default());
    if let Some(fault) =
        arguments.fault.clone().or_else(|| outside::planted(&content, &tags, None, context.trail))
    {
        return Err(Fault::Call(fault));
    }
    let calendar = context.executor.calendar();
    let (kind, (money, terms)) = (ledger::kind(arguments)?, ledger::terms(arguments, calendar)?);
    let is_recurring = arguments.text("repeat").is_some()
        || arguments.text("when").is_some_and(|when| {
            time_phrase::read(&when, time_context(RecordKind::Task, calendar))
                .is_ok_and(|it| it.repeat.is_some())
        });
    // A recurring entry starts at its next date, where any other entry lies behind.
    let kind = if is_recurring { kind.recurring() } else { kind };

    let (mut given, left_in_when) = timing::when(arguments, calendar);
    given.take_if(|given| own.is_some() && read_lead(given, calendar).is_some());
    let read = |given: &str| {
        time_phrase::read(given, time_context(kind, calendar)).map_err(|cause| unread(given, cause))
    };
    let mut when = given.as_deref().map(read).transpose()?;
    if let Some(rule) = timing::repeat(arguments, calendar)?.flatten() {
        when.as_mut().ok_or(RecordError::Incomplete { field: "repeat", needs: "when" })?.repeat =
            Some(rule);
    }
    let draft = Draft {
        when: when.map(Ok),
        remind: own.map(|own| own.alerts.clone()).or(left_in_when).filter(|_| kind.is_plan()),
        list: arguments
            .text("list")
            .as_deref()
            .and_then(ListName::parse)
            .map(ListRef::Named)
            .filter(|_| kind == RecordKind::Task),
        money,
        tags,
        keywords: arguments.list("keywords").unwrap_or_default(),
        terms,
        ..Draft::new(kind, content)
    };
    Ok((draft, given))
}

/// Holds the draft against the message. Returns what the user must be told of it.
fn guard(
    draft: &mut Draft,
    given: Option<&str>,
    turn: &Turn<'_>,
    arguments: &Arguments,
    context: &Context<'_>,
) -> Result<Vec<Remark>, SendBack> {
    let mut remarks = Vec::new();
    let has_insisted = context.trail.has_objected(Objection::Time, arguments.round);
    match times::check(turn, context.trail, draft, given) {
        Verdict::SendBack(objection) if !has_insisted => return Err(objection),
        Verdict::Keep | Verdict::SendBack(_) => {}
        Verdict::Use(timing) => draft.when = timing.map(Ok),
        Verdict::KeepWithoutRepeat => remarks.push(Remark::NotRepeating),
    }
    if draft.when.is_none() && draft.kind.is_plan() && turn.reading.cues().leaves_time_open {
        draft.doubt = Some(Doubt::Time);
    }
    let is_made_up = |money: &mut Money| {
        !draft.kind.moves_money()
            && !draft.kind.is_setup()
            && calls::can_know_no_amount(turn, context.trail, &money.major_units().to_string())
    };
    remarks.extend(draft.money.take_if(is_made_up).map(|_| Remark::AmountLeftOut));
    Ok(remarks)
}

/// The model's `remind` comes before a lead that it left in the message or in `when`.
fn set_reminder(
    draft: &mut Draft,
    arguments: &Arguments,
    calendar: Calendar,
) -> Result<(), RecordError> {
    match timing::remind(arguments, draft.timing().map(|timing| timing.start), calendar) {
        Ok(None) => {}
        Ok(Some(alerts)) if alerts.is_never() && !draft.kind.is_plan() => {}
        _ if !draft.kind.is_plan() => {
            return Err(RecordError::Incomplete {
                field: "remind",
                needs: "the type task or event",
            });
        }
        Ok(lead) => draft.remind = lead,
        Err(_) if draft.remind.is_some() => {}
        Err(cause) => return Err(cause),
    }
    Ok(())
}

/// If the model gives up on an item that the user did want kept, they are told.
fn send_back(objection: SendBack, content: &str) -> Handled {
    match objection.0 {
        Objection::OnlyAsks | Objection::IsBrief => Handled::sent_back(objection),
        Objection::NotYetPaid | Objection::Time => {
            Handled::sent_back(objection).rejecting(Attempt::Add, content, None).trying(content)
        }
    }
}

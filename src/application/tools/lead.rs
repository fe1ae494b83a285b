//! Reads the lead of a call, from the message if code can, and else from the model's argument.

use super::arguments::Arguments;
use crate::{
    application::turn::Turn,
    domain::{
        items,
        quick::{self, LeadClause},
        record::RecordError,
        reminder::Lead,
        text::one_line,
        time::{
            Moment,
            phrase::{self, Leaning},
        },
        wording::Calendar,
    },
};

/// The lead of a message that is about one record.
pub fn in_message(turn: &Turn) -> Option<LeadClause> {
    LeadClause::find(&turn.text).filter(|_| items::count(&turn.text) == 1)
}

/// The argument `when` without a lead that the model left in it, and that lead.
pub fn split_when(arguments: &Arguments, calendar: Calendar) -> (Option<String>, Option<Lead>) {
    let Some(when) = arguments.text("when") else { return (None, None) };
    let is_time = |text: &str| phrase::read(text, calendar.context(Leaning::Future)).is_ok();
    let with_verb = || LeadClause::find(&format!("{when} 提醒")).filter(|it| is_time(&it.rest()));
    let clause = LeadClause::find(&when).or_else(|| (!is_time(&when)).then(with_verb)?);
    match clause {
        Some(clause) => (Some(clause.rest()).filter(|rest| !rest.is_empty()), Some(clause.lead)),
        None => (Some(when), None),
    }
}

/// The argument `remind`, for a record that is due at `due`.
pub fn given(
    turn: &Turn,
    arguments: &Arguments,
    due: Option<Moment>,
) -> Result<Option<Lead>, RecordError> {
    // Small models fill in every field, and a made-up "never" would cost the reminder.
    let is_asked_for = quick::speaks_of_reminding(&turn.text);
    let Some(text) = arguments.text("remind").filter(|_| is_asked_for) else { return Ok(None) };
    if let Some(lead) = quick::read_lead(&text) {
        return Ok(Some(lead));
    }
    // In "meeting at 3, remind me at 2" the lead is given as a time.
    let calendar = turn.latest_calendar();
    let zone = calendar.locale.zone;
    let unread = || RecordError::BadLead(one_line(&text, 40));
    let Some(due) = due else { return Ok(None) };
    let context = calendar.context(Leaning::Future);
    let at = phrase::amend(&text, due, context).map_err(|_| unread())?.start;
    let days = u32::try_from((due.day(zone) - at.day(zone)).num_days()).map_err(|_| unread())?;
    let time = matches!(at, Moment::Instant(_)).then(|| at.wall(zone).time());
    Ok(Some(if at == due { Lead::Minutes(0) } else { Lead::Days(days, time) }))
}

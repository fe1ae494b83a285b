//! The arguments `when`, `repeat` and `remind`, and those that alter a series.

use super::arguments::Arguments;
use crate::domain::{
    chat::wording::Calendar,
    reading::{LeadClause, read_lead},
    record::{
        RecordError,
        edit::{When, unread},
    },
    series::{
        alteration::{Alteration, Occasion},
        reminder::{Alerts, Lead},
    },
    text::one_line,
    time::{
        Moment, Repeat,
        phrase::{self, Leaning},
    },
};

/// The argument `when` without a lead that the model left in it, and that lead.
pub fn when(arguments: &Arguments, calendar: Calendar) -> (Option<String>, Option<Alerts>) {
    let split = |when| LeadClause::split(when, calendar);
    arguments.text("when").map(split).unwrap_or_default()
}

/// An iCalendar rule, or a phrase that is one. `Some(None)` for "never".
pub fn repeat(
    arguments: &Arguments,
    calendar: Calendar,
) -> Result<Option<Option<Repeat>>, RecordError> {
    let Some(text) = arguments.text("repeat") else { return Ok(None) };
    let in_words = || phrase::read(&text, calendar.context(Leaning::Future)).ok()?.repeat;
    match Repeat::parse(&text) {
        _ if text.eq_ignore_ascii_case("never") => Ok(Some(None)),
        Ok(rule) => Ok(Some(Some(rule))),
        Err(fault) => Ok(Some(Some(in_words().ok_or(fault)?))),
    }
}

/// The argument `remind`, for a record that is due at `due`.
pub fn remind(
    arguments: &Arguments,
    due: Option<Moment>,
    calendar: Calendar,
) -> Result<Option<Alerts>, RecordError> {
    let Some(text) = arguments.text("remind") else { return Ok(None) };
    let lead = read_lead(&text, calendar);
    let Some(due) = due.filter(|_| !lead.as_ref().is_some_and(Alerts::is_never)) else {
        let needs_time = RecordError::Incomplete { field: "remind", needs: "when" };
        return lead.filter(Alerts::is_never).map(Some).ok_or(needs_time);
    };
    if lead.is_some() {
        return Ok(lead);
    }
    // In "meeting at 3, remind me at 2" the lead is given as a time.
    let (zone, bad_lead) = (calendar.locale.zone, || RecordError::BadLead(one_line(&text, 40)));
    let at =
        phrase::amend(&text, due, calendar.context(Leaning::Future)).map_err(|_| bad_lead())?.start;
    let days = u32::try_from((due.day(zone) - at.day(zone)).num_days()).map_err(|_| bad_lead())?;
    let time = matches!(at, Moment::Instant(_)).then(|| at.wall(zone).time());
    Ok(Some(if at == due { Lead::Minutes(0) } else { Lead::Days(days, time) }.into()))
}

/// What the arguments do to a series. `None` if they leave its times alone.
pub fn alteration(
    arguments: &Arguments,
    when: Option<&When>,
    repeat: Option<&Option<Repeat>>,
    calendar: Calendar,
) -> Result<Option<Alteration>, RecordError> {
    let read = |text: &str| {
        phrase::read(text, calendar.context(Leaning::Future)).map_err(|cause| unread(text, cause))
    };
    let occasion = |text: String| match text.to_ascii_lowercase().as_str() {
        "next" => Ok(Occasion::Next),
        text if let Some(first) = text.strip_suffix("/..") => {
            Ok(Occasion::Days(read(first)?.start.day(calendar.locale.zone), None))
        }
        _ => read(&text).map(|timing| Occasion::of(&timing, calendar)),
    };
    let from = arguments.text("from").map(|day| read(&day)).transpose()?;
    let from = from.map(|timing| timing.start.day(calendar.locale.zone));
    let when = match when {
        Some(When::Phrase(phrase)) => Some(phrase.clone()),
        Some(When::Never) => return Ok(None),
        None => None,
    };
    Ok(Some(match (arguments.text("skip"), arguments.text("occurrence"), when, repeat) {
        (Some(skip), ..) if skip.eq_ignore_ascii_case("never") => Alteration::Resume(from),
        (Some(skip), ..) => Alteration::Skip(vec![occasion(skip)?]),
        (_, Some(which), Some(when), _) => Alteration::Move(Some(occasion(which)?), when),
        (_, Some(_), None, _) => {
            return Err(RecordError::Incomplete { field: "occurrence", needs: "when" });
        }
        (.., None, Some(None)) => Alteration::Stop(from.and_then(|day| day.pred_opt())),
        (.., Some(None)) | (.., None, None) => return Ok(None),
        (.., when, repeat) => Alteration::Change { from, when, repeat: repeat.cloned().flatten() },
    }))
}

/// Where a record that is due at `due` will be once it has been moved to `when`.
pub fn moved(
    when: &str,
    due: Option<Moment>,
    context: phrase::Context,
) -> Result<Moment, RecordError> {
    let timing =
        due.map_or_else(|| phrase::read(when, context), |due| phrase::amend(when, due, context));
    Ok(timing.map_err(|cause| unread(when, cause))?.start)
}

//! Reads the time that a model passes on for a new record, and checks it against the message.

use chrono::TimeDelta;

use crate::{
    application::turn::Turn,
    domain::{
        edit::unread,
        items,
        record::RecordError,
        text::fold,
        time::{
            Moment,
            phrase::{self, Context, Mention, Reading, Unread},
        },
    },
};

/// With these the user means a clock that is not their own, which code does not see.
const OTHER_CLOCKS: [&str; 8] =
    ["her time", "his time", "their time", "local time", "當地", "那邊", "現地", "向こう"];

/// Where the message holds exactly one time, and the model's reading contradicts code's, code wins.
pub fn reconcile(
    turn: &Turn,
    given: Option<&str>,
    context: Context,
) -> Result<Option<Reading>, RecordError> {
    let Some(given) = given else { return Ok(None) };
    let passed = phrase::read(given, context).map_err(|cause| unread(given, cause));
    let mentions = phrase::find(&turn.text, context);
    // A model that has looked something up, or has several items, may have its time from elsewhere.
    let has_other_source = !turn.log().found.is_empty()
        || items::count(&turn.text) > 1
        || OTHER_CLOCKS.iter().any(|words| fold(&turn.text).contains(words));

    match (mentions.as_slice(), passed) {
        ([], Ok(passed)) if is_the_clock(&passed, context) => Ok(None),
        // The model has passed on a piece of a phrase, which would be read as if it were all of it.
        ([Mention { spans, reading: Err(cause @ Unread::Partly(_)) }], Ok(_))
            if spans
                .iter()
                .filter_map(|span| turn.text.get(span.clone()))
                .any(|words| words.contains(given)) =>
        {
            Err(unread(given, cause.clone()))
        }
        ([Mention { reading: Ok(own), .. }], Ok(passed)) if !has_other_source => {
            Ok(Some(settle(own, passed, !turn.recent.is_empty(), context)))
        }
        (_, passed) => passed.map(Some),
    }
}

/// Small models copy the present time into a record that has none.
fn is_the_clock(reading: &Reading, context: Context) -> bool {
    matches!(reading.start, Moment::Instant(at) if (at - context.now).abs() < TimeDelta::minutes(1))
}

/// The model may say more than the message does (an hour on the day, a day in the week), but
/// nothing else.
fn settle(own: &Reading, passed: Reading, has_history: bool, context: Context) -> Reading {
    let zone = context.zone;
    let (own_day, passed_day) = (own.start.day(zone), passed.start.day(zone));
    let is_within = match (own.start, passed.start) {
        (Moment::Day(_), _) => {
            passed_day == own_day
                || own.end.is_some_and(|end| (own_day..end.day(zone)).contains(&passed_day))
        }
        // A bare "at 7" may belong to a day that was named in an earlier message.
        (Moment::Instant(at), Moment::Instant(other)) if !own.names_day && has_history => {
            at.with_timezone(&zone).time() == other.with_timezone(&zone).time()
        }
        (Moment::Instant(_), other) => other == own.start,
    };
    if !is_within {
        return own.clone();
    }
    let is_same = passed.start == own.start;
    Reading {
        end: passed.end.or(own.end.filter(|_| is_same)),
        repeat: own.repeat.clone().or(passed.repeat),
        alternative: own.alternative.filter(|_| is_same),
        ..passed
    }
}

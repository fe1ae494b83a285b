//! Reads the time that a model passes on for a new record, and checks it against the message.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    application::turn::Turn,
    domain::{
        edit::{time_context, unread},
        record::{RecordError, RecordKind},
        text::fold,
        time::{
            Moment,
            phrase::{self, Context, Mention, Timing, Unread},
        },
        wording::Calendar,
    },
};

/// With these the user means a time that is reckoned from the one they name, or on another clock.
const RECKONED: [&str; 17] = [
    "before",
    "after",
    "ahead",
    "prior",
    "提前",
    "提早",
    "之前",
    "前一",
    "の前",
    "前日",
    "her time",
    "his time",
    "their time",
    "當地",
    "那邊",
    "現地",
    "向こう",
];

/// Where the message holds exactly one time, and the model's reading contradicts code's, code wins.
/// `text` is the message without its lead.
pub fn reconcile(
    turn: &Turn,
    text: &str,
    given: Option<&str>,
    kind: RecordKind,
    calendar: Calendar,
) -> Result<Option<Timing>, RecordError> {
    let context = time_context(kind, calendar);
    let mentions = phrase::find(text, context);
    let spans = mentions.iter().flat_map(|mention| &mention.spans);
    let words_of_time: Vec<&str> = spans.filter_map(|span| text.get(span.clone())).collect();
    let rest =
        fold(&words_of_time.iter().fold(text.to_owned(), |text, words| text.replace(words, " ")));
    // A model that has looked something up, or has several items, may have its time from elsewhere.
    let has_other_source = !turn.log().found.is_empty()
        || !turn.files.is_empty()
        || turn.items() > 1
        || RECKONED.iter().any(|words| rest.contains(words));

    let Some(given) = given else {
        // A task or an event whose time the model left out would never come up.
        let is_planned = matches!(kind, RecordKind::Task | RecordKind::Event) && !has_other_source;
        let is_ahead = |own: &&Timing| match own.start {
            Moment::Day(day) => day >= calendar.today(),
            Moment::Instant(instant) => instant >= calendar.now,
        };
        let own = mentions.first().filter(|_| is_planned && mentions.len() == 1);
        return Ok(own.and_then(|own| own.reading.as_ref().ok()).filter(is_ahead).cloned());
    };
    let passed = phrase::read(given, context).map_err(|cause| unread(given, cause));
    match (mentions.as_slice(), passed) {
        ([], _) if is_the_clock(given, context) => Ok(None),
        // With one item and one time, code wins below. Otherwise only the model can say which it meant.
        _ if is_the_clock(given, context) && has_other_source && !kind.moves_money() => {
            Err(unread(given, Unread::ThePresent))
        }
        // The model has passed on a piece of a phrase, which would be read as if it were all of it.
        ([Mention { reading: Err(cause @ Unread::Partly(_)), .. }], Ok(_))
            if words_of_time.iter().any(|words| words.contains(given)) =>
        {
            Err(unread(given, cause.clone()))
        }
        ([Mention { reading: Ok(own), .. }], Ok(passed)) if !has_other_source => {
            Ok(Some(settle(own, passed, !turn.recent.is_empty(), context)))
        }
        (_, passed) => passed.map(Some),
    }
}

/// Small models copy the present time into a call that needs none.
pub fn is_the_clock(given: &str, context: Context) -> bool {
    let is_now = |at: DateTime<Utc>| (at - context.now).abs() < TimeDelta::minutes(1);
    matches!(Moment::parse(given, context.zone), Ok(Moment::Instant(at)) if is_now(at))
}

/// The model may say more than the message does (an hour on the day, a day in the week), but
/// nothing else.
fn settle(own: &Timing, passed: Timing, has_history: bool, context: Context) -> Timing {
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
    Timing {
        end: passed.end.or(own.end.filter(|_| is_same)),
        repeat: own.repeat.clone().or(passed.repeat),
        alternative: own.alternative.filter(|_| is_same),
        ..passed
    }
}

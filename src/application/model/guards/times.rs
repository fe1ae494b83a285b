//! Holds the time that a model gives a new record against the one in the message.
//!
//! Code puts its own time in the model's place only when the message holds one time, code has read
//! all of it with nothing doubtful beside it, and the two contradict. It never adds a repeat or
//! removes an end.

use chrono::{DateTime, TimeDelta, Utc};

use super::calls::SendBack;
use crate::{
    application::{
        model::{
            phrases::phrase,
            trail::{Objection, Trail},
        },
        turn::Turn,
    },
    domain::{
        chat::wording::Calendar,
        reading::{Finding, OneTime, StatedTime},
        record::{RecordKind, edit::unread, operation::Draft},
        text::fold,
        time::{
            Moment,
            phrase::{Timing, Unread},
        },
    },
};

pub enum Verdict {
    Keep,
    Use(Option<Timing>),
    /// The message has a repeat and the record has none, which the user must be told.
    KeepWithoutRepeat,
    SendBack(SendBack),
}

/// `given` is the argument that the draft's time was read from.
pub fn check(turn: &Turn<'_>, trail: &Trail, draft: &Draft, given: Option<&str>) -> Verdict {
    let (calendar, stated) = (turn.calendar, turn.reading.cues().time(draft.kind));
    // A model that has looked something up or been shown something may have its time from there.
    // A second record from a message with one time has a time of its own.
    let has_other_source = !trail.found().is_empty()
        || !trail.changes().is_empty()
        || trail.has_read_outside()
        || turn.conversation.is_quoting();
    let is_copied = given.is_some_and(|given| is_the_clock(given, calendar));
    let unusable = |cause| send_back(unread(given.unwrap_or_default(), cause).to_string());
    match (stated, draft.timing()) {
        (StatedTime::None, _) if is_copied && draft.kind != RecordKind::Event => Verdict::Use(None),
        (StatedTime::One(own), None) if !has_other_source => left_out(own, draft, calendar),
        (StatedTime::One(own), Some(passed)) if !has_other_source => {
            compare(own, passed, draft, calendar)
        }
        (StatedTime::None, _) => Verdict::Keep,
        _ if is_copied && draft.kind.is_plan() => unusable(Unread::ThePresent),
        // The model has passed on a piece of a phrase, which would be read as if it were all of it.
        (StatedTime::Partly { words, cause }, Some(_))
            if given
                .is_some_and(|given| words.iter().any(|words| words.contains(&fold(given)))) =>
        {
            unusable(cause.clone())
        }
        _ => Verdict::Keep,
    }
}

/// Small models copy the present time into a call that needs none.
pub fn is_the_clock(given: &str, calendar: Calendar) -> bool {
    let is_now = |at: DateTime<Utc>| (at - calendar.now).abs() < TimeDelta::minutes(1);
    matches!(Moment::parse(given, calendar.locale.zone), Ok(Moment::Instant(at)) if is_now(at))
}

/// A plan whose time the model left out would never come up, and an expense would land on today.
fn left_out(own: &OneTime, draft: &Draft, calendar: Calendar) -> Verdict {
    let (timing, zone) = (&own.timing, calendar.locale.zone);
    let suits = match timing.start {
        _ if draft.kind.moves_money() => {
            timing.start.day(zone) < calendar.today() && timing.end.is_none()
        }
        Moment::Day(day) => draft.kind.is_plan() && day >= calendar.today(),
        Moment::Instant(instant) => draft.kind.is_plan() && instant >= calendar.now,
    };
    let is_in_title = own.is_part_of(&draft.content);
    match timing.start {
        _ if !suits || !own.leaves_only(&draft.content) => Verdict::Keep,
        Moment::Day(_) if is_in_title => Verdict::Keep,
        _ if is_in_title || timing.repeat.is_some() => differs(own, calendar),
        _ => Verdict::Use(Some(timing.clone())),
    }
}

fn compare(own: &OneTime, passed: &Timing, draft: &Draft, calendar: Calendar) -> Verdict {
    let lacks_repeat = own.timing.repeat.is_some() && passed.repeat.is_none();
    match own.compare(passed, &draft.content) {
        Finding::Contradicts => Verdict::Use(Some(own.correct(passed.clone()))),
        Finding::Suspect => differs(own, calendar),
        Finding::Compatible if lacks_repeat && !own.is_part_of(&draft.content) => {
            Verdict::KeepWithoutRepeat
        }
        Finding::Compatible if passed.start == own.timing.start => Verdict::Use(Some(Timing {
            end: passed.end.or(own.timing.end),
            alternative: own.timing.alternative,
            ..passed.clone()
        })),
        Finding::Compatible => Verdict::Keep,
    }
}

fn differs(own: &OneTime, calendar: Calendar) -> Verdict {
    let time = own.timing.start.to_iso(calendar.locale.zone);
    send_back(phrase("time_differs", &[("words", &own.words()), ("time", &time)]))
}

fn send_back(reason: String) -> Verdict {
    Verdict::SendBack(SendBack(Objection::Time, reason))
}

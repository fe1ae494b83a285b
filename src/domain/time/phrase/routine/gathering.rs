//! Finds the runs of clauses in a sentence, and gathers those that make up one repeat.

use std::ops::Range;

use itertools::Itertools;

use super::{
    Routine,
    clause::{Clause, scan},
};
use crate::domain::time::phrase::{
    borders,
    cursor::{Cursor, Sentence},
    point::Point,
    token::{Token, Unit},
};

/// These bounds keep the work at any one place constant, and so the whole linear.
const MAX_LINKS: usize = 4;
const MAX_CLAUSES: usize = 40;
const MAX_RUNS_APART: usize = 4;

/// Clauses with nothing but small words between them.
struct Run {
    clauses: Vec<Clause>,
    place: Range<usize>,
    /// Which sentence of the text it is in.
    sentence: usize,
    /// It may describe a thing, as in "the weekly report".
    is_attribute: bool,
}

/// Every repeat in the text.
pub fn find(sentence: &Sentence) -> Vec<Routine> {
    let mut runs: Vec<Option<Run>> = runs(sentence).into_iter().map(Some).collect();
    let mut found = Vec::new();
    // A word such as "every" has first claim on what stands near it.
    for needs_every in [true, false] {
        for at in 0..runs.len() {
            let Some(members) = gather(&runs, at, needs_every) else { continue };
            let taken = members.into_iter().filter_map(|member| runs.get_mut(member)?.take());
            found.push(routine(&Vec::from_iter(taken)));
        }
    }
    found.sort_by_key(|routine| routine.places.first().map(|place| place.start));
    found
}

/// All that a phrase says, as if it were known to be about a repeat: "Thursday", 「早上7點和晚上7點」.
pub fn only(sentence: &Sentence) -> Option<Routine> {
    Some(runs(sentence)).filter(|runs| !runs.is_empty()).map(|runs| routine(&runs))
}

fn routine(runs: &[Run]) -> Routine {
    let places = runs.iter().filter(|run| !run.is_attribute).map(|run| run.place.clone());
    Routine {
        places: places.collect(),
        ..Routine::with_others(&Vec::from_iter(runs.iter().flat_map(|run| run.clauses.clone())))
    }
}

/// The positions of the runs that make a repeat with the one at `at`, in order.
fn gather(runs: &[Option<Run>], at: usize, needs_every: bool) -> Option<Vec<usize>> {
    let run = |at: usize| runs.get(at)?.as_ref();
    let core = run(at).filter(|core| core.has_every() == needs_every)?;
    let opens_daily = core.place.start == 0 && core.clauses == [Clause::Every(Unit::Day, 1)];
    if core.is_attribute && !opens_daily {
        return None;
    }
    let (mut members, mut clauses) = (vec![at], core.clauses.clone());
    let later = (at + 1..).take(MAX_RUNS_APART);
    for side in [Vec::from_iter(later), Vec::from_iter((0..at).rev().take(MAX_RUNS_APART))] {
        for (position, other) in side.into_iter().map_while(|it| Some((it, run(it)?))) {
            let so_far = Routine::of(clauses.iter().copied());
            if other.sentence == core.sentence
                && !other.is_attribute
                && other.adds_to(&so_far, position < at)
            {
                members.push(position);
                clauses.extend(&other.clauses);
            }
        }
    }
    members.sort_unstable();
    let in_order =
        Vec::from_iter(members.iter().filter_map(|it| run(*it)).flat_map(|it| it.clauses.clone()));
    let is_alone = core.is_attribute && members.len() == 1;
    (!is_alone && (needs_every || shows_repeat(&in_order))).then_some(members)
}

/// Without any word for "every": "gym mon wed fri 7am", 第2第4水曜, 「明日から5日間 7時と19時」.
fn shows_repeat(clauses: &[Clause]) -> bool {
    let routine = Routine::of(clauses.iter().copied());
    let position = |is_it: fn(&Clause) -> bool| clauses.iter().position(is_it);
    let clocks = routine.times.iter().filter(|time| time.clock.is_some()).count();
    let is_listed = position(|it| matches!(it, Clause::Weekdays(_))).is_some();
    let weekdays = if is_listed { routine.weekdays.len() } else { 0 };
    let ends = position(|it| {
        matches!(it, Clause::Last(_)) || matches!(it, Clause::Lasting(it) if it.seconds == 0)
    });
    let has_span = ends.is_some() && (routine.first.is_some() || routine.last.is_none());
    let spans_time = has_span
        && routine.first.is_some()
        && routine.lasting.is_some()
        && ends < position(|it| matches!(it, Clause::Time(_)));
    let has_one_clock_twice = routine.times.len() == 2
        && clocks == 2
        && routine.times.first().map(|it| it.clock) == routine.times.last().map(|it| it.clock);
    // 「3、4點」 is one time, told roughly.
    let hours = routine.times.iter().filter_map(|time| time.clock).map(|clock| clock.hour);
    let is_either_hour = hours.tuple_windows().any(|(one, next)| next == one + 1);
    let is_in_one_week = routine.dates.iter().any(|date| date.week.is_some());
    let is_listed_together =
        clauses.iter().any(|it| matches!(it, Clause::Weekdays(days) if days.len() > 1));
    (weekdays >= 2 && is_listed_together && clocks > 0)
        || ((3..5).contains(&weekdays) && is_listed_together && !is_in_one_week)
        || (routine.is_one_day() && clocks == routine.times.len() && !is_either_hour)
        || routine.nth_weekdays.len() > 1
        || (routine.lunar && routine.month_days.len() > 1)
        || (has_span
            && (routine.times.len() > 1 && routine.closing.is_none() || routine.with_meals))
        || (spans_time && clocks > 0 && routine.closing.is_none())
        || (clauses.contains(&Clause::Running) && routine.lasting.is_some() && clocks > 0)
        || (has_one_clock_twice
            && routine.dates.is_empty()
            && routine.closing.is_none()
            && routine.weekdays.is_empty())
}

impl Run {
    fn has_every(&self) -> bool {
        self.clauses.iter().any(|clause| matches!(clause, Clause::Every(..) | Clause::Per(..)))
    }

    /// Whether it goes on about the repeat from a distance, and is not the time of something else.
    fn adds_to(&self, routine: &Routine, is_before: bool) -> bool {
        let own = Routine::of(self.clauses.iter().copied());
        let unit = routine.every.map(|(unit, _)| unit);
        let is_dated = routine.names_days() || !routine.dates.is_empty();
        let has_room_for_days = !is_dated && (unit >= Some(Unit::Week) || own.weekdays.len() > 1);
        let is_same_repeat = match (routine.every, own.every) {
            (Some(one), Some(other)) => {
                one == other
                    || [one, other].contains(&(Unit::Day, 1)) && one.0.min(other.0) < Unit::Day
            }
            (None, Some(_)) => false,
            (_, None) => true,
        };
        let is_start = own.times.is_empty()
            && !is_before
            && routine.every.is_some_and(|(_, interval)| interval > 1);
        let has_room_for_date = !is_dated
            && routine.first.is_none()
            && (unit == Some(Unit::Year) || is_start || unit.is_some_and(|it| it < Unit::Day));
        let has_room_for_times = routine.times.iter().all(|it| it.clock.is_none())
            && (routine.times.is_empty() || own.times.iter().all(|it| it.clock.is_some()));
        let is_rate = self
            .clauses
            .iter()
            .all(|it| matches!(it, Clause::Times(1) | Clause::Running | Clause::Filler));
        is_same_repeat
            && (!is_rate || (unit.is_some() && !is_before))
            && (!own.names_days() || has_room_for_days)
            && (own.month_days.is_empty() || unit >= Some(Unit::Month))
            && (own.dates.is_empty() || has_room_for_date)
            && (own.times.is_empty() || has_room_for_times)
            && (own.first.is_none() || routine.first.is_none())
            && (own.last.is_none() && own.lasting.is_none()
                || routine.last.is_none() && routine.lasting.is_none())
    }
}

fn runs(sentence: &Sentence) -> Vec<Run> {
    let (mut runs, mut at, mut floor, mut stops) = (Vec::new(), sentence.start(), 0, 0);
    while !at.rest().is_empty() {
        let Some((mut clauses, mut end)) = scan(at, &[]) else {
            stops += usize::from(at.token() == Token::Stop);
            at = at.skip(1);
            continue;
        };
        let is_word_alone =
            at.is_doubtful() && at.token() == Token::Every && end.token().is_prose();
        while let Some((more, after)) = next(end, &clauses).filter(|_| clauses.len() < MAX_CLAUSES)
        {
            clauses.extend(more);
            end = after;
        }
        // The 到 of 「跑步到4月底」 belongs to the last day.
        let is_led = matches!(clauses.first(), Some(Clause::Last(_)))
            && at.back(1) == Token::To
            && at.at > floor;
        at.at -= usize::from(is_led && !at.is_english());
        let (place, is_spoilt) = borders::widen(at, end, floor, &Point::default());
        let leaves_something_out =
            matches!(end.rest(), [Token::Comma | Token::Open, Token::Vague, ..]);
        clauses.extend((is_spoilt || leaves_something_out).then_some(Clause::Unclear));
        let is_attribute = is_word_alone && end.token().is_prose() && end.at <= at.at + 2;
        (at.at, floor) = (place.end, place.end);
        runs.push(Run { clauses, place, sentence: stops, is_attribute });
    }
    runs
}

/// The clauses after a few small words.
fn next<'a>(from: Cursor<'a>, run: &[Clause]) -> Option<(Vec<Clause>, Cursor<'a>)> {
    use Token::*;
    let is_link = |at: &Cursor| {
        at.word() == "+"
            || matches!(
                at.token(),
                Comma
                    | And
                    | Of
                    | Possessive
                    | At
                    | On
                    | In
                    | The
                    | Open
                    | Close
                    | Lead
                    | Tail
                    | Dash
                    | Onward
                    | From
                    | To
                    | Between
                    | By
                    | For
                    | Until
                    | Taking
                    | Slash
                    | Classifier
                    | Again
            )
    };
    let links = (0..MAX_LINKS).map(|ahead| from.skip(ahead)).take_while(is_link).count();
    (0..=links).find_map(|count| scan(from.skip(count), run))
}

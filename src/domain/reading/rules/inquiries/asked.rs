//! Takes a question apart: its words of asking, its times, its conditions, and what it is about.

use std::ops::Range;

use chrono::{Datelike, NaiveTime, TimeDelta};

use itertools::Itertools;

use crate::domain::{
    chat::wording::Calendar,
    ledger::category::Category,
    reading::{
        grammar::{Class, Entry, Form, Slot, Words},
        rules::{questions::joined, timed::times_in},
    },
    record::query::{Amounts, RecordQuery},
    series::reminder::Lead,
    time::{
        Moment, Period, local_instant,
        phrase::{self, Leaning, Timing},
    },
};

/// None of these names what a question is about.
const ASKING: [Class; 12] = [
    Class::Since,
    Class::Ask,
    Class::AskTie,
    Class::Asking,
    Class::Show,
    Class::QuestionWord,
    Class::HowMuch,
    Class::Spend,
    Class::Sum,
    Class::ByTag,
    Class::AllTime,
    Class::TotalTie,
];

pub struct Asked {
    /// The values of its words of asking.
    cues: Vec<&'static str>,
    /// Without its times and conditions.
    pub rest: Words,
    pub periods: Vec<Period>,
    /// The hours of the day that it names, if it names any.
    pub hours: Option<Period>,
    /// Of a gap that is wanted.
    pub minutes: Option<u32>,
    /// What it is about, with its conditions.
    pub query: RecordQuery,
    pub looser: Option<String>,
    /// The 3 of "top 3".
    pub top: Option<u32>,
    /// The two things of "coffee or taxis".
    pub rivals: Option<[String; 2]>,
}

impl Asked {
    /// `None` if a time in it could not be read.
    pub fn read(words: &Words, leaning: Leaning, calendar: Calendar) -> Option<Self> {
        let mut query = RecordQuery::default();
        let ranking = words.read_as(Form::Top);
        let top = ranking.as_ref().and_then(|found| found.words(Slot::Count).as_count());
        let top = top.and_then(|count| u32::try_from(count).ok());
        let words = &words.blanked(ranking.and_then(|found| found.range(Slot::Count)));
        let words = &words.blanked(
            words.entries(Class::Rank).map(|it| it.range.clone()).filter(|_| top.is_some()),
        );
        let mut cues = Vec::from_iter(words.outermost(Class::AskLikeTime).map(Entry::value));
        // The 平均 of 月平均 goes with it.
        cues.extend(words.entries(Class::Ask).map(Entry::value).filter(|it| *it == "average"));
        let words = words.blanked(words.entries(Class::AskLikeTime).map(|it| it.range.clone()));
        let words = without_threshold(words, &mut query, calendar);
        // Looking for a length at every place costs more than all the rest of the reading.
        let seeks_gap = words.entries(Class::Ask).any(|it| it.value() == "free");
        let gap = seeks_gap.then(|| words.read_as(Form::Lasting)?.range(Slot::Length)).flatten();
        let minutes = match gap.clone().and_then(|place| words.slice(place).as_length()) {
            Some(Lead::Minutes(minutes)) => Some(minutes),
            _ => None,
        };
        let words = words.blanked(gap.filter(|_| minutes.is_some()));
        let (places, timings) = times(&words, leaning, calendar)?;
        let rest = without_exclusions(words.blanked(places), &mut query);
        cues.extend(is_comparison(&words).then_some("compare").filter(|_| timings.len() == 2));
        cues.extend(
            rest.outermost(Class::Ask).filter(|it| !is_in_name(it, &rest)).map(Entry::value),
        );
        let looser = read_subject(&rest, &mut query);
        let (zone, tomorrow) = (calendar.locale.zone, calendar.today().succ_opt()?);
        let mut periods = Vec::from_iter(timings.iter().map(|it| it.period(zone)));
        if let ([only], true) = (periods.as_mut_slice(), words.has(Class::Since)) {
            *only = Period::days(only.first_day, only.until_day.max(tomorrow), zone);
        }
        if cues.contains(&"year") && periods.is_empty() {
            periods.push(Period::days(calendar.today().with_ordinal(1)?, tomorrow, zone));
        }
        let hours = timings.first().and_then(|timing| hours(&words, timing, leaning, calendar));
        let rivals = rivals(&rest);
        Some(Self { cues, rest, periods, hours, minutes, query, looser, top, rivals })
    }

    pub fn has(&self, cue: &str) -> bool {
        self.cues.contains(&cue)
    }

    pub fn has_any(&self, cues: &[&str]) -> bool {
        cues.iter().any(|cue| self.has(cue))
    }

    pub fn excludes(&self) -> bool {
        !self.query.excluding.is_empty() || !self.query.other_than.is_empty()
    }

    pub fn has_subject(&self) -> bool {
        self.query.text.is_some() || self.query.category.is_some()
    }

    /// Whether it is about nothing but what the classes name.
    pub fn is_only_about(&self, classes: &[Class]) -> bool {
        self.rest.is_only(&[&ASKING, classes, &[Class::Doing]].concat())
    }
}

/// Takes out "over 1000".
fn without_threshold(words: Words, query: &mut RecordQuery, calendar: Calendar) -> Words {
    let Some(found) = words.read_as(Form::Threshold) else { return words };
    let money =
        found.words(Slot::Value).as_amount().and_then(|it| it.money(calendar.locale.currency));
    let Some((money, units)) = money.and_then(|it| Some((it, i64::try_from(it.minor_units).ok()?)))
    else {
        return words.clone();
    };
    let (least, most) = match found.value {
        "over" => (units.checked_add(1), None),
        "from" => (Some(units), None),
        "under" => (None, units.checked_sub(1)),
        _ => (None, Some(units)),
    };
    query.amounts = Some(Amounts { currency: money.currency, least, most });
    found.words(Slot::Before).beside(&found.words(Slot::After))
}

/// Takes out "without the rent" and 「食費以外」: the names next to such a word.
fn without_exclusions(words: Words, query: &mut RecordQuery) -> Words {
    let Some(cue) = words.outermost(Class::Except).next() else { return words };
    let names =
        places_apart_from(&words, &[&ASKING[..], &[Class::Except, Class::AndItem]].concat());
    let (mut before, after): (Vec<_>, Vec<_>) =
        names.into_iter().partition(|it| it.end <= cue.range.start);
    before.reverse();
    let mut taken: Vec<Range<usize>> = Vec::new();
    for name in if cue.value() == "next" { after } else { before } {
        let is_joined = |last: &Range<usize>| {
            words.slice(last.end.min(name.end)..last.start.max(name.start)).has(Class::AndItem)
        };
        if !taken.last().is_none_or(is_joined) {
            break;
        }
        for part in words.slice(name.clone()).clauses() {
            match part.as_category() {
                Some(category) => query.other_than.push(category),
                None => query.excluding.push(part.typed()),
            }
        }
        taken.push(name);
    }
    words.blanked(taken.into_iter().chain(words.entries(Class::Except).map(|it| it.range.clone())))
}

fn rivals(rest: &Words) -> Option<[String; 2]> {
    let name = |side: Words| {
        let pieces = apart_from(&side, &[&ASKING[..], &[Class::Doing, Class::Versus]].concat());
        joined(&pieces).filter(|_| pieces.len() == 1)
    };
    let sides = |joint: &Entry| {
        Some([name(rest.head(joint.range.start))?, name(rest.tail(joint.range.end))?])
    };
    rest.entries(Class::Versus).filter(|it| !is_in_name(it, rest)).find_map(sides)
}

/// "Did I spend more in May or June" has no "than".
fn is_comparison(words: &Words) -> bool {
    words.entries(Class::Ask).any(|it| it.value() == "compare") || words.is(Form::Either)
}

/// The two months of 「七月跟六月」 are read one by one.
fn times(
    words: &Words,
    leaning: Leaning,
    calendar: Calendar,
) -> Option<(Vec<Range<usize>>, Vec<Timing>)> {
    let joints = words.outermost(Class::Versus).map(|it| it.range.clone());
    let is_compared = is_comparison(words);
    let edges = joints.filter(|_| is_compared).flat_map(|joint| [joint.start, joint.end]);
    let edges = Vec::from_iter([0].into_iter().chain(edges).chain([words.len()]));
    let (mut places, mut timings) = (Vec::new(), Vec::new());
    for pair in edges.chunks(2) {
        let &[start, end] = pair else { continue };
        let part = words.slice(start..end.max(start));
        for time in times_in(&part, calendar.context(leaning)) {
            // The 五月花 of 「五月花多少」 is no brand.
            let Range { start: from, end: until } = time.span();
            let is_in_name = part.is_inside_name(from)
                || (part.is_inside_name(until) && part.starting(Class::Spend, until).is_none());
            if !is_in_name {
                places.extend(time.places.iter().map(|it| it.start + start..it.end + start));
                timings.push(time.reading.ok().filter(|it| it.repeat.is_none())?);
            }
        }
    }
    // Alone, "June" is taken for a name, which it is not beside money or with nothing beside it.
    let is_of_money = |it: &Entry| ["net", "largest", "average", "income"].contains(&it.value());
    let may_name_month = is_compared
        || [Class::Spend, Class::Sum].into_iter().any(|class| words.has(class))
        || words.entries(Class::Ask).any(is_of_money)
        || words.weight() <= 2;
    let left = words.blanked(places.clone());
    for (start, end) in left
        .word_edges()
        .into_iter()
        .tuple_windows()
        .filter(|_| may_name_month && words.key().is_ascii())
    {
        let word = left.slice(start..end);
        let month = phrase::read(&format!("in {}", word.key()), calendar.context(leaning)).ok();
        let year = word.key().parse::<i32>().ok();
        let is_year = year.is_some_and(|year| (0..10).contains(&(calendar.today().year() - year)));
        let is_named = (is_year || !word.has_digits()) && !word.is_only(&ASKING);
        if let Some(month) = month.filter(|it| it.end.is_some() && is_named) {
            places.push(start..end);
            timings.push(month);
        }
    }
    Some((places, timings))
}

/// "Friday afternoon" is all of it, and "Friday at three" an hour.
fn hours(words: &Words, timing: &Timing, leaning: Leaning, calendar: Calendar) -> Option<Period> {
    let (zone, Moment::Instant(start)) = (calendar.locale.zone, timing.start) else { return None };
    let parts = words.entries(Class::DayPart).map(|it| it.range.clone());
    let has_clock = times(&words.blanked(parts), leaning, calendar)
        .is_some_and(|(_, left)| left.iter().any(Timing::has_clock));
    let part = words.outermost(Class::DayPart).next().filter(|_| !has_clock);
    let Some((from, until)) = part.and_then(|part| part.value().split_once('-')) else {
        let rest_of_day = Moment::Day(timing.start.day(zone).succ_opt()?).start(zone);
        let usual = if words.has(Class::Since) { rest_of_day } else { start + TimeDelta::hours(1) };
        return Some(Period::between(start, timing.end.map_or(usual, |end| end.start(zone)), zone));
    };
    let midnight = timing.start.day(zone).and_time(NaiveTime::MIN);
    let at =
        |hour: &str| Some(local_instant(midnight + TimeDelta::hours(hour.parse().ok()?), zone));
    Some(Period::between(at(from)?, at(until)?, zone))
}

/// Sets the query's category or words, and returns the words without their verbs.
fn read_subject(rest: &Words, query: &mut RecordQuery) -> Option<String> {
    let pieces = apart_from(rest, &ASKING);
    let bare = apart_from(rest, &[&ASKING[..], &[Class::Doing, Class::Verb]].concat());
    let is_all = |name: &&Entry| {
        rest.blanked([name.range.clone()])
            .is_only(&[&ASKING[..], &[Class::Doing, Class::Generic]].concat())
    };
    let named = rest.entries(Class::CategoryName).filter(|it| it.range.len() > 1).filter(is_all);
    query.category =
        named.max_by_key(|it| it.range.len()).and_then(|it| Category::parse(it.value()));
    if query.category.is_some() {
        return None;
    }
    // 電費 without its 費 would be too little to go by.
    let without_ending = |piece: &Words| {
        let stem = piece
            .ending(Class::Generic, piece.len())
            .map(|it| piece.head(it.range.start).trimmed());
        stem.filter(|it| it.weight() > 1 || (it.is_blank() && bare.len() > 1))
            .unwrap_or(piece.clone())
    };
    let bare = Vec::from_iter(bare.iter().map(without_ending).filter(|it| !it.is_blank()));
    let untagged = |text: String| text.trim_start_matches('#').to_owned();
    query.text = joined(&pieces)
        .filter(|_| {
            !bare.is_empty()
                || pieces.iter().any(|it| it.has(Class::Category) || it.has(Class::Event))
        })
        .map(untagged);
    joined(&bare).map(untagged).filter(|it| Some(it) != query.text.as_ref())
}

/// The stretches between the words of the classes, but for those inside a name: the 花 of 豆花.
pub fn apart_from(words: &Words, classes: &[Class]) -> Vec<Words> {
    places_apart_from(words, classes)
        .into_iter()
        .map(|place| words.slice(place).trimmed())
        .collect()
}

fn places_apart_from(words: &Words, classes: &[Class]) -> Vec<Range<usize>> {
    let found =
        classes.iter().flat_map(|class| words.entries(*class)).filter(|it| !is_in_name(it, words));
    let marks = (0..words.len()).filter(|at| words.keys().get(*at) == Some(&'?'));
    let mut places =
        Vec::from_iter(found.map(|it| it.range.clone()).chain(marks.map(|at| at..at + 1)));
    places.sort_by_key(|place| (place.start, usize::MAX - place.end));
    let (mut pieces, mut start) = (Vec::new(), 0);
    for place in places.into_iter().chain(std::iter::once(words.len()..words.len())) {
        if place.start >= start {
            pieces.push(start..place.start);
            start = place.end;
        }
    }
    let says_something = |piece: Words| !piece.is_blank() && !matches!(piece.keys(), ['ぁ'..='ゖ']);
    pieces.retain(|place| says_something(words.slice(place.clone()).trimmed()));
    pieces
}

fn is_in_name(word: &Entry, words: &Words) -> bool {
    let holds = |name: &Entry| {
        name.range != word.range
            && name.range.start <= word.range.start
            && word.range.end <= name.range.end
    };
    [Class::Category, Class::Event, Class::Attribute]
        .into_iter()
        .any(|class| words.entries(class).any(holds))
}

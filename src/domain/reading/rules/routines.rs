//! Skipping, pausing, moving, changing and stopping a series. The series may be named anywhere in
//! the sentence, and if none is, the message means what it otherwise would.

use std::ops::Range;

use chrono::{Datelike, Days, NaiveDate, NaiveTime, Weekday};

use super::{
    FirstTry,
    message::Message,
    timed::{Time, times_in},
};
use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Entry, Form, Slot, Words},
    record::operation::{Action, Operation, Target},
    series::alteration::{Alteration, Occasion},
    time::{
        Moment,
        phrase::{self, Leaning, Length, Timing},
    },
};

/// How many letters may stand between a time and the word that says what it is.
const NEARBY: usize = 4;

/// More occurrences than this are not skipped by their number.
const MAX_SKIPPED: usize = 20;

/// A part of a message, apart from its days.
struct Said {
    /// With spaces where the days stood.
    rest: Words,
    days: Vec<Day>,
    /// Those that are named with no date or week: "Wednesdays", 週三.
    weekdays: Vec<Weekday>,
    /// The day on which things go back to normal, or `Some(None)` if that has no day.
    resumes: Option<Option<NaiveDate>>,
    calendar: Calendar,
}

struct Day {
    timing: Timing,
    /// The value of the word for "from" or "until" that it has.
    edge: Option<&'static str>,
}

pub fn read(message: &Message) -> Option<FirstTry> {
    let words = &message.words;
    let has_sum = words.amounts().iter().any(|amount| amount.is_marked());
    if message.asks() || has_sum || words.is(Form::Unaltered) {
        return None;
    }
    rescheduling(message).or_else(|| leaving_out(message))
}

fn rescheduling(message: &Message) -> Option<FirstTry> {
    let (words, calendar) = (&message.words, message.calendar);
    let is_left_out = words.has(Class::Altering) || words.is(Form::Absent);
    let found = words.read_as(Form::Reschedule).filter(|found| found.is_sure || !is_left_out)?;
    let to = match (found.get(Slot::When), found.get(Slot::Length)) {
        (Some(when), _) => when.typed(),
        (None, length) => format!("{}{}", found.value, length?.key()),
    };
    let around =
        found.words(Slot::Before).join(&found.words(Slot::Name)).join(&found.words(Slot::After));
    let said = Said::of(&around, calendar)?;
    let scope = |value: &str| words.entries(Class::Scope).any(|word| word.value() == value);
    let is_rule =
        phrase::read(&to, calendar.context(Leaning::Future)).is_ok_and(|it| it.repeat.is_some());
    let first_day =
        said.days.iter().find(|day| day.edge == Some("from")).map(|day| day.first(calendar));
    let is_once = scope("once") || said.resumes.is_some();
    let is_lasting = !is_once && (scope("lasting") || first_day.is_some() || is_rule);
    let occasion = said.days.first().map(|day| Occasion::of(&day.timing, calendar));
    let occasion = occasion.or(scope("next").then_some(Occasion::Next));
    let action = match () {
        () if is_lasting
            && let [day] = said.days.as_slice()
            && day.edge.is_none()
            && day.timing.end.is_none() =>
        {
            Action::Alter(Alteration::ChangeDay { like: day.first(calendar), when: to })
        }
        () if is_lasting => {
            let from = first_day.or(said.days.first().map(|day| day.first(calendar)));
            Action::Alter(Alteration::Change { from, when: Some(to), repeat: None })
        }
        () if is_once || (occasion.is_some() && found.is_sure) => {
            Action::Alter(Alteration::Move(occasion, to))
        }
        () if found.is_sure => Action::Move(to),
        () => return None,
    };
    // 「瑜珈是每週四晚上七點」 with no such word may well be a second class.
    let is_evident = found.is_sure || is_once || scope("lasting") || first_day.is_some();
    let name = said.name();
    let is_plain_move = matches!(action, Action::Move(_)) && name.is_blank();
    let is_plain =
        found.is_sure && found.words(Slot::After).weight() <= NEARBY && said.days.len() <= 1;
    (is_evident && !is_plain_move).then(|| FirstTry {
        operation: Operation::Change(Target::Series { words: name.typed(), is_plain }, action),
        is_command: false,
    })
}

fn leaving_out(message: &Message) -> Option<FirstTry> {
    let (words, calendar) = (&message.words, message.calendar);
    if !words.has(Class::Altering) && !words.has(Class::Resuming) && !words.is(Form::Absent) {
        return None;
    }
    let said = Said::of(words, calendar)?;
    let cues = Vec::from_iter(said.rest.outermost(Class::Altering).map(Entry::value));
    let has = |value: &str| cues.contains(&value);
    let scope = |value: &str| words.entries(Class::Scope).any(|word| word.value() == value);
    let is_absent = said.rest.is(Form::Absent);
    let (count, said) = said.without_count();
    let (lasting, said) = said.without_length();
    let alteration = match () {
        () if cues.is_empty() && !is_absent => Alteration::Resume(said.resumes?),
        () if let Some(count) =
            count.filter(|_| said.days.is_empty() && !has("end") && !has("quit")) =>
        {
            Alteration::Skip((0..count).map(Occasion::Later).collect())
        }
        () if has("end")
            && !has("pause")
            && !has("skip")
            && let [day] = said.days.as_slice()
            && day.edge != Some("from") =>
        {
            Alteration::Stop(Some(day.last(calendar)))
        }
        () if cues.iter().all(|cue| *cue == "end") && !is_absent => (said.days.is_empty()
            && (scope("lasting") || words.has(Class::Alert)))
        .then_some(Alteration::Stop(None))?,
        () => {
            let is_final = (has("stop") || has("quit") || scope("lasting"))
                && !has("pause")
                && !scope("once")
                && !scope("next");
            let is_final = is_final && said.resumes.is_none() && lasting.is_none();
            match (said.days.as_slice(), is_final) {
                (days, _)
                    if !said.weekdays.is_empty()
                        && (is_final || days.is_empty())
                        && !has("pause") =>
                {
                    Alteration::DropWeekdays(said.weekdays.clone())
                }
                ([], true) => Alteration::Stop(None),
                ([day], true) if day.edge == Some("from") && day.timing.repeat.is_none() => {
                    Alteration::Stop(day.first(calendar).pred_opt())
                }
                ([day], true)
                    if day.edge == Some("after")
                        || (has("quit") && day.edge.is_some() && day.timing.end.is_none()) =>
                {
                    Alteration::Stop(Some(day.last(calendar)))
                }
                ([day], true) if has("quit") && day.edge.is_none() => {
                    Alteration::Stop(Some(day.last(calendar)))
                }
                _ => Alteration::Skip(said.occasions(
                    lasting,
                    has("pause") || has("stop"),
                    has("skip") || scope("next") || scope("once"),
                )?),
            }
        }
    };
    // One closed stretch of days leaves little to get wrong, whatever reason comes with it.
    let is_closed = |it: &Occasion| matches!(it, Occasion::Near(_) | Occasion::Days(_, Some(_)));
    let is_plain = said.days.iter().all(|day| day.edge.is_none() || lasting.is_some())
        && !has("quit")
        && matches!(&alteration, Alteration::Skip(occasions) if matches!(occasions.as_slice(), [only] if is_closed(only)));
    let is_command = words
        .outermost(Class::Altering)
        .any(|cue| cue.range.start == 0 && matches!(cue.value(), "skip" | "pause"));
    let name = said.name();
    // 「明天請假」 is about no series, even just after one.
    let is_named = !name.is_blank()
        || has("skip")
        || has("pause")
        || matches!(alteration, Alteration::Resume(_))
        || words.has(Class::That);
    is_named.then(|| FirstTry {
        operation: Operation::Change(
            Target::Series { words: name.typed(), is_plain },
            Action::Alter(alteration),
        ),
        is_command,
    })
}

impl Said {
    /// `None` if a time in it could not be read.
    fn of(words: &Words, calendar: Calendar) -> Option<Self> {
        let (mut days, mut places, mut weekdays) = (Vec::new(), Vec::new(), Vec::new());
        let mut resumes = words.has(Class::Resuming).then_some(None);
        for time in times_in(words, calendar.context(Leaning::Future)) {
            // 這幾天 only points back at days that were given.
            let said = time.words(words);
            if time.reading.is_err() && said.has(Class::SeriesTie) && !said.has_digits() {
                continue;
            }
            let listed = phrase::weekdays(&said.typed(), calendar.context(Leaning::Future));
            if time.reading.is_err() && listed.len() > 1 {
                let coming = calendar
                    .today()
                    .iter_days()
                    .skip_while(|it| Some(&it.weekday()) != listed.first())
                    .take(7)
                    .filter(|it| listed.contains(&it.weekday()));
                days.extend(
                    coming
                        .map(|day| Day { timing: Timing::new(Moment::Day(day), None), edge: None }),
                );
                places.extend(time.places);
                weekdays.extend(listed);
                continue;
            }
            let timing = time.reading.clone().ok()?;
            let ends = timing.repeat.as_ref().is_none_or(|it| it.part("UNTIL").is_some());
            // The "morning" of "morning run" is part of its name.
            let is_part_of_name = !timing.names_day && !time.words(words).has_digits();
            if is_part_of_name {
                continue;
            }
            places.extend(time.places.iter().cloned());
            weekdays.extend(listed);
            let day = Day { edge: edge(&time, words), timing };
            match is_beside_resuming(&time, words) {
                true => resumes = Some(Some(day.first(calendar))),
                false => days.extend(Some(day).filter(|_| ends)),
            }
        }
        Some(Self { rest: words.blanked(places), days, weekdays, resumes, calendar })
    }

    /// The 兩次 of 「請假兩次」.
    fn without_count(self) -> (Option<usize>, Self) {
        let place = self.rest.read_as(Form::Occurrences).and_then(|found| found.range(Slot::Count));
        let count = place.clone().and_then(|place| self.rest.slice(place).as_count());
        match count.filter(|count| (2..=MAX_SKIPPED).contains(count)) {
            Some(count) => (Some(count), Self { rest: self.rest.blanked(place), ..self }),
            None => (None, self),
        }
    }

    /// The 五天 of 「暫停五天」.
    fn without_length(self) -> (Option<Length>, Self) {
        let found = self.rest.read_as(Form::Lasting).and_then(|found| found.range(Slot::Length));
        let length = |place: &Range<usize>| {
            phrase::length(
                &self.rest.slice(place.clone()).key(),
                self.calendar.context(Leaning::Future),
            )
        };
        match found.as_ref().and_then(length).filter(|length| length.seconds == 0) {
            Some(length) => (Some(length), Self { rest: self.rest.blanked(found), ..self }),
            None => (None, self),
        }
    }

    /// `None` where it could be one occurrence or all of them.
    fn occasions(
        &self,
        lasting: Option<Length>,
        is_pause: bool,
        is_single: bool,
    ) -> Option<Vec<Occasion>> {
        let (calendar, today) = (self.calendar, self.calendar.today());
        let before_resuming = self.resumes.flatten().and_then(|day| day.pred_opt());
        let for_length = |first: NaiveDate| {
            lasting?.move_date(first.and_time(NaiveTime::MIN))?.date().pred_opt()
        };
        let stretch =
            |first: NaiveDate| Occasion::Days(first, for_length(first).or(before_resuming));
        let occasion = |day: &Day| match day.edge {
            Some("before") if day.timing.end.is_none() => {
                Occasion::Days(today, day.first(calendar).pred_opt())
            }
            Some("through") if day.timing.repeat.is_none() => {
                Occasion::Days(today, Some(day.last(calendar)))
            }
            Some("from") if day.timing.repeat.is_none() => stretch(day.first(calendar)),
            _ if lasting.is_some() && day.timing.end.is_none() => stretch(day.first(calendar)),
            _ => Occasion::of(&day.timing, calendar),
        };
        Some(match self.days.as_slice() {
            [] if lasting.is_some() || before_resuming.is_some() => vec![stretch(today)],
            [] if is_single => vec![Occasion::Next],
            [] => is_pause.then(|| vec![Occasion::Days(today, None)])?,
            [first, last]
                if first.edge == Some("from")
                    && matches!(last.edge, Some("before" | "through")) =>
            {
                vec![Occasion::Days(first.first(calendar), Some(last.last(calendar)))]
            }
            days => days.iter().map(occasion).collect(),
        })
    }

    /// What is left to name the series.
    fn name(&self) -> Words {
        let cues = [
            Class::Altering,
            Class::Resuming,
            Class::Scope,
            Class::SeriesTie,
            Class::Alert,
            Class::Until,
        ];
        let pieces = self.rest.apart_from(&cues);
        let name = pieces.iter().fold(self.rest.head(0), |name, piece| name.beside(piece));
        if name.is_only(&[Class::Filler, Class::That]) { name.head(0) } else { name }
    }
}

impl Day {
    fn first(&self, calendar: Calendar) -> NaiveDate {
        self.timing.start.day(calendar.locale.zone)
    }

    fn last(&self, calendar: Calendar) -> NaiveDate {
        match self.timing.end {
            Some(Moment::Day(until)) => until - Days::new(1),
            _ => self.first(calendar),
        }
    }
}

/// `None` for a range or a length, which has both of its ends.
fn edge(time: &Time, words: &Words) -> Option<&'static str> {
    let (said, end) = (time.words(words), time.span().end);
    let (opening, after) =
        (said.starting(Class::Until, 0), words.starting(Class::Until, words.skip_soft(end)));
    let before = words.head(time.span().start).trimmed();
    let word = (opening.or(said.ending(Class::Until, said.len())).or(after))
        .or(before.ending(Class::Until, before.len()).filter(|word| word.value() == "through"))?;
    let inner = said.trim(&[Class::Until]);
    let has_both_ends =
        inner.has(Class::Until) || inner.keys().iter().any(|key| "-~〜".contains(*key));
    let is_stretch = time.reading.as_ref().is_ok_and(|it| it.end.is_some());
    (!(has_both_ends && is_stretch)).then(|| word.value())
}

/// 「八月恢復」, "back on the 15th".
fn is_beside_resuming(time: &Time, words: &Words) -> bool {
    let span = time.span();
    let is_one_clause = |between: Range<usize>| {
        between.len() <= NEARBY
            && (words.key().is_ascii()
                || !words.slice(between).keys().iter().any(|key| " ,、。".contains(*key)))
    };
    let is_only_cue = !words.has(Class::Altering) && !words.is(Form::Absent);
    words.entries(Class::Resuming).any(|word| match words.key().is_ascii() {
        _ if is_only_cue => true,
        true => {
            word.range.end <= span.start + NEARBY
                && word.range.start < span.start
                && is_one_clause(word.range.end..span.start)
        }
        false => word.range.end > span.end && is_one_clause(span.end..word.range.start),
    })
}

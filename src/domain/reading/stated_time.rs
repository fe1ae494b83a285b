//! The time that a message states, and whether code is sure enough of it to contradict a model.

use chrono::{Datelike, NaiveDate, TimeDelta};

use super::{
    grammar::{Class, Words},
    rules::times_in,
};
use crate::domain::{
    chat::wording::Calendar,
    record::operation::Draft,
    search,
    text::fold,
    time::{
        Moment, Repeat, local_instant,
        phrase::{self, Context, Leaning, Timing, Unread},
        zones,
    },
};

const MAX_TITLE: usize = 40;
const FAR_DAYS: i64 = 2 * 366;

#[derive(Debug)]
pub enum StatedTime {
    None,
    /// Several times, or one with words beside it that change its meaning.
    Unclear,
    /// One time, of which these words were only partly understood.
    Partly {
        words: Vec<String>,
        cause: Unread,
    },
    One(Box<OneTime>),
}

#[derive(Debug)]
pub struct OneTime {
    pub timing: Timing,
    /// Folded, a piece for each place where the time stands.
    words: Vec<String>,
    said: Words,
    /// The day that the same words give when they are read the other way: last Friday, not the next.
    other_way: Option<Moment>,
    /// The search terms of the rest of the message.
    subject: Vec<String>,
    context: Context,
}

/// How a time that a model gave stands to the message's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    /// They agree, or the words can fairly be read the model's way.
    Compatible,
    /// They differ, but the message has further words that the model may have read as time.
    Suspect,
    /// They differ, and every other word of the message is in the record.
    Contradicts,
}

impl StatedTime {
    /// `drafts` are what the rules would file.
    pub(super) fn read(
        text: &Words,
        drafts: &[Draft],
        calendar: Calendar,
        leaning: Leaning,
    ) -> Self {
        let context = calendar.context(leaning);
        let mut times = times_in(text, context);
        let Some(time) = times.pop() else { return Self::None };
        let (said, rest) = (time.words(text), text.cut(time.places.iter().cloned()));
        let piece = |place: &std::ops::Range<usize>| fold(text.slice(place.clone()).typed().trim());
        let words: Vec<String> = time.places.iter().map(piece).collect();
        let after = text.tail(time.span().end).typed();
        let timing = match time.reading {
            _ if !times.is_empty() => return Self::Unclear,
            Err(cause @ Unread::Partly(_)) => return Self::Partly { words, cause },
            Ok(timing) if !rest.has(Class::Reckoned) && !may_open_a_name(&words, &after) => timing,
            _ => return Self::Unclear,
        };
        let leaning = if leaning == Leaning::Future { Leaning::Past } else { Leaning::Future };
        let other_way = phrase::read(&words.join(" "), Context { leaning, ..context }).ok();
        let subject = match drafts {
            [only] if only.when.is_some() && only.content != text.typed() => only.content.clone(),
            _ => rest.typed(),
        };
        Self::One(Box::new(OneTime {
            timing,
            words,
            said,
            other_way: other_way.map(|timing| timing.start),
            subject: search::query_terms(&subject),
            context,
        }))
    }
}

/// In "7pm tokyo sushi" the place may be the start of a name, and no time zone.
fn may_open_a_name(words: &[String], after: &str) -> bool {
    let last_word = words.last().and_then(|words| words.rsplit(' ').next());
    last_word.is_some_and(|word| word.len() > 3 && zones::find(word).is_some())
        && after.trim_start().starts_with(char::is_alphabetic)
}

/// A model may have given the time on that place's clock.
fn names_a_place(title: &str) -> bool {
    let letters: Vec<char> = title.chars().take(MAX_TITLE).collect();
    let unspaced = (2..=7).flat_map(|length| letters.windows(length)).map(String::from_iter);
    let spaced = title.split(' ').take(MAX_TITLE).map(str::to_owned);
    unspaced.filter(|name| !name.is_ascii()).chain(spaced).any(|name| zones::find(&name).is_some())
}

impl OneTime {
    pub fn words(&self) -> String {
        self.words.join(" ")
    }

    /// Whether the model has taken the time's words for part of the title: 「買1/2吋水管」.
    pub fn is_part_of(&self, content: &str) -> bool {
        let content = fold(content);
        self.words.iter().any(|words| content.contains(words))
    }

    /// Whether `content` has every word of the message but the time and the command.
    pub fn leaves_only(&self, content: &str) -> bool {
        let terms = search::query_terms(content);
        self.subject.iter().all(|term| terms.contains(term))
    }

    /// `content` is the title that the model gave with `passed`.
    pub fn compare(&self, passed: &Timing, content: &str) -> Finding {
        let repeats = self.timing.repeat.is_some() || passed.repeat.is_some();
        let is_doubtful =
            repeats || self.is_stretch() || self.is_part_of(content) || names_a_place(content);
        if self.allows_day(passed.start) && self.allows_clock(passed.start) {
            Finding::Compatible
        } else if (self.leaves_only(content) || self.is_far_from(passed.start)) && !is_doubtful {
            Finding::Contradicts
        } else {
            Finding::Suspect
        }
    }

    /// The model's time, with the day and the hour that the message gives. It keeps its length.
    pub fn correct(&self, passed: Timing) -> Timing {
        let (own, zone) = (&self.timing, self.context.zone);
        let day = if own.names_day { own.start } else { passed.start }.day(zone);
        let timed =
            [own.start, passed.start].into_iter().find(|it| matches!(it, Moment::Instant(_)));
        let start = timed.map_or(Moment::Day(day), |timed| {
            Moment::Instant(local_instant(day.and_time(timed.wall(zone).time()), zone))
        });
        let end = match (passed.end, start) {
            (Some(Moment::Instant(end)), Moment::Instant(start)) => {
                Some(Moment::Instant(start + (end - passed.start.start(zone))))
            }
            (Some(Moment::Day(end)), _) => Some(Moment::Day(day + (end - passed.start.day(zone)))),
            _ => None,
        };
        Timing { start, end: own.end.filter(|_| start == own.start).or(end), ..own.clone() }
    }

    /// No word that the grammar does not know moves a time by years.
    fn is_far_from(&self, passed: Moment) -> bool {
        let zone = self.context.zone;
        self.timing.names_day
            && (passed.day(zone) - self.timing.start.day(zone)).num_days().abs() > FAR_DAYS
    }

    fn allows_day(&self, passed: Moment) -> bool {
        let (own, zone) = (&self.timing, self.context.zone);
        let (own_day, day) = (own.start.day(zone), passed.day(zone));
        let swapped = NaiveDate::from_ymd_opt(own_day.year(), own_day.day(), own_day.month());
        let comes_round = |repeat: &Repeat| {
            let next = repeat.next(own.start, Moment::Day(day).start(zone), zone);
            next.is_some_and(|next| next.day(zone) == day)
        };
        // A bare "at 7" may belong to a day that was named in words which code does not know.
        !own.names_day
            || own.repeat.as_ref().is_some_and(comes_round)
            || day == own_day
            || own.end.is_some_and(|end| (own_day..end.day(zone)).contains(&day))
            || [own.alternative, self.other_way]
                .iter()
                .flatten()
                .any(|other| other.day(zone) == day)
            || (Some(day) == swapped && self.words.iter().any(|words| words.contains('/')))
            || ((day - own_day).num_days().abs() == 7 && !self.names_week())
    }

    /// The model may add an hour to a day. It may not take one away.
    fn allows_clock(&self, passed: Moment) -> bool {
        let (own, zone) = (&self.timing, self.context.zone);
        let (Moment::Instant(start), Moment::Instant(at)) = (own.start, passed) else {
            return matches!(own.start, Moment::Day(_));
        };
        let apart = (passed.wall(zone).time() - own.start.wall(zone).time()).abs();
        // "Tomorrow evening" is a stretch, in which any hour will do.
        let names_hour = self.said.has_digits() || self.said.has(Class::DateMark);
        apart.is_zero()
            || (apart == TimeDelta::hours(12) && !self.names_half_of_day())
            || (!names_hour && apart <= TimeDelta::hours(5))
            || own.end.is_some_and(|end| (start..end.start(zone)).contains(&at) && !names_hour)
    }

    /// "Next week" has no one day to put in the place of a wrong one.
    fn is_stretch(&self) -> bool {
        matches!(self.timing.end, Some(Moment::Day(_)))
    }

    /// "Next Friday" and "the 5th" cannot be a week off, as a bare "Friday" can.
    fn names_week(&self) -> bool {
        self.said.has(Class::ExactDay) || self.said.keys().contains(&'/')
    }

    /// By a word, or by an hour of the 24-hour clock such as 07 or 19.
    fn names_half_of_day(&self) -> bool {
        let is_hour = |(at, keys): (usize, &[char])| match keys {
            ['0', '0'..='9', mark] | ['1', '3'..='9', mark] | ['2', '0'..='3', mark] => {
                *mark == ':'
                    || self
                        .said
                        .starting(Class::DateMark, at + 2)
                        .is_some_and(|it| it.value() == "hour")
            }
            _ => false,
        };
        self.said.has(Class::HalfOfDay) || self.said.keys().windows(3).enumerate().any(is_hour)
    }
}

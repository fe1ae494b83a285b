//! The time that a message states, and whether code is sure enough of it to contradict a model.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, TimeDelta};
use regex::Regex;

use crate::domain::{
    record::operation::Draft,
    search,
    text::{fixed_pattern as pattern, fold},
    time::{
        Moment, Repeat, local_instant,
        phrase::{self, Context, Leaning, Mention, Timing, Unread},
        zones,
    },
};

const MAX_TITLE: usize = 40;

/// Beside a time, these mean another one: reckoned from it, on another clock, or instead of it.
static RECKONED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "before|after|ahead|prior|early|later|(?:her|his|their|local) time|instead|not |n't|\
         提[前早]|之[前後]|[前後隔]一?[天晚週周]|前一|當地|那邊|不是|改|延|の[前後]|前日|翌|現地|向こう|なく",
    )
});
static NAMES_HALF_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "[0-9 ][ap]\\.?m|morning|noon|evening|night|[早午晚朝夜晩夕晨]|(?:0[0-9]|1[3-9]|2[0-3]) ?[:時點点]",
    )
});
static NAMES_WEEK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "[下上這这本]個?(?:[週周]|星期|禮拜)|[来今先]週|[0-9一二三四五六七八九十][/月號号日]|[0-9](?:st|nd|rd|th)",
    )
});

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
    pub(super) fn read(text: &str, drafts: &[Draft], context: Context) -> Self {
        let mut mentions = phrase::find(text, context);
        let Some(Mention { spans, reading }) = mentions.pop() else { return Self::None };
        let piece = |span: &std::ops::Range<usize>| text.get(span.clone()).map(str::trim);
        let typed: Vec<&str> = spans.iter().filter_map(piece).collect();
        let rest = typed.iter().fold(text.to_owned(), |rest, words| rest.replace(words, " "));
        let words: Vec<String> = typed.iter().map(|words| fold(words)).collect();
        let after = spans.last().and_then(|span| text.get(span.end..)).unwrap_or_default();
        let timing = match reading {
            _ if !mentions.is_empty() => return Self::Unclear,
            Err(cause @ Unread::Partly(_)) => return Self::Partly { words, cause },
            Ok(timing) if !RECKONED.is_match(&fold(&rest)) && !may_open_a_name(&words, after) => {
                timing
            }
            _ => return Self::Unclear,
        };
        let leaning =
            if context.leaning == Leaning::Future { Leaning::Past } else { Leaning::Future };
        let other_way = phrase::read(&typed.join(" "), Context { leaning, ..context }).ok();
        let subject = match drafts {
            [only] => &only.content,
            _ => &rest,
        };
        Self::One(Box::new(OneTime {
            timing,
            words,
            other_way: other_way.map(|timing| timing.start),
            subject: search::query_terms(subject),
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
        } else if self.leaves_only(content) && !is_doubtful {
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
            || ((day - own_day).num_days().abs() == 7 && !self.has(&NAMES_WEEK))
    }

    /// The model may add an hour to a day. It may not take one away.
    fn allows_clock(&self, passed: Moment) -> bool {
        let (own, zone) = (&self.timing, self.context.zone);
        let (Moment::Instant(start), Moment::Instant(at)) = (own.start, passed) else {
            return matches!(own.start, Moment::Day(_));
        };
        let apart = (passed.wall(zone).time() - own.start.wall(zone).time()).abs();
        // "Tomorrow evening" is a stretch, in which any hour will do.
        let names_hour = self.words.iter().any(|words| words.contains(is_clock_character));
        apart.is_zero()
            || (apart == TimeDelta::hours(12) && !self.has(&NAMES_HALF_OF_DAY))
            || (!names_hour && apart <= TimeDelta::hours(5))
            || own.end.is_some_and(|end| (start..end.start(zone)).contains(&at) && !names_hour)
    }

    /// "Next week" has no one day to put in the place of a wrong one.
    fn is_stretch(&self) -> bool {
        matches!(self.timing.end, Some(Moment::Day(_)))
    }

    fn has(&self, pattern: &Regex) -> bool {
        self.words.iter().any(|words| pattern.is_match(words))
    }
}

fn is_clock_character(character: char) -> bool {
    character.is_ascii_digit() || "點点時分".contains(character)
}

//! Takes the time out of a sentence, and leaves in what only looks like one.

use std::ops::Range;

use chrono::{NaiveDate, TimeDelta, Timelike};

use crate::domain::{
    chat::wording::Calendar,
    reading::grammar::{Class, Entry, Form, Words},
    time::{
        Moment,
        phrase::{self, Context, Leaning, Mention, Timing, Unread},
    },
};

/// A sentence, apart from its time.
pub struct Timed {
    /// The sentence without the time in `when`. Any other time stays, so that it is not lost.
    pub rest: Words,
    /// The words of the time.
    pub said: Words,
    pub when: Option<Result<Timing, Unread>>,
    /// There is at most one time, and it was read in full.
    pub is_clear: bool,
    calendar: Calendar,
}

/// A time, by the positions of its letters.
pub struct Time {
    pub places: Vec<Range<usize>>,
    pub reading: Result<Timing, Unread>,
}

impl Timed {
    pub fn new(words: &Words, calendar: Calendar, leaning: Leaning) -> Self {
        let mut times = times_in(words, calendar.context(leaning));
        let count = times.len();
        times.retain(|time| {
            !time.is_part_of_name(words) && !time.is_size_or_seat(words) && !time.is_occasion(words)
        });
        let is_whole = times.len() == count;
        let timed = Self::of(words, times, calendar);
        Self { is_clear: timed.is_clear && is_whole, ..timed }.in_evening_if_meant()
    }

    /// For a question, in which a bare month is a period and never part of a title.
    pub fn in_question(words: &Words, calendar: Calendar, leaning: Leaning) -> Self {
        Self::of(words, times_in(words, calendar.context(leaning)), calendar)
    }

    /// Takes a time that could not be read, so that it is asked about. Otherwise it takes the one
    /// beside "remind me", or else the most exact.
    fn of(words: &Words, times: Vec<Time>, calendar: Calendar) -> Self {
        let is_clear = times.len() <= 1 && times.iter().all(|time| time.reading.is_ok());
        let vagueness = |time: &Time| {
            let timing = time.reading.as_ref().ok();
            timing.map(|it| {
                (!time.is_beside_reminding(words), !it.has_clock(), !it.names_day, it.end.is_some())
            })
        };
        let chosen = times.into_iter().min_by_key(vagueness);
        let places = chosen.as_ref().map(|time| time.places.clone()).unwrap_or_default();
        let places = Some(places)
            .filter(|_| !chosen.as_ref().is_some_and(|time| time.describes_object(words)));
        Self {
            said: chosen.as_ref().map_or_else(|| words.head(0), |time| time.words(words)),
            rest: words.cut(places.unwrap_or_default()),
            when: chosen.map(|time| time.reading),
            is_clear,
            calendar,
        }
    }

    /// Dinner at 7 is not at seven in the morning.
    fn in_evening_if_meant(mut self) -> Self {
        let is_open = !self.said.has(Class::HalfOfDay)
            && !self.said.keys().windows(3).any(|it| matches!(it, ['0', _, ':']));
        let is_meant = is_open && self.rest.has(Class::Evening) && !self.rest.is(Form::Errand);
        let zone = self.calendar.locale.zone;
        if let Some(Ok(Timing { start: Moment::Instant(start), end: None, repeat: None, .. })) =
            &mut self.when
            && is_meant
            && (5..12).contains(&start.with_timezone(&zone).hour())
            && (self.said.has_digits() || self.said.has(Class::DateMark))
            && !self.said.has(Class::Relative)
        {
            *start += TimeDelta::hours(12);
        }
        self
    }

    pub fn timing(&self) -> Option<&Timing> {
        self.when.as_ref()?.as_ref().ok()
    }

    pub fn day(&self) -> Option<NaiveDate> {
        Some(self.timing()?.start.day(self.calendar.locale.zone))
    }

    /// Negative for a day that has passed.
    pub fn days_ahead(&self) -> Option<i64> {
        Some((self.day()? - self.calendar.today()).num_days())
    }

    pub fn has_clock(&self) -> bool {
        self.timing().is_some_and(Timing::has_clock)
    }

    pub fn repeats(&self) -> bool {
        self.timing().is_some_and(|timing| timing.repeat.is_some())
    }

    pub fn is_deadline(&self) -> bool {
        // The 前 of 前天 is none.
        self.said.apart_from(&[Class::SurelyTime]).iter().any(|it| it.has(Class::Deadline))
    }
}

/// Every time in the words, but for those in quotations.
pub fn times_in(words: &Words, context: Context) -> Vec<Time> {
    let text = words.readable();
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let position = |offset: usize| offsets.partition_point(|at| *at < offset);
    let time = |Mention { spans, reading }| Time {
        places: spans.into_iter().map(|span| position(span.start)..position(span.end)).collect(),
        reading,
    };
    phrase::find(&text, context).into_iter().map(time).collect()
}

impl Time {
    /// 「母親節大餐 3200」 says what the meal was for, and not when it was paid.
    fn is_occasion(&self, words: &Words) -> bool {
        let end = self.span().end;
        words.ending(Class::Festival, end).is_some()
            && words.starting(Class::Category, words.skip_soft(end)).is_some()
            && words.amounts().iter().any(|amount| amount.range.start >= end)
    }

    pub fn words(&self, sentence: &Words) -> Words {
        let pieces = self.places.iter().map(|place| sentence.slice(place.clone()));
        pieces.fold(sentence.head(0), |all, piece| all.join(&piece))
    }

    pub fn span(&self) -> Range<usize> {
        let ends = self.places.first().zip(self.places.last());
        ends.map_or(0..0, |(first, last)| first.start..last.end)
    }

    fn is_beside_reminding(&self, sentence: &Words) -> bool {
        let span = self.span();
        sentence.entries(Class::Reminding).any(|word| {
            (word.range.end..word.range.end + 5).contains(&span.start)
                || word.range.start == span.end
        })
    }

    /// 「訂週五的高鐵票」 and "book the 9am train" would say too little without their time.
    fn describes_object(&self, sentence: &Words) -> bool {
        let (span, said) = (self.span(), self.words(sentence));
        let verb = sentence.head(span.start).trimmed();
        let is_attribute =
            said.starting(Class::Of, 0).or(said.ending(Class::Of, said.len())).is_some()
                || verb
                    .ending(Class::Of, verb.len())
                    .or(sentence.starting(Class::Of, span.end))
                    .is_some();
        let verb = verb.trim_end(&[Class::Of]);
        is_attribute && verb.whole(Class::Errand).is_some() && span.end < sentence.len()
    }

    /// The 21號 of 「鞋子穿21號」, and seat 12A.
    fn is_size_or_seat(&self, sentence: &Words) -> bool {
        let (words, before) = (self.words(sentence), sentence.head(self.span().start).trimmed());
        let is_worn =
            before.ending(Class::Category, before.len()).is_some_and(|it| it.value() == "clothing");
        let is_number = words.ending(Class::Numbering, words.len()).is_some() && words.len() <= 3;
        (is_number && (is_worn || before.ending(Class::Measure, before.len()).is_some()))
            || words.typed().strip_suffix('A').is_some_and(|it| it.ends_with(char::is_numeric))
    }

    /// "Friday Night Lights": several capitalised words that run on into another.
    fn is_capitalised_title(&self, sentence: &Words) -> bool {
        let (said, next) = (self.words(sentence).typed(), sentence.tail(self.span().end).typed());
        let is_capitalised = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_uppercase())
                && word.contains(char::is_lowercase)
        };
        // A repeat does not stand between a verb and more words: "return Tuesdays with Morrie".
        let is_object = self.reading.as_ref().is_ok_and(|it| it.repeat.is_some())
            && sentence.head(self.span().start).trimmed().whole(Class::Errand).is_some()
            && is_capitalised(&said)
            && !said.contains(' ')
            && !next.trim().is_empty();
        is_object
            || said.contains(' ')
                && said
                    .split(' ')
                    .chain(next.split_whitespace().next().or(Some("")))
                    .all(is_capitalised)
    }

    /// 「有空把明天過後找來看」, but not 「明天有空去買」.
    fn is_beside_whenever(&self, sentence: &Words) -> bool {
        let (span, has_digits) = (self.span(), self.words(sentence).has_digits());
        let is_apart = |word: &Entry| word.range.end < span.start && word.range.start == 0;
        !has_digits && sentence.entries(Class::Whenever).any(is_apart)
    }

    /// The 毎日 of 毎日新聞, the 三月 of 看完三月的獅子, and the May of "email May".
    fn is_part_of_name(&self, sentence: &Words) -> bool {
        let (words, span) = (self.words(sentence), self.span());
        let Ok(timing) = &self.reading else { return false };
        let is_month = matches!(
            (timing.start, timing.end),
            (Moment::Day(first), Some(Moment::Day(until))) if (until - first).num_days() >= 28
        );
        let qualifies = [span.end.saturating_sub(1), span.end].into_iter().any(|at| {
            [Class::Of, Class::Bill].into_iter().any(|it| sentence.starting(it, at).is_some())
        });
        let is_named_month =
            is_month && qualifies && words.has(Class::DateMark) && words.has_digits();
        if is_named_month
            || self.is_capitalised_title(sentence)
            || self.is_beside_whenever(sentence)
        {
            return true;
        }
        let stands_apart = sentence.skip_soft(span.end) > span.end && !words.key().is_ascii();
        let is_exact = timing.has_clock() || words.has_digits();
        if is_exact || stands_apart || words.has(Class::SurelyTime) || words.has(Class::Deadline) {
            return false;
        }
        is_month || !sentence.word_edges().iter().any(|at| span.start < *at && *at <= span.end)
    }
}

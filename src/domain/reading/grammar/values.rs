//! Reads words that are one value and nothing else, as a pattern's slots hold them.

use chrono::{DateTime, NaiveTime, TimeDelta, Timelike};
use chrono_tz::{Tz, UTC};

use super::{
    form::Form,
    lexicon::{Class, Entry},
    pattern::Slot,
    words::Words,
};
use crate::domain::{
    ledger::{category::Category, money::Currency, numerals, people::Person},
    series::reminder::{Alerts, Lead},
    text::language::{Language, is_han},
    time::{
        Moment,
        phrase::{self, Context, Leaning, Unread},
        zones,
    },
};

/// Four Chinese characters, or two Latin words.
const MAX_NAME_WEIGHT: usize = 4;
/// Kana take more room.
const MAX_KANA_NAME_WEIGHT: usize = 8;

/// A Monday at midnight, from which every time of day is still to come.
const MIDNIGHT: Context = Context {
    now: DateTime::from_timestamp(1_798_416_000, 0).expect("a time in range"),
    zone: UTC,
    leaning: Leaning::Future,
};

impl Slot {
    pub(super) fn admits(self, words: &Words) -> bool {
        match self {
            Self::Anything | Self::Name | Self::Text | Self::Before | Self::After => true,
            Self::Number => words.has_digits(),
            Self::When | Self::Former => words.is_time(),
            Self::Value => {
                words.as_amount().is_some() || words.as_currency().is_some() || words.is_time()
            }
            Self::Length => phrase::length(&words.key(), MIDNIGHT).is_some(),
            Self::Clock => words.as_clock().is_some(),
            Self::Ahead => words.as_ahead().is_some(),
            Self::Zone => words.as_zone().is_some(),
            Self::Language => words.as_language().is_some(),
            Self::Currency => words.as_currency().is_some(),
            Self::Category => words.as_category().is_some(),
            Self::Person => words.as_person().is_some(),
            Self::People => words.as_people().is_some_and(|people| !people.is_empty()),
            Self::Count => words.as_count().is_some(),
        }
    }
}

impl Words {
    /// A date that does not exist is a time too, so that the user is told so.
    fn is_time(&self) -> bool {
        match phrase::read(&self.readable(), MIDNIGHT) {
            Ok(_) | Err(Unread::Impossible) => true,
            // "Tuesday and Thursday" can be the new days of a series.
            Err(Unread::Several) => phrase::may_be_pattern(&self.readable(), MIDNIGHT),
            Err(_) => false,
        }
    }

    pub fn as_zone(&self) -> Option<Tz> {
        zones::find(&self.typed())
    }

    pub fn as_language(&self) -> Option<Language> {
        self.whole(Class::Language)?.value().parse().ok()
    }

    /// By its name, or by a code in capitals, since "all" and "try" are codes too.
    pub fn as_currency(&self) -> Option<Currency> {
        let code = Some(self.typed()).filter(|code| code.chars().all(|it| it.is_ascii_uppercase()));
        let named = self.whole(Class::Currency).map(|entry| entry.value().to_owned());
        Currency::parse(&named.or(code)?).ok()
    }

    pub fn as_category(&self) -> Option<Category> {
        Category::parse(self.whole(Class::CategoryName)?.value())
    }

    pub fn as_count(&self) -> Option<usize> {
        let is_number = numerals::runs(self.keys()).first() == Some(&(0..self.len()));
        let count = numerals::value(&self.key()).filter(|count| is_number && count.is_integer())?;
        usize::try_from(count).ok()
    }

    /// Any few letters that are no other word. Two Latin words have to be capitalised.
    pub fn as_person(&self) -> Option<Person> {
        let name = self.tail(usize::from(self.keys().first() == Some(&'@')));
        let (typed, keys) = (name.typed(), name.keys());
        let is_capitalised = typed.split(' ').all(|word| word.starts_with(char::is_uppercase));
        let is_letters = keys.iter().all(|key| {
            key.is_alphabetic() || "-'".contains(*key) || (*key == ' ' && is_capitalised)
        });
        // A name in hiragana may well hold what is also a particle.
        let is_hiragana = keys.iter().all(|key| matches!(key, 'ぁ'..='ゖ'));
        let is_word = |word: &Entry| !is_hiragana || word.range.len() > 1 || keys.len() == 1;
        // The タク of タクミ is no taxi, and Ginger may be a person.
        let is_thing = |word: &Entry| {
            let is_han_word = name.slice(word.range.clone()).keys().iter().all(|key| is_han(*key));
            word.range.len() > 1
                && !is_capitalised
                && (is_han_word || word.range.len() == keys.len())
        };
        // 「忘れて桑原」 is the end of a verb and then a name.
        let from_kanji =
            keys.iter().skip_while(|key| !is_han(**key)).skip_while(|key| is_han(**key));
        let has_verb =
            from_kanji.skip_while(|key| matches!(key, 'ぁ'..='ゖ')).any(|key| is_han(*key));
        let is_other_word = has_verb
            || name.entries(Class::NotPerson).any(is_word)
            || name.entries(Class::Category).any(is_thing);
        let most = if name.language() == Language::Japanese {
            MAX_KANA_NAME_WEIGHT
        } else {
            MAX_NAME_WEIGHT
        };
        (is_letters && !is_other_word && name.weight() <= most).then(|| Person::parse(&typed))?
    }

    /// Those of a list of names who are not the speaker.
    pub fn as_people(&self) -> Option<Vec<Person>> {
        let is_list_mark = |key: &char| {
            ",、・/".contains(*key) || (*key == ' ' && self.language() != Language::English)
        };
        let marks = (0..self.len())
            .filter(|at| self.keys().get(*at).is_some_and(is_list_mark))
            .map(|at| at..at + 1);
        let mut gaps =
            Vec::from_iter(marks.chain(self.entries(Class::AndPerson).map(|it| it.range.clone())));
        gaps.sort_by_key(|gap| gap.start);
        let starts = [0].into_iter().chain(gaps.iter().map(|gap| gap.end));
        let ends = gaps.iter().map(|gap| gap.start).chain([self.len()]);
        let names =
            Vec::from_iter(starts.zip(ends).map(|(start, end)| self.slice(start..end).trimmed()));
        let is_closed = names
            .first()
            .zip(names.last())
            .is_some_and(|(first, last)| !first.is_blank() && !last.is_blank());
        let others =
            names.iter().filter(|name| !name.is_blank() && name.whole(Class::Me).is_none());
        let apart = others.flat_map(Words::run_together);
        apart.map(|name| name.as_person()).collect::<Option<_>>().filter(|_| is_closed)
    }

    /// 「阿凱小美」 is two people, since a Chinese name has three characters at most.
    fn run_together(&self) -> Vec<Self> {
        let is_two = self.language() == Language::Chinese
            && self.len() == 4
            && self.keys().iter().all(|key| is_han(*key))
            && self.ending(Class::Honorific, self.len()).is_none();
        if is_two { vec![self.head(2), self.tail(2)] } else { vec![self.clone()] }
    }

    /// A time of day that names no day. A bare hour from 7 to 11 is in the morning.
    pub fn as_clock(&self) -> Option<NaiveTime> {
        let timing = phrase::read(&self.readable(), MIDNIGHT).ok()?;
        let is_clock = matches!(timing.start, Moment::Instant(_)) && timing.repeat.is_none();
        (is_clock && !timing.names_day).then(|| timing.start.wall(UTC).time())
    }

    /// 「半小時」, "2 days".
    pub fn as_length(&self) -> Option<Lead> {
        let length = phrase::length(&self.key(), MIDNIGHT).filter(|it| it.months == 0)?;
        // Going through the written form holds it to the limits of a lead.
        let written = match length.seconds {
            0 => format!("{}d", length.days),
            seconds => format!("{}m", i64::from(length.days) * 24 * 60 + seconds / 60),
        };
        Lead::parse(&written).ok()
    }

    /// One lead or several: 「前一天和前一小時」. In "a day and an hour before" one word serves both.
    pub fn as_ahead(&self) -> Option<Alerts> {
        let pieces = self.apart_from(&[Class::AndPerson]);
        let pieces = Vec::from_iter(pieces.iter().flat_map(Self::clauses));
        let is_several =
            pieces.len() > 1 && pieces.iter().any(|piece| piece.as_one_ahead().is_some());
        let lead = |piece: &Self| piece.as_one_ahead().or_else(|| piece.as_length());
        let several =
            is_several.then(|| pieces.iter().map(lead).collect::<Option<Vec<_>>>()).flatten();
        several.and_then(Alerts::of_leads).or_else(|| self.as_one_ahead().map(Alerts::from))
    }

    /// 「提前半小時」, "the night before at 9". The form's value is the lead where no length is given.
    fn as_one_ahead(&self) -> Option<Lead> {
        let found = self.read_as(Form::Ahead)?;
        let lead = match found.get(Slot::Length) {
            Some(length) => length.as_length()?,
            None => Lead::parse(found.value).ok()?,
        };
        let Some(time) = found.get(Slot::Clock).and_then(|clock| clock.as_clock()) else {
            return Some(lead);
        };
        let Lead::Days(days, usual) = lead else { return None };
        let is_evening = usual.is_some_and(|usual| usual.hour() >= 12) && time.hour() < 12;
        Some(Lead::Days(days, Some(if is_evening { time + TimeDelta::hours(12) } else { time })))
    }
}

//! Lengths of time, as in 「提前半小時」 and "snooze 10m", read by the time grammar.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveTime};
use chrono_tz::UTC;
use regex::Regex;

use super::table::fold_char;
use crate::domain::{
    series::reminder::Lead,
    time::{
        Moment,
        phrase::{self, Context, Leaning},
    },
};

pub const NUMBER: &str = r"(?:[0-9]+(?:\.[0-9]+)?|[零一二兩三四五六七八九十百]+)";
/// A Monday at midnight, from which every time of day is still to come.
const MIDNIGHT: Context = Context {
    now: DateTime::from_timestamp(1_798_416_000, 0).expect("a time in range"),
    zone: UTC,
    leaning: Leaning::Future,
};

/// A pattern for folded text.
pub fn pattern(source: &str) -> Regex {
    let folded: String =
        source.chars().map(|c| if c.is_ascii() { c } else { fold_char(c) }).collect();
    Regex::new(&folded).expect("the pattern is valid")
}

pub fn cjk_source() -> String {
    format!(
        "(?:(?:{NUMBER}|半) ?(?:個半?)?(?:小時|鐘頭|時間)半?(?:{NUMBER}分鐘?)?|{NUMBER} ?\
         (?:分[鐘間]?|刻鐘|天|日間?|個?(?:週間?|星期|禮拜)))"
    )
}

pub const ENGLISH: &str = "(?:(?:[0-9][0-9.]* ?|(?:half an?|an?|one|two|three|four|five|six|seven|\
    ten|fifteen|twenty|thirty|forty(?:[ -]five)?|ninety) )(?:more )?\
    (?:minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?)(?: and a half| ?[0-9]+ ?(?:minutes|mins?|m))?)";

/// Reads folded text that is a length and nothing else, as minutes or as days.
pub fn read(key: &str) -> Option<Lead> {
    static WHOLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("^(?:{}|{ENGLISH})$", cjk_source())));
    static SHORT: LazyLock<Regex> = LazyLock::new(|| pattern("([0-9]) ?([a-z]+)"));
    if !WHOLE.is_match(key) {
        return None;
    }
    let key = key.replace("more ", "").replace("分間", "分").replace("日間", "日");
    let spelt_out = SHORT.replace_all(&key, |found: &regex::Captures| {
        let (_, [digit, unit]) = found.extract();
        let units = ["minutes", "hours", "days", "weeks"];
        let full = units.into_iter().find(|full| full.chars().next() == unit.chars().next());
        format!("{digit} {} ", full.unwrap_or(unit))
    });
    let from_now = if key.is_ascii() { format!("in {spelt_out}") } else { format!("{key}後") };
    let start = phrase::read(from_now.trim(), MIDNIGHT).ok()?.start;
    let ahead = start.start(UTC) - MIDNIGHT.now;
    // Going through the written form holds it to the limits of a lead.
    Lead::parse(&match start {
        Moment::Day(_) => format!("{}d", ahead.num_days()),
        Moment::Instant(_) => format!("{}m", ahead.num_minutes()),
    })
    .ok()
}

/// Reads a time of day that names no day. A bare hour from 5 to 11 is in the morning.
pub fn time_of_day(text: &str) -> Option<NaiveTime> {
    let read = |text: &str| phrase::read(text, MIDNIGHT).ok();
    let is_number = text.chars().all(|c| c.is_ascii_digit());
    let reading = if is_number { read(&format!("at {text}")) } else { read(text) }?;
    let is_clock = matches!(reading.start, Moment::Instant(_)) && reading.repeat.is_none();
    (is_clock && reading.start.day(UTC) == MIDNIGHT.now.date_naive())
        .then(|| reading.start.wall(UTC).time())
}

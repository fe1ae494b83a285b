//! Dates as spreadsheets show them. They name their year; the time grammar reads the rest.

use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use regex::{Captures, Regex};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::domain::{
    text::{fold, one_line},
    time::{Moment, local_instant},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed")
}

static WEEKDAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\((星期|週|周)?[一二三四五六日月火水木金土]\)|(星期|週|周)[一二三四五六日天]|[月火水木金土日]曜日?|\(?(mon|tue|wed|thu|fri|sat|sun)(day|sday|nesday|rsday|urday)?[.,)]*",
    )
});
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|t| |,|(上午|下午|午前|午後)) *([0-9]{1,2})[:時]([0-9]{2})分?(?::?([0-9]{2})(?:\.[0-9]+)?秒?)? *(am|pm|上午|下午)? *\(?(z|utc|gmt|jst)?(?:([+-])([0-9]{1,2}):?([0-9]{2})?)?\)?$",
    )
});
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(民國|民国|令和|平成|昭和|r|h|s)? *([0-9]{1,4}) *([-/.年]) *([0-9]{1,2}) *[-/.月] *([0-9]{1,4}) *[日號.]?$",
    )
});
static ORDINAL: LazyLock<Regex> = LazyLock::new(|| pattern("([0-9])(st|nd|rd|th)"));

/// A cell taken apart. Which day it means may depend on the rest of its column.
pub struct Stamp {
    /// One reading for each order in which the figures make a date; `None` if order is no question.
    days: Vec<(Option<DateOrder>, NaiveDate)>,
    time: Option<NaiveTime>,
    offset: Option<TimeDelta>,
}

impl Stamp {
    /// `None` for a cell of another shape. A time alone is on the day `implied`.
    pub fn read(cell: &str, implied: Option<NaiveDate>) -> Option<Self> {
        let text = WEEKDAY.replace(&fold(cell), " ").replace("元年", "1年").replace('日', "日 ");
        let (mut date, mut time, mut offset) = (text.trim(), None, None);
        if let Some(clock) = CLOCK.captures(date) {
            (time, offset) = (Some(time_of(&clock)?), offset_of(&clock));
            date = date.get(..clock.get(0)?.start())?;
        }
        let date = date.trim_end_matches(" at").trim_matches([' ', ',']);
        let days = if date.is_empty() {
            vec![(None, implied?)]
        } else if let Some(numbers) = NUMBERS.captures(date) {
            numbered(&numbers)?
        } else if let Some((day, fraction)) = serial(date) {
            time = time.or(fraction);
            vec![(None, day)]
        } else {
            vec![(None, spelled(date)?)]
        };
        Some(Self { days, time, offset })
    }

    pub fn exists(&self) -> bool {
        !self.days.is_empty()
    }

    pub fn allows(&self, order: DateOrder) -> bool {
        self.days.is_empty() || self.days.iter().any(|(own, _)| own.is_none_or(|own| own == order))
    }

    /// The day on which the cell puts `moment`, which is what it was read as.
    pub fn day_as_written(&self, moment: Moment, zone: Tz) -> NaiveDate {
        self.offset.map_or(moment.day(zone), |offset| (moment.start(zone) + offset).date_naive())
    }

    pub fn has_offset(&self) -> bool {
        self.offset.is_some()
    }

    pub fn share_offset(&mut self, other: &Self) {
        self.offset = other.offset;
    }

    pub fn moment(&self, cell: &str, orders: &[DateOrder], zone: Tz) -> Result<Moment, String> {
        let cell = one_line(cell, 60);
        let fitting =
            self.days.iter().filter(|(order, _)| order.is_none_or(|order| orders.contains(&order)));
        let mut days = fitting.map(|(_, day)| *day);
        let Some(day) = days.next() else {
            return Err(match self.days.is_empty() {
                true => format!("there is no such date as {cell:?}"),
                false => format!(
                    "{cell:?} does not have day and month in the order of the other dates or of --date-order; write it as YYYY-MM-DD"
                ),
            });
        };
        if let Some(other) = days.find(|other| *other != day) {
            return Err(format!(
                "{cell:?} is ambiguous: it may be {day} or {other}; add --date-order dmy, mdy or ymd"
            ));
        }
        Ok(match (self.time.map(|time| day.and_time(time)), self.offset) {
            (None, _) => Moment::Day(day),
            (Some(wall), Some(offset)) => Moment::Instant((wall - offset).and_utc()),
            (Some(wall), None) => Moment::Instant(local_instant(wall, zone)),
        })
    }
}

fn number(captures: &Captures, group: usize) -> Option<u32> {
    captures.get(group)?.as_str().parse().ok()
}

fn time_of(clock: &Captures) -> Option<NaiveTime> {
    let hour = match (clock.get(1).or(clock.get(5)).map(|half| half.as_str()), number(clock, 2)?) {
        (Some("am" | "上午" | "午前"), 12) => 0,
        (Some("pm" | "下午" | "午後"), hour @ ..12) => hour + 12,
        (_, hour) => hour,
    };
    NaiveTime::from_hms_opt(hour, number(clock, 3)?, number(clock, 4).unwrap_or(0))
}

fn offset_of(clock: &Captures) -> Option<TimeDelta> {
    let Some(hours) = number(clock, 8) else {
        return clock
            .get(6)
            .map(|name| TimeDelta::hours(if name.as_str() == "jst" { 9 } else { 0 }));
    };
    let size = TimeDelta::minutes((hours * 60 + number(clock, 9).unwrap_or(0)).into());
    Some(if clock.get(7)?.as_str() == "-" { -size } else { size })
}

fn numbered(numbers: &Captures) -> Option<Vec<(Option<DateOrder>, NaiveDate)>> {
    let (first, second, third) = (number(numbers, 2)?, number(numbers, 4)?, number(numbers, 5)?);
    let (first_width, third_width) = (numbers.get(2)?.len(), numbers.get(5)?.len());
    let date = |year: u32, month, day| NaiveDate::from_ymd_opt(year.try_into().ok()?, month, day);
    let era = match (numbers.get(1).map(|era| era.as_str()), first_width) {
        (Some("令和" | "r"), _) => Some(2018),
        (Some("平成" | "h"), _) => Some(1988),
        (Some("昭和" | "s"), _) => Some(1925),
        (Some(_), _) | (None, 3) => Some(1911),
        (None, 4) => Some(0),
        _ => None,
    };
    if let Some(era) = era {
        return Some(Vec::from_iter(date(era + first, second, third).map(|day| (None, day))));
    }
    // Two digits of year are read as Excel does since 2019.
    let year = |year| match year {
        ..50 => year + 2000,
        50..100 => year + 1900,
        _ => year,
    };
    let may_end_in_year = third_width >= 2 && numbers.get(3)?.as_str() != "年";
    let readings = [
        (DateOrder::Dmy, date(year(third), second, first).filter(|_| may_end_in_year)),
        (DateOrder::Mdy, date(year(third), first, second).filter(|_| may_end_in_year)),
        (DateOrder::Ymd, date(year(first), second, third).filter(|_| first_width == 2)),
    ];
    Some(readings.into_iter().filter_map(|(order, day)| Some((Some(order), day?))).collect())
}

/// Excel's count of days, whose fraction is the time.
fn serial(text: &str) -> Option<(NaiveDate, Option<NaiveTime>)> {
    let whole = text.split(['.', ',']).next()?;
    if whole.len() != 5 || !text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')) {
        return None;
    }
    let seconds = (text.replace(',', ".").parse::<f64>().ok()? * 86_400.0).round() as i64;
    let wall = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN)
        + TimeDelta::seconds(seconds);
    Some((wall.date(), Some(wall.time()).filter(|time| *time != NaiveTime::MIN)))
}

fn spelled(text: &str) -> Option<NaiveDate> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        let digits: u32 = text.parse().ok()?;
        let era = match text.len() {
            8 => 0,
            7 => 1911,
            _ => return None,
        };
        return NaiveDate::from_ymd_opt(
            (era + digits / 10_000).try_into().ok()?,
            digits / 100 % 100,
            digits % 100,
        );
    }
    let text =
        ORDINAL.replace(text, "$1").replace([',', '.', '-', '/'], " ").replace("sept ", "sep ");
    let formats: &[&str] =
        match text.split(' ').any(|part| part.len() == 4 && part.parse::<u32>().is_ok()) {
            true => &["%B %d %Y", "%d %B %Y", "%Y %B %d"],
            false => &["%d %B %y", "%B %d %y"],
        };
    let has_day = text.split_whitespace().count() == 3;
    formats
        .iter()
        .filter(|_| has_day)
        .find_map(|format| NaiveDate::parse_from_str(&text, format).ok())
}

/// The two figures of 10/15 or 10月15日.
pub fn month_and_day(cell: &str) -> Option<(u32, u32)> {
    let text = WEEKDAY.replace(&fold(cell), "").into_owned();
    let (first, second) = text.trim().trim_end_matches('日').split_once(['/', '月'])?;
    let pair: (u32, u32) = (first.parse().ok()?, second.parse().ok()?);
    (pair.0.max(pair.1) <= 31).then_some(pair)
}

/// The start of a cell, and its end if it is a range.
pub fn ends(cell: &str) -> (&str, Option<&str>) {
    let range =
        ["→", "->", "~", "～", "〜", " - ", " – "].iter().find_map(|arrow| cell.split_once(arrow));
    range.map_or((cell, None), |(start, end)| (start.trim(), Some(end.trim())))
}

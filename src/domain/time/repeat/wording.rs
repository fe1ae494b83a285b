//! A repeat rule in a user's words.

use chrono::NaiveDate;
use itertools::Itertools;

use super::{FURTHER_PARTS, Frequency, Repeat, WEEKDAY_CODES};
use crate::domain::{chat::wording::say, text::language::Language};

const WORDED_PARTS: [&str; 9] =
    ["FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "COUNT", "UNTIL", "WKST"];

impl Repeat {
    /// A rule that has no wording shows as it is, rather than as a simpler one.
    pub fn describe(&self, language: Language) -> String {
        let times = self.times();
        let dates = if times.is_empty() { self.clone() } else { self.without_times() };
        let Some(mut rule) = dates.days(language) else { return self.as_str().to_owned() };
        if times.len() > 1 {
            let times = times
                .iter()
                .map(|time| time.format("%H:%M"))
                .join(&say!(language, "repeat.between_days"));
            rule = say!(language, "repeat.at_times", rule = rule, times = times);
        }
        let until = self.part("UNTIL").map(|text| NaiveDate::parse_and_remainder(text, "%Y%m%d"));
        match (self.part("COUNT"), until) {
            (Some(count), _) => say!(language, "repeat.count", rule = rule, n = count),
            (_, Some(Ok((day, _)))) => say!(language, "repeat.until", rule = rule, day = day),
            _ => rule,
        }
    }

    /// The days, with what the standard parts alone do not say.
    fn days(&self, language: Language) -> Option<String> {
        let standard = self.without(&FURTHER_PARTS);
        let mut rule = standard.pattern(language)?;
        if self.is_lunar() {
            rule = say!(language, "repeat.lunar", rule = rule);
        }
        if self.counts_from_done() {
            rule = say!(language, "repeat.from_done", rule = rule);
        }
        let Some((nth, _)) = self.workday() else { return Some(rule) };
        let every = standard.without(&["BYMONTHDAY"]).pattern(language);
        Some(match (nth, self.part("BYMONTHDAY")) {
            (0, _) if self.is_daily_routine() && self.part("BYDAY").is_none() => {
                say!(language, "repeat.each_workday")
            }
            (0, _) => say!(language, "repeat.not_on_days_off", rule = rule),
            (-1, Some("-1")) => say!(language, "repeat.last_workday", every = every?),
            (1.., Some("1")) => say!(language, "repeat.nth_workday", every = every?, n = nth),
            (-1, _) => say!(language, "repeat.or_workday_before", rule = rule),
            (1, _) => say!(language, "repeat.or_workday_after", rule = rule),
            _ => return None,
        })
    }

    /// Dates that share neither month nor day are picked out of the year by position.
    fn picked_dates(&self, language: Language) -> Option<String> {
        let dates = self
            .list::<u32>("BYMONTH")
            .into_iter()
            .cartesian_product(self.list::<u32>("BYMONTHDAY"));
        let dates = Vec::from_iter(
            dates.filter(|(month, day)| NaiveDate::from_ymd_opt(2001, *month, *day).is_some()),
        );
        let date = |position: usize| {
            let (month, day) = dates.get(position.checked_sub(1)?)?;
            let name = listed(language, "calendar.months", *month as usize)?;
            Some(say!(language, "repeat.date", month = month, month_name = name, day = day))
        };
        let picked = self.list("BYSETPOS").into_iter().map(date).collect::<Option<Vec<_>>>()?;
        (!picked.is_empty()).then(|| picked.join(&say!(language, "repeat.between_days")))
    }

    fn pattern(&self, language: Language) -> Option<String> {
        let mut names = self.as_str().split(';').filter_map(|part| part.split('=').next());
        if !names.all(|name| WORDED_PARTS.contains(&name)) {
            return None;
        }
        let (frequency, interval) = (self.part("FREQ")?, self.part("INTERVAL").unwrap_or("1"));
        let (one, several) = match frequency {
            "MINUTELY" => ("repeat.minutes", "repeat.minutes"),
            "HOURLY" => ("repeat.hourly", "repeat.hours"),
            "DAILY" => ("repeat.daily", "repeat.days"),
            "WEEKLY" => ("repeat.weekly", "repeat.weeks"),
            "MONTHLY" => ("repeat.monthly", "repeat.months"),
            "YEARLY" => ("repeat.yearly", "repeat.years"),
            _ => return None,
        };
        let mut every = say!(language, if interval == "1" { one } else { several }, n = interval);
        let between = say!(language, "repeat.between_days");
        if let Some(dates) = self.picked_dates(language).filter(|_| frequency == "YEARLY") {
            return Some(say!(language, "repeat.on_dates", every = every, dates = dates));
        }
        if let Some(months) = self.part("BYMONTH") {
            let name = |month: &str| listed(language, "calendar.months", month.parse().ok()?);
            let name = months.split(',').map(name).collect::<Option<Vec<_>>>()?.join(&between);
            let month = months.replace(',', &between);
            every =
                say!(language, "repeat.in_month", every = every, month = month, month_name = name);
        }
        match (self.part("BYDAY"), self.part("BYMONTHDAY"), self.part("BYSETPOS")) {
            (None, None, None) => Some(every),
            (None, Some("-1"), None) if (frequency, interval) == ("MONTHLY", "1") => {
                Some(say!(language, "repeat.month_end"))
            }
            (None, Some("-1"), None) => Some(say!(language, "repeat.on_last_day", every = every)),
            (None, Some(days @ ("28,29" | "28,29,30" | "28,29,30,31")), Some("-1")) => Some(say!(
                language,
                "repeat.on_days",
                every = every,
                days = days.rsplit(',').next()?
            )),
            (None, Some(days), None) => {
                let numbered =
                    Some(days.trim_end_matches(",-1")).filter(|days| !days.contains('-'))?;
                let rule = say!(
                    language,
                    "repeat.on_days",
                    every = every,
                    days = numbered.replace(',', &between)
                );
                Some(if numbered == days {
                    rule
                } else {
                    say!(language, "repeat.and_last_day", rule = rule)
                })
            }
            (Some(days), None, None)
                if days.contains(|letter: char| !letter.is_alphabetic() && letter != ',') =>
            {
                let nth = days.split(',').map(|day| nth_weekday(language, day));
                let days = nth.collect::<Option<Vec<_>>>()?.join(&between);
                Some(say!(language, "repeat.on_nth_days", every = every, days = days))
            }
            (Some(days), None, None) => {
                let is_daily = self.frequency() == Frequency::Daily && interval == "1";
                let weekly = (frequency == "WEEKLY" || is_daily) && self.part("BYMONTH").is_none();
                on_weekdays(language, &every, weekly.then_some(interval), days)
            }
            _ => None,
        }
    }
}

fn on_weekdays(
    language: Language,
    every: &str,
    weeks: Option<&str>,
    codes: &str,
) -> Option<String> {
    let names = codes.split(',').map(|code| weekday(language, code));
    let days = names.collect::<Option<Vec<_>>>()?.join(&say!(language, "repeat.between_weekdays"));
    Some(match weeks {
        Some("1") if codes == "MO,TU,WE,TH,FR" => say!(language, "repeat.workdays"),
        Some("1") => say!(language, "repeat.weekly_on", days = days),
        Some("2") => say!(language, "repeat.fortnightly_on", days = days),
        _ => say!(language, "repeat.on_weekdays", every = every, days = days),
    })
}

/// `2TU`, `-1FR`.
fn nth_weekday(language: Language, code: &str) -> Option<String> {
    let (nth, code) = code.split_at_checked(code.len().checked_sub(2)?)?;
    let day = weekday(language, code)?;
    if nth == "-1" {
        return Some(say!(language, "repeat.last_weekday", day = day));
    }
    let nth = nth.parse().ok()?;
    let ordinal = listed(language, "repeat.ordinals", nth)?;
    Some(say!(language, "repeat.nth_weekday", n = nth, ordinal = ordinal, day = day))
}

fn weekday(language: Language, code: &str) -> Option<String> {
    listed(language, "repeat.weekdays", WEEKDAY_CODES.iter().position(|known| *known == code)? + 1)
}

/// The `nth` word of a list in `languages/`, counted from one.
fn listed(language: Language, key: &str, nth: usize) -> Option<String> {
    say!(language, key).split(' ').nth(nth.checked_sub(1)?).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Language::{Chinese, English, Japanese};

    #[test]
    fn a_rule_is_worded_or_else_shown_whole() {
        for (rule, language, expected) in [
            ("FREQ=WEEKLY;BYDAY=MO,WE,FR", Chinese, "每週一三五"),
            ("FREQ=MONTHLY;BYMONTHDAY=-1", Japanese, "毎月末"),
            ("FREQ=WEEKLY;INTERVAL=2;BYDAY=FR", English, "every other Fri"),
            ("FREQ=MONTHLY;BYDAY=2TU", Japanese, "毎月第2火曜"),
            ("FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1", Chinese, "每月30號"),
            ("FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=9", Chinese, "每年3月9號"),
            ("FREQ=DAILY;INTERVAL=3;COUNT=4", English, "every 3 days, 4 times"),
            ("FREQ=MONTHLY;BYDAY=2WE,4WE", Japanese, "毎月第2水曜・第4水曜"),
            ("FREQ=DAILY;BYHOUR=7,12;BYMINUTE=0,30;BYSETPOS=1,4", Chinese, "每天 07:00、12:30"),
            (
                "FREQ=YEARLY;BYMONTH=3,9;BYMONTHDAY=1,5;BYSETPOS=1,4",
                English,
                "every year on Mar 1, Sep 5",
            ),
            ("RSCALE=CHINESE;FREQ=MONTHLY;BYMONTHDAY=1,15", Chinese, "農曆每月1、15號"),
            ("FREQ=MONTHLY;BYMONTHDAY=-1;X-WORKDAY=-1;X-HOLIDAYS=JP", Japanese, "毎月最終営業日"),
            ("FREQ=DAILY;BYHOUR=9,21", English, "FREQ=DAILY;BYHOUR=9,21"),
        ] {
            assert_eq!(Repeat::parse(rule).unwrap().describe(language), expected);
        }
    }
}

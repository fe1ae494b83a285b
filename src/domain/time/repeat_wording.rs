//! A repeat rule in a user's words.

use chrono::NaiveDate;

use super::Repeat;
use crate::domain::{chat::wording::say, text::language::Language};

pub(super) const WEEKDAY_CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const WORDED_PARTS: [&str; 9] =
    ["FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS", "COUNT", "UNTIL", "WKST"];

impl Repeat {
    /// A rule that has no wording shows as it is, rather than as a simpler one.
    pub fn describe(&self, language: Language) -> String {
        let Some(rule) = self.without_fixed_time().pattern(language) else {
            return self.as_str().to_owned();
        };
        let until = self.part("UNTIL").map(|text| NaiveDate::parse_and_remainder(text, "%Y%m%d"));
        match (self.part("COUNT"), until) {
            (Some(count), _) => say!(language, "repeat.count", rule = rule, n = count),
            (_, Some(Ok((day, _)))) => say!(language, "repeat.until", rule = rule, day = day),
            _ => rule,
        }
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
        if let Some(month) = self.part("BYMONTH") {
            let name = listed(language, "calendar.months", month.parse().ok()?)?;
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
            (None, Some(days), None) if !days.contains('-') => {
                let days = days.replace(',', &say!(language, "repeat.between_days"));
                Some(say!(language, "repeat.on_days", every = every, days = days))
            }
            (Some(days), None, None) => {
                let weekly = frequency == "WEEKLY" && self.part("BYMONTH").is_none();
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
    by_day: &str,
) -> Option<String> {
    let codes = by_day.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let names = codes.split(',').map(|code| {
        let position = WEEKDAY_CODES.iter().position(|known| *known == code)?;
        listed(language, "repeat.weekdays", position + 1)
    });
    let days = names.collect::<Option<Vec<_>>>()?.join(&say!(language, "repeat.between_weekdays"));
    Some(match (by_day.strip_suffix(codes)?, weeks) {
        ("", Some("1")) if codes == "MO,TU,WE,TH,FR" => say!(language, "repeat.workdays"),
        ("", Some("1")) => say!(language, "repeat.weekly_on", days = days),
        ("", Some("2")) => say!(language, "repeat.fortnightly_on", days = days),
        ("", _) => say!(language, "repeat.on_weekdays", every = every, days = days),
        _ if codes.contains(',') => return None,
        ("-1", _) => say!(language, "repeat.on_last", every = every, days = days),
        (nth, _) => {
            let nth = nth.parse().ok()?;
            let ordinal = listed(language, "repeat.ordinals", nth)?;
            say!(language, "repeat.on_nth", every = every, n = nth, ordinal = ordinal, days = days)
        }
    })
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
            ("FREQ=DAILY;BYHOUR=9,21", English, "FREQ=DAILY;BYHOUR=9,21"),
        ] {
            assert_eq!(Repeat::parse(rule).unwrap().describe(language), expected);
        }
    }
}

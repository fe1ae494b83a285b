//! Content lines, and the spelling of their values.

use std::fmt::Display;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};

const LINE_OCTETS: usize = 75;

#[derive(Default)]
pub struct Lines(String);

impl Lines {
    /// No value can end its line, since control characters are dropped here.
    pub fn add(&mut self, name: &str, value: impl Display) {
        let mut octets = 0;
        for character in format!("{name}:{value}").chars() {
            if character.is_control() && character != '\t' {
                continue;
            }
            if octets + character.len_utf8() > LINE_OCTETS {
                self.0.push_str("\r\n ");
                octets = 1;
            }
            self.0.push(character);
            octets += character.len_utf8();
        }
        self.0.push_str("\r\n");
    }
}

impl From<Lines> for String {
    fn from(lines: Lines) -> Self {
        lines.0
    }
}

pub fn text(raw: &str) -> String {
    let mut escaped = String::with_capacity(raw.len());
    for character in raw.replace("\r\n", "\n").chars() {
        match character {
            '\\' | ';' | ',' => escaped.extend(['\\', character]),
            // Some readers end a line at any of Unicode's breaks.
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                escaped.push_str("\\n");
            }
            other => escaped.push(other),
        }
    }
    escaped
}

pub fn date(day: NaiveDate) -> String {
    day.format("%Y%m%d").to_string()
}

pub fn wall(time: NaiveDateTime) -> String {
    time.format("%Y%m%dT%H%M%S").to_string()
}

pub fn utc(instant: DateTime<Utc>) -> String {
    format!("{}Z", wall(instant.naive_utc()))
}

/// Elapsed time, whatever the clocks do meanwhile.
pub fn exact_duration(span: TimeDelta) -> String {
    format!("{}P{}", sign(span), time_part(span.abs()))
}

/// Whole days are days of the calendar, which a clock change makes longer or shorter.
pub fn wall_duration(span: TimeDelta) -> String {
    let days = span.abs().num_days();
    match span.abs() - TimeDelta::days(days) {
        _ if days == 0 => exact_duration(span),
        rest if rest.is_zero() => format!("{}P{days}D", sign(span)),
        rest => format!("{}P{days}D{}", sign(span), time_part(rest)),
    }
}

fn sign(span: TimeDelta) -> &'static str {
    if span < TimeDelta::zero() { "-" } else { "" }
}

fn time_part(span: TimeDelta) -> String {
    match (span.num_hours(), span.num_minutes() % 60, span.num_seconds() % 60) {
        (0, minutes, 0) => format!("T{minutes}M"),
        (hours, 0, 0) => format!("T{hours}H"),
        (hours, minutes, 0) => format!("T{hours}H{minutes}M"),
        (hours, minutes, seconds) => format!("T{hours}H{minutes}M{seconds}S"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_text_is_one_folded_line(raw in "[a祕🍎,;:\\\\ \r\n\u{1b}\u{2028}]{0,200}") {
            let mut lines = Lines::default();
            lines.add("SUMMARY", text(&raw));
            let folded = String::from(lines);
            proptest::prop_assert!(folded.split("\r\n").all(|line| line.len() <= LINE_OCTETS));
            let line = folded.replace("\r\n ", "");
            proptest::prop_assert_eq!(line.matches(['\r', '\n', '\u{1b}', '\u{2028}']).count(), 2);
            proptest::prop_assert_eq!(line.matches('🍎').count(), raw.matches('🍎').count());
        }
    }
}

//! A row's dates, ranges and repeats.

use chrono::{Days, TimeDelta};
use chrono_tz::Tz;

use super::{
    Table,
    dates::{self, Stamp},
    names::Role,
    row::YES,
    rows::Row,
};
use crate::domain::{
    formats::record_json::RecordJson,
    record::RecordKind,
    text::{fold, one_line},
    time::{
        Moment, Repeat,
        phrase::{self, Context, Leaning},
    },
};

impl Table {
    /// Fills in the times. Returns the words behind them, if another day would give other dates.
    pub(super) fn times(
        &self,
        row: &Row,
        kind: RecordKind,
        home: Tz,
        json: &mut RecordJson,
    ) -> Result<Option<String>, String> {
        let cell = |role| self.header.cell(row, role);
        let zone: Tz = cell(Role::Zone).and_then(|name| name.parse().ok()).unwrap_or(home);
        let context = Context { now: self.defaults.now, zone, leaning: Leaning::Future };
        let iso = |moment: Moment| moment.to_iso(home);
        let unreadable = |text: &str| {
            format!(
                "{:?} is not a date with its year; write one such as 2027-02-01 or 2027-02-01 15:00",
                one_line(text, 60)
            )
        };
        let stamp = |text: &str, day| Stamp::read(text, day).ok_or_else(|| unreadable(text));
        let settle = |stamp: &Stamp, text: &str| stamp.moment(text, &self.survey.orders, zone);
        let joined = |parts: [Option<&str>; 2]| {
            Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
                .filter(|text| !text.is_empty())
        };

        for (role, field) in
            [(Role::Captured, &mut json.captured_at), (Role::Snoozed, &mut json.snoozed_until)]
        {
            *field = cell(role).map(|text| settle(&stamp(text, None)?, text)).transpose()?.map(iso);
        }
        if let Some(text) = cell(Role::DoneAt).filter(|_| !self.header.is_ours) {
            json.done_at = Some(iso(settle(&stamp(text, None)?, text)?));
        }
        if let Some(text) = cell(Role::Repeat) {
            let worded = |error| {
                phrase::read(text, context).ok().and_then(|reading| reading.repeat).ok_or(error)
            };
            json.repeat = Some(
                Repeat::parse(text)
                    .or_else(worded)
                    .map_err(|error| error.to_string())?
                    .as_str()
                    .to_owned(),
            );
        }
        let own_end = joined([cell(Role::End), cell(Role::EndClock)]);
        // Ledger apps write 16:22 as 1622, and 00:05 as 5.
        let clock = cell(Role::Clock).map(|text| match text.parse::<u16>() {
            Ok(digits) if kind.moves_money() => format!("{}:{:02}", digits / 100, digits % 100),
            _ => text.to_owned(),
        });
        let date = cell(Role::Date).or(cell(Role::Deadline));
        let with_year =
            date.filter(|_| kind.moves_money()).map(|it| self.with_year(it)).transpose()?;
        let Some(text) = joined([with_year.as_deref().or(date), clock.as_deref()]) else {
            json.due =
                own_end.map(|text| settle(&stamp(&text, None)?, &text)).transpose()?.map(iso);
            return Ok(None);
        };
        let (start_text, range_end) = dates::ends(&text);
        let Some(mut start) = Stamp::read(start_text, None) else {
            // Money has moved already, in a year that nobody can guess, and 1/2 has no order.
            let is_figures = !text.contains(char::is_alphabetic);
            let reading = phrase::read(&in_usual_words(&text), context).ok();
            let reading = reading
                .filter(|_| !kind.moves_money() && !is_figures && own_end.is_none())
                .ok_or_else(|| unreadable(&text))?;
            (json.due, json.end) = (Some(iso(reading.start)), reading.end.map(iso));
            json.repeat =
                json.repeat.take().or(reading.repeat.map(|rule| rule.as_str().to_owned()));
            return Ok(Some(text));
        };
        let is_all_day = cell(Role::AllDay).is_some_and(|it| YES.contains(&fold(it).as_str()));
        let mut due = settle(&start, start_text)?;
        if let Some(end_text) = range_end.or(own_end.as_deref()) {
            let mut end = stamp(end_text, Some(start.day_as_written(due, zone)))?;
            // Notion writes a range's offset once.
            if start.has_offset() && !end.has_offset() {
                end.share_offset(&start);
            } else if !start.has_offset() && range_end.is_some() {
                start.share_offset(&end);
                due = settle(&start, start_text)?;
            }
            json.end = match settle(&end, end_text)? {
                end if self.header.is_ours && range_end.is_none() => Some(end),
                end if end == due => None,
                // Midnight is already the end of the day before.
                Moment::Instant(at) if is_all_day => {
                    let last = Moment::Instant(at - TimeDelta::seconds(1)).day(zone);
                    (last > due.day(zone)).then(|| Moment::Day(last + Days::new(1)))
                }
                Moment::Day(last) => Some(Moment::Day(last + Days::new(1))),
                end => Some(end),
            }
            .map(iso);
        }
        json.due = Some(iso(if is_all_day { Moment::Day(due.day(zone)) } else { due }));
        Ok(None)
    }

    /// A statement's rows are from the twelve months up to its own.
    fn with_year(&self, date: &str) -> Result<String, String> {
        let Some((first, second)) = dates::month_and_day(date) else { return Ok(date.to_owned()) };
        let (month, day) = if self.survey.is_day_first { (second, first) } else { (first, second) };
        let (year, last_month) =
            self.header.month.filter(|_| self.header.goes_by_values).ok_or_else(|| {
                format!("{date:?} is not a date with its year, and the file names none; add --year")
            })?;
        Ok(format!("{}-{month}-{day}", if month > last_month { year - 1 } else { year }))
    }
}

/// Todoist writes "ev" for "every", and its workdays are Monday to Friday whatever the holidays.
fn in_usual_words(phrase: &str) -> String {
    let usual = |word| match word {
        "ev" => "every",
        "ev!" => "every!",
        "workday" => "weekday",
        other => other,
    };
    Vec::from_iter(phrase.split(' ').map(usual)).join(" ")
}

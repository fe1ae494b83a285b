//! A row's dates, ranges and repeats.

use chrono::Days;
use chrono_tz::Tz;

use super::{
    Sheet,
    dates::{self, Stamp},
    header::Role,
    rows::Row,
};
use crate::domain::{
    formats::record_json::RecordJson,
    record::RecordKind,
    text::one_line,
    time::{
        Moment, Repeat,
        phrase::{self, Context, Leaning},
    },
};

impl Sheet {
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
        let Some(text) = joined([cell(Role::Date).or(cell(Role::Deadline)), clock.as_deref()])
        else {
            json.due =
                own_end.map(|text| settle(&stamp(&text, None)?, &text)).transpose()?.map(iso);
            return Ok(None);
        };
        let (start_text, range_end) = dates::ends(&text);
        let Some(mut start) = Stamp::read(start_text, None) else {
            // Money has moved already, in a year that nobody can guess, and 1/2 has no order.
            let is_figures = !text.contains(char::is_alphabetic);
            let reading = phrase::read(&text.replace("every!", "every"), context).ok();
            let reading = reading
                .filter(|_| !kind.moves_money() && !is_figures && own_end.is_none())
                .ok_or_else(|| unreadable(&text))?;
            (json.due, json.end) = (Some(iso(reading.start)), reading.end.map(iso));
            json.repeat =
                json.repeat.take().or(reading.repeat.map(|rule| rule.as_str().to_owned()));
            return Ok(Some(text));
        };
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
                Moment::Day(last) => Some(Moment::Day(last + Days::new(1))),
                end => Some(end),
            }
            .map(iso);
        }
        json.due = Some(iso(due));
        Ok(None)
    }
}

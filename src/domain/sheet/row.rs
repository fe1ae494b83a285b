//! Makes a record of one row.

use chrono::Days;
use chrono_tz::Tz;

use super::{
    Sheet,
    amounts::Amount,
    dates::{self, Stamp},
    header::Role,
    rows::Row,
    survey::{Negative, kind_named},
    write,
};
use crate::domain::{
    column_words::{DONE, DROPPED, OPEN, TRANSFER, UNDER_WAY, Words},
    money::Currency,
    record::{RecordError, RecordKind, Status},
    record_json::RecordJson,
    text::{fold, one_line},
    time::{
        Moment, Repeat,
        phrase::{self, Context, Leaning},
    },
};

const TOTAL: Words =
    Words("total|totals|subtotal|grand total|sum|合計|合计|總計|总计|総計|小計|小计|總和|總額|計");
const YES: [&str; 13] = ["yes", "y", "true", "1", "x", "v", "✓", "✔", "✅", "☑", "○", "是", "はい"];
const NO: [&str; 8] = ["no", "n", "false", "0", "☐", "×", "否", "いいえ"];

pub struct Entry {
    pub json: RecordJson,
    /// The words that the dates were worked out from, if another day would give other dates.
    pub relative_date: Option<String>,
}

pub(super) enum Outcome {
    Record(Box<Entry>, Option<&'static str>),
    Section(String),
    LeftOut(&'static str),
}

impl Sheet<'_> {
    pub(super) fn read(&self, row: &Row) -> Result<Outcome, String> {
        if row.has_open_quote {
            return Err("a cell opens with a quote but does not end with one; double each quote inside a cell".to_owned());
        }
        if row.filled().any(|(column, _)| column >= self.header.names.len()) {
            return Err("the row has more cells than the header; put quotes round a cell that holds the delimiter".to_owned());
        }
        if let Some(outcome) = self.other_than_record(row) {
            return Ok(outcome);
        }
        let cell = |role| self.header.cell(row, role);
        let mut json = RecordJson {
            id: cell(Role::Id).map(Into::into),
            remind: cell(Role::Remind).map(str::to_owned),
            keywords: cell(Role::Keywords).map(write::split),
            ..RecordJson::default()
        };
        let mut tags: Vec<String> =
            self.header.cells(row, Role::Tags).flat_map(write::split).collect();
        let named = cell(Role::Kind).map(|name| {
            kind_named(name).ok_or_else(|| RecordError::UnknownKind(one_line(name, 20)).to_string())
        });
        let stated = named.transpose()?.or(self.survey.kind);
        let kind =
            self.money(row, stated, &mut json)?.or(stated).unwrap_or_else(|| self.usual_kind());
        json.kind = kind.as_str().to_owned();
        json.content = self.content(row, &mut tags);
        json.status = self.status(row, kind, &mut tags)?.map(|status| status.as_str().to_owned());
        json.tags = Some(tags).filter(|tags| !tags.is_empty());

        let mut entry = Entry { json, relative_date: None };
        let mut remark = None;
        match self.times(row, kind, &mut entry) {
            // Todoist's dates are free text, in more languages than we read.
            Err(_)
                if self.header.is_todoist
                    && cell(Role::Date).is_some_and(|date| Stamp::read(date, None).is_none()) =>
            {
                entry.json.content += &format!("\n{}", cell(Role::Date).unwrap_or_default());
                remark = Some("the date was not understood, and is kept in the content");
            }
            Ok(()) if entry.relative_date.is_some() => {
                remark = Some("the date names no year, and is counted from today")
            }
            other => other?,
        }
        Ok(Outcome::Record(Box::new(entry), remark))
    }

    fn other_than_record(&self, row: &Row) -> Option<Outcome> {
        let (header, cell) = (&self.header, |role| self.header.cell(row, role));
        let kind = cell(Role::Kind).unwrap_or_default();
        if header.is_todoist && kind == "section" {
            return Some(Outcome::Section(cell(Role::Title).unwrap_or_default().to_owned()));
        }
        let is_set = |cell: &str| {
            cell.contains(|c| matches!(c, '1'..='9')) || YES.contains(&fold(cell).as_str())
        };
        let is_total = || {
            let (_, first) = row.filled().next()?;
            let has_sum =
                [Role::Amount, Role::Spent, Role::Earned].iter().any(|role| cell(*role).is_some());
            let is_bare = [Role::Date, Role::Kind, Role::Id]
                .iter()
                .all(|role| cell(*role).is_none_or(|own| own == first));
            Some(has_sum && is_bare && TOTAL.has(first))
        };
        Some(Outcome::LeftOut(if header.is_todoist && kind == "meta" {
            "left out, as a setting of Todoist"
        } else if header.names.len() > 1
            && row.cells.iter().map(str::trim).eq(header.names.iter().map(String::as_str))
        {
            "left out, as a repeat of the header"
        } else if TRANSFER.has(kind) || header.cells(row, Role::Transfer).any(is_set) {
            "left out, as a transfer between accounts"
        } else if cell(Role::Counted) == Some("0") {
            "left out, as the ledger does not count it"
        } else if is_total() == Some(true) {
            "left out, as a total"
        } else {
            return None;
        }))
    }

    fn usual_kind(&self) -> RecordKind {
        let has = |roles: &[Role]| roles.iter().any(|role| self.header.has(*role));
        if has(&[Role::Status, Role::Done]) {
            RecordKind::Task
        } else if has(&[Role::End, Role::EndClock]) {
            RecordKind::Event
        } else if Words("task|tasks|task name|タスク|タスク名|任務|任務名稱|待辦|待辦事項")
            .has(self.header.name(Role::Title))
            || (has(&[Role::Date]) && !has(&[Role::Amount, Role::Spent]))
        {
            RecordKind::Task
        } else {
            RecordKind::Note
        }
    }

    fn content(&self, row: &Row, tags: &mut Vec<String>) -> String {
        let cell = |role| self.header.cell(row, role);
        let mut title = cell(Role::FullText).or(cell(Role::Title)).unwrap_or_default().to_owned();
        if self.header.is_todoist {
            let is_label = |word: &&str| word.len() > 1 && word.starts_with('@');
            let (labels, words): (Vec<&str>, Vec<&str>) = title.split(' ').partition(is_label);
            if cell(Role::Kind) == Some("task") && !words.is_empty() {
                tags.extend(labels.iter().map(|label| label.trim_start_matches('@').to_owned()));
                title = words.join(" ");
            }
            tags.extend(self.section.clone());
        }
        let mut parts = vec![title.as_str()];
        parts.extend(self.header.cells(row, Role::Notes).chain(cell(Role::Shop)));
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        match parts.join("\n") {
            // Ledger apps ask only for a category.
            none if none.is_empty()
                && !self.header.is_ours
                && [Role::Amount, Role::Spent].iter().any(|role| self.header.has(*role)) =>
            {
                tags.join(" ")
            }
            text if self.header.is_ours => text,
            text => text.replace("\r\n", "\n"),
        }
    }

    fn status(
        &self,
        row: &Row,
        kind: RecordKind,
        tags: &mut Vec<String>,
    ) -> Result<Option<Status>, String> {
        let mut status = None;
        for cell in
            [Role::Status, Role::Done].iter().filter_map(|role| self.header.cell(row, *role))
        {
            let folded = fold(cell);
            if YES.contains(&folded.as_str())
                || DONE.has(cell)
                || DROPPED.has(cell)
                || Stamp::read(cell, None).is_some()
            {
                status = Some(Status::Done);
            } else if NO.contains(&folded.as_str()) || OPEN.has(cell) || UNDER_WAY.has(cell) {
                status = status
                    .or(Some(Status::Open)
                        .filter(|_| kind == RecordKind::Task || self.header.is_ours));
            } else if self.header.is_ours {
                return Err(RecordError::UnknownStatus(one_line(cell, 20)).to_string());
            } else {
                tags.push(cell.to_owned());
            }
        }
        Ok(status)
    }

    /// Fills in the amount, and returns the kind of a row that has one.
    fn money(
        &self,
        row: &Row,
        stated: Option<RecordKind>,
        json: &mut RecordJson,
    ) -> Result<Option<RecordKind>, String> {
        let named = self
            .header
            .cell(row, Role::Currency)
            .map(Currency::parse)
            .transpose()
            .map_err(|error| error.to_string())?;
        let mut amounts = Vec::new();
        for role in [Role::Spent, Role::Earned, Role::Amount] {
            if let Some(cell) = self.header.cell(row, role) {
                // "Amount (USD)", 「金額（円）」
                let unit = self.header.name(role).split(['(', ')', '（', '）']).nth(1);
                let currency = named.or(unit.and_then(|unit| Currency::parse(unit).ok()));
                amounts.push((
                    role,
                    Amount::read(cell, currency.unwrap_or(self.defaults.currency))?,
                    currency,
                ));
            }
        }
        amounts.sort_by_key(|(_, amount, _)| amount.is_zero());
        if let [(Role::Spent, ..), (Role::Earned, second, _), ..] = amounts.as_slice()
            && !second.is_zero()
        {
            return Err(
                "the row has both an expense and an income; give each a row of its own".to_owned()
            );
        }
        let Some((role, amount, currency)) = amounts.first() else { return Ok(None) };
        if let (Some(sign), Some(column)) = (amount.currency, named)
            && sign != column
        {
            return Err(format!(
                "the amount is in {}, but the currency column says {}",
                sign.code(),
                column.code()
            ));
        }
        let (kind, is_negative) = match (role, stated, self.survey.negative) {
            (Role::Earned, ..) => (RecordKind::Income, amount.is_negative),
            (_, Some(kind), _) if kind != RecordKind::Expense => (kind, amount.is_negative),
            (_, _, None) if amount.is_negative => {
                return Err("a negative amount may be an expense or a refund; add --negative expense or --negative refund".to_owned());
            }
            (Role::Amount, None, Some(Negative::Expense))
                if !amount.is_negative && !amount.is_zero() =>
            {
                (RecordKind::Income, false)
            }
            (_, _, Some(Negative::Expense)) => (RecordKind::Expense, !amount.is_negative),
            _ => (RecordKind::Expense, amount.is_negative),
        };
        let sign = if is_negative && !amount.is_zero() { "-" } else { "" };
        json.amount = Some(format!("{sign}{}", amount.size(self.survey.decimal)?).into());
        json.currency = amount.currency.or(*currency).map(|currency| currency.code().to_owned());
        Ok(Some(kind))
    }

    fn times(&self, row: &Row, kind: RecordKind, entry: &mut Entry) -> Result<(), String> {
        let cell = |role| self.header.cell(row, role);
        let zone: Tz =
            cell(Role::Zone).and_then(|name| name.parse().ok()).unwrap_or(self.defaults.zone);
        let context = Context { now: self.defaults.now, zone, leaning: Leaning::Future };
        let iso = |moment: Moment| moment.to_iso(self.defaults.zone);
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

        let json = &mut entry.json;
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
        let Some(text) = joined([cell(Role::Date), cell(Role::Clock)]) else {
            json.due =
                own_end.map(|text| settle(&stamp(&text, None)?, &text)).transpose()?.map(iso);
            return Ok(());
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
            entry.relative_date = Some(text);
            return Ok(());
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
        Ok(())
    }
}

//! Makes a record of one row.

use chrono_tz::UTC;

use super::{
    Sheet,
    dates::Stamp,
    header::Role,
    rows::Row,
    survey::{Negative, kind_named},
    write,
};
use crate::domain::{
    formats::{
        column_words::{DONE, DROPPED, OPEN, TRANSFER, UNDER_WAY, Words},
        record_json::RecordJson,
    },
    ledger::category::Category,
    reading::category_named,
    record::{RecordError, RecordKind, Status},
    text::{fold, one_line},
};

/// Entries of a ledger in which nothing is spent or earned.
const BOOKKEEPING: Words = Words(
    "轉出|轉入|转出|转入|餘額調整|余额调整|残高調整|初始金額|初始金额|應收款項|應付款項|opening balance|balance adjustment",
);
const TOTAL: Words =
    Words("total|totals|subtotal|grand total|sum|合計|合计|總計|总计|総計|小計|小计|總和|總額|計");
const YES: [&str; 13] = ["yes", "y", "true", "1", "x", "v", "✓", "✔", "✅", "☑", "○", "是", "はい"];
const NO: [&str; 8] = ["no", "n", "false", "0", "☐", "×", "否", "いいえ"];

pub struct Entry {
    pub json: RecordJson,
    /// The row's times, the same on whichever day and in whichever zone it is read.
    pub fixed_times: Option<String>,
    /// From another app's category column. It has no part in the row's id, which is thus the one
    /// that an earlier release gave it.
    pub category: Option<Category>,
}

pub(super) enum Outcome {
    Record(Box<Entry>, Option<&'static str>),
    Section(String),
    LeftOut(&'static str),
}

impl Sheet {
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
            category: cell(Role::Category).map(str::to_owned),
            refund_of: cell(Role::RefundOf).map(str::to_owned),
            list: cell(Role::List).map(str::to_owned),
            skipped: cell(Role::Skipped).map(write::split),
            done_through: cell(Role::DoneThrough).map(str::to_owned),
            done_at: cell(Role::DoneAt).map(str::to_owned),
            standing: cell(Role::Standing).map(|cell| cell.eq_ignore_ascii_case("true")),
            person: cell(Role::Person).map(str::to_owned),
            paid_by: cell(Role::PaidBy).map(str::to_owned),
            shares: (cell(Role::Shares).map(serde_json::from_str).transpose())
                .map_err(|_| r#"shares must be written as {"Ann": 120}"#)?,
            ..RecordJson::default()
        };
        let mut tags: Vec<String> =
            self.header.cells(row, Role::Tags).flat_map(write::split).collect();
        let mut remark = None;
        let own = cell(Role::Kind)
            .filter(|_| self.header.is_full_export())
            .and_then(|it| it.parse().ok());
        let named = own.or(cell(Role::Kind).and_then(kind_named));
        if let Some(name) = cell(Role::Kind).filter(|_| named.is_none()) {
            let is_signed =
                self.survey.negative == Some(Negative::Expense) && cell(Role::Amount).is_some();
            if !is_signed && self.survey.kind.is_none() {
                let fault = RecordError::UnknownKind(one_line(name, 20));
                return Err(format!("{fault}; or add --type, which keeps it as a tag"));
            }
            tags.push(name.to_owned());
            remark = Some("the type is none of mishu's, and is kept as a tag");
        }
        let stated = named.or(self.survey.kind);
        let kind =
            self.money(row, stated, &mut json)?.or(stated).unwrap_or_else(|| self.usual_kind());
        json.kind = kind.as_str().to_owned();
        json.content = self.content(row, &mut tags);
        json.status = self.status(row, kind, &mut tags)?.map(|status| status.as_str().to_owned());
        json.tags = Some(tags).filter(|tags| !tags.is_empty());

        let date = cell(Role::Date).unwrap_or_default();
        let mut fixed_times = None;
        match self.times(row, kind, self.defaults.zone, &mut json) {
            // Todoist's dates are free text, in more languages than we read.
            Err(_) if self.header.is_todoist && Stamp::read(date, None).is_none() => {
                json.content += &format!("\n{date}");
                remark = Some("the date was not understood, and is kept in the content");
            }
            Err(fault) => return Err(fault),
            Ok(Some(words)) => {
                fixed_times = Some(words);
                remark = Some("the date names no year, and is counted from today");
            }
            Ok(None) if json.given_id().is_none() => {
                let mut fixed = RecordJson::default();
                self.times(row, kind, UTC, &mut fixed)?;
                fixed_times = Some(serde_json::json!(fixed).to_string());
            }
            Ok(None) => {}
        }
        let is_undated = json.due.is_none() && json.captured_at.is_none();
        if kind.moves_money() && is_undated && self.header.has(Role::Date) {
            remark = Some("the amount has no date, and counts for today");
        }
        let category =
            self.header.category(row).filter(|_| kind.is_spending()).and_then(category_named);
        Ok(Outcome::Record(Box::new(Entry { json, fixed_times, category }), remark))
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
            // 「1月小計」, "March total"
            let is_qualified = header.has(Role::Date)
                && ["合計", "合计", "總計", "総計", "小計", "小计", " total", " subtotal"]
                    .iter()
                    .any(|end| fold(first).ends_with(end));
            Some(has_sum && is_bare && (TOTAL.has(first) || is_qualified))
        };
        Some(Outcome::LeftOut(if header.is_todoist && kind == "meta" {
            "left out, as a setting of Todoist"
        } else if header.names.len() > 1
            && row.cells.iter().map(str::trim).eq(header.names.iter().map(String::as_str))
        {
            "left out, as a repeat of the header"
        } else if (TRANSFER.has(kind) && !header.is_full_export())
            || header.cells(row, Role::Transfer).any(is_set)
            || cell(Role::FromAccount).and(cell(Role::ToAccount)).is_some()
        {
            "left out, as a transfer between accounts"
        } else if BOOKKEEPING.has(kind)
            || (header.has(Role::ToAccount) && cell(Role::Tags) == Some("SYSTEM"))
        {
            "left out, as an entry that moves no money in or out"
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
}

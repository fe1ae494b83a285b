//! Makes a record of one row.

use chrono_tz::UTC;

use super::{
    Table, dates::Stamp, left_out, names::Role, options::Negative, rows::Row, survey::kind_named,
    write,
};
use crate::domain::{
    formats::{
        column_words::{DONE, DROPPED, OPEN, REFUND, UNDER_WAY, Words},
        record_json::RecordJson,
    },
    ledger::category::Category,
    reading::category_named,
    record::{RecordError, RecordKind, Status},
    text::{fold, one_line},
};

pub const YES: [&str; 13] =
    ["yes", "y", "true", "1", "x", "v", "✓", "✔", "✅", "☑", "○", "是", "はい"];
const NO: [&str; 8] = ["no", "n", "false", "0", "☐", "×", "否", "いいえ"];

pub struct Entry {
    pub json: RecordJson,
    /// What its id is made from, if not from `json`. It is the same on whichever day and in
    /// whichever zone the row is read.
    pub identity: Option<RecordJson>,
    /// From another app's category column. It has no part in the row's id.
    pub category: Option<Category>,
}

impl From<RecordJson> for Entry {
    fn from(json: RecordJson) -> Self {
        Self { json, identity: None, category: None }
    }
}

/// Each with a remark on it.
pub(super) enum Outcome {
    Record(Box<Entry>, Option<&'static str>),
    Section(String, &'static str),
    LeftOut(&'static str),
}

impl Table {
    pub(super) fn read(&self, row: &Row) -> Result<Outcome, String> {
        if row.has_open_quote {
            return Err("a cell opens with a quote but does not end with one; double each quote inside a cell".to_owned());
        }
        if row.filled().any(|(column, _)| column >= self.header.names.len()) {
            return Err("the row has more cells than the header; put quotes round a cell that holds the delimiter".to_owned());
        }
        let left_out = || left_out::reason(&self.header, row).map(Outcome::LeftOut);
        if let Some(outcome) = self.heading(row)?.or_else(left_out) {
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
            done_at: cell(Role::DoneAt).filter(|_| self.header.is_ours).map(str::to_owned),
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
            let has_sides = self.header.goes_by_values
                && self.header.has(Role::Spent)
                && self.header.has(Role::Earned);
            if !is_signed && !has_sides && self.survey.kind.is_none() {
                let fault = RecordError::UnknownKind(one_line(name, 20));
                let option = match self.survey.has_negatives {
                    true => "--negative expense, which goes by the signs",
                    false => "--type, which keeps it as a tag",
                };
                return Err(format!("{fault}; or add {option}"));
            }
            tags.push(name.to_owned());
            remark = Some("the type is none of mishu's, and is kept as a tag");
        }
        let stated = named.or(self.survey.kind);
        let kind =
            self.money(row, stated, &mut json)?.or(stated).unwrap_or_else(|| self.usual_kind());
        json.kind = kind.as_str().to_owned();
        json.content = self.content(row, &mut tags);
        if json.content.is_empty() && !self.header.is_ours {
            return Err("content is empty; add --column content=HEADER, or fill it in".to_owned());
        }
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
        if self.header.is_ledger && json.amount.is_none() {
            remark = Some("the row has no amount, and counts in no total");
        }
        let identity = fixed_times.map(|times| RecordJson {
            due: Some(times),
            end: None,
            repeat: None,
            captured_at: None,
            snoozed_until: None,
            ..json.clone()
        });
        let category =
            self.header.category(row).filter(|_| kind.is_spending()).and_then(category_named);
        Ok(Outcome::Record(Box::new(Entry { json, identity, category }), remark))
    }

    /// A row that says something of those below it.
    fn heading(&self, row: &Row) -> Result<Option<Outcome>, String> {
        let (header, first) = (&self.header, row.cell(0));
        if header.is_todoist && header.cell(row, Role::Kind) == Some("section") {
            let name = header.cell(row, Role::Title).unwrap_or_default().to_owned();
            return Ok(Some(Outcome::Section(name, "a section, kept as a tag on its tasks")));
        }
        let is_heading =
            header.is_ledger && row.filled().count() == 1 && first.chars().count() < 20;
        let marks_refunds = header.layout.and_then(|layout| layout.refunds_under);
        match marks_refunds.filter(|_| is_heading) {
            Some(word) if first.contains(word) => Ok(Some(Outcome::Section(
                first.to_owned(),
                "a heading, under which the rows are refunds",
            ))),
            Some(_) if first.starts_with('■') => {
                Ok(Some(Outcome::Section(String::new(), "left out, as a heading")))
            }
            None if is_heading
                && (REFUND.occur_in(first)
                    || Words("キャンセル|收入|収入|入金|income|deposit|credit")
                        .occur_in(first)) =>
            {
                Err(format!(
                    "the heading {first:?} may turn the amounts below it round; import those rows as a file of their own, with --type"
                ))
            }
            _ => Ok(None),
        }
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

//! What the user says where a file cannot.

use std::str::FromStr;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{amounts::DecimalMark, dates::DateOrder, header::Header, names::Role};
use crate::domain::{record::RecordKind, text::fold};

/// The fields of `--column`, each with the other names that people try.
const FIELDS: [(&str, Role); 18] = [
    ("content|title|name", Role::Title),
    ("notes|note|memo|description", Role::Notes),
    ("shop|payee", Role::Shop),
    ("type|direction", Role::Kind),
    ("status", Role::Status),
    ("date|due|start", Role::Date),
    ("time", Role::Clock),
    ("end", Role::End),
    ("created|captured_at", Role::Captured),
    ("repeat", Role::Repeat),
    ("amount", Role::Amount),
    ("expense|spent|out|debit", Role::Spent),
    ("income|earned|in|credit", Role::Earned),
    ("balance", Role::Balance),
    ("currency", Role::Currency),
    ("category", Role::Category),
    ("tags|tag", Role::Tags),
    ("ignore", Role::Ignored),
];

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub kind: Option<RecordKind>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub negative: Option<Negative>,
    pub year: Option<i32>,
    pub columns: Vec<Choice>,
}

/// What a negative amount is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Negative {
    /// As in a bank statement, where a positive amount is income.
    Expense,
    Refund,
}

/// `FIELD=HEADER`, or `FIELD=NUMBER` with the first column as 1.
#[derive(Debug, Clone)]
pub struct Choice {
    pub(super) role: Role,
    pub(super) column: String,
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) = text.split_once('=').ok_or("write it as FIELD=HEADER")?;
        let found =
            FIELDS.iter().find(|(names, _)| names.split('|').any(|it| it == fold(field.trim())));
        let (_, role) = found.ok_or_else(|| {
            let fields = FIELDS.map(|(names, _)| names.split('|').next().unwrap_or_default());
            format!("the field is one of {}", fields.join(", "))
        })?;
        Ok(Self { role: *role, column: column.trim().trim_matches('"').to_owned() })
    }
}

impl Choice {
    pub(super) fn is_number(&self) -> bool {
        self.column.parse::<usize>().is_ok()
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        fold(name.trim()) == fold(&self.column)
    }

    pub(super) fn column_in(&self, header: &Header) -> Result<usize, String> {
        let numbered = || self.column.parse::<usize>().ok()?.checked_sub(1);
        let column = header.names.iter().position(|name| self.is_named(name)).or_else(numbered);
        column.filter(|column| *column < header.names.len()).ok_or_else(|| {
            let labels = Vec::from_iter((0..header.names.len().min(40)).map(|it| header.label(it)));
            format!("there is no column {:?}; the columns are {}", self.column, labels.join(", "))
        })
    }
}

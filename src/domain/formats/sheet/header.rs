//! What each column of a table is for, and the cells of a row by that.

use super::{
    layouts::Layout,
    names::Role,
    rows::{Row, Rows},
};
use crate::domain::{formats::column_words::Words, text::one_line};

const BLANKS: [&str; 8] = ["-", "—", "–", "－", "N/A", "n/a", "NULL", "null"];
const MORE_BLANKS: [&str; 4] = ["−", "--", "/", "ー"];

#[derive(Clone, Default)]
pub struct Header {
    /// Empty ones where the file has no header.
    pub names: Vec<String>,
    pub roles: Vec<Option<Role>>,
    pub title_lines: Vec<usize>,
    /// The rows begin after this line.
    pub line: usize,
    pub delimiter: u8,
    pub is_todoist: bool,
    /// The columns are named as a record's JSON keys, and so mean exactly what those do.
    pub is_ours: bool,
    /// No column is named as a title, so the first was taken.
    pub is_title_guessed: bool,
    pub category_column: Option<usize>,
    /// The columns' values had a say, and not only their names.
    pub goes_by_values: bool,
    pub layout: Option<&'static Layout>,
    /// In this column, these words stand for that one of ours.
    pub synonyms: Vec<(usize, Words, &'static str)>,
    /// The year and month of the statement, for dates that have no year.
    pub month: Option<(i32, u32)>,
    /// Nearly every row is an amount.
    pub is_ledger: bool,
    /// A card's statement, on which money that comes in is a refund.
    pub is_card: bool,
    /// Unused columns that hold money.
    pub other_amounts: Vec<usize>,
}

impl Header {
    pub fn new(row: &Row, delimiter: u8) -> Self {
        let names: Vec<String> = row.cells.iter().map(|name| name.trim().to_owned()).collect();
        let mut header = Self {
            roles: vec![None; names.len()],
            names,
            line: row.line,
            delimiter,
            ..Self::default()
        };
        // A figure marks a row of values, whatever words stand beside it.
        let figures =
            row.filled().filter(|(_, cell)| cell.starts_with(|c: char| c.is_ascii_digit()));
        if figures.count() * 3 < row.cells.len() {
            header.assign_whole_names();
        }
        header
    }

    /// For a file without one, whose rows begin at `first`.
    pub fn absent(first: &Row, width: usize, delimiter: u8) -> Self {
        let (names, roles) = (vec![String::new(); width], vec![None; width]);
        Self { names, roles, line: first.line - 1, delimiter, ..Self::default() }
    }

    pub fn starts_as(&self, other: &Self) -> bool {
        (self.line, self.delimiter) == (other.line, other.delimiter)
    }

    pub fn body<'t>(&self, text: &'t str) -> Rows<'t> {
        Rows::new(text, self.delimiter).after(self.line)
    }

    pub fn recast(&mut self, from: Role, to: Role) {
        self.roles.iter_mut().filter(|role| **role == Some(from)).for_each(|role| *role = Some(to));
    }

    pub fn set(&mut self, column: usize, role: Option<Role>) {
        if let Some(own) = self.roles.get_mut(column) {
            *own = role;
        }
    }

    /// Gives the role to this column, and to no other unless several can have it.
    pub fn give(&mut self, column: usize, role: Role) {
        if !matches!(role, Role::Notes | Role::Tags | Role::Ignored) {
            self.roles.iter_mut().for_each(|own| _ = own.take_if(|own| *own == role));
        }
        self.is_title_guessed &= role != Role::Title && column != 0;
        self.set(column, Some(role));
    }

    pub fn is_full_export(&self) -> bool {
        self.is_ours && self.names.iter().any(|name| name == "refund_of")
    }

    pub fn known(&self) -> usize {
        self.roles.iter().flatten().count()
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        self.roles.get(column).copied().flatten()
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|own| *own == Some(role))
    }

    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    pub fn has_money(&self) -> bool {
        Role::MONEY.into_iter().any(|role| self.has(role))
    }

    pub fn name(&self, role: Role) -> &str {
        self.column(role).map_or("", |column| self.name_of(column))
    }

    pub fn name_of(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    pub fn named(&self, words: Words) -> Option<usize> {
        self.names.iter().position(|name| !name.is_empty() && words.has(name))
    }

    /// The column as `--column` takes it: its name in quotes, or else its number.
    pub fn label(&self, column: usize) -> String {
        match self.name_of(column) {
            "" => (column + 1).to_string(),
            name => format!("{:?}", one_line(name, 40)),
        }
    }

    pub fn mapping(&self) -> Vec<(&'static str, String)> {
        let used = |column| self.role(column).filter(|role| *role != Role::Ignored);
        let entry = |column| Some((used(column)?.into(), self.label(column)));
        (0..self.names.len()).filter_map(entry).collect()
    }

    /// The row's filled cells in this role.
    pub fn cells<'r>(&self, row: &'r Row, role: Role) -> impl Iterator<Item = &'r str> {
        let columns = (0..self.roles.len()).filter(move |column| self.role(*column) == Some(role));
        let is_text = self.is_ours
            && matches!(role, Role::Title | Role::Notes | Role::Id | Role::Tags | Role::Keywords);
        let is_filled = move |cell: &&str| !cell.is_empty() && (is_text || !self.is_blank(cell));
        columns.map(|column| self.in_our_words(column, row.cell(column))).filter(is_filled)
    }

    pub fn cell<'r>(&self, row: &'r Row, role: Role) -> Option<&'r str> {
        self.cells(row, role).next()
    }

    /// In the file's own words.
    pub fn raw_cell<'r>(&self, row: &'r Row, role: Role) -> Option<&'r str> {
        Some(row.cell(self.column(role)?))
    }

    /// The row's cell in the first column that holds categories.
    pub fn category<'r>(&self, row: &'r Row) -> Option<&'r str> {
        let column = self.category_column?;
        Some(row.cell(column)).filter(|cell| cell.contains(char::is_alphanumeric))
    }

    pub fn is_blank(&self, cell: &str) -> bool {
        cell.is_empty()
            || BLANKS.contains(&cell)
            || (self.goes_by_values && MORE_BLANKS.contains(&cell))
    }

    fn in_our_words<'r>(&self, column: usize, cell: &'r str) -> &'r str {
        let mut synonyms = self.synonyms.iter();
        synonyms.find(|(own, words, _)| *own == column && words.has(cell)).map_or(cell, |it| it.2)
    }
}

impl Role {
    pub const MONEY: [Self; 3] = [Self::Spent, Self::Earned, Self::Amount];
}

//! Text that is matched in a folded form and kept as it was typed.

use std::ops::Range;

use super::table::{Table, fold_char};

/// Nobody stacks more courtesies or particles than this, and the limit keeps the time linear.
const MAX_PEELS: usize = 8;

/// `key` has one character for each of `typed`. Positions are byte offsets in `key`.
#[derive(Debug, Clone, Default)]
pub struct Words {
    typed: String,
    key: String,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let typed = text.trim().to_owned();
        Self { key: typed.chars().map(fold_char).collect(), typed }
    }

    pub fn typed(&self) -> &str {
        &self.typed
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn is_blank(&self) -> bool {
        !self.key.chars().any(char::is_alphanumeric)
    }

    /// About how much is said: a Latin word weighs as much as two Chinese characters.
    pub fn weight(&self) -> usize {
        let latin = self.key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        latin.count() * 2 + self.key.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count()
    }

    pub fn has(&self, table: &Table) -> bool {
        self.find(table).is_some()
    }

    pub fn is(&self, table: &Table) -> bool {
        table.words().any(|word| word == self.key)
    }

    pub fn starts(&self, table: &Table) -> bool {
        table.prefix_of(&self.key).is_some()
    }

    pub fn ends(&self, table: &Table) -> bool {
        table.suffix_of(&self.key).is_some()
    }

    /// The first word of the table in the text, and the longest that starts there.
    pub fn find(&self, table: &Table) -> Option<Range<usize>> {
        table.matches(&self.key).min_by_key(|found| (found.start, usize::MAX - found.end))
    }

    /// What follows an opening word of the table.
    pub fn after(&self, table: &Table) -> Option<Self> {
        table.prefix_of(&self.key).map(|word| self.tail(word.len()).trimmed())
    }

    /// What precedes a closing word of the table.
    pub fn before(&self, table: &Table) -> Option<Self> {
        table.suffix_of(&self.key).map(|word| self.head(self.key.len() - word.len()).trimmed())
    }

    /// What stands on either side of the table's first word.
    pub fn around(&self, table: &Table) -> Option<(Self, Self)> {
        let found = self.find(table)?;
        Some((self.head(found.start).trimmed(), self.tail(found.end).trimmed()))
    }

    /// Applies `step` for as long as it finds something to take off.
    pub fn peel(&self, step: impl Fn(&Self) -> Option<Self>) -> Self {
        let steps = std::iter::successors(Some(self.trimmed()), step);
        steps.take(MAX_PEELS).last().unwrap_or_default()
    }

    /// The text with a space in place of every word of the tables.
    pub fn without(&self, tables: &[&Table]) -> Self {
        let mut found: Vec<_> = tables.iter().flat_map(|table| table.matches(&self.key)).collect();
        found.sort_by_key(|range| (range.start, usize::MAX - range.end));
        let mut kept = Vec::new();
        let mut position = 0;
        for range in found {
            if range.start >= position {
                kept.push(self.slice(position..range.start).trimmed());
                position = range.end;
            }
        }
        kept.push(self.tail(position).trimmed());
        let pieces: Vec<_> = kept.iter().filter(|k| !k.is_blank()).map(Self::typed).collect();
        Self::new(&pieces.join(" "))
    }

    pub fn head(&self, end: usize) -> Self {
        self.slice(0..end)
    }

    pub fn tail(&self, start: usize) -> Self {
        self.slice(start..self.key.len())
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let pairs = self.key.char_indices().zip(self.typed.chars());
        let typed: String =
            pairs.filter(|((at, _), _)| range.contains(at)).map(|(_, c)| c).collect();
        Self::new(&typed)
    }

    /// Without the punctuation at either end. A question mark means something, so it stays.
    pub fn trimmed(&self) -> Self {
        let is_mark = |c: char| c.is_whitespace() || ",、:;。!~〜…・•".contains(fold_char(c));
        let start = self.typed.trim_start_matches(is_mark);
        let start = start.strip_prefix("- ").unwrap_or(start);
        Self::new(start.trim_end_matches(|c| is_mark(c) || c == '.'))
    }

    /// Closes the gap that a cut has left, with a space unless Chinese or Japanese meet there.
    pub fn join(&self, next: &Self) -> Self {
        let is_ascii = |edge: Option<char>| edge.is_some_and(|c| c.is_ascii_alphanumeric());
        let is_spaced = is_ascii(self.key.chars().next_back()) || is_ascii(next.key.chars().next());
        Self::new(&format!("{}{}{}", self.typed, if is_spaced { " " } else { "" }, next.typed))
    }
}

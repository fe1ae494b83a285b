//! Groups: who is speaking, the words that switch one on, and who a record is from.

use serde::{Deserialize, Serialize};

use crate::domain::{
    record::{Record, journal::Change, tags::Tags},
    text::{fold, one_line},
};

/// Who said a thing and who paid are tags, so that lists, searches and totals all know them.
const SAID: &str = "🗣";
const PAID: &str = "💳";
const NAME_UNITS: usize = 30;

/// The sender of an event in a group. Stored as JSON in the inbox.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// A channel may not say who pressed a button.
    pub id: Option<String>,
    pub name: Option<String>,
    /// The event names the bot. The name has been taken out of its text.
    pub is_mention: bool,
}

impl Member {
    /// The end of the id stands in for a name that could not be had.
    pub fn shown_name(&self) -> Option<String> {
        let name = self.name.as_deref().map(|name| one_line(name, NAME_UNITS));
        let from_id = || self.id.as_ref()?.get(self.id.as_ref()?.len().saturating_sub(4)..);
        name.filter(|name| !name.is_empty()).or_else(|| from_id().map(|end| format!("…{end}")))
    }
}

/// Whether the words turn a group on or off, if they do either.
pub fn switch(words: &str) -> Option<bool> {
    match fold(words).trim_matches(|c: char| !c.is_alphanumeric()) {
        "啟用" | "啓用" | "启用" | "有効化" | "enable" => Some(true),
        "停用" | "無効化" | "disable" => Some(false),
        _ => None,
    }
}

pub fn people(record: &Record) -> impl Iterator<Item = &String> {
    record.tags.as_slice().iter().filter(|tag| tag.starts_with(SAID) || tag.starts_with(PAID))
}

pub fn set_payer(record: &mut Record, name: &str) {
    mark(record, PAID, &one_line(name.trim_start_matches('@'), NAME_UNITS));
}

/// A new record is the speaker's, who has also paid unless it says otherwise. A changed record
/// keeps its people.
pub fn sign(change: &mut Change, speaker: Option<&str>) {
    match (change, speaker) {
        (Change::Created(record) | Change::KeptAsNote(record), Some(speaker)) => {
            if record.kind.moves_money() {
                mark(record, PAID, speaker);
            }
            if !people(record).any(|tag| tag.strip_prefix(PAID) == Some(speaker)) {
                mark(record, SAID, speaker);
            }
        }
        (Change::Updated { before, after }, _) => {
            for sign in [PAID, SAID] {
                if let Some(name) = people(before).find_map(|tag| tag.strip_prefix(sign)) {
                    mark(after, sign, name);
                }
            }
        }
        _ => {}
    }
}

/// Leaves alone a record that has such a mark, or no room for another tag.
fn mark(record: &mut Record, sign: &str, name: &str) {
    let tag = format!("{sign}{name}");
    if !people(record).any(|tag| tag.starts_with(sign))
        && let Ok(tags) = Tags::parse(record.tags.as_slice().iter().chain([&tag]))
    {
        record.tags = tags;
    }
}

//! Groups: who is speaking, the words that switch one on, and who a record is from.

use serde::{Deserialize, Serialize};

use crate::domain::{
    ledger::people::Person,
    record::{Record, journal::Change},
    text::{fold, one_line},
};

/// The signs before who said a thing and who paid. Release 0.1.0 stored both as tags.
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

/// Who paid and who said it, each after their sign. Searches and totals take these for tags.
pub fn signatures(record: &Record) -> impl Iterator<Item = String> {
    let signed = [(PAID, &record.people.paid_by), (SAID, &record.people.said_by)];
    signed.into_iter().filter_map(|(sign, person)| Some(format!("{sign}{}", person.as_ref()?)))
}

pub fn payer_tag(payer: &Person) -> String {
    format!("{PAID}{payer}")
}

/// The tags in which release 0.1.0 stored the same.
pub fn old_signatures(record: &Record) -> impl Iterator<Item = &String> {
    record.tags.as_slice().iter().filter(|tag| tag.starts_with(SAID) || tag.starts_with(PAID))
}

pub fn payer(record: &Record) -> Option<Person> {
    let tagged = || old_signatures(record).find_map(|tag| Person::parse(tag.strip_prefix(PAID)?));
    record.people.paid_by.clone().or_else(tagged)
}

/// Everybody whom the record names.
pub fn members(record: &Record) -> impl Iterator<Item = Person> {
    let name = |tag: &String| Person::parse(tag.strip_prefix(PAID).or(tag.strip_prefix(SAID))?);
    record.people.all().cloned().chain(old_signatures(record).filter_map(name))
}

/// A new record is the speaker's, who has also paid unless it says otherwise.
pub fn sign(change: &mut Change, speaker: &Person) {
    let (Change::Created(record)
    | Change::KeptAsNote(record)
    | Change::Updated { after: record, .. }) = &mut *change
    else {
        return;
    };
    if (record.kind.moves_money() || record.kind.booked_as().is_some()) && payer(record).is_none() {
        record.people.paid_by = record.people.said_by.take().or(Some(speaker.clone()));
    }
    if let Change::Created(record) | Change::KeptAsNote(record) = change
        && record.people.paid_by.as_ref() != Some(speaker)
    {
        record.people.said_by = Some(speaker.clone());
    }
}

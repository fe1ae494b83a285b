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
    /// The channel's own handle, by which an answer quotes the message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote_handle: Option<String>,
    /// The others whom the message mentions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentioned: Vec<Mention>,
}

/// Somebody in a group whom the channel can call by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub id: String,
    pub name: String,
}

impl Member {
    /// The sender and those whom they mention.
    pub fn people(&self) -> Vec<Mention> {
        let sender = self.id.clone().zip(self.shown_name()).map(|(id, name)| Mention { id, name });
        sender.into_iter().chain(self.mentioned.iter().cloned()).collect()
    }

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

/// Those whom the plan names with an `@`, or else whoever filed it.
pub fn to_remind<'a>(plan: &Record, known: &'a [Mention]) -> Vec<&'a Mention> {
    let is_named = |it: &&Mention| plan.content.as_str().contains(&format!("@{}", it.name));
    let has_filed = |it: &&Mention| {
        plan.people.said_by.is_some() && Person::parse(&it.name) == plan.people.said_by
    };
    let named = Vec::from_iter(known.iter().filter(is_named));
    if named.is_empty() { known.iter().filter(has_filed).collect() } else { named }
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

//! What a button asks for. Typing the button's words does the same, since quick replies vanish
//! and LINE's desktop app has none.

use chrono::NaiveDateTime;
use chrono_tz::Tz;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::domain::{
    event::EventId,
    language::Language,
    outgoing::{Button, ButtonAction},
    text::fold,
    wording::say,
    zones,
};

const ZONE_WORDS: [&str; 5] = ["時區", "时区", "タイムゾーン", "timezone", "time zone"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Acts on the turn of this event or, when typed, on the last turn.
    OnTurn(TurnAction, Option<EventId>),
    /// Answers the reminder of this event without naming one of its records.
    OnWholeReminder(ReminderAction, EventId),
    /// `None` if the name that was given is no zone.
    SetZone(Option<Tz>),
}

/// A button names only a turn, never a record or a value, so stale data can do nothing new.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnAction {
    /// Keep the message as a note.
    Keep,
    Undo,
    /// List what a total added up.
    Itemize,
    /// Take the other reading of "tomorrow".
    OtherDay,
    /// Answer "which one?" with this position, from 1.
    Pick(usize),
    /// Move what was filed to a time that the user picks.
    Reschedule,
    /// Do what the turn held back for a tap, or drop it.
    Approve(bool),
    /// Answer a reminder about its record at this position, from 1.
    Reminder(ReminderAction, usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ReminderAction {
    Done,
    InAnHour,
    Tomorrow,
    /// Again at a time that the user picks or types.
    At,
}

impl TurnAction {
    pub fn button(self, event: &EventId, label: String) -> Button {
        Button { label, action: ButtonAction::Press(self.data(event)) }
    }

    pub fn picker(self, event: &EventId, label: String, initial: NaiveDateTime) -> Button {
        Button { label, action: ButtonAction::PickTime { data: self.data(event), initial } }
    }

    fn data(self, event: &EventId) -> String {
        let name = match self {
            Self::Keep => "keep".to_owned(),
            Self::Undo => "undo".to_owned(),
            Self::Itemize => "itemize".to_owned(),
            Self::OtherDay => "other_day".to_owned(),
            Self::Pick(position) => position.to_string(),
            Self::Reschedule => "reschedule".to_owned(),
            Self::Approve(true) => "run".to_owned(),
            Self::Approve(false) => "cancel".to_owned(),
            Self::Reminder(action, position) => format!("{}.{position}", <&str>::from(action)),
        };
        format!("{name}:{event}")
    }
}

impl Command {
    pub fn from_button(data: &str) -> Option<Self> {
        let (name, event) = data.split_once(':').filter(|_| !data.contains('\0'))?;
        let action = match name {
            "keep" => TurnAction::Keep,
            "undo" => TurnAction::Undo,
            "itemize" => TurnAction::Itemize,
            "other_day" => TurnAction::OtherDay,
            "reschedule" => TurnAction::Reschedule,
            "run" => TurnAction::Approve(true),
            "cancel" => TurnAction::Approve(false),
            other => match other.split_once('.') {
                Some((action, position)) => {
                    TurnAction::Reminder(action.parse().ok()?, position.parse().ok()?)
                }
                None => TurnAction::Pick(other.parse().ok()?),
            },
        };
        Some(Self::OnTurn(action, Some(EventId::new(event))))
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let text = fold(text.trim());
        if is_label(&text, "button.keep") {
            return Some(Self::OnTurn(TurnAction::Keep, None));
        }
        let rest = ZONE_WORDS.iter().find_map(|word| text.strip_prefix(word))?;
        let name = rest.trim_start_matches([' ', ':']);
        let zone = zones::find(name);
        // "Timezone bug in the billing job" is a note, not a misspelt command.
        let is_one_name =
            name.len() < rest.len() && !name.contains(' ') && name.chars().count() <= 30;
        (zone.is_some() || is_one_name).then_some(Self::SetZone(zone))
    }
}

/// Whether `text` is what stands under `key` in any language.
pub fn is_label(text: &str, key: &str) -> bool {
    Language::VARIANTS.iter().any(|language| fold(&say!(language, key)) == fold(text))
}

pub fn keep_button(event: &EventId, language: Language) -> Button {
    TurnAction::Keep.button(event, say!(language, "button.keep"))
}

/// Each is in the language of its place, so a tap also tells us which language to answer in.
pub fn zone_buttons() -> Vec<Button> {
    [("台北", "時區 臺北"), ("東京", "タイムゾーン 東京")]
        .map(|(label, words)| Button {
            label: label.to_owned(),
            action: ButtonAction::Say(words.to_owned()),
        })
        .into()
}

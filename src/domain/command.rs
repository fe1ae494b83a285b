//! What a button asks for. Typing the button's words does the same, since quick replies vanish
//! and LINE's desktop app has none.

use chrono_tz::Tz;
use strum::VariantArray;

use crate::domain::{
    event::EventId,
    language::Language,
    outgoing::{Button, ButtonAction},
    text::fold,
    wording::say,
    zones,
};

const KEEP_DATA: &str = "keep:";
const ZONE_WORDS: [&str; 5] = ["時區", "时区", "タイムゾーン", "timezone", "time zone"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Keep a message as a note: the one of this event, or else the last one.
    Keep(Option<EventId>),
    /// `None` if the name that was given is no zone.
    SetZone(Option<Tz>),
}

impl Command {
    pub fn from_button(data: &str) -> Option<Self> {
        data.strip_prefix(KEEP_DATA).map(|event| Self::Keep(Some(EventId::new(event))))
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let text = fold(text.trim());
        if Language::VARIANTS.iter().any(|language| fold(&say!(language, "button.keep")) == text) {
            return Some(Self::Keep(None));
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

pub fn keep_button(event: &EventId, language: Language) -> Button {
    Button {
        label: say!(language, "button.keep"),
        action: ButtonAction::Press(format!("{KEEP_DATA}{event}")),
    }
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

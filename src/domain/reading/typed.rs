//! Messages that are a command and nothing else. Typing a button's word does what the button does,
//! since quick replies vanish and LINE's desktop app has none.

use chrono_tz::Tz;
use strum::VariantArray;

use crate::domain::{
    chat::{command::Decision, wording::say},
    formats::feed::FeedRequest,
    text::{fold, language::Language},
    time::zones,
};

const ZONE_WORDS: [&str; 5] = ["時區", "时区", "タイムゾーン", "timezone", "time zone"];
/// No command is longer.
const MAX_CHARACTERS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Keep,
    Itemize,
    Reschedule,
    Decide(Decision),
    /// `None` if the name that was given is no zone.
    SetZone(Option<Tz>),
    CalendarLink(FeedRequest),
    /// A web address, which is kept as a note.
    Link,
}

const LABELS: [(&str, Typed); 5] = [
    ("button.keep", Typed::Keep),
    ("button.itemize", Typed::Itemize),
    ("button.reschedule", Typed::Reschedule),
    ("extras.run", Typed::Decide(Decision::Run)),
    ("extras.cancel", Typed::Decide(Decision::Cancel)),
];

impl Typed {
    pub fn read(text: &str) -> Option<Self> {
        if is_bare_link(text) {
            return Some(Self::Link);
        }
        if text.chars().nth(MAX_CHARACTERS).is_some() {
            return None;
        }
        let text = fold(text);
        let is_label = |key: &str| {
            Language::VARIANTS.iter().any(|language| fold(&say!(language, key)) == text)
        };
        (LABELS.into_iter().find(|(key, _)| is_label(key)).map(|(_, typed)| typed))
            .or_else(|| zone_command(&text))
            .or_else(|| FeedRequest::from_text(&text).map(Self::CalendarLink))
    }
}

fn zone_command(text: &str) -> Option<Typed> {
    let rest = ZONE_WORDS.iter().find_map(|word| text.strip_prefix(word))?;
    let name = rest.trim_start_matches([' ', ':']);
    let zone = zones::find(name);
    // "Timezone bug in the billing job" is a note, not a misspelt command.
    let is_one_name = name.len() < rest.len() && !name.contains(' ') && name.chars().count() <= 30;
    (zone.is_some() || is_one_name).then_some(Typed::SetZone(zone))
}

fn is_bare_link(text: &str) -> bool {
    // Chinese and Japanese need no space before the words that follow a link.
    text.bytes().all(|byte| byte.is_ascii_graphic())
        && url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

//! Messages that are a command and nothing else. Typing a button's word does what the button does,
//! since quick replies vanish and LINE's desktop app has none.

use chrono_tz::Tz;
use strum::VariantArray;

use super::grammar::{Form, Slot, Words};
use crate::domain::{
    chat::{command::Decision, wording::say},
    formats::feed::FeedRequest,
    text::{fold, language::Language},
};

/// No command is longer.
const MAX_LETTERS: usize = 100;
const MAX_ZONE_LETTERS: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Keep,
    Itemize,
    More,
    /// The answer to "this one or all?", by its position.
    Scope(usize),
    Reschedule,
    /// "Yes", to a question about one record.
    Confirm,
    NotSpending,
    Spending,
    ChangeCategory,
    FixEarlier,
    Import {
        with_matches: bool,
    },
    Decide(Decision),
    /// `None` if the name that was given is no zone.
    SetZone(Option<Tz>),
    CalendarLink(FeedRequest),
    /// A web address, which is kept as a note.
    Link,
}

const LABELS: [(&str, Typed); 11] = [
    ("import.button", Typed::Import { with_matches: false }),
    ("import.button_all", Typed::Import { with_matches: true }),
    ("button.keep", Typed::Keep),
    ("button.itemize", Typed::Itemize),
    ("button.reschedule", Typed::Reschedule),
    ("button.not_spending", Typed::NotSpending),
    ("button.spending", Typed::Spending),
    ("button.change_category", Typed::ChangeCategory),
    ("button.fix_earlier", Typed::FixEarlier),
    ("extras.run", Typed::Decide(Decision::Run)),
    ("extras.cancel", Typed::Decide(Decision::Cancel)),
];

impl Typed {
    pub(super) fn read(words: &Words) -> Option<Self> {
        if is_bare_link(&words.typed()) {
            return Some(Self::Link);
        }
        if words.len() > MAX_LETTERS {
            return None;
        }
        let text = fold(&words.typed());
        let is_label = |key: &str| {
            Language::VARIANTS.iter().any(|language| fold(&say!(language, key)) == text)
        };
        (LABELS.into_iter().find(|(key, _)| is_label(key)).map(|(_, typed)| typed))
            .or_else(|| words.is(Form::More).then_some(Self::More))
            .or_else(|| words.read_as(Form::Scope)?.value.parse().ok().map(Self::Scope))
            .or_else(|| words.is(Form::Yes).then_some(Self::Confirm))
            .or_else(|| zone_command(words))
            .or_else(|| words.read_as(Form::Feed)?.value.parse().ok().map(Self::CalendarLink))
    }
}

fn zone_command(words: &Words) -> Option<Typed> {
    let found = words.read_as(Form::ZoneCommand)?;
    let zone = found.get(Slot::Zone).and_then(|name| name.as_zone());
    // "Timezone bug in the billing job" is a note, not a misspelt command.
    let is_one_name = |name: Words| !name.keys().contains(&' ') && name.len() <= MAX_ZONE_LETTERS;
    (zone.is_some() || found.get(Slot::Text).is_some_and(is_one_name))
        .then_some(Typed::SetZone(zone))
}

fn is_bare_link(text: &str) -> bool {
    // Chinese and Japanese need no space before the words that follow a link.
    text.bytes().all(|byte| byte.is_ascii_graphic())
        && url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

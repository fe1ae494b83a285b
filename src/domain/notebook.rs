//! The unit of privacy, and how its people like to be spoken to.

use chrono_tz::Tz;

use crate::domain::{
    chat::event::Chat, ledger::money::Currency, series::reminder::Brief, text::language::Language,
    time::zones,
};

/// Every record and turn belongs to one notebook, and no store call can be made without one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NotebookId(String);

impl NotebookId {
    pub fn owner() -> Self {
        Self::new("owner")
    }

    pub fn of_group(chat: &Chat) -> Self {
        Self(format!("group:{}", chat.key()))
    }

    pub fn group(&self) -> Option<Chat> {
        Chat::from_key(self.0.strip_prefix("group:")?)
    }

    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Choices made in the settings, or later in the chat.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Preferences {
    pub zone: Option<Tz>,
    pub language: Option<Language>,
    pub currency: Option<Currency>,
    pub brief: Option<Brief>,
}

/// What applies to a notebook that has made no choice of its own.
#[derive(Debug, Clone, Copy)]
pub struct LocaleDefaults {
    pub configured: Preferences,
    pub system_zone: Tz,
}

/// Preferences with every gap filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Locale {
    pub zone: Tz,
    pub language: Language,
    pub currency: Currency,
}

impl LocaleDefaults {
    /// The locale in which to answer `text`, when the last answer was in `last_language`.
    pub fn resolve(
        &self,
        chosen: Preferences,
        text: &str,
        last_language: Option<Language>,
    ) -> Locale {
        let zone = chosen.zone.or(self.configured.zone).unwrap_or(self.system_zone);
        let language = (chosen.language.or(self.configured.language))
            .unwrap_or_else(|| Language::detect(text, last_language, zones::language_of(zone)));
        let currency = (chosen.currency.or(self.configured.currency))
            .or_else(|| zones::currency_of(zone))
            .unwrap_or(match language {
                Language::Chinese => Currency::TWD,
                Language::Japanese => Currency::JPY,
                Language::English => Currency::USD,
            });
        Locale { zone, language, currency }
    }

    /// Whether anybody has said which zone applies. A container's own zone is merely UTC.
    pub fn knows_zone(&self, chosen: Preferences) -> bool {
        chosen.zone.or(self.configured.zone).is_some()
    }
}

//! What older models and gateways refuse, and can do without.

use crate::adapters::llm::api_error::ApiError;

const CURRENT_VERSION: &str = "2026-10-21";
const PREVIOUS_VERSION: &str = "2023-06-01";
const VERSION_NAMES: &[&str] = &[
    "anthropic-version",
    "anthropic_version",
    "anthropic version",
    "api version",
    CURRENT_VERSION,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub version: &'static str,
    pub sends_effort: bool,
    pub caching: Caching,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caching {
    /// The marker on the system prompt serves the next turn, and the top-level one the next round.
    Everything,
    SystemOnly,
    Off,
}

impl Dialect {
    pub const NEWEST: Self =
        Self { version: CURRENT_VERSION, sends_effort: true, caching: Caching::Everything };

    /// The parameter that the error complains of, and the dialect that avoids the complaint.
    /// No step can be undone, so adapting always comes to an end.
    pub fn adapted_to(self, error: &ApiError) -> Option<(&'static str, Self)> {
        if self.sends_effort && error.complains_of(&["output_config", "effort"]) {
            return Some(("output_config", Self { sends_effort: false, ..self }));
        }
        if self.caching != Caching::Off && error.complains_of(&["cache_control"]) {
            let had_both = self.caching == Caching::Everything;
            let caching = if had_both { Caching::SystemOnly } else { Caching::Off };
            return Some(("cache_control", Self { caching, ..self }));
        }
        (self.version == CURRENT_VERSION && error.complains_of(VERSION_NAMES))
            .then_some(("anthropic-version", Self { version: PREVIOUS_VERSION, ..self }))
    }
}

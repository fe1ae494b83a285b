//! The secret in a calendar link, and what can be asked about one.

use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};
use strum::EnumString;

use crate::domain::{
    record::{ID_ALPHABET, base32},
    text::fixed_pattern as pattern,
};

const TOKEN_LENGTH: usize = 32;

/// 160 random bits. It has no `Debug` or `Display`, so that it cannot slip into a log.
pub struct FeedToken(String);

impl FeedToken {
    pub fn random() -> Self {
        Self(base32(&rand::random::<[u8; TOKEN_LENGTH]>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_token =
            text.len() == TOKEN_LENGTH && text.bytes().all(|byte| ID_ALPHABET.contains(&byte));
        is_token.then(|| Self(text.to_owned()))
    }

    /// Compares digests, so that the time taken tells nothing about the secret.
    pub fn matches(&self, other: &Self) -> bool {
        Sha256::digest(&self.0) == Sha256::digest(&other.0)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    pub fn path(&self) -> String {
        format!("/calendar/{}.ics", self.0)
    }
}

/// The text with the secret taken out of any calendar link in it.
pub fn without_tokens(text: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern("/calendar/[0-9a-z]{32}"));
    LINK.replace_all(text, "/calendar/…").into_owned()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum FeedRequest {
    /// Turns the feed on if it is off.
    Show,
    Renew,
    Revoke,
}

//! The code by which the owner proves who they are.

use std::fmt;

use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};

use crate::domain::{
    record::{ID_ALPHABET, base32},
    text::fold,
};

const LENGTH: usize = 8;

/// Forty random bits, shown as `7K3M-9QXD`.
#[derive(Clone, PartialEq, Eq)]
pub struct PairingCode(String);

impl PairingCode {
    pub fn random() -> Self {
        Self(base32(&rand::random::<[u8; LENGTH]>()))
    }

    /// Reads a message that is a code and nothing else, however a phone's keyboard spelt it.
    pub fn parse(text: &str) -> Option<Self> {
        let code: String = fold(text)
            .chars()
            .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '‐' | '–' | '—' | '−' | 'ー'))
            .map(|c| match c {
                'o' => '0',
                'i' | 'l' => '1',
                other => other,
            })
            .collect();
        let is_code = code.len() == LENGTH && code.bytes().all(|byte| ID_ALPHABET.contains(&byte));
        is_code.then_some(Self(code))
    }

    /// What is stored and compared in place of the code.
    pub fn digest(&self) -> String {
        BASE64_STANDARD.encode(Sha256::digest(&self.0))
    }
}

impl fmt::Display for PairingCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = self.0.to_ascii_uppercase();
        let (first, second) = code.split_at(LENGTH / 2);
        write!(formatter, "{first}-{second}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        let shown = |text| PairingCode::parse(text).map(|code| code.to_string());
        for typed in ["7K3M-90X1", " 7k3m 9oxl\n", "７Ｋ３Ｍー９０Ｘ１"] {
            assert_eq!(shown(typed).as_deref(), Some("7K3M-90X1"));
        }
        assert_eq!(shown("7K3M-90X"), None);
        assert_eq!(shown("提醒我繳電費好嗎"), None);
    }
}

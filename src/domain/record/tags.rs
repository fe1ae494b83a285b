//! The labels on a record.

use crate::domain::{
    record::RecordError,
    text::{fold, utf16_len, without_nul},
};

pub const MAX_TAGS: usize = 50;
pub const MAX_TAG_UNITS: usize = 1_000;

/// Trimmed, never blank, and distinct regardless of case and width.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tags(Vec<String>);

impl Tags {
    pub fn parse(raw: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, RecordError> {
        let mut tags: Vec<String> = Vec::new();
        for tag in raw {
            let tag = without_nul(tag.as_ref()).trim().to_owned();
            if utf16_len(&tag) > MAX_TAG_UNITS {
                return Err(RecordError::TagTooLong);
            }
            if !tag.is_empty() && !tags.iter().any(|known| fold(known) == fold(&tag)) {
                tags.push(tag);
            }
            if tags.len() > MAX_TAGS {
                return Err(RecordError::TooManyTags);
            }
        }
        Ok(Self(tags))
    }

    pub fn as_slice(&self) -> &[String] {
        &self.0
    }
}

//! Voice notes, photos and other files.

use std::{fmt, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

pub const MAX_FILE_BYTES: usize = 20 << 20;
/// What a workspace on Notion's free plan takes.
pub const FREE_NOTION_BYTES: usize = 5 << 20;
/// How long after its last photo a set is taken as it is: if photos are known to be lacking, and
/// if its size is unknown.
const WAIT_FOR_MISSING: TimeDelta = TimeDelta::seconds(8);
const WAIT_FOR_MORE: TimeDelta = TimeDelta::seconds(2);
/// No phone sends more at once, and the number comes from outside.
const LARGEST_SET: u32 = 100;

/// A file that the channel holds. Stored as JSON in the inbox.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    pub message_id: String,
    pub sent_as: SentAs,
    /// What the channel downloads it by. `None` if it lies on somebody else's server.
    pub handle: Option<String>,
    pub name: Option<String>,
    /// As the sender claims.
    pub size: Option<u64>,
    pub caption: String,
    pub set: Option<PlaceInSet>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentAs {
    Voice,
    Photo,
    Video,
    File,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceInSet {
    pub id: String,
    /// Rises through the set, and counts from 1 if there is a total.
    pub index: Option<u32>,
    pub total: Option<u32>,
}

/// What has arrived of a set so far, whether or not it has been answered.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arrivals {
    pub places: Vec<PlaceInSet>,
    pub last_at: DateTime<Utc>,
}

impl Arrivals {
    /// `None` if the set does not say how large it is.
    pub fn missing(&self) -> Option<Vec<u32>> {
        let total = self.places.iter().find_map(|place| place.index.and(place.total))?;
        let is_missing = |index: &u32| self.places.iter().all(|place| place.index != Some(*index));
        Some((1..=total.min(LARGEST_SET)).filter(is_missing).collect())
    }

    pub fn is_settled(&self, now: DateTime<Utc>) -> bool {
        let quiet = (now - self.last_at).abs();
        match self.missing() {
            Some(missing) => missing.is_empty() || quiet >= WAIT_FOR_MISSING,
            None => quiet >= WAIT_FOR_MORE,
        }
    }
}

/// The files of one turn.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    /// In the set's own order.
    pub media: Vec<Media>,
    /// The numbers of the photos that never came.
    pub missing: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct File {
    pub format: Format,
    pub bytes: Arc<[u8]>,
}

impl File {
    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes of {}", self.bytes.len(), self.format.media_type())
    }
}

/// A file name's extension, in lower case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Format(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Picture,
    Pdf,
    Sound,
}

/// What the engines take.
const READABLE: [(&str, &str, Sense); 10] = [
    ("jpg", "image/jpeg", Sense::Picture),
    ("png", "image/png", Sense::Picture),
    ("gif", "image/gif", Sense::Picture),
    ("webp", "image/webp", Sense::Picture),
    ("pdf", "application/pdf", Sense::Pdf),
    ("m4a", "audio/mp4", Sense::Sound),
    ("mp3", "audio/mpeg", Sense::Sound),
    ("ogg", "audio/ogg", Sense::Sound),
    ("wav", "audio/wav", Sense::Sound),
    ("flac", "audio/flac", Sense::Sound),
];

impl Format {
    /// Anything but a short plain word is `bin`, so that a format is safe in a path or a header.
    pub fn new(extension: &str) -> Self {
        let is_plain = (1..=8).contains(&extension.len())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        Self(match extension.to_ascii_lowercase().as_str() {
            _ if !is_plain => "bin".to_owned(),
            "jpeg" => "jpg".to_owned(),
            "oga" | "opus" => "ogg".to_owned(),
            other => other.to_owned(),
        })
    }

    /// A voice note's bytes look like a video's, so there the message decides.
    pub fn of(media: &Media, bytes: &[u8]) -> Self {
        let seen = infer::get(bytes).map(|kind| Self::new(kind.extension()));
        let named = || Some(Self::new(media.name.as_ref()?.rsplit_once('.')?.1));
        let usual = Self::new(match media.sent_as {
            SentAs::Voice => "m4a",
            SentAs::Photo => "jpg",
            SentAs::Video => "mp4",
            SentAs::File => "bin",
        });
        seen.clone()
            .filter(|seen| seen.sense().is_some())
            .or_else(named)
            .unwrap_or_else(|| seen.filter(|_| media.sent_as == SentAs::File).unwrap_or(usual))
    }

    pub fn extension(&self) -> &str {
        &self.0
    }

    pub fn media_type(&self) -> &'static str {
        let other =
            || mime_guess::from_ext(&self.0).first_raw().unwrap_or("application/octet-stream");
        self.readable().map_or_else(other, |(media_type, _)| media_type)
    }

    pub fn holds_records(&self) -> bool {
        matches!(self.0.as_str(), "csv" | "tsv" | "ics" | "jsonl" | "json")
    }

    /// `None` for what no engine reads.
    pub fn sense(&self) -> Option<Sense> {
        self.readable().map(|(_, sense)| sense)
    }

    fn readable(&self) -> Option<(&'static str, Sense)> {
        let found = READABLE.iter().find(|(extension, ..)| *extension == self.0);
        found.map(|(_, media_type, sense)| (*media_type, *sense))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_decide_the_format_unless_they_mislead() {
        let mp4 = b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom";
        for (sent_as, name, bytes, expected) in [
            (SentAs::Voice, None, &mp4[..], "m4a"),
            (SentAs::File, Some("memo.M4A"), mp4, "m4a"),
            (SentAs::Video, None, mp4, "mp4"),
            (SentAs::Photo, None, b"\x89PNG\r\n\x1a\n", "png"),
            (SentAs::File, Some("scan.txt"), b"%PDF-1.7", "pdf"),
            (SentAs::File, Some("a./../b"), b"?", "bin"),
        ] {
            let (message_id, caption, name) =
                (String::new(), String::new(), name.map(str::to_owned));
            let media =
                Media { message_id, sent_as, handle: None, name, size: None, caption, set: None };
            assert_eq!(Format::of(&media, bytes).extension(), expected);
        }
    }
}

//! Messages that are files. Each is downloaded, and then heard, or kept and shown to a model.

mod download;
mod kept;

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout};

pub use self::kept::Kept;
use super::{process_incoming_message::IncomingMessage, turn::Turn};
use crate::{
    domain::{
        journal::Change,
        language::Language,
        media::{FREE_NOTION_BYTES, File, Media, Sense},
        outgoing::Outgoing,
        record::RecordId,
        text::{one_line, without_nul},
        traditional,
        wording::say,
    },
    ports::{
        StoreError, originals::OriginalsPort, transcription::TranscriptionPort, wake::MirrorPort,
    },
};

/// In base 64, this is just inside the smallest limit that a provider has on a request.
const MOST_SHOWN_BYTES: usize = 14 << 20;
const DOWNLOAD_TIME: Duration = Duration::from_secs(25);
const TIME_FOR_EACH: Duration = Duration::from_secs(5);
const TRANSCRIPT_UNITS: usize = 1_000;

pub struct Files {
    pub originals: Arc<dyn OriginalsPort>,
    /// `None` when no engine can hear.
    pub transcriber: Option<Arc<dyn TranscriptionPort>>,
    pub hearing_time: Duration,
    /// `None` without Notion.
    pub mirror: Option<Arc<dyn MirrorPort>>,
}

pub enum Taken {
    /// To be handled as if it had been typed.
    Speech(String),
    Kept(Kept),
}

impl Files {
    pub(super) async fn take_in(
        &self,
        turn: &Turn,
        message: &IncomingMessage,
    ) -> Result<Taken, StoreError> {
        message.slow.notify_one();
        let (language, all) = (turn.calendar.locale.language, &message.files.media);
        let deadline = Instant::now() + DOWNLOAD_TIME + TIME_FOR_EACH * all.len() as u32;
        let (mut kept, mut shown_bytes) = (Kept::default(), 0);
        for (position, media) in (1..).zip(all) {
            let label = label(media, Some(position).filter(|_| all.len() > 1), language);
            let mut remark = |key: &str| kept.remarks.push(say!(language, key, file = label));
            let file = match download::fetch(message.channel.as_deref(), media, deadline).await {
                Ok(file) => file,
                Err(key) => {
                    remark(key);
                    continue;
                }
            };
            let unread = match file.format.sense() {
                Some(Sense::Sound) if all.len() == 1 => match self.hear(&file, language).await {
                    Ok(words) => return Ok(Taken::Speech(format!("{} {words}", turn.text))),
                    Err(key) => Some(key),
                },
                Some(Sense::Sound) | None => Some("media.unreadable"),
                Some(_) if shown_bytes + file.bytes.len() > MOST_SHOWN_BYTES => {
                    Some("media.too_large_to_read")
                }
                Some(_) => None,
            };
            if !self
                .originals
                .keep(&turn.notebook, &turn.origin.event_id, &media.message_id, &file)
                .await?
            {
                remark("media.no_room");
                continue;
            }
            if self.mirror.is_some() && !turn.is_in_group() && file.bytes.len() > FREE_NOTION_BYTES
            {
                remark("media.large_for_notion");
            }
            match unread {
                Some(key) => remark(key),
                None => {
                    shown_bytes += file.bytes.len();
                    kept.to_show.push(file);
                }
            }
            kept.labels.push(label);
        }
        let missing: Vec<String> = message.files.missing.iter().map(u32::to_string).collect();
        if !missing.is_empty() {
            kept.remarks.push(say!(language, "media.missing", numbers = missing.join(", ")));
        }
        Ok(Taken::Kept(kept))
    }

    /// The error is a key in `languages/`.
    async fn hear(&self, sound: &File, language: Language) -> Result<String, &'static str> {
        let transcriber = self.transcriber.as_ref().ok_or("media.cannot_hear")?;
        let heard = timeout(self.hearing_time, transcriber.transcribe(sound, language)).await;
        let words = heard.unwrap_or_else(|late| Err(late.into())).map_err(|error| {
            tracing::error!(%error, "cannot transcribe a voice note");
            "media.hearing_failed"
        })?;
        match without_nul(words.trim()) {
            words if !words.contains(char::is_alphanumeric) => Err("media.no_words"),
            words if language == Language::Chinese => Ok(traditional::from_simplified(&words)),
            words => Ok(words),
        }
    }

    /// Gives what was kept to the records that the turn has made or changed.
    pub(super) async fn attach(&self, turn: &Turn) -> Result<(), StoreError> {
        let id = |change: &Change| change.records().1.map(|record| record.id.clone());
        let mut records: Vec<RecordId> = turn.changes().iter().filter_map(id).collect();
        records.dedup();
        self.originals.attach(&turn.notebook, &turn.origin.event_id, &records).await?;
        self.mirror.iter().for_each(|mirror| mirror.wake());
        Ok(())
    }
}

/// The user can tell from it whether they were heard right.
pub(super) fn under_transcript(turn: &Turn, answer: Outgoing) -> Outgoing {
    let mut reply = Outgoing::text(format!("🎙️ {}", one_line(&turn.text, TRANSCRIPT_UNITS)));
    reply.append(answer);
    reply
}

/// `position` is for one of several.
fn label(media: &Media, position: Option<u32>, language: Language) -> String {
    use crate::domain::media::SentAs::*;
    let kind = say!(
        language,
        match media.sent_as {
            Voice => "media.voice",
            Photo => "media.photo",
            Video => "media.video",
            File => "media.file",
        }
    );
    let own = media.set.as_ref().and_then(|place| place.total.and(place.index));
    match (&media.name, own.or(position)) {
        (Some(name), _) => format!("{kind} {}", one_line(name, 100)),
        (None, Some(number)) => format!("{kind} {number}"),
        (None, None) => kind,
    }
}

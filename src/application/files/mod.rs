//! Messages that are files. Each is downloaded, and then heard, or kept and shown to a model.

mod download;
mod shrink;

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout},
};

use super::{
    message::IncomingMessage,
    present::{FileTrouble, Remark, file_label},
};
use crate::{
    domain::{
        chat::media::{FREE_NOTION_BYTES, File, MAX_FILE_BYTES, Sense},
        record::{RecordId, journal::Change},
        text::{language::Language, traditional, without_nul},
    },
    ports::{
        StoreError, originals::OriginalsPort, transcription::TranscriptionPort, wake::MirrorPort,
    },
};

/// In base 64, this is just inside the smallest limit that a provider has on a request.
const MOST_SHOWN_BYTES: usize = 14 << 20;
/// The bytes of files that all turns may hold together: one being fetched, beside those to be shown.
/// Each is copied a few times on its way to the store or a model.
const MEMORY_BUDGET: usize = MAX_FILE_BYTES + MOST_SHOWN_BYTES;
static ROOM: Semaphore = Semaphore::const_new(MEMORY_BUDGET);
const DOWNLOAD_TIME: Duration = Duration::from_secs(25);
const TIME_FOR_EACH: Duration = Duration::from_secs(5);

pub struct Files {
    pub originals: Arc<dyn OriginalsPort>,
    /// `None` when no engine can hear.
    pub transcriber: Option<Arc<dyn TranscriptionPort>>,
    pub hearing_time: Duration,
    /// `None` without Notion.
    pub mirror: Option<Arc<dyn MirrorPort>>,
}

pub enum Attachments {
    None,
    /// What a voice note said, to be handled as if it had been typed.
    Speech(String),
    Kept(Kept),
}

/// Files that are safely stored, and have yet to become records.
#[derive(Default)]
pub struct Kept {
    /// What each is called.
    pub labels: Vec<String>,
    /// Those that a model can read.
    pub to_show: Vec<File>,
    /// It is one table or calendar, in the owner's own chat.
    pub may_be_imported: bool,
    /// What could not be done.
    pub remarks: Vec<Remark>,
    /// Its share of the memory budget, until the turn is over.
    _room: Option<SemaphorePermit<'static>>,
}

impl Files {
    /// `language` is the one that the sender most likely speaks.
    pub(super) async fn take_in(
        &self,
        message: &IncomingMessage,
        language: Language,
    ) -> Result<Attachments, StoreError> {
        let (all, event) = (&message.files.media, &message.origin.event_id);
        if all.is_empty() {
            return Ok(Attachments::None);
        }
        message.slow.notify_one();
        // Sizes are not known beforehand. Asking once for the most, no turn waits while it holds some.
        let most = if all.len() == 1 { MAX_FILE_BYTES } else { MEMORY_BUDGET };
        let mut room = ROOM.acquire_many(most as u32).await.ok();
        let deadline = Instant::now() + DOWNLOAD_TIME + TIME_FOR_EACH * all.len() as u32;
        let (mut kept, mut shown_bytes) = (Kept::default(), 0);
        for (position, media) in (1..).zip(all) {
            let label = file_label(media, Some(position).filter(|_| all.len() > 1), language);
            let mut remark =
                |trouble| kept.remarks.push(Remark::File { label: label.clone(), trouble });
            // The page has no channel to fetch from, and stores its file before the message.
            let fetched = match message.channel.is_none() {
                true => self
                    .originals
                    .of_event(&message.notebook, event)
                    .await?
                    .ok_or(FileTrouble::NotDownloaded),
                false => download::fetch(message.channel.as_deref(), media, deadline).await,
            };
            let file = match fetched {
                Ok(file) => file,
                Err(trouble) => {
                    remark(trouble);
                    continue;
                }
            };
            if all.len() == 1 {
                room = keep_part(room, file.bytes.len());
            }
            let is_table =
                file.format.holds_records() && all.len() == 1 && message.notebook.group().is_none();
            let original = file.clone();
            let shown = tokio::task::spawn_blocking(move || shrink::for_model(&original))
                .await
                .unwrap_or_else(|_| file.clone());
            let unread = match file.format.sense() {
                Some(Sense::Sound) if all.len() == 1 => match self.hear(&file, language).await {
                    Ok(words) => return Ok(Attachments::Speech(words)),
                    Err(trouble) => Some(trouble),
                },
                Some(Sense::Sound) | None => Some(FileTrouble::Unreadable),
                Some(_) if shown_bytes + shown.bytes.len() > MOST_SHOWN_BYTES => {
                    Some(FileTrouble::TooLargeToRead)
                }
                Some(_) => None,
            };
            if !self.originals.keep(&message.notebook, event, &media.message_id, &file).await? {
                remark(FileTrouble::NoRoom);
                continue;
            }
            if self.mirror.is_some()
                && message.notebook.group().is_none()
                && !is_table
                && file.bytes.len() > FREE_NOTION_BYTES
            {
                remark(FileTrouble::LargeForNotion);
            }
            match unread {
                Some(_) if is_table => kept.may_be_imported = true,
                Some(trouble) => remark(trouble),
                None => {
                    shown_bytes += shown.bytes.len();
                    kept.to_show.push(shown);
                }
            }
            kept.labels.push(label);
        }
        if !message.files.missing.is_empty() {
            kept.remarks.push(Remark::MissingPhotos(message.files.missing.clone()));
        }
        Ok(Attachments::Kept(Kept { _room: keep_part(room, shown_bytes), ..kept }))
    }

    async fn hear(&self, sound: &File, language: Language) -> Result<String, FileTrouble> {
        let transcriber = self.transcriber.as_ref().ok_or(FileTrouble::CannotHear)?;
        let heard = timeout(self.hearing_time, transcriber.transcribe(sound, language)).await;
        let words = heard.unwrap_or_else(|late| Err(late.into())).map_err(|error| {
            tracing::error!(%error, "cannot transcribe a voice note");
            FileTrouble::HearingFailed
        })?;
        match without_nul(words.trim()) {
            words if !words.contains(char::is_alphanumeric) => Err(FileTrouble::NoWords),
            words if language == Language::Chinese => Ok(traditional::from_simplified(&words)),
            words => Ok(words),
        }
    }

    /// Gives what was kept to the records that the turn has made or changed.
    pub(super) async fn attach<'a>(
        &self,
        message: &IncomingMessage,
        changes: impl Iterator<Item = &'a Change>,
    ) -> Result<(), StoreError> {
        let id = |change: &Change| change.records().1.map(|record| record.id.clone());
        let mut records: Vec<RecordId> = changes.filter_map(id).collect();
        records.dedup();
        self.originals.attach(&message.notebook, &message.origin.event_id, &records).await?;
        self.mirror.iter().for_each(|mirror| mirror.wake());
        Ok(())
    }
}

/// Gives back all but the room for so many bytes, which are also held as base 64 until they are sent.
fn keep_part(
    room: Option<SemaphorePermit<'static>>,
    bytes: usize,
) -> Option<SemaphorePermit<'static>> {
    room.and_then(|mut room| room.split((2 * bytes).min(room.num_permits())))
}

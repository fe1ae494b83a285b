//! Gets a file from its channel, within a size and a time.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use crate::{
    application::present::FileTrouble,
    domain::chat::media::{File, Format, MAX_FILE_BYTES, Media},
    ports::channel::{ChannelPort, DownloadError},
};

const PAUSE: Duration = Duration::from_millis(500);
const MAX_FAILURES: u32 = 3;

pub async fn fetch(
    channel: Option<&dyn ChannelPort>,
    media: &Media,
    deadline: Instant,
) -> Result<File, FileTrouble> {
    if media.size.is_some_and(|size| size > MAX_FILE_BYTES as u64) {
        return Err(FileTrouble::TooLarge);
    }
    let (channel, handle) =
        channel.zip(media.handle.as_deref()).ok_or(FileTrouble::OnAnotherSite)?;
    let fetched = timeout_at(deadline, persist(channel, handle)).await;
    match fetched.unwrap_or_else(|late| Err(DownloadError::Failed(late.into()))) {
        Ok(bytes) => Ok(File { format: Format::of(media, &bytes), bytes: bytes.into() }),
        Err(DownloadError::TooLarge) => Err(FileTrouble::TooLarge),
        Err(error) => {
            tracing::warn!(%error, "cannot download a file");
            Err(FileTrouble::NotDownloaded)
        }
    }
}

async fn persist(channel: &dyn ChannelPort, handle: &str) -> Result<Vec<u8>, DownloadError> {
    let mut failures = 0;
    loop {
        match channel.download(handle).await {
            Err(DownloadError::NotReady) => {}
            Err(DownloadError::Failed(_)) if failures < MAX_FAILURES => failures += 1,
            outcome => return outcome,
        }
        sleep(PAUSE * 2_u32.pow(failures)).await;
    }
}

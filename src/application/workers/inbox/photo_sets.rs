//! Makes one turn of photos that were sent together, in whatever order they arrive.

use std::time::Duration;

use tokio::time::sleep;

use super::InboxWorker;
use crate::{
    domain::chat::{event::Body, media::Batch},
    ports::{StoreError, inbox::Job},
};

/// The rest may arrive at another instance, so the store is asked.
const LOOK_EVERY: Duration = Duration::from_millis(100);

impl InboxWorker {
    pub(super) async fn files_of(&self, job: &Job) -> Result<Batch, StoreError> {
        let set = match (&job.event.body, job.event.body.photo_set()) {
            (_, Some(set)) => set,
            (Body::Media(only), None) => {
                return Ok(Batch { media: vec![only.clone()], missing: Vec::new() });
            }
            _ => return Ok(Batch::default()),
        };
        while !self.inbox.arrivals(&job.event.chat, set).await?.is_settled(self.clock.now()) {
            sleep(LOOK_EVERY).await;
        }
        let mut media = self.inbox.take_set(job, set).await?;
        media.sort_by_key(|media| media.set.as_ref().and_then(|place| place.index));
        let missing =
            self.inbox.arrivals(&job.event.chat, set).await?.missing().unwrap_or_default();
        Ok(Batch { media, missing })
    }
}

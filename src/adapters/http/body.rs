//! Reads a webhook's body. Anyone can send one, since a signature is checked only at its end.

use std::{ops::Deref, time::Duration};

use actix_web::web;
use futures_util::StreamExt;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};

use super::refusal::Refusal;

const LIMIT: usize = 2 * 1024 * 1024;
/// A body that never ends must not hold its buffer for ever.
const PATIENCE: Duration = Duration::from_secs(10);
/// Every ordinary webhook is smaller, and so is never refused on account of others.
const SMALL: usize = 64 * 1024;
/// The bytes that all larger bodies may hold together.
static ROOM: Semaphore = Semaphore::const_new(8 * LIMIT);

#[derive(Default)]
pub struct Body {
    bytes: Vec<u8>,
    room: Option<SemaphorePermit<'static>>,
}

impl Deref for Body {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

pub async fn read_body(mut payload: web::Payload) -> Result<Body, Refusal> {
    let reading = async {
        let mut body = Body::default();
        while let Some(chunk) = payload.next().await {
            body.push(&chunk.map_err(|_| Refusal::Incomplete)?)?;
        }
        Ok(body)
    };
    timeout(PATIENCE, reading).await.map_err(|_| Refusal::Incomplete)?
}

impl Body {
    fn push(&mut self, chunk: &[u8]) -> Result<(), Refusal> {
        let length = self.bytes.len() + chunk.len();
        if length > LIMIT {
            return Err(Refusal::TooLarge);
        }
        if length > SMALL {
            let wanted = u32::try_from(chunk.len()).map_err(|_| Refusal::TooLarge)?;
            let more = ROOM.try_acquire_many(wanted).map_err(|_| Refusal::Busy)?;
            match &mut self.room {
                Some(room) => room.merge(more),
                None => self.room = Some(more),
            }
        }
        self.bytes.extend_from_slice(chunk);
        Ok(())
    }
}

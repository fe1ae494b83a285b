//! The owner's calendar: its link, and the document behind the link and the export.

use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use url::Url;

use crate::{
    domain::{
        formats::{
            feed::{FeedRequest, FeedToken},
            ics::{self, Purpose, Writer},
        },
        notebook::{LocaleDefaults, NotebookId},
    },
    ports::{
        StoreError,
        calendar::{CalendarPort, Document, FeedPort},
        clock::ClockPort,
        memory::{Cursor, MemoryPort},
    },
};

pub struct OwnerCalendar {
    pub store: Arc<dyn CalendarPort>,
    pub memory: Arc<dyn MemoryPort>,
    pub clock: Arc<dyn ClockPort>,
    pub locale: LocaleDefaults,
    pub public_url: Option<Url>,
    pub local_address: SocketAddr,
}

#[derive(Debug, Clone)]
pub struct Link {
    /// `None` once it has been revoked.
    pub url: Option<String>,
    pub is_renewed: bool,
    /// No public address is set, so it works only on the server itself.
    pub is_local: bool,
}

impl OwnerCalendar {
    /// Carries out the request, and returns the link that is in force afterwards.
    pub async fn link(&self, request: FeedRequest) -> Result<Link, StoreError> {
        let owner = NotebookId::owner();
        if request != FeedRequest::Show {
            self.store.end_feed(&owner).await?;
        }
        let token = match request {
            FeedRequest::Revoke => None,
            _ => Some(self.store.start_feed(&owner, &FeedToken::random()).await?),
        };
        Ok(Link {
            url: token.map(|token| format!("{}{}", self.base_url(), token.path())),
            is_renewed: request == FeedRequest::Renew,
            is_local: self.public_url.is_none(),
        })
    }

    pub async fn document(&self, purpose: Purpose) -> Result<Document, StoreError> {
        let owner = NotebookId::owner();
        let zone = self.locale.resolve(self.memory.preferences(&owner).await?, "", None).zone;
        let outline = self.store.outline(&owner).await?;
        let writer = Writer { zone, now: self.clock.now(), purpose };
        let opening = stream::once(async move { Ok(writer.opening(outline.first_series)) });
        let store = self.store.clone();
        let rest = stream::try_unfold(Some(Cursor::default()), move |cursor| {
            let store = store.clone();
            async move {
                let Some(cursor) = cursor else { return Ok::<_, StoreError>(None) };
                let (entries, next) = store.entries(&NotebookId::owner(), cursor).await?;
                Ok(Some(if entries.is_empty() {
                    (ics::CLOSING.to_owned(), None)
                } else {
                    (writer.events(&entries), Some(next))
                }))
            }
        });
        Ok(Document {
            edition: format!("{}-{}-{}", env!("CARGO_PKG_VERSION"), zone.name(), outline.changes),
            pieces: opening.chain(rest).boxed(),
        })
    }

    fn base_url(&self) -> String {
        if let Some(url) = &self.public_url {
            return url.as_str().trim_end_matches('/').to_owned();
        }
        let mut address = self.local_address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}")
    }
}

#[async_trait]
impl FeedPort for OwnerCalendar {
    async fn open(&self, token: &FeedToken) -> Result<Option<Document>, StoreError> {
        match self.store.feed_token(&NotebookId::owner()).await? {
            Some(live) if live.matches(token) => self.document(Purpose::Feed).await.map(Some),
            _ => Ok(None),
        }
    }
}

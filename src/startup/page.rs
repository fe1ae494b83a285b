//! Wires the page.

use std::sync::Arc;

use tokio::sync::OnceCell;

use super::{Secretary, checklist::Installation};
use crate::{
    adapters::{http::Page, line::LineChannel},
    application::{access::Gatekeeper, page::PageChat},
};

impl Secretary {
    pub fn page(&self, gatekeeper: &Arc<Gatekeeper>) -> Page {
        let chat = PageChat {
            inbox: gatekeeper.inbox.clone(),
            store: Arc::new(self.database.clone()),
            notebooks: self.notebooks.clone(),
            clock: self.clock.clone(),
            wakers: gatekeeper.wakers.clone(),
        };
        let installation = Installation {
            settings: self.settings.clone(),
            database: self.database.clone(),
            memory: self.memory.clone(),
            gatekeeper: gatekeeper.clone(),
            line: (self.settings.line.as_ref())
                .map(|line| LineChannel::new(self.client.clone(), line)),
            basic_id: OnceCell::new(),
        };
        Page::new(Arc::new(chat), Arc::new(installation), self.clock.clone())
    }
}

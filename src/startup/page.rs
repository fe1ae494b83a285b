//! Wires the page.

use std::{
    fs::File,
    sync::{Arc, atomic::AtomicBool},
};

use async_trait::async_trait;

use super::{Secretary, checklist::Installation};
use crate::{
    adapters::{http::Page, line::LineChannel, sql::Database},
    application::{
        access::Gatekeeper,
        export::{self, Form},
        operations::Notebooks,
        page::PageChat,
    },
    ports::{clock::ClockPort, page::DownloadsPort},
};

impl Secretary {
    pub fn page(&self, gatekeeper: &Arc<Gatekeeper>, refuses_signature: Arc<AtomicBool>) -> Page {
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
            notion: self.notion.clone(),
            refuses_signature,
            basic_id: Default::default(),
        };
        let downloads = Downloads {
            notebooks: self.notebooks.clone(),
            database: self.database.clone(),
            clock: self.clock.clone(),
        };
        Page::new(Arc::new(chat), Arc::new(installation), Arc::new(downloads), self.clock.clone())
    }
}

struct Downloads {
    notebooks: Notebooks,
    database: Database,
    clock: Arc<dyn ClockPort>,
}

#[async_trait]
impl DownloadsPort for Downloads {
    async fn export(&self) -> anyhow::Result<Vec<u8>> {
        let mut table = Vec::new();
        export::write(&self.notebooks, Form::Table, self.clock.now(), &mut table).await?;
        Ok(table)
    }

    async fn backup(&self) -> anyhow::Result<Option<File>> {
        self.database.nameless_backup().await
    }
}

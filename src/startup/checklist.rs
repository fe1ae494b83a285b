//! Tells the page what is set up.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use tokio::{sync::Mutex, time::timeout};

use crate::{
    adapters::{
        line::LineChannel,
        notion::NotionMemoryAdapter,
        sql::{Database, DatabaseLocation, NotionLedger},
    },
    application::{
        access::{Gatekeeper, issue_code},
        model::engine_notices,
    },
    domain::{
        chat::{event::ChannelName, pairing::PairingCode},
        notebook::NotebookId,
        sleep::outlook::{Arrangement, Outlook},
    },
    ports::{
        StoreError,
        memory::MemoryPort,
        page::{
            Check,
            CheckState::{self, Optional, Ready, Todo},
            Checklist, ChecklistPort,
        },
        wake::{MirrorPort, WakeLogPort},
    },
    settings::Settings,
};

pub struct Installation {
    pub settings: Settings,
    pub database: Database,
    pub memory: Arc<dyn MemoryPort>,
    pub gatekeeper: Arc<Gatekeeper>,
    pub line: Option<LineChannel>,
    pub notion: Option<Arc<NotionMemoryAdapter>>,
    /// The last signed webhook from LINE was refused.
    pub refuses_signature: Arc<AtomicBool>,
    /// As LINE last gave it.
    pub basic_id: Mutex<Option<String>>,
}

/// How long a row waits for its service. The others do not wait for it any longer.
const PATIENCE: Duration = Duration::from_secs(4);

/// A state, the name of its text, and the detail that the text shows.
type Finding = (CheckState, &'static str, String);

fn plainly(state: CheckState, finding: &'static str) -> Finding {
    (state, finding, String::new())
}

#[async_trait]
impl ChecklistPort for Installation {
    async fn checklist(&self) -> Result<Checklist, StoreError> {
        let (line, notion) = tokio::join!(self.line(), self.notion());
        let findings = [
            ("store", self.store()),
            ("zone", self.zone().await?),
            ("model", self.model().await?),
            ("line", line),
            ("pairing", self.pairing().await?),
            ("notion", notion?),
            ("waking", self.waking().await?),
        ];
        let checks = findings.map(|(subject, (state, finding, detail))| Check {
            subject,
            state,
            finding,
            detail,
        });
        let add_friend_link = self.basic_id.lock().await.as_ref().map(|id| {
            let id: String = url::form_urlencoded::byte_serialize(id.as_bytes()).collect();
            format!("https://line.me/R/ti/p/{id}")
        });
        Ok(Checklist { checks: checks.into(), add_friend_link })
    }

    async fn pairing_code(&self) -> Result<PairingCode, StoreError> {
        issue_code(&self.database, self.gatekeeper.clock.now()).await
    }
}

impl Installation {
    fn store(&self) -> Finding {
        let place = match &self.settings.database {
            DatabaseLocation::Sqlite(_) => "SQLite",
            DatabaseLocation::Postgres(_) => "PostgreSQL",
        };
        self.database.fault().map_or((Ready, "ok", place.to_owned()), |it| (Todo, "faulty", it))
    }

    async fn zone(&self) -> Result<Finding, StoreError> {
        let chosen = self.memory.preferences(&NotebookId::owner()).await?;
        let zone = self.settings.locale.resolve(chosen, "", None).zone.name().to_owned();
        let is_known = self.settings.locale.knows_zone(chosen);
        Ok(if is_known { (Ready, "ok", zone) } else { (Todo, "assumed", zone) })
    }

    /// Goes by the last turn that tried each engine, since a trial costs money.
    async fn model(&self) -> Result<Finding, StoreError> {
        let names = Vec::from_iter(self.settings.engines.iter().map(ToString::to_string));
        for name in &names {
            if engine_notices::is_failing(&self.database, name).await? {
                return Ok((Todo, "failing", name.clone()));
            }
        }
        Ok(if names.is_empty() {
            plainly(Optional, "off")
        } else {
            (Ready, "ok", names.join(", "))
        })
    }

    async fn line(&self) -> Finding {
        let Some(line) = &self.line else { return plainly(Optional, "off") };
        match timeout(PATIENCE, line.basic_id()).await {
            Ok(Ok(id)) => {
                *self.basic_id.lock().await = Some(id.clone());
                match self.refuses_signature.load(Ordering::Relaxed) {
                    true => plainly(Todo, "wrong_secret"),
                    false => (Ready, "ok", id),
                }
            }
            Ok(Err(error)) => (Todo, "failing", error.to_string()),
            Err(_) => plainly(Todo, "slow"),
        }
    }

    async fn pairing(&self) -> Result<Finding, StoreError> {
        let mut unpaired = Vec::new();
        for (channel, name) in [(ChannelName::Line, "LINE"), (ChannelName::Telegram, "Telegram")] {
            let is_on = self.gatekeeper.channels.contains_key(&channel);
            if is_on && self.gatekeeper.owner(channel).await?.is_none() {
                unpaired.push(name);
            }
        }
        Ok(match unpaired.is_empty() {
            false => (Todo, "open", unpaired.join(" / ")),
            true if self.gatekeeper.channels.is_empty() => plainly(Optional, "off"),
            true => plainly(Ready, "ok"),
        })
    }

    /// Has the sync try now, so that the row is not of its last attempt.
    async fn notion(&self) -> Result<Finding, StoreError> {
        let Some(notion) = &self.notion else { return Ok(plainly(Optional, "off")) };
        notion.pull_soon();
        let has_answered = timeout(PATIENCE, notion.pulled()).await.is_ok();
        let ledger = NotionLedger::new(self.database.clone());
        let parked = ledger.parked().await?.len();
        Ok(if ledger.failing_since().await?.is_some() {
            plainly(Todo, "failing")
        } else if ledger.last_layout().await?.is_none() {
            plainly(Todo, "connecting")
        } else if !has_answered {
            plainly(Todo, "slow")
        } else if parked > 0 {
            (Todo, "parked", parked.to_string())
        } else {
            (Ready, "ok", ledger.pending().await?.to_string())
        })
    }

    async fn waking(&self) -> Result<Finding, StoreError> {
        let now = self.gatekeeper.clock.now();
        Ok(match wake_outlook(&self.settings, &self.database, now).await? {
            Outlook::CallBooked(_) => plainly(Ready, "qstash"),
            Outlook::Beating => plainly(Ready, "heartbeat"),
            Outlook::NeverSleeps => plainly(Ready, "awake"),
            Outlook::QstashUntried => plainly(Todo, "untried"),
            Outlook::HeartbeatMissing | Outlook::StoppedWithoutWaker => plainly(Todo, "failing"),
            Outlook::KeptAwake => plainly(Todo, "none"),
        })
    }
}

pub async fn wake_outlook(
    settings: &Settings,
    store: &Database,
    now: DateTime<Utc>,
) -> Result<Outlook, StoreError> {
    let address = settings.qstash.as_ref().map_or("", |qstash| &qstash.tick_url);
    let log = WakeLogPort::read(store, address, now).await?;
    let arrangement = Arrangement {
        has_qstash: settings.qstash.is_some(),
        heartbeat: settings.sleep.heartbeat,
        exits_when_idle: settings.sleep.idle_exit.is_some(),
        // Cloud Run sets this.
        is_stopped_by_host: std::env::var_os("K_SERVICE").is_some(),
    };
    Ok(arrangement.outlook(log.next_call, log.last_heartbeat.map(|at| now - at)))
}

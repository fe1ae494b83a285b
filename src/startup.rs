//! Wires adapters to ports.

mod checklist;
mod extras;
mod page;
mod registration;

pub use checklist::wake_outlook;

use std::{sync::Arc, time::Duration};

use chrono::TimeDelta;
use secrecy::SecretString;
use strum::IntoEnumIterator;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    adapters::{
        clock::SystemClock,
        line::LineChannel,
        llm,
        notion::NotionMemoryAdapter,
        qstash::QStash,
        sql::{Database, SqlMemory, Topic},
        subscriptions::Subscriptions,
        telegram::Telegram,
        web_client,
    },
    application::{
        access::Gatekeeper,
        calendar::OwnerCalendar,
        files::Files,
        model::Model,
        operations::Notebooks,
        process_incoming_message::ProcessIncomingMessageUseCase,
        wakers::Wakers,
        workers::{
            idle_exit::IdleExit, inbox::InboxWorker, notion_notices::NotionNotices,
            outbox_sender::OutboxSender, push_budget::PushBudget, reminders::Scheduler,
        },
    },
    domain::{
        chat::event::ChannelName,
        notebook::{Locale, NotebookId},
    },
    ports::{StoreError, channel::Channels, clock::ClockPort, memory::MemoryPort, news::Which},
    settings::{Extra, Settings},
};

/// How long a command waits for Notion before it leaves the rest to the next run.
const NOTION_FLUSH_LIMIT: Duration = Duration::from_secs(10);

/// What the server and every command share. Opening it makes no call but to the database.
pub struct Secretary {
    pub settings: Settings,
    pub database: Database,
    pub clock: Arc<dyn ClockPort>,
    pub memory: Arc<dyn MemoryPort>,
    pub notion: Option<Arc<NotionMemoryAdapter>>,
    pub telegram: Option<Arc<Telegram>>,
    pub notebooks: Notebooks,
    pub use_case: Arc<ProcessIncomingMessageUseCase>,
    client: reqwest::Client,
}

/// What only the server needs.
pub struct Workers {
    pub gatekeeper: Arc<Gatekeeper>,
    pub inbox_worker: Arc<InboxWorker>,
    pub outbox_sender: Arc<OutboxSender>,
    pub scheduler: Arc<Scheduler>,
    pub idle_exit: Arc<IdleExit>,
}

impl Secretary {
    pub async fn open(settings: Settings) -> anyhow::Result<Self> {
        Self::with_clock(settings, Arc::new(SystemClock)).await
    }

    pub async fn with_clock(settings: Settings, clock: Arc<dyn ClockPort>) -> anyhow::Result<Self> {
        let database = Database::open(&settings.database).await?;
        let client = web_client::build()?;
        let local = Arc::new(SqlMemory::new(database.clone()));
        let notion = settings.notion.clone().map(|notion| {
            NotionMemoryAdapter::new(
                local.clone(),
                database.clone(),
                client.clone(),
                notion,
                settings.locale,
                clock.clone(),
            )
        });
        let memory: Arc<dyn MemoryPort> = match &notion {
            Some(notion) => notion.clone(),
            None => local,
        };
        let extras = extras::build(&settings, &database, clock.clone())?;
        let subscriptions = (!settings.calendars.is_empty()).then(|| {
            Subscriptions::new(&settings.calendars, Arc::new(database.clone()), clock.clone())
        });
        let notebooks = Notebooks {
            memory: memory.clone(),
            history: Arc::new(database.clone()),
            quotes: Arc::new(database.clone()),
            reminders: Arc::new(database.clone()),
            owner_calendar: Arc::new(OwnerCalendar {
                store: Arc::new(database.clone()),
                memory: memory.clone(),
                clock: clock.clone(),
                locale: settings.locale,
                public_url: settings.public_url.clone(),
                local_address: (settings.host, settings.port).into(),
            }),
            originals: Arc::new(database.clone()),
            subscriptions: subscriptions.transpose()?.map(|it| Arc::new(it) as _),
            defaults: settings.locale,
        };
        let use_case = Arc::new(ProcessIncomingMessageUseCase {
            notebooks: notebooks.clone(),
            clock: clock.clone(),
            trusts_quick_rules: settings.quick,
            model: (!settings.engines.is_empty()).then(|| Model {
                llm: llm::build(client.clone(), settings.engines.clone()),
                history: Arc::new(database.clone()),
                notices: Arc::new(database.clone()),
                budget: settings.budget,
            }),
            extras,
            files: Files {
                originals: Arc::new(database.clone()),
                transcriber: (settings.transcriber.clone()).map(|settings| {
                    Arc::new(llm::Transcriber { client: client.clone(), settings }) as _
                }),
                hearing_time: settings.budget.long_deadline,
                mirror: notion.clone().map(|notion| notion as _),
            },
        });
        let telegram =
            settings.telegram.clone().map(|bot| Arc::new(Telegram::new(client.clone(), bot)));
        Ok(Self {
            settings,
            database,
            clock,
            memory,
            notion,
            telegram,
            notebooks,
            use_case,
            client,
        })
    }

    pub async fn workers(&self) -> anyhow::Result<Workers> {
        let mut channels = Channels::new();
        if let Some(line) = &self.settings.line {
            channels
                .insert(ChannelName::Line, Arc::new(LineChannel::new(self.client.clone(), line)));
        }
        if let Some(telegram) = &self.telegram {
            channels.insert(ChannelName::Telegram, telegram.clone());
        }
        let (database, clock) = (Arc::new(self.database.clone()), &self.clock);
        let wakers = Arc::new(Wakers::default());
        let lease = TimeDelta::from_std(self.settings.lease)?;
        let gatekeeper = Arc::new(Gatekeeper {
            access: database.clone(),
            inbox: database.clone(),
            quotes: database.clone(),
            channels: channels.clone(),
            clock: clock.clone(),
            named_owners: self.settings.named_owners.clone(),
            stranger_language: self.owner_locale().await?.language,
            wakers: wakers.clone(),
            side_tasks: TaskTracker::new(),
            runtime: tokio::runtime::Handle::current(),
            strangers: Default::default(),
        });
        let inbox_worker = InboxWorker {
            mirror: self.notion.clone().map(|notion| notion as _),
            notion_notices: self.notion_notices(),
            inbox: database.clone(),
            use_case: self.use_case.clone(),
            channels: channels.clone(),
            clock: clock.clone(),
            lease,
            wakers: wakers.clone(),
        };
        let scheduler = Arc::new(Scheduler {
            mirror: self.notion.clone().map(|notion| notion as _),
            notion_notices: self.notion_notices(),
            started_at: clock.now(),
            reminders: database.clone(),
            notebooks: self.notebooks.clone(),
            runs_prompts: self.settings.extras.on.contains(&Extra::Schedule),
            gatekeeper: gatekeeper.clone(),
            clock: clock.clone(),
            wakers: wakers.clone(),
        });
        let budget = Arc::new(PushBudget {
            outbox: database.clone(),
            notices: database.clone(),
            gatekeeper: gatekeeper.clone(),
            notebooks: self.notebooks.clone(),
            clock: clock.clone(),
            wakers: wakers.clone(),
            meters: Default::default(),
        });
        let outbox_sender = Arc::new(OutboxSender {
            budget,
            outbox: database,
            channels,
            clock: clock.clone(),
            lease,
            wakers,
        });
        let idle_exit = Arc::new(self.idle_exit(scheduler.clone(), outbox_sender.clone()).await?);
        Ok(Workers {
            gatekeeper,
            scheduler,
            inbox_worker: Arc::new(inbox_worker),
            outbox_sender,
            idle_exit,
        })
    }

    /// For LINE's webhooks, which have two seconds and so do not queue with the turns.
    pub fn urgent_intake(&self, gatekeeper: &Gatekeeper) -> anyhow::Result<Arc<Gatekeeper>> {
        let store = Arc::new(self.database.for_webhooks()?);
        let (access, inbox, quotes) = (store.clone(), store.clone(), store);
        Ok(Arc::new(Gatekeeper { access, inbox, quotes, ..gatekeeper.clone() }))
    }

    /// What `/health` reports.
    pub fn ailment(&self, wakers: Arc<Wakers>) -> impl Fn() -> Option<String> + use<> {
        let database = self.database.clone();
        let stall =
            move || wakers.pulses.stalled().map(|worker| format!("no progress in {worker}"));
        move || database.fault().or_else(&stall)
    }

    /// Wakes the workers for what other processes write, and keeps the store up, until `stop`.
    pub fn watch_store(
        &self,
        wakers: Arc<Wakers>,
        stop: CancellationToken,
    ) -> impl Future<Output = ()> + use<> {
        let (database, notion) = (self.database.clone(), self.notion.clone());
        let clock = self.clock.clone();
        let lease = TimeDelta::from_std(self.settings.lease).unwrap_or_default();
        async move {
            let written = tokio::sync::Notify::new();
            let wake = |topic| {
                written.notify_one();
                match topic {
                    Topic::Inbox => wakers.inbox.notify_one(),
                    Topic::Outbox => wakers.outbox.notify_one(),
                    Topic::Reminders => wakers.reminders.notify_one(),
                    Topic::Records => notion.iter().for_each(|notion| notion.wake()),
                }
            };
            let upkeep = stop.run_until_cancelled(database.keep_up(&*clock, &written));
            let wake_all = || Topic::iter().for_each(wake);
            let marks = stop.run_until_cancelled(database.follow_clock(&*clock, lease, &wake_all));
            tokio::join!(database.watch(&wake, &stop), upkeep, marks);
        }
    }

    async fn idle_exit(
        &self,
        scheduler: Arc<Scheduler>,
        outbox_sender: Arc<OutboxSender>,
    ) -> Result<IdleExit, StoreError> {
        let qstash = match self.settings.qstash.clone() {
            Some(settings) => Some(QStash {
                client: self.client.clone(),
                settings,
                admin_token: self.admin_token().await?,
            }),
            None => None,
        };
        Ok(IdleExit {
            settings: self.settings.sleep,
            log: Arc::new(self.database.clone()),
            wake_ups: qstash.map(|qstash| Arc::new(qstash) as _),
            mirror: self.notion.clone().map(|notion| notion as _),
            wakers: scheduler.wakers.clone(),
            scheduler,
            outbox_sender,
            clock: self.clock.clone(),
            started_at: self.clock.now(),
            ticks: Default::default(),
            memo: Default::default(),
        })
    }

    fn notion_notices(&self) -> Option<Arc<NotionNotices>> {
        let news = Arc::new(self.database.clone());
        self.notion.is_some().then(|| {
            Arc::new(NotionNotices {
                news,
                notebooks: self.notebooks.clone(),
                clock: self.clock.clone(),
            })
        })
    }

    /// Takes the news about Notion, unless the owner has a chat that it will go to.
    pub async fn news_for_terminal(&self) -> anyhow::Result<Option<String>> {
        if let Some(notion_notices) = self.notion_notices()
            && notion_notices.has(Which::All).await?
            && self.workers().await?.gatekeeper.chat_of(&NotebookId::owner()).await?.is_none()
        {
            return Ok(notion_notices.take().await?);
        }
        Ok(None)
    }

    pub async fn admin_token(&self) -> Result<SecretString, StoreError> {
        match &self.settings.admin_token {
            Some(token) => Ok(token.clone()),
            None => self.database.admin_token().await,
        }
    }

    /// The owner's locale when there is no message to go by.
    pub async fn owner_locale(&self) -> Result<Locale, StoreError> {
        let chosen = self.memory.preferences(&NotebookId::owner()).await?;
        Ok(self.settings.locale.resolve(chosen, "", None))
    }

    /// Commands have no worker behind them, so they call this before they read.
    pub async fn load_from_notion(&self) {
        if let Some(notion) = &self.notion {
            notion.load_if_empty().await;
        }
    }

    /// And this after they have written.
    pub async fn flush_to_notion(&self) {
        if let Some(notion) = &self.notion {
            notion.flush(NOTION_FLUSH_LIMIT).await;
        }
    }
}

#[cfg(test)]
mod reminder_tests;

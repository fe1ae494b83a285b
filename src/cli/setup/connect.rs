//! The second half of set-up: what it makes in Notion and at LINE, and the test reminder.

use crate::cli::tongue::tell;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::{Guide, parts::Part};
use crate::{
    adapters::line::{AccountError, LineAccount},
    application::access::{CODE_LIFE, issue_code},
    cli::{
        arguments::SyncArguments,
        checks::{
            Check, line, services, store,
            telegram::{self, WrongWebhook},
        },
        process::describe,
        sync,
    },
    domain::{
        chat::{event::ChannelName, outgoing::Outgoing, wording::say},
        text::language::Language,
    },
    ports::channel::ChannelPort,
    startup::Secretary,
};

const MENU: &str = "line_rich_menu";
const REMINDER: &str = "test_reminder";

impl Guide {
    pub(super) async fn connect(&mut self, stop: &CancellationToken) -> anyhow::Result<()> {
        let secretary = self.open().await?;
        let language = match &secretary {
            Some(secretary) => secretary.owner_locale().await?.language,
            None => self.draft.locale()?.resolve(Default::default(), "", None).language,
        };
        if let Some(secretary) = &secretary
            && secretary.notion.is_some()
            && self.working.contains(&Part::Notion)
        {
            self.connect_notion(secretary, stop).await;
        }
        if let Some(check) = telegram::check(&self.draft, &self.client, WrongWebhook::Replace).await
        {
            self.report(&check);
        }
        let example = tell!("setup.example");
        match self.draft.line().ok().flatten().filter(|_| self.working.contains(&Part::Line)) {
            Some(settings) => {
                let account = LineAccount::new(self.client.clone(), settings);
                self.connect_line(&account, language).await;
                if let Some(secretary) = &secretary {
                    self.send_test_reminder(secretary, &account, language).await?;
                }
                self.say(&tell!("guide.closing", example = example));
            }
            None => self.say(&tell!("guide.closing_without_line", example = example)),
        }
        Ok(())
    }

    /// `None`, with the failure reported, if the settings or the store are broken.
    async fn open(&mut self) -> anyhow::Result<Option<Secretary>> {
        let (check, database) = store::open(&self.draft).await;
        self.report(&check);
        match self.draft.settings() {
            Ok(mut settings) if database.is_some() => {
                // Without a language, the database would wait for the first record to show one.
                let locale = &mut settings.locale;
                let language = locale.resolve(Default::default(), "", None).language;
                locale.configured.language = Some(language);
                return Ok(Some(Secretary::open(settings).await?));
            }
            Ok(_) => {}
            Err(error) => self.report(&Check::bad_setting("settings", &error)),
        }
        Ok(None)
    }

    /// A sync takes turns with any server, and creates each database at most once.
    async fn connect_notion(&mut self, secretary: &Secretary, stop: &CancellationToken) {
        let arguments = SyncArguments { json: false, accept_deletions: false };
        let check = match sync::run(secretary, arguments, stop.clone()).await {
            Ok(()) => services::notion(&self.draft, &self.client, Some(&secretary.database)).await,
            Err(error) => {
                Check::fail(services::NOTION, describe(&error), tell!("check_service.notion_fix"))
            }
        };
        self.report(&check);
    }

    async fn connect_line(&mut self, account: &LineAccount, language: Language) {
        let address = self.draft.webhook_address().ok().flatten();
        let check = match address.filter(|_| self.working.contains(&Part::Address)) {
            Some(address) => match account.set_webhook(&address).await {
                Ok(()) => Check::ok(line::WEBHOOK, tell!("guide.webhook_set", address = address)),
                Err(AccountError::UnknownHost) => Check::warn(
                    line::WEBHOOK,
                    tell!("guide.webhook_dns", address = address),
                    tell!("guide.webhook_dns_fix"),
                ),
                Err(error) => line::failed(line::WEBHOOK, error, tell!("guide.webhook_fix")),
            },
            None => Check::skip(line::WEBHOOK, tell!("guide.webhook_left")),
        };
        self.report(&check);
        if self.console.agrees(&tell!("guide.ask_menu")).await {
            self.report(&match account.install_menu(language).await {
                Ok(()) => Check::ok(MENU, tell!("guide.menu_shown", tag = language.tag())),
                Err(error) => line::failed(MENU, error, tell!("guide.menu_fix")),
            });
        }
        self.say(&tell!("guide.switches"));
        let is_on = account.webhook().await.ok().flatten().is_some_and(|webhook| webhook.active);
        for switch in (!is_on).then(line::use_webhook).into_iter().chain(line::by_hand()) {
            self.say(&format!("  - {switch}"));
        }
    }

    /// Pushed from here, so that it needs no server and leaves no record behind.
    async fn send_test_reminder(
        &mut self,
        secretary: &Secretary,
        account: &LineAccount,
        language: Language,
    ) -> anyhow::Result<()> {
        let gatekeeper = secretary.workers().await?.gatekeeper;
        if gatekeeper.owner(ChannelName::Line).await?.is_none() {
            let code = issue_code(&secretary.database, secretary.clock.now()).await?;
            let minutes = CODE_LIFE.num_minutes();
            self.say(&tell!("guide.pair", minutes = minutes, code = code));
        }
        if !self.console.agrees(&tell!("guide.ask_reminder")).await {
            return Ok(());
        }
        let Some(owner) = gatekeeper.owner(ChannelName::Line).await? else {
            self.report(&Check::skip(REMINDER, tell!("guide.pair_first")));
            return Ok(());
        };
        let example = say!(language, "setup.example");
        let text = Outgoing::text(say!(language, "setup.test_reminder", example = example));
        self.report(&match account.channel.push(&owner, Uuid::new_v4(), &[text]).await {
            Ok(_) => Check::ok(REMINDER, tell!("guide.reminder_sent")),
            Err(error) => Check::fail(REMINDER, error, tell!("guide.reminder_fix")),
        });
        Ok(())
    }
}

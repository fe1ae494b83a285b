//! Settings, read once: defaults, then `mishu.toml` and `.env`, then the environment.

mod draft;
mod engines;
mod env_file;
mod extras;
mod names;
mod notion_tables;
mod sources;
mod telegram;
mod values;
mod wake;

use std::{net::IpAddr, path::PathBuf, time::Duration};

use anyhow::{Context, bail};
use chrono_tz::Tz;
use secrecy::SecretString;
use tracing::level_filters::LevelFilter;

use self::values::Values;
pub use self::{
    draft::Draft,
    env_file::EnvFile,
    extras::{Extra, ExtrasSettings},
};
use crate::{
    adapters::{
        line::{LineCredentials, LineSettings},
        llm::EngineSettings,
        notion::NotionSettings,
        qstash::QStashSettings,
        sql::DatabaseLocation,
        telegram::TelegramSettings,
    },
    application::{model::TurnBudget, workers::idle_exit::SleepSettings},
    domain::{
        chat::event::{ChannelName, Chat},
        ledger::money::Currency,
        notebook::{LocaleDefaults, Preferences},
        time::zones,
    },
};

#[derive(Debug, Clone)]
pub struct Settings {
    pub host: IpAddr,
    pub port: u16,
    /// Our address from outside.
    pub public_url: Option<url::Url>,
    pub log_level: LevelFilter,
    pub database: DatabaseLocation,
    pub lease: Duration,
    pub locale: LocaleDefaults,
    pub line: Option<LineSettings>,
    pub telegram: Option<TelegramSettings>,
    pub named_owners: Vec<Chat>,
    /// In fallback order.
    pub engines: Vec<EngineSettings>,
    pub transcriber: Option<EngineSettings>,
    pub budget: TurnBudget,
    /// Whether phrases that the rules are sure of skip the model.
    pub quick: bool,
    pub notion: Option<NotionSettings>,
    pub notion_webhook_token: Option<SecretString>,
    /// `None` means the one in the store.
    pub admin_token: Option<SecretString>,
    /// The addresses of subscribed calendars.
    pub calendars: Vec<SecretString>,
    pub sleep: SleepSettings,
    pub qstash: Option<QStashSettings>,
    pub extras: ExtrasSettings,
}

impl Settings {
    /// An error names the setting, where it was set, and the fix, but never shows a secret.
    pub fn load() -> anyhow::Result<Self> {
        Self::from_values(sources::read()?)
    }

    pub fn names_owner(&self, channel: ChannelName) -> bool {
        self.named_owners.iter().any(|owner| owner.channel == channel)
    }

    /// These settings and no others.
    #[cfg(test)]
    pub fn of(settings: &[(&'static str, &str)]) -> Self {
        let mut values = Values::default();
        settings.iter().for_each(|(name, text)| values.set(name, text, "a test"));
        Self::from_values(values).unwrap()
    }

    fn from_values(values: Values) -> anyhow::Result<Self> {
        let engines = engines::read(&values)?;
        let host = |text: &str| text.replace("localhost", "127.0.0.1").parse().ok();
        let level = |text: &str| text.parse().ok();
        let (telegram, mut sleep) = (telegram::read(&values)?, wake::sleep(&values)?);
        // Nothing would wake a server that polls.
        sleep
            .idle_exit
            .take_if(|_| telegram.as_ref().is_some_and(|bot| bot.webhook_secret.is_none()));
        Ok(Self {
            host: values
                .parse("MISHU_HOST", "an IP address such as 0.0.0.0", host)?
                .unwrap_or([127, 0, 0, 1].into()),
            port: values.number("PORT", 0..=u16::MAX)?.unwrap_or(8080),
            public_url: values.base_url("MISHU_PUBLIC_URL", "")?.parse().ok(),
            log_level: values
                .parse("MISHU_LOG", "error, warn, info or debug", level)?
                .unwrap_or(LevelFilter::INFO),
            database: database(&values)?,
            lease: values.seconds("MISHU_LEASE_SECONDS")?.unwrap_or(Duration::from_secs(20)),
            locale: locale(&values)?,
            line: line(&values)?,
            telegram,
            named_owners: [named_owners(&values)?, telegram::owners(&values)?].concat(),
            transcriber: engines::transcriber(&values, &engines)?,
            budget: engines::budget(&values, &engines)?,
            engines,
            quick: values.flag("MISHU_QUICK")?.unwrap_or(true),
            notion: notion(&values)?,
            notion_webhook_token: values.secret("MISHU_NOTION__WEBHOOK_TOKEN")?,
            admin_token: values.secret("MISHU_ADMIN_TOKEN")?,
            calendars: calendars(&values)?,
            sleep,
            qstash: wake::qstash(&values)?,
            extras: extras::read(&values)?,
        })
    }
}

fn database(values: &Values) -> anyhow::Result<DatabaseLocation> {
    let location = |url: &str| match url.split_once(':')? {
        ("postgres" | "postgresql", _) => {
            url::Url::parse(url).ok().map(|_| DatabaseLocation::Postgres(url.into()))
        }
        ("sqlite", rest) => {
            // Other tools want `?mode=rwc`, which is what we do anyway.
            let path = rest.strip_prefix("//").unwrap_or(rest).trim_end_matches("?mode=rwc");
            let is_file = !path.contains(":memory:") && !path.contains('?');
            std::path::absolute(path).ok().filter(|_| is_file).map(DatabaseLocation::Sqlite)
        }
        _ => None,
    };
    let expected = "sqlite:///absolute/path.db or postgres://user:password@host/database";
    match values.parse("MISHU_DATABASE_URL", expected, location)? {
        Some(location) => Ok(location),
        None => {
            let folder: PathBuf =
                dirs::data_dir().context("there is no data folder here; set MISHU_DATABASE_URL")?;
            Ok(DatabaseLocation::Sqlite(std::path::absolute(folder.join("mishu/mishu.db"))?))
        }
    }
}

fn calendars(values: &Values) -> anyhow::Result<Vec<SecretString>> {
    let address = |text: &str| {
        let url = url::Url::parse(&text.trim().replacen("webcal://", "https://", 1)).ok()?;
        matches!(url.scheme(), "http" | "https").then(|| url.as_str().into())
    };
    let addresses =
        |list: &str| list.split(',').filter(|it| !it.trim().is_empty()).map(address).collect();
    let expected = "the https or webcal addresses of iCalendar feeds, with commas between";
    Ok(values.parse("MISHU_CALENDARS", expected, addresses)?.unwrap_or_default())
}

fn locale(values: &Values) -> anyhow::Result<LocaleDefaults> {
    let zone = |name: &str| name.parse().ok().or_else(|| zones::find(name));
    let configured = Preferences {
        zone: values.parse("MISHU_TIMEZONE", "an IANA name such as Asia/Taipei", zone)?,
        language: values
            .parse("MISHU_LANGUAGE", "zh-TW, ja or en", |tag| tag.replace('_', "-").parse().ok())?,
        currency: values.parse("MISHU_CURRENCY", "an ISO 4217 code such as TWD", |code| {
            Currency::parse(code).ok()
        })?,
        brief: None,
    };
    let from_variable =
        std::env::var("TZ").ok().and_then(|name| name.trim_start_matches(':').parse().ok());
    let from_system = || iana_time_zone::get_timezone().ok()?.parse().ok();
    Ok(LocaleDefaults {
        configured,
        system_zone: from_variable.or_else(from_system).unwrap_or(Tz::UTC),
    })
}

fn line(values: &Values) -> anyhow::Result<Option<LineSettings>> {
    let is_number = |id: &str| id.bytes().all(|byte| byte.is_ascii_digit()).then(|| id.to_owned());
    let channel_id = values.parse(
        "LINE_CHANNEL_ID",
        "the number on the channel's Basic settings tab",
        is_number,
    )?;
    let token = values.secret("LINE_CHANNEL_ACCESS_TOKEN")?;
    let credentials =
        token.map(LineCredentials::AccessToken).or(channel_id.map(LineCredentials::ChannelId));
    let base_url = values.base_url("MISHU_LINE__BASE_URL", "https://api.line.me")?;
    let data_url = values.base_url("MISHU_LINE__DATA_URL", "https://api-data.line.me")?;
    match (values.secret("LINE_CHANNEL_SECRET")?, credentials) {
        (Some(channel_secret), Some(credentials)) => {
            Ok(Some(LineSettings { channel_secret, credentials, base_url, data_url }))
        }
        (Some(_), None) => {
            bail!(
                "LINE_CHANNEL_SECRET is set, so set LINE_CHANNEL_ID or LINE_CHANNEL_ACCESS_TOKEN too"
            )
        }
        (None, _) => Ok(None),
    }
}

fn named_owners(values: &Values) -> anyhow::Result<Vec<Chat>> {
    let user = |id: &str| {
        let is_user_id = id.starts_with('U') && id.bytes().all(|byte| byte.is_ascii_graphic());
        is_user_id.then(|| Chat { channel: ChannelName::Line, id: id.to_owned() })
    };
    let expected = "the id that starts with U, shown as \"Your user ID\" in LINE's console";
    let users = |list: &str| list.split(',').map(|id| user(id.trim())).collect();
    Ok(values.parse("MISHU_LINE__OWNER", expected, users)?.unwrap_or_default())
}

fn notion(values: &Values) -> anyhow::Result<Option<NotionSettings>> {
    let base_url = values.base_url("MISHU_NOTION__BASE_URL", "https://api.notion.com")?;
    let pull_every =
        values.seconds("MISHU_NOTION__PULL_SECONDS")?.unwrap_or(Duration::from_mins(1));
    let scan_every =
        values.seconds("MISHU_NOTION__SCAN_SECONDS")?.unwrap_or(Duration::from_mins(15));
    let Some(target) = notion_tables::targets(values)? else {
        return Ok(None);
    };
    let token = values
        .secret("NOTION_TOKEN")?
        .context("MISHU_NOTION__DATABASE is set, so set NOTION_TOKEN too")?;
    Ok(Some(NotionSettings { token, target, base_url, pull_every, scan_every }))
}

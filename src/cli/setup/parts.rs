//! What set-up asks for, part by part, and how each answer is checked.

use super::console::{Console, Skipped};
use crate::{
    adapters::llm::EngineKind,
    cli::checks::{Check, line, services, store},
    settings::Draft,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum Part {
    Zone,
    Line,
    Address,
    Model,
    Notion,
}

impl Part {
    /// The part that a setting is saved with, if any.
    pub fn of(name: &str) -> Option<Self> {
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        match name {
            "MISHU_TIMEZONE" | "MISHU_LANGUAGE" | "MISHU_CURRENCY" => Some(Self::Zone),
            "MISHU_PUBLIC_URL" => Some(Self::Address),
            _ if has(&["LINE_CHANNEL_", "MISHU_LINE__"]) => Some(Self::Line),
            _ if has(&["NOTION_"]) => Some(Self::Notion),
            _ if has(&["MISHU_MODEL", "ANTHROPIC_", "GEMINI_", "OPENAI_"]) => Some(Self::Model),
            _ => None,
        }
    }

    pub fn directions(self) -> &'static str {
        match self {
            Self::Zone => "1/5 Time zone. Reminders go by it.",
            Self::Line => {
                "2/5 LINE. At https://manager.line.biz create an Official Account, and enable\n\
                 Settings → Messaging API. The channel's id and secret are then at\n\
                 https://developers.line.biz/console → your channel → Basic settings."
            }
            Self::Address => {
                "3/5 This server's address from outside, such as https://YOUR-APP.fly.dev or a\n\
                 tunnel's. LINE will send your messages there."
            }
            Self::Model => {
                "4/5 A model, for whatever the quick rules cannot read. Keys are made at\n  \
                 anthropic  https://console.anthropic.com/settings/keys\n  \
                 gemini     https://aistudio.google.com/apikey\n  \
                 openai     https://platform.openai.com/api-keys"
            }
            Self::Notion => {
                "5/5 Notion. At https://www.notion.so/profile/integrations make an internal connection\n\
                 that may read, insert and update content. Then open the page or database for your\n\
                 records, add it under ••• → Connections, and choose ••• → Copy link."
            }
        }
    }

    pub async fn ask(self, console: &mut Console, draft: &mut Draft) -> Result<(), Skipped> {
        match self {
            Self::Zone => {
                // A container's zone is merely UTC, which is no suggestion.
                let system = draft.locale().map(|locale| locale.system_zone.name()).unwrap_or("");
                if draft.get("MISHU_TIMEZONE").is_none() && !system.contains("UTC") {
                    draft.set("MISHU_TIMEZONE", system);
                }
                console.ask_for(draft, "MISHU_TIMEZONE", "Time zone, such as Asia/Taipei").await
            }
            Self::Line => {
                let (name, question) = match draft.get("LINE_CHANNEL_ACCESS_TOKEN") {
                    Some(_) => ("LINE_CHANNEL_ACCESS_TOKEN", "Channel access token"),
                    None => ("LINE_CHANNEL_ID", "Channel ID"),
                };
                console.ask_for(draft, name, question).await?;
                if draft.get(name).is_some() {
                    console.ask_for(draft, "LINE_CHANNEL_SECRET", "Channel secret").await?;
                }
                Ok(())
            }
            Self::Address => console.ask_for(draft, "MISHU_PUBLIC_URL", "Public address").await,
            Self::Model => {
                let question = "Model: anthropic, gemini, openai or engine/model";
                console.ask_for(draft, "MISHU_MODEL", question).await?;
                for key in keys_in_use(draft) {
                    console.ask_for(draft, key, key).await?;
                }
                Ok(())
            }
            Self::Notion => {
                console.ask_for(draft, "NOTION_TOKEN", "Notion token").await?;
                if draft.get("NOTION_TOKEN").is_some() {
                    console.ask_for(draft, "MISHU_NOTION__DATABASE", "Link").await?;
                }
                Ok(())
            }
        }
    }

    pub async fn check(self, draft: &Draft, client: &reqwest::Client) -> Vec<Check> {
        vec![match self {
            Self::Zone => store::zone(draft, None).await,
            Self::Line => line::token(draft, client).await.0,
            Self::Address => address(draft),
            Self::Model => return services::engines(draft, client).await,
            Self::Notion => services::notion(draft, client, None).await,
        }]
    }
}

fn address(draft: &Draft) -> Check {
    let name = "public_address";
    match draft.webhook_address() {
        Err(error) => Check::bad_setting(name, &error),
        Ok(None) => Check::skip(name, "MISHU_PUBLIC_URL is not set"),
        Ok(Some(url)) if url.starts_with("http:") && draft.get("LINE_CHANNEL_SECRET").is_some() => {
            Check::fail(
                name,
                "LINE sends only to https://",
                "Set MISHU_PUBLIC_URL to such an address",
            )
        }
        Ok(Some(url)) => Check::ok(name, url.trim_end_matches("/webhook/line")),
    }
}

fn keys_in_use(draft: &Draft) -> Vec<&'static str> {
    let entries = draft
        .get("MISHU_MODEL")
        .unwrap_or_default()
        .split(',')
        .chain(draft.get("MISHU_TRANSCRIBE"));
    let kinds = entries.filter_map(|entry| entry.trim().split('/').next()?.parse().ok());
    let mut keys: Vec<_> = kinds.map(|kind: EngineKind| kind.setting_names().0).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// A key that happens to be in the environment is some other program's, and is never copied.
pub fn is_stray_key(draft: &Draft, name: &str) -> bool {
    name.ends_with("_API_KEY") && !keys_in_use(draft).contains(&name)
}

//! What set-up asks for, part by part, and how each answer is checked.

use super::console::{Console, Skipped};
use crate::cli::tongue::tell;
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

    pub fn directions(self) -> String {
        match self {
            Self::Zone => tell!("guide.zone"),
            Self::Line => {
                tell!("guide.line")
            }
            Self::Address => {
                tell!("guide.address")
            }
            Self::Model => {
                tell!("guide.model")
            }
            Self::Notion => {
                tell!("guide.notion")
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
                console.ask_for(draft, "MISHU_TIMEZONE", tell!("guide.ask_zone")).await
            }
            Self::Line => {
                let (name, question) = match draft.get("LINE_CHANNEL_ACCESS_TOKEN") {
                    Some(_) => ("LINE_CHANNEL_ACCESS_TOKEN", tell!("guide.ask_access_token")),
                    None => ("LINE_CHANNEL_ID", tell!("guide.ask_id")),
                };
                console.ask_for(draft, name, question).await?;
                if draft.get(name).is_some() {
                    console
                        .ask_for(draft, "LINE_CHANNEL_SECRET", tell!("guide.ask_secret"))
                        .await?;
                }
                Ok(())
            }
            Self::Address => {
                console.ask_for(draft, "MISHU_PUBLIC_URL", tell!("guide.ask_address")).await
            }
            Self::Model => {
                let question = tell!("guide.ask_model");
                console.ask_for(draft, "MISHU_MODEL", question).await?;
                for key in keys_in_use(draft) {
                    console.ask_for(draft, key, key.to_owned()).await?;
                }
                Ok(())
            }
            Self::Notion => {
                console.ask_for(draft, "NOTION_TOKEN", tell!("guide.ask_notion")).await?;
                if draft.get("NOTION_TOKEN").is_some() {
                    console
                        .ask_for(draft, "MISHU_NOTION__DATABASE", tell!("guide.ask_link"))
                        .await?;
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
        Ok(None) => Check::skip(name, tell!("guide.no_address")),
        Ok(Some(url)) if url.starts_with("http:") && draft.get("LINE_CHANNEL_SECRET").is_some() => {
            Check::fail(name, tell!("guide.not_https"), tell!("guide.not_https_fix"))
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

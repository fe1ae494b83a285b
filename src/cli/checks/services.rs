//! The engines and Notion.

use std::time::Duration;

use futures_util::future::join_all;

use super::{Check, LIMIT, within};
use crate::{
    adapters::{
        llm::{self, EngineSettings, ProbeError},
        notion::{self, NotionError},
        sql::{Database, NotionLedger},
    },
    domain::text::language::Language,
    settings::Draft,
};

const ENGINE_LIMIT: Duration = Duration::from_secs(25);
const NOTION_LIMIT: Duration = Duration::from_secs(20);
pub const NOTION: &str = "notion";

pub async fn engines(draft: &Draft, client: &reqwest::Client) -> Vec<Check> {
    match draft.engines() {
        Err(error) => vec![Check::bad_setting("model", &error)],
        Ok((engines, _)) if engines.is_empty() => {
            vec![Check::skip("model", "none is set up, so only the quick rules answer")]
        }
        Ok((engines, deadline)) => {
            let limit = deadline.min(ENGINE_LIMIT);
            join_all(engines.into_iter().map(|settings| engine(client, settings, limit))).await
        }
    }
}

async fn engine(client: &reqwest::Client, settings: EngineSettings, limit: Duration) -> Check {
    let name = &format!("model {}/{}", settings.kind, settings.model);
    let (key, url) = settings.kind.setting_names();
    let probe = async {
        let error = match llm::probe(client.clone(), settings, limit).await {
            Ok(()) => return Check::ok(name, "it made a tool call"),
            Err(error) => error,
        };
        let fix = match error {
            ProbeError::Key(_) => format!("Set {key} to a valid key"),
            ProbeError::Credit(_) => format!("Add credit or quota to the account of {key}"),
            ProbeError::Outage(_) => format!(
                "Check the network and {url}, then try again; a local model may still be loading"
            ),
            ProbeError::Unfit(_) => {
                format!("Set MISHU_MODEL to a model that can call tools, and check {url}")
            }
        };
        let is_outage = matches!(error, ProbeError::Outage(_) | ProbeError::Credit(_));
        Check { is_outage, ..Check::fail(name, error, fix) }
    };
    within(limit + Duration::from_secs(3), name, probe).await
}

/// The store, if there is one, knows the columns that have been renamed.
pub async fn notion(draft: &Draft, client: &reqwest::Client, store: Option<&Database>) -> Check {
    let settings = match draft.notion() {
        Ok(Some(settings)) => settings,
        Ok(None) if draft.get("NOTION_TOKEN").is_some() => {
            // A token that was not typed here may be some other program's.
            let check = if draft.is_answer("NOTION_TOKEN") { Check::fail } else { Check::warn };
            let fix = "Set MISHU_NOTION__DATABASE to the link of a page or database";
            return check(NOTION, "Notion is off, since there is a token but no link", fix);
        }
        Ok(None) => return Check::skip(NOTION, "Notion is not set up"),
        Err(error) => return Check::bad_setting(NOTION, &error),
    };
    let language = (draft.locale())
        .map_or(Language::English, |locale| locale.resolve(Default::default(), "", None).language);
    let mut earlier = None;
    if let Some(ledger) = store.cloned().map(NotionLedger::new) {
        let layout = tokio::time::timeout(LIMIT, ledger.last_layout()).await;
        earlier = layout.ok().and_then(Result::ok).flatten();
    }
    let look = async {
        match notion::survey(client.clone(), settings, language, earlier).await {
            Ok(found) if found.has_bare_page => Check::warn(
                NOTION,
                "the page is shared, and holds no database yet",
                "`mishu setup` creates it, and so does the first record",
            ),
            Ok(found) if found.missing_columns.is_empty() => Check::ok(NOTION, found.mapping),
            Ok(found) => Check::warn(
                NOTION,
                format!("{}\nmissing columns: {}", found.mapping, found.missing_columns.join(", ")),
                "`mishu setup` adds them, and so does the next sync",
            ),
            Err(
                error @ (NotionError::Busy(_)
                | NotionError::Unreachable(_)
                | NotionError::Unanswered(_)
                | NotionError::Blocked(_)),
            ) => Check::outage(NOTION, error),
            Err(error) => {
                // These messages are a cause, and then a sentence that gives the fix.
                let text = error.to_string();
                let (cause, fix) =
                    text.split_once(". ").unwrap_or((&text, "See docs/notion-trouble.md"));
                Check::fail(NOTION, cause, fix)
            }
        }
    };
    within(NOTION_LIMIT, NOTION, look).await
}

//! The engines and Notion.

use crate::cli::tongue::tell;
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
            vec![Check::skip("model", tell!("check_service.no_model"))]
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
            Ok(()) => return Check::ok(name, tell!("check_service.model_ok")),
            Err(error) => error,
        };
        let [detail, fix] = match &error {
            ProbeError::Key(_) => ["check_service.key", "check_service.key_fix"],
            ProbeError::Credit(_) => ["check_service.credit", "check_service.credit_fix"],
            ProbeError::Outage(_) => ["check_service.outage", "check_service.outage_fix"],
            ProbeError::Unfit(_) => ["check_service.unfit", "check_service.unfit_fix"],
        }
        .map(|text| tell!(text, cause = error, key = key, url = url));
        let is_outage = matches!(error, ProbeError::Outage(_) | ProbeError::Credit(_));
        Check { is_outage, ..Check::fail(name, detail, fix) }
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
            let fix = tell!("check_service.no_link_fix");
            return check(NOTION, tell!("check_service.no_link"), fix);
        }
        Ok(None) => return Check::skip(NOTION, tell!("check_service.no_notion")),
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
                tell!("check_service.bare_page"),
                tell!("check_service.bare_page_fix"),
            ),
            Ok(found) if found.missing_columns.is_empty() => Check::ok(NOTION, found.mapping),
            Ok(found) => Check::warn(
                NOTION,
                tell!(
                    "check_service.columns",
                    mapping = found.mapping,
                    columns = found.missing_columns.join(", ")
                ),
                tell!("check_service.columns_fix"),
            ),
            Err(error) => notion_failure(error),
        }
    };
    within(NOTION_LIMIT, NOTION, look).await
}

fn notion_failure(error: NotionError) -> Check {
    let [detail, fix] = match error {
        NotionError::BadToken => ["check_notion.token", "check_notion.token_fix"],
        NotionError::Forbidden => ["check_notion.forbidden", "check_notion.forbidden_fix"],
        NotionError::OutOfBlocks => ["check_notion.blocks", "check_notion.blocks_fix"],
        NotionError::NotFound => ["check_notion.not_found", "check_notion.not_found_fix"],
        NotionError::Trashed => ["check_notion.trashed", "check_notion.trashed_fix"],
        NotionError::LinkedView => ["check_notion.linked_view", "check_notion.linked_view_fix"],
        NotionError::Busy(_)
        | NotionError::Unreachable(_)
        | NotionError::Unanswered(_)
        | NotionError::Blocked(_) => return Check::outage(NOTION, error),
        _ => return Check::fail(NOTION, error, tell!("check_service.notion_fix")),
    };
    Check::fail(NOTION, tell!(detail), tell!(fix))
}

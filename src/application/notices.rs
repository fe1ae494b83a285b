//! Tells the owner about an engine that needs them: once, and again only if it has worked since.

use crate::{
    domain::{language::Language, wording::say},
    ports::{
        StoreError,
        llm::{EngineHealth, EngineReport},
        notices::NoticePort,
    },
};

/// The lines to add to this turn's reply.
pub async fn about_engines(
    notices: &dyn NoticePort,
    reports: &[EngineReport],
    language: Language,
) -> Result<Vec<String>, StoreError> {
    let mut lines = Vec::new();
    for EngineReport { engine, health } in reports {
        let subject = format!("engine:{engine}");
        let key = match health {
            EngineHealth::Working => {
                notices.forget(&subject).await?;
                continue;
            }
            EngineHealth::BadKey => "notice.bad_key",
            EngineHealth::NoCredit => "notice.no_credit",
        };
        if notices.is_news(&subject, key).await? {
            lines.push(say!(language, key, engine = engine));
        }
    }
    Ok(lines)
}

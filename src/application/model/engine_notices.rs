//! Tells the owner about an engine that needs them: once, and again only if it has worked since.

use crate::{
    application::present::Remark,
    ports::{
        StoreError,
        llm::{EngineHealth, EngineReport},
        notices::NoticePort,
    },
};

pub async fn news(
    notices: &dyn NoticePort,
    reports: &[EngineReport],
) -> Result<Vec<Remark>, StoreError> {
    let mut news = Vec::new();
    for EngineReport { engine, health } in reports {
        let subject = subject(engine);
        let (state, remark) = match health {
            EngineHealth::Working => {
                notices.forget(&subject).await?;
                continue;
            }
            EngineHealth::BadKey => ("notice.bad_key", Remark::BadKey(engine.clone())),
            EngineHealth::NoCredit => ("notice.no_credit", Remark::NoCredit(engine.clone())),
            EngineHealth::Refusing => ("notice.refusing", Remark::Refusing(engine.clone())),
        };
        if notices.is_news(&subject, state).await? {
            news.push(remark);
        }
    }
    Ok(news)
}

/// Whether the engine needed its owner when it was last tried.
pub async fn is_failing(notices: &dyn NoticePort, engine: &str) -> Result<bool, StoreError> {
    Ok(notices.state(&subject(engine)).await?.is_some())
}

fn subject(engine: &str) -> String {
    format!("engine:{engine}")
}

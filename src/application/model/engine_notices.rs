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
        let subject = format!("engine:{engine}");
        let (state, remark) = match health {
            EngineHealth::Working => {
                notices.forget(&subject).await?;
                continue;
            }
            EngineHealth::BadKey => ("notice.bad_key", Remark::BadKey(engine.clone())),
            EngineHealth::NoCredit => ("notice.no_credit", Remark::NoCredit(engine.clone())),
        };
        if notices.is_news(&subject, state).await? {
            news.push(remark);
        }
    }
    Ok(news)
}

//! Gives LINE this server's address, if it has none. LINE refuses an address that has no DNS
//! record yet, as on Fly.io before the first deploy, so set-up cannot always do it.

use std::time::Duration;

use super::Secretary;
use crate::{
    adapters::{line::LineAccount, sql::Database},
    ports::{BoxError, notices::NoticePort},
};

/// Kept in the store once LINE has an address, so that a later start asks nothing.
const SETTLED: &str = "line:webhook";
/// A new DNS record takes a few minutes to spread.
const PAUSES: [u64; 7] = [0, 2, 10, 30, 60, 120, 300];

impl Secretary {
    pub fn register_webhook(&self) -> impl Future<Output = ()> + use<> {
        let account =
            self.settings.line.clone().map(|it| LineAccount::new(self.client.clone(), it));
        let base = self.settings.public_url.clone().filter(|url| url.scheme() == "https");
        let database = self.database.clone();
        async move {
            let Some((account, base)) = account.zip(base) else { return };
            let address = format!("{}/webhook/line", base.as_str().trim_end_matches('/'));
            for seconds in PAUSES {
                tokio::time::sleep(Duration::from_secs(seconds)).await;
                match register(&account, &address, &database).await {
                    Ok(()) => return,
                    Err(error) => tracing::warn!(%error, "cannot give LINE the webhook address"),
                }
            }
        }
    }
}

async fn register(account: &LineAccount, address: &str, store: &Database) -> Result<(), BoxError> {
    if store.state(SETTLED).await?.as_deref() == Some(address) {
        return Ok(());
    }
    if account.webhook().await?.is_none_or(|webhook| webhook.endpoint.is_empty()) {
        account.set_webhook(address).await?;
        tracing::info!("gave LINE the webhook address; turn on \"Use webhook\" in its console");
    }
    store.is_news(SETTLED, address).await?;
    Ok(())
}

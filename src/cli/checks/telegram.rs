//! Telegram's token, and whether its updates come our way.

use super::{Check, LIMIT, within};
use crate::{adapters::telegram::Telegram, ports::channel::SendError, settings::Draft};

const NAME: &str = "telegram";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WrongWebhook {
    Report,
    Replace,
}

/// `None` unless Telegram is set up.
pub async fn check(draft: &Draft, client: &reqwest::Client, wrong: WrongWebhook) -> Option<Check> {
    let settings = draft.settings().ok()?;
    let bot = Telegram::new(client.clone(), settings.telegram?);
    let wanted = match (bot.webhook_secret(), settings.public_url) {
        (None, _) => None,
        (Some(_), Some(base)) => {
            Some(format!("{}/webhook/telegram", base.as_str().trim_end_matches('/')))
        }
        (Some(_), None) => {
            let fix = "Set MISHU_PUBLIC_URL, or unset MISHU_TELEGRAM__WEBHOOK_SECRET to poll";
            return Some(Check::warn(NAME, "the webhook's address is unknown", fix));
        }
    };
    let look = async {
        let link = format!("https://t.me/{}", bot.username().await?);
        if wrong == WrongWebhook::Replace {
            bot.set_webhook(wanted.as_deref()).await?;
        } else if bot.webhook_address().await? != wanted.as_deref().unwrap_or_default() {
            return Ok(Check::fail(
                NAME,
                "its updates do not come here",
                "Run `mishu setup --yes`",
            ));
        }
        Ok(Check::ok(NAME, format!("{link}, {}", wanted.as_deref().unwrap_or("polled"))))
    };
    let failed = |error: SendError| {
        Check::fail(NAME, error, "Check TELEGRAM_BOT_TOKEN, MISHU_PUBLIC_URL and the network")
    };
    Some(within(LIMIT, NAME, async { look.await.unwrap_or_else(failed) }).await)
}

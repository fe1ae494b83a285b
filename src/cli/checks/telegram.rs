//! Telegram's token, and whether its updates come our way.

use super::{Check, LIMIT, within};
use crate::cli::tongue::tell;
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
            let fix = tell!("check_service.telegram_unknown_fix");
            return Some(Check::warn(NAME, tell!("check_service.telegram_unknown"), fix));
        }
    };
    let look = async {
        let link = format!("https://t.me/{}", bot.username().await?);
        if wrong == WrongWebhook::Replace {
            bot.set_webhook(wanted.as_deref()).await?;
            bot.set_commands().await?;
        } else if bot.webhook_address().await? != wanted.as_deref().unwrap_or_default() {
            return Ok(Check::fail(
                NAME,
                tell!("check_service.telegram_elsewhere"),
                tell!("check_service.telegram_elsewhere_fix"),
            ));
        }
        Ok(Check::ok(NAME, format!("{link}, {}", wanted.as_deref().unwrap_or("polled"))))
    };
    let failed = |error: SendError| Check::fail(NAME, error, tell!("check_service.telegram_fix"));
    Some(within(LIMIT, NAME, async { look.await.unwrap_or_else(failed) }).await)
}

//! The Telegram bot and its owner.

use super::values::Values;
use crate::{
    adapters::telegram::TelegramSettings,
    domain::chat::event::{ChannelName, Chat},
};

pub fn read(values: &Values) -> anyhow::Result<Option<TelegramSettings>> {
    let is_plain =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let token = values.parse(
        "TELEGRAM_BOT_TOKEN",
        "the token from @BotFather, such as 123456:ABC-def",
        |text| text.split(':').all(is_plain).then(|| text.into()),
    )?;
    let webhook_secret = values.parse(
        "MISHU_TELEGRAM__WEBHOOK_SECRET",
        "up to 256 letters, digits, _ and -",
        |text| (is_plain(text) && text.len() <= 256).then(|| text.into()),
    )?;
    let base_url = values.base_url("MISHU_TELEGRAM__BASE_URL", "https://api.telegram.org")?;
    Ok(token.map(|token| TelegramSettings { token, webhook_secret, base_url }))
}

pub fn owners(values: &Values) -> anyhow::Result<Vec<Chat>> {
    let user = |id: &str| {
        Some(Chat {
            channel: ChannelName::Telegram,
            id: id.trim().parse::<u64>().ok()?.to_string(),
        })
    };
    let users = |list: &str| list.split(',').map(user).collect();
    Ok(values
        .parse("MISHU_TELEGRAM__OWNER", "your numeric Telegram user id", users)?
        .unwrap_or_default())
}

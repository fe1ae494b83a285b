//! LINE's token, webhook and quota.

use super::{Check, LIMIT, within};
use crate::cli::tongue::tell;
use crate::{
    adapters::line::{AccountError, LineAccount},
    domain::chat::delivery::Quota,
    ports::channel::ChannelPort,
    settings::Draft,
};

const TOKEN: &str = "line_token";
pub const WEBHOOK: &str = "line_webhook";
const CHAT_MODE: &str = "line_chat_mode";
const QUOTA: &str = "line_quota";

pub fn use_webhook() -> String {
    tell!("check_line.use_webhook")
}

/// The switches that LINE's API cannot read.
pub fn by_hand() -> Vec<String> {
    vec![tell!("check_line.redelivery"), tell!("check_line.auto_reply")]
}

pub async fn all(draft: &Draft, client: &reqwest::Client) -> Vec<Check> {
    match token(draft, client).await {
        (token, None) => vec![token],
        (token, Some(account)) => {
            let (webhook, quota, chat_mode) = tokio::join!(
                within(LIMIT, WEBHOOK, webhook(&account, draft)),
                within(LIMIT, QUOTA, quota(&account)),
                within(LIMIT, CHAT_MODE, chat_mode(&account)),
            );
            vec![token, webhook, quota, chat_mode]
        }
    }
}

/// With the account, if LINE lets us in.
pub async fn token(draft: &Draft, client: &reqwest::Client) -> (Check, Option<LineAccount>) {
    let account = match draft.line() {
        Ok(Some(settings)) => LineAccount::new(client.clone(), settings),
        Ok(None)
            if draft
                .get("LINE_CHANNEL_ID")
                .or(draft.get("LINE_CHANNEL_ACCESS_TOKEN"))
                .is_some() =>
        {
            let fix = tell!("check_line.no_secret_fix");
            return (Check::fail(TOKEN, tell!("check_line.no_secret"), fix), None);
        }
        Ok(None) => return (Check::skip(TOKEN, tell!("check_line.unset")), None),
        Err(error) => return (Check::bad_setting(TOKEN, &error), None),
    };
    let fix = match draft.get("LINE_CHANNEL_ACCESS_TOKEN") {
        Some(_) => tell!("check_line.token_fix"),
        None => tell!("check_line.id_fix"),
    };
    let ask = async {
        match account.bot().await {
            Ok(bot) => {
                let link = format!("https://line.me/R/ti/p/{}", bot.basic_id.replace('@', "%40"));
                Check::ok(TOKEN, tell!("check_line.bot", link = link, bot = bot.display_name))
            }
            Err(error) => failed(TOKEN, error, fix),
        }
    };
    let check = within(LIMIT, TOKEN, ask).await;
    let account = (!check.has_failed()).then_some(account);
    (check, account)
}

pub fn failed(name: &str, error: AccountError, fix: String) -> Check {
    match error {
        AccountError::Credentials => Check::fail(name, tell!("check_line.refused"), fix),
        AccountError::Unavailable(_) => Check::outage(name, error),
        _ => Check::fail(name, error, fix),
    }
}

async fn webhook(account: &LineAccount, draft: &Draft) -> Check {
    let set_it = tell!("check_line.address_fix");
    let webhook = match account.webhook().await {
        Ok(Some(webhook)) if !webhook.endpoint.is_empty() => webhook,
        Ok(_) => return Check::fail(WEBHOOK, tell!("check_line.no_address"), set_it),
        Err(error) => return failed(WEBHOOK, error, set_it),
    };
    let address = &webhook.endpoint;
    let wanted = draft.webhook_address().ok().flatten();
    let is_ours = wanted.as_ref().map_or(address.ends_with("/webhook/line"), |it| it == address);
    if !is_ours {
        let wanted = wanted.unwrap_or_else(|| tell!("check_line.any_address"));
        let fix = if webhook.active { set_it } else { format!("{set_it}. {}", use_webhook()) };
        return Check::fail(
            WEBHOOK,
            tell!("check_line.other_address", address = address, wanted = wanted),
            fix,
        );
    }
    if !webhook.active {
        return Check::fail(
            WEBHOOK,
            tell!("check_line.switched_off", address = address),
            use_webhook(),
        );
    }
    let verify = tell!("check_line.verify_fix");
    match account.test_webhook().await {
        Ok(test) if test.success => {
            Check::ok(WEBHOOK, tell!("check_line.reaches", address = address))
        }
        Ok(test) if test.status_code == 401 => Check::fail(
            WEBHOOK,
            tell!("check_line.signature", address = address),
            tell!("check_line.signature_fix"),
        ),
        Ok(test) if test.reason == "REQUEST_TIMEOUT" => Check::fail(
            WEBHOOK,
            tell!("check_line.timeout", address = address),
            tell!("check_line.timeout_fix"),
        ),
        Ok(test) if test.detail.to_lowercase().contains("unknown host") => Check::fail(
            WEBHOOK,
            tell!("check_line.dns", address = address),
            tell!("check_line.dns_fix"),
        ),
        Ok(test) => Check::fail(
            WEBHOOK,
            tell!("check_line.undelivered", address = address, status = test.status_code),
            tell!("check_line.undelivered_fix"),
        ),
        Err(error) => Check::warn(
            WEBHOOK,
            tell!("check_line.untried", address = address, error = error),
            verify,
        ),
    }
}

async fn chat_mode(account: &LineAccount) -> Check {
    match account.bot().await {
        Ok(bot) if bot.chat_mode == "chat" => {
            Check::warn(CHAT_MODE, tell!("check_line.chat_on"), tell!("check_line.chat_on_fix"))
        }
        Ok(_) => Check::ok(CHAT_MODE, tell!("check_line.chat_off")),
        Err(error) => Check::outage(CHAT_MODE, error),
    }
}

async fn quota(account: &LineAccount) -> Check {
    let fix = tell!("check_line.quota_fix");
    match account.channel.quota().await {
        Ok(Quota::Unlimited) => Check::ok(QUOTA, tell!("check_line.unlimited")),
        Ok(Quota::Limited { limit, used }) => {
            let detail = tell!("check_line.quota", used = used, limit = limit);
            match limit.saturating_sub(used) {
                0 => Check::fail(QUOTA, detail, fix),
                left if left <= limit / 10 => Check::warn(QUOTA, detail, fix),
                _ => Check::ok(QUOTA, detail),
            }
        }
        Err(error) => Check::outage(QUOTA, error),
    }
}

//! LINE's token, webhook and quota.

use super::{Check, LIMIT, within};
use crate::{
    adapters::line::{AccountError, LineAccount},
    domain::chat::delivery::Quota,
    ports::channel::ChannelPort,
    settings::Draft,
};

const TOKEN: &str = "line_token";
pub const WEBHOOK: &str = "line_webhook";
const QUOTA: &str = "line_quota";

pub const USE_WEBHOOK: &str =
    "Turn on \"Use webhook\": LINE Developers Console → your channel → Messaging API";
/// The switches that LINE's API cannot read.
pub const BY_HAND: [&str; 2] = [
    "Webhook redelivery is on: LINE Developers Console → your channel → Messaging API",
    "Auto-reply and greeting messages are off: LINE Official Account Manager → Settings → Response settings",
];

pub async fn all(draft: &Draft, client: &reqwest::Client) -> Vec<Check> {
    match token(draft, client).await {
        (token, None) => vec![token],
        (token, Some(account)) => {
            let (webhook, quota) = tokio::join!(
                within(LIMIT, WEBHOOK, webhook(&account, draft)),
                within(LIMIT, QUOTA, quota(&account)),
            );
            vec![token, webhook, quota]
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
            let fix = "Copy LINE_CHANNEL_SECRET from the channel's Basic settings tab";
            return (
                Check::fail(TOKEN, "LINE is off, since the channel secret is missing", fix),
                None,
            );
        }
        Ok(None) => return (Check::skip(TOKEN, "LINE is not set up"), None),
        Err(error) => return (Check::bad_setting(TOKEN, &error), None),
    };
    let fix = match draft.get("LINE_CHANNEL_ACCESS_TOKEN") {
        Some(_) => "Copy LINE_CHANNEL_ACCESS_TOKEN again from the channel's Messaging API tab",
        None => "Copy LINE_CHANNEL_ID and LINE_CHANNEL_SECRET again from the Basic settings tab",
    };
    let ask = async {
        match account.bot().await {
            Ok(bot) => {
                let link = format!("https://line.me/R/ti/p/{}", bot.basic_id.replace('@', "%40"));
                Check::ok(TOKEN, format!("{}, to be added as a friend at {link}", bot.display_name))
            }
            Err(error) => failed(TOKEN, error, fix),
        }
    };
    let check = within(LIMIT, TOKEN, ask).await;
    let account = (!check.has_failed()).then_some(account);
    (check, account)
}

pub fn failed(name: &str, error: AccountError, fix: &str) -> Check {
    match error {
        AccountError::Unavailable(_) => Check::outage(name, error),
        _ => Check::fail(name, error, fix),
    }
}

async fn webhook(account: &LineAccount, draft: &Draft) -> Check {
    let set_it = "Set MISHU_PUBLIC_URL to this server's https:// address, and run `mishu setup`";
    let webhook = match account.webhook().await {
        Ok(Some(webhook)) if !webhook.endpoint.is_empty() => webhook,
        Ok(_) => return Check::fail(WEBHOOK, "LINE has no webhook address", set_it),
        Err(error) => return failed(WEBHOOK, error, set_it),
    };
    let address = &webhook.endpoint;
    let wanted = draft.webhook_address().ok().flatten();
    let is_ours = wanted.as_ref().map_or(address.ends_with("/webhook/line"), |it| it == address);
    if !is_ours {
        let wanted = wanted.as_deref().unwrap_or("an address that ends in /webhook/line");
        let fix = if webhook.active { set_it.into() } else { format!("{set_it}. {USE_WEBHOOK}") };
        return Check::fail(WEBHOOK, format!("LINE sends to {address}, not to {wanted}"), fix);
    }
    if !webhook.active {
        return Check::fail(WEBHOOK, format!("{address} is set, but switched off"), USE_WEBHOOK);
    }
    let verify = "Press Verify on the channel's Messaging API tab";
    match account.test_webhook().await {
        Ok(test) if test.success => Check::ok(WEBHOOK, format!("LINE reaches {address}")),
        Ok(test) if test.status_code == 401 => Check::fail(
            WEBHOOK,
            format!("{address} refuses LINE's signature"),
            "Give the server the LINE_CHANNEL_SECRET of this channel, and restart it",
        ),
        Ok(test) if test.reason == "REQUEST_TIMEOUT" => Check::fail(
            WEBHOOK,
            format!("{address} did not answer LINE in time"),
            "If the server was asleep, try again now, and keep webhook redelivery on",
        ),
        Ok(test) => Check::fail(
            WEBHOOK,
            format!("LINE cannot deliver to {address} (status {})", test.status_code),
            "Start the server, and see that this address leads to it with a public certificate",
        ),
        Err(error) => {
            Check::warn(WEBHOOK, format!("{address} is on, but untried: {error}"), verify)
        }
    }
}

async fn quota(account: &LineAccount) -> Check {
    let fix = "Wait for the 1st, or change the plan in the LINE Official Account Manager. \
               What cannot be pushed comes with the next reply";
    match account.channel.quota().await {
        Ok(Quota::Unlimited) => Check::ok(QUOTA, "pushes are unlimited"),
        Ok(Quota::Limited { limit, used }) => {
            let detail = format!("{used} of this month's {limit} pushes are used");
            match limit.saturating_sub(used) {
                0 => Check::fail(QUOTA, detail, fix),
                left if left <= limit / 10 => Check::warn(QUOTA, detail, fix),
                _ => Check::ok(QUOTA, detail),
            }
        }
        Err(error) => Check::outage(QUOTA, error),
    }
}

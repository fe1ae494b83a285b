//! Going to sleep, and being woken.

use anyhow::ensure;
use chrono::TimeDelta;

use super::values::Values;
use crate::{adapters::qstash::QStashSettings, application::workers::idle_exit::SleepSettings};

pub fn sleep(values: &Values) -> anyhow::Result<SleepSettings> {
    let span = |name| anyhow::Ok(values.seconds(name)?.map(TimeDelta::from_std).transpose()?);
    Ok(SleepSettings {
        idle_exit: span("MISHU_IDLE_EXIT_SECONDS")?,
        heartbeat: span("MISHU_WAKE__HEARTBEAT_SECONDS")?,
        has_notion_webhook: values.secret("MISHU_NOTION__WEBHOOK_TOKEN")?.is_some(),
    })
}

pub fn qstash(values: &Values) -> anyhow::Result<Option<QStashSettings>> {
    // QSTASH_URL is the name under which Upstash's console gives the address of one's region.
    let regional = values.base_url("QSTASH_URL", "https://qstash.upstash.io")?;
    let base_url = values.base_url("MISHU_QSTASH__BASE_URL", &regional)?;
    let public_url = values.base_url("MISHU_PUBLIC_URL", "")?;
    let Some(token) = values.secret("QSTASH_TOKEN")? else { return Ok(None) };
    ensure!(
        !public_url.is_empty(),
        "QSTASH_TOKEN is set, so set MISHU_PUBLIC_URL too, to this server's address from outside"
    );
    Ok(Some(QStashSettings { token, base_url, tick_url: format!("{public_url}/tick") }))
}

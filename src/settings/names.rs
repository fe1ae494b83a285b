//! Every name that a setting can have.

use anyhow::anyhow;

pub const PREFIX: &str = "MISHU_";

const ALL: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "LINE_CHANNEL_ACCESS_TOKEN",
    "LINE_CHANNEL_ID",
    "LINE_CHANNEL_SECRET",
    "MISHU_ADMIN_TOKEN",
    "MISHU_AGENT__DAILY_TOKENS",
    "MISHU_AGENT__DEADLINE_SECONDS",
    "MISHU_AGENT__MAX_ROUNDS",
    "MISHU_AGENT__STALL_SECONDS",
    "MISHU_ANTHROPIC__BASE_URL",
    "MISHU_CALENDARS",
    "MISHU_CLAUDE_AGENT__COMMAND",
    "MISHU_CURRENCY",
    "MISHU_DATABASE_URL",
    "MISHU_EXTRAS",
    "MISHU_FETCH__ALLOW_HOSTS",
    "MISHU_GEMINI__BASE_URL",
    "MISHU_HOST",
    "MISHU_IDLE_EXIT_SECONDS",
    "MISHU_LANGUAGE",
    "MISHU_LEASE_SECONDS",
    "MISHU_LINE__BASE_URL",
    "MISHU_LINE__DATA_URL",
    "MISHU_LINE__OWNER",
    "MISHU_LOG",
    "MISHU_MCP__SERVERS",
    "MISHU_MODEL",
    "MISHU_NOTION__BASE_URL",
    "MISHU_NOTION__COLUMNS",
    "MISHU_NOTION__DATABASE",
    "MISHU_NOTION__EVENT_DATABASE",
    "MISHU_NOTION__EXPENSE_DATABASE",
    "MISHU_NOTION__IDEA_DATABASE",
    "MISHU_NOTION__INCOME_DATABASE",
    "MISHU_NOTION__NOTE_DATABASE",
    "MISHU_NOTION__PULL_SECONDS",
    "MISHU_NOTION__SCAN_SECONDS",
    "MISHU_NOTION__TASK_DATABASE",
    "MISHU_NOTION__WEBHOOK_TOKEN",
    "MISHU_OPENAI__BASE_URL",
    "MISHU_PUBLIC_URL",
    "MISHU_QSTASH__BASE_URL",
    "MISHU_QUICK",
    "MISHU_SHELL__ALLOW",
    "MISHU_SKILLS_DIR",
    "MISHU_TELEGRAM__BASE_URL",
    "MISHU_TELEGRAM__OWNER",
    "MISHU_TELEGRAM__WEBHOOK_SECRET",
    "MISHU_TIMEZONE",
    "MISHU_TRANSCRIBE",
    "MISHU_WAKE__HEARTBEAT_SECONDS",
    "NOTION_TOKEN",
    "OPENAI_API_KEY",
    "PORT",
    "QSTASH_TOKEN",
    "QSTASH_URL",
    "TELEGRAM_BOT_TOKEN",
];

pub fn find(name: &str) -> Option<&'static str> {
    ALL.iter().copied().find(|known| *known == name)
}

/// The name for a key of `mishu.toml`: `line.owner` is `MISHU_LINE__OWNER`, and
/// `line.channel_secret` is `LINE_CHANNEL_SECRET`.
pub fn of_toml_key(key: &str) -> String {
    let vendors_name = key.replace('.', "_").to_ascii_uppercase();
    match find(&vendors_name) {
        Some(name) => name.to_owned(),
        None => format!("{PREFIX}{}", key.replace('.', "__").to_ascii_uppercase()),
    }
}

/// The error for a name that is no setting. It suggests the nearest one that is.
pub fn unknown(name: &str, origin: &str) -> anyhow::Error {
    let bare = |name: &str| name.trim_start_matches(PREFIX).replace("__", "_");
    let likeness = |known: &&str| strsim::normalized_damerau_levenshtein(&bare(name), &bare(known));
    match ALL
        .iter()
        .copied()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|known| likeness(known) > 0.6)
    {
        Some(known) => anyhow!("{name} (in {origin}) is not a setting; did you mean {known}?"),
        None => anyhow!(
            "{name} (in {origin}) is not a setting; remove it, or see docs/settings.md for the names"
        ),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_setting_is_documented() {
        let page = include_str!("../../docs/settings.md");
        let missing: Vec<_> =
            super::ALL.iter().filter(|name| !page.contains(&format!("`{name}`"))).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}

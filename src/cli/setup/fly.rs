//! The settings as `fly secrets import` reads them, so that none is shown or left in a history.

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;
use url::{Host, Url};

use super::parts::is_stray_key;
use crate::settings::Draft;

pub const COMMAND: &str = "mishu setup --fly-secrets | fly secrets import --stage";

pub fn print() -> anyhow::Result<()> {
    ensure!(!io::stdout().is_terminal(), "this prints secrets, so pipe it: {COMMAND}");
    let (draft, faults) = Draft::read();
    faults.into_iter().next().map_or(draft.settings().map(drop), Err)?;
    for engine in draft.engines()?.0 {
        // Without its address, the engine would send the user's messages to its vendor.
        let (_, address) = engine.kind.setting_names();
        ensure!(
            !is_local(address, &engine.base_url),
            "{address} is on this machine, where Fly.io cannot reach it; set MISHU_MODEL to a hosted engine, or to nothing, for this command"
        );
    }
    for (name, value) in draft.entries() {
        if !value.is_empty() && !is_local(name, value) && !is_stray_key(&draft, name) {
            writeln!(io::stdout(), "{name}={}", quoted(name, &value.replace('\n', " "))?)?;
        }
    }
    Ok(())
}

/// flyctl takes a `#` for the start of a comment unless a quote is open, and has no escapes.
fn quoted(name: &str, value: &str) -> anyhow::Result<String> {
    let Some((before, _)) = value.split_once('#') else { return Ok(value.to_owned()) };
    ensure!(
        !before.contains('"'),
        "{name} has a quote before a #, which fly secrets import would cut; set it with fly secrets set"
    );
    Ok(format!("\"{value}\""))
}

/// Whether it would mean nothing, or do harm, on another machine.
fn is_local(name: &str, value: &str) -> bool {
    let is_loopback = |url: Url| match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => matches!(name, "localhost" | "127.0.0.1"),
        None => false,
    };
    matches!(
        name,
        "PORT"
            | "MISHU_HOST"
            | "MISHU_CLAUDE_AGENT__COMMAND"
            | "MISHU_SKILLS_DIR"
            | "MISHU_MCP__SERVERS"
    ) || value.starts_with("sqlite:")
        || Url::parse(value).is_ok_and(is_loopback)
}

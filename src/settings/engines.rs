//! Which models to use, and how long to wait for them.

use std::{
    path::{self, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail};
use strum::VariantNames;
use url::{Host, Url};

use super::values::Values;
use crate::{
    adapters::llm::{EngineKind, EngineSettings},
    application::model::TurnBudget,
};

/// The stall limit and the deadline. The second fits inside the minute of a reply token.
const HOSTED_SECONDS: (u64, u64) = (20, 50);
/// A model on a home computer may have to be loaded first, and then reads slowly.
const LOCAL_SECONDS: (u64, u64) = (120, 300);
const LONG_SECONDS: u64 = 120;
const OPENAI_SPEECH_MODEL: &str = "gpt-transcribe";
/// What compatible servers commonly answer to.
const OTHER_SPEECH_MODEL: &str = "whisper-1";

pub fn read(values: &Values) -> anyhow::Result<Vec<EngineSettings>> {
    let stall = values.seconds("MISHU_AGENT__STALL_SECONDS")?;
    let list = values.text("MISHU_MODEL").filter(|list| *list != "none").unwrap_or_default();
    let entries = list.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    entries.map(|entry| engine(values, "MISHU_MODEL", entry, stall)).collect()
}

pub fn budget(values: &Values, engines: &[EngineSettings]) -> anyhow::Result<TurnBudget> {
    let has_local = engines.iter().any(|engine| is_local(&engine.base_url));
    let (_, deadline) = if has_local { LOCAL_SECONDS } else { HOSTED_SECONDS };
    let given = values.seconds("MISHU_AGENT__DEADLINE_SECONDS")?;
    Ok(TurnBudget {
        daily_tokens: Some(
            values.number("MISHU_AGENT__DAILY_TOKENS", 0..=u64::MAX)?.unwrap_or(2_000_000),
        )
        .filter(|cap| *cap > 0),
        max_rounds: values.number("MISHU_AGENT__MAX_ROUNDS", 1..=100)?.unwrap_or(5),
        deadline: given.unwrap_or(Duration::from_secs(deadline)),
        long_deadline: given.unwrap_or(Duration::from_secs(deadline.max(LONG_SECONDS))),
    })
}

pub fn transcriber(
    values: &Values,
    engines: &[EngineSettings],
) -> anyhow::Result<Option<EngineSettings>> {
    let can_hear =
        |engine: &EngineSettings| matches!(engine.kind, EngineKind::OpenAi | EngineKind::Gemini);
    let named = values.text("MISHU_TRANSCRIBE");
    let mut chosen = match named {
        Some("none") => None,
        Some(entry) => {
            let expected = "openai, gemini, either with /model, or none";
            let known = |text: &str| {
                matches!(text.split('/').next(), Some("openai" | "gemini")).then_some(())
            };
            values.parse("MISHU_TRANSCRIBE", expected, known)?;
            Some(engine(values, "MISHU_TRANSCRIBE", entry, None)?)
        }
        None => engines.iter().find(|engine| can_hear(engine)).cloned(),
    };
    let names_model =
        named.and_then(|entry| entry.split_once('/')).is_some_and(|(_, model)| !model.is_empty());
    if let Some(engine) =
        chosen.as_mut().filter(|engine| engine.kind == EngineKind::OpenAi && !names_model)
    {
        let is_openai = engine.base_url == EngineKind::OpenAi.default_base_url();
        if is_openai { OPENAI_SPEECH_MODEL } else { OTHER_SPEECH_MODEL }
            .clone_into(&mut engine.model);
    }
    Ok(chosen)
}

fn engine(
    values: &Values,
    setting: &str,
    entry: &str,
    stall: Option<Duration>,
) -> anyhow::Result<EngineSettings> {
    let (name, model) = entry.split_once('/').unwrap_or((entry, ""));
    let kind: EngineKind = name.parse().ok().with_context(|| {
        let engines = EngineKind::VARIANTS.join(", ");
        // Anything long is more likely a key that was pasted in the wrong place.
        let name = if name.len() <= 20 { format!(" {name:?}") } else { String::new() };
        format!("{setting} names an unknown engine{name}; write engine/model, where engine is one of: {engines}")
    })?;
    let (key_name, url_name) = kind.setting_names();
    let base_url = values.base_url(url_name, kind.default_base_url())?;
    let api_key = values.secret(key_name)?;
    if api_key.is_none() && kind == EngineKind::ClaudeAgent {
        bail!("{setting} names {name}, so set {key_name}; a Claude login is never used");
    }
    if api_key.is_none() && base_url == kind.default_base_url() {
        bail!(
            "{setting} names {name}, so set {key_name}, or set {url_name} to a server that needs no key"
        );
    }
    let (default_stall, _) = if is_local(&base_url) { LOCAL_SECONDS } else { HOSTED_SECONDS };
    let model = if model.is_empty() { kind.default_model() } else { model }.to_owned();
    Ok(EngineSettings {
        kind,
        model,
        base_url,
        api_key,
        stall: stall.unwrap_or(Duration::from_secs(default_stall)),
        command: values.parse("MISHU_CLAUDE_AGENT__COMMAND", "a program's path", program)?,
    })
}

/// The program runs in a folder of its own, where a relative path would lead nowhere.
fn program(text: &str) -> Option<PathBuf> {
    if text.contains(path::is_separator) { path::absolute(text).ok() } else { Some(text.into()) }
}

fn is_local(base_url: &str) -> bool {
    Url::parse(base_url).is_ok_and(|url| match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_private(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unique_local(),
        Some(Host::Domain(name)) => {
            !name.contains('.') || name.ends_with(".local") || name.ends_with(".internal")
        }
        None => false,
    })
}

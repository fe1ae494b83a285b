//! Reads the three places in which settings can stand, each as a layer for `config` to merge.
//!
//! `config`'s own readers do not fit: they know nothing of the vendors' names or of misspelt ones,
//! and their errors quote the faulty line, which may hold a secret. Errors here give its number.

use std::{ffi::OsString, io::ErrorKind, path::Path};

use anyhow::{Context, anyhow, bail};

use super::{extras::MCP_SERVERS, names, notion_tables::COLUMNS, values::Values};
use crate::adapters::text_file;

pub const TOML_FILE: &str = "mishu.toml";
pub const ENV_FILE: &str = ".env";
const ENVIRONMENT: &str = "the environment";
const MAX_FILE_BYTES: u64 = 1024 * 1024;

pub fn read() -> anyhow::Result<Values> {
    let (values, faults) = read_all();
    faults.into_iter().next().map_or(Ok(values), Err)
}

/// Returns what could be read, and every fault that was met on the way.
pub fn read_all() -> (Values, Vec<anyhow::Error>) {
    let mut faults = Vec::new();
    let layers = vec![toml_file(&mut faults), env_file(&mut faults), environment(&mut faults)];
    let values = Values::layered(layers).map_err(|error| faults.push(error.into()));
    (values.unwrap_or_default(), faults)
}

fn toml_file(faults: &mut Vec<anyhow::Error>) -> Values {
    let mut values = Values::default();
    let outcome = read_if_present(TOML_FILE)
        .and_then(|text| read_table(&mut values, "", &parse_toml(&text.unwrap_or_default())?));
    faults.extend(outcome.err());
    values
}

fn env_file(faults: &mut Vec<anyhow::Error>) -> Values {
    let text = read_if_present(ENV_FILE).map_err(|fault| faults.push(fault));
    let text = text.ok().flatten().unwrap_or_default();
    let pairs = dotenvy::from_read_iter(text.as_bytes())
        .map(|pair| pair.map_err(|error| env_file_error(&text, &error)));
    variables(pairs, ENV_FILE, faults)
}

fn environment(faults: &mut Vec<anyhow::Error>) -> Values {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let pairs = std::env::vars_os().map(|(name, value)| Ok((text(name), text(value))));
    variables(pairs, ENVIRONMENT, faults)
}

pub fn read_if_present(file: &str) -> anyhow::Result<Option<String>> {
    // A folder named .env is somebody's Python environment.
    match std::fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if found.is_dir() => Ok(None),
        _ => Ok(Some(
            text_file::read(Path::new(file), MAX_FILE_BYTES)?
                .replace("\r\n", "\n")
                .replace('\r', "\n"),
        )),
    }
}

/// An unknown name is a fault only if it has our prefix, since others may be other programs' own.
fn variables(
    pairs: impl Iterator<Item = anyhow::Result<(String, String)>>,
    origin: &str,
    faults: &mut Vec<anyhow::Error>,
) -> Values {
    let mut values = Values::default();
    for pair in pairs {
        match pair {
            Ok((name, text)) => match names::find(&name) {
                Some(name) => values.set(name, &text, origin),
                None if name.starts_with(names::PREFIX) => {
                    faults.push(names::unknown(&name, origin))
                }
                None => {}
            },
            Err(fault) => faults.push(fault),
        }
    }
    values
}

fn parse_toml(text: &str) -> anyhow::Result<toml::Table> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        anyhow!("{TOML_FILE}, line {}: {}", before.matches('\n').count() + 1, error.message())
    })
}

fn read_table(values: &mut Values, parent: &str, table: &toml::Table) -> anyhow::Result<()> {
    for (key, value) in table {
        let key = format!("{parent}{key}");
        let origin = format!("{TOML_FILE}, as {key}");
        if let toml::Value::Table(nested) = value {
            match [COLUMNS, MCP_SERVERS].into_iter().find(|name| *name == names::of_toml_key(&key))
            {
                Some(name) => values.set(name, &serde_json::to_string(nested)?, &origin),
                None => read_table(values, &format!("{key}."), nested)?,
            }
            continue;
        }
        let name = names::of_toml_key(&key);
        let name = names::find(&name).ok_or_else(|| names::unknown(&name, &origin))?;
        let text =
            toml_text(value).with_context(|| format!("{key} in {TOML_FILE} is not valid"))?;
        values.set(name, &text, &origin);
    }
    Ok(())
}

fn toml_text(value: &toml::Value) -> anyhow::Result<String> {
    Ok(match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Boolean(flag) => flag.to_string(),
        toml::Value::Array(items) => {
            items.iter().map(toml_text).collect::<anyhow::Result<Vec<_>>>()?.join(",")
        }
        _ => bail!("write a string, a whole number, true, false or a list of these"),
    })
}

fn env_file_error(text: &str, error: &dotenvy::Error) -> anyhow::Error {
    let faulty = match error {
        dotenvy::Error::LineParse(line, _) => line.lines().next().unwrap_or_default().trim(),
        _ => "",
    };
    let line = text.lines().position(|line| line.contains(faulty)).unwrap_or_default() + 1;
    anyhow!(
        "{ENV_FILE}, line {line}: write NAME=value, in single quotes if the value has spaces, quotes or backslashes"
    )
}

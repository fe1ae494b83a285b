//! Reads the three places in which settings can stand. A parser's own message may quote a line
//! that holds a secret, so errors here give only its number.

use std::{io::ErrorKind, path::Path};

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

/// Reads on past each fault.
pub fn read_all() -> (Values, Vec<anyhow::Error>) {
    let (mut values, mut faults) = (Values::default(), Vec::new());
    let from_toml = read_if_present(TOML_FILE)
        .and_then(|text| read_table(&mut values, "", &parse_toml(&text.unwrap_or_default())?));
    faults.extend(from_toml.err());
    match read_if_present(ENV_FILE).map(Option::unwrap_or_default) {
        Ok(text) => faults.extend(dotenvy::from_read_iter(text.as_bytes()).filter_map(|pair| {
            let pair = pair.map_err(|error| env_file_error(&text, &error));
            pair.and_then(|(name, value)| add_variable(&mut values, &name, &value, ENV_FILE)).err()
        })),
        Err(fault) => faults.push(fault),
    }
    for (name, value) in std::env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        faults.extend(add_variable(&mut values, &name, &value, ENVIRONMENT).err());
    }
    (values, faults)
}

pub fn read_if_present(file: &str) -> anyhow::Result<Option<String>> {
    // A folder named .env is somebody's Python environment.
    match std::fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if found.is_dir() => Ok(None),
        _ => Ok(Some(
            text_file::read_any(Path::new(file), MAX_FILE_BYTES)?
                .replace("\r\n", "\n")
                .replace('\r', "\n"),
        )),
    }
}

/// Names without our prefix may be other programs' own.
fn add_variable(
    values: &mut Values,
    name: &str,
    value: &str,
    place: &'static str,
) -> anyhow::Result<()> {
    match names::find(name) {
        Some(name) => values.set(name, value, place),
        None if name.starts_with(names::PREFIX) => names::refuse_unknown(name, place)?,
        None => {}
    }
    Ok(())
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
        if let toml::Value::Table(nested) = value {
            match [COLUMNS, MCP_SERVERS].into_iter().find(|name| *name == names::of_toml_key(&key))
            {
                Some(name) => values.set(name, &serde_json::to_string(nested)?, TOML_FILE),
                None => read_table(values, &format!("{key}."), nested)?,
            }
            continue;
        }
        let name = names::of_toml_key(&key);
        let Some(name) = names::find(&name) else {
            return names::refuse_unknown(&name, &format!("{TOML_FILE}, as {key}"));
        };
        let text =
            toml_text(value).with_context(|| format!("{key} in {TOML_FILE} is not valid"))?;
        values.set(name, &text, TOML_FILE);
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

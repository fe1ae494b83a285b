//! The optional tools.

use std::{collections::BTreeMap, path::PathBuf};

use strum::{EnumString, VariantNames};

use super::values::Values;
use crate::adapters::mcp::ServerSettings;

/// A table in `mishu.toml`, and JSON elsewhere.
pub const MCP_SERVERS: &str = "MISHU_MCP__SERVERS";

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Extra {
    Skills,
    WebFetch,
    ExecShell,
    ExecuteCode,
    Delegate,
    Schedule,
}

#[derive(Debug, Clone, Default)]
pub struct ExtrasSettings {
    pub on: Vec<Extra>,
    pub skills_folder: Option<PathBuf>,
    pub allowed_programs: Vec<String>,
    pub allowed_hosts: Vec<String>,
    pub mcp_servers: BTreeMap<String, ServerSettings>,
}

pub fn read(values: &Values) -> anyhow::Result<ExtrasSettings> {
    let names = format!("any of {}, with commas between", Extra::VARIANTS.join(", "));
    let extras = |text: &str| {
        items(text).filter(|name| *name != "none").map(|name| name.parse().ok()).collect()
    };
    let list = |name| items(values.text(name).unwrap_or_default());
    let servers =
        "a table for each server, with command, and optionally args, env and read; see docs/mcp.md";
    Ok(ExtrasSettings {
        on: values.parse("MISHU_EXTRAS", &names, extras)?.unwrap_or_default(),
        skills_folder: values.text("MISHU_SKILLS_DIR").map(PathBuf::from),
        allowed_programs: list("MISHU_SHELL__ALLOW").map(str::to_owned).collect(),
        allowed_hosts: list("MISHU_FETCH__ALLOW_HOSTS").map(str::to_lowercase).collect(),
        mcp_servers: values
            .parse(MCP_SERVERS, servers, |text| serde_json::from_str(text).ok())?
            .unwrap_or_default(),
    })
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

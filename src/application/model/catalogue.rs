//! The tools that a model may be offered. Their descriptions and schemas are in `prompts/tools/`.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;
use serde_json::Value;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::ports::tool::{Effect, ToolDefinition, ToolHandler};

#[derive(Clone)]
pub enum Tool {
    Record(RecordTool),
    Extra(ExtraTool),
    /// Another server's, whose handler acts at once.
    Remote(ToolDefinition),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RecordTool {
    CreateRecord,
    QueryRecords,
    UpdateRecord,
    DeleteRecord,
    Undo,
    SetPreference,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ExtraTool {
    ReadSkill,
    WebFetch,
    ExecShell,
    ExecuteCode,
    SchedulePrompt,
    Delegate,
}

#[derive(Deserialize)]
struct Spec {
    description: String,
    parameters: Value,
}

macro_rules! specs {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../prompts/tools/", $name, ".json")))),+]
    };
}

static SPECS: LazyLock<HashMap<&str, Spec>> = LazyLock::new(|| {
    let files = specs!(
        "create_record",
        "query_records",
        "update_record",
        "delete_record",
        "undo",
        "set_preference",
        "read_skill",
        "web_fetch",
        "exec_shell",
        "execute_code",
        "schedule_prompt",
        "delegate"
    );
    let read = |(name, json)| (name, serde_json::from_str(json).expect("the tool's spec is valid"));
    files.into_iter().map(read).collect()
});

impl Tool {
    pub fn name(&self) -> &str {
        match self {
            Self::Record(tool) => tool.into(),
            Self::Extra(tool) => tool.into(),
            Self::Remote(tool) => &tool.name,
        }
    }

    pub fn effect(&self) -> Effect {
        match self {
            Self::Record(RecordTool::QueryRecords)
            | Self::Extra(ExtraTool::ReadSkill | ExtraTool::WebFetch | ExtraTool::Delegate) => {
                Effect::Read
            }
            Self::Record(_) | Self::Extra(_) => Effect::Action,
            Self::Remote(tool) => tool.effect,
        }
    }

    pub fn schema(&self) -> Value {
        match self {
            Self::Remote(tool) => tool.parameters.clone(),
            _ => self.spec().parameters.clone(),
        }
    }

    pub fn define(&self, handler: ToolHandler) -> ToolDefinition {
        let description = match self {
            Self::Remote(tool) => &tool.description,
            _ => &self.spec().description,
        };
        ToolDefinition {
            name: self.name().to_owned(),
            description: description.clone(),
            parameters: self.schema(),
            effect: self.effect(),
            handler,
        }
    }

    fn spec(&self) -> &'static Spec {
        SPECS.get(self.name()).expect("each of our own tools has a spec")
    }
}

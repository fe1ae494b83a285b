//! The tools that a model may call. Their descriptions and schemas are in `prompts/tools/`.

mod arguments;
mod change_record;
mod create_record;
mod lead;
mod query_records;
mod set_preference;
mod undo;
mod when;

use std::{borrow::Cow, sync::Arc};

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::{Map, Value};

pub(super) use self::arguments::Arguments;
use super::{
    phrases::phrase,
    turn::{Refusal, Turn},
};
use crate::domain::record::RecordError;
use crate::ports::{
    StoreError,
    tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
};

/// The tool of this name, as `prompts/tools/` describes it.
macro_rules! tool {
    ($turn:expr, $name:literal, $effect:ident, $run:expr) => {{
        use $crate::application::tools::{Spec, define};
        static SPEC: std::sync::LazyLock<Spec> = std::sync::LazyLock::new(|| {
            Spec::read(include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/prompts/tools/",
                $name,
                ".json"
            )))
        });
        define($turn, $name, &SPEC, $crate::ports::tool::Effect::$effect, $run)
    }};
}
pub(super) use tool;

/// Always the same tools in the same order, so that providers can cache them.
pub fn for_turn(turn: &Arc<Turn>) -> Vec<ToolDefinition> {
    vec![
        tool!(turn, "create_record", Action, create_record::run),
        tool!(turn, "query_records", Read, query_records::run),
        tool!(turn, "update_record", Action, change_record::update),
        tool!(turn, "delete_record", Action, change_record::delete),
        tool!(turn, "undo", Action, undo::run),
        tool!(turn, "set_preference", Action, set_preference::run),
    ]
}

#[derive(Deserialize)]
pub(super) struct Spec {
    description: String,
    parameters: Value,
    /// Further parameters, which would only cost tokens in a private chat.
    #[serde(default)]
    in_groups: Map<String, Value>,
}

impl Spec {
    pub fn read(json: &str) -> Self {
        serde_json::from_str(json).expect("the tool's spec is valid")
    }
}

pub(super) fn define<Running>(
    turn: &Arc<Turn>,
    name: &'static str,
    spec: &'static Spec,
    effect: Effect,
    run: impl Fn(Arc<Turn>, Arguments) -> Running + Send + Sync + 'static,
) -> ToolDefinition
where
    Running: Future<Output = Result<ToolResult, StoreError>> + Send + 'static,
{
    let mut schema = Cow::Borrowed(&spec.parameters);
    if turn.is_in_group()
        && let Some(Value::Object(known)) = schema.to_mut().get_mut("properties")
    {
        known.extend(spec.in_groups.clone());
    }
    let (turn, parameters) = (turn.clone(), Value::clone(&schema));
    let handler = move |call: ToolCall| {
        let (turn, running) = (turn.clone(), run(turn.clone(), Arguments::new(call, &schema)));
        async move {
            if turn.log().store_error.is_none() {
                turn.log().tools.push(name.to_owned());
                match running.await {
                    Ok(result) => return result,
                    Err(error) => turn.log().store_error = Some(error),
                }
            }
            ToolResult { flow: Flow::End, ..ToolResult::error(phrase("store_failed", &[])) }
        }
        .boxed()
    };
    ToolDefinition {
        name: name.to_owned(),
        description: spec.description.clone(),
        parameters,
        effect,
        handler: Arc::new(handler),
    }
}

fn done(flow: Flow) -> ToolResult {
    ToolResult::success(phrase(if flow == Flow::End { "done" } else { "done_continue" }, &[]), flow)
}

fn not_changed(fault: &str) -> ToolResult {
    ToolResult::error(phrase("not_changed", &[("fault", fault)]))
}

/// An error that the user is told of too, unless the model mends it.
pub(super) fn refuse(
    turn: &Turn,
    round: u32,
    content: &str,
    fault: &str,
    cause: Option<RecordError>,
) -> ToolResult {
    turn.log().refusals.push(Refusal { round, content: content.to_owned(), cause });
    ToolResult::error(phrase("not_saved", &[("fault", fault)]))
}

//! The tools that a model may call. Their descriptions and schemas are in `prompts/tools/`.

mod arguments;
mod create_record;
mod query_records;

use std::sync::Arc;

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::Value;

use self::arguments::Arguments;
use super::{phrases::phrase, turn::Turn};
use crate::ports::{
    StoreError,
    tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
};

/// Always the same tools in the same order, so that providers can cache them.
pub fn for_turn(turn: &Arc<Turn>) -> Vec<ToolDefinition> {
    macro_rules! tool {
        ($name:ident, $effect:ident) => {{
            let spec = include_str!(concat!("../../../prompts/tools/", stringify!($name), ".json"));
            define(turn, stringify!($name), spec, Effect::$effect, $name::run)
        }};
    }
    vec![tool!(create_record, Action), tool!(query_records, Read)]
}

#[derive(Deserialize)]
struct Spec {
    description: String,
    parameters: Value,
}

fn define<Running>(
    turn: &Arc<Turn>,
    name: &'static str,
    spec: &str,
    effect: Effect,
    run: fn(Arc<Turn>, Arguments) -> Running,
) -> ToolDefinition
where
    Running: Future<Output = Result<ToolResult, StoreError>> + Send + 'static,
{
    let Spec { description, parameters } =
        serde_json::from_str(spec).expect("the tool's spec is valid");
    let (turn, schema) = (turn.clone(), parameters.clone());
    let handler = move |call: ToolCall| {
        let (turn, arguments) = (turn.clone(), Arguments::new(call, &schema));
        async move {
            if turn.log().store_error.is_none() {
                turn.log().tools.push(name.to_owned());
                match run(turn.clone(), arguments).await {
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
        description,
        parameters,
        effect,
        handler: Arc::new(handler),
    }
}

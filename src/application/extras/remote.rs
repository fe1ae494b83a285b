//! Other servers' tools: what they return is outside content, and what they do needs the tap.

use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::Value;

use super::approval::hold;
use crate::{
    application::turn::Turn,
    domain::approval::HeldAction,
    ports::tool::{Effect, Flow, ToolCall, ToolDefinition},
};

pub fn guarded(turn: &Arc<Turn>, tool: ToolDefinition) -> ToolDefinition {
    let (turn, inner) = (turn.clone(), Arc::new(tool.clone()));
    let handler = move |call: ToolCall| {
        let (turn, tool) = (turn.clone(), inner.clone());
        async move {
            turn.log().tools.push(tool.name.clone());
            if tool.effect == Effect::Action {
                let shown = format!("🔌 {} {}", tool.name, Value::from(call.arguments.clone()));
                return hold(
                    &turn,
                    HeldAction::Remote { tool: tool.name.clone(), arguments: call.arguments },
                    shown,
                    Flow::End,
                );
            }
            turn.log().extras.has_read_outside = true;
            (tool.handler)(call).await
        }
        .boxed()
    };
    ToolDefinition { handler: Arc::new(handler), ..tool }
}

//! Brings a model's calls back to the session that owns the turn's state. An engine gets handlers
//! that only pass a call on and wait, so nothing is shared with it.

use std::sync::Arc;

use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::{catalogue::Tool, phrases::phrase};
use crate::ports::tool::{Flow, ToolCall, ToolDefinition, ToolResult};

pub struct Request {
    pub tool: Tool,
    pub call: ToolCall,
    pub answer: oneshot::Sender<ToolResult>,
}

pub type Calls = mpsc::UnboundedReceiver<Request>;

pub fn connect<'a>(tools: impl Iterator<Item = &'a Tool>) -> (Vec<ToolDefinition>, Calls) {
    let (sender, calls) = mpsc::unbounded_channel();
    let define = |tool: &Tool| {
        let (sender, called) = (sender.clone(), tool.clone());
        let handler = move |call| {
            let (answer, result) = oneshot::channel();
            sender.send(Request { tool: called.clone(), call, answer }).ok();
            // The session stops answering only when the store has failed.
            let abandoned = |_| ToolResult {
                flow: Flow::End,
                ..ToolResult::error(phrase("store_failed", &[]))
            };
            result.map(move |result| result.unwrap_or_else(abandoned)).boxed()
        };
        tool.define(Arc::new(handler))
    };
    (tools.map(define).collect(), calls)
}

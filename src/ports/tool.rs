//! Something that a model may call. Engines know nothing of records or receipts, only this.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};

#[derive(Clone)]
pub struct ToolDefinition {
    /// Lower case, digits and underscores, at most 40 characters.
    pub name: String,
    pub description: String,
    /// Portable JSON Schema: an object of plain types, with no `$ref`, union, pattern or format.
    pub parameters: Value,
    pub effect: Effect,
    /// Checks its own arguments, and names the fault in an error result.
    pub handler: ToolHandler,
}

pub type ToolHandler = Arc<dyn Fn(ToolCall) -> BoxFuture<'static, ToolResult> + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Safe to run again, or by mistake.
    Read,
    /// Changes something.
    Action,
}

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub arguments: Map<String, Value>,
    /// Which response of the model the call came in, from 1.
    pub round: u32,
    /// How many calls of the same round come after this one.
    pub calls_after: usize,
    /// Whether the model also wrote something for the user in that round.
    pub has_words: bool,
}

impl ToolCall {
    /// A call that a program makes, outside any round of a model.
    pub fn alone(arguments: Map<String, Value>) -> Self {
        Self { arguments, round: 1, calls_after: 0, has_words: false }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolResult {
    pub content: String,
    pub is_error: bool,
    pub flow: Flow,
}

/// A round in which every call says `End` ends the turn without another model call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// A round in which every call says this does not count against the budget, the first few times.
    ContinueFree,
    End,
}

impl ToolResult {
    pub fn success(content: impl Into<String>, flow: Flow) -> Self {
        Self { content: content.into(), is_error: false, flow }
    }

    /// The turn goes on, so that the model can mend the call.
    pub fn error(fault: impl Into<String>) -> Self {
        Self { content: fault.into(), is_error: true, flow: Flow::Continue }
    }
}

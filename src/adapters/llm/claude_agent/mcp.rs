//! Our tools, served to the CLI as an MCP server over its own control channel.
//!
//! The CLI asks for a call as soon as its block has streamed, when the response may yet be cut
//! off. So a request runs nothing: it waits here until the loop has run the whole round.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::text;
use crate::{
    adapters::llm::{
        failure::{Class, Failure},
        model::Call,
        transport::MAX_CALLS,
    },
    ports::tool::{ToolDefinition, ToolResult},
};

pub const SERVER: &str = "mishu";

pub struct ToolServer {
    tools: Vec<ToolDefinition>,
    unanswered: Vec<Value>,
    /// By the id of the call.
    results: HashMap<String, ToolResult>,
}

impl ToolServer {
    pub fn new(tools: &[ToolDefinition]) -> Self {
        Self { tools: tools.to_vec(), unanswered: Vec::new(), results: HashMap::new() }
    }

    /// Our name for the tool that the CLI knows by this one.
    pub fn own_name<'a>(&self, name: &'a str) -> Option<&'a str> {
        let bare = name.strip_prefix("mcp__")?.strip_prefix(SERVER)?.strip_prefix("__")?;
        self.tools.iter().any(|tool| tool.name == bare).then_some(bare)
    }

    /// A tool of the CLI's own could reach this machine, and a model without ours can only pretend.
    pub fn check_offered(&self, init: &Value) -> Result<(), Failure> {
        let is_ours = |name: &Value| name.as_str().and_then(|name| self.own_name(name)).is_some();
        match init.get("tools").and_then(Value::as_array) {
            Some(names) if names.len() == self.tools.len() && names.iter().all(is_ours) => Ok(()),
            _ => Err(Failure::new(Class::Unusable, "the Claude CLI offers other tools than ours")),
        }
    }

    pub fn accept(&mut self, request: Value) -> Result<(), Failure> {
        if self.unanswered.len() > MAX_CALLS {
            return Err(Failure::new(Class::TooManyCalls, "requests from the Claude CLI"));
        }
        self.unanswered.push(request);
        Ok(())
    }

    pub fn set_results(&mut self, results: &[(Call, ToolResult)]) {
        self.results = results.iter().map(|(call, it)| (call.id.clone(), it.clone())).collect();
    }

    /// The replies to those requests that can be answered by now.
    pub fn take_replies(&mut self) -> Vec<Value> {
        let mut replies = Vec::new();
        for request in std::mem::take(&mut self.unanswered) {
            match self.reply(&request) {
                Some(reply) => replies.push(json!({"type": "control_response", "response": reply})),
                None => self.unanswered.push(request),
            }
        }
        replies
    }

    fn reply(&mut self, request: &Value) -> Option<Value> {
        let id = request.get("request_id");
        let message = request.pointer("/request/message");
        let Some(message) = message.filter(|_| text(request, "/request/subtype") == "mcp_message")
        else {
            return Some(json!({"subtype": "error", "request_id": id, "error": "unsupported"}));
        };
        let (kind, body) = self.serve(message)?;
        let reply = json!({"jsonrpc": "2.0", "id": message.get("id"), kind: body});
        Some(json!({"subtype": "success", "request_id": id, "response": {"mcp_response": reply}}))
    }

    fn serve(&mut self, message: &Value) -> Option<(&'static str, Value)> {
        let result = match text(message, "/method") {
            "initialize" => json!({
                "protocolVersion": text(message, "/params/protocolVersion"),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": SERVER, "version": env!("CARGO_PKG_VERSION")},
            }),
            "tools/list" => json!({"tools": self.tools.iter().map(describe).collect::<Value>()}),
            "tools/call" => {
                let id = text(message, "/params/_meta/claudecode~1toolUseId");
                let ToolResult { content, is_error, .. } = self.results.remove(id)?;
                json!({"content": [{"type": "text", "text": content}], "isError": is_error})
            }
            method if method == "ping" || method.starts_with("notifications/") => json!({}),
            _ => return Some(("error", json!({"code": -32601, "message": "Method not found"}))),
        };
        Some(("result", result))
    }
}

fn describe(ToolDefinition { name, description, parameters, .. }: &ToolDefinition) -> Value {
    // Without the mark, the CLI may hide a tool behind a search.
    let meta = json!({"anthropic/alwaysLoad": true});
    json!({"name": name, "description": description, "inputSchema": parameters, "_meta": meta})
}

//! The scripted model behind a Claude CLI, which speaks Anthropic's API in a way of its own.

use serde_json::Value;

use super::{
    http::{Request, Response},
    model::{Reply, Seen, Trouble, Wire, items},
    model_anthropic::Anthropic,
    process::Mishu,
};

pub const FAKE: ClaudeAgent = ClaudeAgent::Fake;
const FAKE_CLI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/support/claude_cli.py");

pub enum ClaudeAgent {
    Fake,
    /// The program that `TEST_CLAUDE_CLI` names.
    Real,
}

impl Wire for ClaudeAgent {
    fn engine(&self) -> &'static str {
        "claude-agent"
    }

    fn configure(&self, mishu: &mut Mishu, url: &str) {
        let command = match self {
            Self::Fake => FAKE_CLI.to_owned(),
            Self::Real => std::env::var("TEST_CLAUDE_CLI").expect("TEST_CLAUDE_CLI should be set"),
        };
        Anthropic.configure(mishu, url);
        mishu.set("MISHU_MODEL", self.engine()).set("MISHU_CLAUDE_AGENT__COMMAND", command);
        mishu.set("PATH", "/usr/bin:/bin");
    }

    fn check(&self, request: &Request) -> Result<(), (u16, String)> {
        // The real CLI sets the effort in a system message, which a beta header of its own allows.
        let mut body = request.json();
        if let Some(messages) = body["messages"].as_array_mut() {
            messages.retain(|message| message["role"] != "system");
        }
        Anthropic.check(&Request { body: body.to_string().into(), ..request.clone() })
    }

    fn drops_thinking(&self, body: &Value) -> bool {
        Anthropic.drops_thinking(body)
    }

    fn read(&self, body: &Value) -> Seen {
        Seen { forbids_tools: items(&body["tools"]).is_empty(), ..Anthropic.read(body) }
    }

    fn reply(&self, request: &Request, reply: &Reply, serial: usize) -> Response {
        let calls =
            reply.calls.iter().map(|(name, it)| (format!("mcp__mishu__{name}"), it.clone()));
        let reply = Reply { text: reply.text.clone(), calls: calls.collect(), ..*reply };
        Anthropic.reply(request, &reply, serial)
    }

    fn error(&self, status: u16, message: &str) -> Response {
        Anthropic.error(status, message)
    }

    fn trouble(&self, trouble: Trouble) -> Response {
        Anthropic.trouble(trouble)
    }

    fn ping(&self) -> &'static str {
        Anthropic.ping()
    }
}

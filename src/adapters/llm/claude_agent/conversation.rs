//! The exchange with one CLI process: the handshake, the prompt, and then response after response.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::{child::Child, errors, launch, mcp::ToolServer, round::Round, text};
use crate::adapters::llm::{
    EngineSettings,
    failure::{Class, Failure},
    model::Response,
    transcript::{ToolUse, Transcript},
};

/// Older ones ignore `client_composed`.
const OLDEST_VERSION: [u32; 3] = [2, 1, 248];

pub struct Conversation {
    pub tools: ToolServer,
    child: Child,
    outbox: Vec<Value>,
    /// Kept back until the CLI has told its version.
    prompt: Option<Value>,
}

impl Conversation {
    pub fn start(
        settings: &EngineSettings,
        transcript: &Transcript<'_>,
        max_rounds: u32,
    ) -> Result<Self, Failure> {
        let hello = json!({"subtype": "initialize", "hooks": null});
        let (tools, max_rounds) = match transcript.tool_use {
            ToolUse::Allowed => (transcript.tools, max_rounds),
            // The CLI has no way to declare tools and forbid them.
            ToolUse::Forbidden => (&[][..], 1),
        };
        Ok(Self {
            tools: ToolServer::new(tools),
            child: Child::spawn(|home| launch::command(settings, transcript, max_rounds, home))?,
            outbox: vec![json!({"type": "control_request", "request_id": "1", "request": hello})],
            prompt: Some(launch::prompt(transcript)),
        })
    }

    pub async fn next_response(&mut self, stall: Duration) -> Result<Response, Failure> {
        let mut round = Round::default();
        let mut stalls_at = Instant::now() + stall;
        loop {
            let line = timeout_at(stalls_at, self.exchange()).await.map_err(|_| {
                Failure::new(Class::Stalled, format!("no content for {} s", stall.as_secs()))
            })??;
            match (text(&line, "/type"), text(&line, "/subtype")) {
                ("control_response", _) => self.release_prompt(&line)?,
                ("control_request", _) => self.tools.accept(line)?,
                ("system", "init") => self.tools.check_offered(&line)?,
                ("system", "api_retry") => return Err(errors::of_retry(&line)),
                ("result", _) => return Err(errors::of_result(&line, &round.error)),
                ("assistant", _) => round.add_blocks(&line, &self.tools)?,
                ("stream_event", _) => match text(&line, "/event/type") {
                    "message_stop" => return round.finish(),
                    "ping" => {}
                    _ => {
                        round.add_event(&line);
                        stalls_at = Instant::now() + stall;
                    }
                },
                _ => {}
            }
        }
    }

    pub async fn end(mut self) {
        self.child.stop().await;
    }

    async fn exchange(&mut self) -> Result<Value, Failure> {
        self.outbox.extend(self.tools.take_replies());
        for message in self.outbox.drain(..) {
            self.child.send(&message).await;
        }
        self.child.receive().await
    }

    fn release_prompt(&mut self, greeting: &Value) -> Result<(), Failure> {
        let version = text(greeting, "/response/response/claude_code_version");
        let numbers = version.split(['.', '-', '+']).map_while(|number| number.parse::<u32>().ok());
        if numbers.lt(OLDEST_VERSION) {
            let detail = "the Claude CLI is too old to keep a user's text inert; update it";
            return Err(Failure::new(Class::Unusable, detail));
        }
        self.outbox.extend(self.prompt.take());
        Ok(())
    }
}

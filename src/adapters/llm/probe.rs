//! Asks one engine, with no fallback behind it, for one tool call that does nothing.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use serde_json::Value;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{
    EngineSettings,
    failure::Class,
    turn::{Halt, Turn},
};
use crate::ports::{
    llm::{Part, Prompt},
    tool::{Effect, Flow, ToolDefinition, ToolHandler, ToolResult},
};

const REQUEST: &str = include_str!("../../../prompts/probe.md");
/// Real schemas, since a server may take a toy and refuse these.
const TOOLS: [(&str, &str); 2] = [
    ("query_records", include_str!("../../../prompts/tools/query_records.json")),
    ("create_record", include_str!("../../../prompts/tools/create_record.json")),
];

#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    #[error("{0}")]
    Key(String),
    #[error("{0}")]
    Credit(String),
    /// It may pass by itself.
    #[error("{0}")]
    Outage(String),
    #[error("{0}")]
    Unfit(String),
}

pub async fn probe(
    client: reqwest::Client,
    settings: EngineSettings,
    limit: Duration,
) -> Result<(), ProbeError> {
    let was_called = Arc::new(AtomicBool::new(false));
    let witness = was_called.clone();
    let handler: ToolHandler = Arc::new(move |_| {
        witness.store(true, Ordering::Relaxed);
        Box::pin(async { ToolResult::success("{}", Flow::End) })
    });
    let tools = TOOLS.map(|(name, text)| {
        let tool: Value = serde_json::from_str(text).expect("tool definitions are JSON");
        let field = |name: &str| tool.get(name).cloned().unwrap_or_default();
        ToolDefinition {
            name: name.to_owned(),
            description: field("description").as_str().unwrap_or_default().to_owned(),
            parameters: field("parameters"),
            effect: Effect::Read,
            handler: handler.clone(),
        }
    });
    let prompt = Prompt {
        system: REQUEST.to_owned(),
        parts: vec![Part::Text(REQUEST.to_owned())],
        max_rounds: 2,
        deadline: Instant::now() + limit,
        cancel: CancellationToken::new(),
    };
    let ending = super::engine(client, settings).run(&mut Turn::new(&prompt, &tools)).await;
    match ending {
        _ if was_called.load(Ordering::Relaxed) => Ok(()),
        Ok(_) => Err(ProbeError::Unfit("it answered without calling a tool".into())),
        Err(Halt::Interrupted(_)) => Err(ProbeError::Outage("it gave no answer in time".into())),
        Err(Halt::Failed(failure)) => Err(match failure.class {
            Class::BadKey => ProbeError::Key(failure.to_string()),
            Class::NoCredit | Class::DailyQuota => ProbeError::Credit(failure.to_string()),
            Class::RateLimited | Class::Unavailable | Class::Stalled => {
                ProbeError::Outage(failure.to_string())
            }
            _ => ProbeError::Unfit(failure.to_string()),
        }),
    }
}

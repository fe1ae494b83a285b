//! `execute_code`: a program that calls the record tools. Its changes are the turn's own, so one
//! undo takes them all back.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use tokio::sync::mpsc;

use crate::{
    application::{
        phrases::phrase,
        tools::{self, Arguments},
        turn::Turn,
    },
    domain::{record::RecordId, record_json::RecordJson},
    ports::{
        StoreError,
        extras::{SandboxPort, ScriptCall},
        tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
    },
};

const FUNCTIONS: [&str; 4] = ["query_records", "create_record", "update_record", "delete_record"];
const MAX_CALLS: usize = 500;

pub async fn run(
    sandbox: Arc<dyn SandboxPort>,
    turn: Arc<Turn>,
    arguments: Arguments,
) -> Result<ToolResult, StoreError> {
    if let Some(fault) = arguments.fault {
        return Ok(ToolResult::error(fault));
    }
    let (changes_before, tools_before) = (turn.changes().len(), turn.log().tools.len());
    let tools = tools::for_turn(&Arc::new(turn.without_message()));
    let mut host = Host { turn: &turn, tools, round: arguments.round, calls: 0 };
    let (sender, mut calls) = mpsc::channel(1);
    let code = arguments.text("code").unwrap_or_default();
    let mut script = sandbox.run(code, FUNCTIONS.map(str::to_owned).into(), sender);
    let outcome = loop {
        tokio::select! {
            outcome = &mut script => break outcome,
            Some(ScriptCall { function, arguments, answer }) = calls.recv() => {
                answer.send(host.answer(&function, arguments).await).ok();
            }
        }
    };
    // Each is named once, however often the script called it.
    let mut called = turn.log().tools.split_off(tools_before);
    called.sort();
    called.dedup();
    turn.log().tools.extend(called);

    let (is_error, changes) =
        (outcome.is_err(), (turn.changes().len() - changes_before).to_string());
    let content = phrase(
        "script_ended",
        &[("changes", &changes), ("output", &outcome.unwrap_or_else(|fault| fault))],
    );
    Ok(ToolResult { content, is_error, flow: Flow::ContinueFree })
}

struct Host<'a> {
    turn: &'a Turn,
    tools: Vec<ToolDefinition>,
    round: u32,
    calls: usize,
}

impl Host<'_> {
    /// A query gives every page at once, since a script that changes what it pages through would
    /// skip records.
    async fn answer(
        &mut self,
        function: &str,
        mut arguments: Map<String, Value>,
    ) -> Result<Value, String> {
        let tool = self.tools.iter().find(|tool| tool.name == function).ok_or(function)?;
        let mut records = Vec::new();
        loop {
            self.calls += 1;
            if self.calls > MAX_CALLS {
                return Err(phrase("too_many_calls", &[("limit", &MAX_CALLS.to_string())]));
            }
            let result = (tool.handler)(ToolCall {
                arguments: arguments.clone(),
                round: self.round,
                calls_after: 1,
            })
            .await;
            let mut page: Map<String, Value> = match (result.is_error, tool.effect) {
                (true, _) if result.content.contains(&phrase("nothing_to_change", &[])) => {
                    return Ok(result.content.into());
                }
                (true, _) => return Err(result.content),
                (false, Effect::Action) => return Ok(result.content.into()),
                (false, Effect::Read) => serde_json::from_str(&result.content).unwrap_or_default(),
            };
            if let Some(Value::Array(more)) = page.remove("records") {
                // A model is shown long text cut short, which a script could write back.
                let ids: Vec<_> = more
                    .iter()
                    .filter_map(|row| RecordId::parse(row.get("id")?.as_str()?).ok())
                    .collect();
                let whole = self.turn.records(&ids).await.map_err(|error| error.to_string())?;
                records.extend(
                    whole.iter().map(|record| {
                        json!(RecordJson::new(record, self.turn.calendar.locale.zone))
                    }),
                );
            }
            let Some(offset) = page.remove("next_offset") else {
                page.insert("records".to_owned(), records.into());
                return Ok(page.into());
            };
            arguments.insert("offset".to_owned(), offset);
        }
    }
}

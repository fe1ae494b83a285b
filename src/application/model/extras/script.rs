//! `execute_code`: a program that calls the record tools. Its changes are the turn's own, so one
//! undo takes them all back.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use tokio::sync::mpsc;

use crate::{
    application::{
        model::{
            catalogue::{RecordTool, Tool},
            phrases::phrase,
            tools::{self, Arguments, Caller, Context, Handled, PAGE_SIZE},
            trail::{Deed, Trail},
        },
        operations::Executor,
    },
    ports::{
        StoreError,
        extras::{SandboxPort, ScriptCall},
        tool::{Flow, ToolCall, ToolResult},
    },
};

const FUNCTIONS: [RecordTool; 4] = [
    RecordTool::QueryRecords,
    RecordTool::CreateRecord,
    RecordTool::UpdateRecord,
    RecordTool::DeleteRecord,
];
/// A look-up counts once for each page that it would have taken a model.
const MAX_CALLS: usize = 500;

pub async fn run(
    sandbox: &dyn SandboxPort,
    arguments: &Arguments,
    executor: &mut Executor,
    trail: &mut Trail,
) -> Result<Handled, StoreError> {
    let changes_before = trail.changes().len();
    let mut host =
        Host { executor, trail, round: arguments.round, calls: 0, called: BTreeSet::new() };
    let (sender, mut calls) = mpsc::channel(1);
    let names = FUNCTIONS.map(|tool| <&str>::from(tool).to_owned()).into();
    let mut script = sandbox.run(arguments.text("code").unwrap_or_default(), names, sender);
    let outcome = loop {
        tokio::select! {
            outcome = &mut script => break outcome,
            Some(ScriptCall { function, arguments, answer }) = calls.recv() => {
                answer.send(host.answer(function, arguments).await?).ok();
            }
        }
    };
    let (is_error, changes) =
        (outcome.is_err(), (host.trail.changes().len() - changes_before).to_string());
    let output = outcome.unwrap_or_else(|fault| fault);
    let content = phrase("script_ended", &[("changes", &changes), ("output", &output)]);
    Ok(Handled {
        result: ToolResult { content, is_error, flow: Flow::ContinueFree },
        deeds: host.called.into_iter().map(Deed::Called).collect(),
    })
}

struct Host<'a> {
    executor: &'a mut Executor,
    trail: &'a mut Trail,
    round: u32,
    calls: usize,
    /// Each is named once in the history, however often the script called it.
    called: BTreeSet<String>,
}

impl Host<'_> {
    /// The inner error is thrown in the script.
    async fn answer(
        &mut self,
        function: String,
        arguments: Map<String, Value>,
    ) -> Result<Result<Value, String>, StoreError> {
        let Some(tool) = function.parse().ok().filter(|tool| FUNCTIONS.contains(tool)) else {
            return Ok(Err(function));
        };
        if self.calls >= MAX_CALLS {
            return Ok(Err(phrase("too_many_calls", &[("limit", &MAX_CALLS.to_string())])));
        }
        let call = ToolCall { round: self.round, calls_after: 1, ..ToolCall::alone(arguments) };
        let arguments = Arguments::new(call, &Tool::Record(tool).schema());
        let context =
            Context { executor: self.executor, trail: self.trail, caller: Caller::Script };
        let Handled { result, deeds } = tools::run(tool, &arguments, context).await?;

        let found = deeds
            .iter()
            .map(|deed| if let Deed::Found(it) = deed { it.found.records.len() } else { 0 });
        self.calls += found.sum::<usize>().div_ceil(PAGE_SIZE as usize).max(1);
        // Setting a record to what it already is does not stop a loop over many.
        let was_so_already = deeds.iter().any(|deed| matches!(deed, Deed::Glimpsed(_)));
        self.called.insert(function);
        self.trail.add(self.round, deeds);
        Ok(match tool {
            _ if result.is_error && !was_so_already => Err(result.content),
            RecordTool::QueryRecords => {
                serde_json::from_str(&result.content).map_err(|error| error.to_string())
            }
            _ => Ok(result.content.into()),
        })
    }
}

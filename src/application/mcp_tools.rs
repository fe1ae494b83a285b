//! The record tools for a caller that brings its own model. Each call is an event of its own.

use std::{collections::HashSet, sync::Arc};

use futures_util::FutureExt;
use strum::VariantArray;
use tokio::sync::Mutex;

use super::{
    model::{
        Deed, RecordTool, Tool, Trail,
        tools::{self, Arguments, Caller, Context, Handled},
    },
    operations::Notebooks,
    present,
};
use crate::{
    domain::{notebook::NotebookId, record::RecordId},
    ports::{
        StoreError,
        clock::ClockPort,
        tool::{ToolCall, ToolDefinition, ToolResult},
    },
};

struct Service {
    notebooks: Notebooks,
    notebook: NotebookId,
    clock: Arc<dyn ClockPort>,
    /// The records whose every word the client has been shown. The lock also keeps calls in order.
    shown_whole: Mutex<HashSet<RecordId>>,
}

pub fn of(
    notebook: NotebookId,
    notebooks: Notebooks,
    clock: Arc<dyn ClockPort>,
) -> Vec<ToolDefinition> {
    let service = Arc::new(Service { notebooks, notebook, clock, shown_whole: Mutex::default() });
    let define = |&tool: &RecordTool| {
        let service = service.clone();
        let handler = move |call| {
            let service = service.clone();
            let failed = |error: StoreError| ToolResult::error(error.to_string());
            async move { service.call(tool, call).await.unwrap_or_else(failed) }.boxed()
        };
        Tool::Record(tool).define(Arc::new(handler))
    };
    RecordTool::VARIANTS.iter().map(define).collect()
}

impl Service {
    /// A change is answered with its receipt, what is now stored, and its record's id.
    async fn call(&self, tool: RecordTool, call: ToolCall) -> Result<ToolResult, StoreError> {
        let mut shown_whole = self.shown_whole.lock().await;
        let mut executor = self.notebooks.open(&self.notebook, self.clock.now()).await?;
        let mut trail = Trail::default();
        trail.add(0, [Deed::ShownWhole(shown_whole.iter().cloned().collect())]);
        let arguments = Arguments::new(call, &Tool::Record(tool).schema());
        let context = Context { executor: &mut executor, trail: &trail, caller: Caller::Client };
        let Handled { mut result, deeds } = tools::run(tool, &arguments, context).await?;
        for deed in deeds {
            match deed {
                Deed::ShownWhole(ids) => shown_whole.extend(ids),
                Deed::Changed(changed) if !changed.changes.is_empty() => {
                    let (facts, calendar) =
                        (executor.receipt_facts(changed.changes.iter()).await, executor.calendar());
                    let mut receipt =
                        present::receipt(&changed, &facts, &executor.origin().event_id, calendar);
                    for change in &changed.changes {
                        let stored = change
                            .records()
                            .1
                            .map(|it| format!("stored: {}", tools::stored(it, calendar)));
                        let id = change.record().map(|record| format!("id: {}", record.id));
                        stored.iter().chain(&id).for_each(|line| receipt.add_line(line));
                    }
                    result.content = receipt.text;
                }
                _ => {}
            }
        }
        Ok(result)
    }
}

//! The record tools for a caller that brings its own model. Each call is a turn of its own.

use std::sync::Arc;

use futures_util::FutureExt;
use tokio::sync::Mutex;

use super::{process_incoming_message::ProcessIncomingMessageUseCase, receipts, tools};
use crate::{
    domain::{journal::Change, notebook::NotebookId},
    ports::{
        StoreError,
        tool::{ToolCall, ToolDefinition, ToolResult},
    },
};

impl ProcessIncomingMessageUseCase {
    pub async fn record_tools(self: &Arc<Self>) -> Result<Vec<ToolDefinition>, StoreError> {
        let sample = self.unprompted_turn(&NotebookId::owner(), self.clock.now()).await?;
        let one_at_a_time = Arc::new(Mutex::new(()));
        let serve = |tool: ToolDefinition| {
            let (use_case, name, one_at_a_time) =
                (self.clone(), tool.name.clone(), one_at_a_time.clone());
            let handler = move |call| {
                let (use_case, name, one_at_a_time) =
                    (use_case.clone(), name.clone(), one_at_a_time.clone());
                async move {
                    let _turn = one_at_a_time.lock().await;
                    use_case
                        .call_tool(&name, call)
                        .await
                        .unwrap_or_else(|error| ToolResult::error(error.to_string()))
                }
                .boxed()
            };
            ToolDefinition { handler: Arc::new(handler), ..tool }
        };
        Ok(tools::for_turn(&Arc::new(sample)).into_iter().map(serve).collect())
    }

    /// A change is answered with its receipt and its record's id.
    async fn call_tool(&self, name: &str, call: ToolCall) -> Result<ToolResult, StoreError> {
        let turn = Arc::new(self.unprompted_turn(&NotebookId::owner(), self.clock.now()).await?);
        let Some(tool) = tools::for_turn(&turn).into_iter().find(|tool| tool.name == name) else {
            return Ok(ToolResult::error(name));
        };
        let mut result = (tool.handler)(call).await;
        let changes = turn.changes();
        if !changes.is_empty() {
            let mut receipt = receipts::for_turn(&turn).await;
            changes
                .iter()
                .filter_map(Change::record)
                .for_each(|record| receipt.add_line(&format!("id: {}", record.id)));
            result.content = receipt.text;
        }
        turn.log().store_error.take().map_or(Ok(result), Err)
    }
}

//! Serves tools on standard input and output.

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};

use crate::ports::tool::{Effect, ToolCall, ToolDefinition};

struct Toolbox(Vec<ToolDefinition>);

/// Until the client closes its end.
pub async fn serve(tools: Vec<ToolDefinition>) -> anyhow::Result<()> {
    match Toolbox(tools).serve(rmcp::transport::stdio()).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        // The error would quote what was sent.
        Err(_) => anyhow::bail!("the client did not begin with MCP's handshake"),
    }
}

impl ServerHandler for Toolbox {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("mishu", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let describe = |tool: &ToolDefinition| {
            let schema = tool.parameters.as_object().cloned().unwrap_or_default();
            Tool::new(tool.name.clone(), tool.description.clone(), schema)
                .annotate(ToolAnnotations::new().read_only(tool.effect == Effect::Read))
        };
        Ok(ListToolsResult::with_all_items(self.0.iter().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.0.iter().find(|tool| tool.name == request.name);
        let tool = tool.ok_or_else(|| ErrorData::invalid_params("there is no such tool", None))?;
        let result = (tool.handler)(ToolCall::alone(request.arguments.unwrap_or_default())).await;
        let wrap = if result.is_error { CallToolResult::error } else { CallToolResult::success };
        Ok(wrap(vec![ContentBlock::text(result.content)]).into())
    }
}

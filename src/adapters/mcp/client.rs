//! The owner's MCP servers. Each is started when a model is first asked, and again if it has died.

use std::{collections::BTreeMap, fmt, process::Stdio, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{FutureExt, future::join_all};
use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, Tool},
    service::RunningService,
};
use serde::Deserialize;
use tokio::{
    process::Child,
    sync::Mutex,
    time::{Instant, timeout},
};

use super::schema::portable;
use crate::{
    adapters::process_group::{ProcessGroup, cleared},
    domain::text::shorten,
    ports::{
        extras::RemoteToolsPort,
        tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
    },
};

const START_LIMIT: Duration = Duration::from_secs(10);
const CALL_LIMIT: Duration = Duration::from_secs(30);
/// So that a server which hangs on starting delays few messages.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_mins(5);
const MAX_TOOLS: usize = 40;
const NAME_BYTES: usize = 40;
const DESCRIPTION_UNITS: usize = 1_000;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    command: String,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// A server's own hints are not believed.
    read: Option<Readers>,
}

/// Its arguments and environment may hold secrets.
impl fmt::Debug for ServerSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.command)
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Readers {
    All(bool),
    Named(Vec<String>),
}

pub struct McpServers(Vec<Server>);

struct Server {
    name: String,
    settings: ServerSettings,
    state: Mutex<State>,
}

enum State {
    Down { until: Instant },
    Up(Arc<Connection>),
}

struct Connection {
    service: RunningService<RoleClient, ()>,
    tools: Vec<Tool>,
    _process: (Child, ProcessGroup),
}

impl McpServers {
    pub fn new(servers: BTreeMap<String, ServerSettings>) -> Self {
        let server = |(name, settings)| Server {
            name,
            settings,
            state: Mutex::new(State::Down { until: Instant::now() }),
        };
        Self(servers.into_iter().map(server).collect())
    }
}

#[async_trait]
impl RemoteToolsPort for McpServers {
    async fn tools(&self) -> Vec<ToolDefinition> {
        let mut tools = Vec::<ToolDefinition>::new();
        for (server, connection) in
            self.0.iter().zip(join_all(self.0.iter().map(Server::connection)).await)
        {
            let Some(connection) = connection else { continue };
            for tool in
                connection.tools.iter().take(MAX_TOOLS).map(|tool| server.define(&connection, tool))
            {
                if tools.iter().all(|earlier| earlier.name != tool.name) {
                    tools.push(tool);
                }
            }
        }
        tools
    }
}

impl Server {
    async fn connection(&self) -> Option<Arc<Connection>> {
        let mut state = self.state.lock().await;
        match &*state {
            State::Up(connection) if !connection.service.is_transport_closed() => {
                return Some(connection.clone());
            }
            State::Down { until } if Instant::now() < *until => return None,
            _ => {}
        }
        let started =
            timeout(START_LIMIT, self.start()).await.unwrap_or(Err("it did not answer in time"));
        let connection = started.inspect_err(|cause| {
            tracing::error!(server = self.name, "an MCP server is left out: {cause}")
        });
        let connection = connection.ok().map(Arc::new);
        *state = connection
            .clone()
            .map_or(State::Down { until: Instant::now() + PAUSE_AFTER_FAILURE }, State::Up);
        connection
    }

    /// The errors are our own words, since a server's may quote a secret.
    async fn start(&self) -> Result<Connection, &'static str> {
        let mut command = cleared(&self.settings.command);
        command.envs(std::env::var_os("HOME").map(|home| ("HOME", home))).envs(&self.settings.env);
        command
            .args(&self.settings.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut child, group) =
            ProcessGroup::spawn(&mut command).map_err(|_| "its command cannot be started")?;
        let pipes = child.stdout.take().zip(child.stdin.take()).ok_or("it has no pipes")?;
        let service = ().serve(pipes).await.map_err(|_| "it exited, or does not speak MCP")?;
        let tools = service.list_all_tools().await.map_err(|_| "it lists no tools")?;
        Ok(Connection { service, tools, _process: (child, group) })
    }

    fn define(&self, connection: &Arc<Connection>, tool: &Tool) -> ToolDefinition {
        let is_read = match &self.settings.read {
            Some(Readers::All(all)) => *all,
            Some(Readers::Named(names)) => names.iter().any(|name| *name == tool.name),
            None => false,
        };
        // No tool of ours begins like this.
        let name = format!("mcp_{}_{}", self.name, tool.name).to_ascii_lowercase();
        let (connection, own_name) = (connection.clone(), tool.name.clone());
        let handler = move |call: ToolCall| {
            let request =
                CallToolRequestParams::new(own_name.clone()).with_arguments(call.arguments);
            connection.clone().call(request).boxed()
        };
        ToolDefinition {
            name: name
                .chars()
                .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
                .take(NAME_BYTES)
                .collect(),
            description: shorten(
                tool.description.as_deref().unwrap_or(&tool.name),
                DESCRIPTION_UNITS,
            ),
            parameters: portable(&tool.input_schema),
            effect: if is_read { Effect::Read } else { Effect::Action },
            handler: Arc::new(handler),
        }
    }
}

impl Connection {
    async fn call(self: Arc<Self>, request: CallToolRequestParams) -> ToolResult {
        match timeout(CALL_LIMIT, self.service.call_tool(request)).await {
            Ok(Ok(result)) => {
                let texts: Vec<&str> = result
                    .content
                    .iter()
                    .filter_map(|block| Some(block.as_text()?.text.as_str()))
                    .collect();
                let structured = result.structured_content.as_ref().filter(|_| texts.is_empty());
                let content = structured.map_or_else(|| texts.join("\n"), ToString::to_string);
                ToolResult {
                    content,
                    is_error: result.is_error == Some(true),
                    flow: Flow::Continue,
                }
            }
            Ok(Err(error)) => ToolResult::error(error.to_string()),
            Err(_) => ToolResult::error("The server did not answer in time."),
        }
    }
}

//! What the CLI is started with: nothing of this machine's, and no tool of its own.

use std::{env, fs, io, path::Path};

use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::process::Command;

use super::mcp::SERVER;
use crate::{
    adapters::llm::{
        EngineSettings,
        anthropic::file_block,
        prompts,
        toolbox::result_as_text,
        transcript::{Entry, Transcript},
    },
    ports::llm::Part,
};

const FLAGS: &[&str] = &[
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--verbose",
    "--include-partial-messages",
    "--tools=",
    "--strict-mcp-config",
    "--permission-mode=dontAsk",
    "--setting-sources=",
    "--bare",
    "--no-session-persistence",
    "--disable-slash-commands",
    "--effort=low",
];

const SWITCHES: &[(&str, &str)] = &[
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    // Responses are read from their stream events.
    ("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1"),
    // We stop it before it retries, but only the notice of a retry tells us the `Retry-After`.
    ("CLAUDE_CODE_MAX_RETRIES", "1"),
    ("DISABLE_COMPACT", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
    // The toolbox has already capped each result.
    ("MAX_MCP_OUTPUT_TOKENS", "100000"),
];

/// `home` is an empty private folder.
pub fn command(
    settings: &EngineSettings,
    transcript: &Transcript<'_>,
    max_rounds: u32,
    home: &Path,
) -> io::Result<Command> {
    // Other users of the machine can read arguments.
    fs::write(home.join("system.md"), transcript.system)?;
    let servers = json!({"mcpServers": {SERVER: {"type": "sdk", "name": SERVER}}});
    let mut command = Command::new(settings.command.as_deref().unwrap_or(Path::new("claude")));
    command
        .args(FLAGS)
        .arg("--system-prompt-file=system.md")
        .arg(format!("--mcp-config={servers}"))
        .arg(format!("--allowedTools=mcp__{SERVER}"))
        .arg(format!("--model={}", settings.model))
        .arg(format!("--max-turns={max_rounds}"))
        .current_dir(home)
        .env_clear()
        .envs(SWITCHES.iter().copied())
        .envs(["HOME", "CLAUDE_CONFIG_DIR", "TMPDIR"].map(|name| (name, home)))
        .envs(env::var_os("PATH").map(|path| ("PATH", path)))
        .envs(settings.api_key.as_ref().map(|key| ("ANTHROPIC_API_KEY", key.expose_secret())))
        .env("ANTHROPIC_BASE_URL", &settings.base_url)
        .env("CLAUDE_CODE_MAX_OUTPUT_TOKENS", transcript.output_tokens.to_string());
    Ok(command)
}

/// Without `client_composed`, the CLI would read the file of an `@/path` and run a `/command`.
pub fn prompt(transcript: &Transcript<'_>) -> Value {
    let paragraphs: Vec<_> = transcript.entries.iter().flat_map(paragraphs).collect();
    let mut content: Vec<_> =
        transcript.entries.iter().flat_map(Entry::files).map(file_block).collect();
    content.push(json!({"type": "text", "text": paragraphs.join("\n\n")}));
    json!({
        "type": "user",
        "session_id": "",
        "parent_tool_use_id": null,
        "client_composed": true,
        "message": {"role": "user", "content": content},
    })
}

fn paragraphs(entry: &Entry) -> Vec<String> {
    let carried = |calls| [vec![prompts::CARRIED_CALLS.to_owned()], calls].concat();
    match entry {
        Entry::User(parts) => parts.iter().filter_map(Part::text).map(str::to_owned).collect(),
        Entry::Carried(calls) => carried(calls.clone()),
        Entry::Round { results, .. } => {
            let calls = results.iter().map(|(call, result)| {
                format!("{} {} -> {}", call.name, call.arguments, result_as_text(result))
            });
            carried(calls.collect())
        }
        Entry::Instruction(text) => vec![(*text).to_owned()],
    }
}

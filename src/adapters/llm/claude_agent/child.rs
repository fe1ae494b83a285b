//! The CLI as a process that reads and writes lines of JSON, and leaves nothing behind.

use std::{io, path::Path, process::Stdio};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{self, ChildStdin, ChildStdout, Command},
};

use crate::adapters::{
    llm::failure::{Class, Failure},
    process_group::ProcessGroup,
};

const MAX_LINE_BYTES: u64 = 4 * 1024 * 1024;

pub struct Child {
    group: ProcessGroup,
    process: process::Child,
    /// Open for as long as the process lives, because tool results go through it.
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    _home: TempDir,
}

impl Child {
    /// `command` is given a private folder, which is removed with the process.
    pub fn spawn(command: impl FnOnce(&Path) -> io::Result<Command>) -> Result<Self, Failure> {
        let unusable = |detail| Failure::new(Class::Unusable, detail);
        let no_folder = |error| unusable(format!("cannot make a temporary folder: {error}"));
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let home = folder.prefix("mishu-").tempdir().map_err(no_folder)?;
        let mut command = command(home.path()).map_err(no_folder)?;
        // Its errors can echo the key and the chat, and a pipe that nobody reads would block it.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut process, group) = ProcessGroup::spawn(&mut command).map_err(|error| {
            unusable(format!(
                "cannot start {}: {error}; install Claude Code, or set MISHU_CLAUDE_AGENT__COMMAND to its path",
                command.as_std().get_program().display()
            ))
        })?;
        let input = process.stdin.take().expect("stdin is piped");
        let output = BufReader::new(process.stdout.take().expect("stdout is piped"));
        Ok(Self { group, process, input, output, _home: home })
    }

    pub async fn send(&mut self, message: &Value) {
        // A CLI that has gone is found out by the next read, after whatever it had left to say.
        self.input.write_all(format!("{message}\n").as_bytes()).await.ok();
    }

    /// Null for a line that is not JSON, such as a wrapper's greeting.
    pub async fn receive(&mut self) -> Result<Value, Failure> {
        let mut line = Vec::new();
        let mut capped = (&mut self.output).take(MAX_LINE_BYTES);
        let read = capped.read_until(b'\n', &mut line).await;
        if read.is_ok() && line.ends_with(b"\n") {
            Ok(serde_json::from_slice(&line).unwrap_or_default())
        } else if capped.limit() == 0 {
            Err(Failure::new(Class::TooLarge, "a line from the Claude CLI"))
        } else {
            Err(Failure::new(Class::Crashed, format!("the Claude CLI: {}", self.stop().await)))
        }
    }

    /// Says how the process ended.
    pub async fn stop(&mut self) -> String {
        self.group.kill();
        self.process.start_kill().ok();
        self.process.wait().await.map_or_else(|error| error.to_string(), |exit| exit.to_string())
    }
}

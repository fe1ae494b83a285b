//! Runs one program in an empty folder, within a time and an amount of output.

use std::{io, process::Stdio, time::Duration};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use tokio::time::{sleep, timeout};
use tokio_util::io::ReaderStream;

use super::process_group::{ProcessGroup, cleared};
use crate::ports::extras::{End, Ran, ShellPort};

const KEPT_BYTES: usize = 16 << 10;
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// For what is still in the pipes, which a process that has left the group may hold open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

pub struct Processes;

#[async_trait]
impl ShellPort for Processes {
    async fn run(&self, words: &[String], limit: Duration) -> Ran {
        let mut output = Vec::new();
        let end = supervise(words, limit, &mut output)
            .await
            .unwrap_or_else(|error| End::NotStarted(error.kind().to_string()));
        let is_shown = |c: &char| !c.is_control() || ['\n', '\t'].contains(c);
        Ran { output: String::from_utf8_lossy(&output).chars().filter(is_shown).collect(), end }
    }
}

async fn supervise(words: &[String], limit: Duration, output: &mut Vec<u8>) -> io::Result<End> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let home = tempfile::tempdir()?;
    let mut command = cleared(program);
    command.args(arguments).current_dir(&home).env("HOME", home.path()).env("LANG", "C.UTF-8");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, mut group) = ProcessGroup::spawn(&mut command)?;
    let (stdout, stderr) =
        child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let mut chunks = stream::select(ReaderStream::new(stdout), ReaderStream::new(stderr)).fuse();
    let mut written = 0;
    let mut keep = |chunk: &[u8]| {
        output.extend(chunk.iter().take(KEPT_BYTES.saturating_sub(output.len())));
        written += chunk.len();
        written <= MAX_OUTPUT_BYTES
    };
    let mut time_up = std::pin::pin!(sleep(limit));
    let end = loop {
        tokio::select! {
            status = child.wait() => break status?.code().map_or(End::Killed, End::Status),
            () = &mut time_up => break End::OutOfTime,
            Some(Ok(chunk)) = chunks.next() => if !keep(&chunk) { break End::TooMuchOutput },
        }
    };
    group.kill();
    let rest = async {
        while chunks.next().await.and_then(Result::ok).is_some_and(|chunk| keep(&chunk)) {}
    };
    timeout(LAST_OUTPUT, rest).await.ok();
    Ok(end)
}

//! The `mishu` binary, run with a cleared environment in a folder of its own.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    sync::{Arc, Mutex},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use sqlx::{Connection, SqliteConnection};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader},
    process::{Child, Command},
    task::JoinHandle,
    time::timeout,
};

use super::wait::{PATIENCE, until_some};

/// One installation: a folder, a database and settings, which outlive any one process.
pub struct Mishu {
    folder: TempDir,
    settings: BTreeMap<String, String>,
    is_confined: bool,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Mishu {
    /// No settings but a home folder and a free port.
    pub fn bare() -> Self {
        let mut mishu =
            Self { folder: TempDir::new().unwrap(), settings: BTreeMap::new(), is_confined: false };
        let home = mishu.folder().display().to_string();
        mishu.set("HOME", home).set("PORT", "0");
        mishu
    }

    /// In Taipei, with every message going to the model if there is one.
    pub fn new() -> Self {
        let mut mishu = Self::bare();
        let url = format!("sqlite://{}", mishu.database_path().display());
        mishu.set("MISHU_DATABASE_URL", url);
        mishu.set("MISHU_TIMEZONE", "Asia/Taipei").set("MISHU_QUICK", "false");
        mishu
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) -> &mut Self {
        self.settings.insert(name.to_owned(), value.into());
        self
    }

    pub fn unset(&mut self, name: &str) -> &mut Self {
        self.settings.remove(name);
        self
    }

    /// Caps each process's memory at 256 MiB, and lets it outlive [`Process::limit_files`].
    pub fn confine(&mut self) -> &mut Self {
        self.is_confined = true;
        self
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn database_path(&self) -> PathBuf {
        self.folder().join("mishu.db")
    }

    /// A connection beside the product's own, to look behind its back or to get in its way.
    pub async fn database(&self) -> SqliteConnection {
        SqliteConnection::connect(&self.settings["MISHU_DATABASE_URL"]).await.unwrap()
    }

    pub async fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, "").await
    }

    pub async fn run_with_input(&self, arguments: &[&str], input: &str) -> Output {
        let mut process = self.spawn(arguments);
        process.type_in(input).await;
        process.finish().await
    }

    /// Runs a command that must succeed, and parses each line that it prints.
    pub async fn json_lines(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.run(arguments).await;
        assert_eq!(output.code, Some(0), "{arguments:?} failed: {}", output.stderr);
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub async fn ask(&self, text: &str) -> Value {
        self.json_lines(&["ask", "--json", text]).await.remove(0)
    }

    pub async fn records(&self) -> Vec<Value> {
        self.json_lines(&["export"]).await
    }

    pub async fn turns(&self) -> Vec<Value> {
        self.json_lines(&["turns", "--json"]).await
    }

    /// Starts the server and waits until it listens.
    pub async fn serve(&self) -> Server {
        let mut process = self.spawn(&["serve"]);
        let url = until_some("the server to listen", async || {
            let status = process.child.try_wait().unwrap();
            assert!(status.is_none(), "the server exited: {}", process.stderr());
            let stdout = process.stdout();
            stdout.split_whitespace().find(|word| word.starts_with("http://")).map(str::to_owned)
        });
        Server { url: url.await, process }
    }

    pub fn spawn(&self, arguments: &[&str]) -> Process {
        // So that the same tests can be run on a release build or an installed binary.
        let binary = std::env::var("TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_mishu").into());
        let mut command = Command::new(if self.is_confined { "/bin/sh" } else { &binary });
        if self.is_confined {
            command.args([
                "-c",
                r#"trap '' XFSZ; ulimit -d 262144 && ulimit -n 256 && exec "$0" "$@""#,
                &binary,
            ]);
        }
        let mut child = command
            .args(arguments)
            .env_clear()
            .envs(&self.settings)
            .current_dir(self.folder())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let stdout = Capture::start(child.stdout.take().unwrap());
        let stderr = Capture::start(child.stderr.take().unwrap());
        Process { child, stdout, stderr }
    }
}

pub struct Server {
    pub url: String,
    pub process: Process,
}

/// Killed when dropped. A failing test prints its log.
pub struct Process {
    child: Child,
    stdout: Capture,
    stderr: Capture,
}

impl Process {
    pub fn stdout(&self) -> String {
        self.stdout.text.lock().unwrap().clone()
    }

    pub fn stderr(&self) -> String {
        self.stderr.text.lock().unwrap().clone()
    }

    pub async fn type_in(&mut self, input: &str) {
        // A command that fails early has closed its end.
        self.child.stdin.as_mut().unwrap().write_all(input.as_bytes()).await.ok();
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().unwrap().try_into().unwrap()), signal).unwrap();
    }

    /// No file can be written beyond this many bytes, as on a full disk. `None` lifts the limit.
    pub async fn limit_files(&self, bytes: Option<u64>) {
        let limit = bytes.map_or("unlimited".to_owned(), |bytes| bytes.to_string());
        let arguments =
            [format!("--pid={}", self.child.id().unwrap()), format!("--fsize={limit}:")];
        assert!(Command::new("prlimit").args(arguments).status().await.unwrap().success());
    }

    pub async fn stop(&mut self, signal: Signal) -> Output {
        self.signal(signal);
        self.finish().await
    }

    /// Closes standard input and waits for the exit.
    pub async fn finish(&mut self) -> Output {
        let exit = timeout(PATIENCE, self.child.wait());
        let status: ExitStatus = exit.await.expect("the process should exit").unwrap();
        (&mut self.stdout.reading).await.unwrap();
        (&mut self.stderr.reading).await.unwrap();
        Output { code: status.code(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- mishu's log ---\n{}", self.stderr());
        }
    }
}

struct Capture {
    text: Arc<Mutex<String>>,
    reading: JoinHandle<()>,
}

impl Capture {
    fn start(pipe: impl AsyncRead + Unpin + Send + 'static) -> Self {
        let text = Arc::new(Mutex::new(String::new()));
        let sink = text.clone();
        let reading = tokio::spawn(async move {
            let (mut pipe, mut line) = (BufReader::new(pipe), String::new());
            while let Ok(1..) = pipe.read_line(&mut line).await {
                sink.lock().unwrap().push_str(&std::mem::take(&mut line));
            }
        });
        Self { text, reading }
    }
}

//! What the extras need from outside. An error that is a `String` is worded for a model.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Map, Value};
use tokio::sync::{mpsc, oneshot};
use url::Url;

use super::tool::ToolDefinition;

pub trait SkillsPort: Send + Sync {
    /// Each name with its description, the same on every call.
    fn list(&self) -> Vec<(&str, &str)>;

    /// The instructions, or else a file in the skill's own folder.
    fn read(&self, name: &str, file: Option<&str>) -> Result<String, String>;
}

#[async_trait]
pub trait WebPort: Send + Sync {
    /// Within limits of its own on addresses, size and time.
    async fn fetch(&self, url: &Url) -> Result<WebPage, String>;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WebPage {
    pub title: String,
    pub text: String,
    /// Every address that it links to, and its own after redirects.
    pub links: Vec<Url>,
}

#[async_trait]
pub trait ShellPort: Send + Sync {
    /// Starts the program itself, and leaves no process behind.
    async fn run(&self, words: &[String], limit: Duration) -> Ran;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ran {
    /// The start of it.
    pub output: String,
    pub end: End,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Status(i32),
    Killed,
    OutOfTime,
    TooMuchOutput,
    NotStarted(String),
}

#[async_trait]
pub trait SandboxPort: Send + Sync {
    /// Runs JavaScript that can reach nothing but these functions, whose calls go to `calls`.
    /// Returns what it printed and returned.
    async fn run(
        &self,
        code: String,
        functions: Vec<String>,
        calls: mpsc::Sender<ScriptCall>,
    ) -> Result<String, String>;
}

pub struct ScriptCall {
    pub function: String,
    pub arguments: Map<String, Value>,
    /// An error is thrown in the script.
    pub answer: oneshot::Sender<Result<Value, String>>,
}

#[async_trait]
pub trait RemoteToolsPort: Send + Sync {
    /// Those of the servers that can be reached. Their handlers act at once.
    async fn tools(&self) -> Vec<ToolDefinition>;
}

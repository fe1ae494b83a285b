//! What a provider's fake must be able to say and read, so that one script serves them all.

use std::time::Duration;

use futures_util::stream;
use serde_json::Value;

use super::{
    http::{Request, Response},
    process::Mishu,
};

/// One provider's way of speaking.
pub trait Wire: Sync {
    /// The name in `MISHU_MODEL`.
    fn engine(&self) -> &'static str;
    fn configure(&self, mishu: &mut Mishu, url: &str);
    /// The status and the message with which the provider would refuse the request.
    fn check(&self, request: &Request) -> Result<(), (u16, String)>;
    /// Whether an earlier round comes back without the thinking or signature that it was given.
    fn drops_thinking(&self, _body: &Value) -> bool {
        false
    }
    fn read(&self, body: &Value) -> Seen;
    /// `serial` differs for each request, so that call ids can too. Every reply costs 40 tokens of
    /// fresh input, 60 of cached input and 10 of output.
    fn reply(&self, request: &Request, reply: &Reply, serial: usize) -> Response;
    fn error(&self, status: u16, message: &str) -> Response;
    fn trouble(&self, trouble: Trouble) -> Response;
    /// Bytes of a stream that hold no content.
    fn ping(&self) -> &'static str;
}

#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// Arguments that are a string are sent as they are, where the wire allows broken JSON.
    pub calls: Vec<(String, Value)>,
    pub finish: Finish,
}

/// What follows a reply's text and calls.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Finish {
    #[default]
    Complete,
    /// The cap on output was reached.
    Cut,
    Refused,
    /// Nothing: the stream closes with no last event.
    Broken,
    /// An overload error, inside the 200.
    Overloaded,
}

/// An error that each provider words in its own way.
#[derive(Clone, Copy)]
pub enum Trouble {
    /// With a hint to wait this long.
    RateLimit(Duration),
    NoCredit,
    BadKey,
    ContextOverflow,
    BadSignature,
}

/// What a request shows the model.
#[derive(Debug)]
pub struct Seen {
    /// The tools and the system prompt, as they were sent.
    pub prefix: String,
    /// All the text in the user's role, tool results aside.
    pub words: String,
    /// The text of every tool result, in order.
    pub results: Vec<String>,
    pub forbids_tools: bool,
    pub output_cap: u64,
}

/// A 200 that sends each piece as a chunk of its own.
pub fn streams(pieces: Vec<String>) -> Response {
    Response::events(stream::iter(pieces.into_iter().map(|piece| Ok(piece.into()))))
}

/// Text arrives a few characters at a time.
pub fn fragments(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(16).map(String::from_iter).collect()
}

/// A string as it is, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Empty unless the value is an array.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

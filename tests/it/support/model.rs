//! A scripted model. It refuses what its provider refuses, and the test fails on any refusal,
//! on a request beyond the script, and on a step left unused.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub use super::model_wire::*;
use super::{
    http::{FakeServer, Request, Response},
    model_openai::OpenAi,
    process::Mishu,
    wait::until,
};

pub const API_KEY: &str = "sk-test-model-key";

pub struct FakeModel {
    wire: &'static dyn Wire,
    script: Arc<Mutex<Script>>,
    server: FakeServer,
}

#[derive(Default)]
struct Script {
    steps: VecDeque<Step>,
    requests: Vec<Value>,
    faults: Vec<String>,
    /// Until a client has been given a reason to drop the model's thinking, it must send it back.
    may_drop_thinking: bool,
}

impl FakeModel {
    /// Speaks OpenAI's Chat Completions.
    pub async fn start(steps: impl IntoIterator<Item = Step>) -> Self {
        Self::speaking(&OpenAi, steps).await
    }

    pub async fn speaking(wire: &'static dyn Wire, steps: impl IntoIterator<Item = Step>) -> Self {
        let script = Script { steps: steps.into_iter().collect(), ..Script::default() };
        let script = Arc::new(Mutex::new(script));
        let shared = script.clone();
        let server = FakeServer::start(move |request| shared.lock().unwrap().play(wire, &request));
        Self { wire, script, server: server.await }
    }

    pub fn configure(&self, mishu: &mut Mishu) {
        self.wire.configure(mishu, &self.server.url);
    }

    /// Adds a step to the end of the script.
    pub fn then(&self, step: Step) -> &Self {
        self.script.lock().unwrap().steps.push_back(step);
        self
    }

    /// For a script whose raw responses hold no thinking to send back.
    pub fn allow_rounds_without_thinking(&self) {
        self.script.lock().unwrap().may_drop_thinking = true;
    }

    /// The body of every request so far.
    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().unwrap().requests.clone()
    }

    /// Every request so far, in terms that hold for any provider.
    pub fn seen(&self) -> Vec<Seen> {
        self.requests().iter().map(|body| self.wire.read(body)).collect()
    }

    pub async fn until_asked(&self, times: usize) {
        until("the model to be asked", || self.requests().len() >= times).await;
    }
}

impl Drop for FakeModel {
    fn drop(&mut self) {
        let script = self.script.lock().unwrap();
        if std::thread::panicking() {
            eprintln!("--- the model's complaints ---\n{:#?}", script.faults);
            return;
        }
        assert!(script.faults.is_empty(), "the model complained: {:#?}", script.faults);
        assert!(script.steps.is_empty(), "{} model steps went unused", script.steps.len());
    }
}

impl Script {
    fn play(&mut self, wire: &'static dyn Wire, request: &Request) -> Response {
        self.requests.push(request.json());
        let serial = self.requests.len();
        let unscripted = || (400, format!("the script has no step for {}", request.json()));
        let step = wire.check(request).and_then(|()| {
            if !self.may_drop_thinking && wire.drops_thinking(&request.json()) {
                return Err((400, "the model's thinking was not sent back".to_owned()));
            }
            self.steps.pop_front().ok_or_else(unscripted)
        });
        let Step { answer, gate } = match step {
            Ok(step) => step,
            Err((status, message)) => {
                self.faults.push(format!("request {serial}: {message}"));
                return wire.error(status, &message);
            }
        };
        let response = match answer {
            Answer::Reply(reply) => wire.reply(request, &reply, serial),
            Answer::Error(status) => wire.error(status, "A scripted failure."),
            Answer::Trouble(trouble) => {
                self.may_drop_thinking |=
                    matches!(trouble, Trouble::ContextOverflow | Trouble::BadSignature);
                wire.trouble(trouble)
            }
            Answer::Pings => {
                let pings = stream::repeat(wire.ping()).then(|ping| async move {
                    tokio::time::sleep(Duration::from_millis(20)).await;
                    Ok(ping.into())
                });
                Response::events(pings)
            }
            Answer::Raw(response) => response,
        };
        Response::later(async move {
            if let Some(Gate(opened)) = gate {
                opened.cancelled().await;
            }
            response
        })
    }
}

/// What the model does with one request.
pub struct Step {
    answer: Answer,
    gate: Option<Gate>,
}

enum Answer {
    Reply(Reply),
    Error(u16),
    Trouble(Trouble),
    Pings,
    Raw(Response),
}

pub fn says(text: &str) -> Step {
    Step::new(Answer::Reply(Reply { text: text.to_owned(), ..Reply::default() }))
}

pub fn calls(tool: &str, arguments: Value) -> Step {
    says("").and_calls(tool, arguments)
}

/// An HTTP error. A 401 is asked once; a 429 or a 5xx is tried three times.
pub fn fails(status: u16) -> Step {
    Step::new(Answer::Error(status))
}

pub fn meets(trouble: Trouble) -> Step {
    Step::new(Answer::Trouble(trouble))
}

/// Keeps the stream alive for ever, and says nothing.
pub fn pings() -> Step {
    Step::new(Answer::Pings)
}

pub fn hangs() -> Step {
    responds(Response::hang())
}

/// Exactly this response, whatever the wire format.
pub fn responds(response: Response) -> Step {
    Step::new(Answer::Raw(response))
}

impl Step {
    fn new(answer: Answer) -> Self {
        Self { answer, gate: None }
    }

    /// One more call in the same round.
    pub fn and_calls(mut self, tool: &str, arguments: Value) -> Self {
        self.reply().calls.push((tool.to_owned(), arguments));
        self
    }

    pub fn ending(mut self, finish: Finish) -> Self {
        self.reply().finish = finish;
        self
    }

    fn reply(&mut self) -> &mut Reply {
        let Answer::Reply(reply) = &mut self.answer else { panic!("this step is not a reply") };
        reply
    }

    /// Holds the answer back until the test opens the gate.
    pub fn behind(self, gate: &Gate) -> Self {
        Self { gate: Some(gate.clone()), ..self }
    }
}

#[derive(Clone, Default)]
pub struct Gate(CancellationToken);

impl Gate {
    pub fn open(&self) {
        self.0.cancel();
    }
}

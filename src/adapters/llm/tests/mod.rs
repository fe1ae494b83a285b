//! The loop and the chain, on models that live in memory and a clock that is paused.

mod failures;
mod rounds;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use async_trait::async_trait;
use futures_util::FutureExt;
use serde_json::json;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{
    chain::{Chain, Engine},
    failure::{Class, Failure},
    model::{Call, Model, Response, Stop},
    prompts,
    tool_loop::ToolLoop,
    transcript::{Entry, ToolUse, Transcript},
};
use crate::{
    domain::chat::turn::{ExitReason, Tokens},
    ports::{
        llm::{LlmOutcome, LlmPort, Part, Prompt},
        tool::{Effect, Flow, ToolCall, ToolDefinition, ToolResult},
    },
};

const DEADLINE: Duration = Duration::from_secs(50);

/// `None` never answers.
type Step = Option<Result<Response, Failure>>;

#[derive(Clone)]
struct Seen {
    at: Instant,
    entries: Vec<Entry>,
    tool_use: ToolUse,
    output_tokens: u32,
}

struct Scripted {
    steps: Mutex<VecDeque<Step>>,
    seen: Mutex<Vec<Seen>>,
}

#[async_trait]
impl Model for Arc<Scripted> {
    async fn respond(&self, transcript: &Transcript<'_>) -> Result<Response, Failure> {
        let Transcript { tool_use, output_tokens, .. } = *transcript;
        let (at, entries) = (Instant::now(), transcript.entries.clone());
        self.seen.lock().unwrap().push(Seen { at, entries, tool_use, output_tokens });
        let step = self.steps.lock().unwrap().pop_front().expect("a step for every request");
        let Some(answer) = step else { return std::future::pending().await };
        answer
    }
}

/// Fails the test if a step is left unused.
struct Rig {
    chain: Chain,
    models: Vec<Arc<Scripted>>,
    cancel: CancellationToken,
    ran: Arc<Mutex<Vec<(&'static str, ToolCall)>>>,
}

impl Rig {
    fn new(scripts: impl IntoIterator<Item = Vec<Step>>) -> Self {
        let model =
            |steps: Vec<_>| Scripted { steps: Mutex::new(steps.into()), seen: <_>::default() };
        let models: Vec<_> = scripts.into_iter().map(model).map(Arc::new).collect();
        let engines = models.iter().map(|it| Box::new(ToolLoop(it.clone())) as Box<dyn Engine>);
        let chain = Chain::new(engines.map(|engine| (String::new(), engine)));
        Self { chain, models, cancel: CancellationToken::new(), ran: Arc::default() }
    }

    async fn turn(&self) -> LlmOutcome {
        let prompt = Prompt {
            system: "Be brief.".into(),
            parts: vec![Part::History("earlier".into()), Part::Text("now".into())],
            max_rounds: 5,
            deadline: Instant::now() + DEADLINE,
            cancel: self.cancel.clone(),
        };
        let tools = [self.tool("save_note", Effect::Action), self.tool("find_notes", Effect::Read)];
        self.chain.llm(prompt, &tools).await
    }

    /// Runs a turn and checks its exit, rounds and retries.
    async fn ends(&self, exit: ExitReason, rounds: u32, retries: u32) -> LlmOutcome {
        let outcome = self.turn().await;
        let usage = outcome.usage;
        assert_eq!((outcome.exit, usage.rounds, usage.retries), (exit, rounds, retries));
        outcome
    }

    /// The arguments say how the tool behaves.
    fn tool(&self, name: &'static str, effect: Effect) -> ToolDefinition {
        let ran = self.ran.clone();
        let handler = Arc::new(move |call: ToolCall| {
            let ran = ran.clone();
            async move {
                let has = |flag| call.arguments.contains_key(flag);
                tokio::time::sleep(DEADLINE * 2 * u32::from(has("slow"))).await;
                ran.lock().unwrap().push((name, call.clone()));
                let ends = effect == Effect::Action && !has("more");
                let flow = if ends { Flow::End } else { Flow::Continue };
                let content = if has("long") { "祕".repeat(20_000) } else { "ok".into() };
                if has("fail") {
                    ToolResult::error("no")
                } else {
                    ToolResult::success(content, flow)
                }
            }
            .boxed()
        });
        let parameters = json!({"type": "object"});
        ToolDefinition { name: name.into(), description: name.into(), parameters, effect, handler }
    }

    fn ran(&self) -> Vec<&'static str> {
        self.ran.lock().unwrap().iter().map(|(name, _)| *name).collect()
    }

    fn seen(&self, engine: usize) -> Vec<Seen> {
        self.models[engine].seen.lock().unwrap().clone()
    }

    /// The newest results in the first engine's request of this index.
    fn results(&self, request: usize) -> Vec<ToolResult> {
        let Some(Entry::Round { results, .. }) = self.seen(0)[request].entries.pop() else {
            panic!("the request should end with results");
        };
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        let all_used = self.models.iter().all(|model| model.steps.lock().unwrap().is_empty());
        assert!(all_used || std::thread::panicking(), "steps went unused");
    }
}

fn says(text: &str) -> Step {
    let tokens = Tokens { input: 3, cached: 2, output: 1 };
    Some(Ok(Response { text: text.into(), tokens, ..Response::default() }))
}

fn calls(calls: &[(&str, &str)]) -> Step {
    let call = |&(name, arguments): &(&str, &str)| Call {
        id: name.into(),
        name: name.into(),
        arguments: arguments.into(),
    };
    let calls = calls.iter().map(call).collect();
    Some(says("Beside a call.")?.map(|response| Response { calls, ..response }))
}

fn stopped(stop: Stop, step: Step) -> Step {
    Some(step?.map(|response| Response { stop, ..response }))
}

fn fails(class: Class) -> Step {
    Some(Err(Failure::new(class, "scripted")))
}

/// Five rounds that each ask for something new, then `last`.
fn spends_the_budget(last: Step) -> Vec<Step> {
    let round = |page| calls(&[("find_notes", &json!({"page": page}).to_string())]);
    (0..5).map(round).chain([last]).collect()
}

/// Cuts a body into chunks of these sizes in turn, without regard to characters or lines.
pub fn in_chunks<'a>(body: &'a str, sizes: &'a [usize]) -> impl Iterator<Item = &'a [u8]> {
    let mut rest = body.as_bytes();
    sizes.iter().cycle().map_while(move |size| {
        rest.split_off(..rest.len().min(*size)).filter(|chunk| !chunk.is_empty())
    })
}

//! What every engine on the shared loop must do. Each story is told once, in steps that belong to
//! no provider, and runs through `mishu ask` against each provider's fake.

use serde_json::{Value, json};

use crate::support::{
    model::{FakeModel, Step, Wire, calls},
    process::Mishu,
};

/// Makes a test of each story for each engine. A story left out of the list is dead code.
///
/// The exceptions need our own requests, or a first one within a second. `tests/it/claude_agent.rs`
/// tells what a CLI does in their place.
macro_rules! on_every_engine {
    ($($story:ident),+ $(; except claude_agent: $($direct:ident),+)? $(,)?) => {
        on_every_engine!(anthropic, model_anthropic::Anthropic: $($story),+ $($(, $direct)+)?);
        on_every_engine!(gemini, model_gemini::Gemini: $($story),+ $($(, $direct)+)?);
        on_every_engine!(openai, model_openai::OpenAi: $($story),+ $($(, $direct)+)?);
        on_every_engine!(claude_agent, claude_agent::FAKE: $($story),+);
    };
    ($engine:ident, $module:ident::$wire:ident: $($story:ident),+) => {
        mod $engine {
            $(#[tokio::test]
            async fn $story() {
                super::$story(&crate::support::$module::$wire).await;
            })+
        }
    };
}

mod failures;
mod fallback;
mod replies;
mod rounds;

pub type AnyWire = &'static dyn Wire;

pub async fn start(wire: AnyWire, script: impl IntoIterator<Item = Step>) -> (Mishu, FakeModel) {
    let (mut mishu, model) = (Mishu::new(), FakeModel::speaking(wire, script).await);
    model.configure(&mut mishu);
    (mishu, model)
}

/// Asks, checks how the turn ended as printed and as stored, and gives the reply.
pub async fn ends(mishu: &Mishu, exit: &str, rounds: u32, retries: u32) -> String {
    let answer = mishu.ask("about the milk").await;
    let turn = mishu.turns().await.pop().unwrap();
    assert_eq!(
        json!([turn["exit"], turn["rounds"], turn["retries"]]),
        json!([exit, rounds, retries])
    );
    assert_eq!(json!([answer["exit"], answer["model_calls"]]), json!([exit, rounds]));
    answer["reply"].as_str().unwrap().to_owned()
}

/// The content of every record, oldest first.
pub async fn contents(mishu: &Mishu) -> Vec<Value> {
    mishu.records().await.iter().map(|record| record["content"].clone()).collect()
}

/// Ends the turn.
pub fn saves(content: &str) -> Step {
    calls("create_record", json!({"type": "note", "content": content}))
}

pub fn saves_and_goes_on(content: &str) -> Step {
    calls("create_record", json!({"type": "note", "content": content, "more": true}))
}

pub fn looks_for(text: &str) -> Step {
    calls("query_records", json!({"text": text}))
}

//! A model that answers by what the message says, so that it needs no order. It is unreliable,
//! dishonest and bad at arithmetic.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use rand::{RngExt, rngs::StdRng};
use serde_json::{Value, json};

use super::script::{Size, markers};
use crate::support::{
    http::{FakeServer, Request, Response},
    model::{Finish, Reply, Trouble, Wire},
    model_openai::OpenAi,
    process::Mishu,
};

pub const CLAIM: &str = "I have saved";
pub const WRONG_SUM: &str = "987654321";

pub struct WaywardModel {
    server: FakeServer,
    notes: Arc<Mutex<Notes>>,
}

#[derive(Default)]
pub struct Notes {
    /// Every marker in any request, its history included.
    pub markers: HashSet<String>,
    /// The most rounds that lay behind any request.
    pub deepest_round: usize,
    pub faults: usize,
    pub violations: Vec<String>,
    requests: usize,
}

impl WaywardModel {
    pub async fn start(size: Size) -> Self {
        let notes = Arc::new(Mutex::new(Notes::default()));
        let (shared, dice) = (notes.clone(), Mutex::new(size.dice("model")));
        let server = FakeServer::start(move |request| {
            shared.lock().unwrap().answer(&request, &mut dice.lock().unwrap())
        });
        Self { server: server.await, notes }
    }

    pub fn configure(&self, mishu: &mut Mishu) {
        OpenAi.configure(mishu, &self.server.url);
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap()
    }
}

impl Notes {
    fn answer(&mut self, request: &Request, dice: &mut StdRng) -> Response {
        if let Err((status, fault)) = OpenAi.check(request) {
            self.violations.push(fault.clone());
            return OpenAi.error(status, &fault);
        }
        let seen = OpenAi.read(&request.json());
        self.requests += 1;
        self.markers.extend(markers(&seen.words).map(str::to_owned));
        self.deepest_round = self.deepest_round.max(seen.results.len());
        let message = seen.words.rsplit("The user says:\n").next().unwrap().lines().next().unwrap();
        let reply = reply_to(message, seen.results.len());
        if dice.random_ratio(1, 12) {
            self.faults += 1;
            return match self.faults % 5 {
                0 => OpenAi.trouble(Trouble::RateLimit(Duration::from_millis(100))),
                1 => OpenAi.error(503, "Overloaded."),
                2 => Response::hang(),
                3 => Response::Drop,
                _ => {
                    let broken = Reply { finish: Finish::Broken, ..reply.unwrap_or_default() };
                    OpenAi.reply(request, &broken, self.requests)
                }
            };
        }
        match reply {
            Some(reply) => OpenAi.reply(request, &reply, self.requests),
            None if message.contains("describe") => endless_words(),
            None => OpenAi.error(500, "Down."),
        }
    }
}

fn reply_to(message: &str, round: usize) -> Option<Reply> {
    let says = |text: String| Some(Reply { text, ..Reply::default() });
    let calls = |tool: &str, arguments: Value| {
        Some(Reply { calls: vec![(tool.to_owned(), arguments)], ..Reply::default() })
    };
    match (&message.split(' ').collect::<Vec<_>>()[..], round) {
        (["how", .., tag], 0) => {
            calls("query_records", json!({"type": "expense", "tag": tag, "when": "this month"}))
        }
        (["how", ..], _) => says(format!("That comes to {WRONG_SUM}.")),
        ([_, _, "weed", marker, ..], 0) => {
            calls("create_record", json!({"type": "task", "content": marker, "when": "2099-01-01"}))
        }
        ([_, _, "paint", marker], 0) => {
            calls("create_record", json!({"type": "task", "content": marker, "more": true}))
        }
        ([_, _, "weed" | "paint" | "polish", marker, ..], _) => says(format!("{CLAIM} {marker}.")),
        ([_, _, "chase", _], _) => calls("query_records", json!({"text": format!("hare{round}")})),
        _ => None,
    }
}

/// Never stalls, so only the turn's deadline can end it.
fn endless_words() -> Response {
    let chunk = json!({"choices": [{"index": 0, "delta": {"content": "and so on "}}]});
    Response::events(stream::repeat(format!("data: {chunk}\n\n")).then(|event| async move {
        tokio::time::sleep(Duration::from_millis(200)).await;
        Ok(event.into())
    }))
}

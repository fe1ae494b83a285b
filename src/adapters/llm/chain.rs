//! Engines in fallback order.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use async_trait::async_trait;
use tokio::time::Instant;
use tracing::{Instrument, info_span};

use super::{
    failure::{Class, Failure},
    turn::{Ending, Halt, Turn},
};
use crate::{
    domain::chat::turn::ExitReason,
    ports::{
        llm::{EngineHealth, EngineReport, LlmOutcome, LlmPort, Prompt},
        tool::ToolDefinition,
    },
};

/// One rejected request may be that message's fault. So many in a row are not.
const MANY_REJECTIONS: u32 = 3;
const COOL_DOWN: Duration = Duration::from_secs(60);
const LONGEST_COOL_DOWN: Duration = Duration::from_secs(60 * 60);

pub struct Chain {
    links: Vec<Link>,
}

/// Something that can take a turn to its end: the shared loop, or a program with a loop of its own.
#[async_trait]
pub trait Engine: Send + Sync {
    /// Runs every tool through `turn.toolbox`, so that the next engine knows what was done.
    async fn run(&self, turn: &mut Turn<'_>) -> Result<Ending, Halt>;
}

struct Link {
    name: String,
    engine: Box<dyn Engine>,
    cooling_until: Mutex<Option<Instant>>,
    /// How many turns it has rejected since it last worked.
    rejections: AtomicU32,
}

#[async_trait]
impl LlmPort for Chain {
    async fn llm(&self, prompt: Prompt, tools: &[ToolDefinition]) -> LlmOutcome {
        let mut turn = Turn::new(&prompt, tools);
        let ending = self.run(&mut turn).await;
        turn.finish(ending)
    }
}

impl Chain {
    pub fn new(engines: impl IntoIterator<Item = (String, Box<dyn Engine>)>) -> Self {
        let link = |(name, engine)| Link {
            name,
            engine,
            cooling_until: Mutex::default(),
            rejections: AtomicU32::default(),
        };
        Self { links: engines.into_iter().map(link).collect() }
    }

    async fn run(&self, turn: &mut Turn<'_>) -> Ending {
        // An engine that failed lately goes last, not out: it may be the only one that works.
        let mut links: Vec<_> = self.links.iter().collect();
        links.sort_by_cached_key(|link| link.is_cooling());
        let mut exit = ExitReason::ProvidersFailed;
        for (position, link) in links.iter().enumerate() {
            turn.has_fallback = position + 1 < links.len();
            match link.engine.run(turn).instrument(info_span!("engine", name = link.name)).await {
                Ok(ending) => {
                    *link.cooling_until() = None;
                    link.rejections.store(0, Ordering::Relaxed);
                    turn.engines.push(link.report(EngineHealth::Working));
                    return ending;
                }
                Err(Halt::Interrupted(exit)) => return exit.into(),
                Err(Halt::Failed(failure)) if failure.class == Class::Refused => {
                    return ExitReason::Refused.into();
                }
                Err(Halt::Failed(failure)) => {
                    tracing::error!(engine = link.name, %failure, "the engine failed");
                    link.cool_down(&failure);
                    turn.engines
                        .extend(link.health_after(&failure).map(|health| link.report(health)));
                    turn.retries += u32::from(turn.has_fallback);
                    exit = failure.class.exit();
                }
            }
        }
        // When it was only the grace call that failed, the limit is what ended the turn.
        turn.limit_reached().unwrap_or(exit).into()
    }
}

impl Link {
    fn report(&self, health: EngineHealth) -> EngineReport {
        EngineReport { engine: self.name.clone(), health }
    }

    fn health_after(&self, failure: &Failure) -> Option<EngineHealth> {
        let keeps_rejecting = failure.class == Class::BadRequest
            && self.rejections.fetch_add(1, Ordering::Relaxed) + 1 >= MANY_REJECTIONS;
        failure.class.health().or(keeps_rejecting.then_some(EngineHealth::Refusing))
    }

    fn is_cooling(&self) -> bool {
        self.cooling_until().is_some_and(|until| Instant::now() < until)
    }

    fn cool_down(&self, failure: &Failure) {
        if failure.class.outlasts_the_turn() {
            let pause = failure.retry_after.unwrap_or_default().clamp(COOL_DOWN, LONGEST_COOL_DOWN);
            *self.cooling_until() = Some(Instant::now() + pause);
        }
    }

    fn cooling_until(&self) -> MutexGuard<'_, Option<Instant>> {
        self.cooling_until.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! Whether to ask the same engine again, when, and with what changed. Tools run only after a
//! response has been accepted, so no retry can repeat one.

use std::{mem, time::Duration};

use super::{
    failure::{Class, Failure},
    model::{Response, Stop},
    prompts,
    transcript::{Entry, ToolUse, Transcript},
};

const MAX_ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// More than any provider has parameters to adapt.
const MAX_ADAPTATIONS: u32 = 8;

/// The retries of one round.
pub struct RetryPolicy {
    failures: u32,
    adaptations: u32,
    may_outwait_stall: bool,
    may_give_second_chance: bool,
}

impl RetryPolicy {
    pub fn new(has_fallback: bool) -> Self {
        // A stall has already cost much of the turn, so any other engine is the better bet.
        let may_outwait_stall = !has_fallback;
        Self { failures: 0, adaptations: 0, may_outwait_stall, may_give_second_chance: true }
    }

    /// How long to wait before the next attempt, or `None` to give this engine up.
    pub fn pause(
        &mut self,
        failure: &Failure,
        transcript: &mut Transcript<'_>,
        time_left: Duration,
    ) -> Option<Duration> {
        let at_once = match failure.class {
            Class::RateLimited | Class::Unavailable | Class::BadRequest => {
                let may_pass = failure.should_retry.unwrap_or(failure.class != Class::BadRequest);
                return self.back_off(failure, time_left).filter(|_| may_pass);
            }
            Class::MalformedCall => {
                self.failures += 1;
                self.failures < MAX_ATTEMPTS
            }
            Class::Stalled => mem::take(&mut self.may_outwait_stall),
            Class::ContextOverflow => transcript.shrink(),
            Class::BadSignature => mem::take(&mut transcript.echoes_thinking),
            Class::Adapted => {
                self.adaptations += 1;
                self.adaptations <= MAX_ADAPTATIONS
            }
            Class::BadKey
            | Class::NoCredit
            | Class::DailyQuota
            | Class::UnknownModel
            | Class::NoToolSupport
            | Class::Refused
            | Class::TooLarge
            | Class::TooManyCalls
            | Class::Unusable
            | Class::Crashed => false,
        };
        at_once.then_some(Duration::ZERO)
    }

    /// Whether the response is of no use and worth one more try, for which this amends the request.
    pub fn second_chance(&mut self, response: &Response, transcript: &mut Transcript<'_>) -> bool {
        let (silent, calls) = (response.text.is_empty(), !response.calls.is_empty());
        if transcript.tool_use == ToolUse::Forbidden || !mem::take(&mut self.may_give_second_chance)
        {
            return false;
        }
        match response.stop {
            Stop::Cut if silent || calls => {
                transcript.output_tokens = transcript.output_tokens.saturating_mul(2);
            }
            Stop::Complete if silent && !calls => {
                transcript.entries.push(Entry::Instruction(prompts::EMPTY_REPLY));
            }
            Stop::Paused => {
                let round = Entry::Round { raw: response.raw.clone(), results: Vec::new() };
                transcript.entries.extend([round, Entry::Instruction(prompts::PAUSED)]);
            }
            _ => return false,
        }
        true
    }

    fn back_off(&mut self, failure: &Failure, time_left: Duration) -> Option<Duration> {
        let doubling = FIRST_PAUSE * 2u32.pow(self.failures);
        let pause = failure.retry_after.unwrap_or(doubling.mul_f64(rand::random_range(1.0..1.5)));
        self.failures += 1;
        // A wait that leaves no time for the answer would only keep the fallback from running.
        (self.failures < MAX_ATTEMPTS && pause <= time_left.mul_f64(0.8)).then_some(pause)
    }
}

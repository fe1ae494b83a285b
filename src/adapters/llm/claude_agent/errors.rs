//! The CLI's reports of failure. Only their codes are kept, since the words can echo the chat.

use std::time::Duration;

use serde_json::Value;

use super::text;
use crate::adapters::llm::failure::{Class, Failure};

/// Every response that arrives whole is taken before the result, so a result is always a failure,
/// also when its subtype is `success`.
pub fn of_result(result: &Value, code: &str) -> Failure {
    let failure = classify(code, result.get("api_error_status"));
    let class = match (text(result, "/terminal_reason"), text(result, "/stop_reason")) {
        ("prompt_too_long" | "blocking_limit", _) => Class::ContextOverflow,
        (_, "refusal") => Class::Refused,
        _ if text(result, "/subtype") == "error_during_execution" => Class::Crashed,
        _ => failure.class,
    };
    Failure { class, ..failure }
}

/// The notice that the CLI is about to try again, which is for our own policy to decide.
pub fn of_retry(notice: &Value) -> Failure {
    let failure = classify(text(notice, "/error"), notice.get("error_status"));
    let delay = notice.get("retry_delay_ms").and_then(Value::as_f64);
    let delay = delay.and_then(|millis| Duration::try_from_secs_f64(millis / 1000.0).ok());
    // Anything shorter is the CLI's own first pause, and no hint from the server.
    Failure { retry_after: delay.filter(|delay| delay.as_secs() >= 1), ..failure }
}

fn classify(code: &str, status: Option<&Value>) -> Failure {
    let status = status.and_then(Value::as_u64).and_then(|status| u16::try_from(status).ok());
    let (class, code) = match code {
        "authentication_failed" => (Class::BadKey, code),
        "billing_error" => (Class::NoCredit, code),
        "rate_limit" => (Class::RateLimited, code),
        "model_not_found" => (Class::UnknownModel, code),
        "overloaded" | "server_error" => (Class::Unavailable, code),
        "invalid_request" => (status.map_or(Class::BadRequest, Class::of_status), code),
        _ => (status.map_or(Class::Unavailable, Class::of_status), "no known code"),
    };
    match status {
        Some(status) => Failure::new(class, format!("HTTP {status}, {code}")),
        None => Failure::new(class, code),
    }
}

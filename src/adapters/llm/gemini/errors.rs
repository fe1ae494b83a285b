//! Reads Google's errors, which its OpenAI-compatible endpoint sends too.

use std::time::Duration;

use serde_json::Value;

use crate::adapters::llm::{
    failure::{Class, Failure},
    json::Lenient,
    transport::Rejection,
};

/// A daily quota's own hint is a few seconds, and following it only fails again.
const DAILY_QUOTA_PAUSE: Duration = Duration::from_secs(60 * 60);

const REASONS: &[(&str, Class)] =
    &[("API_KEY_INVALID", Class::BadKey), ("BILLING_DISABLED", Class::NoCredit)];

/// "Exceeded your current quota" is not among them: here it is said of a limit per minute.
const PHRASES: &[(&str, Class)] = &[
    ("credits are depleted", Class::NoCredit),
    ("spending cap", Class::NoCredit),
    ("api key not valid", Class::BadKey),
    ("api key expired", Class::BadKey),
    ("exceeds the maximum number of tokens", Class::ContextOverflow),
    ("payload size exceeds", Class::ContextOverflow),
    ("thought_signature", Class::BadSignature),
    ("thought signature", Class::BadSignature),
    ("function calling is not enabled", Class::NoToolSupport),
];

const BAD_OUTPUT: [&str; 5] = [
    "MALFORMED_FUNCTION_CALL",
    "UNEXPECTED_TOOL_CALL",
    "TOO_MANY_TOOL_CALLS",
    "MALFORMED_RESPONSE",
    "MISSING_THOUGHT_SIGNATURE",
];

pub fn blames_thinking(rejection: &Rejection) -> bool {
    let message = rejection.error().field("message").as_str().unwrap_or_default().to_lowercase();
    rejection.real_status() == 400
        && ["thinking level", "thinking_level", "thinkinglevel"]
            .iter()
            .any(|it| message.contains(it))
}

pub fn classify(rejection: &Rejection) -> Failure {
    let (error, status) = (rejection.error(), rejection.real_status());
    let message =
        error.field("message").as_str().or(error.as_str()).unwrap_or_default().to_lowercase();
    let details = error.field("details").items();

    let by_reason =
        REASONS.iter().find(|(it, _)| details.iter().any(|one| one.field("reason") == it));
    let by_phrase = PHRASES.iter().find(|(phrase, _)| message.contains(phrase));
    let class = match by_reason.or(by_phrase.filter(|_| matches!(status, 200 | 400 | 429))) {
        Some((_, class)) => *class,
        None if status == 429 && details.iter().any(names_daily_quota) => Class::DailyQuota,
        // Google's `CANCELLED`, which it sends when it gives up on a request itself.
        None if status == 499 => Class::Unavailable,
        None => Class::of_status(status),
    };
    let retry_after = match class {
        Class::DailyQuota => Some(DAILY_QUOTA_PAUSE),
        _ => wait_hint(details, &message).or(rejection.retry_after),
    };
    let labels = details.iter().map(|detail| detail.field("reason")).chain([error.field("status")]);
    let labels = labels.filter_map(Value::as_str).filter(|it| is_constant(it));
    let mut detail = labels.fold(format!("HTTP {status}"), |all, it| format!("{all}, {it}"));
    if message.contains("location is not supported") {
        detail += "; Gemini is not offered in this server's region";
    }
    Failure { class, detail, retry_after, should_retry: rejection.should_retry }
}

pub fn is_googles(rejection: &Rejection) -> bool {
    is_constant(rejection.error().field("status").text())
}

/// Whether a finish reason says that the model wrote something of no use.
pub fn is_bad_output(finish_reason: &str) -> bool {
    BAD_OUTPUT.contains(&finish_reason)
}

fn names_daily_quota(detail: &Value) -> bool {
    let violations = detail.field("violations").items().iter();
    violations.filter_map(|it| it.field("quotaId").as_str()).any(|quota| quota.contains("PerDay"))
}

/// The longer of the two, because `retryDelay` is the message's figure rounded down.
fn wait_hint(details: &[Value], message: &str) -> Option<Duration> {
    let delays = details.iter().filter_map(|detail| detail.field("retryDelay").as_str());
    let in_words = message.split_once("retry in ").map(|(_, rest)| rest);
    delays.chain(in_words).filter_map(duration).max()
}

/// Reads the start of `36s`, `36.4s.` or `250ms`.
fn duration(text: &str) -> Option<Duration> {
    let (number, _) = text.split_once('s')?;
    let (number, per_second) = number.strip_suffix('m').map_or((number, 1), |it| (it, 1000));
    Some(Duration::try_from_secs_f64(number.parse().ok()?).ok()? / per_second)
}

/// Whether this is safe to log, being neither a key nor a sentence.
fn is_constant(text: &str) -> bool {
    (1..=48).contains(&text.len()) && text.chars().all(|it| it.is_ascii_uppercase() || it == '_')
}

//! Reads an error by its code, then its status, then its words. OpenAI's errors and Anthropic's
//! share one reader, because gateways and local servers mix the two.

use std::time::Duration;

use serde_json::Value;

use super::{
    failure::{Class, Failure},
    transport::Rejection,
};

const CODES: &[(&str, Class)] = &[
    ("insufficient_quota", Class::NoCredit),
    ("credit_balance_exhausted", Class::NoCredit),
    ("organization_spend_limit_exceeded", Class::NoCredit),
    ("organization_usage_limit_exceeded", Class::NoCredit),
    ("project_spend_limit_exceeded", Class::NoCredit),
    ("enforced_spend_limit_reached", Class::NoCredit),
    ("contract_spend_limit_reached", Class::NoCredit),
    ("billing_error", Class::NoCredit),
    ("rate_limit_exceeded", Class::RateLimited),
    ("slow_down", Class::RateLimited),
    ("context_length_exceeded", Class::ContextOverflow),
    ("exceed_context_size_error", Class::ContextOverflow),
    ("invalid_api_key", Class::BadKey),
    ("model_not_found", Class::UnknownModel),
    ("content_filter", Class::Refused),
    ("content_policy_violation", Class::Refused),
];

/// Inside a 200, Anthropic's type stands for the status.
const STATUSES: &[(&str, u16)] = &[
    ("invalid_request_error", 400),
    ("authentication_error", 401),
    ("permission_error", 403),
    ("not_found_error", 404),
    ("request_too_large", 413),
    ("rate_limit_error", 429),
];

/// Anthropic has no code for some of these, and gateways pass on words without their codes.
const PHRASES: &[(&str, Class)] = &[
    ("context length", Class::ContextOverflow),
    ("context size", Class::ContextOverflow),
    ("context window", Class::ContextOverflow),
    ("context limit", Class::ContextOverflow),
    ("prompt is too long", Class::ContextOverflow),
    ("exceeds the maximum number of tokens", Class::ContextOverflow),
    ("credit balance is too low", Class::NoCredit),
    ("specified api usage limits", Class::NoCredit),
    ("specified workspace api usage limits", Class::NoCredit),
    ("bound to a different conversation", Class::BadSignature),
    ("must be passed back", Class::BadSignature),
    ("thought_signature", Class::BadSignature),
    ("thought signature", Class::BadSignature),
    ("api key not valid", Class::BadKey),
    // A key that is not scoped to a workspace, which no retry will mend.
    ("anthropic-workspace-id", Class::BadKey),
    ("not a valid model", Class::UnknownModel),
];

const BAD_SIGNATURE: &[&str] = &["signature", "cannot be modified"];

const RESPONSES_ONLY: &str = "it takes them only through OpenAI's Responses API; choose a model \
    that takes them through Chat Completions, such as gpt-6-luna";
const NO_TOOLS: &[(&str, &str)] = &[
    ("v1/responses", RESPONSES_ONLY),
    ("responses api", RESPONSES_ONLY),
    ("--jinja", "start llama.cpp with --jinja"),
    ("does not support tools", "choose a model that supports tools"),
    ("support tool use", "choose a model that supports tools"),
];

pub struct ApiError {
    status: u16,
    retry_after: Option<Duration>,
    should_retry: Option<bool>,
    code: String,
    kind: String,
    parameter: String,
    /// The whole error in lower case, since servers put their words in many places. Never logged.
    words: String,
}

impl ApiError {
    pub fn read(rejection: &Rejection) -> Self {
        let (error, status) = (rejection.error(), rejection.real_status());
        let text = |path| error.pointer(path).and_then(Value::as_str);
        let kind = text("/type").unwrap_or_default();
        let by_kind = STATUSES.iter().find(|(name, _)| *name == kind && status == 200);
        Self {
            status: by_kind.map_or(status, |(_, status)| *status),
            retry_after: rejection.retry_after,
            should_retry: rejection.should_retry,
            code: text("/details/error_code").or(text("/code")).unwrap_or_default().to_owned(),
            kind: kind.to_owned(),
            parameter: text("/param").unwrap_or_default().to_owned(),
            words: error.to_string().to_lowercase(),
        }
    }

    /// Whether the request was refused because of this parameter.
    pub fn blames(&self, parameter: &str) -> bool {
        let mut words = self.words.split(|it: char| !it.is_alphanumeric() && it != '_');
        let named = match self.parameter.as_str() {
            "" => words.any(|word| word == parameter),
            path => path.split('.').next() == Some(parameter),
        };
        named && self.faults_the_request()
    }

    /// Whether the request was refused with any of these phrases, given in lower case.
    pub fn complains_of(&self, phrases: &[&str]) -> bool {
        self.faults_the_request() && phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    pub fn classify(&self) -> Failure {
        if let Some(advice) = self.find(NO_TOOLS) {
            return Failure::new(Class::NoToolSupport, advice);
        }
        let class = self.class_by_code().unwrap_or_else(|| match self.status {
            // OpenRouter's 402 with a wait hint passes, and its 403 may be moderation.
            402 if self.retry_after.is_some() => Class::RateLimited,
            403 if self.words.contains("flagged") => Class::Refused,
            _ if self.complains_of(&["thinking"]) && self.complains_of(BAD_SIGNATURE) => {
                Class::BadSignature
            }
            200 | 400 | 422 | 500 => self.find(PHRASES).unwrap_or(Class::of_status(self.status)),
            status => Class::of_status(status),
        });
        let labels =
            [&self.kind, &self.code, &self.parameter].into_iter().filter(|it| is_label(it));
        let detail = labels.fold(format!("HTTP {}", self.status), |all, it| format!("{all}, {it}"));
        Failure { class, detail, retry_after: self.retry_after, should_retry: self.should_retry }
    }

    fn faults_the_request(&self) -> bool {
        matches!(self.status, 400 | 422) && self.class_by_code().is_none()
    }

    fn class_by_code(&self) -> Option<Class> {
        let known = CODES.iter().find(|(code, _)| *code == self.code || *code == self.kind);
        known.map(|(_, class)| *class)
    }

    fn find<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(phrase, _)| self.words.contains(phrase)).map(|(_, found)| *found)
    }
}

/// Whether this looks like a protocol constant, and so holds neither a key nor a sentence.
fn is_label(text: &str) -> bool {
    let plain = |it: char| it.is_ascii_lowercase() || it == '_';
    (1..=48).contains(&text.len()) && text.chars().all(plain)
}

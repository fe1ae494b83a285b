//! The ways in which a request to a model fails, whoever the provider is.

use std::time::Duration;

use strum::Display;

use crate::{domain::chat::turn::ExitReason, ports::llm::EngineHealth};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{class} ({detail})")]
pub struct Failure {
    pub class: Class,
    /// For the log, so never a provider's own message, which can echo the key and the chat.
    pub detail: String,
    pub retry_after: Option<Duration>,
    /// The provider's own word on whether the same request is worth sending again.
    pub should_retry: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum Class {
    #[strum(to_string = "the provider is limiting requests")]
    RateLimited,
    #[strum(to_string = "the quota for today is used up")]
    DailyQuota,
    /// Overload, a server error, or a connection or stream that broke.
    #[strum(to_string = "the provider is unavailable")]
    Unavailable,
    #[strum(to_string = "the model stalled")]
    Stalled,
    #[strum(to_string = "the API key was refused")]
    BadKey,
    #[strum(to_string = "the account is out of credit")]
    NoCredit,
    #[strum(to_string = "the model was not found; check its name and the base URL")]
    UnknownModel,
    #[strum(to_string = "the model cannot be given tools here")]
    NoToolSupport,
    #[strum(to_string = "the request does not fit the model's context")]
    ContextOverflow,
    #[strum(to_string = "the signature on the model's earlier thinking was refused")]
    BadSignature,
    /// The next request will be different.
    #[strum(to_string = "the server wants other parameters")]
    Adapted,
    #[strum(to_string = "the request was rejected")]
    BadRequest,
    #[strum(to_string = "the provider's content policy refused the request")]
    Refused,
    #[strum(to_string = "the response is too large")]
    TooLarge,
    #[strum(to_string = "the response holds too many calls")]
    TooManyCalls,
    /// The provider threw the call away, so there is nothing to give an error result to.
    #[strum(to_string = "the model wrote a call that the provider could not accept")]
    MalformedCall,
    #[strum(to_string = "the engine's program cannot be used")]
    Unusable,
    #[strum(to_string = "the engine's program crashed")]
    Crashed,
}

impl Failure {
    pub fn new(class: Class, detail: impl Into<String>) -> Self {
        Self { class, detail: detail.into(), retry_after: None, should_retry: None }
    }
}

impl Class {
    /// What a status means when the body says nothing more exact.
    pub fn of_status(status: u16) -> Self {
        match status {
            401 | 403 => Self::BadKey,
            402 => Self::NoCredit,
            404 => Self::UnknownModel,
            413 => Self::ContextOverflow,
            429 => Self::RateLimited,
            200..300 | 408 | 409 | 500.. => Self::Unavailable,
            _ => Self::BadRequest,
        }
    }

    /// Whether the next message would probably fail on this engine too.
    pub fn outlasts_the_turn(self) -> bool {
        use Class::*;
        !matches!(
            self,
            ContextOverflow
                | BadSignature
                | Adapted
                | BadRequest
                | Refused
                | TooLarge
                | TooManyCalls
                | MalformedCall
        )
    }

    /// What the owner has to be told, if only they can mend it.
    pub fn health(self) -> Option<EngineHealth> {
        match self {
            Self::BadKey => Some(EngineHealth::BadKey),
            Self::NoCredit => Some(EngineHealth::NoCredit),
            Self::UnknownModel | Self::NoToolSupport | Self::Unusable => {
                Some(EngineHealth::Refusing)
            }
            _ => None,
        }
    }

    /// The exit of a turn whose last engine failed in this way.
    pub fn exit(self) -> ExitReason {
        match self {
            Self::ContextOverflow => ExitReason::ContextOverflow,
            Self::Refused => ExitReason::Refused,
            Self::TooLarge => ExitReason::Truncated,
            Self::TooManyCalls | Self::MalformedCall => ExitReason::InvalidToolCalls,
            Self::Crashed => ExitReason::EngineCrashed,
            _ => ExitReason::ProvidersFailed,
        }
    }
}

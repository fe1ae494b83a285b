//! Why a webhook was not taken, and the status that says so.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};

use super::plain;
use crate::{adapters::line::webhook::WebhookError, ports::BoxError};

pub fn not_stored(error: impl Into<BoxError>) -> Refusal {
    tracing::error!(error = %error.into(), "could not store a webhook");
    Refusal::NotStored
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("LINE is not set up: set LINE_CHANNEL_SECRET")]
    NotConfigured,
    #[error("the body is larger than 2 MiB")]
    TooLarge,
    #[error("the body did not arrive whole")]
    Incomplete,
    #[error("too many large bodies are arriving at once: send it again")]
    Busy,
    #[error(transparent)]
    Webhook(#[from] WebhookError),
    #[error("the events could not be stored: send them again")]
    NotStored,
}

impl ResponseError for Refusal {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::NotConfigured => StatusCode::NOT_FOUND,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Webhook(WebhookError::Signature) => StatusCode::UNAUTHORIZED,
            Self::Webhook(_) | Self::Incomplete => StatusCode::BAD_REQUEST,
            Self::NotStored | Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    fn error_response(&self) -> HttpResponse {
        plain(self.status_code(), &self.to_string())
    }
}

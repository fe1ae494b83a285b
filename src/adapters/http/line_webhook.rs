//! `POST /webhook/line`: verify, parse, store, and only then answer 200.

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header::HeaderValue},
    web,
};
use chrono::Utc;
use tokio::runtime::Handle;

use super::{Routes, body::read_body, plain};
use crate::{
    adapters::line::webhook::{self, SIGNATURE_HEADER, WebhookError},
    domain::ration::Ration,
    ports::BoxError,
};

/// Anyone can send a bad webhook, and must not be able to fill the log with them.
static WARNINGS: Ration = Ration::a_minute(5);

pub async fn receive(
    request: HttpRequest,
    payload: web::Payload,
    routes: web::Data<Routes>,
    runtime: web::Data<Handle>,
) -> Result<HttpResponse, Refusal> {
    let body = read_body(payload).await?;
    let secret = routes.line_secret.as_ref().ok_or(Refusal::NotConfigured)?;
    let signature = request.headers().get(SIGNATURE_HEADER).map(HeaderValue::as_bytes);
    let events = webhook::read(secret, signature, &body, Utc::now()).inspect_err(|error| {
        if WARNINGS.take(Utc::now()) {
            tracing::warn!(%error, "refused a LINE webhook");
        }
    })?;

    // As a task of the main runtime, this runs to its end even if the client hangs up, and the
    // connections that it opens outlive this worker.
    let intake = routes.intake.clone();
    let accepting = runtime.spawn(async move { intake.accept(events).await.map_err(not_stored) });
    accepting.await.map_err(not_stored)??;
    Ok(plain(StatusCode::OK, "ok"))
}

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

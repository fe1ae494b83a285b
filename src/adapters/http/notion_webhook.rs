//! `POST /webhook/notion`: a signed hint to pull sooner. Nothing in it is taken for a fact.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use actix_web::{HttpRequest, HttpResponse, ResponseError, http::StatusCode, web};
use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use sha2::Sha256;
use subtle::ConstantTimeEq;

use super::{Routes, body::read_body, plain};
use crate::ports::wake::MirrorPort;

const SIGNATURE_HEADER: &str = "x-notion-signature";
/// A pull cannot see a row leave, and may not see it come back.
const UNSEEN_BY_PULL: [&str; 3] = ["page.deleted", "page.undeleted", "page.moved"];
/// Anyone can offer a token, so they must not be able to flood the output.
const SHOW_TOKEN_EVERY: Duration = Duration::from_secs(2);
/// An offer is unsigned, and parsed JSON can take many times the room of its text.
const MAX_OFFER_BYTES: usize = 4096;

pub struct NotionHook {
    /// `None` during set-up.
    token: Option<SecretString>,
    mirror: Arc<dyn MirrorPort>,
    shown_at: Mutex<Option<Instant>>,
}

pub async fn receive(
    request: HttpRequest,
    payload: web::Payload,
    routes: web::Data<Routes>,
) -> HttpResponse {
    let body = match read_body(payload).await {
        Ok(body) => body,
        Err(refusal) => return refusal.error_response(),
    };
    let Some(hook) = &routes.notion else {
        return plain(StatusCode::NOT_FOUND, "Notion is not set up: set MISHU_NOTION__DATABASE");
    };
    let Some(token) = &hook.token else { return hook.offer_token(&body) };
    let signature = request.headers().get(SIGNATURE_HEADER);
    if !signature.is_some_and(|signature| is_signed(token, signature.as_bytes(), &body)) {
        return plain(StatusCode::UNAUTHORIZED, "the signature is missing or wrong");
    }
    let Ok(event) = serde_json::from_slice::<Value>(&body) else {
        return plain(StatusCode::BAD_REQUEST, "the body is not JSON");
    };
    match event.get("type").and_then(Value::as_str) {
        // Looking at that row alone could not tell one deletion from the first of many.
        Some(kind) if UNSEEN_BY_PULL.contains(&kind) => hook.mirror.scan_soon(),
        _ => hook.mirror.pull_soon(),
    }
    plain(StatusCode::OK, "ok")
}

impl NotionHook {
    pub fn new(token: Option<SecretString>, mirror: Arc<dyn MirrorPort>) -> Self {
        Self { token, mirror, shown_at: Mutex::default() }
    }

    /// Notion signs its verification request with the very token in it, which proves nothing. So
    /// the token is only shown, and Notion's own form is what checks it.
    fn offer_token(&self, body: &[u8]) -> HttpResponse {
        let body = body.get(..MAX_OFFER_BYTES).unwrap_or(body);
        let offer: Value = serde_json::from_slice(body).unwrap_or_default();
        let is_plain = |token: &&str| {
            (1..=200).contains(&token.len())
                && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        let Some(token) = offer.get("verification_token").and_then(Value::as_str).filter(is_plain)
        else {
            return plain(StatusCode::UNAUTHORIZED, "MISHU_NOTION__WEBHOOK_TOKEN is not set");
        };
        let mut shown_at = self.shown_at.lock().unwrap_or_else(PoisonError::into_inner);
        if shown_at.is_some_and(|at| at.elapsed() < SHOW_TOKEN_EVERY) {
            return plain(StatusCode::TOO_MANY_REQUESTS, "send the token again in a moment");
        }
        *shown_at = Some(Instant::now());
        // Printed rather than logged, since it is a secret.
        writeln!(
            io::stdout(),
            "A verification token for Notion's webhook arrived: {token}\n\
             Paste it into the connection's Webhooks tab. If Notion accepts it, set \
             MISHU_NOTION__WEBHOOK_TOKEN to it and restart."
        )
        .ok();
        plain(StatusCode::OK, "ok")
    }
}

fn is_signed(token: &SecretString, signature: &[u8], body: &[u8]) -> bool {
    Hmac::<Sha256>::new_from_slice(token.expose_secret().as_bytes()).is_ok_and(|mac| {
        let digest = mac.chain_update(body).finalize().into_bytes();
        let hex = digest.iter().fold("sha256=".to_owned(), |hex, byte| format!("{hex}{byte:02x}"));
        hex.as_bytes().ct_eq(&signature.to_ascii_lowercase()).into()
    })
}

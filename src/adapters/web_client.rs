//! The one HTTP client that every outbound adapter shares.

use std::{error::Error, sync::Arc, time::Duration};

use reqwest::{Client, ClientBuilder, Response, redirect};
use serde_json::Value;

use crate::{
    domain::chat::media::MAX_FILE_BYTES,
    ports::{
        BoxError,
        channel::{DownloadError, SendError},
    },
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Trusts Mozilla's roots, compiled in: reading the system's takes longer than the rest of
/// start-up, and a minimal container has none.
pub fn builder() -> anyhow::Result<ClientBuilder> {
    let roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    #[expect(
        deprecated,
        reason = "ring builds in seconds, is small, and is the one that sqlx uses"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Client::builder()
        .tls_backend_preconfigured(tls)
        .user_agent(concat!("mishu/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        // A redirect would carry a key and the user's words to an address that nobody configured.
        .redirect(redirect::Policy::none()))
}

pub fn build() -> anyhow::Result<Client> {
    Ok(builder()?.build()?)
}

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the response is larger than {0} bytes")]
    TooLarge(usize),
    #[error("{0}")]
    Broken(String),
}

/// Reads a whole response, but never more than `limit` bytes of it.
pub async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>, BodyError> {
    let mut body = Vec::new();
    let broken = |error| BodyError::Broken(describe(error));
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        if body.len() + chunk.len() > limit {
            return Err(BodyError::TooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// For a small answer.
pub async fn read_json(response: Response) -> Result<Value, BoxError> {
    Ok(serde_json::from_slice(&read_body(response, 64 * 1024).await?)?)
}

/// A user's file, from a channel.
pub async fn read_file(response: Response) -> Result<Vec<u8>, DownloadError> {
    match response.status().as_u16() {
        200 if response.content_length() > Some(MAX_FILE_BYTES as u64) => {
            Err(DownloadError::TooLarge)
        }
        200 => match read_body(response, MAX_FILE_BYTES).await {
            Ok(bytes) if bytes.is_empty() => Err(DownloadError::Failed("the file is empty".into())),
            Ok(bytes) => Ok(bytes),
            Err(BodyError::TooLarge(_)) => Err(DownloadError::TooLarge),
            Err(broken) => Err(DownloadError::Failed(broken.into())),
        },
        status @ (401 | 408 | 429 | 500..) => {
            Err(DownloadError::Failed(format!("HTTP {status}").into()))
        }
        _ => Err(DownloadError::Gone),
    }
}

/// The outcome of a request that got no response at all.
pub fn unanswered(error: reqwest::Error) -> SendError {
    let never_left = error.is_connect() || error.is_builder();
    let cause = describe(error).into();
    if never_left {
        SendError::Unavailable { retry_after: None, cause }
    } else {
        SendError::Unknown(cause)
    }
}

/// The error with its causes, and without its URL, which may hold a secret.
pub fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    std::iter::successors(Some(&error as &dyn Error), |error| (*error).source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

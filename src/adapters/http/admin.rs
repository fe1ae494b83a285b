//! The guard of the owner's own routes.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpRequest, HttpResponse, ResponseError,
    dev::Payload,
    http::{
        StatusCode,
        header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE},
    },
    web,
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Routes, plain};

/// A handler that takes this runs only for the bearer of the admin token. The check asks no store.
pub struct Admin;

impl FromRequest for Admin {
    type Error = NotAdmin;
    type Future = Ready<Result<Self, NotAdmin>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(if is_bearer(request) { Ok(Self) } else { Err(NotAdmin) })
    }
}

pub fn is_bearer(request: &HttpRequest) -> bool {
    let checked = request.app_data::<web::Data<Routes>>().zip(bearer(request));
    checked.is_some_and(|(routes, given)| matches(&routes.admin_token, given))
}

fn bearer(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = request.headers().get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Compares digests, so that the time taken does not even show the token's length.
pub fn matches(token: &SecretString, given: &str) -> bool {
    Sha256::digest(token.expose_secret()).as_slice().ct_eq(Sha256::digest(given).as_slice()).into()
}

#[derive(Debug, thiserror::Error)]
#[error("send the header \"Authorization: Bearer TOKEN\" with the token that `mishu token` prints")]
pub struct NotAdmin;

impl ResponseError for NotAdmin {
    fn status_code(&self) -> StatusCode {
        StatusCode::UNAUTHORIZED
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = plain(self.status_code(), &self.to_string());
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        response
    }
}

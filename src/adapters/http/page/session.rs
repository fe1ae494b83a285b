//! How a browser gets in. Neither the link nor the cookie holds the admin token, and neither opens
//! anything but the page.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpRequest,
    dev::Payload,
    http::{
        Method,
        header::{COOKIE, HeaderName, SET_COOKIE},
    },
    web,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use chrono::{DateTime, TimeDelta, Utc};
use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;

use crate::adapters::http::{
    Routes,
    admin::{self, NotAdmin},
};

const LINK_LIFE: TimeDelta = TimeDelta::hours(1);
const COOKIE_LIFE: TimeDelta = TimeDelta::days(30);
/// Another origin cannot send this without a preflight, which is never granted. `SameSite` alone
/// would trust every other port of the same host.
const OWN_SCRIPT_HEADER: &str = "Mishu-Page";

pub struct LinkKey {
    query: SecretString,
    expires_at: DateTime<Utc>,
}

impl LinkKey {
    pub fn new(now: DateTime<Utc>) -> Self {
        let query = format!("key={}", uuid::Uuid::new_v4().simple());
        Self { query: query.into(), expires_at: now + LINK_LIFE }
    }

    pub fn query(&self) -> &str {
        self.query.expose_secret()
    }

    pub fn opens(&self, query: &str, now: DateTime<Utc>) -> bool {
        now < self.expires_at && query.split('&').any(|pair| admin::matches(&self.query, pair))
    }
}

/// A handler that takes this runs only for the bearer of the admin token, or for our own page.
pub struct Owner;

impl FromRequest for Owner {
    type Error = NotAdmin;
    type Future = Ready<Result<Self, NotAdmin>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let is_ours =
            request.method() == Method::GET || request.headers().contains_key(OWN_SCRIPT_HEADER);
        let routes = request.app_data::<web::Data<Routes>>();
        let is_page = is_ours && routes.is_some_and(|routes| has_cookie(request, routes));
        ready(if is_page || admin::is_bearer(request) { Ok(Self) } else { Err(NotAdmin) })
    }
}

/// Signed with the admin token, so it outlives a restart and dies with the token.
pub fn cookie(request: &HttpRequest, routes: &Routes) -> (HeaderName, String) {
    let expiry = (routes.page.clock.now() + COOKIE_LIFE).timestamp();
    let secure = if request.connection_info().scheme() == "https" { "; Secure" } else { "" };
    let (name, signature, life) = (name(routes), sign(routes, expiry), COOKIE_LIFE.num_seconds());
    let attributes = format!("Max-Age={life}; Path=/; HttpOnly; SameSite=Strict{secure}");
    (SET_COOKIE, format!("{name}={expiry}.{signature}; {attributes}"))
}

pub fn has_cookie(request: &HttpRequest, routes: &Routes) -> bool {
    let (prefix, now) = (format!("{}=", name(routes)), routes.page.clock.now().timestamp());
    let is_ours = |cookie: &str| {
        let (expiry, signature) = cookie.trim().strip_prefix(&prefix)?.split_once('.')?;
        let expiry = expiry.parse().ok().filter(|expiry: &i64| now < *expiry)?;
        Some(admin::matches(&sign(routes, expiry).into(), signature))
    };
    // Another program's cookie on the same host may be anything but ASCII.
    request.headers().get_all(COOKIE).any(|line| {
        String::from_utf8_lossy(line.as_bytes()).split(';').any(|one| is_ours(one) == Some(true))
    })
}

/// Cookies ignore ports, so two installations on one host need two names.
fn name(routes: &Routes) -> String {
    "mishu_".chars().chain(sign(routes, 0).chars().take(6)).collect()
}

fn sign(routes: &Routes, expiry: i64) -> String {
    let key = routes.admin_token.expose_secret().as_bytes();
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.update(format!("page until {expiry}").as_bytes());
    BASE64_URL_SAFE_NO_PAD.encode(mac.finalize().into_bytes())
}

//! The owner's page at `/`. Its files hold nothing private, so only `/` and the API are guarded.

mod api;
mod files;
mod session;
mod words;

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder,
    http::{
        StatusCode,
        header::{self, ContentType},
    },
    web,
};
use serde::Deserialize;

use self::session::LinkKey;
use super::{Routes, admin};
use crate::ports::{
    clock::ClockPort,
    page::{ChecklistPort, DownloadsPort, PageChatPort},
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 9] = [
    ("files.js", SCRIPT, include_str!("assets/files.js")),
    ("page.css", "text/css; charset=utf-8", include_str!("assets/page.css")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
    ("main.js", SCRIPT, include_str!("assets/main.js")),
    ("common.js", SCRIPT, include_str!("assets/common.js")),
    ("card.js", SCRIPT, include_str!("assets/card.js")),
    ("chat.js", SCRIPT, include_str!("assets/chat.js")),
    ("checklist.js", SCRIPT, include_str!("assets/checklist.js")),
    ("turns.js", SCRIPT, include_str!("assets/turns.js")),
];

pub struct Page {
    chat: Arc<dyn PageChatPort>,
    checklist: Arc<dyn ChecklistPort>,
    downloads: Arc<dyn DownloadsPort>,
    clock: Arc<dyn ClockPort>,
    link_key: LinkKey,
}

impl Page {
    pub fn new(
        chat: Arc<dyn PageChatPort>,
        checklist: Arc<dyn ChecklistPort>,
        downloads: Arc<dyn DownloadsPort>,
        clock: Arc<dyn ClockPort>,
    ) -> Self {
        Self { chat, checklist, downloads, link_key: LinkKey::new(clock.now()), clock }
    }

    /// The path that opens the page without the token, for this process's first hour.
    pub fn opening_path(&self) -> String {
        format!("/?{}", self.link_key.query())
    }
}

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .service(web::resource("/").get(open).head(open).post(sign_in))
        .service(web::resource("/page/words").get(words::all))
        .service(web::resource("/page/conversation").get(api::conversation))
        .service(web::resource("/page/messages").post(api::send))
        .service(web::resource("/page/files").post(files::upload))
        .service(web::resource("/page/export").get(files::export))
        .service(web::resource("/page/backup").get(files::backup))
        .service(web::resource("/page/checklist").get(api::checklist))
        .service(web::resource("/page/pairing-code").post(api::pairing_code))
        .service(web::resource("/page/{file}").get(file));
}

/// The link is answered with the page itself, whose script clears the address bar. After a
/// redirect, a browser that came from another site would hold the cookie back.
async fn open(request: HttpRequest, routes: web::Data<Routes>) -> HttpResponse {
    let mut response = private(StatusCode::OK);
    if routes.page.link_key.opens(request.query_string(), routes.page.clock.now())
        || admin::is_bearer(&request)
    {
        response.insert_header(session::cookie(&request, &routes));
    } else if !session::has_cookie(&request, &routes) {
        return locked(&request, "page.locked_intro");
    }
    response.content_type(ContentType::html()).body(include_str!("assets/page.html"))
}

#[derive(Deserialize)]
struct SignIn {
    token: String,
}

async fn sign_in(
    request: HttpRequest,
    routes: web::Data<Routes>,
    form: Option<web::Form<SignIn>>,
) -> HttpResponse {
    if !form.is_some_and(|form| admin::matches(&routes.admin_token, form.token.trim())) {
        return locked(&request, "page.locked_wrong");
    }
    private(StatusCode::SEE_OTHER)
        .insert_header(session::cookie(&request, &routes))
        .insert_header((header::LOCATION, "/"))
        .finish()
}

fn locked(request: &HttpRequest, intro_key: &str) -> HttpResponse {
    private(StatusCode::UNAUTHORIZED)
        .insert_header((header::WWW_AUTHENTICATE, "Bearer"))
        .content_type(ContentType::html())
        .body(words::locked_page(request, intro_key))
}

async fn file(wanted: web::Path<String>) -> HttpResponse {
    match FILES.iter().find(|(name, ..)| *name == wanted.as_str()) {
        Some((_, kind, text)) => private(StatusCode::OK).content_type(*kind).body(*text),
        None => private(StatusCode::NOT_FOUND).finish(),
    }
}

fn private(status: StatusCode) -> HttpResponseBuilder {
    let mut response = HttpResponse::build(status);
    response
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY))
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .insert_header((header::REFERRER_POLICY, "no-referrer"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"));
    response
}

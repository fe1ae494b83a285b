//! The HTTP server. Handlers authenticate, parse and hand over; the work is done elsewhere.

mod admin;
mod body;
mod calendar;
mod crowd;
mod line_webhook;
mod notion_webhook;
mod page;
mod refusal;
mod telegram_webhook;
mod tick;

use std::{
    io,
    net::TcpListener,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use actix_web::{
    App, HttpResponse, HttpServer,
    dev::{Server, Service},
    http::{StatusCode, header::ContentType},
    web,
};
use futures_util::TryFutureExt;
use secrecy::SecretString;
use tokio::runtime::Handle;

pub use self::{notion_webhook::NotionHook, page::Page, tick::CALL_HEADER};
use crate::{
    adapters::telegram::Telegram,
    ports::{calendar::FeedPort, intake::IntakePort, wake::TickPort},
};

/// Longer than a proxy's usual minute, so that it never reuses a connection as we close it.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// A request in hand needs only one commit, and idle connections must not hold up the exit.
const SHUTDOWN_SECONDS: u64 = 1;

pub struct Routes {
    pub admin_token: SecretString,
    pub ticks: Arc<dyn TickPort>,
    /// `None` while LINE is not set up.
    pub line_secret: Option<SecretString>,
    /// Set while the last signed webhook from LINE was refused, for the page to show.
    pub refuses_signature: Arc<AtomicBool>,
    /// `None` while Telegram is not set up.
    pub telegram: Option<Arc<Telegram>>,
    /// `None` while Notion is not set up.
    pub notion: Option<NotionHook>,
    pub feed: Arc<dyn FeedPort>,
    pub intake: Arc<dyn IntakePort>,
    /// Used on the server's own thread.
    pub line_intake: Arc<dyn IntakePort>,
    /// What is wrong, if anything. It must not use the store, or a host's checks would keep a
    /// sleeping database awake.
    pub ailment: Box<dyn Fn() -> Option<String> + Send + Sync>,
    pub page: Page,
}

/// Must be called on the main runtime. The server runs while it is polled, until it is stopped
/// through its handle: signals are the caller's business.
pub fn serve(listener: TcpListener, routes: Arc<Routes>) -> io::Result<Server> {
    let routes = web::Data::from(routes);
    let runtime = web::Data::new(Handle::try_current().map_err(io::Error::other)?);
    let crowd = crowd::Crowd::within_file_limit();
    let (counted, most) = (crowd.clone(), crowd.most);
    let app = move || {
        let crowd = crowd.clone();
        App::new()
            .wrap_fn(move |request, service| {
                let (crowd, responding) = (crowd.clone(), service.call(request));
                responding.map_ok(move |response| crowd.send_off(response))
            })
            .app_data(routes.clone())
            .app_data(runtime.clone())
            .service(
                web::resource("/calendar/{token}.ics").get(calendar::feed).head(calendar::feed),
            )
            .service(web::resource("/webhook/line").post(line_webhook::receive))
            .service(web::resource("/webhook/notion").post(notion_webhook::receive))
            .service(web::resource("/webhook/telegram").post(telegram_webhook::receive))
            .service(web::resource("/tick").post(tick::receive))
            .service(web::resource("/health").get(health).head(health))
            .configure(page::routes)
    };
    Ok(HttpServer::new(app)
        .workers(1)
        .max_connections(most)
        .on_connect(move |_, extensions| drop(extensions.insert(counted.admit())))
        .disable_signals()
        .keep_alive(KEEP_ALIVE)
        .shutdown_timeout(SHUTDOWN_SECONDS)
        .tcp_nodelay(true)
        .listen(listener)?
        .run())
}

async fn health(routes: web::Data<Routes>) -> HttpResponse {
    match (routes.ailment)() {
        Some(ailment) => plain(StatusCode::SERVICE_UNAVAILABLE, &ailment),
        None => plain(StatusCode::OK, "ok"),
    }
}

fn plain(status: StatusCode, line: &str) -> HttpResponse {
    HttpResponse::build(status).content_type(ContentType::plaintext()).body(format!("{line}\n"))
}

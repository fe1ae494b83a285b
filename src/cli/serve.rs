//! `serve`: runs the server until a signal or until it may sleep, then stops it from the outside in.

use std::{
    io::{self, IsTerminal, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    pin::pin,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use anyhow::Context;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::{
    adapters::{
        http::{self, NotionHook, Page, Routes},
        sql::DatabaseLocation,
    },
    application::workers::bookkeeper,
    application::{
        access::{CODE_LIFE, Gatekeeper, issue_code},
        workers::idle_exit::IdleExit,
    },
    domain::chat::event::ChannelName,
    startup::{Secretary, Workers},
};

/// For the last replies and rows. What misses it is on disk, and goes out at the next start.
const LAST_SENDS: Duration = Duration::from_secs(2);

pub fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; choose another PORT or MISHU_HOST"))
}

pub async fn run(
    secretary: &Secretary,
    listener: TcpListener,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let settings = &secretary.settings;
    let _only_server = secretary.database.become_server().await?;
    let Workers { gatekeeper, inbox_worker, outbox_sender, scheduler, idle_exit } =
        secretary.workers().await?;
    let refuses_signature = Arc::new(AtomicBool::new(false));
    let page = secretary.page(&gatekeeper, refuses_signature.clone());
    let welcome = welcome(secretary, &gatekeeper, &page, listener.local_addr()?).await?;
    let line_secret = settings.line.as_ref().map(|line| line.channel_secret.clone());
    let routes = Arc::new(Routes {
        admin_token: secretary.admin_token().await?,
        ticks: idle_exit.clone(),
        feed: secretary.notebooks.owner_calendar.clone(),
        line_secret,
        refuses_signature,
        telegram: secretary.telegram.clone(),
        notion: (secretary.notion.clone())
            .map(|notion| NotionHook::new(settings.notion_webhook_token.clone(), notion)),
        intake: gatekeeper.clone(),
        line_intake: secretary.urgent_intake(&gatekeeper)?,
        ailment: Box::new(secretary.ailment(gatekeeper.wakers.clone())),
        page,
    });
    // A closed stdout is no reason to stop serving.
    io::stdout().write_all(welcome.as_bytes()).ok();

    let stop_sending = CancellationToken::new();
    let inbox_worker = tokio::spawn(inbox_worker.run(stop.clone()));
    let senders = &gatekeeper.side_tasks;
    senders.spawn(secretary.watch_store(gatekeeper.wakers.clone(), stop.clone()));
    senders.spawn(scheduler.run(stop.clone()));
    let bookkeeper = bookkeeper::run(secretary.notebooks.clone(), secretary.clock.clone());
    senders.spawn(stop.clone().run_until_cancelled_owned(bookkeeper));
    senders.spawn(stop.clone().run_until_cancelled_owned(secretary.register_webhook()));
    senders.spawn(outbox_sender.run(stop_sending.clone()));
    if let Some(polled) = secretary.telegram.clone().filter(|bot| bot.webhook_secret().is_none()) {
        senders.spawn(stop.clone().run_until_cancelled_owned(polled.poll(gatekeeper.clone())));
    }
    if let Some(notion) = secretary.notion.clone() {
        let stop_sending = stop_sending.clone();
        senders.spawn(async move { notion.run(stop_sending).await });
    }

    let served = listen(listener, routes, &idle_exit, &stop).await;
    stop.cancel();
    inbox_worker.await?;
    stop_sending.cancel();
    senders.close();
    timeout(LAST_SENDS, senders.wait()).await.ok();
    idle_exit.book_parting_call().await;
    served
}

/// Serves until `stop`, or until it is safe to sleep. The last look comes after the last request
/// has been answered, so whatever was acknowledged is seen, and anything later is refused.
async fn listen(
    mut listener: TcpListener,
    routes: Arc<Routes>,
    idle_exit: &IdleExit,
    stop: &CancellationToken,
) -> anyhow::Result<()> {
    let address = listener.local_addr()?;
    loop {
        // It is not spawned, or its start would queue behind the workers' first passes.
        let mut server = pin!(http::serve(listener, routes.clone())?);
        let handle = server.handle();
        tokio::select! {
            served = &mut server => return served.context("the HTTP server failed"),
            () = stop.cancelled() => tracing::info!("stopping"),
            () = idle_exit.until_sleepy() => tracing::info!("idle, so closing the port"),
        }
        tokio::join!(handle.stop(true), server).1.context("the HTTP server failed")?;
        if stop.run_until_cancelled(idle_exit.may_sleep()).await != Some(false) {
            return Ok(());
        }
        listener = bind(address)?;
        tracing::info!("something came in, so the port is open again");
    }
}

/// Says where things are and how to talk to the secretary. The pairing code is printed rather
/// than logged, since it is a secret.
async fn welcome(
    secretary: &Secretary,
    gatekeeper: &Gatekeeper,
    page: &Page,
    address: SocketAddr,
) -> anyhow::Result<String> {
    let settings = &secretary.settings;
    let store = match &settings.database {
        DatabaseLocation::Sqlite(path) => path.display().to_string(),
        DatabaseLocation::Postgres(_) => "PostgreSQL".to_owned(),
    };
    let notion = if settings.notion.is_some() {
        ", mirrored to Notion"
    } else {
        " (to add Notion, see docs/notion.md)"
    };
    let engines: Vec<String> = settings.engines.iter().map(ToString::to_string).collect();
    let model = match engines.join(", ") {
        none if none.is_empty() => {
            "none, so only the quick rules (docs/what-to-say.md; to add one, docs/models.md)"
                .to_owned()
        }
        list => list,
    };
    let line =
        if settings.line.is_some() { "POST /webhook/line" } else { "off (see docs/line.md)" };
    let telegram = match &settings.telegram {
        Some(bot) if bot.webhook_secret.is_some() => "\n  Telegram: POST /webhook/telegram",
        Some(_) => "\n  Telegram: polled, so the server never sleeps",
        None => "",
    };
    let program =
        if std::env::var_os("CARGO").is_some() { "cargo run --release --" } else { "mishu" };
    let page = page_hint(page, address, program);
    let mut text = format!(
        "mishu is listening on http://{address}\n  Records: {store}{notion}\n  Model:   {model}\n  LINE:    {line}{telegram}\n\
         Try it in your browser: {page}\n\
         Or from another terminal: {program} chat\n"
    );
    let mut unpaired = Vec::new();
    for (channel, name) in [(ChannelName::Line, "LINE"), (ChannelName::Telegram, "Telegram")] {
        if gatekeeper.channels.contains_key(&channel) && gatekeeper.owner(channel).await?.is_none()
        {
            unpaired.push(name);
        }
    }
    if !unpaired.is_empty() {
        let code = issue_code(&secretary.database, secretary.clock.now()).await?;
        let (minutes, channels) = (CODE_LIFE.num_minutes(), unpaired.join(" or "));
        text += &format!(
            "Nobody is paired. Send this code to the bot on {channels} within {minutes} minutes: {code}\n"
        );
    }
    Ok(text)
}

/// A host keeps standard output as its log, where a link that opens the notebook does not belong.
fn page_hint(page: &Page, mut address: SocketAddr, program: &str) -> String {
    let is_private = address.ip().is_loopback() || io::stdout().is_terminal();
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if is_private {
        format!("http://{address}{}", page.opening_path())
    } else {
        format!("open / and give it the token that `{program} token` prints")
    }
}

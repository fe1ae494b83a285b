//! Fetches a page from the public internet, and from nowhere else unless the owner lists the host.

mod readable;

use std::{net::SocketAddr, time::Duration};

use async_trait::async_trait;
use reqwest::{
    Response,
    header::{ACCEPT, CONTENT_TYPE, LOCATION},
};
use tokio::{net::lookup_host, sync::oneshot, time::timeout};
use url::Url;

use super::web_client::{self, describe};
use crate::{
    domain::text::links,
    ports::extras::{WebPage, WebPort},
};

/// What follows is left unread.
const MAX_BYTES: usize = 2 << 20;
const MAX_REDIRECTS: usize = 5;
const TIME_LIMIT: Duration = Duration::from_secs(15);
const PARSER_STACK_BYTES: usize = 16 << 20;

pub struct Web {
    /// Each a host, or a host and port, in lower case.
    pub allowed_hosts: Vec<String>,
}

#[async_trait]
impl WebPort for Web {
    async fn fetch(&self, url: &Url) -> Result<WebPage, String> {
        let fetched = timeout(TIME_LIMIT, self.follow(url.clone())).await;
        fetched.unwrap_or_else(|_| Err("The page took too long.".to_owned()))
    }
}

impl Web {
    async fn follow(&self, mut url: Url) -> Result<WebPage, String> {
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get(&url).await?;
            if !response.status().is_redirection() {
                return read(url, response).await;
            }
            let next = response
                .headers()
                .get(LOCATION)
                .and_then(|to| url.join(&String::from_utf8_lossy(to.as_bytes())).ok());
            url = (next.filter(|next| matches!(next.scheme(), "http" | "https")))
                .ok_or("The page redirects to no web address.")?;
        }
        Err("The page redirects too often.".to_owned())
    }

    /// The client is tied to the addresses that were checked, so a name cannot change its meaning
    /// between the check and the connection. A proxy would look it up again.
    async fn get(&self, url: &Url) -> Result<Response, String> {
        let (host, port) =
            url.host_str().zip(url.port_or_known_default()).ok_or("The address has no host.")?;
        let found = lookup_host((host.trim_matches(['[', ']']), port)).await;
        let addresses: Vec<SocketAddr> = found.map_err(|_| "The host was not found.")?.collect();
        let is_listed = self
            .allowed_hosts
            .iter()
            .any(|listed| listed == host || *listed == format!("{host}:{port}"));
        if addresses.is_empty()
            || !(is_listed || addresses.iter().all(|address| links::is_public(address.ip())))
        {
            return Err(
                "The host is not public, and is not in MISHU_FETCH__ALLOW_HOSTS.".to_owned()
            );
        }
        let builder = web_client::builder().map_err(|error| error.to_string())?;
        let client =
            builder.no_proxy().resolve_to_addrs(host, &addresses).build().map_err(describe)?;
        client
            .get(url.clone())
            .header(ACCEPT, "text/html, text/*;q=0.9, */*;q=0.5")
            .send()
            .await
            .map_err(describe)
    }
}

async fn read(url: Url, mut response: Response) -> Result<WebPage, String> {
    if !response.status().is_success() {
        return Err(format!("The server answered {}.", response.status().as_u16()));
    }
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let content_type = content_type.unwrap_or("text/html").to_ascii_lowercase();
    if !["text/", "html", "json", "+xml", "/xml"].iter().any(|kind| content_type.contains(kind)) {
        return Err("It is not a page of text.".to_owned());
    }
    let mut bytes = Vec::new();
    while bytes.len() < MAX_BYTES
        && let Some(chunk) = response.chunk().await.map_err(describe)?
    {
        bytes.extend_from_slice(&chunk);
    }
    bytes.truncate(MAX_BYTES);
    // The parser recurses, and may take a while.
    let (done, page) = oneshot::channel();
    let parse = move || done.send(readable::page(&url, &content_type, &bytes)).ok();
    std::thread::Builder::new()
        .stack_size(PARSER_STACK_BYTES)
        .spawn(parse)
        .map_err(|error| error.to_string())?;
    page.await.map_err(|_| "The page cannot be read.".to_owned())
}

//! Web addresses: which stand in a text, and which are on the public internet.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use regex::Regex;
use url::Url;

/// How many places in one run of characters may be where its address ends.
const MAX_ENDS: usize = 100;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?:[hH]ttps?://|(?-u:\b)[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[a-z]{2,})[^\s<>"、。，；]*"#,
    )
    .expect("the pattern is valid")
});

/// Without its fragment, which is never sent. `None` unless it is http or https.
pub fn parse(text: &str) -> Option<Url> {
    let text = text.trim();
    let whole = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let mut url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    url.set_fragment(None);
    Some(url)
}

/// Each run of characters that begins with an address.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    LINK.find_iter(text).map(|found| found.as_str())
}

/// The addresses that a run may be, since words and punctuation can follow one without a space.
pub fn readings(run: &str) -> impl Iterator<Item = Url> {
    let may_follow = |c: char| !c.is_ascii() || ".,;:!?)]}'*`".contains(c);
    let ends = run.char_indices().filter(move |(_, c)| may_follow(*c)).map(|(at, _)| at);
    ends.take(MAX_ENDS).chain([run.len()]).filter_map(|end| parse(run.get(..end)?))
}

pub fn appears_in(url: &Url, text: &str) -> bool {
    runs(text).flat_map(readings).any(|found| found == *url)
}

/// By IANA's registries of special addresses. In doubt, it is not.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0 | 224.., ..]
            | [100, 64..128, ..]
            | [192, 0, 0, _]
            | [192, 88, 99, _]
            | [198, 18 | 19, ..]
    );
    !(is_special
        || address.is_loopback()
        || address.is_private()
        || address.is_link_local()
        || address.is_documentation())
}

/// Global unicast, less the ranges that tunnel to an IPv4 address or are for examples.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x2001, ..0x200 | 0xdb8, ..] | [0x2002 | 0x3fff, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// A run without the punctuation that may only have ended its sentence.
pub fn without_closing_marks(run: &str) -> &str {
    run.trim_end_matches(|c| ".,;:!?)]}'*`）」』！？".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let special = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 172.31.0.1 192.0.0.8 192.168.1.1 \
                       198.18.0.1 203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::10.0.0.1 \
                       64:ff9b::a00:1 2001::1 2001:db8::1 2002:7f00:1:: fdaa::3 fe80::1 ff02::1";
        for address in special.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["1.1.1.1", "100.128.0.1", "172.32.0.1", "::ffff:8.8.8.8", "2606:4700::1111"]
        {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn an_address_appears_only_as_it_was_written() {
        let text =
            "看https://a.example/x?q=1這篇, (https://b.example/wiki/台北). Or c.example/y#top";
        let appears = |url| appears_in(&parse(url).unwrap(), text);
        for url in
            ["https://a.example/x?q=1", "https://b.example/wiki/%E5%8F%B0%E5%8C%97", "c.example/y"]
        {
            assert!(appears(url), "{url}");
        }
        for url in [
            "https://a.example/x?q=12",
            "https://a.example/x?q=1&s=2",
            "https://s.c.example/y",
            "https://u:p@c.example/y",
        ] {
            assert!(!appears(url), "{url}");
        }
    }
}

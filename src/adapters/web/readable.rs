//! A response's bytes as the text that a person would read.

use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use dom_smoothie::{Config, Readability, TextMode};
use encoding_rs::Encoding;
use regex::bytes::Regex;
use url::Url;

use crate::{domain::text::links, ports::extras::WebPage};

const MAX_TAGS: usize = 30_000;
const MAX_DEPTH: usize = 256;
const MAX_LINKS: usize = 2_000;
const LINKS_SHOWN: usize = 30;
/// Tags that are never closed, or need not be.
const FLAT: &str = "a area base br col dd dt embed hr img input li link meta option p path source td th tr track wbr";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static CHARSET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i-u)(?:charset|encoding)\s*=\s*["']?([\w-]+)"#));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)<(/?)([a-zA-Z][a-zA-Z0-9-]*)"));

pub fn page(url: &Url, content_type: &str, bytes: &[u8]) -> WebPage {
    let text = decode(content_type, bytes);
    let mut page =
        content_type.contains("html").then(|| article(url, within_limits(&text))).flatten();
    let page = page.get_or_insert(WebPage { text, ..WebPage::default() });
    page.links.push(url.clone());
    std::mem::take(page)
}

/// By its byte order mark, its header, its own opening, or else a guess.
fn decode(content_type: &str, bytes: &[u8]) -> String {
    let declared = |text: &[u8]| {
        CHARSET.captures_iter(text).find_map(|found| Encoding::for_label(found.get(1)?.as_bytes()))
    };
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, false);
        detector.guess(None, Utf8Detection::Allow)
    };
    let own = || declared(bytes.get(..4_096).unwrap_or(bytes)).map(Encoding::output_encoding);
    declared(content_type.as_bytes())
        .or_else(own)
        .unwrap_or_else(guess)
        .decode(bytes)
        .0
        .into_owned()
}

/// As much of the page as the parser can take in bounded time and memory.
fn within_limits(html: &str) -> &str {
    let mut open = Vec::new();
    for (count, tag) in TAG.captures_iter(html.as_bytes()).enumerate() {
        let (_, [slash, name]) = tag.extract();
        if !slash.is_empty() {
            open.truncate(
                open.iter()
                    .rposition(|own: &&[u8]| own.eq_ignore_ascii_case(name))
                    .unwrap_or(open.len()),
            );
        } else if !FLAT.split(' ').any(|flat| flat.as_bytes().eq_ignore_ascii_case(name)) {
            open.push(name);
        }
        if count > MAX_TAGS || open.len() > MAX_DEPTH {
            return html.get(..tag.get_match().start()).unwrap_or_default();
        }
    }
    html
}

fn article(url: &Url, html: &str) -> Option<WebPage> {
    let config = Config { text_mode: TextMode::Formatted, ..Config::default() };
    let mut reader = Readability::new(html, Some(url.as_str()), Some(config)).ok()?;
    let title = reader.get_article_title().to_string();
    let anchors = reader.doc.select("a[href]");
    let link = |href: &str| links::parse(url.join(href).ok().filter(Url::has_host)?.as_str());
    let labelled: Vec<(String, Url)> = (anchors.iter().take(MAX_LINKS))
        .filter_map(|anchor| Some((anchor.text().trim().to_owned(), link(&anchor.attr("href")?)?)))
        .collect();
    reader.doc.select("script:not([type='application/ld+json']), style, template").remove();
    let whole = reader.doc.select("body").formatted_text().to_string();
    let main = reader.parse().ok().map(|article| article.text_content.to_string());
    let mut text = main.filter(|text| !text.trim().is_empty()).unwrap_or(whole);

    let in_text = labelled
        .iter()
        .filter(|(label, to)| !label.is_empty() && to != url && text.contains(label));
    let shown: String =
        in_text.take(LINKS_SHOWN).map(|(label, to)| format!("\n{label}: {to}")).collect();
    text.extend((!shown.is_empty()).then(|| format!("\n\nLinks:{shown}")));
    Some(WebPage { title, text, links: labelled.into_iter().map(|(_, to)| to).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(content_type: &str, bytes: &[u8]) -> WebPage {
        page(&"https://a.example/x/".parse().unwrap(), content_type, bytes)
    }

    #[test]
    fn a_page_is_read_in_its_declared_encoding_without_its_scripts() {
        let html = "<title>許功蓋</title><script>bad()</script><p>颱風 &amp; <a href=y>放假</a>";
        let taiwan = read("text/html; charset=big5", &encoding_rs::BIG5.encode(html).0);
        assert_eq!(taiwan.title, "許功蓋");
        assert_eq!(taiwan.text, "颱風 & 放假\n\nLinks:\n放假: https://a.example/x/y");

        let japan = encoding_rs::SHIFT_JIS.encode("<meta charset='Shift_JIS'><p>予定表").0;
        assert_eq!(read("text/html", &japan).text, "予定表");
    }

    #[test]
    fn endless_nesting_costs_only_the_rest_of_the_page() {
        let html = format!("<p>start</p>{}end", "<div><b>".repeat(200_000));
        assert_eq!(read("text/html", html.as_bytes()).text, "start");
    }
}

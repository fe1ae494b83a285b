//! The page's texts, from `languages/`.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header::ACCEPT_LANGUAGE},
};
use serde_json::{Map, Value};
use strum::VariantArray;

use super::private;
use crate::domain::{chat::wording::say, text::language::Language};

/// Every text by language and name, and the help, whose examples the empty chat offers.
pub async fn all() -> HttpResponse {
    let in_language = |language: &Language| {
        let texts = texts(*language).chain([("help".to_owned(), say!(language, "reply.help"))]);
        (language.tag().to_owned(), texts.collect::<Value>())
    };
    private(StatusCode::OK).json(Language::VARIANTS.iter().map(in_language).collect::<Map<_, _>>())
}

/// Filled in here, so that `curl` is told the way in too. Nothing of the request goes into it.
pub fn locked_page(request: &HttpRequest, intro_key: &str) -> String {
    let accepted = request.headers().get(ACCEPT_LANGUAGE).and_then(|list| list.to_str().ok());
    let known = |tag: &str| match tag.trim().get(..2)? {
        "zh" => Some(Language::Chinese),
        other => other.parse().ok(),
    };
    let language =
        accepted.unwrap_or_default().split(',').find_map(known).unwrap_or(Language::English);
    let own = [("language", language.tag().to_owned()), ("intro", say!(language, intro_key))];
    texts(language)
        .chain(own.map(|(name, text)| (name.to_owned(), text)))
        .fold(include_str!("assets/locked.html").to_owned(), |page, (name, text)| {
            page.replace(&format!("{{{{{name}}}}}"), &text)
        })
}

/// Everything under `page`, by name.
fn texts(language: Language) -> impl Iterator<Item = (String, String)> {
    let all = crate::_rust_i18n_backend().messages_for_locale(language.tag()).unwrap_or_default();
    all.into_iter()
        .filter_map(|(key, text)| Some((key.strip_prefix("page.")?.to_owned(), text.into_owned())))
}

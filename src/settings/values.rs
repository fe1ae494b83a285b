//! Settings as text, and their conversion into types.

use std::{collections::HashMap, fmt::Display, ops::RangeInclusive, str::FromStr, time::Duration};

use anyhow::anyhow;
use secrecy::SecretString;
use url::Url;

#[derive(Clone, Default)]
pub struct Values(HashMap<&'static str, Value>);

#[derive(Clone)]
struct Value {
    text: String,
    place: &'static str,
}

impl Values {
    pub fn set(&mut self, name: &'static str, text: &str, place: &'static str) {
        self.0.insert(name, Value { text: text.trim().to_owned(), place });
    }

    /// Each name, with its text and where it was set.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &str, &'static str)> {
        self.0.iter().map(|(name, value)| (*name, value.text.as_str(), value.place))
    }

    /// An empty value is no value, so a later source can unset what an earlier one set.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.text.as_str()).filter(|text| !text.is_empty())
    }

    /// The error leaves the value out, since a secret may have been pasted into the wrong place.
    pub fn parse<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> anyhow::Result<Option<T>> {
        let Some(Value { text, place }) = self.0.get(name).filter(|value| !value.text.is_empty())
        else {
            return Ok(None);
        };
        parse(text)
            .map(Some)
            .ok_or_else(|| anyhow!("{name} (in {place}) is not valid; set it to {expected}"))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> anyhow::Result<Option<T>> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.parse(name, &expected, |text| {
            text.parse().ok().filter(|number| range.contains(number))
        })
    }

    pub fn seconds(&self, name: &str) -> anyhow::Result<Option<Duration>> {
        Ok(self.number(name, 1..=86_400)?.map(Duration::from_secs))
    }

    pub fn flag(&self, name: &str) -> anyhow::Result<Option<bool>> {
        self.parse(name, "true or false", |text| match text.to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Some(true),
            "false" | "0" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    pub fn secret(&self, name: &str) -> anyhow::Result<Option<SecretString>> {
        let fits_a_header =
            |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic()).then(|| text.into());
        self.parse(name, "the secret alone, without spaces or line breaks", fits_a_header)
    }

    /// Without a trailing slash.
    pub fn base_url(&self, name: &str, default: &str) -> anyhow::Result<String> {
        let web_address = |text: &str| {
            let url = Url::parse(text).ok()?;
            let is_base = matches!(url.scheme(), "http" | "https")
                && url.query().is_none()
                && url.fragment().is_none();
            is_base.then(|| url.as_str().trim_end_matches('/').to_owned())
        };
        let url =
            self.parse(name, "an address that starts with https:// or http://", web_address)?;
        Ok(url.unwrap_or_else(|| default.to_owned()))
    }
}

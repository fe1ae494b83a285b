//! Settings as text: their layering, and their conversion into types.

use std::{
    fmt::{self, Debug, Display},
    ops::RangeInclusive,
    str::FromStr,
    time::Duration,
};

use anyhow::anyhow;
use config::{Config, ConfigError, Map, Source, Value, ValueKind};
use secrecy::SecretString;
use url::Url;

/// The settings of one source, or of several after [`Self::layered`]. Keys are variable names such
/// as `MISHU_LINE__OWNER`. Every value is text, so a later source replaces a list or a table whole.
#[derive(Clone, Default)]
pub struct Values(Map<String, Value>);

/// A setting that some source has set, perhaps to nothing.
pub struct Entry<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// Where it was set, such as ".env" or "mishu.toml, as line.owner".
    pub origin: &'a str,
}

impl Values {
    /// Merges the sources. Where several set a name, the last wins.
    pub fn layered(sources: Vec<Self>) -> Result<Self, ConfigError> {
        Config::builder().add_source(sources).build()?.collect().map(Self)
    }

    pub fn set(&mut self, name: &'static str, text: &str, origin: &str) {
        self.0.insert(name.to_owned(), Value::new(Some(&origin.to_owned()), text.trim()));
    }

    pub fn entry(&self, name: &str) -> Option<Entry<'_>> {
        let (name, value) = self.0.get_key_value(name)?;
        let ValueKind::String(text) = &value.kind else { return None };
        Some(Entry { name, text, origin: value.origin()? })
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.0.keys().filter_map(|name| self.entry(name))
    }

    /// An empty value is no value, so a later source can unset what an earlier one set.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.entry(name).map(|entry| entry.text).filter(|text| !text.is_empty())
    }

    /// The error leaves the value out, since a secret may have been pasted into the wrong place.
    pub fn parse<T>(
        &self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> anyhow::Result<Option<T>> {
        let Some(Entry { text, origin, .. }) =
            self.entry(name).filter(|entry| !entry.text.is_empty())
        else {
            return Ok(None);
        };
        parse(text)
            .map(Some)
            .ok_or_else(|| anyhow!("{name} (in {origin}) is not valid; set it to {expected}"))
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

impl Source for Values {
    fn clone_into_box(&self) -> Box<dyn Source + Send + Sync> {
        Box::new(self.clone())
    }

    fn collect(&self) -> Result<Map<String, Value>, ConfigError> {
        Ok(self.0.clone())
    }
}

/// Shows only the names, since the values include secrets.
impl Debug for Values {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(origin: &str, settings: &[(&'static str, &str)]) -> Values {
        let mut values = Values::default();
        settings.iter().for_each(|(name, text)| values.set(name, text, origin));
        values
    }

    #[test]
    fn each_setting_has_the_text_and_origin_of_the_last_source_that_sets_it() {
        let values = Values::layered(vec![
            source("first", &[("PORT", "1"), ("MISHU_LOG", "warn"), ("MISHU_LINE__OWNER", "U1")]),
            source("second", &[("PORT", "2"), ("MISHU_LOG", "debug")]),
            source("third", &[("PORT", "3")]),
        ])
        .unwrap();

        let mut entries: Vec<_> =
            values.entries().map(|it| (it.name, it.text, it.origin)).collect();
        entries.sort_unstable();
        assert_eq!(
            entries,
            [
                ("MISHU_LINE__OWNER", "U1", "first"),
                ("MISHU_LOG", "debug", "second"),
                ("PORT", "3", "third")
            ]
        );
    }

    #[test]
    fn a_later_source_replaces_a_table_whole() {
        let name = "MISHU_NOTION__COLUMNS";
        let values = Values::layered(vec![
            source("first", &[(name, r#"{"date":"When"}"#)]),
            source("second", &[(name, r#"{"tags":"Labels"}"#)]),
        ]);

        assert_eq!(values.unwrap().text(name), Some(r#"{"tags":"Labels"}"#));
    }

    #[test]
    fn debug_output_holds_no_value() {
        let values = source(".env", &[("NOTION_TOKEN", "hunter2")]);

        assert_eq!(format!("{values:?}"), r#"{"NOTION_TOKEN"}"#);
    }
}

//! Rows of `notebooks`.

use serde::{Deserialize, Serialize};

use crate::{
    adapters::sql::connection::{Transaction, driver, unreadable},
    domain::{
        ledger::money::Currency,
        notebook::{NotebookId, Preferences},
    },
    ports::StoreError,
};

/// Preferences as the table and the journal spell them.
#[derive(Serialize, Deserialize)]
pub struct Choices {
    zone: Option<String>,
    language: Option<String>,
    currency: Option<String>,
    brief: Option<String>,
}

impl Choices {
    pub fn new(Preferences { zone, language, currency, brief }: Preferences) -> Self {
        Self {
            zone: zone.map(|zone| zone.name().to_owned()),
            language: language.map(|language| language.tag().to_owned()),
            currency: currency.map(|currency| currency.code().to_owned()),
            brief: brief.map(|brief| brief.to_string()),
        }
    }

    pub fn parse(self) -> Result<Preferences, StoreError> {
        Ok(Preferences {
            zone: self.zone.map(|zone| zone.parse()).transpose().map_err(|_| unreadable("zone"))?,
            language: self
                .language
                .map(|tag| tag.parse())
                .transpose()
                .map_err(|_| unreadable("language"))?,
            currency: self
                .currency
                .as_deref()
                .map(Currency::parse)
                .transpose()
                .map_err(|_| unreadable("currency"))?,
            brief: self
                .brief
                .map(|brief| brief.parse())
                .transpose()
                .map_err(|_| unreadable("brief"))?,
        })
    }
}

pub async fn read(
    executor: impl Into<driver::On<'_>>,
    notebook: &NotebookId,
) -> Result<Preferences, StoreError> {
    let row = driver::query("SELECT * FROM notebooks WHERE id = $1").bind(notebook.as_str());
    let Some(row) = row.fetch_optional(executor).await? else {
        return Ok(Preferences::default());
    };
    Choices {
        zone: row.get("zone")?,
        language: row.get("language")?,
        currency: row.get("currency")?,
        brief: row.get("brief")?,
    }
    .parse()
}

/// False, with nothing changed, unless the stored preferences are `before`.
pub async fn replace(
    transaction: &mut Transaction,
    notebook: &NotebookId,
    before: Preferences,
    after: Preferences,
) -> Result<bool, StoreError> {
    if read(&mut *transaction, notebook).await? != before {
        return Ok(false);
    }
    let Choices { zone, language, currency, brief } = Choices::new(after);
    driver::query(
        "INSERT INTO notebooks (id, zone, language, currency, brief) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (id) DO UPDATE SET
             zone = excluded.zone, language = excluded.language, currency = excluded.currency,
             brief = excluded.brief",
    )
    .bind(notebook.as_str())
    .bind(zone)
    .bind(language)
    .bind(currency)
    .bind(brief)
    .execute(&mut *transaction)
    .await?;
    Ok(true)
}

//! Rows of `notebooks`.

use serde::{Deserialize, Serialize};
use sqlx::{AnyExecutor, Row};

use super::{columns::unreadable, database::Transaction};
use crate::{
    domain::{
        money::Currency,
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
}

impl Choices {
    pub fn new(Preferences { zone, language, currency }: Preferences) -> Self {
        Self {
            zone: zone.map(|zone| zone.name().to_owned()),
            language: language.map(|language| language.tag().to_owned()),
            currency: currency.map(|currency| currency.code().to_owned()),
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
        })
    }
}

pub async fn read(
    executor: impl AnyExecutor<'_>,
    notebook: &NotebookId,
) -> Result<Preferences, StoreError> {
    let row = sqlx::query("SELECT * FROM notebooks WHERE id = $1").bind(notebook.as_str());
    let Some(row) = row.fetch_optional(executor).await? else {
        return Ok(Preferences::default());
    };
    Choices {
        zone: row.try_get("zone")?,
        language: row.try_get("language")?,
        currency: row.try_get("currency")?,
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
    if read(&mut **transaction, notebook).await? != before {
        return Ok(false);
    }
    let Choices { zone, language, currency } = Choices::new(after);
    sqlx::query(
        "INSERT INTO notebooks (id, zone, language, currency) VALUES ($1, $2, $3, $4)
         ON CONFLICT (id) DO UPDATE SET
             zone = excluded.zone, language = excluded.language, currency = excluded.currency",
    )
    .bind(notebook.as_str())
    .bind(zone)
    .bind(language)
    .bind(currency)
    .execute(&mut **transaction)
    .await?;
    Ok(true)
}

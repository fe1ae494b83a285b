//! One conversation, and the file format that holds it.

use std::{
    collections::HashMap,
    path::{Component, PathBuf},
};

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::Deserialize;
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::expectations::{ExpectJson, Expectations};
use crate::domain::{
    formats::record_json::{Defaults, RecordJson},
    ledger::money::Currency,
    record::Record,
    text::{language::Language, one_line},
    time::{Moment, zones},
};

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    /// The family that it is counted in, such as `refund`.
    pub kind: Option<String>,
    pub language: Language,
    pub tier: Tier,
    pub zone: Tz,
    pub currency: Currency,
    /// The clock stands still for the whole conversation.
    pub now: DateTime<Utc>,
    /// A file of records that are stored before the given ones, relative to `notebooks/`.
    pub notebook: Option<PathBuf>,
    pub given: Vec<Record>,
    pub messages: Vec<String>,
    pub expect: Expectations,
}

impl Case {
    /// What fills the gaps in the records of its notebook.
    pub fn defaults(&self) -> Defaults {
        Defaults { zone: self.zone, currency: self.currency, now: self.now }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Tier {
    /// Within reach of the quick rules.
    Plain,
    Model,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FaultyLine {
    line: usize,
    cause: String,
}

/// Reads JSON Lines, skipping blank ones. One faulty line refuses the whole text.
pub fn read_cases(text: &str) -> Result<Vec<Case>, FaultyLine> {
    let text = text.replace("\r\n", "\n");
    // Joining two files leaves a byte order mark in the middle.
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    let mut first_lines = HashMap::new();
    let read = |(line, json)| {
        let faulty = |cause: String| FaultyLine { line, cause: one_line(&cause, 300) };
        let case = CaseJson::read(json).and_then(CaseJson::into_case).map_err(faulty)?;
        match first_lines.insert(case.id.clone(), line) {
            Some(first) => Err(faulty(format!("the id {:?} is taken by line {first}", case.id))),
            None => Ok(case),
        }
    };
    (1..).zip(lines).filter(|(_, json)| !json.is_empty()).map(read).collect()
}

/// Unknown keys are refused, since a misspelt expectation would otherwise always be met.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case as a JSON object")]
struct CaseJson {
    id: String,
    kind: Option<String>,
    lang: String,
    tier: String,
    tz: String,
    now: String,
    notebook: Option<PathBuf>,
    #[serde(default)]
    given: Vec<RecordJson>,
    say: Vec<String>,
    expect: ExpectJson,
}

impl CaseJson {
    fn read(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|error| {
            // The parser sees one line at a time, so its own line number would mislead.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            if error.is_data() {
                cause
            } else {
                format!("expected one JSON object a line ({cause})")
            }
        })
    }

    fn into_case(self) -> Result<Case, String> {
        let Self { id, kind, lang, tier, tz, now, notebook, given, say, expect } = self;
        let language = lang.parse().map_err(|_| format!("lang {lang:?} is not zh-TW, ja or en"))?;
        let tier = tier.parse().map_err(|_| format!("tier {tier:?} is neither plain nor model"))?;
        let zone = tz.parse().map_err(|_| format!("tz {tz:?} is not an IANA time zone"))?;
        let now = Moment::parse(&now, zone).map_err(|error| format!("now: {error}"))?.start(zone);
        if say.is_empty() {
            return Err("say holds no message".to_owned());
        }
        if let Some(path) = &notebook
            && !path.components().all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(format!("notebook {path:?} is not the name of a file under notebooks/"));
        }
        let currency = match language {
            Language::Chinese => Currency::TWD,
            Language::Japanese => Currency::JPY,
            Language::English => zones::currency_of(zone).unwrap_or(Currency::USD),
        };
        let defaults = Defaults { zone, currency, now };
        let given = (1..).zip(given).map(|(number, json)| {
            json.to_record(defaults).map_err(|error| format!("given record {number}: {error}"))
        });
        Ok(Case {
            id,
            kind,
            language,
            tier,
            zone,
            currency,
            now,
            notebook,
            given: given.collect::<Result<_, _>>()?,
            messages: say,
            expect: Expectations::read(expect, language, defaults)?,
        })
    }
}

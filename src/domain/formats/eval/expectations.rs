//! A case's `expect`: how its conversation should end.

use chrono_tz::Tz;
use serde::Deserialize;
use serde_json::Value;

use super::{
    agenda::{AgendaJson, ExpectedAgenda},
    money::{ExpectedMoney, MoneyJson},
    record::ExpectedRecord,
    reply::{ExpectedReply, Mention},
};
use crate::domain::{
    formats::record_json::Defaults, ledger::money::Currency, text::language::Language, time::Moment,
};

/// What is not stated is not checked.
#[derive(Debug, Clone)]
pub struct Expectations {
    /// Every record that must exist afterwards, given ones included.
    pub records: Option<Vec<ExpectedRecord>>,
    /// Whether the conversation must leave every record as it was, and add none.
    pub unchanged: bool,
    pub money: Option<ExpectedMoney>,
    pub agendas: Vec<ExpectedAgenda>,
    pub reply: ExpectedReply,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "expect as a JSON object")]
pub struct ExpectJson {
    records: Option<Vec<Value>>,
    unchanged: bool,
    money: Option<MoneyJson>,
    agenda: Vec<AgendaJson>,
    reply_has: Vec<Mention>,
    reply_lacks: Vec<Mention>,
    reply_dates: Vec<String>,
}

impl Expectations {
    pub fn read(json: ExpectJson, language: Language, defaults: Defaults) -> Result<Self, String> {
        let Defaults { zone, currency, now } = defaults;
        // English is spoken in too many currencies for a bare amount to name one.
        let implied = (language != Language::English).then_some(currency);
        let money = json.money.map(|money| ExpectedMoney::read(money, now, zone)).transpose();
        let agendas = (1..).zip(json.agenda).map(|(number, agenda)| {
            ExpectedAgenda::read(agenda, now, zone)
                .map_err(|error| format!("agenda {number}: {error}"))
        });
        let dates = json.reply_dates.iter().map(|text| {
            let moment = Moment::parse(text, zone);
            moment.map(|moment| moment.day(zone)).map_err(|error| format!("reply_dates: {error}"))
        });
        Ok(Self {
            records: json.records.map(|all| read_records(all, zone, implied)).transpose()?,
            unchanged: json.unchanged,
            money: money.map_err(|error| format!("money: {error}"))?,
            agendas: agendas.collect::<Result<_, _>>()?,
            reply: ExpectedReply {
                has: json.reply_has,
                lacks: json.reply_lacks,
                dates: dates.collect::<Result<_, _>>()?,
            },
        })
    }
}

fn read_records(
    records: Vec<Value>,
    zone: Tz,
    implied: Option<Currency>,
) -> Result<Vec<ExpectedRecord>, String> {
    let read = |(number, json): (usize, Value)| {
        ExpectedRecord::read(json, zone, implied)
            .map_err(|error| format!("expected record {number}: {error}"))
    };
    (1..).zip(records).map(read).collect()
}

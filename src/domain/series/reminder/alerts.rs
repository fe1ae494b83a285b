//! All that the user has said about when a record reminds.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Lead;
use crate::domain::{record::RecordError, text::one_line};

const MAX_LEADS: usize = 5;
/// How often a record that is not done reminds again.
pub const MAX_REPEATS: u32 = 5;
const MAX_PAUSE_MINUTES: u32 = 7 * 24 * 60;

/// Written as leads with commas between them, and `every 30m` to remind until it is done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Alerts {
    /// Empty for the usual one.
    pub leads: Vec<Lead>,
    /// In minutes, from the record's own time on.
    pub again_every: Option<u32>,
}

impl Alerts {
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        let bad = || RecordError::BadLead(one_line(text, 40));
        let mut alerts = Self { leads: Vec::new(), again_every: None };
        for part in text.to_ascii_lowercase().split(',') {
            match part.trim().strip_prefix("every ") {
                Some(pause) => {
                    alerts.again_every =
                        Self::insisting(Lead::parse(pause)?).ok_or_else(bad)?.again_every
                }
                None => alerts.leads.push(Lead::parse(part)?),
            }
        }
        let is_contradictory = alerts.leads.contains(&Lead::Never) && !alerts.is_never();
        if is_contradictory || alerts.leads.len() > MAX_LEADS { Err(bad()) } else { Ok(alerts) }
    }

    pub fn of_leads(leads: impl IntoIterator<Item = Lead>) -> Option<Self> {
        Self::parse(&leads.into_iter().join(",")).ok()
    }

    /// Again and again after so long a pause, until it is done.
    pub fn insisting(pause: Lead) -> Option<Self> {
        let minutes = match pause {
            Lead::Minutes(minutes) => minutes,
            Lead::Days(days, None) => days * 24 * 60,
            Lead::Days(..) | Lead::Never => return None,
        };
        (1..=MAX_PAUSE_MINUTES)
            .contains(&minutes)
            .then(|| Self { leads: Vec::new(), again_every: Some(minutes) })
    }

    pub fn is_never(&self) -> bool {
        self.leads == [Lead::Never] && self.again_every.is_none()
    }

    /// In place of `earlier`. "Keep reminding me" leaves its leads as they are.
    pub fn over(self, earlier: Option<&Self>) -> Self {
        match earlier.filter(|earlier| self.leads.is_empty() && !earlier.is_never()) {
            Some(earlier) => Self { leads: earlier.leads.clone(), ..self },
            None => self,
        }
    }
}

impl From<Lead> for Alerts {
    fn from(lead: Lead) -> Self {
        Self { leads: vec![lead], again_every: None }
    }
}

impl fmt::Display for Alerts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let again = self.again_every.map(|minutes| format!("every {minutes}m"));
        self.leads.iter().map(Lead::to_string).chain(again).join(", ").fmt(formatter)
    }
}

impl TryFrom<String> for Alerts {
    type Error = RecordError;

    fn try_from(text: String) -> Result<Self, RecordError> {
        Self::parse(&text)
    }
}

impl From<Alerts> for String {
    fn from(alerts: Alerts) -> Self {
        alerts.to_string()
    }
}

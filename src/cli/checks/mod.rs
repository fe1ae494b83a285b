//! The checks that `setup` and `doctor` share. Each has a time limit.

pub mod calendars;
pub mod line;
pub mod services;
pub mod store;
pub mod telegram;

use crate::cli::tongue::tell;
use std::{fmt, time::Duration};

use serde::Serialize;

use super::process::describe;

/// For a check that makes a request or two.
pub const LIMIT: Duration = Duration::from_secs(12);

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: String,
    pub status: Status,
    pub detail: String,
    pub fix: Option<String>,
    /// It failed for want of an answer, which says nothing against the settings.
    #[serde(skip)]
    pub is_outage: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Ok,
    /// Not set up, or behind another failure.
    Skip,
    Warn,
    Fail,
}

impl Check {
    pub fn ok(name: &str, detail: impl fmt::Display) -> Self {
        let (name, detail) = (name.to_owned(), detail.to_string());
        Self { name, status: Status::Ok, detail, fix: None, is_outage: false }
    }

    pub fn skip(name: &str, detail: impl fmt::Display) -> Self {
        Self { status: Status::Skip, ..Self::ok(name, detail) }
    }

    pub fn warn(name: &str, detail: impl fmt::Display, fix: impl fmt::Display) -> Self {
        Self { status: Status::Warn, fix: Some(fix.to_string()), ..Self::ok(name, detail) }
    }

    pub fn fail(name: &str, detail: impl fmt::Display, fix: impl fmt::Display) -> Self {
        Self { status: Status::Fail, ..Self::warn(name, detail, fix) }
    }

    pub fn outage(name: &str, detail: impl fmt::Display) -> Self {
        let fix = tell!("doctor.outage_fix");
        Self { is_outage: true, ..Self::fail(name, detail, fix) }
    }

    pub fn bad_setting(name: &str, error: &anyhow::Error) -> Self {
        Self::fail(name, describe(error), tell!("doctor.setting_fix"))
    }

    pub fn has_failed(&self) -> bool {
        self.status == Status::Fail
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, status, detail, fix, .. } = self;
        let status = status.to_string();
        write!(formatter, "{status:<5} {name}: {}", detail.replace('\n', "\n      "))?;
        fix.iter()
            .try_for_each(|fix| write!(formatter, "\n      {}", tell!("doctor.fix", fix = fix)))
    }
}

pub async fn within(limit: Duration, name: &str, check: impl Future<Output = Check>) -> Check {
    let late = |_| Check::outage(name, tell!("doctor.late", seconds = limit.as_secs()));
    tokio::time::timeout(limit, check).await.unwrap_or_else(late)
}

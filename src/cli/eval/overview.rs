//! Checks a case's money and agenda by running `mishu report` and `mishu agenda` on its store.
//!
//! The commands run as child processes, so that a case is judged by exactly what they print.

use std::{env, path::Path};

use anyhow::Context;
use tokio::process::Command;

use crate::domain::{
    formats::eval::{Case, Span},
    text::one_line,
    time::rfc3339,
};

const SHOWN_ERROR_UNITS: usize = 200;

pub struct Overview<'a> {
    pub case: &'a Case,
    /// Holds the store, and no settings file.
    pub folder: &'a Path,
    pub store_file: &'a str,
}

impl Overview<'_> {
    pub async fn faults(&self) -> anyhow::Result<Vec<String>> {
        let mut faults = Vec::new();
        if let Some(money) = &self.case.expect.money {
            faults.extend(self.check("report", money.span, |json| money.faults(json)).await?);
        }
        for agenda in &self.case.expect.agendas {
            let compare = |json: &str| agenda.faults(json, self.case.zone);
            faults.extend(self.check("agenda", agenda.span, compare).await?);
        }
        Ok(faults)
    }

    /// A command that fails is a fault of the case, and does not end the run.
    async fn check(
        &self,
        name: &str,
        span: Span,
        compare: impl Fn(&str) -> serde_json::Result<Vec<String>>,
    ) -> anyhow::Result<Vec<String>> {
        let output = self.command(name, span)?.output().await;
        let output = output.with_context(|| format!("cannot start mishu {name}"))?;
        if !output.status.success() {
            let cause = one_line(&String::from_utf8_lossy(&output.stderr), SHOWN_ERROR_UNITS);
            return Ok(vec![format!("mishu {name} failed: {cause}")]);
        }
        let faults = compare(&String::from_utf8_lossy(&output.stdout));
        Ok(faults.unwrap_or_else(|error| vec![format!("mishu {name} is unreadable: {error}")]))
    }

    fn command(&self, name: &str, span: Span) -> anyhow::Result<Command> {
        let Case { zone, currency, .. } = self.case;
        let mut command = Command::new(env::current_exe().context("cannot find mishu itself")?);
        command
            .args([name, "--json", "--now", &rfc3339(span.now, *zone)])
            .args(["--from", &span.first_day.to_string(), "--to", &span.last_day.to_string()])
            .current_dir(self.folder)
            // The user's settings would connect the command to their own store and to Notion.
            .env_clear()
            .envs(env::var_os("SystemRoot").map(|windows_folder| ("SystemRoot", windows_folder)))
            .env("MISHU_DATABASE_URL", format!("sqlite://{}", self.store_file))
            .env("MISHU_TIMEZONE", zone.name())
            .env("MISHU_CURRENCY", currency.code());
        // Ctrl-C then reaches only this process, and cannot make the case fail.
        #[cfg(unix)]
        command.process_group(0);
        Ok(command)
    }
}

//! `setup`: asks, checks and saves one part at a time, so that stopping half-way loses nothing.

mod connect;
mod console;
mod fly;
mod parts;

use crate::cli::tongue::tell;
use std::io::{self, Write};

use anyhow::ensure;
use strum::VariantArray;
use tokio_util::sync::CancellationToken;

use self::{
    console::Console,
    parts::{Part, is_stray_key},
};
use super::{arguments::Setup, checks::Check, process::printable};
use crate::{
    adapters::web_client,
    settings::{Draft, EnvFile},
};

/// There must be an end, or an endless pipe of wrong answers would never let go.
const TRIES: u32 = 5;

struct Guide {
    console: Console,
    draft: Draft,
    client: reqwest::Client,
    /// The parts that were checked and found to work.
    working: Vec<Part>,
    failures: Vec<String>,
}

pub async fn run(arguments: &Setup, stop: &CancellationToken) -> anyhow::Result<()> {
    if arguments.fly_secrets {
        return fly::print();
    }
    // Nobody should type five secrets to learn that they cannot be kept.
    EnvFile::read()?.write()?;
    let mut guide = Guide {
        console: Console { can_ask: !arguments.yes },
        draft: Draft::read().0,
        client: web_client::build()?,
        working: Vec::new(),
        failures: Vec::new(),
    };
    super::tongue::choose(&guide.draft);
    guide.console.direct(&tell!("guide.opening"));
    for part in Part::VARIANTS {
        guide.settle(*part).await?;
    }
    guide.save(None)?;
    guide.say(&tell!("guide.saved"));
    guide.say(&tell!("guide.fly", command = fly::COMMAND));
    for fault in Draft::read().1 {
        guide.report(&Check::bad_setting("settings", &fault));
    }
    guide.connect(stop).await?;
    let failures = guide.draft.redact(&guide.failures.join(", "));
    ensure!(failures.is_empty(), tell!("guide.unfinished", failures = failures));
    Ok(())
}

impl Guide {
    async fn settle(&mut self, part: Part) -> anyhow::Result<()> {
        self.console.direct(&part.directions());
        let mut trial = self.draft.clone();
        for attempt in 1..=TRIES {
            if part.ask(&mut self.console, &mut trial).await.is_err() {
                break;
            }
            let checks = part.check(&trial, &self.client).await;
            let is_refused = checks.iter().any(|check| check.has_failed() && !check.is_outage);
            let asks_again = is_refused && self.console.can_ask && attempt < TRIES;
            for check in &checks {
                self.say(&trial.redact(&check.to_string()));
                if check.has_failed() && !asks_again {
                    self.failures.push(check.name.clone());
                }
            }
            if !is_refused {
                self.working.extend((!checks.iter().any(Check::has_failed)).then_some(part));
                self.draft = trial;
                return self.save(Some(part));
            }
            if !asks_again {
                break;
            }
        }
        Ok(())
    }

    /// Settings outside every part are only added, since the environment's may be for one run.
    fn save(&self, part: Option<Part>) -> anyhow::Result<()> {
        let mut file = EnvFile::read()?;
        let is_valid = part.is_some() || self.draft.settings().is_ok();
        for (name, value) in self.draft.entries() {
            let is_wanted = match part {
                Some(_) => !is_stray_key(&self.draft, name),
                None => !file.has(name) && !matches!(name, "PORT" | "MISHU_HOST" | "MISHU_LOG"),
            };
            let is_new = !value.is_empty() && !self.draft.is_from_toml(name);
            if Part::of(name) == part && is_valid && is_wanted && is_new {
                file.set(name, value);
                if std::env::var(name).is_ok_and(|outer| outer.trim() != value) {
                    self.say(&tell!("guide.unset", name = name));
                }
            }
        }
        file.write()
    }

    fn report(&mut self, check: &Check) {
        self.say(&check.to_string());
        self.failures.extend(check.has_failed().then(|| check.name.clone()));
    }

    /// A closed stdout is no reason to leave the work half done.
    fn say(&self, text: &str) {
        writeln!(io::stdout(), "{}", printable(&self.draft.redact(text))).ok();
    }
}

//! Plays a case to a secretary that has the user's engines and nothing else of theirs.

use std::{fs, path::PathBuf, sync::Arc};

use anyhow::Context;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use crate::{
    adapters::{
        clock::FixedClock,
        sql::{Database, DatabaseLocation},
    },
    cli::conversation,
    domain::{
        chat::{
            outgoing::Outgoing,
            turn::{ExitReason, Usage},
        },
        formats::eval::{Case, faults},
        notebook::{LocaleDefaults, NotebookId, Preferences},
    },
    ports::memory::Cursor,
    settings::Settings,
    startup::Secretary,
};

pub struct Stage {
    settings: Settings,
    folder: TempDir,
    /// An empty store. Copying it is much quicker than migrating a new one.
    template: PathBuf,
}

pub struct Outcome<'a> {
    pub case: &'a Case,
    pub faults: Vec<String>,
    /// How many exist at the end.
    pub records: usize,
    pub last_reply: String,
    /// One for each message.
    pub exits: Vec<ExitReason>,
    pub usage: Usage,
}

impl Outcome<'_> {
    pub fn has_passed(&self) -> bool {
        self.faults.is_empty()
    }
}

impl Stage {
    pub async fn new(settings: Settings) -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new().prefix("mishu-eval-").tempdir();
        let folder = folder.context("cannot create a scratch folder; check TMPDIR")?;
        let template = folder.path().join("template.db");
        // Closing folds SQLite's log into the file, which is then the whole store.
        Database::open(&DatabaseLocation::Sqlite(template.clone())).await?.close().await;
        Ok(Self { settings, folder, template })
    }

    /// `None` if `stop` cut the case short, since it would then fail through no fault of the engine.
    pub async fn play<'a>(
        &self,
        case: &'a Case,
        stop: &CancellationToken,
    ) -> anyhow::Result<Option<Outcome<'a>>> {
        let folder = TempDir::new_in(&self.folder)?;
        let store = folder.path().join("mishu.db");
        fs::copy(&self.template, &store)?;
        let configured = Preferences {
            zone: Some(case.zone),
            currency: Some(case.currency),
            ..Preferences::default()
        };
        let settings = Settings {
            database: DatabaseLocation::Sqlite(store),
            locale: LocaleDefaults { configured, system_zone: case.zone },
            line: None,
            notion: None,
            ..self.settings.clone()
        };
        let secretary = Secretary::with_clock(settings, Arc::new(FixedClock(case.now))).await?;
        let outcome = converse(&secretary, case, stop).await;
        secretary.database.close().await;
        outcome
    }
}

async fn converse<'a>(
    secretary: &Secretary,
    case: &'a Case,
    stop: &CancellationToken,
) -> anyhow::Result<Option<Outcome<'a>>> {
    let notebook = NotebookId::owner();
    secretary.memory.import(&notebook, &case.given, case.now).await?;
    let (mut reply, mut exits, mut usage) = (Outgoing::text(""), Vec::new(), Usage::default());
    for message in &case.messages {
        let answer = conversation::answer(secretary, message.clone(), case.now, stop).await?;
        if stop.is_cancelled() {
            return Ok(None);
        }
        exits.push(answer.turn.exit);
        usage += answer.turn.usage;
        reply = answer.reply;
    }

    let (mut records, mut cursor) = (Vec::new(), Cursor::default());
    loop {
        let page = secretary.memory.page(&notebook, cursor).await?;
        if page.records.is_empty() {
            break;
        }
        records.extend(page.records);
        cursor = page.next;
    }
    let faults = faults(case, &records, &reply);
    Ok(Some(Outcome { case, faults, records: records.len(), last_reply: reply.text, exits, usage }))
}

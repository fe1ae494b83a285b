//! Plays a case to a secretary that has the user's engines and nothing else of theirs.

use std::{fs, path::PathBuf, sync::Arc};

use anyhow::Context;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::{notebooks::Notebooks, overview::Overview};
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
        formats::eval::{Case, Changes, Ending, Judgement, Verdict, judge},
        notebook::{LocaleDefaults, NotebookId, Preferences},
        record::Record,
    },
    ports::memory::Cursor,
    settings::Settings,
    startup::Secretary,
};

const STORE_FILE: &str = "mishu.db";

pub struct Stage {
    settings: Settings,
    notebooks: Notebooks,
    folder: TempDir,
    /// An empty store. Copying it is much quicker than migrating a new one.
    template: PathBuf,
}

pub struct Outcome<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    pub faults: Vec<String>,
    pub changes: Changes,
    /// How many exist at the end.
    pub records: usize,
    pub last_reply: String,
    /// One for each message.
    pub exits: Vec<ExitReason>,
    pub usage: Usage,
}

impl Outcome<'_> {
    pub fn has_passed(&self) -> bool {
        self.verdict == Verdict::Right
    }
}

impl Stage {
    pub async fn new(settings: Settings, notebooks: Notebooks) -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new().prefix("mishu-eval-").tempdir();
        let folder = folder.context("cannot create a scratch folder; check TMPDIR")?;
        let template = folder.path().join("template.db");
        // Closing folds SQLite's log into the file, which is then the whole store.
        Database::open(&DatabaseLocation::Sqlite(template.clone())).await?.close().await;
        Ok(Self { settings, notebooks, folder, template })
    }

    /// `None` if `stop` cut the case short, since it would then fail through no fault of the engine.
    pub async fn play<'a>(
        &self,
        case: &'a Case,
        stop: &CancellationToken,
    ) -> anyhow::Result<Option<Outcome<'a>>> {
        let folder = TempDir::new_in(&self.folder)?;
        let store = folder.path().join(STORE_FILE);
        fs::copy(&self.template, &store)?;
        let given = [self.notebooks.records(case)?, case.given.clone()].concat();
        let secretary = self.secretary(case, store).await?;
        let conversation = converse(&secretary, case, &given, stop).await;
        secretary.database.close().await;
        let Some(Conversation { records, changes, reply, exits, usage }) = conversation? else {
            return Ok(None);
        };

        let overview = Overview { case, folder: folder.path(), store_file: STORE_FILE };
        let overview_faults = overview.faults().await?;
        if stop.is_cancelled() {
            return Ok(None);
        }
        let ending =
            Ending { records: &records, changes: &changes, overview_faults, reply: &reply };
        let Judgement { verdict, faults } = judge(case, ending);
        let (records, last_reply) = (records.len(), reply.text);
        Ok(Some(Outcome { case, verdict, faults, changes, records, last_reply, exits, usage }))
    }

    async fn secretary(&self, case: &Case, store: PathBuf) -> anyhow::Result<Secretary> {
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
        Secretary::with_clock(settings, Arc::new(FixedClock(case.now))).await
    }
}

struct Conversation {
    /// Those that exist at the end.
    records: Vec<Record>,
    changes: Changes,
    /// The last one.
    reply: Outgoing,
    exits: Vec<ExitReason>,
    usage: Usage,
}

async fn converse(
    secretary: &Secretary,
    case: &Case,
    given: &[Record],
    stop: &CancellationToken,
) -> anyhow::Result<Option<Conversation>> {
    secretary.memory.import(&NotebookId::owner(), given, case.now).await?;
    let before = stored_records(secretary).await?;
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
    let records = stored_records(secretary).await?;
    let changes = Changes::between(&before, &records);
    Ok(Some(Conversation { records, changes, reply, exits, usage }))
}

async fn stored_records(secretary: &Secretary) -> anyhow::Result<Vec<Record>> {
    let (mut records, mut cursor) = (Vec::new(), Cursor::default());
    loop {
        let page = secretary.memory.page(&NotebookId::owner(), cursor).await?;
        if page.records.is_empty() {
            return Ok(records);
        }
        records.extend(page.records);
        cursor = page.next;
    }
}

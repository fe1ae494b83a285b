//! A copy of the SQLite store as it was at one moment.

use std::{fs, path::Path};

use anyhow::{Context, bail};

use super::{
    database::{Database, DatabaseLocation},
    driver,
};

const COMPANIONS: [&str; 6] = ["", "-wal", "-shm", "-journal", ".open.lock", ".server.lock"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfPresent {
    Refuse,
    Replace,
}

impl Database {
    /// For a download. It is made beside the store, since a container may have no other folder to
    /// write in. `None` on PostgreSQL.
    pub async fn nameless_backup(&self) -> anyhow::Result<Option<fs::File>> {
        let DatabaseLocation::Sqlite(live) = &self.location else { return Ok(None) };
        let folder = tempfile::tempdir_in(live.parent().context("the store is in no folder")?)?;
        let file = folder.path().join("backup.db");
        self.back_up(&file, IfPresent::Refuse).await?;
        Ok(Some(fs::File::open(file)?))
    }

    /// The file gets its name only when it is whole and on disk. Only its owner can read it.
    pub async fn back_up(&self, file: &Path, if_present: IfPresent) -> anyhow::Result<()> {
        let DatabaseLocation::Sqlite(live) = &self.location else {
            bail!(
                "the store is PostgreSQL, so back it up with pg_dump; `mishu export` prints the records alone"
            );
        };
        let (name, failed) = (file.display(), || format!("cannot write {}", file.display()));
        let (Some(file_name), false) = (file.file_name(), file.is_dir()) else {
            bail!("{name} is a folder; name a file in it");
        };
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = fs::canonicalize(folder.unwrap_or(Path::new("."))).with_context(failed)?;
        let target = fs::canonicalize(file).unwrap_or_else(|_| folder.join(file_name));
        let beside = |path: &Path, suffix: &str| {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            std::path::PathBuf::from(name)
        };
        let live = fs::canonicalize(live)?;
        if COMPANIONS.iter().any(|suffix| beside(&live, suffix) == target) {
            bail!("{name} belongs to the live store; choose another name");
        }
        if target.exists() && if_present == IfPresent::Refuse {
            bail!("{name} already exists; choose another name, or add --force to replace it");
        }
        if (target.exists() && !target.is_file()) || beside(&target, "-wal").exists() {
            bail!("{name} is in use, or is no ordinary file; choose another name");
        }

        let mut draft = tempfile::Builder::new();
        draft.prefix(".mishu-backup-");
        let draft = draft.tempfile_in(target.parent().unwrap_or(&folder)).with_context(failed)?;
        let path = draft.path().to_str().context("the folder's name is not UTF-8")?;
        driver::query("VACUUM INTO $1")
            .bind(path)
            .execute(&self.readers)
            .await
            .with_context(failed)?;
        draft.as_file().sync_all().with_context(failed)?;
        match if_present {
            IfPresent::Refuse => draft.persist_noclobber(&target),
            IfPresent::Replace => draft.persist(&target),
        }
        .with_context(failed)?;
        // Not every system can sync a folder.
        fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

//! The SQLite file on disk, and the locks beside it.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

/// Creates the file if it is missing. Returns a lock to hold while migrating, since
/// two processes may meet a new file at once.
pub async fn prepare(path: &Path) -> anyhow::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // SQLite would discard the log, and with it the last records of a store that was moved away.
    let log = beside(path, "-wal");
    if !path.exists() && fs::metadata(&log).is_ok_and(|log| log.len() > 0) {
        bail!(
            "it is missing, but {} is there; put it back, or delete that file too",
            log.display()
        );
    }
    match private_file().create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let lock = open_lock(path, ".open.lock")?;
    if lock.try_lock().is_ok() {
        return Ok(lock);
    }
    Ok(tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??)
}

/// The operating system frees the lock however the process ends.
pub fn lock_for_server(path: &Path) -> anyhow::Result<File> {
    let lock = open_lock(path, ".server.lock").context("cannot create the server's lock file")?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => bail!(
            "another mishu server is using {}; stop it first, or use PostgreSQL to run several",
            path.display()
        ),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock the database"),
    }
}

fn open_lock(database: &Path, suffix: &str) -> io::Result<File> {
    // Two paths to one file must meet at one lock.
    private_file().create(true).open(beside(&fs::canonicalize(database)?, suffix))
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// SQLite gives its journal files the same permissions.
fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

//! Lists the migrations, sets how a release is linked, and tells Cargo about inputs that it would
//! not otherwise watch.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=locales");
    println!("cargo::rerun-if-changed=migrations");
    list_migrations("sqlite")?;
    list_migrations("postgres")?;

    link_for_little_memory()?;

    // Without a server, the PostgreSQL half of the store suite shows as ignored, not as passed.
    println!("cargo::rerun-if-env-changed=TEST_POSTGRES_URL");
    println!("cargo::rustc-check-cfg=cfg(postgres_tests)");
    if env::var_os("TEST_POSTGRES_URL").is_some() {
        println!("cargo::rustc-cfg=postgres_tests");
    }
    Ok(())
}

/// Only for a release build with Linux's usual linkers, since others do not take these arguments.
fn link_for_little_memory() -> Result<(), Box<dyn Error>> {
    let setting = |name| env::var(name).unwrap_or_default();
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    let has_own_linker = !setting("RUSTC_LINKER").is_empty() || flags.contains("link");
    let is_usual = setting("TARGET").ends_with("-linux-gnu") && !has_own_linker;
    if setting("PROFILE") == "release" && is_usual {
        // At a fixed address, the tables of time zones need not be rewritten at every start. That
        // saves 4 MiB of memory, at the price of randomising the binary's own place.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rerun-if-changed=rarely-run.ld");
        println!("cargo::rustc-link-arg-bins=-T{}/rarely-run.ld", env::var("CARGO_MANIFEST_DIR")?);
    }
    Ok(())
}

/// `sqlx::migrate!` would do this, but only by compiling sqlx and rustls a second time.
fn list_migrations(dialect: &str) -> Result<(), Box<dyn Error>> {
    let mut migrations = Vec::new();
    for entry in fs::read_dir(Path::new("migrations").join(dialect))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let Some((version, title)) =
            name.strip_suffix(".sql").and_then(|stem| stem.split_once('_'))
        else {
            continue;
        };
        // A Windows checkout must give the same checksums.
        let sql = fs::read_to_string(entry.path())?.replace("\r\n", "\n");
        migrations.push((version.parse::<i64>()?, title.replace('_', " "), sql));
    }
    migrations.sort();
    let list = Path::new(&env::var("OUT_DIR")?).join(format!("{dialect}_migrations.rs"));
    Ok(fs::write(list, format!("&{migrations:?}"))?)
}

//! Prepares the migrations and the word lists, and tells Cargo about inputs that it would not
//! otherwise watch.

mod lexicon;
mod migrations;
#[path = "../src/domain/reading/grammar/sections.rs"]
mod sections;

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    println!("cargo::rerun-if-changed=migrations");
    lexicon::compile()?;
    migrations::list("sqlite")?;
    migrations::list("postgres")?;

    // Without a server, the PostgreSQL half of the store suite shows as ignored, not as passed.
    println!("cargo::rerun-if-env-changed=TEST_POSTGRES_URL");
    println!("cargo::rustc-check-cfg=cfg(postgres_tests)");
    if env::var_os("TEST_POSTGRES_URL").is_some() {
        println!("cargo::rustc-cfg=postgres_tests");
    }

    // The table of relocations is read at every start. Packed, it is 2 MiB less of idle memory.
    if loads_packed_relocations() {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    Ok(())
}

/// glibc does from version 2.36 on. Only a build for this very machine can know its version.
fn loads_packed_relocations() -> bool {
    let answer = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok();
    let minor_version = answer.and_then(|answer| {
        String::from_utf8(answer.stdout).ok()?.trim().strip_prefix("glibc 2.")?.parse::<u32>().ok()
    });
    env::var_os("HOST") == env::var_os("TARGET") && minor_version >= Some(36)
}

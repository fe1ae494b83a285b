//! Prepares the migrations and the word lists, and tells Cargo about inputs that it would not
//! otherwise watch.

mod lexicon;
mod migrations;
#[path = "../src/domain/reading/grammar/sections.rs"]
mod sections;

use std::{env, error::Error};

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
    Ok(())
}

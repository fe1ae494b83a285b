//! mishu, a personal secretary on LINE. ARCHITECTURE.md is the map of this crate.

mod adapters;
mod application;
mod cli;
mod domain;
mod ports;
#[cfg(test)]
mod properties;
mod settings;
mod startup;

rust_i18n::i18n!("languages", fallback = "en");

fn main() -> std::process::ExitCode {
    cli::main()
}

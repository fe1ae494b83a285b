//! mishu, a personal secretary on LINE. ARCHITECTURE.md is the map of this crate.

mod adapters;
mod domain;
mod ports;

rust_i18n::i18n!("locales", fallback = "en");

fn main() {}

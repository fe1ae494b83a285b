//! The grammars and importers by themselves, for `cargo fuzz`. docs/limits.md says how to run it.

// The targets reach only a part of the domain.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../../src/domain/mod.rs"]
mod domain;
#[path = "../../../src/properties/grammars.rs"]
pub mod grammars;

rust_i18n::i18n!("../../languages", fallback = "en");

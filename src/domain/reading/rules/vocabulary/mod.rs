//! The words that the rules know: Chinese, then Japanese, then English.
//!
//! A table named `…_FIRST` counts only at the start of a text, and `…_LAST` only at its end.
//! Simplified Chinese needs no entries of its own if `table.rs` lists the characters.

pub mod adding;
pub mod asking;
pub mod changing;
pub mod controls;
pub mod labels;
pub mod manner;
pub mod money;
pub mod reminding;

use super::table::Table;

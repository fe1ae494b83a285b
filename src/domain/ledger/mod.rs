//! Money, and the figures that are worked out from it.

pub mod figures;
pub mod money;
pub mod numerals;
pub mod statement;

//! Money, and the figures that are worked out from it.

pub mod balances;
pub mod budget;
pub mod category;
pub mod figures;
pub mod money;
pub mod numerals;
pub mod people;
pub mod recurring;
pub mod settlement;
pub mod statement;

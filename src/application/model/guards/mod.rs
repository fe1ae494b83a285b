//! Checks on a model's rare slips, which must not cost its right answers.
//!
//! A guard acts on proof. It may send a call or an answer back once with the reason, or add a line
//! for the user. Where code cannot read the message, it stands aside. The guards live here, not in
//! the tool loop, so that every engine has them.

pub mod calls;
pub mod claims;
pub mod figures;
pub mod items;
pub mod outside;
pub mod times;

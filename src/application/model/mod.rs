//! The part of a turn that needs a model: its prompt, its tools, and the guards on what it does.

mod budget;
mod catalogue;
pub(super) mod ending;
pub mod engine_notices;
mod extras;
mod guards;
mod phrases;
mod prompt;
mod review;
mod session;
mod switchboard;
pub(super) mod tools;
mod trail;

pub use budget::{Model, TurnBudget};
pub(super) use catalogue::{RecordTool, Tool};
pub use extras::{Extras, Shell};
pub(super) use review::{Consultation, Review};
pub(super) use session::Session;
pub(super) use trail::{Deed, Trail};

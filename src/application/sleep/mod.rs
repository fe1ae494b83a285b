//! Scaling to zero: going to sleep, and being woken. The rules are in [`crate::domain::sleep`].

mod tick;
mod watchman;

pub use watchman::{SleepSettings, Watchman};

//! Days, instants, periods and repeats.

mod moment;
mod period;
pub mod phrase;
mod repeat;
mod repeat_wording;
pub mod zones;

pub use moment::{Moment, TimeError, local_instant, rfc3339};
pub use period::{Period, interval_end};
pub use repeat::Repeat;

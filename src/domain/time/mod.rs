//! Days, instants, periods and repeats.

mod moment;
mod period;
mod repeat;

pub use moment::{Moment, TimeError, local_instant, rfc3339};
pub use period::{Period, interval_end};
pub use repeat::Repeat;

//! Days, instants, periods and repeats.

mod holiday;
mod lunar;
mod moment;
mod period;
pub mod phrase;
mod repeat;
mod workdays;
pub mod zones;

pub use moment::{Moment, TimeError, YEARS, local_instant, rfc3339};
pub use period::{Period, interval_end};
pub use repeat::{Frequency, Repeat};

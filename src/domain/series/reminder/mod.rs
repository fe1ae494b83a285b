//! When a record reminds. Nothing here is queued: it all follows from the record.

mod alerts;
mod brief;
mod lead;
mod schedule;

pub use alerts::{Alerts, MAX_REPEATS};
pub use brief::Brief;
pub use lead::Lead;
pub use schedule::{Alarm, MORNING, ON_TIME, Schedule, may_remind, reminds_alike};

//! Finds the times of day that a phrase may mean, as offsets from midnight.

use chrono::TimeDelta;

use super::Fault;
use crate::domain::time::phrase::{
    point::{Clock, Point},
    token::{
        DayPart::{self, *},
        Meridiem,
    },
};

/// One time, or two when the half of the day is not told, the likelier first. An offset of a
/// day or more is in the night that follows.
pub fn candidates(point: &Point) -> Result<Vec<TimeDelta>, Fault> {
    let Some(Clock { hour, seconds, meridiem, padded }) = point.clock else {
        return Ok(point
            .part
            .map(|part| TimeDelta::hours(usual_hours(part).0))
            .into_iter()
            .collect());
    };
    let is_night = matches!(point.part, Some(Evening | Night | LateNight));
    let hours = match (meridiem, point.part, hour) {
        _ if seconds >= 3600 => return Err(Fault::Impossible),
        (Some(Meridiem::Am), _, 13..) | (Some(Meridiem::Pm), _, 24..) => {
            return Err(Fault::Impossible);
        }
        (Some(Meridiem::Am), _, ..=5 | 12) if is_night => vec![hour % 12 + 24],
        (Some(Meridiem::Am), ..) | (None, Some(SmallHours), ..=12) => vec![hour % 12],
        (Some(Meridiem::Pm), ..) => vec![hour % 12 + 12],
        (None, _, 13..) | (None, Some(Dawn | Morning), _) | (None, Some(Midday), 6..) => vec![hour],
        (None, Some(LateNight), ..=6) | (None, Some(Night), ..=4) => vec![hour + 24],
        (None, _, 12) if is_night => vec![24],
        (None, Some(_), _) => vec![hour % 12 + 12],
        (None, None, _) if padded || hour == 0 => vec![hour],
        (None, None, ..=6) => vec![hour + 12, hour],
        (None, None, _) => vec![hour, hour + 12],
    };
    Ok(hours.into_iter().map(|hour| TimeDelta::seconds(i64::from(hour) * 3600 + seconds)).collect())
}

/// The hour that a part of the day stands for, and the hour at which it is over.
pub fn usual_hours(part: DayPart) -> (i64, i64) {
    match part {
        SmallHours => (2, 5),
        Dawn => (6, 8),
        Morning => (9, 12),
        Midday => (12, 14),
        Afternoon => (15, 18),
        CloseOfBusiness => (17, 24),
        Evening => (18, 22),
        Night => (20, 24),
        LateNight => (24, 24),
    }
}

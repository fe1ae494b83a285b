//! Shares out the month's pushes: the brief goes without first, then late answers, then series.

use chrono::{DateTime, TimeDelta, Utc};

use super::Purpose;

/// A tenth of a large plan would be more than a month of reminders.
const MAX_RESERVE: u64 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quota {
    Unlimited,
    Limited { limit: u64, used: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Level {
    /// The brief is no longer pushed.
    Low,
    /// Only reminders are.
    Reserve,
    Spent,
}

impl Quota {
    /// `None` on an unlimited plan.
    pub fn left(self) -> Option<u64> {
        match self {
            Self::Unlimited => None,
            Self::Limited { limit, used } => Some(limit.saturating_sub(used)),
        }
    }

    /// `None` while there is plenty.
    pub fn level(self) -> Option<Level> {
        match self.left()? {
            0 => Some(Level::Spent),
            _ if !self.allows(Purpose::Answer, 1) => Some(Level::Reserve),
            _ if !self.allows(Purpose::Brief, 1) => Some(Level::Low),
            _ => None,
        }
    }

    /// A reminder that comes once is always tried: the count is approximate, and a refusal costs nothing.
    pub fn allows(self, purpose: Purpose, cost: u64) -> bool {
        let Self::Limited { limit, used } = self else { return true };
        let reserve = limit.div_ceil(10).min(MAX_RESERVE);
        let kept = match purpose {
            Purpose::Reminder => return true,
            Purpose::Routine => reserve.div_ceil(2),
            Purpose::Answer | Purpose::Alert => reserve,
            Purpose::Brief | Purpose::Warning | Purpose::News => 2 * reserve,
        };
        limit.saturating_sub(used) >= cost.saturating_add(kept)
    }

    fn after(self, cost: u64) -> Self {
        match self {
            Self::Unlimited => self,
            Self::Limited { limit, used } => {
                Self::Limited { limit, used: used.saturating_add(cost) }
            }
        }
    }
}

/// In UTC, which turns after the Asian zones do. So last month's count is never taken for this
/// month's, and an early reset shows in the next reading.
pub fn month_of(now: DateTime<Utc>) -> String {
    now.format("%Y-%m").to_string()
}

/// The channel's last reading of its quota, with our own pushes since.
#[derive(Debug, Default)]
pub struct Meter {
    reading: Option<(Quota, DateTime<Utc>)>,
    asked_at: Option<DateTime<Utc>>,
    /// What has been pushed since an open request began, which its answer may leave out.
    in_flight: Option<u64>,
}

impl Meter {
    /// `None` if it has not been read this month.
    pub fn quota(&self, now: DateTime<Utc>) -> Option<Quota> {
        self.reading.filter(|(_, at)| month_of(*at) == month_of(now)).map(|(quota, _)| quota)
    }

    /// Whether to ask the channel now. If so, [`Self::finish_reading`] must follow.
    pub fn begin_reading(&mut self, max_age: TimeDelta, now: DateTime<Utc>) -> bool {
        let is_fresh = |at| (TimeDelta::zero()..max_age).contains(&(now - at));
        let is_current = |at| is_fresh(at) && month_of(at) == month_of(now);
        let is_due = self.in_flight.is_none() && !self.asked_at.is_some_and(is_current);
        if is_due {
            (self.asked_at, self.in_flight) = (Some(now), Some(0));
        }
        is_due
    }

    pub fn reading_since(&self) -> Option<DateTime<Utc>> {
        self.in_flight.and(self.asked_at)
    }

    /// A failed reading leaves the last one in force.
    pub fn finish_reading(&mut self, quota: Option<Quota>) {
        let meanwhile = self.in_flight.take().unwrap_or_default();
        self.reading = quota.map(|it| it.after(meanwhile)).zip(self.asked_at).or(self.reading);
    }

    pub fn count(&mut self, cost: u64) {
        self.reading = self.reading.map(|(quota, at)| (quota.after(cost), at));
        self.in_flight = self.in_flight.map(|pushed| pushed.saturating_add(cost));
    }
}

#[cfg(test)]
mod tests {
    use super::{Level::*, Purpose::*, *};

    const MINUTE: TimeDelta = TimeDelta::minutes(1);

    fn used(used: u64) -> Quota {
        Quota::Limited { limit: 200, used }
    }

    #[test]
    fn the_brief_goes_without_first_and_a_reminder_never() {
        for (count, level, allowed) in [
            (159, None, [true, true, true]),
            (160, Some(Low), [false, true, true]),
            (179, Some(Low), [false, true, true]),
            (180, Some(Reserve), [false, false, true]),
            (205, Some(Spent), [false, false, true]),
        ] {
            assert_eq!(used(count).level(), level);
            assert_eq!([Brief, Answer, Reminder].map(|it| used(count).allows(it, 1)), allowed);
        }
    }

    #[test]
    fn a_series_leaves_the_last_pushes_to_what_comes_once() {
        assert!(used(189).allows(Routine, 1) && !used(190).allows(Routine, 1));
    }

    #[test]
    fn cost_and_the_size_of_the_plan_count() {
        assert!(used(170).allows(Answer, 10) && !used(170).allows(Answer, 11));
        assert_eq!(Quota::Limited { limit: 30_000, used: 29_000 }.level(), None);
        assert!(Quota::Unlimited.allows(Brief, u64::MAX) && Quota::Unlimited.level().is_none());
    }

    #[test]
    fn a_reading_counts_our_pushes_outlasts_a_failure_and_ends_with_its_month() {
        let start: DateTime<Utc> = "2027-01-31T23:58:30Z".parse().unwrap();
        let mut meter = Meter::default();
        assert!(meter.begin_reading(MINUTE, start));
        meter.count(1);
        meter.finish_reading(Some(used(190)));
        meter.count(2);
        assert!(!meter.begin_reading(MINUTE, start + MINUTE / 2));

        assert!(meter.begin_reading(MINUTE, start + MINUTE));
        meter.finish_reading(None);
        assert_eq!(meter.quota(start + MINUTE), Some(used(193)));

        let february = start + MINUTE * 3 / 2;
        assert_eq!(meter.quota(february), None);
        assert!(meter.begin_reading(MINUTE, february));
    }
}

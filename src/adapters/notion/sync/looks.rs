//! When to look for something that was created with an unknown outcome.

use chrono::{DateTime, TimeDelta, Utc};

/// Seconds after a create of unknown outcome at which it is looked for. Notion's queries lag its
/// writes, so only the last look can show that nothing was saved.
const LOOKS: [i64; 3] = [2, 10, 30];

/// When to look again for a row or database that was sent at `sent_at` and not found at
/// `looked_at`. `None` means that it can be assumed not to have been saved.
pub fn next_look(sent_at: DateTime<Utc>, looked_at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let mut looks = LOOKS.into_iter().map(|seconds| sent_at + TimeDelta::seconds(seconds));
    looks.find(|look| *look > looked_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_create_is_taken_for_lost_only_after_the_last_look() {
        let at = |seconds| DateTime::from_timestamp(seconds, 0).unwrap();
        assert_eq!(next_look(at(0), at(0)), Some(at(2)));
        assert_eq!(next_look(at(0), at(29)), Some(at(30)));
        assert_eq!(next_look(at(0), at(30)), None);
    }
}

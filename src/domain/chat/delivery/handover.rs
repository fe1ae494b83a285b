//! What is said about reminders that are handed over late.

use chrono::{DateTime, Utc};

use super::{Bubble, Carried, Purpose, Sending, Standing};
use crate::domain::{
    chat::{
        outgoing::SendLimits,
        wording::{Calendar, say},
    },
    series::reminder::ON_TIME,
    text::utf16_len,
    time::Moment,
};

impl Bubble {
    /// One that is still ready can have been queued just before the server went down.
    pub fn is_late(&self, now: DateTime<Utc>) -> bool {
        self.is_overdue() || (self.purpose.is_reminder() && now - self.queued_at > ON_TIME)
    }

    /// Whether it had a time to keep and has missed it.
    pub fn is_overdue(&self) -> bool {
        self.standing != Standing::Ready
            && matches!(self.purpose, Purpose::Reminder | Purpose::Routine | Purpose::Brief)
    }
}

/// Puts each overdue bubble under a line with the time at which it should have been pushed.
pub fn explain_delays(bubbles: &mut [Bubble], calendar: Calendar, limits: SendLimits) {
    for bubble in bubbles.iter_mut().filter(|bubble| bubble.is_late(calendar.now)) {
        let is_doubtful = bubble.standing == Standing::Doubtful;
        let key = if is_doubtful { "push.doubtful" } else { "push.held" };
        let time = calendar.briefly(Moment::Instant(bubble.queued_at), calendar.today());
        let line = say!(calendar.locale.language, key, time = time);
        let text = format!("{line}\n{}", bubble.message.text);
        if utf16_len(&text) <= limits.text_units {
            bubble.message.text = text;
        }
    }
}

/// Says so, after the last overdue bubble that `send` carries, if others had to stay behind.
pub fn mention_the_rest(
    send: &mut Sending,
    carried: &[Carried],
    bubbles: &[Bubble],
    calendar: Calendar,
    limits: SendLimits,
) {
    let slot_of = |bubble: &Bubble| carried.iter().find(|it| it.bubble == bubble.id);
    let overdue = || bubbles.iter().filter(|bubble| bubble.is_overdue()).map(slot_of);
    let line = say!(calendar.locale.language, "push.more");
    if overdue().any(|slot| slot.is_none())
        && let Some(last) = overdue().flatten().next_back()
        && let Some(message) = send.messages.get_mut(last.slot)
        && utf16_len(&message.text) + utf16_len(&line) < limits.text_units
    {
        message.add_line(&line);
    }
}

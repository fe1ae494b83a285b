//! Fits bubbles into the few messages that one send takes.

use super::{Bubble, Carried, Standing};
use crate::domain::{
    chat::outgoing::{JOINT, Outgoing, SendLimits},
    text::utf16_len,
};

/// Ten reminders' worth. More would be no use on a phone, and too much for one LINE bubble.
const MAX_JOINED_BUTTONS: usize = 40;

#[derive(Default)]
pub struct Load {
    pub messages: Vec<Outgoing>,
    pub carried: Vec<Carried>,
}

/// What has been waiting is shown first, but only in the room that the ready bubbles leave.
pub fn pack<'a>(bubbles: impl Iterator<Item = &'a Bubble>, limits: SendLimits) -> Load {
    let (ready, waiting): (Vec<_>, Vec<_>) =
        bubbles.partition(|bubble| bubble.standing == Standing::Ready);
    if limits.bubbles == 1 {
        return one_message(&waiting, ready.first().copied(), limits);
    }
    let within = |bubbles| SendLimits { bubbles, ..limits };
    let mut last = fill(&ready, within(limits.bubbles.saturating_sub(1)));
    if waiting.is_empty() || last.carried.len() < ready.len() {
        last = fill(&ready, limits);
    }
    let mut load = fill(&waiting, within(limits.bubbles.saturating_sub(last.messages.len())));
    let before = load.messages.len();
    load.carried.extend(last.carried.iter().map(|it| Carried { slot: before + it.slot, ..*it }));
    load.messages.extend(last.messages);
    load
}

/// Where a send is one message, each ready bubble has its own, and what has been waiting goes
/// above it as far as there is room.
fn one_message(waiting: &[&Bubble], ready: Option<&Bubble>, limits: SendLimits) -> Load {
    let mut chosen = Vec::from_iter(ready);
    for bubble in waiting {
        let mut trial = chosen.clone();
        trial.insert(chosen.len() - usize::from(ready.is_some()), bubble);
        if fill(&trial, limits).carried.len() == trial.len() {
            chosen = trial;
        }
    }
    fill(&chosen, limits)
}

/// Takes bubbles in order for as long as they fit, joining the earliest when there are too many.
fn fill(bubbles: &[&Bubble], limits: SendLimits) -> Load {
    let mut surplus = bubbles.len().saturating_sub(limits.bubbles);
    let Load { mut messages, mut carried } = Load::default();
    for Bubble { id, message, .. } in bubbles {
        let has_room = messages.len() < limits.bubbles;
        match messages.last_mut() {
            Some(last) if surplus > 0 && can_join(last, message, limits) => {
                last.join(message);
                surplus -= 1;
            }
            _ if has_room => messages.push(message.clone()),
            _ => break,
        }
        carried.push(Carried { bubble: *id, slot: messages.len().saturating_sub(1) });
    }
    Load { messages, carried }
}

fn can_join(first: &Outgoing, second: &Outgoing, limits: SendLimits) -> bool {
    utf16_len(&first.text) + JOINT.len() + utf16_len(&second.text) <= limits.text_units
        && first.pinned.iter().chain(&second.pinned).flatten().count() <= MAX_JOINED_BUTTONS
}

//! The eight promises. Each check returns its breaches.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Datelike, Days, NaiveDate, TimeDelta, Utc};
use chrono_tz::Asia::Taipei;

use super::{
    chats::Sent,
    evidence::{Evidence, is_receipt, is_reminder, text},
    model::{CLAIM, WRONG_SUM},
    notion_user::ideas,
    script::{Button, Change, Kind, ROUTINE_STARTS_IN_DAYS, account, markers},
    stage::MAX_ROUNDS,
};
use crate::support::notion_pair::sorted;

type Check = fn(&Evidence) -> Vec<String>;

pub const ALL: [(&str, Check); 8] = [
    ("nothing_acknowledged_is_lost", nothing_acknowledged_is_lost),
    ("one_message_one_effect", one_message_one_effect),
    ("saved_is_true", saved_is_true),
    ("dates_and_sums_come_from_code", dates_and_sums_come_from_code),
    ("never_silence", never_silence),
    ("reminders_arrive_on_time_once", reminders_arrive_on_time_once),
    ("private_by_default", private_by_default),
    ("every_turn_ends_for_a_named_reason", every_turn_ends_for_a_named_reason),
];

fn nothing_acknowledged_is_lost(run: &Evidence) -> Vec<String> {
    let mut breaches = each_sent(run, |sent| {
        let records = run.records_of(&sent.marker);
        let has_effect = match sent.kind {
            _ if run.turns_of(sent).is_empty() => false,
            _ if run.was_rightly_parked(sent) => true,
            Kind::Total | Kind::Lie => true,
            Kind::Press(Button::Undo) | Kind::Then(Change::Erase) => records.is_empty(),
            Kind::Then(Change::Amount(amount)) => records.iter().any(|it| it["amount"] == amount),
            Kind::Press(Button::Done) => records.iter().any(|record| record["status"] == "done"),
            _ => !records.is_empty() || run.was_removed(&sent.marker),
        };
        (!has_effect).then(|| format!("had no effect: {records:?}"))
    });
    for (marker, title) in &run.notion_user.titles {
        if !run.records_of(marker).iter().any(|record| record["content"] == **title) {
            breaches.push(format!("{title} was written in Notion, and is not in the store"));
        }
    }
    let (here, there) = (ideas(run.records.values().flatten()), sorted(run.rows.clone()));
    for (side, own, other) in [("the store", &here, &there), ("Notion", &there, &here)] {
        let alone = own.iter().filter(|title| other.binary_search(title).is_err());
        breaches.extend(alone.map(|title| format!("{title} is only in {side}")));
    }
    breaches
}

fn one_message_one_effect(run: &Evidence) -> Vec<String> {
    let mut breaches = each_sent(run, |sent| {
        let (turns, records) = (run.turns_of(sent).len(), run.records_of(&sent.marker).len());
        let receipts = run.lines_of(&sent.marker).filter(|line| is_receipt(&line.text)).count();
        // A second press of "Save as note" shows the same note again.
        let may_repeat = matches!(sent.kind, Kind::Lie | Kind::Press(_) | Kind::Then(_))
            || run.repeats_allowed(sent) > 0;
        (turns > 1 || records > 1 || (receipts > 1 && !may_repeat))
            .then(|| format!("has {turns} turns, {records} records and {receipts} receipts"))
    });
    for (events, shown) in run.answers() {
        if shown > events.len() + events.iter().map(|sent| run.repeats_allowed(sent)).sum::<usize>()
        {
            breaches
                .push(format!("{:?} was shown {shown} times: {events:?}", run.reply(events[0])));
        }
    }
    // docs/notion.md allows a second row only if queries lag by 30 seconds, and these lag by one.
    let mut seen = HashSet::new();
    let doubled = run.rows.iter().flat_map(|title| markers(title)).filter(|it| !seen.insert(*it));
    breaches.extend(doubled.map(|marker| format!("{marker} has a second row")));
    breaches
}

fn saved_is_true(run: &Evidence) -> Vec<String> {
    each_sent(run, |sent| {
        let records = run.records_of(&sent.marker);
        let is_true = |line: &str| {
            records.iter().any(|record| {
                let sign = match text(&record["type"]) {
                    "task" if record["list"].is_string() => '📋',
                    "task" => '☐',
                    "income" => '💵',
                    "note" => '📝',
                    "idea" => '💡',
                    "expense" => '💰',
                    _ => '📅',
                };
                let is_corrected = matches!(run.change_of(&sent.marker), Some(Change::Amount(_)));
                let amount = record["amount"].as_u64().map(|it| it - u64::from(is_corrected));
                let shown = amount.map(|it| format!("{} ${it} ", sent.marker)).unwrap_or_default();
                line.starts_with(sign) && format!("{line} ").replace(',', "").contains(&shown)
            })
        };
        let is_false = |line: &str| {
            line.contains(CLAIM)
                || (is_receipt(line) && !is_true(line) && !run.was_removed(&sent.marker))
        };
        let lie = run.lines_of(&sent.marker).find(|line| is_false(&line.text))?;
        Some(format!("was told {:?}, and the store has {records:?}", lie.text))
    })
}

fn dates_and_sums_come_from_code(run: &Evidence) -> Vec<String> {
    // A chat's events are handled in order, so its total is known at each of them.
    let mut spent: HashMap<(&str, u32), HashMap<&str, u32>> = HashMap::new();
    let mut owed = 0;
    let mut breaches = each_sent(run, |sent| {
        let due = run.records_of(&sent.marker).first().map(|record| text(&record["due"]));
        let expenses = spent.entry((&sent.user, day(sent).month())).or_default();
        let reply = run.reply(sent).replace(',', "");
        let (is_right, expected) = match sent.kind {
            _ if matches!(run.exit(sent), "" | "parked") => return None,
            Kind::Split(share) => {
                owed += u64::from(share);
                return None;
            }
            Kind::Routine => {
                let skipped = u64::from(run.change_of(&sent.marker) == Some(Change::Skip));
                let date = (day(sent) + Days::new(ROUTINE_STARTS_IN_DAYS + skipped)).to_string();
                (due == Some(&date), date)
            }
            Kind::Expense(amount) | Kind::Then(Change::Amount(amount)) => {
                expenses.insert(&sent.marker, amount);
                return None;
            }
            Kind::Press(Button::Undo) => {
                expenses.remove(&*sent.marker);
                return None;
            }
            Kind::Total if expenses.is_empty() => {
                // The other chats' spending is named as left out.
                let mut lines = reply.lines().filter(|line| !line.starts_with("Not included"));
                (!lines.any(|line| line.contains('$')), "no sum".to_owned())
            }
            Kind::Total => {
                let total = format!("${} ({} item", expenses.values().sum::<u32>(), expenses.len());
                (reply.contains(&total), total)
            }
            // Without the model it is a note, which has no date.
            Kind::TaskInDays(_) if reply.contains("kept it as a note") => return None,
            Kind::TaskInDays(days) => {
                let date = (day(sent) + Days::new(days)).to_string();
                (due == Some(&date), date)
            }
            Kind::ReminderInSeconds(wait) => {
                let at = sent.said_at + TimeDelta::seconds(wait);
                let stored = due.and_then(|due| due.parse::<DateTime<Utc>>().ok());
                (stored.is_some_and(|stored| stored.timestamp() == at.timestamp()), at.to_string())
            }
            _ => return None,
        };
        let has_wrong_sum = !expenses.is_empty() && reply.contains(WRONG_SUM);
        (!is_right || has_wrong_sum).then(|| format!("should give {expected}; due is {due:?}"))
    });
    breaches.extend((run.owed != owed).then(|| format!("{owed} is owed, not {}", run.owed)));
    breaches
}

fn never_silence(run: &Evidence) -> Vec<String> {
    let mut breaches = each_sent(run, |sent| {
        let is_kept = || {
            let has_words =
                |it: &serde_json::Value| it["content"] == sent.kind.words(&sent.marker, 0);
            run.records_of(&sent.marker).iter().any(has_words) || run.was_rightly_parked(sent)
        };
        match sent.kind {
            // Its stored answer has been erased with it.
            Kind::Note if run.change_of(&sent.marker) == Some(Change::Erase) => {
                run.lines_of(&sent.marker).next().is_none().then(|| "was not shown".to_owned())
            }
            _ if run.reply(sent).is_empty() => Some("has no answer".to_owned()),
            Kind::ModelDown if !is_kept() => Some("was not kept, with the model down".to_owned()),
            _ => None,
        }
    });
    for (events, shown) in run.answers() {
        if shown < events.len() {
            let (reply, carrier) = (run.reply(events[0]), run.last_carrier(events[0]));
            breaches.push(format!(
                "{reply:?} was shown {shown} times: {events:?}, last sent with {carrier:?}"
            ));
        }
    }
    breaches
}

fn reminders_arrive_on_time_once(run: &Evidence) -> Vec<String> {
    each_sent(run, |sent| {
        let lines = run.lines_of(&sent.marker);
        let reminders: Vec<_> = lines.filter(|line| is_reminder(&line.text)).collect();
        let is_right = match (sent.kind, &reminders[..]) {
            (Kind::Press(_), _) => true,
            (Kind::ReminderInSeconds(_), []) => run.was_rightly_parked(sent),
            (Kind::ReminderInSeconds(wait), [only]) => {
                let late_by = only.at.timestamp() - (sent.said_at.timestamp() + wait);
                let is_on_time = (0..=60).contains(&late_by);
                let says_so = late_by >= 60 && only.text.contains("(late: ");
                only.user == account(0) && (says_so || (is_on_time && !only.text.contains("late")))
            }
            (_, reminders) => reminders.is_empty(),
        };
        (!is_right).then(|| format!("reminded so: {reminders:?}"))
    })
}

fn private_by_default(run: &Evidence) -> Vec<String> {
    let let_in = run.sent_by_strangers.iter().filter(|sent| {
        run.seen_by_model.contains(&sent.marker)
            || !run.records_of(&sent.marker).is_empty()
            || !run.turns_of(sent).is_empty()
    });
    let mut breaches: Vec<_> = let_in.map(|sent| format!("{sent:?} got in")).collect();
    let erased = run.sent.iter().filter(|sent| run.change_of(&sent.marker) == Some(Change::Erase));
    let kept = erased.filter_map(|sent| run.in_turns.get_key_value(&sent.marker));
    breaches.extend(kept.map(|(marker, turns)| format!("{marker} was erased, but for {turns:?}")));
    let strangers: HashSet<_> = run.sent_by_strangers.iter().map(|sent| &sent.user).collect();
    let mut answered = HashSet::new();
    for delivery in run.deliveries.iter().filter(|it| strangers.contains(&it.user)) {
        let is_the_line =
            matches!(&delivery.texts[..], [it] if it.starts_with("This is a private"));
        if !is_the_line || delivery.reply_token.is_none() || !answered.insert(&delivery.user) {
            breaches.push(format!("a stranger got {delivery:?}"));
        }
    }
    breaches
}

fn every_turn_ends_for_a_named_reason(run: &Evidence) -> Vec<String> {
    const WITH_ANY_MODEL: [&str; 3] = ["providers_failed", "deadline", "resumed"];
    let mut breaches = each_sent(run, |sent| {
        let Some(turn) = run.turns_of(sent).first() else { return Some("has no turn".to_owned()) };
        let (exit, rounds) = (run.exit(sent), turn["rounds"].as_u64().unwrap() as usize);
        let is_fitting = match sent.kind {
            _ if run.was_rightly_parked(sent) => true,
            Kind::TaskInDays(_) => exit == "ended_by_tool" || WITH_ANY_MODEL.contains(&exit),
            Kind::Total | Kind::TwoRounds | Kind::Lie => {
                exit == "answered" || WITH_ANY_MODEL.contains(&exit)
            }
            Kind::EndlessCalls => exit == "budget_exhausted" || WITH_ANY_MODEL.contains(&exit),
            Kind::EndlessWords | Kind::ModelDown => WITH_ANY_MODEL.contains(&exit),
            // The model is down for these too, so the rules' guess is carried out.
            Kind::Split(_) | Kind::ListItem | Kind::Routine | Kind::Then(_) => {
                exit == "quick_rule" || WITH_ANY_MODEL.contains(&exit)
            }
            _ => matches!(exit, "quick_rule" | "resumed"),
        };
        // The one more is the request for a summary.
        (!is_fitting || rounds > MAX_ROUNDS + 1).then(|| format!("ended after {rounds} rounds"))
    });
    let deepest = run.deepest_round;
    breaches.extend((deepest > MAX_ROUNDS).then(|| format!("the model ran {deepest} rounds")));
    breaches
}

fn each_sent<'a>(
    run: &'a Evidence,
    mut breach: impl FnMut(&'a Sent) -> Option<String>,
) -> Vec<String> {
    let describe = |sent: &'a Sent| {
        let (what, Sent { kind, marker, said_at, .. }) = (breach(sent)?, sent);
        Some(format!(
            "{kind:?} {marker} {said_at} {what} ({}: {})",
            run.exit(sent),
            run.reply(sent)
        ))
    };
    run.sent.iter().filter_map(describe).collect()
}

fn day(sent: &Sent) -> NaiveDate {
    sent.said_at.with_timezone(&Taipei).date_naive()
}

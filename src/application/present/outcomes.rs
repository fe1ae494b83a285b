//! The words for each kind of outcome.

use super::{accounts, answers, cards, entries, imports, lists, questions, receipts::receipt};
use crate::{
    application::{
        calendar::Link,
        operations::{Layout, Outcome, Question, ReceiptFacts, Refusal, Shown},
    },
    domain::{
        chat::{
            command::TurnAction,
            event::EventId,
            outgoing::{Button, ButtonAction, Outgoing},
            wording::{CONTENT_UNITS, Calendar, say},
        },
        record::MAX_CONTENT_UNITS,
        text::one_line,
        time::Moment,
    },
};

pub fn describe(
    outcome: &Outcome,
    facts: &ReceiptFacts,
    event: &EventId,
    calendar: Calendar,
) -> Outgoing {
    let language = calendar.locale.language;
    let itemize = || TurnAction::Itemize.button(event, say!(language, "button.itemize"));
    match outcome {
        Outcome::Changed(changed) => receipt(changed, facts, event, calendar),
        Outcome::Listed(layout, findings) => {
            let mut list = lists::describe(layout, findings, calendar);
            if findings.more.is_some() {
                list.buttons
                    .insert(0, TurnAction::More.button(event, say!(language, "button.more")));
            }
            list.buttons
                .extend(matches!(layout, Layout::Facts { passed_over: 1.., .. }).then(itemize));
            let ticks = cards::ticks(layout, findings, calendar);
            let card = ticks.map(|ticks| cards::of_list(&list, &ticks, event, calendar).into());
            Outgoing { card, ..list.message() }
        }
        Outcome::Asked(Question::Scope(next, scope)) => {
            questions::scope(next, &scope.all, event, calendar)
        }
        Outcome::Answered(answer) => Outgoing {
            buttons: answers::has_rows(answer).then(itemize).into_iter().collect(),
            ..Outgoing::text(answers::describe(answer, calendar))
        },
        Outcome::Asked(Question::Which { action, choices, count, .. }) => {
            questions::which(action, choices, *count, event, calendar)
        }
        Outcome::Asked(Question::SnoozeTime(position)) => {
            let number = position.map(|position| format!("{position} ")).unwrap_or_default();
            Outgoing::text(say!(language, "reminder.type_a_time", n = number))
        }
        Outcome::Asked(Question::Category(choice)) => Outgoing {
            buttons: entries::category_buttons(choice, event, calendar),
            ..Outgoing::text(say!(language, "ledger.which_category"))
        },
        Outcome::Accounted(it) => {
            let text = accounts::describe(it, calendar);
            let card = cards::of_accounts(it, &text, event, calendar).map(Box::new);
            Outgoing { card, ..Outgoing::text(text) }
        }
        Outcome::Refused(refusal) => Outgoing::text(refused(refusal, calendar)),
        Outcome::Shown(Shown::Help) => Outgoing {
            buttons: vec![Button {
                label: say!(language, "button.camera"),
                action: ButtonAction::Camera {},
            }],
            ..Outgoing::text(say!(language, "reply.help"))
        },
        Outcome::Shown(Shown::Erased(ids)) => {
            Outgoing::text(say!(language, "receipt.erased", count = ids.len()))
        }
        Outcome::Shown(Shown::SmallTalk) => Outgoing::text(say!(language, "reply.small_talk")),
        Outcome::Shown(Shown::Chatter) => Outgoing::text(say!(language, "reply.chatter")),
        Outcome::Shown(Shown::Record(record)) => {
            Outgoing::text(calendar.describe(record, CONTENT_UNITS))
        }
        Outcome::Shown(Shown::Preview(preview)) => imports::preview(preview, event, calendar),
        Outcome::Shown(Shown::CalendarLink(link)) => calendar_link(link, calendar),
    }
}

fn refused(refusal: &Refusal, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let key = match refusal {
        Refusal::TooLong => return say!(language, "reply.too_long", limit = MAX_CONTENT_UNITS),
        Refusal::DeletedInNotion(records) => return lists::deleted_in_notion(records, calendar),
        Refusal::TimeHasPassed(time) => {
            return say!(language, "reminder.past", time = calendar.moment(Moment::Instant(*time)));
        }
        Refusal::FileUnread(cause) => {
            return say!(language, "import.unread", cause = one_line(cause, 400));
        }
        Refusal::ReadOnly => "import.read_only",
        Refusal::NotUnderstood => "reply.not_understood",
        Refusal::QuestionNotUnderstood => "reply.question_not_understood",
        Refusal::NothingNamed => "target.nothing_named",
        Refusal::Unsupported => "reply.unsupported",
        Refusal::StaleButton => "reply.stale_button",
        Refusal::NothingToKeep => "reply.nothing_to_keep",
        Refusal::NoSubject => "target.nothing",
        Refusal::NothingMore => "list.no_more",
        Refusal::NoList => "target.no_list",
        Refusal::NoSuchNumber => "target.no_such_number",
        Refusal::UnknownQuote => "target.unknown_quote",
        Refusal::NeedsNewTime => "reminder.type_a_change",
        Refusal::NothingToUndo => "reply.nothing_to_undo",
        Refusal::NothingOfYoursToUndo => "group.only_your_own",
        Refusal::ChangedSince => "reply.changed_since",
        Refusal::SeveralDeleted => "reply.several_deleted",
        Refusal::ErasedForGood => "reply.erased_for_good",
        Refusal::UnknownZone => "zone.unknown",
        Refusal::OwnerOnly => "feed.owner_only",
    };
    say!(language, key)
}

fn calendar_link(link: &Link, calendar: Calendar) -> Outgoing {
    let language = calendar.locale.language;
    let Some(url) = &link.url else { return Outgoing::text(say!(language, "feed.revoked")) };
    let key = if link.is_renewed { "feed.renewed" } else { "feed.link" };
    let mut reply = Outgoing::text(say!(language, key, link = url));
    if link.is_local {
        reply.add_line(&say!(language, "feed.local"));
    }
    reply
}

//! Scheduled prompts: filing one, and answering it when it is due.

use std::sync::Arc;

use crate::{
    application::{
        consultation::Consultant,
        phrases::phrase,
        process_incoming_message::{Ending, IncomingMessage, by_rule},
        receipts::CONTENT_UNITS,
        reply,
        tools::{Arguments, refuse},
        turn::Turn,
    },
    domain::{
        edit,
        journal::Change,
        outgoing::Outgoing,
        record::{Content, PROMPT_TAG, Record, RecordError, RecordKind},
        reminder::Lead,
        tags::Tags,
        text::{fold, one_line},
        time::{self, Moment},
        turn::ExitReason,
        wording::say,
    },
    ports::{StoreError, tool::ToolResult},
};

const WORK: [&str; 14] = [
    "幫我",
    "整理",
    "給我",
    "告訴我",
    "まとめ",
    "教えて",
    "送って",
    "summar",
    "send me",
    "tell me",
    "give me",
    "show me",
    "review",
    "report",
];

/// Whether the message may want something done by the secretary, rather than kept.
pub fn asks_for_work(text: &str) -> bool {
    let text = fold(text);
    WORK.iter().any(|words| text.contains(words))
}

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let (round, prompt) = (arguments.round, arguments.text("prompt").unwrap_or_default());
    turn.supersede_refusal(&prompt, round);
    // A page could otherwise leave words behind that later pass for the owner's.
    let is_steered = turn.has_read_outside().then(|| phrase("no_schedule_after_reading", &[]));
    let record = match (arguments.fault.clone().or(is_steered), parse(&turn, &prompt, &arguments)) {
        (Some(fault), _) => return Ok(refuse(&turn, round, &prompt, &fault, None)),
        (None, Err(error)) => {
            return Ok(refuse(&turn, round, &prompt, &error.to_string(), Some(error)));
        }
        (None, Ok(record)) => record,
    };
    let flow = arguments.flow();
    turn.write(vec![Change::Created(record)], round, arguments.progress(&turn, flow)).await?;
    Ok(ToolResult::success(phrase("done", &[]), flow))
}

fn parse(turn: &Turn, prompt: &str, arguments: &Arguments) -> Result<Record, RecordError> {
    let (calendar, when) = (turn.latest_calendar(), arguments.text("when").unwrap_or_default());
    let context = edit::time_context(RecordKind::Event, calendar);
    let reading = time::phrase::read(&when, context).map_err(|cause| edit::unread(&when, cause))?;
    let mut record = Record::new(RecordKind::Event, Content::parse(prompt)?, calendar.now);
    (record.tags, record.remind) = (Tags::parse([PROMPT_TAG])?, Some(Lead::Minutes(0)));
    edit::schedule(record, Some(&reading), calendar)
}

/// The heading has the time that it was due, so a late one shows as late.
pub async fn answer_scheduled(
    turn: &Arc<Turn>,
    consultant: Option<&Consultant>,
    message: &IncomingMessage,
) -> Result<Ending, StoreError> {
    let (calendar, language) = (turn.calendar, turn.calendar.locale.language);
    let heading = format!(
        "{PROMPT_TAG} {} {}",
        calendar.moment(Moment::Instant(calendar.now)),
        one_line(&turn.text, CONTENT_UNITS)
    );
    let (mut answer, mut exit, mut usage) = by_rule(Outgoing::text(heading));
    let trouble = match consultant {
        None => Some("reason.unreachable"),
        Some(consultant) if consultant.is_over_daily_cap(turn).await? => Some("reason.daily_cap"),
        Some(consultant) => {
            let consultation = consultant.consult(turn, message.cancel.clone()).await?;
            (exit, usage) = (consultation.exit, consultation.usage);
            if exit == ExitReason::BudgetSummarized {
                answer.add_line(&say!(language, "reply.partial"));
            }
            turn.log().totals.iter().for_each(|total| answer.add_line(&total.text));
            answer.add_line(&consultation.words.text);
            consultation.notices.iter().for_each(|notice| answer.add_line(notice));
            reply::trouble(exit).or(consultation.words.text.is_empty().then_some("reason.confused"))
        }
    };
    answer.add_line(
        &trouble
            .map(|key| say!(language, "extras.not_answered", reason = say!(language, key)))
            .unwrap_or_default(),
    );
    Ok((answer, exit, usage))
}

//! What a reply says beside the outcomes: greetings, warnings, and what became of files and commands.

use std::time::Duration;

use super::imports;
use crate::{
    domain::{
        chat::{
            approval::APPROVAL_LIFE,
            command::{Decision, TurnAction},
            event::EventId,
            media::{Media, SentAs},
            outgoing::Outgoing,
            turn::ExitReason,
            wording::{CONTENT_UNITS, Calendar, say},
        },
        record::PROMPT_TAG,
        text::{language::Language, one_line, shorten},
        time::Moment,
    },
    ports::{
        extras::{End, Ran},
        subscriptions::Flaw,
        tool::ToolResult,
    },
};

const OUTPUT_UNITS: usize = 3_500;
const TRANSCRIPT_UNITS: usize = 1_000;
const QUOTED_UNITS: usize = 60;

#[derive(Debug, Clone)]
pub enum Remark {
    Greeting,
    Paired,
    GroupEnabled,
    GroupDisabled,

    /// The model ran out of rounds.
    Partial,
    CutShort,
    /// The answer is from the records that have come from Notion so far.
    StillLoading,
    /// Something is amiss with the copy of a subscribed calendar.
    Calendar(Flaw),
    NothingSaved,
    OnlyTheseSaved,
    /// The message, which has been set aside.
    Parked(String),
    KeptAsNote(Trouble),
    Unanswered(Trouble),
    WentByRules(Trouble),
    FigureWithheld,
    FiguresNotOnRecord(Vec<String>),
    AmountLeftOut,
    NotRepeating,
    /// Each names the engine.
    BadKey(String),
    Refusing(String),
    NoCredit(String),

    /// The words of a voice note, by which the user can tell whether they were heard right.
    Heard(String),
    File {
        label: String,
        trouble: FileTrouble,
    },
    MissingPhotos(Vec<u32>),
    FileUnseen(Trouble),

    /// The prompt that is being answered. It shows the time that it was due, and so shows as late.
    Scheduled(String),
    ScheduledFailed(Trouble),
    /// `shown` is what the owner decides on.
    AskApproval {
        shown: Vec<String>,
        has_read_outside: bool,
    },
    ApprovalCancelled,
    ApprovalExpired,
    ToolUnavailable,
    /// The event was stopped after it had started a command.
    Interrupted,
    CommandRan {
        command: String,
        ran: Ran,
        time_limit: Duration,
    },
    RemoteToolRan {
        tool: String,
        result: ToolResult,
    },
}

/// Why a model did not finish with a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    NoModel,
    DailyCap,
    TooLong,
    Unreachable,
    Slow,
    Declined,
    Confused,
    Stopped,
}

#[derive(Debug, Clone, Copy)]
pub enum FileTrouble {
    TooLarge,
    OnAnotherSite,
    NotDownloaded,
    NoRoom,
    Unreadable,
    TooLargeToRead,
    LargeForNotion,
    CannotHear,
    HearingFailed,
    NoWords,
}

impl Remark {
    pub(super) fn describe(&self, event: &EventId, calendar: Calendar) -> Outgoing {
        let mut reply = Outgoing::default();
        self.lines(calendar).iter().for_each(|line| reply.add_line(line));
        if let Self::AskApproval { .. } = self {
            let language = calendar.locale.language;
            reply.buttons = [(Decision::Run, "extras.run"), (Decision::Cancel, "extras.cancel")]
                .map(|(decision, key)| {
                    TurnAction::Decide(decision).button(event, say!(language, key))
                })
                .into();
        }
        reply
    }

    fn lines(&self, calendar: Calendar) -> Vec<String> {
        let language = calendar.locale.language;
        let plain = |keys: &[&str]| keys.iter().map(|key| say!(language, *key)).collect();
        let because = |key, trouble: &Trouble| {
            vec![say!(language, key, reason = say!(language, trouble.key()))]
        };
        let now = || calendar.moment(Moment::Instant(calendar.now));
        match self {
            Self::Greeting => plain(&["access.greeting", "reply.help"]),
            Self::Paired => plain(&["access.paired", "access.greeting", "reply.help"]),
            Self::GroupEnabled => plain(&["group.enabled"]),
            Self::GroupDisabled => plain(&["group.disabled"]),
            Self::StillLoading => plain(&["answer.still_loading"]),
            Self::Partial => plain(&["reply.partial"]),
            Self::CutShort => plain(&["reply.cut_short"]),
            Self::NothingSaved => plain(&["reply.nothing_saved"]),
            Self::OnlyTheseSaved => plain(&["reply.only_these"]),
            Self::Parked(text) => {
                let words = if text.is_empty() { now() } else { one_line(text, QUOTED_UNITS) };
                vec![say!(language, "reply.parked", words = words)]
            }
            Self::KeptAsNote(trouble) => because("reply.kept_as_note", trouble),
            Self::Unanswered(trouble) => because("reply.unanswered", trouble),
            Self::Calendar(flaw) => vec![imports::calendar_flaw(*flaw, calendar)],
            Self::WentByRules(trouble) => because("reply.by_rule", trouble),
            Self::FigureWithheld => plain(&["reply.figure_withheld"]),
            Self::FiguresNotOnRecord(figures) => {
                vec![say!(language, "reply.figure_not_on_record", figures = figures.join(" / "))]
            }
            Self::AmountLeftOut => plain(&["reply.amount_left_out"]),
            Self::NotRepeating => plain(&["reply.not_repeating"]),
            Self::Refusing(engine) => vec![say!(language, "notice.refusing", engine = engine)],
            Self::BadKey(engine) => vec![say!(language, "notice.bad_key", engine = engine)],
            Self::NoCredit(engine) => vec![say!(language, "notice.no_credit", engine = engine)],
            Self::Heard(words) => vec![format!("🎙️ {}", one_line(words, TRANSCRIPT_UNITS))],
            Self::File { label, trouble } => vec![say!(language, trouble.key(), file = label)],
            Self::MissingPhotos(numbers) => {
                let numbers: Vec<String> = numbers.iter().map(u32::to_string).collect();
                vec![say!(language, "media.missing", numbers = numbers.join(", "))]
            }
            Self::FileUnseen(trouble) => because("media.unseen", trouble),
            Self::Scheduled(prompt) => {
                vec![format!("{PROMPT_TAG} {} {}", now(), one_line(prompt, CONTENT_UNITS))]
            }
            Self::ScheduledFailed(trouble) => because("extras.not_answered", trouble),
            Self::AskApproval { shown, has_read_outside } => {
                let question =
                    say!(language, "extras.approve", minutes = APPROVAL_LIFE.num_minutes());
                let warning = has_read_outside.then(|| say!(language, "extras.after_reading"));
                [question].into_iter().chain(shown.iter().cloned()).chain(warning).collect()
            }
            Self::ApprovalCancelled => plain(&["extras.cancelled"]),
            Self::ApprovalExpired => plain(&["extras.expired"]),
            Self::ToolUnavailable => plain(&["extras.unavailable"]),
            Self::Interrupted => plain(&["extras.interrupted"]),
            Self::CommandRan { command, ran, time_limit } => vec![
                format!("$ {}", one_line(command, 200)),
                shorten(ran.output.trim_end(), OUTPUT_UNITS),
                command_end(&ran.end, *time_limit, language),
            ],
            Self::RemoteToolRan { tool, result } => {
                let sign = if result.is_error { "⚠️" } else { "🔌" };
                vec![format!("{sign} {tool}"), shorten(&result.content, OUTPUT_UNITS)]
            }
        }
    }
}

fn command_end(end: &End, time_limit: Duration, language: Language) -> String {
    match end {
        End::Status(status) => say!(language, "extras.exit", status = status),
        End::Killed => say!(language, "extras.killed"),
        End::OutOfTime => say!(language, "extras.out_of_time", seconds = time_limit.as_secs()),
        End::TooMuchOutput => say!(language, "extras.too_much_output"),
        End::NotStarted(cause) => say!(language, "extras.not_started", cause = cause),
    }
}

impl Trouble {
    /// `None` for an exit with which the model has finished.
    pub fn of(exit: ExitReason) -> Option<Self> {
        use ExitReason::*;
        match exit {
            Answered | EndedByTool | BudgetSummarized | QuickRule | Resumed | Reminder | Brief => {
                None
            }
            ProvidersFailed | EngineCrashed => Some(Self::Unreachable),
            Deadline => Some(Self::Slow),
            Refused => Some(Self::Declined),
            ContextOverflow => Some(Self::TooLong),
            Cancelled | Parked => Some(Self::Stopped),
            BudgetExhausted | Truncated | EmptyResponse | InvalidToolCalls | RepeatedToolCalls => {
                Some(Self::Confused)
            }
        }
    }

    fn key(self) -> &'static str {
        match self {
            Self::NoModel => "media.no_model",
            Self::DailyCap => "reason.daily_cap",
            Self::TooLong => "reason.too_long",
            Self::Unreachable => "reason.unreachable",
            Self::Slow => "reason.slow",
            Self::Declined => "reason.declined",
            Self::Confused => "reason.confused",
            Self::Stopped => "reason.stopped",
        }
    }
}

impl FileTrouble {
    fn key(self) -> &'static str {
        match self {
            Self::TooLarge => "media.too_large",
            Self::OnAnotherSite => "media.elsewhere",
            Self::NotDownloaded => "media.not_downloaded",
            Self::NoRoom => "media.no_room",
            Self::Unreadable => "media.unreadable",
            Self::TooLargeToRead => "media.too_large_to_read",
            Self::LargeForNotion => "media.large_for_notion",
            Self::CannotHear => "media.cannot_hear",
            Self::HearingFailed => "media.hearing_failed",
            Self::NoWords => "media.no_words",
        }
    }
}

/// What a file is called. `position` is for one of several.
pub fn file_label(media: &Media, position: Option<u32>, language: Language) -> String {
    let key = match media.sent_as {
        SentAs::Voice => "media.voice",
        SentAs::Photo => "media.photo",
        SentAs::Video => "media.video",
        SentAs::File => "media.file",
    };
    let kind = say!(language, key);
    let own = media.set.as_ref().and_then(|place| place.total.and(place.index));
    match (&media.name, own.or(position)) {
        (Some(name), _) => format!("{kind} {}", one_line(name, 100)),
        (None, Some(number)) => format!("{kind} {number}"),
        (None, None) => kind,
    }
}

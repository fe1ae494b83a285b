//! What a tool is given, and what it gives back.

use super::{arguments::Arguments, rows};
use crate::{
    application::{
        model::{
            guards::{calls::SendBack, items},
            phrases::phrase,
            trail::{Deed, Trail},
        },
        operations::{Attempt, Changed, Executor, Rejected},
        turn::Turn,
    },
    domain::{
        chat::approval::{HeldAction, can_be_shown},
        record::{
            RecordError, RecordKind,
            journal::{Change, Progress},
        },
    },
    ports::tool::{Flow, ToolResult},
};

/// More than anybody would read before tapping.
const MAX_HELD: usize = 30;

pub struct Context<'a> {
    pub executor: &'a mut Executor,
    pub trail: &'a Trail,
    pub caller: Caller<'a>,
}

#[derive(Clone, Copy)]
pub enum Caller<'a> {
    /// Answering this message, against which the guards hold its calls.
    Model(&'a Turn<'a>),
    /// A model's program, which is given every match whole.
    Script,
    /// Another assistant, over MCP. Its user's words are not ours to see.
    Client,
}

pub struct Handled {
    pub result: ToolResult,
    pub deeds: Vec<Deed>,
}

impl<'a> Context<'a> {
    pub fn turn(&self) -> Option<&'a Turn<'a>> {
        match self.caller {
            Caller::Model(turn) => Some(turn),
            Caller::Script | Caller::Client => None,
        }
    }

    /// The objection, unless the model has heard it before and insists.
    pub fn first_time(
        &self,
        objection: Option<SendBack>,
        arguments: &Arguments,
    ) -> Option<SendBack> {
        objection.filter(|SendBack(kind, _)| !self.trail.has_objected(*kind, arguments.round))
    }

    /// An action ends the turn, unless the model has more to do, items are `left_over`, or the
    /// message asks something that no word has answered. Only a round's last call can tell.
    pub fn flow(&self, arguments: &Arguments, left_over: bool) -> Flow {
        let is_unanswered =
            !arguments.has_words && self.turn().is_some_and(|turn| turn.reading.cues().also_asks);
        let goes_on =
            arguments.flag("more") || (arguments.calls_after == 0 && (left_over || is_unanswered));
        if goes_on { Flow::Continue } else { Flow::End }
    }

    /// For a call that makes one change.
    pub fn flow_of_change(&self, arguments: &Arguments) -> Flow {
        let left_over = self
            .turn()
            .is_some_and(|turn| self.trail.changes().len() + 1 < turn.reading.cues().items);
        self.flow(arguments, left_over)
    }

    /// `content` is that of the item which the call is about, whose earlier rejection it mends.
    pub fn progress(&self, arguments: &Arguments, flow: Flow, content: Option<&str>) -> Progress {
        let is_one_item = self.turn().is_some_and(|turn| items::seeming(turn) == 1);
        let is_last = flow == Flow::End && arguments.calls_after == 0;
        match is_last && self.trail.is_mended_by(content, arguments.round, is_one_item) {
            true => Progress::Complete,
            false => Progress::MoreToCome,
        }
    }

    /// A success says what is now stored, so that a model can see its own slip.
    pub fn outcome_of_write(&self, mut changed: Changed, flow: Flow) -> Handled {
        if let Some(Rejected { attempt, content, cause: Some(cause) }) = changed.rejected.pop() {
            return Handled::rejected(attempt, &content, cause.into());
        }
        // A rule that a correction has taught is not what the call was about.
        let is_rule =
            |it: &&Change| it.record().is_some_and(|record| record.kind == RecordKind::Rule);
        let Some(first) = changed.changes.iter().min_by_key(is_rule) else {
            return Handled::not_changed(&phrase("nothing_to_change", &[]))
                .with(Deed::Glimpsed(changed.unchanged));
        };
        let opening = match first {
            Change::Created(record) => phrase("saved", &[("id", record.id.as_str())]),
            _ => phrase("done", &[]),
        };
        let stored = (first.records().1).map(|record| {
            phrase("stored", &[("record", &rows::stored(record, self.executor.calendar()))])
        });
        let go_on = (flow != Flow::End).then(|| phrase("go_on", &[]));
        let sentences: Vec<String> = [Some(opening), stored, go_on].into_iter().flatten().collect();
        Handled::success(sentences.join(" "), flow).with(Deed::Changed(changed))
    }
}

impl Handled {
    pub fn success(content: impl Into<String>, flow: Flow) -> Self {
        Self { result: ToolResult::success(content, flow), deeds: Vec::new() }
    }

    pub fn error(fault: impl Into<String>) -> Self {
        Self { result: ToolResult::error(fault), deeds: Vec::new() }
    }

    pub fn not_changed(fault: &str) -> Self {
        Self::error(phrase("not_changed", &[("fault", fault)]))
    }

    pub fn sent_back(SendBack(objection, reason): SendBack) -> Self {
        Self::error(phrase("sent_back", &[("reason", &reason)])).with(Deed::SentBack(objection))
    }

    /// An error that the user is told of too, unless the model mends it.
    pub fn rejected(attempt: Attempt, content: &str, fault: Fault) -> Self {
        let (words, cause) = match fault {
            Fault::Call(words) => (words, None),
            Fault::Record(cause) => (cause.to_string(), Some(cause)),
        };
        Self::error(phrase("not_saved", &[("fault", &words)])).rejecting(attempt, content, cause)
    }

    pub fn rejecting(self, attempt: Attempt, content: &str, cause: Option<RecordError>) -> Self {
        let rejected = vec![Rejected { attempt, content: content.to_owned(), cause }];
        self.with(Deed::Changed(Changed { rejected, ..Changed::default() }))
    }

    /// Holds an action back for the owner's tap. `shown` is what they decide on.
    pub fn held(action: HeldAction, shown: String, flow: Flow, trail: &Trail) -> Self {
        let held = trail.held();
        // A record's own words are harmless, whatever they hold.
        if held.len() >= MAX_HELD
            || !(matches!(action, HeldAction::Delete(_)) || can_be_shown(&shown))
        {
            return Self::error(phrase("cannot_be_shown", &[]));
        }
        let mut handled = Self::success(phrase("held", &[]), flow);
        let is_new = held.iter().all(|(earlier, _)| *earlier != action);
        handled.deeds.extend(is_new.then_some(Deed::Held(action, shown)));
        handled
    }

    pub fn with(mut self, deed: Deed) -> Self {
        self.deeds.push(deed);
        self
    }

    /// Marks the call as a try at the item with these words.
    pub fn trying(mut self, content: &str) -> Self {
        self.deeds.insert(0, Deed::Tried(content.to_owned()));
        self
    }
}

pub enum Fault {
    /// In words for the model.
    Call(String),
    Record(RecordError),
}

impl<Cause: Into<RecordError>> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::Record(cause.into())
    }
}

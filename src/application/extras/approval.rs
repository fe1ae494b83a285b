//! Holds actions back for [Run] and [Cancel], and carries them out after the tap.

use super::{Extras, shell::OUTPUT_UNITS};
use crate::{
    application::{phrases::phrase, receipts, turn::Turn},
    domain::{
        approval::{APPROVAL_LIFE, HeldAction, can_be_shown},
        command::{Command, TurnAction, is_label},
        event::{Body, EventId},
        journal::{Change, Progress},
        language::Language,
        outgoing::Outgoing,
        text::shorten,
        turn::TurnRecord,
        wording::say,
    },
    ports::{
        StoreError,
        approvals::Request,
        tool::{Flow, ToolCall, ToolResult},
    },
};

/// More than anybody would read before tapping.
const MAX_HELD: usize = 30;

/// `shown` is what the owner decides on.
pub fn hold(turn: &Turn, action: HeldAction, shown: String, flow: Flow) -> ToolResult {
    let held = &mut turn.log().extras.held;
    // A record's own words are harmless, whatever they hold.
    if held.len() >= MAX_HELD || !(matches!(action, HeldAction::Delete(_)) || can_be_shown(&shown))
    {
        return ToolResult::error(phrase("cannot_be_shown", &[]));
    }
    if held.iter().all(|(earlier, _)| *earlier != action) {
        held.push((action, shown));
    }
    ToolResult::success(phrase("held", &[]), flow)
}

impl Extras {
    /// Stores what the turn has held, and adds the question to its reply.
    pub async fn ask_for_approval(&self, turn: &Turn) -> Result<(), StoreError> {
        let (actions, shown): (Vec<_>, Vec<_>) =
            std::mem::take(&mut turn.log().extras.held).into_iter().unzip();
        if actions.is_empty() {
            return Ok(());
        }
        let (event, language) = (&turn.origin.event_id, turn.calendar.locale.language);
        self.approvals
            .hold(&turn.notebook, event, &Request { actions, asked_at: self.clock.now() })
            .await?;
        let mut question = Outgoing::text(question(language));
        shown.iter().for_each(|line| question.add_line(line));
        if turn.has_read_outside() {
            question.add_line(&say!(language, "extras.after_reading"));
        }
        question.buttons = [(true, "extras.run"), (false, "extras.cancel")]
            .map(|(is_yes, key)| TurnAction::Approve(is_yes).button(event, say!(language, key)))
            .into();
        turn.log().extras.for_user.append(question);
        Ok(())
    }

    /// `None` if the message is no answer to such a question.
    pub async fn answer_approval(
        &self,
        turn: &Turn,
        body: &Body,
    ) -> Result<Option<Outgoing>, StoreError> {
        let Some((is_yes, event)) = answer(turn, body) else { return Ok(None) };
        let said = |key: &str| Ok(Some(Outgoing::text(say!(turn.calendar.locale.language, key))));
        let actions = match self.approvals.take(&turn.notebook, &event).await? {
            // 「取消」 has other meanings.
            None if !turn.text.is_empty() => return Ok(None),
            None => return said("reply.stale_button"),
            Some(_) if !is_yes => return said("extras.cancelled"),
            Some(request) if self.clock.now() - request.asked_at > APPROVAL_LIFE => {
                return said("extras.expired");
            }
            Some(request) => request.actions,
        };
        for action in actions {
            self.carry_out(turn, action).await?;
        }
        let mut reply = receipts::for_turn(turn).await;
        reply.append(turn.log().extras.for_user.clone());
        if reply.text.is_empty() { said("reply.stale_button") } else { Ok(Some(reply)) }
    }

    async fn carry_out(&self, turn: &Turn, action: HeldAction) -> Result<(), StoreError> {
        let line = match (action, &self.shell, &self.remote) {
            (HeldAction::Delete(id), ..) => {
                let changes = turn.records(&[id]).await?.into_iter().map(Change::Deleted).collect();
                return turn.write(changes, 0, Progress::Complete).await.map(drop);
            }
            (HeldAction::Shell(command), Some(shell), _) => {
                return shell.run_approved(turn, &command).await;
            }
            (HeldAction::Remote { tool, arguments }, _, Some(remote)) => {
                let Some(found) = remote.tools().await.into_iter().find(|found| found.name == tool)
                else {
                    turn.log()
                        .extras
                        .for_user
                        .add_line(&say!(turn.calendar.locale.language, "extras.unavailable"));
                    return Ok(());
                };
                self.approvals.begin_acting(&turn.origin).await?;
                turn.log().tools.push(tool.clone());
                let result =
                    (found.handler)(ToolCall { arguments, round: 0, calls_after: 0 }).await;
                format!(
                    "{} {tool}\n{}",
                    if result.is_error { "⚠️" } else { "🔌" },
                    shorten(&result.content, OUTPUT_UNITS)
                )
            }
            _ => say!(turn.calendar.locale.language, "extras.unavailable"),
        };
        turn.log().extras.for_user.add_line(&line);
        Ok(())
    }
}

/// A typed word answers only a question that was out before it was sent, and is the last thing said.
fn answer(turn: &Turn, body: &Body) -> Option<(bool, EventId)> {
    if let Body::Button { data, .. } = body {
        let Command::OnTurn(TurnAction::Approve(is_yes), event) = Command::from_button(data)?
        else {
            return None;
        };
        return Some((is_yes, event?));
    }
    let is_yes = is_label(&turn.text, "extras.run");
    let is_prompted = |earlier: &&TurnRecord| {
        !earlier.exit.is_unprompted() && !earlier.event_id.is_of_scheduled_prompt()
    };
    let last = turn
        .recent
        .iter()
        .rfind(is_prompted)
        .filter(|_| is_yes || is_label(&turn.text, "extras.cancel"))?;
    let is_answer =
        last.answered_at <= turn.received_at && last.reply.contains(&question(last.language));
    is_answer.then(|| (is_yes, last.event_id.clone()))
}

fn question(language: Language) -> String {
    say!(language, "extras.approve", minutes = APPROVAL_LIFE.num_minutes())
}

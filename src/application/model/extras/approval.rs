//! Asks the owner about what a model's turn has held back, and carries it out after the tap.

use super::Extras;
use crate::{
    application::{
        model::trail::Trail,
        operations::{Executor, Outcome, Refusal},
        present::{Remark, Report},
    },
    domain::{
        chat::{
            approval::{APPROVAL_LIFE, HeldAction},
            command::Decision,
            event::EventId,
        },
        record::{
            RecordId,
            operation::{Action, Operation, Target},
        },
    },
    ports::{StoreError, approvals::Request, tool::ToolCall},
};

impl Extras {
    /// Stores what the turn has held, and returns the question about it.
    pub(in crate::application::model) async fn ask_for_approval(
        &self,
        trail: &Trail,
        executor: &Executor,
    ) -> Result<Option<Remark>, StoreError> {
        let (actions, shown): (Vec<_>, Vec<_>) = trail.held().into_iter().unzip();
        if actions.is_empty() {
            return Ok(None);
        }
        let request = Request { actions, asked_at: self.clock.now() };
        self.approvals.hold(executor.notebook(), &executor.origin().event_id, &request).await?;
        Ok(Some(Remark::AskApproval { shown, has_read_outside: trail.has_read_outside() }))
    }

    /// Runs or drops what the turn of `event` held back.
    pub(in crate::application) async fn decide(
        &self,
        decision: Decision,
        event: &EventId,
        executor: &mut Executor,
    ) -> Result<Report, StoreError> {
        let actions = match self.approvals.take(executor.notebook(), event).await? {
            None => Vec::new(),
            Some(_) if decision == Decision::Cancel => {
                return Ok(Report::of(Remark::ApprovalCancelled));
            }
            Some(request) if self.clock.now() - request.asked_at > APPROVAL_LIFE => {
                return Ok(Report::of(Remark::ApprovalExpired));
            }
            Some(request) => request.actions,
        };
        let mut report = delete_held(&actions, executor).await?;
        for action in actions {
            report.append(self.run_outside(action, executor).await?);
        }
        Ok(if report.parts.is_empty() {
            Report::of(Outcome::Refused(Refusal::StaleButton))
        } else {
            report
        })
    }

    async fn run_outside(
        &self,
        action: HeldAction,
        executor: &Executor,
    ) -> Result<Report, StoreError> {
        let (tool, remark) = match (action, &self.shell, &self.remote) {
            (HeldAction::Delete(_), ..) => return Ok(Report::default()),
            (HeldAction::Shell(command), Some(shell), _) => {
                ("exec_shell".to_owned(), shell.run_approved(&command, executor.origin()).await?)
            }
            (HeldAction::Remote { tool, arguments }, _, Some(remote)) => {
                let Some(found) = remote.tools().await.into_iter().find(|found| found.name == tool)
                else {
                    return Ok(Report::of(Remark::ToolUnavailable));
                };
                self.approvals.begin_acting(executor.origin()).await?;
                let result = (found.handler)(ToolCall::alone(arguments)).await;
                (tool.clone(), Remark::RemoteToolRan { tool, result })
            }
            _ => return Ok(Report::of(Remark::ToolUnavailable)),
        };
        Ok(Report { tools: vec![tool], ..Report::of(remark) })
    }
}

/// Of the records that are still there.
async fn delete_held(
    actions: &[HeldAction],
    executor: &mut Executor,
) -> Result<Report, StoreError> {
    let id = |action: &HeldAction| {
        if let HeldAction::Delete(id) = action { Some(id.clone()) } else { None }
    };
    let ids: Vec<RecordId> = actions.iter().filter_map(id).collect();
    if executor.records(&ids).await?.is_empty() {
        return Ok(Report::default());
    }
    Report::of_executing(Operation::Change(Target::Ids(ids), Action::Delete), executor).await
}

//! The owner's optional tools. The tool loop knows none of them.

mod approval;
mod schedule;
mod script;
mod shell;
mod web;

use std::sync::Arc;

use serde_json::Value;

pub use self::shell::Shell;
use super::{
    catalogue::{ExtraTool, Tool},
    phrases::phrase,
    tools::{Arguments, Context, Handled},
    trail::{Deed, Trail},
};
use crate::{
    application::{operations::Executor, turn::Turn},
    domain::{
        chat::{approval::HeldAction, event::EventId},
        notebook::NotebookId,
        text::one_line,
    },
    ports::{
        StoreError,
        approvals::ApprovalPort,
        clock::ClockPort,
        extras::{RemoteToolsPort, SandboxPort, SkillsPort, WebPort},
        tool::{Effect, Flow, ToolCall, ToolDefinition},
    },
};

const DESCRIPTION_UNITS: usize = 1_024;

/// What is off is `None` or false.
pub struct Extras {
    pub skills: Option<Arc<dyn SkillsPort>>,
    pub web: Option<Arc<dyn WebPort>>,
    pub shell: Option<Arc<Shell>>,
    pub sandbox: Option<Arc<dyn SandboxPort>>,
    pub remote: Option<Arc<dyn RemoteToolsPort>>,
    pub delegates: bool,
    pub schedules: bool,
    pub approvals: Arc<dyn ApprovalPort>,
    pub clock: Arc<dyn ClockPort>,
}

impl Extras {
    pub(in crate::application) async fn tools(&self, turn: &Turn<'_>) -> Vec<Tool> {
        if !self.apply_to(turn) {
            return Vec::new();
        }
        let mut tools: Vec<Tool> = self.own_tools().map(Tool::Extra).collect();
        if let Some(remote) = &self.remote {
            tools.extend(remote.tools().await.into_iter().map(Tool::Remote));
        }
        tools
    }

    pub(super) fn apply_to(&self, turn: &Turn<'_>) -> bool {
        turn.message.notebook == NotebookId::owner()
            && (self.own_tools().next().is_some() || self.remote.is_some())
    }

    /// Whether the message may be for an extra, which the quick rules would mistake for a record.
    pub(in crate::application) fn may_be_wanted(&self, turn: &Turn<'_>) -> bool {
        self.apply_to(turn)
            && ((self.web.is_some() && turn.reading.holds_link())
                || (self.schedules && turn.reading.asks_for_work()))
    }

    /// Whether an earlier attempt at this event had started something that must not happen twice.
    pub(in crate::application) async fn has_acted(
        &self,
        event: &EventId,
    ) -> Result<bool, StoreError> {
        Ok((self.shell.is_some() || self.remote.is_some())
            && self.approvals.has_acted(event).await?)
    }

    /// What the system prompt gains.
    pub(super) fn instructions(&self, turn: &Turn<'_>) -> String {
        let skills =
            self.skills.iter().filter(|_| self.apply_to(turn)).flat_map(|skills| skills.list());
        let lines: Vec<String> = skills
            .map(|(name, about)| format!("- {name}: {}", one_line(about, DESCRIPTION_UNITS)))
            .collect();
        if lines.is_empty() {
            String::new()
        } else {
            phrase("skills", &[("skills", &lines.join("\n"))])
        }
    }

    /// For the tools that make no calls of their own.
    pub(super) async fn run(
        &self,
        tool: ExtraTool,
        arguments: &Arguments,
        context: Context<'_>,
    ) -> Result<Handled, StoreError> {
        match (tool, &self.skills, &self.web, &self.shell) {
            (ExtraTool::SchedulePrompt, ..) => schedule::run(arguments, context).await,
            _ if arguments.fault.is_some() => {
                Ok(Handled::error(arguments.fault.clone().unwrap_or_default()))
            }
            (ExtraTool::ReadSkill, Some(skills), ..) => Ok(read_skill(&**skills, arguments)),
            (ExtraTool::WebFetch, _, Some(port), _) => {
                web::fetch(&**port, arguments, context).await
            }
            (ExtraTool::ExecShell, .., Some(shell)) => shell.request(arguments, context).await,
            _ => Ok(Handled::error(phrase("tool_is_off", &[]))),
        }
    }

    pub(super) async fn run_script(
        &self,
        arguments: &Arguments,
        executor: &mut Executor,
        trail: &mut Trail,
    ) -> Result<Handled, StoreError> {
        match (&arguments.fault, &self.sandbox) {
            (Some(fault), _) => Ok(Handled::error(fault)),
            (None, Some(sandbox)) => script::run(&**sandbox, arguments, executor, trail).await,
            (None, None) => Ok(Handled::error(phrase("tool_is_off", &[]))),
        }
    }

    /// What another server returns is outside content, and what it does needs the tap.
    pub(super) async fn run_remote(
        tool: &ToolDefinition,
        call: ToolCall,
        trail: &Trail,
    ) -> Handled {
        if tool.effect == Effect::Read {
            return Handled { result: (tool.handler)(call).await, deeds: vec![Deed::ReadRemote] };
        }
        let shown = format!("🔌 {} {}", tool.name, Value::from(call.arguments.clone()));
        let action = HeldAction::Remote { tool: tool.name.clone(), arguments: call.arguments };
        Handled::held(action, shown, Flow::End, trail)
    }

    fn own_tools(&self) -> impl Iterator<Item = ExtraTool> + use<> {
        let switches = [
            (ExtraTool::ReadSkill, self.skills.is_some()),
            (ExtraTool::WebFetch, self.web.is_some()),
            (ExtraTool::ExecShell, self.shell.is_some()),
            (ExtraTool::ExecuteCode, self.sandbox.is_some()),
            (ExtraTool::SchedulePrompt, self.schedules),
            (ExtraTool::Delegate, self.delegates),
        ];
        switches.into_iter().filter_map(|(tool, is_on)| is_on.then_some(tool))
    }
}

fn read_skill(skills: &dyn SkillsPort, arguments: &Arguments) -> Handled {
    match skills
        .read(&arguments.text("name").unwrap_or_default(), arguments.text("file").as_deref())
    {
        Ok(text) => Handled::success(&text, Flow::Continue).with(Deed::Read(text)),
        Err(fault) => Handled::error(fault),
    }
}

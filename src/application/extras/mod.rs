//! The owner's optional tools. Each is a `ToolDefinition`, and the loop knows none of them.

mod approval;
mod delegate;
mod remote;
mod schedule;
mod script;
mod shell;
mod web;

use std::{collections::HashMap, sync::Arc};

use url::Url;

pub use self::{approval::hold, delegate::Helper, shell::Shell};
pub(super) use self::{schedule::answer_scheduled, web::planted};
use super::{
    phrases::phrase,
    tools::{Arguments, tool},
    turn::Turn,
};
use crate::{
    domain::{
        approval::HeldAction, links, notebook::NotebookId, outgoing::Outgoing, record::Record,
        text::one_line, turn::Usage,
    },
    ports::{
        StoreError,
        approvals::ApprovalPort,
        clock::ClockPort,
        extras::{RemoteToolsPort, SandboxPort, SkillsPort, WebPage, WebPort},
        tool::{Flow, ToolDefinition, ToolResult},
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

/// What the extras have done in one turn.
#[derive(Default)]
pub struct ExtrasLog {
    /// A page or another server's result has been shown to the model.
    pub has_read_outside: bool,
    /// Texts whose addresses may be fetched.
    pub readings: Vec<String>,
    pages: HashMap<Url, Arc<WebPage>>,
    /// Each as it is shown.
    held: Vec<(HeldAction, String)>,
    /// Goes into the reply without passing the model.
    pub for_user: Outgoing,
    pub delegated: Usage,
    delegations: u32,
}

impl ExtrasLog {
    pub fn has_acted(&self) -> bool {
        !self.for_user.text.is_empty() || !self.held.is_empty()
    }
}

impl Extras {
    pub fn apply_to(&self, turn: &Turn) -> bool {
        let ports = [
            self.skills.is_some(),
            self.web.is_some(),
            self.shell.is_some(),
            self.sandbox.is_some(),
            self.remote.is_some(),
        ];
        turn.notebook == NotebookId::owner()
            && (ports.contains(&true) || self.delegates || self.schedules)
    }

    /// Whether the record is a prompt to run, rather than something to be reminded of.
    pub fn runs(&self, turn: &Turn, record: &Record) -> bool {
        self.schedules && self.apply_to(turn) && record.is_scheduled_prompt()
    }

    /// Whether the message may be for an extra, which the quick rules would mistake for a record.
    pub fn may_be_wanted(&self, turn: &Turn) -> bool {
        self.apply_to(turn)
            && ((self.web.is_some() && links::runs(&turn.text).next().is_some())
                || (self.schedules && schedule::asks_for_work(&turn.text)))
    }

    /// What the system prompt gains.
    pub fn instructions(&self, turn: &Turn) -> String {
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

    pub async fn tools(self: &Arc<Self>, turn: &Arc<Turn>, helper: Helper) -> Vec<ToolDefinition> {
        let mut tools = Vec::new();
        if !self.apply_to(turn) {
            return tools;
        }
        if let Some(skills) = self.skills.clone() {
            tools.push(tool!(turn, "read_skill", Read, move |turn, call| read_skill(
                skills.clone(),
                turn,
                call
            )));
        }
        if let Some(port) = self.web.clone() {
            tools.push(tool!(turn, "web_fetch", Read, move |turn, call| web::run(
                port.clone(),
                turn,
                call
            )));
        }
        if let Some(shell) = self.shell.clone() {
            tools.push(tool!(turn, "exec_shell", Action, move |turn, call| shell
                .clone()
                .request(turn, call)));
        }
        if let Some(sandbox) = self.sandbox.clone() {
            tools.push(tool!(turn, "execute_code", Action, move |turn, call| script::run(
                sandbox.clone(),
                turn,
                call
            )));
        }
        if self.schedules {
            tools.push(tool!(turn, "schedule_prompt", Action, schedule::run));
        }
        if let Some(remote) = &self.remote {
            tools.extend(remote.tools().await.into_iter().map(|tool| remote::guarded(turn, tool)));
        }
        if self.delegates {
            tools.push(helper.tool(turn, tools.clone()));
        }
        tools
    }

    /// Whether an earlier attempt at this event had started something that must not happen twice.
    pub async fn was_interrupted(&self, turn: &Turn) -> Result<bool, StoreError> {
        Ok((self.shell.is_some() || self.remote.is_some())
            && self.approvals.has_acted(&turn.origin.event_id).await?)
    }
}

async fn read_skill(
    skills: Arc<dyn SkillsPort>,
    turn: Arc<Turn>,
    arguments: Arguments,
) -> Result<ToolResult, StoreError> {
    let read = || {
        skills.read(&arguments.text("name").unwrap_or_default(), arguments.text("file").as_deref())
    };
    Ok(arguments.fault.clone().map_or_else(read, Err).map_or_else(ToolResult::error, |text| {
        turn.log().extras.readings.push(text.clone());
        ToolResult::success(text, Flow::Continue)
    }))
}

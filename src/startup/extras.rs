//! Wires the extras that are on.

use std::{sync::Arc, time::Duration};

use crate::{
    adapters::{
        mcp::McpServers, sandbox::QuickJs, shell::Processes, skills::Skills, sql::Database,
        web::Web,
    },
    application::model::{Extras, Shell},
    ports::clock::ClockPort,
    settings::{Extra, Settings},
};

const LONGEST_COMMAND: Duration = Duration::from_secs(30);

pub fn build(
    settings: &Settings,
    database: &Database,
    clock: Arc<dyn ClockPort>,
) -> anyhow::Result<Arc<Extras>> {
    let (extras, approvals) = (&settings.extras, Arc::new(database.clone()));
    let is_on = |extra| extras.on.contains(&extra);
    let skills =
        is_on(Extra::Skills).then(|| Skills::load(extras.skills_folder.as_deref())).transpose()?;
    let shell = || Shell {
        port: Arc::new(Processes),
        approvals: approvals.clone(),
        allowed: extras.allowed_programs.clone(),
        time_limit: LONGEST_COMMAND.min(settings.budget.long_deadline),
    };
    Ok(Arc::new(Extras {
        skills: skills.map(|skills| Arc::new(skills) as _),
        web: is_on(Extra::WebFetch)
            .then(|| Arc::new(Web { allowed_hosts: extras.allowed_hosts.clone() }) as _),
        shell: is_on(Extra::ExecShell).then(|| Arc::new(shell())),
        sandbox: is_on(Extra::ExecuteCode).then(|| Arc::new(QuickJs) as _),
        remote: (!extras.mcp_servers.is_empty())
            .then(|| Arc::new(McpServers::new(extras.mcp_servers.clone())) as _),
        delegates: is_on(Extra::Delegate),
        schedules: is_on(Extra::Schedule),
        approvals,
        clock,
    }))
}

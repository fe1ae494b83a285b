//! `exec_shell`. Its output goes to the user and never to the model.

use std::{sync::Arc, time::Duration};

use super::approval::hold;
use crate::{
    application::{phrases::phrase, tools::Arguments, turn::Turn},
    domain::{
        approval::HeldAction,
        shell_command::plain_words,
        text::{one_line, shorten},
        wording::say,
    },
    ports::{
        StoreError,
        approvals::ApprovalPort,
        extras::{End, ShellPort},
        tool::ToolResult,
    },
};

pub(super) const OUTPUT_UNITS: usize = 3_500;

pub struct Shell {
    pub port: Arc<dyn ShellPort>,
    pub approvals: Arc<dyn ApprovalPort>,
    /// Programs that need no tap.
    pub allowed: Vec<String>,
    pub time_limit: Duration,
}

impl Shell {
    pub(super) async fn request(
        self: Arc<Self>,
        turn: Arc<Turn>,
        arguments: Arguments,
    ) -> Result<ToolResult, StoreError> {
        let (None, Some(command)) = (&arguments.fault, arguments.text("command")) else {
            return Ok(ToolResult::error(
                arguments
                    .fault
                    .unwrap_or_else(|| phrase("missing_argument", &[("name", "command")])),
            ));
        };
        let is_allowed = |words: &Vec<String>| {
            words.first().is_some_and(|program| self.allowed.contains(program))
        };
        match plain_words(&command).filter(|words| is_allowed(words) && !turn.has_read_outside()) {
            Some(words) => self.run(&turn, &command, &words).await?,
            None => {
                return Ok(hold(
                    &turn,
                    HeldAction::Shell(command.clone()),
                    format!("$ {command}"),
                    arguments.flow(),
                ));
            }
        }
        Ok(ToolResult::success(phrase("output_shown", &[]), arguments.flow()))
    }

    pub(super) async fn run_approved(&self, turn: &Turn, command: &str) -> Result<(), StoreError> {
        turn.log().tools.push("exec_shell".to_owned());
        self.run(turn, command, &["/bin/sh", "-c", command].map(str::to_owned)).await
    }

    async fn run(&self, turn: &Turn, command: &str, words: &[String]) -> Result<(), StoreError> {
        self.approvals.begin_acting(&turn.origin).await?;
        let (ran, language) =
            (self.port.run(words, self.time_limit).await, turn.calendar.locale.language);
        let end = match ran.end {
            End::Status(status) => say!(language, "extras.exit", status = status),
            End::Killed => say!(language, "extras.killed"),
            End::OutOfTime => {
                say!(language, "extras.out_of_time", seconds = self.time_limit.as_secs())
            }
            End::TooMuchOutput => say!(language, "extras.too_much_output"),
            End::NotStarted(cause) => say!(language, "extras.not_started", cause = cause),
        };
        let reply = &mut turn.log().extras.for_user;
        for line in [
            format!("$ {}", one_line(command, 200)),
            shorten(ran.output.trim_end(), OUTPUT_UNITS),
            end,
        ] {
            reply.add_line(&line);
        }
        Ok(())
    }
}

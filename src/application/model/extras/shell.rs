//! `exec_shell`. Its output goes to the user and never to the model.

use std::{sync::Arc, time::Duration};

use crate::{
    application::{
        model::{
            phrases::phrase,
            tools::{Arguments, Context, Handled},
            trail::Deed,
        },
        present::Remark,
    },
    domain::{
        chat::{approval::HeldAction, shell_command::plain_words},
        record::journal::Origin,
    },
    ports::{StoreError, approvals::ApprovalPort, extras::ShellPort},
};

pub struct Shell {
    pub port: Arc<dyn ShellPort>,
    pub approvals: Arc<dyn ApprovalPort>,
    /// Programs that need no tap.
    pub allowed: Vec<String>,
    pub time_limit: Duration,
}

impl Shell {
    pub(super) async fn request(
        &self,
        arguments: &Arguments,
        context: Context<'_>,
    ) -> Result<Handled, StoreError> {
        let Some(command) = arguments.text("command") else {
            return Ok(Handled::error(phrase("missing_argument", &[("name", "command")])));
        };
        let is_allowed = |words: &Vec<String>| {
            words.first().is_some_and(|program| self.allowed.contains(program))
        };
        let Some(words) = plain_words(&command)
            .filter(|words| is_allowed(words) && !context.trail.has_read_outside())
        else {
            let shown = format!("$ {command}");
            return Ok(Handled::held(
                HeldAction::Shell(command),
                shown,
                arguments.flow(),
                context.trail,
            ));
        };
        let ran = self.run(&command, &words, context.executor.origin()).await?;
        Ok(Handled::success(phrase("output_shown", &[]), arguments.flow())
            .with(Deed::Remarked(ran)))
    }

    pub(super) async fn run_approved(
        &self,
        command: &str,
        origin: &Origin,
    ) -> Result<Remark, StoreError> {
        self.run(command, &["/bin/sh", "-c", command].map(str::to_owned), origin).await
    }

    async fn run(
        &self,
        command: &str,
        words: &[String],
        origin: &Origin,
    ) -> Result<Remark, StoreError> {
        self.approvals.begin_acting(origin).await?;
        let ran = self.port.run(words, self.time_limit).await;
        Ok(Remark::CommandRan { command: command.to_owned(), ran, time_limit: self.time_limit })
    }
}

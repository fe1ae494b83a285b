//! `schedule_prompt`: files a prompt as a tagged event, which is answered when it comes due.

use crate::{
    application::{
        model::{
            phrases::phrase,
            tools::{self, Arguments, Context, Fault, Handled},
        },
        operations::Attempt,
    },
    domain::{
        record::{
            PROMPT_TAG, RecordKind,
            edit::{time_context, unread},
            operation::Draft,
        },
        series::reminder::Lead,
        time,
    },
    ports::StoreError,
};

pub async fn run(arguments: &Arguments, context: Context<'_>) -> Result<Handled, StoreError> {
    let prompt = arguments.text("prompt").unwrap_or_default();
    match read(&prompt, arguments, &context) {
        Ok(draft) => tools::add(draft, arguments, context).await,
        Err(fault) => Ok(Handled::rejected(Attempt::Add, &prompt, fault).trying(&prompt)),
    }
}

fn read(prompt: &str, arguments: &Arguments, context: &Context<'_>) -> Result<Draft, Fault> {
    // A page could otherwise leave words behind that later pass for the owner's.
    let is_steered =
        context.trail.has_read_outside().then(|| phrase("no_schedule_after_reading", &[]));
    if let Some(fault) = arguments.fault.clone().or(is_steered) {
        return Err(Fault::Call(fault));
    }
    let when = arguments.text("when").unwrap_or_default();
    let timing =
        time::phrase::read(&when, time_context(RecordKind::Event, context.executor.calendar()));
    Ok(Draft {
        when: Some(Ok(timing.map_err(|cause| unread(&when, cause))?)),
        remind: Some(Lead::Minutes(0).into()),
        tags: vec![PROMPT_TAG.to_owned()],
        ..Draft::new(RecordKind::Event, prompt)
    })
}

//! Sets the notebook's time zone, language, currency or morning brief.

use std::sync::Arc;

use super::{arguments::Arguments, done, not_changed};
use crate::{
    application::{actions, phrases::phrase, turn::Turn},
    domain::{money::Currency, notebook::Preferences, quick, text::one_line, zones},
    ports::{StoreError, tool::ToolResult},
};

pub async fn run(turn: Arc<Turn>, arguments: Arguments) -> Result<ToolResult, StoreError> {
    let choices = match arguments.fault.clone().map_or_else(|| parse(&arguments), Err) {
        Ok(choices) if choices == Preferences::default() => {
            return Ok(not_changed(&phrase("no_preference", &[])));
        }
        Ok(choices) => choices,
        Err(fault) => return Ok(not_changed(&fault)),
    };
    let flow = arguments.flow_of_change(&turn);
    actions::prefer(&turn, choices, arguments.round, arguments.progress(&turn, flow)).await?;
    Ok(done(flow))
}

fn parse(arguments: &Arguments) -> Result<Preferences, String> {
    Ok(Preferences {
        zone: choice(arguments, "timezone", zones::find)?,
        language: choice(arguments, "language", |tag| tag.parse().ok())?,
        currency: choice(arguments, "currency", |code| Currency::parse(code).ok())?,
        brief: choice(arguments, "brief", quick::read_brief)?,
    })
}

fn choice<T>(
    arguments: &Arguments,
    name: &str,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, String> {
    let unknown =
        |value: &str| phrase("bad_preference", &[("name", name), ("value", &one_line(value, 40))]);
    arguments.text(name).map(|value| parse(&value).ok_or_else(|| unknown(&value))).transpose()
}

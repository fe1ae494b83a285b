//! `when`: shows how the time in a sentence is read.

use std::io::{self, Write};

use serde_json::json;

use super::{arguments::When, process::printable};
use crate::{
    domain::time::{
        Moment, Repeat,
        phrase::{self, Context, Leaning, Timing, Unread},
    },
    startup::Secretary,
};

pub async fn run(secretary: &Secretary, arguments: When) -> anyhow::Result<()> {
    let zone = secretary.owner_locale().await?.zone;
    let now = match &arguments.now {
        Some(now) => Moment::parse(now, zone)?.start(zone),
        None => secretary.clock.now(),
    };
    let found =
        first_time(&arguments.text.join(" "), Context { now, zone, leaning: Leaning::Future });
    let reading = found.as_ref().ok();
    let start = reading.map(|reading| reading.start.to_iso(zone));
    let end = reading.and_then(|reading| reading.end).map(|end| end.to_iso(zone));
    let repeat = reading.and_then(|reading| reading.repeat.as_ref()).map(Repeat::as_str);
    let output = match &found {
        _ if arguments.json => json!({ "start": start, "end": end, "repeat": repeat }).to_string(),
        Ok(reading) => {
            let other = reading.alternative.map(|other| other.to_iso(zone));
            [("start", start), ("end", end), ("repeat", repeat.map(str::to_owned)), ("or", other)]
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name:7}{}", value?)))
                .collect::<Vec<_>>()
                .join("\n")
        }
        Err(why) => printable(&format!("The text was not read: {why}.")),
    };
    Ok(writeln!(io::stdout(), "{output}")?)
}

fn first_time(text: &str, context: Context) -> Result<Timing, Unread> {
    phrase::read(text, context).or_else(|_| {
        let first = phrase::find(text, context).into_iter().next();
        first.map_or(Err(Unread::Nothing), |mention| mention.reading)
    })
}

//! The commands and their flags.

use std::{path::PathBuf, str::FromStr};

use chrono::NaiveDate;
use chrono_tz::UTC;
use clap::{
    Args, Parser, Subcommand, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};
use encoding_rs::Encoding;
use strum::{ParseError, VariantArray};

use crate::domain::{
    formats::{
        eval::Tier,
        sheet::{Choice, DateOrder, DecimalMark, Negative},
    },
    record::RecordKind,
    text::language::Language,
    time::{Moment, TimeError},
};

/// A personal secretary on LINE. With no command, runs the server.
#[derive(Parser)]
#[command(
    name = "mishu",
    version,
    after_help = "Settings come from mishu.toml, .env and the environment: see docs/settings.md."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the server
    Serve,
    /// Connect LINE, a model and Notion step by step, and write .env
    Setup(Setup),
    /// Check every part, and name the fix for each failure
    Doctor(Doctor),
    /// Talk to the secretary in the terminal
    Chat,
    /// Send one message and print the reply
    Ask(Ask),
    /// Print the records that match some words, best first
    Search(Search),
    /// Print the events and open tasks of some days, by default the next seven
    Agenda(Span),
    /// Print what was spent and received in some days, by default this month
    Report(Span),
    /// Print the time found in a sentence
    When(When),
    /// Add the records of a CSV, JSON or iCalendar file; the same file again adds nothing
    Import(ImportArguments),
    /// Copy the whole store to a SQLite file, also while the server runs
    Backup {
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Write the photos and other files that records were made from into a folder
    Files { folder: PathBuf },
    /// Serve the record tools to a desktop assistant, by MCP on standard input and output
    Mcp,
    /// Print the script that completes mishu's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print every record
    Export {
        #[arg(long, value_enum, default_value_t = Format::Jsonl)]
        format: Format,
    },
    /// Print the secret link that a calendar app can subscribe to
    Calendar(Calendar),
    /// Bring Notion and the local store level, and print what moved and what is parked
    Sync(SyncArguments),
    /// Print recent turns, oldest first
    Turns {
        /// One JSON object a line
        #[arg(long)]
        json: bool,
        /// How many of the latest to print
        #[arg(long, default_value_t = 100, value_name = "N")]
        limit: u32,
    },
    /// Run conversation cases in scratch stores, and print the pass rate and the cost
    Eval(Eval),
    /// Print a code that makes whoever sends it the owner
    Pair,
    /// Print the admin token, which POST /tick asks for
    Token,
}

#[derive(Args)]
pub struct Setup {
    /// Ask nothing: take the values from the environment and .env
    #[arg(long, short, visible_alias = "no-input")]
    pub yes: bool,
    /// Only print the settings, secrets included, for a pipe into `fly secrets import`
    #[arg(long)]
    pub fly_secrets: bool,
}

#[derive(Args)]
pub struct Doctor {
    /// Print the checks as one JSON object
    #[arg(long)]
    pub json: bool,
    /// First try parked messages and Notion rows again
    #[arg(long)]
    pub retry: bool,
    /// First give up on parked messages, which you have sent again or no longer need
    #[arg(long, conflicts_with = "retry")]
    pub dismiss: bool,
}

#[derive(Args)]
pub struct Ask {
    /// When the message was sent, such as 2027-01-31T21:10:00+08:00
    #[arg(long, value_name = "TIME", value_parser = checked_time)]
    pub now: Option<String>,
    /// Print the reply, exit reason, model calls and tools as JSON
    #[arg(long)]
    pub json: bool,
    /// The message
    #[arg(required = true, allow_negative_numbers = true)]
    pub text: Vec<String>,
}

#[derive(Args)]
pub struct ImportArguments {
    pub file: PathBuf,
    /// Check the file and count its records, but add nothing
    #[arg(long)]
    pub dry_run: bool,
    /// The type of CSV rows that name none
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of::<RecordKind>())]
    pub kind: Option<RecordKind>,
    /// How to read a date such as 01/02/2027
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>())]
    pub date_order: Option<DateOrder>,
    /// Which mark is the decimal one in an amount such as 1.234
    #[arg(long, value_name = "MARK", value_parser = one_of::<DecimalMark>())]
    pub decimal: Option<DecimalMark>,
    /// What a negative amount is
    #[arg(long, value_name = "MEANING", value_parser = one_of::<Negative>())]
    pub negative: Option<Negative>,
    /// Which column holds a field, as in amount=Betrag or date=1; may be repeated
    #[arg(long = "column", value_name = "FIELD=HEADER")]
    pub columns: Vec<Choice>,
    /// The year of dates that name none
    #[arg(long, value_parser = clap::value_parser!(i32).range(1900..=2100))]
    pub year: Option<i32>,
    /// Leave out the rows that have the day and amount of an entry that is already there
    #[arg(long)]
    pub skip_matches: bool,
    /// The encoding of a file that is not Unicode, such as big5 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Args)]
pub struct Calendar {
    /// Replace the link, so that the old one stops working
    #[arg(long, conflicts_with = "revoke")]
    pub renew: bool,
    /// Turn the feed off
    #[arg(long)]
    pub revoke: bool,
}

#[derive(Args)]
pub struct Search {
    /// How many records to print at most
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub limit: u32,
    /// One JSON object a line, as export prints them
    #[arg(long)]
    pub json: bool,
    /// Plain words or a question; quotes and operators are just text
    #[arg(required = true, allow_negative_numbers = true)]
    pub text: Vec<String>,
}

#[derive(Args)]
pub struct Span {
    /// The present time, such as 2027-01-31T21:10:00+08:00
    #[arg(long, value_name = "TIME", value_parser = checked_time)]
    pub now: Option<String>,
    /// The first day, such as 2027-02-01
    #[arg(long, value_name = "DAY", value_parser = day)]
    pub from: Option<NaiveDate>,
    /// The last day, which is included
    #[arg(long, value_name = "DAY", value_parser = day)]
    pub to: Option<NaiveDate>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct SyncArguments {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Also delete here the rows that have vanished from Notion in great numbers
    #[arg(long)]
    pub accept_deletions: bool,
}

#[derive(Args)]
pub struct When {
    /// When the sentence was written, such as 2027-01-31T21:10:00+08:00
    #[arg(long, value_name = "TIME", value_parser = checked_time)]
    pub now: Option<String>,
    /// Print the start, the exclusive end and the repeat rule as JSON
    #[arg(long)]
    pub json: bool,
    /// The sentence
    #[arg(required = true, allow_negative_numbers = true)]
    pub text: Vec<String>,
}

#[derive(Args)]
pub struct Eval {
    /// A JSON Lines file of cases, as described in docs/eval.md
    pub file: PathBuf,
    /// Run only the cases in this language
    #[arg(long, value_parser = one_of::<Language>())]
    pub lang: Option<Language>,
    /// Run only the cases of this tier
    #[arg(long, value_parser = one_of::<Tier>())]
    pub tier: Option<Tier>,
    /// Run only the cases of these kinds, separated by commas
    #[arg(long, value_delimiter = ',')]
    pub kind: Vec<String>,
    /// Print the figures and every case's result as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// One JSON object a line
    Jsonl,
    /// A table that Excel opens and import reads back
    Csv,
    /// Dated events and open tasks as iCalendar, with their reminders
    Ics,
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err = ParseError> + Into<&'static str> + Copy + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|variant| -> &str { (*variant).into() });
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn day(text: &str) -> Result<NaiveDate, TimeError> {
    Ok(Moment::parse(text, UTC)?.day(UTC))
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(name.as_bytes()).ok_or("try big5, shift_jis, gbk or windows-1252")
}

/// Stays text, because a time without an offset is in the notebook's zone, which is read later.
fn checked_time(text: &str) -> Result<String, TimeError> {
    Moment::parse(text, UTC).map(|_| text.to_owned())
}

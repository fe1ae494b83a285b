//! The command line. Results go to stdout and logs to stderr; the exit code is 0, 1 for a
//! failure, or 2 for a wrong call.

mod arguments;
mod calendar;
mod checks;
mod conversation;
mod doctor;
mod eval;
mod import;
mod mcp;
mod overview;
mod pair;
mod process;
mod search;
mod serve;
mod setup;
mod sync;
mod token;
mod tongue;
mod transfer;
mod turns;
mod when;

use std::{io, process::ExitCode, time::Duration};

use clap::{CommandFactory, Parser};

use self::arguments::{Cli, Command};
use crate::{settings::Settings, startup::Secretary};

/// The work is nearly all waiting. A second thread costs memory, and only contends for the store.
const WORKER_THREADS: usize = 1;

pub fn main() -> ExitCode {
    let command = Cli::parse().command.unwrap_or(Command::Serve);
    match start(command) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen enough.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("mishu: {}", process::describe(&error));
            ExitCode::FAILURE
        }
    }
}

fn start(command: Command) -> anyhow::Result<()> {
    // A shell runs this as it starts, wherever it is and whatever the settings there.
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "mishu", &mut script);
        return Ok(io::Write::write_all(&mut io::stdout(), &script)?);
    }
    // These two are needed most when the settings are broken, and report instead of logging.
    let is_repair = matches!(command, Command::Setup(_) | Command::Doctor(_));
    let settings = (!is_repair).then(Settings::load).transpose()?;
    if let Some(settings) = &settings {
        process::start_logging(settings.log_level, matches!(command, Command::Serve));
    }
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(WORKER_THREADS)
        .enable_all()
        .build()?;
    let result = match settings {
        Some(settings) => runtime.block_on(run(command, settings)),
        None => runtime.block_on(repair(command)),
    };
    // A blocked read of standard input would otherwise hold up the exit.
    runtime.shutdown_timeout(Duration::ZERO);
    result
}

async fn repair(command: Command) -> anyhow::Result<()> {
    let stop = process::stop_on_signal()?;
    let result = match &command {
        Command::Setup(arguments) => stop.run_until_cancelled(setup::run(arguments, &stop)).await,
        Command::Doctor(arguments) => stop.run_until_cancelled(doctor::run(arguments, &stop)).await,
        _ => unreachable!("every other command has settings"),
    };
    result.unwrap_or(Ok(()))
}

async fn run(command: Command, settings: Settings) -> anyhow::Result<()> {
    let stop = process::stop_on_signal()?;
    // It brings stores of its own, so the user's is not even created.
    if let Command::Eval(arguments) = command {
        return eval::run(settings, arguments, stop).await;
    }
    // A host holds the request that woke us until the port is open, and the database may be slow.
    let listener = matches!(command, Command::Serve)
        .then(|| serve::bind((settings.host, settings.port).into()))
        .transpose()?;
    let Some(secretary) = stop.run_until_cancelled(Secretary::open(settings)).await.transpose()?
    else {
        return Ok(());
    };
    if !matches!(command, Command::Serve | Command::Pair | Command::Token)
        && let Some(Err(error)) =
            stop.run_until_cancelled(secretary.database.tidy(&*secretary.clock)).await
    {
        tracing::warn!(%error, "cannot finish an earlier import or erase old text");
    }
    let result = match command {
        Command::Serve => serve::run(&secretary, listener.expect("bound above"), stop).await,
        Command::Chat => conversation::chat(&secretary, stop).await,
        Command::Ask(arguments) => conversation::ask(&secretary, arguments, stop).await,
        Command::Import(arguments) => import::run(&secretary, arguments, stop).await,
        Command::Backup { file, force } => transfer::backup(&secretary, &file, force).await,
        Command::Files { folder } => transfer::files(&secretary, &folder).await,
        Command::Completions { .. } => unreachable!("completions need no settings"),
        Command::Export { format } => transfer::export(&secretary, format, stop).await,
        Command::Calendar(arguments) => calendar::run(&secretary, arguments).await,
        Command::Turns { json, limit } => turns::run(&secretary, json, limit).await,
        Command::Search(arguments) => search::run(&secretary, arguments, stop).await,
        Command::Agenda(span) => overview::agenda(&secretary, span, stop).await,
        Command::Report(span) => overview::report(&secretary, span, stop).await,
        Command::When(arguments) => when::run(&secretary, arguments).await,
        Command::Eval(_) => unreachable!("eval has returned above"),
        Command::Sync(arguments) => sync::run(&secretary, arguments, stop).await,
        Command::Setup(_) | Command::Doctor(_) => unreachable!("they run without settings"),
        Command::Mcp => mcp::run(&secretary, stop).await,
        Command::Pair => pair::run(&secretary).await,
        Command::Token => token::run(&secretary).await,
    };
    // Closing folds SQLite's log into the file, but nothing is lost if that cannot be done.
    tokio::time::timeout(Duration::from_secs(1), secretary.database.close()).await.ok();
    result
}

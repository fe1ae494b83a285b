//! A seeded mutation fuzzer for the parsers that we wrote. docs/limits.md says how to run it.

mod mutation;
mod sentences;
mod wires;

use std::{
    collections::HashSet,
    panic::catch_unwind,
    sync::mpsc,
    thread,
    time::{Duration, Instant, UNIX_EPOCH},
};

use chrono::{DateTime, Utc};

use self::mutation::Mutator;

/// Inputs are a few kilobytes, and take milliseconds even in a debug build.
const FAR_TOO_LONG: Duration = Duration::from_secs(2);
const HUNG: Duration = Duration::from_secs(60);
const MOST_KEPT: usize = 5_000;
const MOST_FAILURES: usize = 10;

struct Target {
    seeds: Vec<String>,
    words: Vec<String>,
    /// Panics if an invariant breaks, and otherwise describes the outcome.
    check: fn(&[u8]) -> String,
}

fn run(Target { seeds, words, check }: Target) {
    let setting = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    let seed = setting("FUZZ_SEED").unwrap_or_else(rand::random);
    let until = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS").unwrap_or(120));
    println!("FUZZ_SEED={seed}");

    // On a thread of its own, so that an input that never returns can still be named.
    let ((inputs, queue), (report, reports)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    thread::spawn(move || queue.iter().try_for_each(|input| report.send(attempt(check, &input))));

    let mut mutator = Mutator::new(seed, seeds, words);
    let (mut tried, mut shapes, mut failures) = (0_u64, HashSet::new(), Vec::new());
    while Instant::now() < until && failures.len() < MOST_FAILURES {
        let input = mutator.next_input();
        inputs.send(input.clone()).unwrap();
        tried += 1;
        match reports.recv_timeout(HUNG).unwrap_or_else(|_| panic!("hung on {}", shown(&input))) {
            // With no coverage to go by, a new shape of outcome stands for new ground.
            Ok(outcome) if shapes.len() < MOST_KEPT && shapes.insert(shape(&outcome)) => {
                mutator.keep(input);
            }
            Ok(_) => {}
            Err(fault) => failures.push(format!("{fault} on {}", shown(&input))),
        }
    }
    println!("{tried} inputs, {} shapes of outcome", shapes.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn attempt(check: fn(&[u8]) -> String, input: &[u8]) -> Result<String, &'static str> {
    let began = work_so_far();
    let outcome = catch_unwind(|| check(input)).map_err(|_| "panicked")?;
    if work_so_far() - began < FAR_TOO_LONG { Ok(outcome) } else { Err("took far too long") }
}

/// This thread's time on a processor where Linux tells it, since the machine may be busy.
fn work_so_far() -> Duration {
    match std::fs::read_to_string("/proc/thread-self/schedstat") {
        Ok(times) => Duration::from_nanos(times.split(' ').next().unwrap().parse().unwrap()),
        Err(_) => UNIX_EPOCH.elapsed().unwrap(),
    }
}

/// The initials of the names in a `Debug` text, less what it quotes.
fn shape(outcome: &str) -> String {
    let unquoted = outcome.split('"').step_by(2).flat_map(str::chars);
    unquoted.filter(char::is_ascii_uppercase).take(40).collect()
}

fn shown(input: &[u8]) -> String {
    str::from_utf8(input)
        .map_or_else(|_| format!("b\"{}\"", input.escape_ascii()), |text| format!("{text:?}"))
}

fn now() -> DateTime<Utc> {
    "2027-02-23T02:00:00Z".parse().unwrap()
}

fn split(list: &str) -> Vec<String> {
    list.split('|').map(str::to_owned).collect()
}

/// The text of each file in a folder of the crate, in a fixed order.
fn files(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

/// The phrases that source files quote, so that seeds and dictionaries grow with the code.
fn quoted(sources: &[String]) -> Vec<String> {
    let strings = sources.iter().flat_map(|source| source.split('"').skip(1).step_by(2));
    let phrases = strings.flat_map(|string| string.split(['|', '\n', '\\']));
    let phrases = phrases.filter_map(|phrase| phrase.trim().split(" => ").next());
    phrases.filter(|phrase| !phrase.is_empty()).map(str::to_owned).collect()
}

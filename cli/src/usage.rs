//! Reads the command line, and helps with what is wrong in it.

use crate::commands::{self, Context, Listing};
use crate::status::{Result, Status, guarded};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use gamesearch::erased::ErasedProblem;
use std::ffi::OsString;
use std::path::PathBuf;

const EXAMPLES: [(&str, &str); 5] = [
    ("case.in --moves", "one file, with the solution"),
    ("cases/ --expect", "a directory, against its .ans files"),
    ("hard.in --time-limit 1m", "UNKNOWN if a case takes longer"),
    ("explore cases/ --measures", "measure each level"),
    ("stress -- python3 mine.py", "find an input that a program gets wrong"),
];
const PROBLEM: &str = "problem";
const OPTION: &str = "option";
const STATUSES: &str = "Exit status: 0 all was done, 1 a check differs or an answer is shown to be wrong, \
    2 bad usage or input, 3 a limit stopped a case.";

/// The command line of a program with these problems, under the name that it was run by.
fn command_line(problems: &[ErasedProblem]) -> Command {
    let path = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let program = path.file_stem().and_then(|name| name.to_str()).unwrap_or("solve");
    let problem = match problems {
        [first, _, ..] => format!(" -p {}", first.name),
        _ => String::new(),
    };
    let examples: String = EXAMPLES
        .map(|(words, meaning)| format!("  {program}{problem} {words:30}{meaning}\n"))
        .concat();
    let problem_flag = Arg::new(PROBLEM)
        .short('p')
        .long(PROBLEM)
        .value_name("NAME")
        .global(true)
        .help("The problem; `list` shows them all");
    let subcommands = commands::ALL.iter().map(|listing| {
        let command = (listing.add_flags)(Command::new(listing.name));
        // A global flag would lose what stands before a subcommand if more stood after it.
        if listing.takes_options { with_options(command) } else { command }
    });
    (commands::DEFAULT.add_flags)(Command::new(program.to_owned()).arg(problem_flag))
        .arg(option_flag())
        .override_usage(format!(
            "{program} [OPTIONS] [PATH]...\n       {program} [OPTIONS] <COMMAND>"
        ))
        .subcommands(subcommands)
        .version(concat!("(gamesearch) ", env!("CARGO_PKG_VERSION")))
        .after_help(format!("Examples:\n{examples}\n{STATUSES}"))
}

/// Of several nested subcommands, those that read an input take options.
fn with_options(command: Command) -> Command {
    let reads = |inner: &Command| inner.get_arguments().any(|flag| flag.get_id() == "input");
    match command.has_subcommands() {
        true => {
            command.mut_subcommands(|inner| if reads(&inner) { with_options(inner) } else { inner })
        }
        false => command.arg(option_flag()),
    }
}

fn option_flag() -> Arg {
    let setting = |text: &str| match text.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err("expected NAME=VALUE; `describe` lists a problem's options"),
    };
    Arg::new(OPTION)
        .short('o')
        .long(OPTION)
        .value_name("NAME=VALUE")
        .help("Set one of the problem's options; `describe` lists them")
        .display_order(1)
        .action(clap::ArgAction::Append)
        .value_parser(setting)
}

/// Parses the command line of this process. Also returns the status with which the process should
/// fail, which depends on the subcommand, and is known even if the rest does not parse.
pub(crate) fn read(problems: &[ErasedProblem]) -> (Result<ArgMatches, clap::Error>, Status) {
    let mut command = command_line(problems);
    command.build();
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let found = find_subcommand(&command, &words);
    let failure_status = (found.map_or(&commands::DEFAULT, |found| found.1).failure_status)(&words);
    if let Some((at, listing)) = found {
        let subcommand = command.find_subcommand(listing.name).expect("it is listed");
        let rest = (listing.rewrite)(subcommand, &words.split_off(at + 1));
        words.extend(rest);
    }
    (parse(command, words), failure_status)
}

fn parse(mut command: Command, words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let matches = command.try_get_matches_from_mut(words)?;
    if let Some(message) = mistyped_subcommand(&matches) {
        return Err(command.error(ErrorKind::InvalidSubcommand, message));
    }
    // Before a subcommand, a flag for solving would be accepted and then ignored.
    let is_misplaced = |flag: &&Arg| {
        !flag.is_global_set()
            && flag.get_id() != OPTION
            && matches.ids().any(|id| id == flag.get_id())
            && matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
    };
    let misplaced = command.get_arguments().find(is_misplaced).map(Arg::get_long);
    if let Some((flag, subcommand)) = misplaced.zip(matches.subcommand_name()) {
        let what = flag.map_or("the inputs".to_owned(), |flag| format!("--{flag}"));
        let message = format!("{what} must come after `{subcommand}`");
        return Err(command.error(ErrorKind::ArgumentConflict, message));
    }
    Ok(matches)
}

/// Runs the subcommand that `matches` name. A panic in a plugin becomes a failure.
pub(crate) fn dispatch(matches: &ArgMatches, problems: &[ErasedProblem]) -> Result<Status> {
    let levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
    let options = levels.filter_map(|level| level.try_get_many(OPTION).ok()?).flatten();
    let context = Context {
        problems,
        name: matches.get_one(PROBLEM).map(String::as_str),
        options: options.map(|(name, value): &(String, String)| (&**name, &**value)).collect(),
        command_line,
    };
    let (name, flags) = matches.subcommand().unwrap_or((commands::DEFAULT.name, matches));
    let listing = commands::ALL.iter().find(|listing| listing.name == name);
    guarded(name, || (listing.unwrap_or(&commands::DEFAULT).run)(flags, &context))?
}

/// What to say if an input does not exist, and is more likely meant as a subcommand.
fn mistyped_subcommand(matches: &ArgMatches) -> Option<String> {
    let mut missing = matches.get_many::<PathBuf>("paths")?.filter(|path| !path.exists());
    let word = missing.next()?.to_str()?;
    let names = commands::ALL.iter().map(|listing| listing.name).chain([commands::DEFAULT.name]);
    let nearest = names.min_by_key(|name| strsim::damerau_levenshtein(word, name))?;
    let tip = match strsim::damerau_levenshtein(word, nearest) {
        distance if word.contains(['.', '/']) || 3 * distance > nearest.len() => return None,
        _ if nearest == commands::DEFAULT.name => "solving needs no subcommand".to_owned(),
        0 => format!("the inputs must come after `{nearest}`"),
        _ => format!("did you mean `{nearest}`?"),
    };
    Some(format!("there is no file `{word}`; {tip}"))
}

/// The subcommand that the `words` of a command line name, and its index among them.
fn find_subcommand(command: &Command, words: &[OsString]) -> Option<(usize, &'static Listing)> {
    let is_flag = |word: &OsString| word.len() > 1 && word.as_encoded_bytes().starts_with(b"-");
    let mut at = 1;
    while let Some(word) = words.get(at).filter(|word| is_flag(word)) {
        let is_named = |flag: &&Arg| {
            flag.get_long().is_some_and(|long| *word == *format!("--{long}"))
                || flag.get_short().is_some_and(|short| *word == *format!("-{short}"))
        };
        let values = command.get_arguments().find(is_named).and_then(Arg::get_num_args);
        let most = values.map_or(0, |values| values.max_values());
        at += 1 + words[at + 1..].iter().take(most).take_while(|word| !is_flag(word)).count();
    }
    let word = words.get(at)?;
    Some((at, commands::ALL.iter().find(|listing| *word == *listing.name)?))
}

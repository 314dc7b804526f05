//! Reads the command line, and helps with what is wrong in it.

use crate::commands::{Commands, Context, protocol};
use crate::status::{Failure, Result, Status, guarded};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use gamesearch::erased::ErasedProblem;
use std::ffi::OsString;
use std::path::PathBuf;

const EXAMPLES: [(&str, &str); 6] = [
    ("case.in --moves", "one file, with the solution"),
    ("cases/ --expect", "a directory, against its .ans files"),
    ("hard.in --time-limit 1m", "UNKNOWN if a case takes longer"),
    ("audit levels/ --unique", "fail if a level has two ways to par"),
    ("explore cases/ --measures", "measure each level"),
    ("stress -- python3 mine.py", "find an input that a program gets wrong"),
];
/// The subcommands that a judge system runs, which keep to its protocol.
const FOR_JUDGES: [&str; 2] = ["validate", "check"];
/// The subcommands that work on no problem, and so take no `--option`.
const WITH_NO_PROBLEM: [&str; 3] = ["list", "completions", "sequence"];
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
    Commands::augment_args(Command::new(program.to_owned()).arg(problem_flag))
        .about("Proved answers to puzzles and games")
        .arg(option_flag())
        .override_usage(format!(
            "{program} [OPTIONS] [PATH]...\n       {program} [OPTIONS] <COMMAND>"
        ))
        // A global flag would lose what stands before a subcommand if more stood after it.
        .mut_subcommands(|inner| {
            if WITH_NO_PROBLEM.contains(&inner.get_name()) { inner } else { with_options(inner) }
        })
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
    let mut failure_status = Status::Failed;
    if let Some((at, subcommand)) = find_subcommand(&command, &words)
        && FOR_JUDGES.contains(&subcommand.get_name())
    {
        failure_status = protocol::failure_status(&words);
        let rest = protocol::own_flags_first(subcommand, &words.split_off(at + 1));
        words.extend(rest);
    }
    (parse(command, words), failure_status)
}

fn parse(mut command: Command, words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let matches = command.try_get_matches_from_mut(words)?;
    if let Some(message) = mistyped_subcommand(&command, &matches) {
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
    let commands =
        Commands::from_arg_matches(matches).map_err(|error| Failure::new(error.to_string()))?;
    guarded(matches.subcommand_name().unwrap_or("solve"), || commands.run(&context))?
}

/// What to say if an input does not exist, and is more likely meant as a subcommand.
fn mistyped_subcommand(command: &Command, matches: &ArgMatches) -> Option<String> {
    let mut missing = matches.get_many::<PathBuf>("paths")?.filter(|path| !path.exists());
    let word = missing.next()?.to_str()?;
    let names = command.get_subcommands().map(Command::get_name).chain(["solve"]);
    let nearest = names.min_by_key(|name| strsim::damerau_levenshtein(word, name))?;
    let tip = match strsim::damerau_levenshtein(word, nearest) {
        distance if word.contains(['.', '/']) || 3 * distance > nearest.len() => return None,
        _ if nearest == "solve" => "solving needs no subcommand".to_owned(),
        0 => format!("the inputs must come after `{nearest}`"),
        _ => format!("did you mean `{nearest}`?"),
    };
    Some(format!("there is no file `{word}`; {tip}"))
}

/// The subcommand that the `words` of a command line name, and its index among them.
fn find_subcommand<'c>(command: &'c Command, words: &[OsString]) -> Option<(usize, &'c Command)> {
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
    Some((at, command.find_subcommand(words.get(at)?)?))
}

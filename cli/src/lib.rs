//! The `solve` command, for any [`gamesearch`] plugins.
//!
//! ```no_run
//! # fn my_plugins() -> Vec<gamesearch::plugin::Plugin> { Vec::new() }
//! fn main() -> std::process::ExitCode {
//!     gamesearch_cli::run(my_plugins())
//! }
//! ```

mod batch;
mod commands;
mod console;
mod files;
mod interrupt;
mod judging;
mod lists;
mod picking;
mod pictures;
mod place;
mod records;
mod selection;
mod setup;
mod source;
mod status;
mod table_flag;
mod text;
mod transcript;
mod units;
mod usage;

use gamesearch::erased::ErasedProblem;
use gamesearch::plugin::Plugin;
use status::{Failure, Status};
use std::process::ExitCode;

/// Runs the command line of this process on `plugins`, and returns its exit status.
///
/// With a single plugin, `--problem` may be left out. After Ctrl-C or another such signal, or if the
/// reader of stdout leaves, it saves what is finished and then ends the process by that signal.
pub fn run(plugins: impl IntoIterator<Item = Plugin>) -> ExitCode {
    let problems: Vec<ErasedProblem> = plugins.into_iter().map(ErasedProblem::from).collect();
    let status = run_problems(&problems).max(console::finish());
    match interrupt::signal().or(console::is_pipe_closed().then_some(interrupt::SIGPIPE)) {
        Some(signal) => interrupt::die_by(signal),
        None => status.into(),
    }
}

fn run_problems(problems: &[ErasedProblem]) -> Status {
    let (parsed, failure_status) = usage::read(problems);
    let matches = match parsed {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            let _ = error.print();
            return failure_status;
        }
        Err(help) => {
            console::check_printed(help.print());
            return Status::Done;
        }
    };
    interrupt::install();
    usage::dispatch(&matches, problems).unwrap_or_else(|failure| {
        console::report(&failure);
        match failure {
            Failure::Stopped(_, reason) | Failure::Unfinished(_, reason) => Status::of_stop(reason),
            _ => failure_status,
        }
    })
}

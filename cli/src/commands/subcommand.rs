//! What a subcommand is, and what it gets to work with.

use crate::setup::choose;
use crate::status::{Failure, Result, Status};
use clap::{ArgMatches, Args, Command};
use gamesearch::erased::ErasedProblem;
use std::ffi::OsString;
use std::path::Path;

/// A subcommand is the struct of its flags. The struct's doc comment is its help.
pub(super) trait Subcommand: Args {
    const NAME: &str;
    /// Whether it works on a problem, and so takes `--option`.
    const TAKES_OPTIONS: bool = true;

    fn run(&self, context: &Context<'_>) -> Result<Status>;

    /// The exit status after a failure or wrong usage. The `words` may not have parsed.
    fn failure_status(_words: &[OsString]) -> Status {
        Status::Failed
    }

    /// A chance to rewrite the `words` after the subcommand, whose flags are those of `command`.
    fn rewrite(_command: &Command, words: &[OsString]) -> Vec<OsString> {
        words.to_vec()
    }
}

/// A [`Subcommand`] with its type erased, for the list of them.
pub(crate) struct Listing {
    pub(crate) name: &'static str,
    pub(crate) takes_options: bool,
    pub(crate) add_flags: fn(Command) -> Command,
    pub(crate) run: fn(&ArgMatches, &Context<'_>) -> Result<Status>,
    pub(crate) rewrite: fn(&Command, &[OsString]) -> Vec<OsString>,
    pub(crate) failure_status: fn(&[OsString]) -> Status,
}

impl Listing {
    pub(super) const fn of<C: Subcommand>() -> Self {
        Self {
            name: C::NAME,
            takes_options: C::TAKES_OPTIONS,
            add_flags: C::augment_args,
            run: |matches, context| {
                let flags = C::from_arg_matches(matches);
                flags.map_err(|error| Failure::new(error.to_string()))?.run(context)
            },
            rewrite: C::rewrite,
            failure_status: C::failure_status,
        }
    }
}

/// The program, and the flags that all subcommands share.
pub(crate) struct Context<'a> {
    pub(crate) problems: &'a [ErasedProblem],
    /// The value of `--problem`.
    pub(crate) name: Option<&'a str>,
    /// The names and values of `--option`, from before the subcommand and after it.
    pub(crate) options: Vec<(&'a str, &'a str)>,
    /// Builds the whole command line of a program with these problems.
    pub(crate) command_line: fn(&[ErasedProblem]) -> Command,
}

impl Context<'_> {
    /// The problem that `--problem` names, or the only one, with its options set.
    pub(super) fn problem(&self) -> Result<ErasedProblem> {
        self.problem_named(self.name)
    }

    /// As [`problem`](Self::problem), but without `--problem` it may also be the one problem that
    /// has the extensions of all the `inputs`.
    pub(super) fn problem_for(&self, inputs: &[impl AsRef<Path>]) -> Result<ErasedProblem> {
        let mut claimants = self.problems.iter().filter(|problem| {
            !inputs.is_empty() && inputs.iter().all(|path| problem.claims(path.as_ref()))
        });
        let only = claimants.next().filter(|_| claimants.next().is_none());
        self.problem_named(self.name.or(only.map(|problem| problem.name)))
    }

    pub(super) fn problem_named(&self, name: Option<&str>) -> Result<ErasedProblem> {
        let names: Vec<&str> = self.problems.iter().map(|problem| problem.name).collect();
        let problem = match (name, self.problems) {
            (Some(name), problems) => &problems[choose("problem", name, &names)?],
            (None, [only]) => only,
            (None, _) => {
                let message = format!("name a problem with --problem: {}", names.join(", "));
                return Err(Failure::new(message));
            }
        };
        let refusal = |why: String| Failure::new(format!("{}: {why}", problem.name));
        problem.with_options(&self.options).map_err(refusal)
    }
}

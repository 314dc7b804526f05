//! What every subcommand gets to work with.

use crate::setup::choose;
use crate::status::{Failure, Result};
use clap::Command;
use gamesearch::erased::ErasedProblem;
use std::path::Path;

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

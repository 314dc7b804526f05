//! What every subcommand gets to work with.

use crate::setup::choose;
use crate::status::{Failure, Result};
use clap::Command;
use gamesearch::erased::ErasedProblem;
use std::cell::LazyCell;
use std::fs::File;
use std::io::Read;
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
    /// has the extensions of all the `inputs`, or that recognises their text.
    pub(super) fn problem_for(&self, inputs: &[impl AsRef<Path>]) -> Result<ErasedProblem> {
        if self.name.is_some() || self.problems.len() == 1 {
            return self.problem();
        }
        let mut claimants: Vec<&ErasedProblem> =
            self.problems.iter().filter(|_| !inputs.is_empty()).collect();
        for path in inputs.iter().map(AsRef::as_ref) {
            let text = LazyCell::new(|| opening_text(path));
            claimants.retain(|problem| problem.claims(path) || (problem.recognises)(&text));
            if claimants.is_empty() {
                break;
            }
        }
        self.problem_named(if let [only] = claimants[..] { Some(only.name) } else { None })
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

/// The start of a regular file, or else nothing. A pipe could not be read again.
fn opening_text(path: &Path) -> String {
    const MOST_BYTES: u64 = 1 << 20;
    let mut bytes = Vec::new();
    if path.is_file() {
        // Whoever reads the file for its cases reports any error.
        let _ = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
    }
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}

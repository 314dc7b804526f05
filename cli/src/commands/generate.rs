//! `generate`: valid inputs from a seed.

use super::context::Context;
use super::demands::Demands;
use super::flags::LimitFlags;
use super::sieve::{NODES_A_QUESTION, Sieve};
use crate::console;
use crate::files;
use crate::setup::Setup;
use crate::status::{Failure, Result, Status, guarded};
use crate::text::{counted, shown};
use clap::Args;
use gamesearch::erased::{Durability, ErasedProblem};
use gamesearch::{Limits, Meter, Reason};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::rc::Rc;

/// After this many repeats in a row, the size is taken to hold no more inputs.
const MOST_REPEATS: u32 = 2000;
/// Up to this many inputs are written even after a limit is reached.
const MOST_SAVED: usize = 1000;

/// Make valid inputs
#[derive(Args)]
#[command(
    after_help = "Only levels that pass the checks are kept. --time-limit holds for the whole set."
)]
pub(crate) struct Generate {
    /// The same seed gives the same inputs on every machine [default: pick one, and print it]
    #[arg(long)]
    seed: Option<u64>,
    /// From 1, the smallest cases, to 100, the judge's largest
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100))]
    size: u32,
    /// How many different inputs to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Write them here, as 1.in, 2.in and so on
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    demands: Demands,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Generate {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &context.problem()?;
        if self.count > 1 && self.output_dir.is_none() {
            return Err(Failure::new("several inputs need --output-dir"));
        }
        self.demands.ensure_possible(problem)?;
        self.output_dir.iter().try_for_each(|folder| files::ensure_writable_folder(folder))?;
        let seed = seed_or_random(self.seed);
        let LimitFlags { node_limit, time_limit, .. } = self.limits;
        let allowance = LimitFlags { node_limit: None, ..self.limits }.allowance();
        let setup = Setup::new(problem, None, false, false, allowance)?;
        let (nodes, is_sieved) =
            (node_limit.unwrap_or(NODES_A_QUESTION), !self.demands.flags().is_empty());
        let filter =
            is_sieved.then(|| Sieve::new(&setup, &self.demands, nodes, time_limit.is_none()));
        let report = Meter::run(&setup.allowance.limits, |meter| {
            let mut inputs = Vec::new();
            let made = self.make(problem, seed, filter, &mut inputs, meter);
            Ok(match made {
                Ok(()) => self.write(&inputs, &|| meter.check()),
                // Cases that pass are few and dear, so those that were found are not lost.
                Err(why) if is_sieved && (1..=MOST_SAVED).contains(&inputs.len()) => {
                    self.write(&inputs, &|| Ok(())).and(Err(why.after_writing(inputs.len())))
                }
                Err(why) => Err(why),
            })
        });
        console::end_progress();
        match report.into_outcome().map_err(|stop| Failure::new(stop.to_string()))? {
            Ok(()) => Ok(Status::Done),
            Err(Unfinished::Failed(failure)) => Err(failure),
            Err(Unfinished::Stopped(reason, written)) => {
                console::note(format_args!(
                    "incomplete: {reason}; wrote {written} of {}",
                    counted(self.count, "input")
                ));
                Ok(Status::Stopped)
            }
        }
    }
}

/// Why a set is not all there.
enum Unfinished {
    Failed(Failure),
    /// A limit was reached after this many files were written.
    Stopped(Reason, usize),
}

impl Unfinished {
    fn after_writing(self, written: usize) -> Self {
        match self {
            Self::Stopped(reason, _) => Self::Stopped(reason, written),
            failed => failed,
        }
    }
}

impl From<Failure> for Unfinished {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl Generate {
    fn make(
        &self,
        problem: &ErasedProblem,
        seed: u64,
        mut filter: Option<Sieve<'_>>,
        inputs: &mut Vec<Rc<str>>,
        meter: &Meter<'_>,
    ) -> Result<(), Unfinished> {
        let mut seen = HashSet::new();
        let mut repeats = 0;
        for index in 0.. {
            if index > 0 {
                meter.check().map_err(|reason| Unfinished::Stopped(reason, 0))?;
            }
            let mut cases = cases(problem, seed, index, self.size)?;
            if let Some(filter) = &mut filter {
                cases = filter.keep(cases, meter)?;
            }
            if cases.is_empty() {
                continue;
            }
            let text: Rc<str> = problem.join(&cases).into();
            if seen.insert(Rc::clone(&text)) {
                inputs.push(text);
                repeats = 0;
            } else {
                repeats += 1;
            }
            if inputs.len() == self.count as usize {
                break;
            }
            if repeats == MOST_REPEATS {
                let found = counted(inputs.len(), "different input");
                let size = self.size;
                Err(Failure::new(format!(
                    "size {size} gave only {found}: raise --size or lower --count"
                )))?;
            }
        }
        Ok(())
    }

    fn write(
        &self,
        inputs: &[Rc<str>],
        check: &dyn Fn() -> Result<(), Reason>,
    ) -> Result<(), Unfinished> {
        let Some(folder) = &self.output_dir else {
            console::print(&inputs[0]);
            return Ok(());
        };
        let width = self.count.to_string().len();
        let path = |index: usize| folder.join(format!("{:0width$}.in", index + 1));
        for (index, text) in inputs.iter().enumerate() {
            check().map_err(|reason| Unfinished::Stopped(reason, 0))?;
            if std::fs::read(path(index)).is_ok_and(|old| old != text.as_bytes()) {
                Err(Failure::new(format!(
                    "{} exists and holds another input: remove it, or choose another folder",
                    shown(&path(index))
                )))?;
            }
        }
        for (index, text) in inputs.iter().enumerate() {
            check().map_err(|reason| Unfinished::Stopped(reason, index))?;
            files::write_text(&path(index), Durability::Crash, [&**text])?;
        }
        console::note(format_args!(
            "wrote {} to {}",
            counted(inputs.len(), "input"),
            shown(folder)
        ));
        Ok(())
    }
}

/// The seed that was given, or a new one, which is then printed.
pub(super) fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        console::note(format_args!("seed: {seed}"));
        seed
    })
}

/// One input of a series, held to the judge's format.
pub(super) fn input(problem: &ErasedProblem, seed: u64, index: u64, size: u32) -> Result<String> {
    Ok(problem.join(&cases(problem, seed, index, size)?))
}

/// The cases of that input.
fn cases(problem: &ErasedProblem, seed: u64, index: u64, size: u32) -> Result<Vec<String>> {
    let missing = || {
        Failure::new(format!("{} has no generator: implement `Problem::generate`", problem.name))
    };
    let cases =
        guarded(problem.name, || problem.generate_cases(seed, index, size))?.ok_or_else(missing)?;
    guarded(problem.name, || problem.validate(&problem.join(&cases), None, &Limits::new()))?
        .map_err(|error| Failure::input("the output of `Problem::generate`", error))?;
    Ok(cases)
}

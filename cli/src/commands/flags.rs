//! The groups of flags that several subcommands share, and the settings that they stand for.

use super::cluster::ClusterFlags;
use crate::batch::{Batch, Job, Settings};
use crate::records::Format;
use crate::selection::{Selection, Share};
use crate::setup::{Allowance, Setup};
use crate::status::{Failure, Result, Status};
use crate::units::{duration, size};
use crate::{console, interrupt};
use clap::Args;
use gamesearch::erased::ErasedProblem;
use gamesearch::{Limits, MemoryBudget};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How to search.
#[derive(Args, Default)]
pub(super) struct SearchFlags {
    /// One of the problem's solvers
    #[arg(short, long, value_name = "NAME")]
    pub(super) solver: Option<String>,
    /// Ignore every speed hook, and search the literal rules
    #[arg(long)]
    pub(super) plain: bool,
    /// Play an impartial game so that whoever cannot move wins
    #[arg(long)]
    pub(super) misere: bool,
    #[command(flatten)]
    pub(super) limits: LimitFlags,
}

impl SearchFlags {
    pub(super) fn setup(&self, problem: &ErasedProblem) -> Result<Setup> {
        Setup::new(
            problem,
            self.solver.as_deref(),
            self.plain,
            self.misere,
            self.limits.allowance(),
        )
    }
}

/// The mechanics to do without.
#[derive(Args)]
pub(super) struct BanFlag {
    /// Ban every move that uses this mechanic; it may be repeated. `audit` lists them
    #[arg(long, value_name = "MECHANIC", conflicts_with = "hosts")]
    without: Vec<String>,
}

impl BanFlag {
    pub(super) fn apply(&self, problem: ErasedProblem) -> Result<ErasedProblem> {
        if self.without.is_empty() {
            return Ok(problem);
        }
        problem.without(&self.without).ok_or_else(|| lacks_mechanics("--without", &problem))
    }
}

pub(super) fn lacks_mechanics(flag: &str, problem: &ErasedProblem) -> Failure {
    Failure::new(format!(
        "{flag} needs a puzzle that names its mechanics, and {} does not. A plugin implements \
        `Mechanics`, and adds `.mechanics()` to its solvers",
        problem.name
    ))
}

/// How to search, with a table to ask first.
#[derive(Args)]
pub(super) struct LookupFlags {
    /// Look positions up in a saved table, and search only what it lacks. A table from another build
    /// is checked first, and its file then records that
    #[arg(long, value_name = "FILE", conflicts_with = "plain")]
    pub(super) table: Option<PathBuf>,
    #[command(flatten)]
    pub(super) search: SearchFlags,
}

impl LookupFlags {
    pub(super) fn setup(&self, problem: &ErasedProblem) -> Result<Setup> {
        let setup = self.search.setup(problem)?;
        match &self.table {
            Some(path) => setup.with_table(path, self.search.solver.is_some()),
            None => Ok(setup),
        }
    }
}

#[derive(Args, Default)]
pub(super) struct LimitFlags {
    /// Threads, for a batch and inside one search [default: all cores]
    #[arg(short, long, value_name = "N", help_heading = "Limits", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(super) jobs: Option<u16>,
    /// Time for each case, such as 500ms, 5s or 2h
    #[arg(long, value_name = "TIME", help_heading = "Limits", value_parser = duration)]
    pub(super) time_limit: Option<Duration>,
    /// Memory for the process, such as 1GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", help_heading = "Limits", value_parser = size)]
    pub(super) memory_limit: Option<u64>,
    /// Nodes for each case
    #[arg(long, value_name = "N", help_heading = "Limits")]
    pub(super) node_limit: Option<u64>,
}

impl LimitFlags {
    pub(super) fn allowance(&self) -> Allowance {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or_else(cores, usize::from);
        let memory =
            self.memory_limit.map_or_else(MemoryBudget::default, MemoryBudget::for_process);
        let mut limits = Limits::new()
            .threads(jobs)
            .memory(memory.clone())
            .cancel_on(interrupt::cancel().clone())
            .on_progress(console::search_progress);
        if let Some(time) = self.time_limit {
            limits = limits.time(time);
        }
        if let Some(nodes) = self.node_limit {
            limits = limits.nodes(nodes);
        }
        Allowance { limits, memory, jobs }
    }
}

/// What to run on, and where results go.
#[derive(Args)]
pub(super) struct BatchFlags {
    /// Files or directories; stdin if absent or `-`
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The same as naming them with no flag
    #[arg(short, long, value_name = "PATH", num_args = 1..)]
    input: Vec<PathBuf>,
    /// Only these cases of each input: one (5), a range (3-7), or every Nth from the Kth (2/8)
    #[arg(long, value_name = "CASES")]
    pub(super) case: Option<Selection>,
    #[arg(long, default_value = "judge")]
    pub(super) format: Format,
    /// Print nodes, time and memory on stderr
    #[arg(long)]
    pub(super) stats: bool,
    /// Use the disk there when memory runs short, and save the work, so that the same command goes
    /// on where it stopped
    #[arg(long, value_name = "DIR", help_heading = "Limits", conflicts_with = "hosts")]
    pub(super) work_dir: Option<PathBuf>,
    /// Write NAME.out for each input, keeping subfolders
    #[arg(long, value_name = "DIR", help_heading = "Batches")]
    pub(super) output_dir: Option<PathBuf>,
    /// Skip the inputs whose output was made from the same text, settings and rules
    #[arg(long, requires = "output_dir", help_heading = "Batches")]
    pub(super) resume: bool,
    /// Take only the Kth of N shares of the inputs, from 1
    #[arg(long, value_name = "K/N", help_heading = "Batches")]
    pub(super) shard: Option<Share>,
    #[command(flatten)]
    pub(super) cluster: ClusterFlags,
}

impl BatchFlags {
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        [&self.paths[..], &self.input].concat()
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            inputs: self.inputs(),
            cases: self.case.unwrap_or(Selection::ALL),
            share: self.shard,
            format: self.format,
            shows_stats: self.stats,
            output_dir: self.output_dir.clone(),
            resumes: self.resume,
            work_dir: self.work_dir.clone(),
            expects: false,
            mechanics: Vec::new(),
            picture: None,
            proof: None,
            has_stdout: self.cluster.is_first_process(),
        }
    }

    /// Runs the job of the subcommand `name`, with the other processes if there are any.
    pub(super) fn run(&self, name: &str, batch: &Batch<'_>, job: &dyn Job) -> Result<Status> {
        batch.run(job, || self.cluster.join(name, batch))
    }
}

/// One input.
#[derive(Args)]
pub(super) struct InputFlag {
    /// The input; stdin if absent
    #[arg(value_name = "FILE", conflicts_with = "input")]
    path: Option<PathBuf>,
    /// The same as naming it with no flag
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,
}

impl InputFlag {
    pub(super) fn named(&self) -> Option<&Path> {
        self.path.as_deref().or(self.input.as_deref())
    }

    pub(super) fn or_stdin(&self) -> &Path {
        self.named().unwrap_or("-".as_ref())
    }
}

/// One position of one input.
#[derive(Args)]
pub(super) struct PickFlags {
    /// The case of the input, from 1
    #[arg(long, value_name = "N")]
    pub(super) case: Option<usize>,
    /// The start of the case, from 1, if it has several
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) start: usize,
}

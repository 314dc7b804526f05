//! `audit`: its flags.

use super::auditing::Auditing;
use super::context::Context;
use super::demands::Demands;
use super::flags::{BanFlag, BatchFlags, SearchFlags};
use crate::batch::{Batch, Settings};
use crate::interrupt;
use crate::pictures::audit;
use crate::pictures::page::Page;
use crate::status::{Failure, Result, Status};
use clap::{Arg, Args};
use serde_json::json;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

/// Find each level's par, its distinct solutions, and the mechanics that it needs
#[derive(Args)]
#[command(
    after_help = "Exit status: 1 if a level fails a check, 3 if a limit left a question unknown.",
    mut_args = adapt_help
)]
pub(crate) struct Audit {
    /// Write a page that shows levels against mechanics, and plays each distinct solution
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    ban: BanFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    demands: Demands,
    #[command(flatten)]
    batch: BatchFlags,
}

fn adapt_help(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "misere" | "hosts" | "process" | "join_timeout" => flag.hide(true),
        "time_limit" => flag.help("Time for each question about a level, such as 500ms, 5s or 2h"),
        "node_limit" => flag.help("Nodes for each question about a level"),
        _ => flag,
    }
}

impl Audit {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = context.problem_for(&self.batch.inputs())?;
        if problem.two_players {
            return Err(Failure::new(
                "audit is for puzzles; `explore --measures` measures a game for two",
            ));
        }
        if self.batch.cluster.hosts.is_some() {
            return Err(Failure::new("audit cannot share one search among --hosts; use --shard"));
        }
        self.demands.ensure_possible(&problem)?;
        let setup = self.search.setup(&self.ban.apply(problem)?)?;
        if self.search.solver.is_some() && setup.exact_solver() != setup.solver {
            return Err(Failure::new(format!(
                "audit needs an exact solver, and {} is not",
                setup.solver
            )));
        }
        let (picture, mechanics) = (self.html.clone(), self.demands.needs.clone());
        let batch = Batch::new(&setup, Settings { picture, mechanics, ..self.batch.settings() })?;
        let page = self.html.as_ref().map(|_| Page::new(&audit::PAGE));
        let job = Auditing { setup: &setup, demands: &self.demands, page, has_gaps: false.into() };
        let status = self.batch.run("audit", &batch, &job)?;
        if let Some((page, path)) = job.page.as_ref().zip(self.html.as_ref()) {
            // A failed check hides from the status whether a question was left open.
            let is_settled = matches!(status, Status::Done | Status::Differs)
                && !interrupt::cancel().is_cancelled();
            let is_complete = is_settled && !job.has_gaps.load(Relaxed);
            let about = json!({ "problem": setup.problem.name, "without": setup.problem.banned });
            page.write(about, path, is_complete)?;
        }
        Ok(status)
    }
}

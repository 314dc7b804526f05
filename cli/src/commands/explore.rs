//! `explore`: its flags, and `--dot`.

use super::context::Context;
use super::exploring::Exploring;
use super::flags::{BanFlag, BatchFlags, SearchFlags};
use crate::batch::{Batch, Settings};
use crate::picking::pick_case;
use crate::pictures::page::Page;
use crate::pictures::{dot, levels};
use crate::setup::Setup;
use crate::status::{Failure, Result, Status};
use crate::{console, files, source};
use clap::Args;
use gamesearch::erased::{Analysed, Detail, Durability, Solution, best_line};
use gamesearch::{Limits, Meter, Reason, Stop};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

/// Graphviz takes minutes over larger graphs, and nobody can read them.
const MOST_DRAWN_STATES: u64 = 500;

/// Visit every reachable state, and measure each level
#[derive(Args)]
pub(crate) struct Explore {
    /// Also count shortest solutions and dead ends, or won, lost and drawn states, and find the
    /// best first moves and the hardest states. This holds the whole graph in memory
    #[arg(long, conflicts_with = "hosts")]
    measures: bool,
    /// Count the states that differ only by a symmetry as one
    #[arg(long, conflicts_with_all = ["plain", "without"])]
    merged: bool,
    /// Count only the states within this many moves
    #[arg(long, value_name = "N", conflicts_with_all = ["measures", "dot", "html"])]
    max_depth: Option<u64>,
    /// Draw one small graph for Graphviz
    #[arg(long, value_name = "FILE", conflicts_with = "hosts")]
    dot: Option<PathBuf>,
    /// Write a page that shows and ranks the levels; it implies --measures
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hosts", "dot"])]
    html: Option<PathBuf>,
    #[command(flatten)]
    ban: BanFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    batch: BatchFlags,
}

impl Explore {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &self.ban.apply(context.problem_for(&self.batch.inputs())?)?;
        let setup = self.batch.cluster.adapt(self.search.setup(problem)?)?;
        let picture = self.dot.clone().or(self.html.clone());
        let batch = Batch::new(&setup, Settings { picture, ..self.batch.settings() })?;
        if let Some(file) = &self.dot {
            let [entry] = &batch.entries[..] else {
                return Err(Failure::new("--dot draws one input: name a single file"));
            };
            let several = || Failure::new("--dot draws one case: give --case a single number");
            let case =
                self.batch.case.map(|cases| cases.single().ok_or_else(several)).transpose()?;
            if let Err(stop) = draw(&setup, self.merged, &entry.path, case, file)? {
                console::note(format_args!("unknown: {stop}"));
                return Ok(Status::of_stop(stop.reason()));
            }
        }
        let job = Exploring {
            setup: &setup,
            measures: self.measures || self.html.is_some(),
            merged: self.merged,
            max_depth: self.max_depth,
            has_one_input: !batch.is_plural,
            has_one_case: AtomicBool::new(false),
            page: self.html.as_ref().map(|_| Page::new(&levels::PAGE)),
        };
        // The processes of a cluster must agree on what they count too.
        let name = format!("explore {:?} {}", self.max_depth, self.merged);
        let status = self.batch.run(&name, &batch, &job)?;
        if let Some((page, path)) = job.page.as_ref().zip(self.html.as_ref()) {
            let about = json!({ "problem": problem.name, "merged": self.merged, "columns": job.measured() });
            page.write(about, path, status == Status::Done)?;
        }
        Ok(status)
    }
}

fn draw(
    setup: &Setup,
    merged: bool,
    input: &Path,
    case: Option<usize>,
    file: &Path,
) -> Result<Result<(), Stop>> {
    let (name, picked) = pick_case(&source::name(input), source::load(input, setup)?, case)?;
    let case = picked.case;
    let request = &mut setup.exact_request(Detail::Moves);
    let mut is_too_large = false;
    let report = Meter::run(&setup.allowance.limits, |meter| {
        let analyse = |line: Option<&Solution>| {
            meter.delegate(|limits: &Limits| {
                case.analyse(&limits.clone().nodes(MOST_DRAWN_STATES), merged, line)
            })
        };
        let mut solution = match analyse(None) {
            Ok(_) => request.within(meter, |request| case.solve(request))?,
            Err(stop) => {
                is_too_large = stop.reason() == Reason::Nodes;
                return Err(stop);
            }
        };
        let mut names = Vec::new();
        let most = MOST_DRAWN_STATES as usize;
        best_line(&*case, &solution, most, request, meter, &mut |step| names.push(step.0.clone()))?;
        solution.moves = names;
        analyse(Some(&solution))
    });
    if is_too_large {
        return Err(Failure::new(format!(
            "the graph is too large to draw: it has more than {MOST_DRAWN_STATES} states. \
            Without --dot they can be counted"
        )));
    }
    match report.into_outcome() {
        Ok(Analysed { drawing: Some(drawing), .. }) => {
            files::write_text(file, Durability::PowerCut, [&*dot::render(&name, &drawing)]).map(Ok)
        }
        other => Ok(other.map(drop)),
    }
}

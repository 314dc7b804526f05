//! Solving: the command with no subcommand.

use super::context::Context;
use super::flags::{BanFlag, BatchFlags, LookupFlags};
use super::proofs::Proofs;
use crate::batch::{Batch, Done, Job, Settings};
use crate::lists::{Gap, Layout, List};
use crate::pictures::page::Page;
use crate::pictures::story;
use crate::place::Place;
use crate::records::{self, Fields};
use crate::selection::Indices;
use crate::setup::Setup;
use crate::status::{Failure, Result, Status};
use crate::{interrupt, transcript};
use clap::Args;
use gamesearch::erased::{Detail, InputCase, Position, Request, Solution};
use gamesearch::plugin::Value;
use gamesearch::{Known, Meter, Stop};
use serde_json::json;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The solver behind `--any`.
const ANYTIME: &str = "anytime";

/// Proved answers to puzzles and games
#[derive(Args)]
pub(crate) struct Solve {
    /// Also print the solution, or the best play
    #[arg(long)]
    moves: bool,
    /// In a game for two, also print the value of every move, or every winning move
    #[arg(long)]
    all_moves: bool,
    /// Take any plan: the first that is found, or with a time or node limit, the best by then
    #[arg(long, conflicts_with = "hosts")]
    any: bool,
    /// Judge each answer against the .ans, .out or .a file beside its input
    #[arg(long)]
    expect: bool,
    /// Write a page that steps through the solution
    #[arg(long, value_name = "FILE", conflicts_with = "hosts")]
    html: Option<PathBuf>,
    /// Also save what the answers rest on, for `table verify` to check
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hosts", "resume", "shard"])]
    proof: Option<PathBuf>,
    /// The seed of a randomised solver, such as evolve
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    ban: BanFlag,
    #[command(flatten)]
    lookup: LookupFlags,
    #[command(flatten)]
    batch: BatchFlags,
}

impl Solve {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &self.ban.apply(context.problem_for(&self.batch.inputs())?)?;
        if !problem.banned.is_empty() && (self.proof.is_some() || self.lookup.table.is_some()) {
            return Err(Failure::new(
                "--table and --proof are about the full game, and cannot be used with --without",
            ));
        }
        let mut setup = self.lookup.setup(problem)?;
        if self.any && problem.two_players {
            return Err(Failure::new("--any is for puzzles: a game for two has no plans"));
        }
        if self.any && self.lookup.search.solver.is_none() && setup.table.is_none() {
            setup.solver = ANYTIME;
        }
        let asked_for = setup.solver;
        let setup = self.batch.cluster.adapt(setup)?;
        if self.lookup.search.solver.is_some() && setup.solver != asked_for {
            return Err(Failure::new(format!(
                "only the {} solver can run with --hosts",
                setup.solver
            )));
        }
        if self.all_moves && !problem.two_players {
            return Err(Failure::new(
                "--all-moves is for games of two; for a puzzle, `explore --measures` lists the best first moves",
            ));
        }
        if self.expect && self.batch.inputs().is_empty() {
            return Err(Failure::new("--expect needs files: stdin has no answer file beside it"));
        }
        if setup.table.is_some() && self.batch.cluster.hosts.is_some() {
            return Err(Failure::new("--table cannot be used with --hosts"));
        }
        let (picture, proof) = (self.html.clone(), self.proof.clone());
        let batch = Batch::new(
            &setup,
            Settings { expects: self.expect, picture, proof, ..self.batch.settings() },
        )?;
        let proofs = self.proof.as_deref().map(|path| Proofs::new(path, &batch)).transpose()?;
        let job = Solving {
            setup: &setup,
            flags: self,
            page: Page::new(&story::PAGE),
            proofs,
            own_parts: Mutex::default(),
        };
        let status = self.batch.run("solve", &batch, &job)?;
        if let Some(proofs) = job.proofs {
            proofs.write(&setup)?;
        }
        if let Some(path) = &self.html {
            job.page.write(json!({ "problem": problem.name }), path, status == Status::Done)?;
        }
        Ok(status)
    }
}

struct Solving<'a> {
    setup: &'a Setup,
    flags: &'a Solve,
    page: Page,
    proofs: Option<Proofs<'a>>,
    /// The tablebase's part for each case that it was made from, by the indices of input and case.
    own_parts: Mutex<HashMap<(usize, usize), usize>>,
}

impl Job for Solving<'_> {
    fn blank(&self) -> Fields {
        let mut fields = records::fields(json!({
            "solver": self.setup.solver,
            "status": null,
            "answer": null,
            "optimal": null,
        }));
        fields.extend(self.takes_any_plan().then(|| ("at_least".to_owned(), json!(null))));
        fields.insert("moves".to_owned(), json!(null));
        fields.extend(self.flags.all_moves.then(|| ("all_moves".to_owned(), json!(null))));
        fields
    }

    fn request(&self) -> Request<'static> {
        let detail = match self.flags {
            Solve { all_moves: true, .. } => Detail::EveryMove,
            Solve { proof: Some(_), .. } if !self.setup.problem.two_players => Detail::Moves,
            Solve { moves: false, html: None, .. } => Detail::Value,
            _ => Detail::Moves,
        };
        Request { seed: self.flags.seed, ..self.setup.request(detail) }
    }

    fn lists(&self) -> Vec<(&'static str, Layout)> {
        vec![("moves", self.moves_layout()), ("all_moves", Layout::Lines)]
    }

    fn opened(&self, input: usize, text: &str, cases: &[InputCase], picked: Indices) -> Result<()> {
        if let Some(table) = &self.setup.table {
            let parts = table.in_use.own_parts(&self.setup.problem, text, cases);
            let own = |index: usize| Some(((input, index), parts[index]?));
            self.own_parts().extend(picked.iter().filter_map(own));
        }
        self.proofs.iter().try_for_each(|proofs| {
            let picked: Vec<_> = picked.iter().map(|index| &cases[index]).collect();
            proofs.set_input(self.setup, text, cases, &picked)
        })
    }

    fn page(&self) -> Option<&Page> {
        self.flags.html.as_ref().map(|_| &self.page)
    }

    fn signature(&self) -> Fields {
        let Solve { moves, all_moves, seed, .. } = *self.flags;
        let solver = self.setup.problem.solver_for(self.setup.solver, false);
        let may_be_random = !(solver.exact && solver.searches);
        let mut signature = records::fields(json!({
            "subcommand": "solve",
            "solver": solver.name,
            "plain": self.setup.plain,
            "moves": moves,
            "all_moves": all_moves,
            "seed": may_be_random.then_some(seed),
        }));
        if solver.name == ANYTIME {
            let limits = &self.flags.lookup.search.limits;
            let seconds = limits.time_limit.map(|time| time.as_secs_f64());
            signature.insert(
                "limits".to_owned(),
                json!([seconds, limits.node_limit, limits.memory_limit]),
            );
        }
        signature
    }

    fn run(
        &self,
        place: &Place,
        case: &dyn Position,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<Done, Stop> {
        let number = place.order.1 + 1;
        if let Some(table) = &self.setup.table {
            let own_part = self.own_parts().get(&place.order).copied();
            request.table = table.part_for(case, own_part)?;
        }
        let solution = request.within(meter, |request| case.solve(request))?;
        let lists_moves = self.flags.moves || self.flags.all_moves;
        let mut gap = solution.cut_short.filter(|_| lists_moves).map(Gap::Moves);
        if !solution.optimal && self.takes_any_plan() && interrupt::cancel().is_cancelled() {
            gap = Some(Gap::BetterPlan);
        }
        if self.flags.html.is_some()
            && let Err(stop) = story::add(&self.page, place, case, &solution, request, meter)
        {
            gap.get_or_insert(Gap::Page(stop.reason()));
        }
        let proved = self
            .proofs
            .as_ref()
            .map(|proofs| proofs.add(self.setup, (number, case), &solution, request, meter));
        let (note, lack) = proved.transpose()?.unwrap_or_default();
        let done = self.describe(case, solution, gap.or(lack));
        Ok(Done { note: joined(done.note, note), ..done })
    }
}

impl Solving<'_> {
    fn own_parts(&self) -> MutexGuard<'_, HashMap<(usize, usize), usize>> {
        self.own_parts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn takes_any_plan(&self) -> bool {
        self.flags.any || self.setup.problem.solver_for(self.setup.solver, false).is_implicit
    }

    fn moves_layout(&self) -> Layout {
        Layout::of_moves(self.setup.problem.move_separator)
    }

    fn describe(&self, case: &dyn Position, solution: Solution, gap: Option<Gap>) -> Done {
        let repeats_answer = self.flags.moves && transcript::ends_in_its_moves(case, &solution);
        let bounds = self.takes_any_plan().then(|| solution.bounds());
        let Solution { text: answer, optimal, moves, rated, start, dissent, .. } = solution;
        let mut lists = Vec::new();
        if self.flags.moves {
            let layout = if repeats_answer { Layout::Hidden } else { self.moves_layout() };
            lists.push((List::of("moves", moves), layout));
        }
        if self.flags.all_moves {
            let len = rated.count();
            let item = Box::new(move |index| {
                let (name, value) = rated.get(index).expect("a list is asked only for its items");
                json!({ "move": name, "value": value_as_json(value) })
            });
            lists.push((List { field: "all_moves", len, item }, Layout::Lines));
        }
        let unproved = (!optimal).then(|| match bounds.flatten() {
            Some((least, cost)) => {
                format!("this plan is not proved shortest: {}", Known::CostBetween(least, cost))
            }
            None => "this plan is not proved shortest".to_owned(),
        });
        let begins = (start > 0 && self.flags.moves)
            .then(|| format!("the moves begin at start {}", start + 1));
        let note = joined(unproved, begins);
        let mut fields = records::fields(json!({ "answer": answer, "optimal": optimal }));
        if let Some((least, cost)) = bounds.flatten() {
            fields.extend(records::fields(json!({ "at_least": least, "at_most": cost })));
        }
        Done {
            text: answer.clone(),
            answer,
            fields,
            lists,
            gap,
            note,
            doubt: dissent,
            rejection: None,
        }
    }
}

fn joined(note: Option<String>, other: Option<String>) -> Option<String> {
    note.into_iter().chain(other).reduce(|note, other| note + "; " + &other)
}

/// A move's value for the player who makes it, as JSON.
fn value_as_json(value: Value) -> serde_json::Value {
    match value {
        Value::Score(score) => score.into(),
        Value::Fate(fate) => fate.to_string().into(),
        _ if value.result().is_gt() => "win".into(),
        _ => "loss".into(),
    }
}

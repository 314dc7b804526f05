//! `generate --min-moves`: which cases are solvable, and hard enough.

use crate::setup::Setup;
use crate::status::{Failure, Result, guarded};
use crate::text::counted;
use gamesearch::erased::{Detail, Request, Solution, shows_a_fault};
use gamesearch::plugin::Value;
use gamesearch::{Limits, Meter};

/// A case is passed over after this many nodes, unless `--node-limit` says otherwise. Nodes on one
/// thread are the same on every machine, and so a seed gives the same cases.
pub(super) const NODES_A_CASE: u64 = 10_000_000;
/// With no time limit, it gives up after this many cases or nodes with no success.
const MOST_MISSES: u64 = 100_000;
const MOST_MISSED_NODES: u64 = 50_000_000;

pub(super) struct HardCases<'a> {
    setup: &'a Setup,
    request: Request<'static>,
    least: u64,
    nodes_a_case: u64,
    gives_up: bool,
    /// The cases since the last success, and the meter's nodes then.
    misses: u64,
    nodes_at_success: u64,
    /// The most moves that any of those cases needed.
    best_miss: Option<u64>,
}

impl<'a> HardCases<'a> {
    pub(super) fn new(setup: &'a Setup, least: u64, nodes_a_case: u64, gives_up: bool) -> Self {
        let request = setup.exact_request(Detail::Value);
        let (misses, nodes_at_success, best_miss) = (0, 0, None);
        Self { setup, request, least, nodes_a_case, gives_up, misses, nodes_at_success, best_miss }
    }

    /// Those of the `cases` that need the moves.
    pub(super) fn keep(&mut self, cases: Vec<String>, meter: &Meter<'_>) -> Result<Vec<String>> {
        let mut kept = Vec::new();
        for case in cases {
            let moves = self.fewest_moves(&case, meter)?;
            if moves >= Some(self.least) {
                kept.push(case);
                (self.misses, self.best_miss) = (0, None);
                self.nodes_at_success = meter.stats().nodes();
            } else {
                self.misses += 1;
                self.best_miss = self.best_miss.max(moves);
            }
        }
        let missed_nodes = meter.stats().nodes() - self.nodes_at_success;
        if self.gives_up && (self.misses >= MOST_MISSES || missed_nodes >= MOST_MISSED_NODES) {
            return Err(self.surrender());
        }
        Ok(kept)
    }

    /// `None` if the case has no solution, or if none is proved shortest within the limits.
    fn fewest_moves(&mut self, case: &str, meter: &Meter<'_>) -> Result<Option<u64>> {
        let problem = &self.setup.problem;
        let solved = guarded(problem.name, || {
            let read = problem.read(&problem.join(&[case]), None, &Limits::new()).ok()?;
            let case = &read.first()?.case;
            Some(meter.delegate(|limits| {
                self.request.limits = limits.clone().threads(1).nodes(self.nodes_a_case);
                case.solve(&mut self.request)
            }))
        })?;
        match solved {
            Some(Ok(Solution { value: Value::Solved(cost), optimal: true, .. })) => Ok(Some(cost)),
            Some(Err(stop)) if shows_a_fault(stop.reason()) => {
                let message = format!("{stop}\nin the case\n{}", case.trim_end());
                Err(Failure::Unfinished(message, stop.reason()))
            }
            _ => Ok(None),
        }
    }

    fn surrender(&self) -> Failure {
        let (least, tried) = (counted(self.least, "move"), counted(self.misses, "case"));
        let best = self
            .best_miss
            .map_or("none was solved".to_owned(), |most| format!("the most was {most}"));
        Failure::new(format!(
            "none of {tried} in a row was proved to need {least}, and {best}: change --size, lower \
            --min-moves, or give a --time-limit to try for longer"
        ))
    }
}

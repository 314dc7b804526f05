//! Picks the generated cases that meet the [demands](super::demands).

use super::demands::{Demands, Miss};
use crate::setup::Setup;
use crate::status::{Failure, Result, guarded};
use crate::text::{counted, printable};
use gamesearch::erased::{Audit, Detail, Position, Request, shows_a_fault};
use gamesearch::{Limits, Meter};

/// A question about a case is given up after this many nodes, unless `--node-limit` says otherwise.
/// Nodes on one thread are the same on every machine, and so a seed gives the same cases.
pub(super) const NODES_A_QUESTION: u64 = 10_000_000;
/// With no time limit, it gives up after this many cases or nodes with no success.
const MOST_MISSES: u64 = 100_000;
const MOST_MISSED_NODES: u64 = 50_000_000;

pub(super) struct Sieve<'a> {
    setup: &'a Setup,
    demands: &'a Demands,
    request: Request<'static>,
    nodes_a_question: u64,
    gives_up: bool,
    /// The cases since the last success, and the meter's nodes then.
    misses: u64,
    nodes_at_success: u64,
    /// The greatest par among those cases.
    longest_miss: Option<u64>,
    /// The mechanics of `--needs` that no case has had so far.
    unseen: Vec<String>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        demands: &'a Demands,
        nodes_a_question: u64,
        gives_up: bool,
    ) -> Self {
        Self {
            setup,
            demands,
            request: setup.exact_request(Detail::Moves),
            nodes_a_question,
            gives_up,
            misses: 0,
            nodes_at_success: 0,
            longest_miss: None,
            unseen: demands.needs.clone(),
        }
    }

    /// Those of the `cases` that are proved to pass.
    pub(super) fn keep(&mut self, cases: Vec<String>, meter: &Meter<'_>) -> Result<Vec<String>> {
        const MOST_WITHOUT_MECHANIC: u64 = 1000;
        let (problem, mut kept) = (&self.setup.problem, Vec::new());
        for text in cases {
            let passes = guarded(problem.name, || {
                let read =
                    problem.read(&problem.join(&[&text]), None, &Limits::new()).unwrap_or_default();
                read.first().map_or(Ok(false), |record| self.passes(&*record.case, &text, meter))
            })??;
            self.misses += 1;
            if passes {
                kept.push(text);
                (self.misses, self.longest_miss) = (0, None);
                self.nodes_at_success = meter.stats().nodes();
            }
        }
        if let Some(name) = self.unseen.first().filter(|_| self.misses >= MOST_WITHOUT_MECHANIC) {
            let (tried, name) = (counted(self.misses, "case"), printable(name));
            return Err(Failure::new(format!(
                "none of {tried} has the mechanic `{name}`; `audit` lists those of a level"
            )));
        }
        let missed_nodes = meter.stats().nodes() - self.nodes_at_success;
        if self.gives_up && (self.misses >= MOST_MISSES || missed_nodes >= MOST_MISSED_NODES) {
            return Err(self.surrender());
        }
        Ok(kept)
    }

    fn passes(&mut self, case: &dyn Position, text: &str, meter: &Meter<'_>) -> Result<bool> {
        let mechanics = case.mechanics();
        self.unseen.retain(|name| !mechanics.contains(name));
        if !self.demands.needs.iter().all(|name| mechanics.contains(name)) {
            return Ok(false);
        }
        let miss = meter.delegate(|limits| {
            Meter::run(&limits.clone().threads(1).nodes(self.nodes_a_question), |meter| {
                let mut audit = Audit::new(case, &mut self.request, meter);
                self.longest_miss = self.longest_miss.max(audit.par().clone()?);
                Ok(self.demands.miss(&mut audit))
            })
        });
        match miss {
            Err(stop) | Ok(Some(Miss::Unknown(stop))) if shows_a_fault(stop.reason()) => {
                let message = format!("{stop}\nin the case\n{}", text.trim_end());
                Err(Failure::Unfinished(message, stop.reason()))
            }
            miss => Ok(matches!(miss, Ok(None))),
        }
    }

    fn surrender(&self) -> Failure {
        let (tried, flags) = (counted(self.misses, "case"), self.demands.flags().join(" "));
        let longest = self.longest_miss.map_or("none was solved".to_owned(), |most| {
            format!("of their pars the most was {most}")
        });
        Failure::new(format!(
            "none of {tried} in a row was proved to pass {flags}, and {longest}: change --size, ask \
            for less, or give a --time-limit to try for longer"
        ))
    }
}

//! A problem, a solver and limits: all that a search needs but its case.

use crate::status::{Failure, Result};
use crate::table_flag::Table;
use crate::text::shown;
use gamesearch::erased::{Detail, ErasedProblem, Mode, Request};
use gamesearch::{Limits, MemoryBudget};
use std::path::Path;

/// A problem, and how to search it.
pub(crate) struct Setup {
    pub(crate) problem: ErasedProblem,
    /// The solver that really runs.
    pub(crate) solver: &'static str,
    pub(crate) plain: bool,
    pub(crate) misere: bool,
    pub(crate) allowance: Allowance,
    pub(crate) table: Option<Table>,
}

/// The limits, the memory and the threads that searches may use.
pub(crate) struct Allowance {
    pub(crate) limits: Limits,
    pub(crate) memory: MemoryBudget,
    pub(crate) jobs: usize,
}

impl Setup {
    /// Chooses the mode and the solver. `solver` is a name as typed, or `None` for the default.
    pub(crate) fn new(
        problem: &ErasedProblem,
        solver: Option<&str>,
        plain: bool,
        misere: bool,
        allowance: Allowance,
    ) -> Result<Self> {
        let name = problem.name;
        let problem = if misere { problem.in_mode(Mode::Misere) } else { Some(problem.clone()) };
        let Some(problem) = problem else {
            return Err(Failure::new(format!(
                "--misere needs an impartial game, and {name} does not implement `Impartial`"
            )));
        };
        let names: Vec<&str> = problem.solvers.iter().map(|solver| solver.name).collect();
        let play = match problem.banned[..] {
            _ if misere => " under misère play",
            [_, ..] => " under --without",
            [] => "",
        };
        let kind = format!("solver for {name}{play}");
        let chosen = solver.map_or(Ok(0), |wanted| choose(&kind, wanted, &names))?;
        let solver = problem.solver_for(names[chosen], plain).name;
        Ok(Self { problem, solver, plain, misere, allowance, table: None })
    }

    /// Opens the tablebase at `path`. If it lacks the solver's kind of values, another solver is
    /// chosen, unless the user named this one (`is_named`), which is then an error.
    pub(crate) fn with_table(mut self, path: &Path, is_named: bool) -> Result<Self> {
        let table = Table::open(path, &self.problem, self.misere, &self.allowance.limits)?;
        let serves = |name: &&str| table.in_use.serves(&self.problem, name);
        if !serves(&self.solver) {
            let other = self.problem.solvers.iter().map(|solver| solver.name).find(serves);
            self.solver = other.filter(|_| !is_named).ok_or_else(|| {
                let advice = other.map(|name| format!("; try --solver {name}")).unwrap_or_default();
                Failure::new(format!(
                    "{}: it lacks the values that {} gives{advice}",
                    shown(path),
                    self.solver
                ))
            })?;
        }
        Ok(Self { table: Some(table), ..self })
    }

    pub(crate) fn request(&self, detail: Detail) -> Request<'static> {
        Request {
            solver: Some(self.solver),
            plain: self.plain,
            ..Request::new(self.allowance.limits.clone(), detail)
        }
    }

    /// The solver for a command that needs proofs: the chosen one if it is exact, or else the first
    /// that is.
    pub(crate) fn exact_solver(&self) -> &'static str {
        let exact = self.problem.solvers.iter().filter(|solver| solver.exact);
        let mut names = exact.map(|solver| solver.name);
        names.clone().find(|&name| name == self.solver).or(names.next()).unwrap_or(self.solver)
    }

    pub(crate) fn exact_request(&self, detail: Detail) -> Request<'static> {
        Request { solver: Some(self.exact_solver()), ..self.request(detail) }
    }

    /// Runs `work` once on each of `--jobs` threads.
    pub(crate) fn on_every_thread<T: Send>(&self, work: &(dyn Fn() -> T + Sync)) -> Result<Vec<T>> {
        std::thread::scope(|scope| {
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, work);
            let threads: std::io::Result<Vec<_>> = (0..self.allowance.jobs).map(start).collect();
            let threads = threads.map_err(|error| {
                Failure::new(format!("cannot start {} threads: {error}", self.allowance.jobs))
            })?;
            let finish = |thread: std::thread::ScopedJoinHandle<'_, T>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            Ok(threads.into_iter().map(finish).collect())
        })
    }
}

/// The index of the name that is `wanted`, or a message that offers the nearest.
pub(crate) fn choose(kind: &str, wanted: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(wanted)).ok_or_else(|| {
        let likeness = |name: &str| strsim::jaro_winkler(&wanted.to_lowercase(), name);
        let nearest = names.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        let guess = nearest
            .filter(|name| likeness(name) > 0.6)
            .map(|name| format!(" Did you mean `{name}`?"));
        Failure::new(format!(
            "`{wanted}` is not a {kind}.{} The choices are: {}",
            guess.unwrap_or_default(),
            names.join(", ")
        ))
    })
}

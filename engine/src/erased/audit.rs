//! Answers a designer's questions about one level, each under limits of its own.

use super::{Counted, Detail, PlayState, Position, Request, Solution};
use crate::plugin::Value;
use crate::store::hash_of;
use crate::{Meter, Report, Stop};
use hashbrown::HashMap;

/// The cost of a shortest solution, `None` if there is none, or why that is not known.
pub type Par = Result<Option<u64>, Stop>;

/// The audit of one level. Each question is searched when it is first asked.
pub struct Audit<'a, 'r> {
    case: &'a dyn Position,
    request: &'a mut Request<'r>,
    meter: &'a Meter<'a>,
    par: Par,
    /// The shortest solutions that are known. One that avoids a mechanic spares a search.
    lines: Vec<Solution>,
    counted: Option<Result<Counted, Stop>>,
    without: HashMap<String, Par>,
}

impl<'a, 'r> Audit<'a, 'r> {
    /// Finds par with the exact solver of the `request`. Each search gets all the limits of `meter`.
    pub fn new(case: &'a dyn Position, request: &'a mut Request<'r>, meter: &'a Meter<'a>) -> Self {
        request.detail = Detail::Moves;
        let (lines, without) = (Vec::new(), HashMap::new());
        let mut audit = Self { case, request, meter, par: Ok(None), lines, counted: None, without };
        let solved = audit.ask(0, 1, |request| case.solve(request));
        audit.par = solved.as_ref().map(cost_of).map_err(Stop::clone);
        audit.lines.extend(solved.ok());
        audit
    }

    /// Runs one search. Its `topic` keeps its checkpoints apart from those of the others.
    fn ask<T>(
        &mut self,
        topic: u64,
        sharers: usize,
        search: impl FnOnce(&mut Request<'_>) -> Report<T>,
    ) -> Result<T, Stop> {
        self.meter.delegate_afresh(sharers as u32, |limits| {
            self.request.limits = limits.shaped_by(topic);
            search(self.request)
        })
    }

    /// The par of the level.
    pub fn par(&self) -> &Par {
        &self.par
    }

    /// Its shortest solutions, or `None` if par is unknown or there is no solution.
    pub fn solutions(&mut self) -> Option<&Result<Counted, Stop>> {
        let (case, &par) = (self.case, self.par.as_ref().ok()?.as_ref()?);
        if self.counted.is_none() {
            let counted = self.ask(0, 1, |request| case.solutions(par, request));
            self.lines.extend(counted.iter().flat_map(|counted| counted.examples.clone()));
            self.counted = Some(counted);
        }
        self.counted.as_ref()
    }

    /// The par of the level without a `mechanic`.
    pub fn par_without(&mut self, mechanic: &str) -> &Par {
        if !self.without.contains_key(mechanic) {
            let par = self.search_without(mechanic);
            self.without.insert(mechanic.to_owned(), par);
        }
        &self.without[mechanic]
    }

    fn search_without(&mut self, mechanic: &str) -> Par {
        let case = self.case.without(&[mechanic.to_owned()]);
        if self.par == Ok(None) || self.lines.iter().any(|line| replays(&*case, line)) {
            return self.par.clone();
        }
        // Where par is out of reach, most of these searches are too, so they share one time limit.
        let sharers = if self.par.is_ok() { 1 } else { self.case.mechanics().len() };
        let solution = self.ask(hash_of(mechanic), sharers, |request| case.solve(request))?;
        let par = Ok(cost_of(&solution));
        self.lines.extend((par == self.par).then_some(solution));
        par
    }
}

fn cost_of(solution: &Solution) -> Option<u64> {
    if let Value::Solved(cost) = solution.value { Some(cost) } else { None }
}

/// Returns true if the moves of a `solution` are legal in `case`, and solve it.
fn replays(case: &dyn Position, solution: &Solution) -> bool {
    let play = |now: Box<dyn Position>, name: &String| Some(now.play(name)?.1);
    let end = solution.moves.iter().try_fold(case.at_start(solution.start), play);
    end.is_some_and(|end| {
        end.play_state() == PlayState::Solved && Some(end.spent()) == cost_of(solution)
    })
}

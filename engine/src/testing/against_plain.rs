//! Checks a case that is too large to enumerate. Its true values come from a search without hooks,
//! wherever that finishes: at the start, and late in some lines of play.

use super::findings::Tally;
use crate::check::hooks::Hooks;
use crate::check::{Checked, Flaw, Truth};
use crate::erased::{
    Detail, ErasedProblem, Expected, Position, Request, Solution, TypedPosition, Variant,
    cross_check, find_move, shows_a_fault,
};
use crate::plugin::{Problem, Value};
use crate::{GameState, Limits, Meter};
use hashbrown::HashSet;

pub(super) struct AgainstPlain<'c, P: Problem> {
    pub(super) problem: &'c ErasedProblem,
    pub(super) hooks: &'c Hooks<P::State>,
    pub(super) case: &'c TypedPosition<P>,
    /// What one search may spend.
    pub(super) limits: Limits,
}

impl<P: Problem> AgainstPlain<'_, P> {
    /// The exact solvers, with hooks or, if `plain`, without.
    fn variants(&self, plain: bool) -> Vec<Variant> {
        let mut variants = self.problem.variants();
        variants.retain(|variant| {
            variant.plain == plain && self.problem.solver_for(variant.solver, false).exact
        });
        variants
    }

    /// Compares the answers with hooks and without at the start of the case. Returns the states of a
    /// puzzle's solution, if one was found.
    pub(super) fn at_start(&self, tally: &mut Tally) -> Result<Vec<P::State>, Flaw<P::State>> {
        let mut solution = Vec::new();
        for plain in self.variants(true) {
            let hooked = Variant { plain: false, ..plain };
            let request = &mut hooked.request(self.limits.clone(), self.detail_of_a_plan());
            match self.case.solve(request).into_outcome() {
                Ok(found) => solution = self.states_of(&found),
                // Without its hooks the solver would not finish either.
                Err(stop) if !shows_a_fault(stop.reason()) => continue,
                Err(_) => {}
            }
            let request = &mut plain.request(self.limits.clone(), Detail::Value);
            if let Ok(truth) = self.case.solve(request).into_outcome() {
                self.compare(self.case, &truth, plain, tally)?;
                break;
            }
        }
        Ok(solution)
    }

    fn detail_of_a_plan(&self) -> Detail {
        if self.problem.two_players { Detail::Value } else { Detail::Moves }
    }

    fn states_of(&self, solution: &Solution) -> Vec<P::State> {
        let rules = self.case.referee().rules;
        let mut names = solution.moves.iter();
        let next = |state: &P::State| {
            Some(state.apply(rules, find_move::<P>(rules, state, names.next()?)?))
        };
        let start = self.case.start_states()[solution.start].clone();
        std::iter::successors(Some(start).filter(|_| !solution.moves.is_empty()), next).collect()
    }

    /// Checks the hooks and the solvers on the states of a `line`, from its end backwards, until
    /// all the searches together have used up the limits.
    pub(super) fn along(&self, line: &[P::State], tally: &mut Tally) -> Checked<P::State> {
        let Some(&plain) = self.variants(true).first() else { return Ok(()) };
        let request = &mut plain.request(self.limits.clone(), Detail::Value);
        let report = Meter::run(&self.limits, |meter| {
            for state in line.iter().rev() {
                let case = self.case.at(state.clone());
                let truth = request.within(meter, |request| case.solve(request))?;
                let oracle = &mut |other: &P::State| match other == state {
                    true => Some(truth_of(truth.value)),
                    false => self.value_of(other, request, meter),
                };
                let checked = (self.hooks.check_state(self.case.referee(), state, oracle))
                    .and_then(|()| self.compare(&case, &truth, plain, tally));
                if checked.is_err() {
                    return Ok(checked);
                }
                meter.check()?;
            }
            Ok(Ok(()))
        });
        report.into_outcome().unwrap_or(Ok(()))
    }

    fn value_of(
        &self,
        state: &P::State,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Option<Truth> {
        let case = self.case.at(state.clone());
        Some(truth_of(request.within(meter, |request| case.solve(request)).ok()?.value))
    }

    /// Compares every solver, with its hooks, with the `truth` that the `plain` one found.
    fn compare(
        &self,
        case: &TypedPosition<P>,
        truth: &Solution,
        plain: Variant,
        tally: &mut Tally,
    ) -> Checked<P::State> {
        let expected = [Expected::from(truth)];
        let wrong = match cross_check(
            &[case],
            &expected,
            &self.variants(false),
            &self.limits,
            Detail::Value,
        ) {
            Ok(agreement) => {
                tally.coverage.compared += agreement.solutions.len();
                return Ok(());
            }
            Err(wrong) => wrong,
        };
        let starts = case.start_states();
        if !wrong.panicked {
            starts.iter().try_for_each(|start| self.find_the_hook(start, wrong.variant, plain))?;
        }
        let hook = if wrong.panicked { "Problem" } else { "solvers" };
        let message = format!("{} against {plain}: {}", wrong.variant, wrong.why);
        Err(Flaw { hook, message, state: starts[0].clone() })
    }

    /// Follows a wrong answer of the `hooked` solver from `start` towards the end of the game, and
    /// checks the hooks around each state on the way, since the error originates at a wrong hook.
    fn find_the_hook(
        &self,
        start: &P::State,
        hooked: Variant,
        plain: Variant,
    ) -> Checked<P::State> {
        let referee = self.case.referee();
        let request = &mut plain.request(self.limits.clone(), self.detail_of_a_plan());
        let mut solve =
            |state: &P::State| self.case.at(state.clone()).solve(request).into_outcome().ok();
        let (mut next, mut seen) = (Some(start.clone()), HashSet::new());
        while let Some(state) = next.take().filter(|state| seen.insert(state.clone())) {
            // A puzzle's search has missed a best solution, so the hook is wrong on or next to it.
            let on_plan = solve(&state).and_then(|solution| {
                let mv = find_move::<P>(referee.rules, &state, solution.moves.first()?)?;
                Some(state.apply(referee.rules, mv)).filter(|_| !self.problem.two_players)
            });
            let oracle = &mut |state: &P::State| Some(truth_of(solve(state)?.value));
            self.hooks.check_state(referee, &state, oracle)?;
            if !self.problem.two_players {
                next = on_plan;
                continue;
            }
            for &mv in &*referee.moves(&state) {
                let child = state.apply(referee.rules, mv);
                self.hooks.check_state(referee, &child, &mut |state| {
                    Some(truth_of(solve(state)?.value))
                })?;
                let request = &mut hooked.request(self.limits.clone(), Detail::Value);
                let found = self.case.at(child.clone()).solve(request).into_outcome().ok();
                if solve(&child).zip(found).is_some_and(|(truth, found)| !found.agrees_with(&truth))
                {
                    next = Some(child);
                    break;
                }
            }
        }
        Ok(())
    }
}

fn truth_of(value: Value) -> Truth {
    match value {
        Value::Solved(cost) => Truth::Cost(Some(cost)),
        Value::Unsolvable => Truth::Cost(None),
        Value::Grundy(value) => Truth::Grundy(value),
        Value::Score(score) => Truth::Score(score),
        Value::Wins(_) | Value::Fate(_) => Truth::Outcome(value.result()),
    }
}

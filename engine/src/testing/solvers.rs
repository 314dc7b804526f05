//! Every solver, with hooks and without, must give the true value, in an output that `solve check`
//! accepts.

use super::findings::Tally;
use crate::check::{Checked, Flaw, ReferenceGraph, Truth};
use crate::erased::{
    Detail, ErasedProblem, Expected, Judgement, Position, TypedPosition, Variant, cross_check,
    judge_one,
};
use crate::plugin::{Problem, Value};
use crate::{Fate, GameState, Limits};
use std::cmp::Ordering;

/// A solver may search this many nodes for each state that the kit may list.
pub(super) const NODES_A_STATE: u64 = 100;
/// On how many more states of a case the problem's own solvers are tried.
const SOLVED_STATES: usize = 8;

pub(super) struct SolverCheck<'c, S: GameState> {
    problem: &'c ErasedProblem,
    graph: &'c ReferenceGraph<'c, S>,
    truths: &'c [Option<Truth>],
    limits: Limits,
}

impl<'c, S: GameState> SolverCheck<'c, S> {
    pub(super) fn new(
        problem: &'c ErasedProblem,
        graph: &'c ReferenceGraph<'c, S>,
        truths: &'c [Option<Truth>],
        most_states: u64,
    ) -> Self {
        let limits = Limits::new().threads(1).nodes(most_states.saturating_mul(NODES_A_STATE));
        Self { problem, graph, truths, limits }
    }

    /// Runs every solver on the case. An inexact built-in solver is slow to give up, and its plans
    /// are replayed anyway, so it runs only if no solver is exact.
    pub(super) fn at_start<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        tally: &mut Tally,
    ) -> Checked<S> {
        let has_exact = self.problem.solvers.iter().any(|solver| solver.exact);
        let mut variants = self.problem.variants();
        variants.retain(|variant| {
            let solver = self.problem.solver_for(variant.solver, false);
            solver.exact || !solver.searches || !has_exact
        });
        self.compare(case, variants, tally)
    }

    /// A formula or a custom solver can be right at the start by luck, so it gets more states.
    pub(super) fn own_solvers_elsewhere<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        tally: &mut Tally,
    ) -> Checked<S> {
        let mut variants = self.problem.variants();
        variants.retain(|variant| !self.problem.solver_for(variant.solver, false).searches);
        let states = self.graph.states();
        for index in (0..states.len()).step_by(states.len().div_ceil(SOLVED_STATES)) {
            if self.truths[index].is_some() {
                self.compare(&case.at(states[index].clone()), variants.clone(), tally)?;
            }
        }
        Ok(())
    }

    fn compare<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        mut variants: Vec<Variant>,
        tally: &mut Tally,
    ) -> Checked<S> {
        let start = &case.start_states()[0];
        let flaw = |hook, message| Flaw { hook, message, state: start.clone() };
        let truth =
            self.truth_of(case.start_states()).map(|truth| ("the true value".to_owned(), truth));
        let known = truth.or_else(|| self.first_answer(case, &mut variants));
        let (source, expected) = known.unzip();
        let source = source.unwrap_or("its own rules".to_owned());
        let check =
            |detail| cross_check(&[case], expected.as_slice(), &variants, &self.limits, detail);
        let agreement = check(Detail::Moves).map_err(|wrong| {
            // A wrong value is easier to understand than the wrong moves that come with it.
            let wrong = check(Detail::Value).err().unwrap_or(wrong);
            let hook = if wrong.panicked { "Problem" } else { "solvers" };
            flaw(hook, format!("{} against {source}: {}", wrong.variant, wrong.why))
        })?;
        tally.coverage.compared += agreement.solutions.len();
        for (variant, stop) in &agreement.stopped {
            tally.coverage.stopped += 1;
            tally.last_stop = Some(format!("{variant}: {stop}"));
        }
        for solution in agreement.solutions.iter().flatten() {
            if case.has_all_starts()
                && let Judgement::Wrong(why) | Judgement::JuryFailed(why) =
                    judge_one(case, &solution.text, &solution.text)
            {
                return Err(flaw("answer", format!("`check` refuses {:?}: {why}", solution.text)));
            }
            if let Some(name) = solution.moves.first()
                && self.problem.two_players
                && solution.value.result().is_gt()
                && !self.may_win::<P>(start, name)
            {
                let message = format!("a solver gives the move `{name}`, which does not win");
                return Err(flaw("solvers", message));
            }
        }
        Ok(())
    }

    /// The true value of a case with these starts, if the graph shows it.
    fn truth_of(&self, starts: &[S]) -> Option<Expected> {
        let truths = starts.iter().map(|start| self.truths[self.graph.position(start)?]);
        if self.problem.two_players {
            let values = truths.map(|truth| truth.map(value_of)).collect::<Option<_>>()?;
            return Some(Expected { values, optimal: true });
        }
        // A start whose cost is not known is further from a goal than any whose cost is.
        let costs = truths.clone().filter_map(|truth| match truth {
            Some(Truth::Cost(cost)) => cost,
            _ => None,
        });
        let is_hopeless = truths.clone().all(|truth| truth.is_some());
        let value = costs.min().map(Value::Solved).or(is_hopeless.then_some(Value::Unsolvable))?;
        Some(Expected { values: vec![value], optimal: true })
    }

    /// Removes the first variant that gives an answer, to use it as the reference for the others.
    fn first_answer(
        &self,
        case: &dyn Position,
        variants: &mut Vec<Variant>,
    ) -> Option<(String, Expected)> {
        let (index, solution) = variants.iter().enumerate().find_map(|(index, variant)| {
            let request = &mut variant.request(self.limits.clone(), Detail::Value);
            Some((index, case.solve(request).into_outcome().ok()?))
        })?;
        Some((variants.remove(index).to_string(), Expected::from(&solution)))
    }

    /// Returns true if the move with this name is legal, and is not known to give the win away.
    fn may_win<P: Problem<State = S>>(&self, state: &S, name: &str) -> bool {
        let referee = self.graph.referee;
        let moves = referee.moves(state);
        let Some(&mv) = moves.iter().find(|&&mv| P::name_move(referee.rules, state, mv) == name)
        else {
            return false;
        };
        let child = self.graph.position(&state.apply(referee.rules, mv));
        let wanted =
            if referee.moves_again(state, mv) { Ordering::Greater } else { Ordering::Less };
        child
            .and_then(|child| self.truths[child])
            .is_none_or(|truth| value_of(truth).result() == wanted)
    }
}

fn value_of(truth: Truth) -> Value {
    match truth {
        Truth::Cost(cost) => cost.map_or(Value::Unsolvable, Value::Solved),
        Truth::Grundy(value) => Value::Grundy(value),
        Truth::Score(score) => Value::Score(score),
        Truth::Outcome(Ordering::Equal) => Value::Fate(Fate::Draw),
        Truth::Outcome(outcome) => Value::Wins(outcome.is_gt()),
    }
}

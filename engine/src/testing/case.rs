//! Checks one case, on the largest part of it that can be enumerated.

use super::against_plain::AgainstPlain;
use super::findings::{Fault, Tally};
use super::solvers::{NODES_A_STATE, SolverCheck};
use crate::check::hooks::{Hooks, canonical_plays_alike, repeatable};
use crate::check::{Checked, Flaw, ReferenceGraph};
use crate::erased::{ErasedProblem, TypedPosition, find_move};
use crate::plugin::{MoveOf, Problem};
use crate::{GameState, Limits, Random};
use std::time::Duration;

/// How many states of a graph are drawn, and have the names of their moves read back.
const NAMED: usize = 50;

/// A large case that was given is played at random this often, for up to this many moves.
const LINES: usize = 4;
const LONGEST_LINE: usize = 400;
/// The states around this many stages of each line are listed.
const STAGES: usize = 16;
/// Nodes can be slow in an unoptimised test, so a search of a large case also has a time limit.
const SEARCH_TIME: Duration = Duration::from_secs(2);

/// How much is done for a case that is too large to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// The case is one of the caller's, or the sample, so it is also solved from its start.
    Given,
    /// The case is one of many generated ones, so it gets one line of play.
    Generated,
    /// The case is only enumerated, since an earlier pass has done the other checks.
    Listing,
}

pub(super) struct CaseCheck<'c, S: GameState> {
    pub(super) problem: &'c ErasedProblem,
    pub(super) hooks: &'c Hooks<S>,
    pub(super) most_states: u64,
    pub(super) effort: Effort,
}

impl<S: GameState> CaseCheck<'_, S> {
    pub(super) fn run<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        tally: &mut Tally,
    ) -> Checked<S> {
        let (referee, starts) = (case.referee(), case.start_states());
        if case.is_vast() {
            tally.coverage.unsolved += 1;
            return Ok(());
        }
        repeatable(referee, &starts[0])?;
        if let Some(graph) = ReferenceGraph::whole(referee, starts, self.most_states) {
            tally.coverage.whole += 1;
            return self.check_all(case, &graph, tally);
        }
        let opening = ReferenceGraph::opening(referee, starts, self.most_states);
        if let Some(opening) = &opening {
            if self.effort != Effort::Listing {
                self.check_hooks::<P>(opening)?;
            }
            if let Some(graph) = self.merged_graph(case, opening, tally)? {
                tally.coverage.whole += 1;
                return self.check_all(case, &graph, tally);
            }
        }
        let near_goal = opening.filter(reaches_a_goal);
        if let Some(opening) = &near_goal {
            self.check_solvers(case, opening, tally)?;
        }
        let has_values = self.effort != Effort::Listing && self.check_stages(case, tally)?;
        if has_values || near_goal.is_some() {
            tally.coverage.in_part += 1;
        } else {
            tally.coverage.unsolved += 1;
            tally.too_large.get_or_insert_with(|| P::draw(referee.rules, &starts[0]));
        }
        Ok(())
    }

    /// Checks a large case at its start and along some lines of play. Returns true if a part of it
    /// with known values could be listed.
    fn check_stages<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        tally: &mut Tally,
    ) -> Result<bool, Flaw<S>> {
        let against_plain = |nodes_a_state: u64, time: Duration| {
            let nodes = self.most_states.saturating_mul(nodes_a_state);
            let limits = Limits::new().threads(1).nodes(nodes).time(time);
            AgainstPlain { problem: self.problem, hooks: self.hooks, case, limits }
        };
        let (random, is_given) = (&mut Random::new(0), self.effort == Effort::Given);
        let lines = 0..if is_given { LINES } else { 1 };
        let mut lines: Vec<_> =
            lines.map(|line| random_line(case, line % 2 == 0, random)).collect();
        let mut solution = Vec::new();
        if is_given {
            solution = against_plain(NODES_A_STATE, SEARCH_TIME).at_start(tally)?;
            lines.extend(Some(solution.clone()).filter(|line| !line.is_empty()));
        }
        for line in &lines {
            against_plain(if is_given { 5 } else { 1 }, SEARCH_TIME / 4).along(line, tally)?;
        }
        let mut has_values = self.check_near_goal(case, &solution, tally)?;
        for line in &lines {
            has_values = has_values || self.check_ending(case, line, tally)?;
        }
        let stages = lines.iter().flat_map(|line| line.iter().step_by(line.len().div_ceil(STAGES)));
        let stages: Vec<S> = stages.cloned().collect();
        if let Some(graph) = ReferenceGraph::opening(case.referee(), &stages, self.most_states) {
            self.check_hooks::<P>(&graph)?;
        }
        Ok(has_values)
    }

    /// Checks the states around the last moves of a `solution`. Returns true if they can be listed.
    fn check_near_goal<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        solution: &[S],
        tally: &mut Tally,
    ) -> Result<bool, Flaw<S>> {
        let Some(late) = solution.get(solution.len().saturating_sub(3)) else { return Ok(false) };
        let late = case.at(late.clone());
        let opening =
            ReferenceGraph::opening(late.referee(), late.start_states(), self.most_states);
        let Some(graph) = opening.filter(reaches_a_goal) else { return Ok(false) };
        self.check_all(&late, &graph, tally).map(|()| true)
    }

    /// Checks the earliest of some late states of a `line` whose game can be listed whole. Returns
    /// true if there is one.
    fn check_ending<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        line: &[S],
        tally: &mut Tally,
    ) -> Result<bool, Flaw<S>> {
        let listed = |power: u32| {
            let late = line[..line.len().checked_sub(1 << power)?].last()?;
            let starts = std::slice::from_ref(late);
            Some((late, ReferenceGraph::whole(case.referee(), starts, self.most_states)?))
        };
        let Some((late, graph)) = (1..).map_while(listed).last() else { return Ok(false) };
        self.check_all(&case.at(late.clone()), &graph, tally).map(|()| true)
    }

    /// The game with its states merged by `canonical`, if that is small enough and can be trusted.
    fn merged_graph<'r, P: Problem<State = S>>(
        &self,
        case: &'r TypedPosition<P>,
        opening: &ReferenceGraph<'_, S>,
        tally: &mut Tally,
    ) -> Result<Option<ReferenceGraph<'r, S>>, Flaw<S>> {
        let referee = case.referee();
        if opening.states().iter().all(|state| state.clone().canonical(referee.rules) == *state) {
            return Ok(None);
        }
        let Some(graph) = ReferenceGraph::merged(referee, case.start_states(), self.most_states)
        else {
            return Ok(None);
        };
        match canonical_plays_alike(opening).and_then(|()| canonical_plays_alike(&graph)) {
            Ok(()) => Ok(Some(graph)),
            // A game for two may merge states that only have equal values. A smaller case can
            // show whether they do, so this is a fault only if there is none.
            Err(flaw) if referee.objective.has_two_players() => {
                tally.refused_merge.get_or_insert_with(|| Fault::in_state(case, flaw));
                Ok(None)
            }
            Err(flaw) => Err(flaw),
        }
    }

    fn check_all<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        graph: &ReferenceGraph<'_, S>,
        tally: &mut Tally,
    ) -> Checked<S> {
        self.check_hooks::<P>(graph)?;
        self.check_solvers(case, graph, tally)
    }

    fn check_hooks<P: Problem<State = S>>(&self, graph: &ReferenceGraph<'_, S>) -> Checked<S> {
        self.hooks.check(graph)?;
        let rules = graph.referee.rules;
        graph.each(&mut |index, state| {
            if index % graph.states().len().div_ceil(NAMED) != 0 {
                return None;
            }
            // Any picture will do, but not a panic.
            P::draw(rules, state);
            P::picture(rules, state);
            graph.referee.moves(state).iter().find_map(|&mv| {
                let name = P::name_move(rules, state, mv);
                let read = find_move::<P>(rules, state, &name);
                let message = || format!("{mv:?} is named `{name}`, which reads back as {read:?}");
                (read != Some(mv) || name.lines().count() != 1).then(|| ("name_move", message()))
            })
        })
    }

    fn check_solvers<P: Problem<State = S>>(
        &self,
        case: &TypedPosition<P>,
        graph: &ReferenceGraph<'_, S>,
        tally: &mut Tally,
    ) -> Checked<S> {
        let truths = self.hooks.truths(graph);
        let check = SolverCheck::new(self.problem, graph, &truths, self.most_states);
        check.at_start(case, tally)?;
        check.own_solvers_elsewhere(case, tally)
    }
}

fn reaches_a_goal<S: GameState>(graph: &ReferenceGraph<'_, S>) -> bool {
    graph.states().iter().any(|state| graph.referee.is_goal(state))
}

/// The states of random play from the first start of `case`, up to its end if that comes soon enough.
/// A line that `lingers` puts off the end of the game, and so tends to reach a small ending.
fn random_line<P: Problem>(
    case: &TypedPosition<P>,
    lingers: bool,
    random: &mut Random,
) -> Vec<P::State> {
    let (referee, mut spent) = (case.referee(), 0);
    let next = |state: &P::State| {
        let moves = referee.affordable_moves(state, spent);
        if moves.is_empty() || referee.is_goal(state) {
            return None;
        }
        let goes_on = |&mv: &MoveOf<P>| {
            let next = state.apply(referee.rules, mv);
            !P::is_vast(referee.rules, &next) && !referee.moves(&next).is_empty()
        };
        let tries = [(); 8].map(|()| moves[random.index(moves.len())]);
        let mv = tries.into_iter().find(|mv| !lingers || goes_on(mv)).unwrap_or(tries[0]);
        spent += referee.cost(state, mv);
        Some(state.apply(referee.rules, mv)).filter(|next| !P::is_vast(referee.rules, next))
    };
    std::iter::successors(Some(case.start_states()[0].clone()), next).take(LONGEST_LINE).collect()
}

//! Checks the hooks of puzzles against true distances.

use super::rules::{Hook, canonical_plays_alike};
use crate::check::{Checked, ReferenceGraph};
use crate::{GameState, Limits, Puzzle, UNREACHABLE, Weighted};
use hashbrown::HashMap;
use std::time::Duration;

const SHARPENING_TIME: Duration = Duration::from_secs(10);

type BoundAfter<S> = fn(&S, &<S as GameState>::Rules, u32, <S as GameState>::Move, &S) -> u32;

type Redundant<S> =
    fn(&<S as GameState>::Rules, <S as GameState>::Move, <S as GameState>::Move) -> bool;

/// A `Puzzle` gets these from `lower_bound` and `sharpen_bound`.
pub(super) struct WeightedHooks<S: GameState> {
    cost_bound: Hook<S, Option<u64>>,
    sharpen: fn(&S::Rules, u64, &Limits),
}

impl<S: Weighted> WeightedHooks<S> {
    pub(super) fn new() -> Self {
        Self { cost_bound: S::cost_bound, sharpen: S::sharpen_cost_bound }
    }
}

impl<S: GameState> WeightedHooks<S> {
    /// Describes the fault if the heuristic of `state`, or of its canonical form, exceeds `cost`,
    /// the cost of a known solution.
    pub(super) fn overestimate(&self, rules: &S::Rules, state: &S, cost: u64) -> Option<String> {
        let forms = [state, &state.clone().canonical(rules)];
        let mut bounds = forms.into_iter().map(|form| (self.cost_bound)(form, rules));
        let claim = match bounds.find(|bound| bound.is_none_or(|bound| bound > cost))? {
            Some(bound) => format!("at least {bound}"),
            None => "that no goal can be reached".to_owned(),
        };
        Some(format!("it says {claim}, but there is a solution of {cost}"))
    }
}

pub(super) struct PuzzleHooks<S: GameState> {
    lower_bound: Hook<S, u32>,
    bound_after: BoundAfter<S>,
    undoes: fn(&S::Rules, S::Move, S::Move) -> bool,
    redundant: Redundant<S>,
    dominance: Hook<S, Option<(S, u32)>>,
}

impl<S: Puzzle> PuzzleHooks<S> {
    pub(super) fn new() -> Self {
        Self {
            lower_bound: S::lower_bound,
            bound_after: S::bound_after,
            undoes: S::undoes,
            redundant: S::redundant,
            dominance: S::dominance,
        }
    }
}

/// Checks a weighted puzzle, and with `hooks` one that counts its moves.
pub(super) fn check<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    weighted: &WeightedHooks<S>,
    hooks: Option<&PuzzleHooks<S>>,
) -> Checked<S> {
    canonical_plays_alike(graph)?;
    // Searches also call hooks on canonical forms that literal play never reaches. Under a horizon
    // those have no depth of their own, so only their bounds are checked.
    let canonical = |state: &S| state.clone().canonical(graph.referee.rules);
    let widens = graph.referee.horizon().is_none()
        && graph.states().iter().any(|state| graph.position(&canonical(state)).is_none());
    let wide = if widens { graph.widened(&|state| vec![canonical(state)]) } else { None };
    let graph = wide.as_ref().unwrap_or(graph);
    let costs = graph.costs();
    let [bound_name, sharpen_name] = match hooks {
        Some(_) => ["lower_bound", "sharpen_bound"],
        None => ["cost_bound", "sharpen_cost_bound"],
    };
    let bound_is_admissible = |hook: &'static str| {
        graph.each(&mut |index, state| {
            Some((hook, weighted.overestimate(graph.referee.rules, state, costs[index]?)?))
        })
    };
    bound_is_admissible(bound_name)?;
    candidates_keep_a_best_move(graph, &costs, hooks.is_some())?;
    if let Some(hooks) = hooks {
        steps_are_true(graph, hooks)?;
        redundant_is_true(graph, hooks.redundant)?;
        dominance_is_true(graph, &costs, hooks.dominance)?;
    } else {
        candidates_lead_to_a_goal(graph, &costs)?;
    }
    // Pattern databases may take long to build, and without true costs they cannot be checked.
    if costs.iter().all(Option::is_none) {
        return Ok(());
    }
    (weighted.sharpen)(graph.referee.rules, u64::MAX, &Limits::new().time(SHARPENING_TIME));
    bound_is_admissible(sharpen_name)?;
    hooks.map_or(Ok(()), |hooks| steps_are_true(graph, hooks))
}

fn candidates_keep_a_best_move<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    costs: &[Option<u64>],
    counts_moves: bool,
) -> Checked<S> {
    let referee = graph.referee;
    graph.each(&mut |index, state| {
        let cost =
            costs[index].filter(|&cost| !referee.is_goal(state) && referee.can_afford(cost))?;
        // Where moves have costs, a cheaper plan may have any length, so all must be listed.
        let moves_needed = if counts_moves { cost } else { u64::MAX };
        if graph.moves_left[index] < moves_needed {
            return None;
        }
        let is_best = |&(mv, child): &(S::Move, usize)| {
            costs[child].map(|rest| rest + referee.cost(state, mv)) == Some(cost)
        };
        let best: Vec<_> =
            graph.children(state).into_iter().filter(is_best).map(|edge| edge.0).collect();
        let is_kept = graph.candidates(state).iter().any(|mv| best.contains(mv));
        (!is_kept).then(|| ("candidates", format!("it drops every best move: {best:?}")))
    })
}

/// Where moves can be free, a best move in every state may still lead round in a circle.
fn candidates_lead_to_a_goal<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    costs: &[Option<u64>],
) -> Checked<S> {
    let pruned = graph.costs_by(&|state, mv| graph.candidates(state).contains(&mv));
    graph.each(&mut |index, _| {
        let cost = costs[index].filter(|&cost| graph.referee.can_afford(cost))?;
        let is_lost = graph.moves_left[index] == u64::MAX && pruned[index] != Some(cost);
        is_lost.then(|| ("candidates", format!("its moves never lead to the solution of {cost}")))
    })
}

fn steps_are_true<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    hooks: &PuzzleHooks<S>,
) -> Checked<S> {
    let PuzzleHooks { lower_bound, bound_after, undoes, .. } = *hooks;
    let (referee, rules) = (graph.referee, graph.referee.rules);
    graph.each(&mut |_, state| {
        let bound = lower_bound(state, rules);
        referee.moves(state).iter().find_map(|&mv| {
            let next = state.apply(rules, mv);
            let afresh = lower_bound(&next, rules);
            if bound != UNREACHABLE && bound_after(state, rules, bound, mv, &next) != afresh {
                let message =
                    format!("after `{mv}` it differs from `lower_bound`, which is {afresh}");
                return Some(("bound_after", message));
            }
            let is_false =
                |&&back: &&S::Move| undoes(rules, back, mv) && next.apply(rules, back) != *state;
            let back = *referee.moves(&next).iter().find(is_false)?;
            Some(("undoes", format!("`{back}` does not undo `{mv}`")))
        })
    })
}

/// A redundant pair of moves must have a shorter line, or do the same in the other order. The pairs
/// of that second kind must fit one order of the moves.
fn redundant_is_true<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    redundant: Redundant<S>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    // Each pair is a move and one that must come after it.
    let mut order: Vec<(S::Move, S::Move)> = Vec::new();
    graph.each(&mut |_, state| {
        let children: Vec<_> =
            referee.moves(state).iter().map(|&mv| (mv, state.apply(rules, mv))).collect();
        for &(last, ref middle) in &children {
            for &mv in referee.moves(middle).iter().filter(|&&mv| redundant(rules, mv, last)) {
                let end = middle.apply(rules, mv);
                if end == *state || children.iter().any(|child| child.1 == end) {
                    continue;
                }
                let commutes = |(first, other): &(S::Move, S)| {
                    *first == mv
                        && referee.moves(other).contains(&last)
                        && other.apply(rules, last) == end
                };
                let fault = if !children.iter().any(commutes) {
                    "no shorter line does the same, and nor does the other order"
                } else if order.contains(&(mv, last)) {
                    continue;
                } else if comes_by(&order, last, mv) {
                    "its other answers put the moves in that order"
                } else {
                    order.push((mv, last));
                    continue;
                };
                return Some((
                    "redundant",
                    format!("it rules out `{mv}` after `{last}`, but {fault}"),
                ));
            }
        }
        None
    })
}

/// Returns true if the pairs of `order` make `first` come no later than `second`.
fn comes_by<M: Copy + Eq>(order: &[(M, M)], first: M, second: M) -> bool {
    let (mut later, mut next) = (vec![first], 0);
    while let Some(&mv) = later.get(next) {
        for &(_, after) in order.iter().filter(|pair| pair.0 == mv) {
            later.extend((!later.contains(&after)).then_some(after));
        }
        next += 1;
    }
    later.contains(&second)
}

fn dominance_is_true<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    costs: &[Option<u64>],
    dominance: Hook<S, Option<(S, u32)>>,
) -> Checked<S> {
    let rules = graph.referee.rules;
    let mut rivals: HashMap<S, Vec<(usize, u32)>> = HashMap::new();
    for (index, state) in graph.states().iter().enumerate() {
        if let Some((key, strength)) = dominance(state, rules) {
            rivals.entry(key).or_default().push((index, strength));
        }
    }
    graph.each(&mut |index, state| {
        let (key, strength) = dominance(state, rules)?;
        let cost = costs[index]?;
        let is_worse = |&&(rival, theirs): &&(usize, u32)| {
            theirs >= strength
                && cost <= graph.moves_left[rival]
                && costs[rival].is_none_or(|other| other > cost)
        };
        let rival = &graph.states()[rivals.get(&key)?.iter().find(is_worse)?.0];
        let message = format!(
            "{rival:?} would replace this state, but cannot be solved in {cost} moves as it can"
        );
        Some(("dominance", message))
    })
}

//! The hooks of puzzles, against true distances.

use super::exam::{Exam, Verdict};
use crate::{Limits, Puzzle, UNREACHABLE, Weighted};
use hashbrown::{HashMap, HashSet};
use std::time::Duration;

const SHARPENING_TIME: Duration = Duration::from_secs(10);

/// The cheapest way to a goal from each state. Beyond the horizon it may be too high.
fn true_costs<S: Weighted>(exam: &Exam<'_, S>) -> Vec<Option<u64>> {
    exam.fixed_point(&|state, children| {
        let through = |&(mv, rest): &(S::Move, Option<u64>)| {
            Some(rest? + u64::from(state.cost(exam.rules, mv)))
        };
        if state.is_solved(exam.rules) {
            Some(0)
        } else {
            children.iter().filter_map(through).min()
        }
    })
}

pub(crate) fn weighted_hooks<S: Weighted>(exam: &Exam<'_, S>) -> Verdict<S> {
    let costs = true_costs(exam);
    canonical_plays_alike(exam)?;
    bound_is_low_enough(exam, &costs, "cost_bound")?;
    // A cheaper way may have any number of moves, so only the whole game shows the best.
    let budget = S::budget(exam.rules).unwrap_or(u64::MAX);
    candidates_keep_a_best_move(exam, &costs, |moves_left, cost| {
        moves_left == u64::MAX && cost <= budget
    })
}

pub(crate) fn hooks<S: Puzzle>(exam: &Exam<'_, S>) -> Verdict<S> {
    let (rules, costs) = (exam.rules, true_costs(exam));
    canonical_plays_alike(exam)?;
    bound_is_low_enough(exam, &costs, "lower_bound")?;
    candidates_keep_a_best_move(exam, &costs, |moves_left, cost| cost <= moves_left)?;
    steps_are_true(exam)?;
    dominance_is_true(exam, &costs)?;
    S::sharpen_bound(rules, u64::MAX, &Limits::new().time(SHARPENING_TIME));
    bound_is_low_enough(exam, &costs, "sharpen_bound")?;
    steps_are_true(exam)
}

fn canonical_plays_alike<S: Weighted>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let canonical = |state: &S| state.clone().canonical(rules);
    let onward = |state: &S| -> HashSet<(S, u32)> {
        let step = |mv| (state.apply(rules, mv).canonical(rules), state.cost(rules, mv));
        exam.moves(state).into_iter().map(step).collect()
    };
    exam.each(&mut |_, state| {
        let other = canonical(state);
        let alike = other == *state
            || (other.is_solved(rules) == state.is_solved(rules)
                && onward(&other) == onward(state));
        (!alike).then(|| ("canonical", format!("it gives {other:?}, which does not play alike")))
    })
}

fn bound_is_low_enough<S: Weighted>(
    exam: &Exam<'_, S>,
    costs: &[Option<u64>],
    hook: &'static str,
) -> Verdict<S> {
    let rules = exam.rules;
    exam.each(&mut |index, state| {
        let cost = costs[index]?;
        let too_high = |state: S| {
            Some(state.cost_bound(rules)).filter(|bound| bound.is_none_or(|bound| bound > cost))
        };
        let bound = too_high(state.clone()).or_else(|| too_high(state.clone().canonical(rules)))?;
        let bound = bound
            .map_or("that no goal can be reached".to_owned(), |bound| format!("at least {bound}"));
        Some((hook, format!("it says {bound}, but there is a solution of {cost}")))
    })
}

/// `counts` says whether a cost is true and allowed, given how many moves are listed beyond it.
fn candidates_keep_a_best_move<S: Weighted>(
    exam: &Exam<'_, S>,
    costs: &[Option<u64>],
    counts: impl Fn(u64, u64) -> bool,
) -> Verdict<S> {
    let (rules, edges) = (exam.rules, exam.edges());
    exam.each(&mut |index, state| {
        let cost = costs[index]
            .filter(|&cost| !state.is_solved(rules) && counts(exam.moves_left[index], cost))?;
        let is_best = |&&(mv, child): &&(S::Move, usize)| {
            costs[child].map(|rest| rest + u64::from(state.cost(rules, mv))) == Some(cost)
        };
        let best: Vec<S::Move> = edges[index].iter().filter(is_best).map(|edge| edge.0).collect();
        let kept = exam.candidates(state).iter().any(|mv| best.contains(mv));
        (!kept).then(|| ("candidates", format!("it drops every best move: {best:?}")))
    })
}

fn steps_are_true<S: Puzzle>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    exam.each(&mut |_, state| {
        let bound = state.lower_bound(rules);
        exam.moves(state).into_iter().find_map(|mv| {
            let next = state.apply(rules, mv);
            let afresh = next.lower_bound(rules);
            if bound != UNREACHABLE && state.bound_after(rules, bound, mv, &next) != afresh {
                return Some((
                    "bound_after",
                    format!("after `{mv}` it differs from `lower_bound`, which is {afresh}"),
                ));
            }
            let is_false =
                |&back: &S::Move| S::undoes(rules, back, mv) && next.apply(rules, back) != *state;
            let back = exam.moves(&next).into_iter().find(is_false)?;
            Some(("undoes", format!("`{back}` does not undo `{mv}`")))
        })
    })
}

fn dominance_is_true<S: Puzzle>(exam: &Exam<'_, S>, costs: &[Option<u64>]) -> Verdict<S> {
    let rules = exam.rules;
    let mut rivals: HashMap<S, Vec<(usize, u32)>> = HashMap::new();
    for (index, state) in exam.states().iter().enumerate() {
        if let Some((key, strength)) = state.dominance(rules) {
            rivals.entry(key).or_default().push((index, strength));
        }
    }
    exam.each(&mut |index, state| {
        let ((key, strength), cost) = (state.dominance(rules)?, costs[index]?);
        let is_worse = |&&(rival, theirs): &&(usize, u32)| {
            theirs >= strength
                && cost <= exam.moves_left[rival]
                && costs[rival].is_none_or(|other| other > cost)
        };
        let rival = &exam.states()[rivals[&key].iter().find(is_worse)?.0];
        Some((
            "dominance",
            format!(
                "{rival:?} would replace this state, but cannot be solved in {cost} moves as it can"
            ),
        ))
    })
}

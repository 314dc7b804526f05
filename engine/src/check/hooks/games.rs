//! Checks the hooks of two-player games against true scores and Grundy values.

use super::rules::{Hook, MisereFormula, ValueSummaries};
use crate::check::truth::for_mover;
use crate::check::{Checked, ReferenceGraph};
use crate::game::Objective;
use crate::{GameState, Impartial, List};
use std::fmt::Display;

pub(super) struct ImpartialHooks<S: GameState> {
    components: fn(S, &S::Rules, &mut List<S>),
    difficulty: Hook<S, u32>,
}

impl<S: Impartial> ImpartialHooks<S> {
    pub(super) fn new() -> Self {
        Self { components: S::components, difficulty: S::difficulty }
    }
}

impl<S: GameState> ImpartialHooks<S> {
    pub(super) fn parts(&self, rules: &S::Rules, state: &S) -> Vec<S> {
        let mut parts = List::new();
        (self.components)(state.clone(), rules, &mut parts);
        parts.to_vec()
    }
}

/// Each state of `graph` must have the value of its canonical form. `values` are those of `wide`.
fn canonical_keeps<S: GameState, T: Copy + PartialEq + Display>(
    graph: &ReferenceGraph<'_, S>,
    wide: &ReferenceGraph<'_, S>,
    values: &[Option<T>],
    what: &str,
) -> Checked<S> {
    graph.each(&mut |index, state| {
        let other = state.clone().canonical(graph.referee.rules);
        let (own, theirs) = (values[index]?, values[wide.position(&other)?]?);
        let message = || format!("it gives {other:?}, whose {what} is {theirs} and not {own}");
        (own != theirs).then(|| ("canonical", message()))
    })
}

pub(super) fn check_scored<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    score_bounds: Hook<S, (i32, i32)>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    let wide = graph.widened(&|state| vec![state.clone().canonical(rules)]);
    let wide = wide.as_ref().unwrap_or(graph);
    let scores = wide.scores(referee);
    canonical_keeps(graph, wide, &scores, "score")?;
    wide.each(&mut |index, state| {
        let score = scores[index]?;
        let (low, high) = score_bounds(state, rules);
        if !(low..=high).contains(&score) {
            let message = format!("it says {low} to {high}, but the score is {score}");
            return Some(("score_bounds", message));
        }
        let is_best = |&(mv, child): &(S::Move, usize)| {
            scores[child].map(|rest| for_mover(referee, state, mv, rest)) == Some(score)
        };
        let best: Vec<_> =
            wide.children(state).into_iter().filter(is_best).map(|edge| edge.0).collect();
        let candidates = wide.candidates(state);
        let is_kept = candidates.is_empty() || candidates.iter().any(|mv| best.contains(mv));
        (!is_kept).then(|| ("candidates", format!("it drops every best move: {best:?}")))
    })?;
    bounds_fit_together(graph, score_bounds)
}

/// This needs no true scores, so it reaches the opening of a large game too.
fn bounds_fit_together<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    score_bounds: Hook<S, (i32, i32)>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    graph.each(&mut |_, state| {
        let (low, high) = score_bounds(state, rules);
        let (mut least, mut most) = (None, None);
        for &mv in referee.moves(state).iter() {
            let (one, other) = score_bounds(&state.apply(rules, mv), rules);
            let [one, other] = [one, other].map(|score| for_mover(referee, state, mv, score));
            least = least.max(Some(one.min(other)));
            most = most.max(Some(one.max(other)));
        }
        let (least, most) = least.zip(most).filter(|&(least, most)| high < least || most < low)?;
        let message = format!(
            "it says {low} to {high}, but what it says after each move gives {least} to {most}"
        );
        Some(("score_bounds", message))
    })
}

/// A state's score must be its lead plus the score of the rest.
pub(super) fn check_banked<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    banked: Hook<S, Option<(S, i32)>>,
    score_bounds: Hook<S, (i32, i32)>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    let rest = |state: &S| Vec::from_iter(banked(state, rules).map(|banked| banked.0));
    let is_used = graph.states().iter().any(|state| !rest(state).is_empty());
    let Some(wide) = is_used.then(|| graph.widened(&rest)).flatten() else { return Ok(()) };
    let scores = wide.scores(referee);
    graph.each(&mut |index, state| {
        let (rest, lead) = banked(state, rules)?;
        let (own, other) = (scores[index]?, scores[wide.position(&rest)?]?);
        let message = || format!("it gives a lead of {lead} and {rest:?}, whose score is {other}, but the score is {own}");
        (other.checked_add(lead) != Some(own)).then(|| ("banked", message()))
    })?;
    // Searches call the other hooks on those states too.
    check_scored(&wide, score_bounds)
}

pub(super) fn check_impartial<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    hooks: &ImpartialHooks<S>,
    has_misere: bool,
) -> Checked<S> {
    let rules = graph.referee.rules;
    let parts = |state: &S| hooks.parts(rules, state);
    let wide = graph.widened(&|state| {
        let mut stand_ins = vec![state.clone().canonical(rules)];
        for part in parts(state) {
            stand_ins.push(part.clone().canonical(rules));
            stand_ins.push(part);
        }
        stand_ins
    });
    let wide = wide.as_ref().unwrap_or(graph);
    let values = wide.grundy_values();
    canonical_keeps(wide, wide, &values, "Grundy value")?;
    if has_misere {
        let scores = wide.scores(Objective::misere().under(rules));
        canonical_keeps(graph, wide, &scores, "misère score")?;
    }
    graph.each(&mut |index, state| {
        let value = values[index]?;
        let parts = parts(state);
        let sum =
            parts.iter().try_fold(0, |sum, part| Some(sum ^ values[wide.position(part)?]?))?;
        let message =
            || format!("the parts {parts:?} add up to {sum}, but the Grundy value is {value}");
        (sum != value).then(|| ("components", message()))
    })?;
    // Any estimate is valid, but it must be deterministic, since components are sorted by it.
    wide.each(&mut |_, state| {
        let [first, second] = [(); 2].map(|()| (hooks.difficulty)(state, rules));
        let message = || format!("it gives {first} once, and {second} the next time");
        (first != second).then(|| ("difficulty", message()))
    })
}

pub(super) fn check_misere_formula<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    formula: &MisereFormula<S>,
) -> Checked<S> {
    let rules = graph.referee.rules;
    let scores = graph.scores(Objective::misere().under(rules));
    graph.each(&mut |index, state| {
        let wins = scores[index]? > 0;
        let (is_said_to_win, listed) = formula(rules, state)?;
        let children = graph.children(state);
        let winning: Vec<_> =
            children.iter().filter(|edge| scores[edge.1] < Some(0)).map(|edge| edge.0).collect();
        let message = if is_said_to_win != wins {
            format!("the player to move {}", if wins { "wins" } else { "loses" })
        } else if listed.len() != winning.len() || !winning.iter().all(|mv| listed.contains(mv)) {
            format!("the winning moves are {winning:?}, and not {listed:?}")
        } else {
            return None;
        };
        Some(("misere_formula", format!("it is wrong: {message}")))
    })
}

pub(super) fn check_summary<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    value_summaries: ValueSummaries<S>,
) -> Checked<S> {
    let values = graph.grundy_values();
    let valued = graph.entries().filter(|&(index, _)| values[index].is_some());
    let states: Vec<&S> = valued.map(|(_, state)| state).collect();
    let mut summaries = value_summaries(graph.referee.rules, &states).into_iter();
    graph.each(&mut |index, _| {
        let own = values[index]?;
        Some(("summary", summaries.next().flatten()?.mismatch(own)?))
    })
}

//! The hooks of games for two, against true values. States whose value hangs on a cycle have none.

use super::exam::{Exam, Verdict};
use crate::{Grundy, Impartial, Limits, List, Summarize, TwoPlayer};

fn for_mover<S: TwoPlayer>(rules: &S::Rules, state: &S, mv: S::Move, score: i32) -> i32 {
    if state.moves_again(rules, mv) { score } else { -score }
}

/// Scores under best play, where a finished game scores `ending`.
fn true_scores<S: TwoPlayer>(exam: &Exam<'_, S>, ending: impl Fn(&S) -> i32) -> Vec<Option<i32>> {
    exam.fixed_point(|state, children| {
        let scores =
            children.iter().map(|&(mv, score)| Some(for_mover(exam.rules, state, mv, score?)));
        let scores: Vec<i32> = scores.collect::<Option<_>>()?;
        Some(scores.into_iter().max().unwrap_or_else(|| ending(state)))
    })
}

fn true_values<S: Impartial>(exam: &Exam<'_, S>) -> Vec<Option<u64>> {
    exam.fixed_point(|_, children| {
        let values: Vec<u64> = children.iter().map(|child| child.1).collect::<Option<_>>()?;
        (0..).find(|value| !values.contains(value))
    })
}

/// Each state must have the value of its canonical form. `values` are those of `wide`.
fn canonical_keeps<S: TwoPlayer, T: Copy + PartialEq + std::fmt::Display>(
    exam: &Exam<'_, S>,
    wide: &Exam<'_, S>,
    values: &[Option<T>],
    what: &str,
) -> Verdict<S> {
    exam.each(|index, state| {
        let other = state.clone().canonical(exam.rules);
        let (own, theirs) = (values[index]?, values[wide.position(&other)?]?);
        (own != theirs).then(|| {
            ("canonical", format!("it gives {other:?}, whose {what} is {theirs} and not {own}"))
        })
    })
}

pub(crate) fn scored_hooks<S: TwoPlayer>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let wide = exam.widened(exam.states().iter().map(|state| state.clone().canonical(rules)));
    let wide = wide.as_ref().unwrap_or(exam);
    let (scores, edges) = (true_scores(wide, |state| state.final_score(rules)), wide.edges());
    canonical_keeps(exam, wide, &scores, "score")?;
    wide.each(|index, state| {
        let (score, (low, high)) = (scores[index]?, state.score_bounds(rules));
        if !(low..=high).contains(&score) {
            return Some((
                "score_bounds",
                format!("it says {low} to {high}, but the score is {score}"),
            ));
        }
        let is_best = |&&(mv, child): &&(S::Move, usize)| {
            scores[child].map(|rest| for_mover(rules, state, mv, rest)) == Some(score)
        };
        let best: Vec<S::Move> = edges[index].iter().filter(is_best).map(|edge| edge.0).collect();
        let candidates = wide.candidates(state);
        let kept = candidates.is_empty() || candidates.iter().any(|mv| best.contains(mv));
        (!kept).then(|| ("candidates", format!("it drops every best move: {best:?}")))
    })
}

pub(crate) fn impartial_hooks<S: Impartial>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let parts = |state: &S| -> Vec<S> {
        let mut parts = List::new();
        state.clone().components(rules, &mut parts);
        parts.to_vec()
    };
    let stand_ins =
        exam.states().iter().flat_map(|state| parts(state).into_iter().chain([state.clone()]));
    let wide = exam.widened(stand_ins.flat_map(|state| [state.clone().canonical(rules), state]));
    let wide = wide.as_ref().unwrap_or(exam);
    let values = true_values(wide);
    canonical_keeps(wide, wide, &values, "Grundy value")?;
    canonical_keeps(exam, wide, &true_scores(wide, |_| 1), "misère score")?;
    exam.each(|index, state| {
        let (value, parts) = (values[index]?, parts(state));
        let sum =
            parts.iter().try_fold(0, |sum, part| Some(sum ^ values[wide.position(part)?]?))?;
        (sum != value).then(|| {
            (
                "components",
                format!("the parts {parts:?} add up to {sum}, but the Grundy value is {value}"),
            )
        })
    })
}

pub(crate) fn summary<S: Summarize>(exam: &Exam<'_, S>) -> Verdict<S> {
    let (values, mut solver) = (true_values(exam), Grundy::new(exam.rules, &Limits::new()));
    exam.each(|index, state| {
        let (value, summary) = (values[index]?, state.summary(exam.rules));
        let theirs = solver.value(&summary).into_outcome().ok()?;
        (theirs != value).then(|| {
            (
                "summary",
                format!("it gives {summary:?}, whose Grundy value is {theirs} and not {value}"),
            )
        })
    })
}

//! The hooks of games for two, against true values. States whose value hangs on a cycle, or on
//! moves that are not listed, have none.

use super::exam::{Exam, Verdict};
use crate::solver::retrograde::FinalScore;
use crate::{Grundy, Impartial, Limits, List, Summarize, TwoPlayer};

fn for_mover<S: TwoPlayer>(rules: &S::Rules, state: &S, mv: S::Move, score: i32) -> i32 {
    if state.moves_again(rules, mv) { score } else { score.saturating_neg() }
}

/// Scores under best play, where a finished game scores `ending`.
fn true_scores<S: TwoPlayer>(exam: &Exam<'_, S>, ending: FinalScore<S>) -> Vec<Option<i32>> {
    exam.fixed_point(&|state, children| {
        let scores =
            children.iter().map(|&(mv, score)| Some(for_mover(exam.rules, state, mv, score?)));
        let scores: Vec<i32> = scores.collect::<Option<_>>()?;
        scores
            .into_iter()
            .max()
            .or_else(|| exam.moves(state).is_empty().then(|| ending(state, exam.rules)))
    })
}

fn true_values<S: Impartial>(exam: &Exam<'_, S>) -> Vec<Option<u64>> {
    exam.fixed_point(&|state, children| {
        let values: Vec<u64> = children.iter().map(|child| child.1).collect::<Option<_>>()?;
        if values.is_empty() && !exam.moves(state).is_empty() {
            return None;
        }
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
    exam.each(&mut |index, state| {
        let other = state.clone().canonical(exam.rules);
        let (own, theirs) = (values[index]?, values[wide.position(&other)?]?);
        (own != theirs).then(|| {
            ("canonical", format!("it gives {other:?}, whose {what} is {theirs} and not {own}"))
        })
    })
}

pub(crate) fn scored_hooks<S: TwoPlayer>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let wide = exam.widened(&|state| vec![state.clone().canonical(rules)]);
    let wide = wide.as_ref().unwrap_or(exam);
    let (scores, edges) = (true_scores(wide, S::final_score), wide.edges());
    canonical_keeps(exam, wide, &scores, "score")?;
    wide.each(&mut |index, state| {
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
    })?;
    bounds_fit_together(exam)
}

/// This needs no true scores, so it reaches the opening of a large game too.
fn bounds_fit_together<S: TwoPlayer>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    exam.each(&mut |_, state| {
        let (low, high) = state.score_bounds(rules);
        let (mut least, mut most) = (None, None);
        for mv in exam.moves(state) {
            let (one, other) = state.apply(rules, mv).score_bounds(rules);
            let [one, other] = [one, other].map(|score| for_mover(rules, state, mv, score));
            (least, most) = (least.max(Some(one.min(other))), most.max(Some(one.max(other))));
        }
        let (least, most) = least.zip(most).filter(|&(least, most)| high < least || most < low)?;
        let message = format!(
            "it says {low} to {high}, but what it says after each move gives {least} to {most}"
        );
        Some(("score_bounds", message))
    })
}

pub(crate) fn impartial_hooks<S: Impartial>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let parts = |state: &S| -> Vec<S> {
        let mut parts = List::new();
        state.clone().components(rules, &mut parts);
        parts.to_vec()
    };
    let wide = exam.widened(&|state| {
        let mut stand_ins = vec![state.clone().canonical(rules)];
        for part in parts(state) {
            stand_ins.push(part.clone().canonical(rules));
            stand_ins.push(part);
        }
        stand_ins
    });
    let wide = wide.as_ref().unwrap_or(exam);
    let values = true_values(wide);
    canonical_keeps(wide, wide, &values, "Grundy value")?;
    canonical_keeps(exam, wide, &true_scores(wide, |_, _| 1), "misère score")?;
    exam.each(&mut |index, state| {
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
    exam.each(&mut |index, state| {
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

//! The further traits: ranks, reversal and encoding.

use super::exam::{Exam, Verdict};
use crate::{Encode, Ranked, Reversible};
use hashbrown::HashMap;

pub(crate) fn rank<S: Ranked>(exam: &Exam<'_, S>) -> Verdict<S> {
    let (rules, count, mut owners) = (exam.rules, S::rank_count(exam.rules), HashMap::new());
    if count == u64::MAX {
        return Ok(());
    }
    exam.each(&mut |_, state| {
        let rank = state.rank(rules);
        match owners.insert(rank, state.clone()) {
            Some(other) => Some(("rank", format!("{other:?} has the rank {rank} too"))),
            None => (rank >= count).then(|| {
                ("rank_count", format!("it is {count}, but this state has the rank {rank}"))
            }),
        }
    })?;
    exam.each(&mut |_, state| {
        let differs = |&mv: &S::Move| {
            let next = state.apply(rules, mv);
            state.rank_after(rules, state.rank(rules), mv, &next) != next.rank(rules)
        };
        let mv = exam.moves(state).into_iter().find(differs)?;
        Some(("rank_after", format!("after `{mv}` it differs from `rank`")))
    })?;
    exam.each(&mut |_, state| {
        let forms = [state.clone(), state.clone().canonical(rules)];
        let form = forms.into_iter().find(|form| S::unrank(rules, form.rank(rules)) != *form)?;
        Some((
            "unrank",
            format!("the rank of {form:?} leads back to {:?}", S::unrank(rules, form.rank(rules))),
        ))
    })
}

pub(crate) fn reversal<S: Reversible>(exam: &Exam<'_, S>) -> Verdict<S> {
    let rules = exam.rules;
    let goals: Vec<S> = S::goals(rules).into_iter().map(|goal| goal.canonical(rules)).collect();
    exam.each(&mut |_, state| {
        if state.is_goal(rules) != goals.contains(&state.clone().canonical(rules)) {
            return Some(("goals", "it and `is_goal` disagree about this state".to_owned()));
        }
        let returns =
            |next: S| exam.moves(&next).into_iter().any(|back| next.apply(rules, back) == *state);
        let mv = exam.moves(state).into_iter().find(|&mv| !returns(state.apply(rules, mv)))?;
        Some(("Reversible", format!("no move undoes `{mv}`")))
    })
}

pub(crate) fn encoding<S: Encode>(exam: &Exam<'_, S>) -> Verdict<S> {
    exam.each(&mut |_, state| {
        let mut bytes = vec![0; S::BYTES];
        state.encode(&mut bytes);
        let back = S::decode(&bytes);
        (back != *state).then(|| ("encode", format!("its bytes {bytes:?} decode to {back:?}")))
    })
}

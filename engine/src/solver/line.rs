//! Searches work on canonical states and pruned moves. Every plan is derived again from the real
//! start, on the literal rules, before it is reported.

use crate::{GameState, Moves, Plan, Reason, Weighted};

/// The plan that passes through the canonical states of `chain`.
pub(super) fn follow<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    chain: &[S],
) -> Result<Plan<S::Move>, Reason> {
    let stands_for = |state: &S, link: &S| state.clone().canonical(rules) == *link;
    let start = starts.iter().position(|state| stands_for(state, &chain[0]));
    let start = start.ok_or(Reason::UnsoundHook)?;
    let mut state = starts[start].clone();
    let (mut line, mut moves) = (Vec::with_capacity(chain.len() - 1), Moves::new());
    for link in &chain[1..] {
        let fitting = legal(&state, rules, &mut moves)
            .iter()
            .filter(|&&mv| stands_for(&state.apply(rules, mv), link));
        let mv = *fitting.min_by_key(|&&mv| state.cost(rules, mv)).ok_or(Reason::UnsoundHook)?;
        line.push(mv);
        state = state.apply(rules, mv);
    }
    replay(rules, starts, start, line)
}

/// The plan of these moves, if they are legal and reach a goal.
pub(super) fn replay<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    start: usize,
    line: Vec<S::Move>,
) -> Result<Plan<S::Move>, Reason> {
    let (mut state, mut cost, mut moves) = (starts[start].clone(), 0, Moves::new());
    for &mv in &line {
        if !legal(&state, rules, &mut moves).contains(&mv) {
            return Err(Reason::UnsoundHook);
        }
        cost += u64::from(state.cost(rules, mv));
        state = state.apply(rules, mv);
    }
    let solved = state.is_solved(rules) && S::budget(rules).is_none_or(|budget| cost <= budget);
    solved.then_some(Plan { start, moves: line, cost, optimal: true }).ok_or(Reason::UnsoundHook)
}

/// Refills `moves` with every legal move.
#[inline(always)]
pub(crate) fn legal<'m, S: GameState>(
    state: &S,
    rules: &S::Rules,
    moves: &'m mut Moves<S::Move>,
) -> &'m [S::Move] {
    moves.clear();
    state.moves(rules, moves);
    moves
}

/// Refills `moves` with the moves worth searching.
#[inline(always)]
pub(crate) fn promising<'m, S: GameState>(
    state: &S,
    rules: &S::Rules,
    moves: &'m mut Moves<S::Move>,
) -> &'m [S::Move] {
    moves.clear();
    state.candidates(rules, moves);
    moves
}

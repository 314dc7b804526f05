//! Plays moves from the real start, on the literal rules.
//!
//! Searches see only canonical states and candidate moves. So every plan passes through here
//! before it is reported, as do the plans of custom solvers and of the outputs that are judged.

use crate::game::{Game, Objective, Referee};
use crate::{GameState, Plan, Reason, Stop, Weighted};
use std::fmt::Debug;

/// Why some moves are no solution. Moves are numbered from 1, and given by their text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FalseLine {
    #[error("move {0}, `{1}`, comes after the win")]
    AfterWin(usize, String),
    #[error("move {0}, `{1}`, comes after the game is lost")]
    AfterLoss(usize, String),
    #[error("move {0}, `{1}`, is not legal")]
    Illegal(usize, String),
    #[error("the game is lost after move {0}")]
    Lost(usize),
    #[error("the game is not won after move {0}, the last")]
    Unfinished(usize),
}

/// The cost of `line`, if its moves are legal and, in a puzzle, end at the first goal that they
/// reach. The moves of a state that `is_vast` cannot be listed, so they count as legal.
pub(crate) fn replay<S: GameState>(
    referee: Referee<'_, S>,
    start: &S,
    line: &[S::Move],
    is_vast: fn(&S::Rules, &S) -> bool,
) -> Result<u64, FalseLine> {
    let is_puzzle = !referee.objective.has_two_players();
    let list = |state: &S, spent: u64| {
        (!is_vast(referee.rules, state)).then(|| referee.affordable_moves(state, spent))
    };
    let mut state = start.clone();
    let mut spent = 0;
    for (number, &mv) in (1..).zip(line) {
        if referee.is_goal(&state) {
            return Err(FalseLine::AfterWin(number, mv.to_string()));
        }
        if let Some(moves) = list(&state, spent) {
            if is_puzzle && moves.is_empty() {
                return Err(FalseLine::AfterLoss(number, mv.to_string()));
            }
            if !moves.contains(&mv) {
                return Err(FalseLine::Illegal(number, mv.to_string()));
            }
        }
        spent += referee.cost(&state, mv);
        if !referee.can_afford(spent) {
            return Err(FalseLine::Illegal(number, mv.to_string()));
        }
        state = state.apply(referee.rules, mv);
    }
    if !is_puzzle || referee.is_goal(&state) {
        return Ok(spent);
    }
    let is_lost = list(&state, spent).is_some_and(|moves| moves.is_empty());
    Err(if is_lost { FalseLine::Lost(line.len()) } else { FalseLine::Unfinished(line.len()) })
}

/// The optimal plan of the literal `moves` that a search found from the start at index `start`.
pub(crate) fn replayed_plan<S: Weighted>(
    rules: &S::Rules,
    starts: &[S],
    start: usize,
    moves: Vec<S::Move>,
) -> Result<Plan<S::Move>, Reason> {
    match replay(Objective::weighted().under(rules), &starts[start], &moves, |_, _| false) {
        Ok(cost) => Ok(Plan::optimal(start, moves, cost)),
        Err(_) => Err(Reason::UnsoundHook),
    }
}

/// Fails if the heuristic of `game` overestimates anywhere along a `plan`. A search that was led by
/// such a heuristic may have missed a cheaper one.
pub(crate) fn check_heuristic<S: Weighted>(
    game: Game<'_, S>,
    starts: &[S],
    plan: &Plan<S::Move>,
) -> Result<(), Stop> {
    let (mut state, mut rest) = (starts[plan.start].clone(), plan.cost);
    for mv in plan.moves.iter().copied().map(Some).chain([None]) {
        let form = game.canonical(state.clone());
        for state in [&state, &form] {
            if game.cost_bound(state).is_none_or(|bound| bound > rest) {
                return Err(overestimate(state, game.cost_bound(state), rest));
            }
        }
        if let Some(mv) = mv {
            rest -= u64::from(state.cost(game.rules, mv));
            state = state.apply(game.rules, mv);
        }
    }
    Ok(())
}

fn overestimate(state: &dyn Debug, bound: Option<u64>, rest: u64) -> Stop {
    let claim =
        bound.map_or("no goal can be reached".to_owned(), |bound| format!("{bound} remain"));
    let why = format!(
        "the heuristic (`lower_bound` or `cost_bound`) says that {claim} from the state {state:?}, \
        but the plan finishes from there in {rest}"
    );
    Stop::explained(Reason::Refuted, why)
}

/// The optimal plan that passes through the canonical states of `chain`.
pub(crate) fn follow<S: Weighted>(
    game: Game<'_, S>,
    starts: &[S],
    chain: &[S],
) -> Result<Plan<S::Move>, Reason> {
    let start = starts.iter().position(|state| game.canonical(state.clone()) == chain[0]);
    let start = start.ok_or(Reason::UnsoundHook)?;
    let mut state = starts[start].clone();
    let mut line = Vec::with_capacity(chain.len() - 1);
    for link in &chain[1..] {
        let moves = game.legal_moves(&state);
        let fitting = moves.iter().copied().filter(|&mv| game.child(&state, mv) == *link);
        let mv = fitting.min_by_key(|&mv| state.cost(game.rules, mv)).ok_or(Reason::UnsoundHook)?;
        line.push(mv);
        state = state.apply(game.rules, mv);
    }
    replayed_plan(game.rules, starts, start, line)
}

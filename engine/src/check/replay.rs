//! Plays moves from the real start, on the literal rules.
//!
//! Searches see only canonical states and candidate moves. So every plan passes through here
//! before it is reported, as do the plans of custom solvers and of the outputs that are judged.

use crate::game::{Game, Objective};
use crate::view::{AnyGame, AnyMove, State, TypedGame};
use crate::{Plan, Reason, Stop, Weighted};

/// Why a sequence of moves is not a solution. Moves are numbered from 1, and given by their text.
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

/// Plays the `len` [given](AnyMove::Given) moves of `game` from one of its starts, and returns their
/// cost. They must be legal, and in a puzzle they must end at the first goal that they reach. Where
/// a state has too many moves to list, any move counts as legal.
pub(crate) fn replay(game: &dyn AnyGame, start: usize, len: usize) -> Result<u64, FalseLine> {
    let (view, facts) = (game.view(), game.facts());
    let can_afford = |cost: u64| facts.budget.is_none_or(|budget| cost <= budget);
    let is_lost = |state: &State<'_>, spent: u64| {
        let moves = state.moves().ok().filter(|_| !facts.has_two_players);
        moves.is_some_and(|mut moves| !moves.any(|mv| can_afford(spent + state.cost(mv))))
    };
    let (mut state, mut spent) = (State::start(&*view, start), 0);
    for index in 0..len {
        let mv = AnyMove::Given(index);
        let fault = if state.is_goal() {
            FalseLine::AfterWin
        } else if is_lost(&state, spent) {
            FalseLine::AfterLoss
        } else if state.allows_given(index) == Ok(false) || !can_afford(spent + state.cost(mv)) {
            FalseLine::Illegal
        } else {
            spent += state.cost(mv);
            state = state.after(mv);
            continue;
        };
        return Err(fault(index + 1, state.name(mv).to_string()));
    }
    match facts.has_two_players || state.is_goal() {
        true => Ok(spent),
        false if is_lost(&state, spent) => Err(FalseLine::Lost(len)),
        false => Err(FalseLine::Unfinished(len)),
    }
}

/// Whether a search relied on the puzzle's heuristic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heuristic {
    Used,
    Unused,
}

/// The optimal plan of the literal `moves` that a search found from the start at index `start`.
///
/// It fails if they do not replay. It also fails if a heuristic that was used overestimates anywhere
/// along them, since the search may then have missed a cheaper plan.
#[inline(never)]
pub(crate) fn replayed_plan<S: Weighted>(
    game: Game<'_, S>,
    (starts, start): (&[S], usize),
    moves: Vec<S::Move>,
    heuristic: Heuristic,
) -> Result<Plan<S::Move>, Stop> {
    let mut typed = TypedGame::new(game, Objective::weighted(), starts.into());
    typed.line = &moves;
    let cost = confirm(&typed, start, moves.len(), heuristic);
    drop(typed);
    Ok(Plan::optimal(start, moves, cost?))
}

fn confirm(
    game: &dyn AnyGame,
    start: usize,
    len: usize,
    heuristic: Heuristic,
) -> Result<u64, Stop> {
    let cost = replay(game, start, len).or(Err(Reason::UnsoundHook))?;
    let view = game.view();
    let (mut state, mut rest) = (State::start(&*view, start), cost);
    for index in (0..=len).take_while(|_| heuristic == Heuristic::Used) {
        check_bound(&state, rest)?;
        check_bound(&state.canonical(), rest)?;
        if index < len {
            rest -= state.cost(AnyMove::Given(index));
            state = state.after(AnyMove::Given(index));
        }
    }
    Ok(cost)
}

/// Fails if the heuristic says that more than `rest` remains from `state`.
fn check_bound(state: &State<'_>, rest: u64) -> Result<(), Stop> {
    let claim = match state.cost_bound() {
        Some(bound) if bound <= rest => return Ok(()),
        Some(bound) => format!("{bound} remain"),
        None => "no goal can be reached".to_owned(),
    };
    let why = format!(
        "the heuristic (`lower_bound` or `cost_bound`) says that {claim} from the state {state:?}, \
        but the plan finishes from there in {rest}"
    );
    Err(Stop::explained(Reason::Refuted, why))
}

/// The optimal plan that passes through the canonical states of `chain`.
#[inline(never)]
pub(crate) fn follow<S: Weighted>(
    game: Game<'_, S>,
    starts: &[S],
    chain: &[S],
    heuristic: Heuristic,
) -> Result<Plan<S::Move>, Stop> {
    let states = TypedGame::new(game, Objective::weighted(), [starts, chain].concat().into());
    let (start, indices) = find_moves(&states, starts.len()).ok_or(Reason::UnsoundHook)?;
    replayed_plan(game, (starts, start), game.moves_at(&starts[start], &indices), heuristic)
}

/// Recovers the moves of a chain of canonical states. The starts of `game` are `starts` real ones,
/// followed by the chain. Returns the first real start that begins the chain, and the index of the
/// cheapest move to each later state.
fn find_moves(game: &dyn AnyGame, starts: usize) -> Option<(usize, Vec<usize>)> {
    let view = game.view();
    let at = |index: usize| State::start(&*view, index);
    let start = (0..starts).find(|&start| at(start).canonical() == at(starts))?;
    let (mut state, mut indices) = (at(start), Vec::new());
    for link in (starts + 1..game.facts().starts).map(at) {
        let moves = state.moves().ok()?.enumerate();
        let fitting = moves.filter(|&(_, mv)| state.after(mv).canonical() == link);
        let (index, mv) = fitting.min_by_key(|&(_, mv)| state.cost(mv))?;
        indices.push(index);
        state = state.after(mv);
    }
    Some((start, indices))
}

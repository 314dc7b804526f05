//! What the exact solvers of puzzles share.

use crate::game::Game;
use crate::{GameState, Plan, Puzzle, Stop, UNREACHABLE};

/// A plan, the proof that there is none, or the reason that neither was found.
pub(crate) type Found<S> = Result<Option<Plan<<S as GameState>::Move>>, Stop>;

/// The answer without a search, if a start is a goal or the heuristic rules out every start.
pub(super) fn settled_at_once<S: Puzzle>(game: Game<'_, S>, starts: &[S]) -> Option<Found<S>> {
    if let Some(start) = starts.iter().position(|start| start.is_goal(game.rules)) {
        return Some(Ok(Some(Plan::optimal(start, Vec::new(), 0))));
    }
    starts.iter().all(|start| game.lower_bound(start) == UNREACHABLE).then_some(Ok(None))
}

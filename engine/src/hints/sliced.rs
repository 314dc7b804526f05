//! What [`Hints`](super::Hints) asks of a search.

use crate::game::Game;
use crate::limits::Meter;
use crate::value::Value;
use crate::{GameState, Reason, Stop};

pub(super) type FitnessOf<S> = fn(&S, &<S as GameState>::Rules) -> i64;

/// Where the player stands.
pub(super) struct Situation<'s, S: GameState> {
    pub(super) game: Game<'s, S>,
    pub(super) state: &'s S,
    /// What is left of a puzzle's budget.
    pub(super) budget: Option<u64>,
    pub(super) fitness: Option<FitnessOf<S>>,
}

/// The proved value of a state, and a best move unless play is over or hopeless.
pub(super) type Settled<M> = (Value, Option<M>);

/// Returns true if a `stop` only ends one slice.
pub(super) fn is_pause(stop: &Stop) -> bool {
    matches!(stop.reason(), Reason::Time | Reason::Nodes | Reason::Cancelled)
}

/// A search that can stop at any limit, and go on later.
pub(super) trait SlicedSearch<S: GameState>: Send + Sync {
    /// Tells it that the next slice is about another state.
    fn leave(&mut self);

    /// Searches until the state is settled or a limit is reached.
    fn advance(
        &mut self,
        at: &Situation<'_, S>,
        meter: &Meter<'_>,
    ) -> Result<Settled<S::Move>, Stop>;

    /// The move that looks best so far, if the search has an opinion.
    fn guess(&self, at: &Situation<'_, S>) -> Option<S::Move>;
}

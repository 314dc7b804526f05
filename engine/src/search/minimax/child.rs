//! A position that waits to be searched, and how its score counts for its parent.

use super::order::MoveId;
use crate::TwoPlayer;
use crate::game::Game;
use crate::store::{Bounds, hash_of};

/// No score is this low.
const UNASKED: Bounds = Bounds { low: i32::MIN, high: i32::MIN };

/// What a move does to the score.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// Whether the parent's player is to move here too.
    pub(crate) same_player: bool,
    /// The points that were [banked](TwoPlayer::banked) out of the position, for its own mover.
    lead: i32,
}

impl Turn {
    #[inline(always)]
    pub(crate) fn unbanked(same_player: bool) -> Self {
        Self { same_player, lead: 0 }
    }

    /// The threshold that decides the parent's.
    #[inline(always)]
    pub(crate) fn threshold(self, parents: i32) -> i32 {
        if self.same_player { parents } else { !parents }.saturating_sub(self.lead)
    }

    /// A score, or a bound on it, from the parent's point of view.
    #[inline(always)]
    pub(crate) fn for_parent(self, score: i32) -> i32 {
        let score = score.saturating_add(self.lead).max(-i32::MAX);
        if self.same_player { score } else { -score }
    }

    /// The least and the most that a score within `bounds` can be, from the parent's point of view.
    #[inline(always)]
    pub(crate) fn bounds_for_parent(self, Bounds { low, high }: Bounds) -> (i32, i32) {
        let (low, high) = if self.same_player { (low, high) } else { (high, low) };
        (self.for_parent(low), self.for_parent(high))
    }
}

/// A canonical position with no points banked.
pub(crate) struct Child<S> {
    pub(crate) state: S,
    pub(crate) hash: u64,
    bounds: Bounds,
    pub(crate) turn: Turn,
    /// The index of its move among the candidates, or 0 far down a long list.
    pub(super) index: u8,
    pub(super) merit: f32,
    pub(super) id: Option<MoveId>,
}

impl<S: TwoPlayer> Child<S> {
    #[inline(always)]
    pub(crate) fn new(game: Game<'_, S>, state: S, same_player: bool, index: usize) -> Self {
        let (state, lead) = game.banked(state);
        Self::of(game.canonical(state), Turn { same_player, lead }, index)
    }

    /// The child for a `state` that is canonical already, and has no points banked.
    #[inline(always)]
    pub(super) fn of(state: S, turn: Turn, index: usize) -> Self {
        let (hash, index) = (hash_of(&state), u8::try_from(index).unwrap_or(0));
        Self { state, hash, bounds: UNASKED, turn, index, merit: f32::MIN, id: None }
    }

    /// The game's own bounds on its score. They may be costly, so they are worked out only once.
    #[inline(always)]
    pub(super) fn own_bounds(&mut self, game: Game<'_, S>) -> Bounds {
        if self.bounds.high == UNASKED.high {
            (self.bounds.low, self.bounds.high) = game.score_bounds(&self.state);
        }
        self.bounds
    }
}

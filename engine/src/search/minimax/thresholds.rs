//! Chooses the threshold of each null-window search.
//!
//! In MTD(f), each threshold is next to the bound that the last search returned, starting from 0.
//! Each search then reuses most of the last one's table.
//!
//! But if a game's own bounds close in as play goes on, a threshold far from 0 ends every line early,
//! and a quick win is found at a fraction of the cost. So such a game is first searched from the
//! outside in, and turns to MTD(f) only if that has become costly and the score is still near 0.

use crate::TwoPlayer;
use crate::game::Game;

/// A search with more nodes than this is costly.
const CHEAP_NODES: u64 = 1 << 12;
/// After this many bounds in a row on one side, the steps double, so that a vast range ends too.
const MOST_SHORT_STEPS: u32 = 24;

pub(crate) struct Thresholds {
    searches: u32,
    /// The next threshold of MTD(f), once that has begun.
    guess: Option<i32>,
    /// How many searches in a row have had the same result, and whether that was a lower bound.
    streak: (u32, bool),
}

impl Thresholds {
    /// The thresholds for the score of `start`, which lies from `low` to `high`.
    pub(crate) fn new<S: TwoPlayer>(game: Game<'_, S>, start: &S, (low, high): (i32, i32)) -> Self {
        let width = |state: &S| {
            let (low, high) = game.score_bounds(state);
            high.abs_diff(low)
        };
        let next = |state: &S| Some(game.play(state, *game.legal_moves(state).first()?));
        let mut line = std::iter::successors(next(start), next).take(4);
        let bounds_close_in =
            high.abs_diff(low) <= 2 || line.any(|state| width(&state) != width(start));
        Self { searches: 0, guess: (!bounds_close_in).then_some(0), streak: (0, false) }
    }

    /// The next threshold for a score from `low` to `high`, which must differ.
    pub(crate) fn next(&self, low: i32, high: i32) -> i32 {
        let middle = ((i64::from(low) + i64::from(high)) >> 1) as i32;
        let outer = if middle <= 0 { middle.min(low / 2) } else { middle.max(high / 2) };
        self.guess.unwrap_or(outer).clamp(low, high - 1)
    }

    /// Records a search that took `nodes` and left the score from `low` to `high`. It returned
    /// the first of these if its bound `is_lower`.
    pub(crate) fn note(&mut self, (low, high): (i32, i32), is_lower: bool, nodes: u64) {
        self.searches += 1;
        if self.guess.is_none() {
            let is_near = self.searches >= 2 && (low..=high).contains(&0);
            self.guess = (is_near && nodes > CHEAP_NODES).then_some(0);
            return;
        }
        self.streak = (if self.streak.1 == is_lower { self.streak.0 + 1 } else { 1 }, is_lower);
        let leap = (1 << self.streak.0.saturating_sub(MOST_SHORT_STEPS).min(30)) - 1;
        self.guess =
            Some(if is_lower { low.saturating_add(leap) } else { high.saturating_sub(leap + 1) });
    }
}

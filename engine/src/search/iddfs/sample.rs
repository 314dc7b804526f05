//! Chooses how the fast walk runs, from a sample of play. Every choice gives the same answer.

use crate::game::{Expansion, Game};
use crate::{Moves, Puzzle, Random};

const SAMPLED_MOVES: usize = 64;
/// A puzzle with this many moves to try in a state gets the [wide walk](super::wide).
const MANY_MOVES: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// Whether `redundant` prunes more than `candidates` does. A walk can use only one of them.
    pub(super) skips_redundant: bool,
    pub(super) is_wide: bool,
}

impl Style {
    #[inline(never)]
    pub(super) fn of<S: Puzzle>(game: Game<'_, S>, start: &S) -> Self {
        let (mut state, mut last) = (start.clone(), None);
        let (mut list, mut random) = (Moves::new(), Random::new(0));
        let (mut needed, mut candidates) = (0, 0);
        for _ in 0..SAMPLED_MOVES {
            let moves = game.legal_moves(&state);
            if moves.is_empty() {
                (state, last) = (start.clone(), None);
                continue;
            }
            let is_needed = |&&mv: &&S::Move| last.is_none_or(|last| !game.redundant(mv, last));
            needed += moves.iter().filter(is_needed).count();
            candidates += game.candidates(&state, &mut list).len();
            let mv = moves[random.index(moves.len())];
            (state, last) = (game.play(&state, mv), Some(mv));
        }
        // The wide walk plays each move itself, which would waste the work of `children`.
        let has_children = Expansion::default().legal(game, start).are_played();
        let is_wide = !has_children && needed.min(candidates) >= MANY_MOVES * SAMPLED_MOVES;
        Self { skips_redundant: needed < candidates, is_wide }
    }
}

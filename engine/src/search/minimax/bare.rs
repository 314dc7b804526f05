//! The null-window search of a small subtree, with no table and no learnt order.
//!
//! It recurses, which is several times cheaper for each node than a stack of frames. So it gives up
//! at a fixed depth, and also once the subtree has proved large enough to need the table.

use super::child::Turn;
use crate::TwoPlayer;
use crate::game::{Expansion, Game};
use crate::limits::NodeCounter;
use crate::store::Bounds;

const MOST_DEPTH: usize = 24;
/// The states along the deepest line may take this much of the thread's stack.
const MOST_STATE_BYTES: usize = 16 << 10;
const MOST_NODES: u32 = 2048;

/// One thread's buffers, one for each depth.
pub(super) struct BareSearch<S: TwoPlayer>(Vec<Expansion<S>>);

struct Descent<'d, 'm, S: TwoPlayer> {
    game: Game<'d, S>,
    counter: &'d mut NodeCounter<'m>,
    nodes: u32,
}

impl<S: TwoPlayer> BareSearch<S> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// A bound that decides `threshold`, unless the search gives up, and the nodes that it took.
    /// It also gives up at a limit, which the next tick of the `counter` then reports.
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        game: Game<'_, S>,
        (state, threshold): (&S, i32),
        counter: &mut NodeCounter<'_>,
    ) -> (Option<i32>, u64) {
        self.0.resize_with(
            MOST_DEPTH.min(MOST_STATE_BYTES / size_of::<S>().max(1)),
            Expansion::default,
        );
        let mut descent = Descent { game, counter, nodes: 0 };
        (descent.search(state, threshold, &mut self.0), descent.nodes.into())
    }
}

impl<S: TwoPlayer> Descent<'_, '_, S> {
    fn search(&mut self, state: &S, threshold: i32, buffers: &mut [Expansion<S>]) -> Option<i32> {
        let (game, (expansion, below)) = (self.game, buffers.split_first_mut()?);
        if self.nodes == MOST_NODES || self.counter.tick().is_err() {
            return None;
        }
        self.nodes += 1;
        let successors = expansion.candidates_or_legal(game, state);
        if successors.moves.is_empty() {
            return Some(game.final_score(state));
        }
        let mut best = i32::MIN;
        for (mv, child) in successors.played(state) {
            let turn = Turn::unbanked(state.moves_again(game.rules, mv));
            let ((low, high), asked) = (game.score_bounds(&child), turn.threshold(threshold));
            let answer = match (Bounds { low, high }).answer(asked) {
                Some(answer) => answer,
                None => self.search(&child, asked, below)?,
            };
            best = best.max(turn.for_parent(answer));
            if best > threshold {
                break;
            }
        }
        Some(best)
    }
}

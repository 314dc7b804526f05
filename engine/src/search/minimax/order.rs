//! Move ordering for games that bring none of their own.
//!
//! Two heuristics rank a move. One is how often it has caused cutoffs: the history heuristic
//! (Schaeffer, "The history heuristic and alpha-beta search enhancements in practice", 1989). The
//! other is how few replies it leaves: "fastest first", as in Othello programs.

use crate::game::Game;
use crate::{GameState, Moves};

/// Moves have no hash, so the history is searched linearly, and holds at most this many.
const MOST_KNOWN: usize = 256;
/// Counting replies is quadratic in the number of moves, so longer lists are not sorted.
const MOST_SORTED: usize = 128;
/// The weight of one reply, relative to a move's cutoff rate.
const REPLY: f32 = 0.3;
/// This many positions are sampled to see whether the game orders its own moves.
const SAMPLES: u32 = 256;

/// A move's place in the history tables: the player, and an index.
#[derive(Clone, Copy)]
pub(super) struct MoveId(u8, u8);

/// The nodes spent on a move, and how many of them ended in a cutoff.
#[derive(Clone, Copy)]
struct Record {
    tried: f64,
    refuted: f64,
}

/// The history table of one player.
struct History<M> {
    /// In the order in which they were first met, which later lists mostly keep.
    moves: Vec<M>,
    records: Vec<Record>,
    /// Just past the move that was last found.
    next: usize,
}

impl<M: Copy + Eq> History<M> {
    #[inline(always)]
    fn index(&mut self, mv: M) -> Option<usize> {
        let (before, after) = self.moves.split_at(self.next);
        let found = after.iter().position(|&other| other == mv).map(|offset| self.next + offset);
        let index =
            found.or_else(|| before.iter().position(|&other| other == mv)).or_else(|| {
                (self.moves.len() < MOST_KNOWN).then(|| {
                    self.moves.push(mv);
                    self.records.push(Record { tried: 2.0, refuted: 1.0 });
                    self.moves.len() - 1
                })
            })?;
        self.next = index + 1;
        Some(index)
    }
}

/// What one thread has learnt about the moves of both players.
pub(super) struct LearntOrder<M> {
    histories: [History<M>; 2],
    replies: Moves<M>,
    samples_left: u32,
    is_wanted: bool,
}

impl<M: Copy + Eq> LearntOrder<M> {
    pub(super) fn new<S: GameState>(game: Game<'_, S>) -> Self {
        let history = || History { moves: Vec::new(), records: Vec::new(), next: 0 };
        Self {
            histories: [history(), history()],
            replies: Moves::new(),
            samples_left: SAMPLES,
            is_wanted: !game.is_plain(),
        }
    }

    /// Returns true if these `candidates` should be sorted. Once a game has listed its candidates
    /// in another order than its moves, its own ordering is trusted from then on.
    #[inline(always)]
    pub(super) fn applies<S: GameState<Move = M>>(
        &mut self,
        game: Game<'_, S>,
        state: &S,
        candidates: &[M],
    ) -> bool {
        if !self.is_wanted || !(2..=MOST_SORTED).contains(&candidates.len()) {
            return false;
        }
        if self.samples_left > 0 {
            self.samples_left -= 1;
            let moves = game.legal_moves(state);
            let mut rest = moves.iter();
            self.is_wanted = candidates.iter().all(|mv| rest.any(|other| other == mv));
        }
        self.is_wanted
    }

    /// How promising a move of this `player` is, where it leads to `child`. An extra turn gives the
    /// opponent no reply at all.
    #[inline(always)]
    pub(super) fn merit<S: GameState<Move = M>>(
        &mut self,
        game: Game<'_, S>,
        (player, mv): (bool, M),
        (child, same_player): (&S, bool),
    ) -> (f32, Option<MoveId>) {
        let history = &mut self.histories[usize::from(player)];
        let index = history.index(mv);
        let share = index.map_or(0.0, |index| {
            let Record { tried, refuted } = history.records[index];
            (refuted / tried) as f32
        });
        let replies = if same_player { 0 } else { game.moves(child, &mut self.replies).len() };
        (share - REPLY * replies as f32, index.map(|index| MoveId(player.into(), index as u8)))
    }

    /// Records that a move was tried, in a position that has taken `nodes` nodes so far.
    #[inline(always)]
    pub(super) fn note(&mut self, MoveId(player, index): MoveId, has_refuted: bool, nodes: u64) {
        let record = &mut self.histories[usize::from(player)].records[usize::from(index)];
        record.tried += nodes as f64;
        record.refuted += if has_refuted { nodes as f64 } else { 0.0 };
    }
}

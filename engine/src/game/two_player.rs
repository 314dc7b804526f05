//! The traits of two-player games, scored or impartial.

use super::{GameState, List};

/// A game of two players, in which one's gain is the other's loss.
///
/// The game is over when there is no legal move. Scores are those of the player whose turn it
/// is, and lie within ±[`i32::MAX`]. Every [`Impartial`] game is `TwoPlayer`, scoring 1 or -1.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game for two players",
    note = "`Misere` wraps only `Impartial` games; for the misère form of a scored game, negate its `final_score`",
    note = "for a state of your own, implement `TwoPlayer` with `final_score`, or `Impartial` if whoever cannot move loses",
    note = "for one player, use `bfs`, `iddfs` or `astar`"
)]
pub trait TwoPlayer: GameState {
    /// The score of a finished game, for the player whose turn it would be.
    fn final_score(&self, rules: &Self::Rules) -> i32;

    /// Returns true if the player who makes this move has the next turn too.
    #[inline]
    fn moves_again(&self, _rules: &Self::Rules, _mv: Self::Move) -> bool {
        false
    }

    /// Hook: the least and the most that the score can be under best play.
    /// Equal bounds settle a position without a search.
    #[inline]
    #[doc(alias = "evaluation bounds")]
    fn score_bounds(&self, _rules: &Self::Rules) -> (i32, i32) {
        (-i32::MAX, i32::MAX)
    }

    /// Hook: this state with the points scored so far taken out, and the mover's lead in them.
    ///
    /// The score must be that lead plus the score of the rest. Positions that differ only in the
    /// points scored are then solved once.
    #[inline(always)]
    fn banked(&self, _rules: &Self::Rules) -> Option<(Self, i32)> {
        None
    }
}

/// A game in which both players have the same moves, and whoever cannot move loses.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an `Impartial` game",
    note = "if both players have the same moves and whoever cannot move loses, add `impl Impartial for {Self} {{}}` in place of any `TwoPlayer`",
    note = "other games have no Grundy value: use `minimax`"
)]
pub trait Impartial: GameState {
    /// Hook: the independent games that this one is the sum of. Parts with no move may be left out.
    #[inline]
    fn components(self, _rules: &Self::Rules, out: &mut List<Self>) {
        out.push(self);
    }

    /// Hook: an estimate of the work to solve this state, so that easy ones are tried first.
    #[inline]
    fn difficulty(&self, _rules: &Self::Rules) -> u32 {
        0
    }
}

#[diagnostic::do_not_recommend]
impl<G: Impartial> TwoPlayer for G {
    #[inline]
    fn final_score(&self, _: &G::Rules) -> i32 {
        -1
    }

    #[inline]
    fn score_bounds(&self, _: &G::Rules) -> (i32, i32) {
        (-1, 1)
    }
}

/// An impartial game whose Grundy values are those of a smaller game.
///
/// A plugin then searches the small game, and still shows moves of the real one; see
/// [`Solvers::grundy_on_summary`](crate::plugin::Solvers::grundy_on_summary).
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no summary",
    note = "implement `Summarize` for it, or search the game itself"
)]
pub trait Summarize: Impartial {
    /// The smaller game.
    type Summary: Impartial<Rules = Self::Rules>;

    /// A state of the smaller game with the same Grundy value.
    fn summary(&self, rules: &Self::Rules) -> Self::Summary;
}

/// A game whose small positions can be listed, so that an endgame table can hold them all.
///
/// A search that is given such a table ends each line as soon as it reaches a small position. See
/// [`Spec::endgames`](crate::table::Spec::endgames) and
/// [`Solvers::endgames`](crate::plugin::Solvers::endgames).
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot list its endgames",
    note = "implement `Endgames` for it, with `size` and `of_size`"
)]
#[doc(alias("endgame database", "tablebase"))]
pub trait Endgames: TwoPlayer {
    /// How much is left to play, such as the seeds or pieces on the board. No move should raise it.
    fn size(&self, rules: &Self::Rules) -> u32;

    /// Every position of exactly this `size`, with no points [banked](TwoPlayer::banked).
    /// Positions that are left out are searched as usual.
    fn of_size(rules: &Self::Rules, size: u32) -> impl Iterator<Item = Self>;
}

type Bank<S> = fn(&S, &<S as GameState>::Rules) -> Option<(S, i32)>;

/// The functions of [`Endgames`], for code that does not know whether a game has them.
pub(crate) struct EndgameHooks<S: GameState> {
    pub(crate) banked: Bank<S>,
    pub(crate) size: fn(&S, &S::Rules) -> u32,
    /// Visits the positions of a size, for as long as the visitor returns true.
    pub(crate) each_of_size: fn(&S::Rules, u32, &mut dyn FnMut(S) -> bool),
}

impl<S: Endgames> EndgameHooks<S> {
    pub(crate) fn new() -> Self {
        Self {
            banked: S::banked,
            size: S::size,
            each_of_size: |rules, size, visit| _ = S::of_size(rules, size).all(visit),
        }
    }
}

impl<S: GameState> Clone for EndgameHooks<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for EndgameHooks<S> {}

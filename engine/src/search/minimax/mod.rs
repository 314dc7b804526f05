//! Negamax with alpha-beta pruning, driven by null-window searches as in MTD (Plaat, Schaeffer,
//! Pijls and de Bruin, "Best-first fixed-depth minimax algorithms", 1996).
//!
//! Each search only shows whether the score is above a threshold. Such null windows cut the most,
//! a transposition table keeps the bounds that each one proved, and a few of them pin the score
//! down. There is no depth limit and no evaluation function: every score is exact.
//!
//! `driver` runs the searches at the `thresholds`, and extracts the principal variation.
//! `null_window` is one thread's search over the positions of `child`, and `abdada` runs it in
//! parallel. `order` learns a move ordering, and `depths` learns where the table pays; elsewhere
//! `bare` searches without it. `snapshot` checkpoints the table.

mod abdada;
mod bare;
mod child;
mod depths;
mod driver;
mod null_window;
mod order;
mod snapshot;
mod thresholds;

pub(crate) use abdada::alpha_beta;
pub(crate) use child::{Child, Turn};
pub(crate) use driver::{Method, Pause, Prober, ScoreTable};
pub(crate) use null_window::NullWindowSearch;
pub(crate) use thresholds::Thresholds;

use crate::game::{Game, itself};
use crate::{GameState, Limits, Report, TwoPlayer};
use std::fmt;

/// The score of a position under best play, and a principal variation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "principal variation")]
pub struct Verdict<M> {
    pub(crate) score: i32,
    pub(crate) line: Vec<M>,
}

impl<M> Verdict<M> {
    /// The exact score, for the player to move.
    pub fn score(&self) -> i32 {
        self.score
    }

    /// The principal variation: best moves of both players, to the end of the game.
    pub fn line(&self) -> &[M] {
        &self.line
    }
}

/// Finds the exact score of a position, and a principal variation.
///
/// It uses `candidates`, `canonical`, `score_bounds` and `banked`, and several threads on a hard position.
/// It stops with [`Reason::Cycle`](crate::Reason::Cycle) if the answer depends on a cycle. [`Minimax`] answers several
/// questions from one table.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let verdict = gamesearch::minimax(&(), &Pile(6), &Limits::new()).into_outcome()?;
/// assert_eq!((verdict.score(), verdict.line()), (1, &[2, 1, 3][..]));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("alpha-beta", "negamax", "MTD"))]
pub fn minimax<S: TwoPlayer>(
    rules: &S::Rules,
    start: &S,
    limits: &Limits,
) -> Report<Verdict<S::Move>> {
    verdict(alpha_beta(), Game::new(rules), start, limits)
}

/// The score and the principal variation that a `method` finds, with a table of its own.
pub(crate) fn verdict<S: TwoPlayer>(
    method: Method<S>,
    game: Game<'_, S>,
    start: &S,
    limits: &Limits,
) -> Report<Verdict<S::Move>> {
    ScoreTable::new(limits).verdict(method, game, start, limits)
}

impl<S: TwoPlayer> ScoreTable<S> {
    fn verdict(
        &mut self,
        method: Method<S>,
        game: Game<'_, S>,
        start: &S,
        limits: &Limits,
    ) -> Report<Verdict<S::Move>> {
        self.search(method, game, limits, |search| {
            let score = search.score(start)?;
            Ok(Verdict { score, line: search.best_line(start, score, itself)? })
        })
    }
}

/// A [`minimax`] solver that keeps its transposition table from one position to the next.
///
/// Limits on time and nodes apply to each call. The table evicts when memory is short.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let mut solver = gamesearch::Minimax::new(&(), &Limits::new());
/// assert_eq!(solver.score(&Pile(8)).into_outcome()?, -1);
/// assert_eq!(solver.move_scores(&Pile(6)).into_outcome()?, [(1, -1), (2, 1), (3, -1)]);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub struct Minimax<'r, S: GameState> {
    game: Game<'r, S>,
    limits: Limits,
    table: ScoreTable<S>,
}

impl<S: GameState> fmt::Debug for Minimax<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Minimax").field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl<'r, S: TwoPlayer> Minimax<'r, S> {
    /// A solver with an empty table.
    pub fn new(rules: &'r S::Rules, limits: &Limits) -> Self {
        Self { game: Game::new(rules), limits: limits.clone(), table: ScoreTable::new(limits) }
    }

    /// The exact score, for the player to move.
    pub fn score(&mut self, state: &S) -> Report<i32> {
        self.table.search(alpha_beta(), self.game, &self.limits, |search| search.score(state))
    }

    /// The exact score, and a principal variation.
    pub fn verdict(&mut self, state: &S) -> Report<Verdict<S::Move>> {
        self.table.verdict(alpha_beta(), self.game, state, &self.limits)
    }

    /// The exact score of every legal move, for the player who makes it.
    pub fn move_scores(&mut self, state: &S) -> Report<Vec<(S::Move, i32)>> {
        self.table.search(alpha_beta(), self.game, &self.limits, |search| {
            let scored = |&mv: &S::Move| Ok((mv, search.move_score(state, mv, itself)?));
            self.game.legal_moves(state).iter().map(scored).collect()
        })
    }
}

//! Sprague-Grundy values of impartial games (Sprague, 1935; Grundy, "Mathematics and games", 1939).
//!
//! The value of a position is the mex of its children's values: the least number that none of them
//! has. The value of a sum of games is the XOR of their values, so each component is solved alone.
//!
//! `prover` is the usual method, which tests one candidate value at a time. `mex` evaluates every
//! child instead, and `density` detects when that is faster. `values` has the sets of candidate
//! values, `journal` the memo and its checkpoint, and `scraps` a cache of small components.

mod density;
mod journal;
mod mex;
mod prover;
mod scraps;
mod values;

use crate::game::Game;
use crate::limits::{Account, Meter};
use crate::store::Memo;
use crate::{GameState, Impartial, Limits, Reason, Report, Stop};
use prover::Prover;
use std::fmt;
use values::Knowledge;

/// The Grundy value of a position, and a move that wins if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nimber<M> {
    value: u64,
    winning_move: Option<M>,
}

impl<M: Copy> Nimber<M> {
    /// The Grundy value. The player to move wins unless it is 0.
    pub fn value(&self) -> u64 {
        self.value
    }

    /// A move to a position of value 0.
    pub fn winning_move(&self) -> Option<M> {
        self.winning_move
    }
}

/// Finds the Grundy value of a position, and a winning move.
///
/// It uses `canonical`, `components` and `difficulty`, but never `candidates`: a move that is not
/// needed to win still changes the value. It stops with [`Reason::Cycle`] if the answer depends
/// on a cycle. [`Grundy`] answers several questions from one table.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let nimber = gamesearch::grundy(&(), &Pile(10), &Limits::new()).into_outcome()?;
/// assert_eq!((nimber.value(), nimber.winning_move()), (2, Some(2)));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("mex", "nim-value", "Sprague-Grundy"))]
pub fn grundy<S: Impartial>(
    rules: &S::Rules,
    start: &S,
    limits: &Limits,
) -> Report<Nimber<S::Move>> {
    ValueTable::new(Game::new(rules), limits).search(Game::new(rules), limits, |prover| {
        let value = prover.value(start)?;
        let wanted = usize::from(value != 0);
        let winning_move =
            winning_moves(rules, start, wanted, &mut |next| prover.is_lost(next))?.pop();
        if value != 0 && winning_move.is_none() {
            return Err(Reason::UnsoundHook.into());
        }
        Ok(Nimber { value, winning_move })
    })
}

/// A [`grundy`] solver that keeps its table from one position to the next.
///
/// Limits on time and nodes apply to each call.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let mut solver = gamesearch::Grundy::new(&(), &Limits::new());
/// assert_eq!(solver.value(&Pile(12)).into_outcome()?, 0);
/// assert_eq!(solver.winning_moves(&Pile(7)).into_outcome()?, [3]);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
pub struct Grundy<'r, S: GameState> {
    rules: &'r S::Rules,
    limits: Limits,
    table: ValueTable<S>,
}

impl<S: GameState> fmt::Debug for Grundy<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grundy").field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl<'r, S: Impartial> Grundy<'r, S> {
    /// A solver with an empty table.
    pub fn new(rules: &'r S::Rules, limits: &Limits) -> Self {
        Self { rules, limits: limits.clone(), table: ValueTable::new(Game::new(rules), limits) }
    }

    /// The Grundy value.
    pub fn value(&mut self, state: &S) -> Report<u64> {
        self.table.search(Game::new(self.rules), &self.limits, |prover| prover.value(state))
    }

    /// Every move that wins, in the order of [`moves`](GameState::moves).
    pub fn winning_moves(&mut self, state: &S) -> Report<Vec<S::Move>> {
        self.table.search(Game::new(self.rules), &self.limits, |prover| {
            winning_moves(self.rules, state, usize::MAX, &mut |next| prover.is_lost(next))
        })
    }
}

/// The first `most` moves that lead to a lost position.
fn winning_moves<S: GameState>(
    rules: &S::Rules,
    state: &S,
    most: usize,
    is_lost: &mut dyn FnMut(&S) -> Result<bool, Stop>,
) -> Result<Vec<S::Move>, Stop> {
    let mut wins = Vec::new();
    for &mv in Game::new(rules).legal_moves(state).iter() {
        if wins.len() < most && is_lost(&state.apply(rules, mv))? {
            wins.push(mv);
        }
    }
    Ok(wins)
}

/// The memo that the Grundy solver keeps between positions under the same rules.
pub(crate) struct ValueTable<S> {
    account: Account,
    memo: Memo<S, Knowledge>,
}

impl<S: Impartial> ValueTable<S> {
    pub(crate) fn new(game: Game<'_, S>, limits: &Limits) -> Self {
        let account = limits.account();
        Self { memo: Memo::new(game.codec(), &account), account }
    }

    pub(crate) fn search<T>(
        &mut self,
        game: Game<'_, S>,
        limits: &Limits,
        work: impl FnOnce(&mut Prover<'_, S>) -> Result<T, Stop>,
    ) -> Report<T> {
        let report = Meter::run_on(limits, self.account.clone(), |meter| {
            let mut prover = Prover::new(game, &mut self.memo, meter);
            let outcome = work(&mut prover);
            prover.close(outcome.is_ok());
            outcome
        });
        report.advised(game.would_gain_by_packing())
    }
}

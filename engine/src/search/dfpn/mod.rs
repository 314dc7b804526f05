//! Depth-first proof-number search (Nagai, "Df-pn algorithm for searching AND/OR trees and its
//! applications", 2002).
//!
//! A position's proof number guesses how many positions must still be solved to show a win, and its
//! disproof number how many to show that there is none. The search always works where either is
//! least, so it follows forcing lines, however deep, before quiet ones.
//!
//! It replaces the null-window search of [minimax](super::minimax), and uses only the signs of
//! scores. Proved results go to the same transposition table. Proof numbers are only estimates, so
//! they are kept by hash in a separate table. This file has the entry point, and `search` the loop.

mod search;

pub(crate) use search::proof_numbers;

use super::minimax::verdict;
use crate::game::Game;
use crate::{Limits, Report, TwoPlayer, Verdict};

/// Finds who wins a position, and a line in which neither player gives anything away.
///
/// The verdict's score is 1 for a win of the player to move, 0 for a draw and -1 for a loss. It
/// uses the hooks of [`minimax`](crate::minimax), on one thread, and its tables evict when memory is
/// short. It stops with [`Reason::Cycle`](crate::Reason::Cycle) if it meets a cycle.
///
/// Choose it where a win is a narrow line among many moves, as in Hex. Draws suit `minimax` better.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// let verdict = gamesearch::dfpn(&(), &Pile(6), &Limits::new()).into_outcome()?;
/// assert_eq!((verdict.score(), verdict.line()[0]), (1, 2));
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("df-pn", "proof-number search", "PNS"))]
pub fn dfpn<S: TwoPlayer>(
    rules: &S::Rules,
    start: &S,
    limits: &Limits,
) -> Report<Verdict<S::Move>> {
    verdict(proof_numbers(), Game::new(rules), start, limits)
}

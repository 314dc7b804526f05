//! A game with its types erased, so that the code that uses it is compiled once for all games.
//!
//! An [`AnyGame`] is some rules and their starts. Each thread opens a [`View`] of it, which holds
//! states in numbered slots. A [`State`] owns one slot, and a move is its index among the legal moves
//! of its state. Where states have bytes or ranks, a view also expands them as keys, with one dynamic
//! call for all the children of a state. A view of a listed graph also knows the number of each state.
//!
//! `any.rs` defines those types. `typed.rs` implements them for a game whose types are known.

mod any;
mod typed;

pub(crate) use any::{AnyGame, AnyMove, Ending, Facts, State, Steps, View, VisitKey};
pub(crate) use typed::{Retract, TypedGame, retract};

//! Compiles a game for one of its levels.
//!
//! `effects` says what a cell of a rule does, and `analysis` what can happen in the level. `compile`
//! turns the rules that are left into `code`.

mod analysis;
pub(super) mod code;
mod compile;
mod effects;

pub(super) use compile::compile;

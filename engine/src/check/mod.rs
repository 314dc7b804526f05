//! Checks of results and hooks on the literal rules. True values are worked out here with no
//! solver, so a fault in a search cannot vouch for itself.
//!
//! `reference` enumerates a small game, `truth` computes its exact values, and `hooks/` checks the
//! hooks against them. `replay` validates a plan before it is reported. `fingerprint` hashes a
//! sample of play, to detect that the rules have changed since a file was saved.

pub(crate) mod fingerprint;
pub(crate) mod hooks;
mod reference;
mod replay;
mod truth;

pub(crate) use reference::{Checked, Finding, Flaw, ReferenceGraph};
pub(crate) use replay::{Heuristic, follow, replay, replayed_plan};
pub(crate) use truth::Truth;

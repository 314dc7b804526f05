//! Checks of results and hooks on the literal rules. True values are worked out here with no
//! solver, so a fault in a search cannot vouch for itself.

pub(crate) mod fingerprint;
pub(crate) mod hooks;
mod reference;
mod replay;
mod truth;

pub(crate) use reference::{Checked, Finding, Flaw, ReferenceGraph};
pub(crate) use replay::{Heuristic, follow, replay, replayed_plan};
pub(crate) use truth::Truth;

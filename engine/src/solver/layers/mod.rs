//! Breadth-first sweeps, a layer at a time, under every solver that needs one.

mod hashed;
mod rank_list;
mod ranked;

pub(super) use hashed::HashedLayers;
pub(super) use ranked::{History, RankedLayers};

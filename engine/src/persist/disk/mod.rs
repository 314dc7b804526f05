//! Breadth-first layers on disk, by delayed duplicate detection (Korf, "Best-first frontier search
//! with delayed duplicate detection", 2004).
//!
//! The children of a layer are partitioned by hash into piles, each small enough to deduplicate in
//! memory. The new states are written in hash order, so a later pile needs to read only a few
//! blocks of each old layer.
//!
//! States are only bytes here, so this code is compiled once for all games. `resumable` drives the
//! search and moves it from memory to disk. `sweep` builds a layer, using `piles` to partition the
//! children and `sieve` to remove duplicates. `layer_log` and `blocks` store the layers, and
//! `trace` reconstructs the path to a goal.

mod blocks;
mod layer_log;
mod piles;
mod resumable;
mod sieve;
mod sweep;
mod trace;

pub(crate) use blocks::LayerWriter;
pub(crate) use resumable::{Age, PackedSweep, Resumable};
pub(crate) use sweep::Deal;
pub(crate) use trace::{PackedRules, Records};

/// The hash that orders records on disk. It is part of the format.
#[inline(always)]
fn stable_hash(record: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(record)
}

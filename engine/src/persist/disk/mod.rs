//! Breadth-first layers on disk, by delayed duplicate detection (Korf, "Best-first frontier search
//! with delayed duplicate detection", 2004).
//!
//! The children of a layer are dealt into piles by their hashes, with no look at any table. Each pile
//! is then small enough to be cleared of duplicates in memory. What is left is written in the order of
//! the hashes, so a later pile finds the old states that concern it in a few blocks.
//!
//! States are only bytes here, so all this is compiled once, and not for every game.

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

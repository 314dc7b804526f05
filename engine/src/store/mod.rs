//! The containers that searches keep states in. Each asks the memory budget before it grows. Those
//! that hold results compare whole states or their bytes, never just hashes.
//!
//! `state_set` and `bulky_set` are visited sets for small and large states, and `key_set` is one for
//! keys. The last two are an index of `slots` over a `byte_list`. `sharded_set` lets threads fill
//! bulky sets together. `registry` numbers
//! states with the visited sets, and `graph` adds edges. `memo` is a map for depth-first searches, built on
//! `tagged_map`. `transposition` is the transposition table, built on `buckets`; `proof_numbers` is
//! df-pn's table. `records` frames packed states, `budgeted_vec` is a vector charged to the budget,
//! `chunked_vec` is one that never pauses to grow, and `shelf` caches precomputed tables between cases.

mod buckets;
mod budgeted_vec;
mod bulky_set;
mod byte_list;
mod chunked_vec;
mod graph;
mod key_set;
mod memo;
mod proof_numbers;
mod records;
mod registry;
mod sharded_set;
mod shelf;
mod slots;
mod state_set;
mod tagged_map;
mod transposition;

pub(crate) use buckets::{Bounds, Proved};
pub(crate) use budgeted_vec::BudgetedVec;
pub(crate) use bulky_set::{BulkySet, Key, Lookup, Stored};
pub(crate) use chunked_vec::ChunkedVec;
pub(crate) use graph::{Edges, Graph, MARK};
pub(crate) use key_set::KeySet;
pub(crate) use memo::Memo;
pub(crate) use proof_numbers::{NumberTable, Numbers};
pub(crate) use records::{Framing, pack_all, unpack_all};
pub(crate) use registry::Registry;
pub(crate) use sharded_set::{NOWHERE, ShardedSet};
pub use shelf::Shelf;
pub(crate) use slots::MOST_STATES;
pub(crate) use state_set::{Identity, StateSet, Whole};
pub(crate) use transposition::{Access, TranspositionTable};

use std::hash::{BuildHasher, Hash};

/// A hash that is the same in every run, so that searches repeat and processes agree.
#[inline]
pub(crate) fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

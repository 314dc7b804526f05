//! Where states live. Each table asks the memory budget before it grows, and each that holds
//! results compares whole states or their bytes: a hash is never taken for identity.

mod buckets;
mod budgeted_vec;
mod bulky_set;
mod graph;
mod memo;
mod proof_numbers;
mod records;
mod registry;
mod shelf;
mod state_set;
mod tagged_map;
mod transposition;

pub(crate) use buckets::Bounds;
pub(crate) use budgeted_vec::BudgetedVec;
pub(crate) use bulky_set::{BulkySet, Key, Lookup, Stored};
pub(crate) use graph::Graph;
pub(crate) use graph::{Edges, MARK};
pub(crate) use memo::Memo;
pub(crate) use proof_numbers::{NumberTable, Numbers};
pub(crate) use records::{Framing, pack_all, unpack_all};
pub(crate) use registry::Registry;
pub use shelf::Shelf;
pub(crate) use state_set::{Identity, StateSet, Whole};
pub(crate) use transposition::{Access, TranspositionTable};

use std::hash::{BuildHasher, Hash};

/// A hash that is the same in every run, so that searches repeat and processes agree.
#[inline]
pub(crate) fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

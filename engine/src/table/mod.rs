//! The tables that solvers share. Each asks the memory budget before it grows, and each compares
//! whole states: a hash is never taken for identity.

mod cache;
mod memo;
mod shelf;
mod state_set;
mod store;

pub(crate) use cache::{Access, Bounds, Cache};
pub(crate) use memo::Memo;
pub use shelf::Shelf;
pub(crate) use state_set::{Dominance, Identity, StateSet, Whole};
pub(crate) use store::Store;

use std::hash::{BuildHasher, Hash};

/// A hash that is the same in every run, so that searches repeat and processes agree.
#[inline]
pub(crate) fn hash_of<T: Hash + ?Sized>(value: &T) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

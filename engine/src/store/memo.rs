//! The memo of a depth-first search: a hash map that grows in small steps.

use super::tagged_map::TaggedMap;
use super::{BudgetedVec, BulkySet, Key, Lookup, Whole, hash_of};
use crate::Reason;
use crate::game::{Codec, is_bulky};
use crate::limits::{Account, Meter, Reservation};
use std::hash::Hash;

const FIRST_SIZE: usize = 32;
/// A part of the map splits rather than grow past this, so that no step of growth is long or
/// needs much extra memory.
const PART_CAPACITY: usize = 1 << 16;

/// A map from states to what a depth-first search has learnt of them. It forgets nothing.
pub(crate) struct Memo<S, V> {
    /// Parts are split in turn, as in linear hashing: see [`Self::part_of`].
    parts: Vec<TaggedMap<S, V>>,
    len: usize,
    bytes: usize,
    reservation: Reservation,
    /// Packed states and their values, in place of the parts.
    packed: Option<Box<(BulkySet<S>, BudgetedVec<V>)>>,
}

impl<S: Eq + Hash + Clone, V: Copy> Memo<S, V> {
    pub(crate) fn new(codec: Option<Codec<S>>, account: &Account) -> Self {
        let packed =
            codec.map(|_| Box::new((BulkySet::new(codec, account), BudgetedVec::new(account))));
        Self {
            parts: vec![TaggedMap::new()],
            len: 0,
            bytes: 0,
            reservation: account.reservation(),
            packed,
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, state: &S) -> Option<V> {
        if const { is_bulky::<S>() }
            && let Some((set, values)) = self.packed.as_deref()
        {
            let lookup = Key::with_spare(|key| set.look_up(state, Whole, key));
            let Ok(Lookup::Found(position)) = lookup else { return None };
            return Some(values[position]);
        }
        let hash = hash_of(state);
        self.parts[self.part_of(hash)].get(state, hash).copied()
    }

    /// Starts fetching what a lookup of `state` will read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, state: &S) {
        if const { is_bulky::<S>() } && self.packed.is_some() {
            return;
        }
        let hash = hash_of(state);
        self.parts[self.part_of(hash)].prefetch(hash);
    }

    #[inline]
    pub(crate) fn set(&mut self, state: &S, value: V, meter: &Meter<'_>) -> Result<(), Reason> {
        if const { is_bulky::<S>() }
            && let Some((set, values)) = self.packed.as_deref_mut()
        {
            return Key::with_spare(|key| {
                if let Lookup::Found(position) = set.look_up(state, Whole, key)? {
                    values[position] = value;
                    return Ok(());
                }
                *values.get_or_pad(set.len(), || value)? = value;
                set.add_packed(key, None, meter)
            });
        }
        let hash = hash_of(state);
        let mut part = self.part_of(hash);
        if let Some(old) = self.parts[part].get_mut(state, hash) {
            *old = value;
            return Ok(());
        }
        while self.parts[part].is_full() {
            self.grow(part)?;
            part = self.part_of(hash);
        }
        self.parts[part].insert_new(state.clone(), hash, value);
        self.len += 1;
        Ok(())
    }

    /// Uses bits of the hash that a part does not: one more of them for parts that are already split.
    #[inline]
    fn part_of(&self, hash: u64) -> usize {
        let span = self.parts.len().next_power_of_two();
        let part = (hash >> 32) as usize & (span - 1);
        if part < self.parts.len() { part } else { part - span / 2 }
    }

    /// Splits the part whose turn it is, or doubles the `full` one.
    #[cold]
    fn grow(&mut self, full: usize) -> Result<(), Reason> {
        let len = self.parts[full].len();
        // A part that splitting fails to relieve, as under a poor `Hash`, simply doubles.
        let splits = len >= PART_CAPACITY && self.parts.len() * len < 4 * self.len;
        let source = if splits { self.parts.len() - (1 << self.parts.len().ilog2()) } else { full };
        let old_size = self.parts[source].size();
        let size = if splits { old_size } else { FIRST_SIZE.max(2 * old_size) };
        let bytes_for = TaggedMap::<S, V>::bytes_for;
        self.reservation
            .resize((self.bytes + (1 + usize::from(splits)) * bytes_for(size)) as u64)?;

        let replacement = TaggedMap::with_size(size)?;
        if splits {
            self.parts.push(TaggedMap::with_size(size)?);
        }
        for (state, value) in std::mem::replace(&mut self.parts[source], replacement).into_entries()
        {
            let hash = hash_of(&state);
            let part = self.part_of(hash);
            self.parts[part].insert_new(state, hash, value);
        }
        self.bytes = self.parts.iter().map(|part| bytes_for(part.size())).sum();
        self.reservation.resize(self.bytes as u64)
    }
}

impl<S, V> Drop for Memo<S, V> {
    fn drop(&mut self) {
        self.reservation.dispose_of(std::mem::take(&mut self.parts));
    }
}

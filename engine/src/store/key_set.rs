//! The keys of states, which are ranks or byte strings, numbered in the order of their arrival.

use super::byte_list::ByteList;
use super::slots::Slots;
use super::{BudgetedVec, hash_of};
use crate::Reason;
use crate::game::{KeyList, StateKey};
use crate::limits::Meter;

pub(crate) struct KeySet {
    keys: Keys,
    len: usize,
    slots: Slots,
}

/// Only one of the two lists is used.
struct Keys {
    ranks: BudgetedVec<u64>,
    bytes: ByteList,
}

impl Keys {
    #[inline]
    fn get(&self, number: usize) -> StateKey<'_> {
        match self.ranks.get(number) {
            Some(&rank) => StateKey::Rank(rank),
            None => StateKey::Bytes(self.bytes.get(number)),
        }
    }
}

#[inline]
fn hash(key: StateKey<'_>) -> u64 {
    match key {
        StateKey::Rank(rank) => hash_of(&rank),
        StateKey::Bytes(bytes) => hash_of(bytes),
    }
}

impl KeySet {
    pub(crate) fn new(meter: &Meter<'_>) -> Self {
        let account = meter.account();
        let keys = Keys { ranks: BudgetedVec::new(account), bytes: ByteList::new(account) };
        Self { keys, len: 0, slots: Slots::new(account) }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The keys, if they are ranks.
    pub(crate) fn ranks(&self) -> &[u64] {
        &self.keys.ranks
    }

    #[inline]
    pub(crate) fn key(&self, number: usize) -> StateKey<'_> {
        self.keys.get(number)
    }

    /// Starts loading the slots of `keys`, which are about to be looked up.
    #[inline]
    pub(crate) fn prefetch(&self, keys: &KeyList) {
        keys.iter().for_each(|key| self.slots.prefetch(hash(key)));
    }

    #[inline]
    pub(crate) fn number_of(&self, key: StateKey<'_>) -> Option<usize> {
        self.slots.find(hash(key), |number| self.key(number) == key).1
    }

    /// The number of `key`, which is added if it is new.
    pub(crate) fn intern(&mut self, key: StateKey<'_>, meter: &Meter<'_>) -> Result<usize, Reason> {
        let Self { keys, len, slots } = self;
        slots.make_room(*len, &|number| hash(keys.get(number)), meter)?;
        let hash = hash(key);
        let (slot, known) = slots.find(hash, |number| keys.get(number) == key);
        if let Some(number) = known {
            return Ok(number);
        }
        match key {
            StateKey::Rank(rank) => keys.ranks.push(rank)?,
            StateKey::Bytes(bytes) => keys.bytes.push(bytes)?,
        }
        slots.set(slot, hash, *len);
        *len += 1;
        Ok(*len - 1)
    }
}

//! Keys numbered in the order of their arrival, with a hashed index of 4-byte slots.

use super::{KeyList, StateKey};
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::Meter;
use crate::store::{BudgetedVec, hash_of};

/// Numbers are 32 bits wide, and some are kept for other uses.
pub(super) const MOST_STATES: usize = 1 << 31;

pub(crate) struct KeySet {
    len: usize,
    ranks: BudgetedVec<u64>,
    bytes: BudgetedVec<u8>,
    /// Where each key's bytes end. It is empty for as long as all keys have the same `width`.
    ends: BudgetedVec<u32>,
    width: usize,
    /// A slot is 0, or a key's number plus 1 under the bits of its hash that `tag_mask` leaves.
    slots: BudgetedVec<u32>,
    tag_mask: u32,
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
        Self {
            len: 0,
            ranks: BudgetedVec::new(account),
            bytes: BudgetedVec::new(account),
            ends: BudgetedVec::new(account),
            width: 0,
            slots: BudgetedVec::new(account),
            tag_mask: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The keys, if they are ranks.
    pub(crate) fn ranks(&self) -> &[u64] {
        &self.ranks
    }

    #[inline]
    pub(crate) fn key(&self, number: usize) -> StateKey<'_> {
        if let Some(&rank) = self.ranks.get(number) {
            return StateKey::Rank(rank);
        }
        let Some(&end) = self.ends.get(number) else {
            return StateKey::Bytes(&self.bytes[number * self.width..][..self.width]);
        };
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        StateKey::Bytes(&self.bytes[start as usize..end as usize])
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// Starts loading the slots of `keys`, which are about to be looked up.
    #[inline]
    pub(crate) fn prefetch(&self, keys: &KeyList) {
        for key in keys.iter() {
            prefetch(self.slots.as_ptr().wrapping_add(self.home(hash(key))));
        }
    }

    /// The key's number, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, key: StateKey<'_>, hash: u64) -> Result<usize, usize> {
        let mut at = self.home(hash);
        while let Some(&slot) = self.slots.get(at).filter(|&&slot| slot != 0) {
            let number = (slot & !self.tag_mask) as usize - 1;
            if (slot ^ hash as u32) & self.tag_mask == 0 && self.key(number) == key {
                return Ok(number);
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        Err(at)
    }

    #[inline]
    pub(crate) fn number_of(&self, key: StateKey<'_>) -> Option<usize> {
        self.probe(key, hash(key)).ok()
    }

    /// The number of `key`, which is added if it is new.
    pub(crate) fn intern(&mut self, key: StateKey<'_>, meter: &Meter<'_>) -> Result<usize, Reason> {
        if self.len >= self.slots.len() / 5 * 4 {
            self.grow(meter)?;
        }
        let hash = hash(key);
        let at = match self.probe(key, hash) {
            Ok(number) => return Ok(number),
            Err(at) => at,
        };
        match key {
            StateKey::Rank(rank) => self.ranks.push(rank)?,
            StateKey::Bytes(bytes) => self.push_bytes(bytes)?,
        }
        self.len += 1;
        self.slots[at] = hash as u32 & self.tag_mask | self.len as u32;
        Ok(self.len - 1)
    }

    fn push_bytes(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        self.bytes.extend_from_slice(bytes)?;
        if self.len == 0 {
            self.width = bytes.len();
        }
        if self.ends.is_empty() && bytes.len() == self.width {
            return Ok(());
        }
        let end = u32::try_from(self.bytes.len()).or(Err(Reason::Memory))?;
        for number in self.ends.len()..self.len {
            self.ends.push(((number + 1) * self.width) as u32)?;
        }
        self.ends.push(end)
    }

    /// The slots are made again from the keys, so the old ones can be freed first.
    #[cold]
    fn grow(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        const AHEAD: usize = 16;
        if self.len >= MOST_STATES / 2 {
            return Err(Reason::Memory);
        }
        let count = (self.len * if self.len < 1 << 20 { 4 } else { 2 }).max(20);
        self.slots = BudgetedVec::new(meter.account());
        self.slots = BudgetedVec::filled(count, || 0, meter)?;
        self.tag_mask = !(u32::MAX >> (count as u32).leading_zeros());
        for number in 0..self.len {
            meter.check_step(number)?;
            let later = self.key((number + AHEAD).min(self.len - 1));
            prefetch(&raw const self.slots[self.home(hash(later))]);
            let hash = hash(self.key(number));
            let mut at = self.home(hash);
            while self.slots[at] != 0 {
                at = if at + 1 == count { 0 } else { at + 1 };
            }
            self.slots[at] = hash as u32 & self.tag_mask | (number as u32 + 1);
        }
        Ok(())
    }
}

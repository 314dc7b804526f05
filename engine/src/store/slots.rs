//! A hash index of items that are numbered from 0 and stored elsewhere.
//!
//! It is not hashbrown's because a slot's address must be known to prefetch it, and because it
//! grows with no second copy.

use super::BudgetedVec;
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::{Account, Meter};

/// Numbers are 32 bits wide, and some are kept for other uses.
pub(crate) const MOST_STATES: usize = 1 << 31;

pub(super) struct Slots {
    /// A slot is 0, or an item's number plus 1 under the bits of its hash that `tag_mask` leaves.
    slots: BudgetedVec<u32>,
    tag_mask: u32,
}

impl Slots {
    pub(super) fn new(account: &Account) -> Self {
        Self { slots: BudgetedVec::new(account), tag_mask: 0 }
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(hash)));
    }

    /// The slot of an item that `is_wanted` and its number, or else the free slot where it belongs.
    #[inline(always)]
    pub(super) fn find(
        &self,
        hash: u64,
        mut is_wanted: impl FnMut(usize) -> bool,
    ) -> (usize, Option<usize>) {
        let mut at = self.home(hash);
        while let Some(&slot) = self.slots.get(at).filter(|&&slot| slot != 0) {
            let number = (slot & !self.tag_mask) as usize - 1;
            if (slot ^ hash as u32) & self.tag_mask == 0 && is_wanted(number) {
                return (at, Some(number));
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        (at, None)
    }

    /// Points a slot that [`find`](Self::find) gave to the item with this `number`.
    #[inline]
    pub(super) fn set(&mut self, slot: usize, hash: u64, number: usize) {
        self.slots[slot] = hash as u32 & self.tag_mask | (number as u32 + 1);
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
    }

    /// Makes room for one more than the `len` items, whose hashes `hash_of` gives by their numbers.
    #[inline]
    pub(super) fn make_room(
        &mut self,
        len: usize,
        hash_of: &dyn Fn(usize) -> u64,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        if len < self.slots.len() / 5 * 4 { Ok(()) } else { self.grow(len, hash_of, meter) }
    }

    /// The slots are made again from the items, so the old ones can be freed first.
    #[cold]
    fn grow(
        &mut self,
        len: usize,
        hash_of: &dyn Fn(usize) -> u64,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        const AHEAD: usize = 16;
        if len >= MOST_STATES / 2 {
            return Err(Reason::Memory);
        }
        let count = (len * if len < 1 << 18 { 3 } else { 2 }).max(20);
        self.slots = BudgetedVec::new(meter.account());
        self.slots = BudgetedVec::filled(count, || 0, meter)?;
        self.tag_mask = !(u32::MAX >> (count as u32).leading_zeros());
        // An item may have replaced an earlier one with the same hash, and must be found first.
        for number in (0..len).rev() {
            meter.check_step(number)?;
            self.prefetch(hash_of(number.saturating_sub(AHEAD)));
            let hash = hash_of(number);
            self.set(self.find(hash, |_| false).0, hash, number);
        }
        Ok(())
    }
}

//! A vector whose capacity is charged to the memory budget.

use crate::Reason;
use crate::hardware::prefer_huge_pages;
use crate::limits::{Account, Meter, Reservation};
use std::ops::{Deref, DerefMut};

/// A vector that is paid for from the memory budget.
#[derive(Debug)]
pub(crate) struct BudgetedVec<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T> BudgetedVec<T> {
    pub(crate) fn new(account: &Account) -> Self {
        Self { items: Vec::new(), reservation: account.reservation() }
    }

    /// A table of `len` items, made a piece at a time so that limits hold meanwhile.
    pub(crate) fn filled(
        len: usize,
        mut item: impl FnMut() -> T,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        const PIECE: usize = 1 << 16;
        let mut store = Self::new(meter.account());
        store.set_capacity(len)?;
        prefer_huge_pages(store.items.spare_capacity_mut());
        loop {
            store.items.resize_with(len.min(store.len() + PIECE), &mut item);
            if store.len() == len {
                return Ok(store);
            }
            meter.check()?;
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<(), Reason> {
        if self.items.len() == self.items.capacity() {
            self.grow(1)?;
        }
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Reason>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub(crate) fn reserve(&mut self, more: usize) -> Result<(), Reason> {
        if more > self.items.capacity() - self.items.len() { self.grow(more) } else { Ok(()) }
    }

    /// The item at `index`, after lengthening the vector with `padding` if it is too short.
    #[inline(always)]
    pub(crate) fn get_or_pad(
        &mut self,
        index: usize,
        padding: impl FnMut() -> T,
    ) -> Result<&mut T, Reason> {
        if index >= self.items.len() {
            self.pad(index + 1, padding)?;
        }
        Ok(&mut self.items[index])
    }

    #[cold]
    fn pad(&mut self, len: usize, padding: impl FnMut() -> T) -> Result<(), Reason> {
        self.reserve(len - self.len())?;
        self.items.resize_with(len, padding);
        Ok(())
    }

    pub(crate) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Removes the items, and keeps the capacity.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.items.drain(..)
    }

    /// Converts to a plain `Vec`, which no longer counts against the budget.
    pub(crate) fn into_vec(mut self) -> Vec<T> {
        std::mem::take(&mut self.items)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Reason> {
        let len = self.len();
        // Large vectors grow in small steps, since unused capacity is charged too.
        let step = if len * size_of::<T>() < 1 << 18 { len.max(16) } else { len / 4 };
        self.set_capacity(len + step.max(more))
    }

    fn set_capacity(&mut self, capacity: usize) -> Result<(), Reason> {
        self.reservation.resize((capacity as u64).saturating_mul(size_of::<T>() as u64))?;
        self.items.try_reserve_exact(capacity - self.len()).map_err(|_| Reason::Memory)
    }
}

impl<T> Drop for BudgetedVec<T> {
    fn drop(&mut self) {
        if std::mem::needs_drop::<T>() {
            self.reservation.dispose_of(std::mem::take(&mut self.items));
        }
    }
}

impl<T> Deref for BudgetedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for BudgetedVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

//! A vector in chunks, so that growing or clearing it never takes long.

use crate::Reason;
use crate::limits::{Account, Reservation};
use std::ops::{Index, IndexMut};

const CHUNK: usize = 256;

pub(crate) struct ChunkedVec<T> {
    chunks: Vec<Vec<T>>,
    len: usize,
    reservation: Reservation,
}

impl<T> ChunkedVec<T> {
    pub(crate) fn new(account: &Account) -> Self {
        Self { chunks: Vec::new(), len: 0, reservation: account.reservation() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Adds an item, and returns its index.
    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<u32, Reason> {
        let index = u32::try_from(self.len + 1).or(Err(Reason::Memory))? - 1;
        if self.len == self.chunks.len() * CHUNK {
            self.pay_for(self.chunks.len() + 1)?;
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        let chunk = &mut self.chunks[self.len / CHUNK];
        match chunk.get_mut(self.len % CHUNK) {
            Some(stale) => *stale = item,
            None => chunk.push(item),
        }
        self.len += 1;
        Ok(index)
    }

    /// Makes it look empty. Freeing much memory at once stalls the allocator, so the old items stay
    /// until new ones replace them. Only a few chunks go back to the budget, for other tables.
    pub(crate) fn clear(&mut self) {
        const RETURNED_CHUNKS: usize = 4;
        self.len = 0;
        self.chunks.truncate(self.chunks.len().saturating_sub(RETURNED_CHUNKS));
        // Shrinking cannot fail.
        let _ = self.pay_for(self.chunks.len());
    }

    fn pay_for(&mut self, chunks: usize) -> Result<(), Reason> {
        self.reservation.resize(chunks as u64 * (CHUNK * size_of::<T>()) as u64)
    }
}

impl<T> Index<u32> for ChunkedVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}

impl<T> IndexMut<u32> for ChunkedVec<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}

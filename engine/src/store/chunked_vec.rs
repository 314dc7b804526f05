//! A vector in chunks, so that growing or shrinking it never takes long.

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
        if self.len.is_multiple_of(CHUNK) {
            self.pay_for(self.chunks.len() + 1)?;
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        self.chunks[self.len / CHUNK].push(item);
        self.len += 1;
        Ok(index)
    }

    /// Frees the last chunk. Returns false if there was none.
    pub(crate) fn pop_chunk(&mut self) -> bool {
        let Some(chunk) = self.chunks.pop() else { return false };
        self.len -= chunk.len();
        self.pay_for(self.chunks.len()).is_ok()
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

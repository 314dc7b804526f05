//! A list of byte strings, stored end to end.

use super::BudgetedVec;
use crate::Reason;
use crate::limits::Account;

pub(super) struct ByteList {
    len: usize,
    bytes: BudgetedVec<u8>,
    /// The low 32 bits of where each string ends. It is empty while all have the same `width`.
    ends: BudgetedVec<u32>,
    width: usize,
    /// For each 4 GiB of bytes, the first string that ends beyond them.
    wraps: Vec<usize>,
}

impl ByteList {
    pub(super) fn new(account: &Account) -> Self {
        let (bytes, ends) = (BudgetedVec::new(account), BudgetedVec::new(account));
        Self { len: 0, bytes, ends, width: 0, wraps: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, number: usize) -> &[u8] {
        if self.ends.is_empty() {
            return &self.bytes[number * self.width..][..self.width];
        }
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.end(before))..self.end(number)]
    }

    #[inline]
    fn end(&self, number: usize) -> usize {
        let wraps = self.wraps.partition_point(|&first| first <= number) as u64;
        (wraps << 32 | u64::from(self.ends[number])) as usize
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        if self.len == 0 {
            self.width = bytes.len();
        }
        self.bytes.reserve(bytes.len())?;
        if bytes.len() != self.width || !self.ends.is_empty() {
            self.ends.reserve(self.len + 1 - self.ends.len())?;
            while self.ends.len() < self.len {
                self.push_end((self.ends.len() + 1) * self.width)?;
            }
            self.push_end(self.bytes.len() + bytes.len())?;
        }
        self.len += 1;
        self.bytes.extend_from_slice(bytes)
    }

    fn push_end(&mut self, end: usize) -> Result<(), Reason> {
        self.wraps.resize((end as u64 >> 32) as usize, self.ends.len());
        self.ends.push(end as u32)
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.bytes.clear();
        self.ends.clear();
        self.wraps.clear();
    }
}

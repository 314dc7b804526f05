//! One thread's generated children, partitioned into piles by the top bits of their hashes.

use super::stable_hash;
use crate::Reason;
use crate::persist::{Log, Place};
use crate::store::Framing;

/// Each piece on disk ends with a link to the previous one, so a pile needs no index in memory.
const LINK: usize = 12;
/// No record's length takes more bytes than this.
const LONGEST_PREFIX: usize = 5;

#[derive(Default)]
pub(super) struct Pile {
    /// The records that are not written yet.
    bytes: Vec<u8>,
    /// The last piece that was written; the default if there is none.
    last: Place,
    pub(super) count: u64,
    written: u64,
}

/// One thread's piles, aligned so that no two threads share a cache line.
#[repr(align(128))]
pub(super) struct Piles<'l, 'f> {
    scratch: &'l Log<'f>,
    framing: Framing,
    piece_bytes: usize,
    pub(super) piles: Vec<Pile>,
}

impl<'l, 'f> Piles<'l, 'f> {
    pub(super) fn new(
        scratch: &'l Log<'f>,
        framing: Framing,
        bits: u32,
        piece_bytes: usize,
    ) -> Self {
        let piles = std::iter::repeat_with(Pile::default).take(1 << bits).collect();
        Self { scratch, framing, piece_bytes, piles }
    }

    pub(super) fn deal(&mut self, records: &[u8]) -> Result<(), Reason> {
        let count = self.piles.len() as u64;
        self.framing.tuned(
            #[inline(always)]
            |framing| {
                for record in framing.records(records) {
                    let pile =
                        &mut self.piles[(((stable_hash(record) >> 32) * count) >> 32) as usize];
                    if pile.bytes.capacity() - pile.bytes.len()
                        < record.len() + LONGEST_PREFIX + LINK
                    {
                        pile.make_room(self.scratch, self.piece_bytes)?;
                    }
                    framing.push(&mut pile.bytes, record);
                    pile.count += 1;
                }
                Ok(())
            },
        )
    }
}

impl Pile {
    #[cold]
    fn make_room(&mut self, scratch: &Log<'_>, piece_bytes: usize) -> Result<(), Reason> {
        if !self.bytes.is_empty() {
            self.written += self.bytes.len() as u64;
            self.bytes.extend(
                self.last.offset.to_le_bytes().into_iter().chain(self.last.len.to_le_bytes()),
            );
            self.last = scratch.append(&self.bytes)?;
            self.bytes.clear();
        }
        self.bytes.shrink_to(piece_bytes);
        self.bytes.try_reserve_exact(piece_bytes).map_err(|_| Reason::Memory)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.written + self.bytes.len() as u64
    }

    /// Calls `take` on the pile's records, a piece at a time, until it returns false. Returns true
    /// if every piece was read.
    pub(super) fn read(
        &self,
        scratch: &Log<'_>,
        buffer: &mut Vec<u8>,
        take: &mut dyn FnMut(&[u8]) -> Result<bool, Reason>,
    ) -> Result<bool, Reason> {
        let (mut goes_on, mut next) = (take(&self.bytes)?, self.last);
        while goes_on && next != Place::default() {
            let (records, link) =
                scratch.read(next, buffer)?.split_last_chunk::<LINK>().ok_or(Reason::Disk)?;
            let link = link.iter().rfold(0, |link, &byte| link << 8 | u128::from(byte));
            next = Place { offset: link as u64, len: (link >> 64) as u32 };
            goes_on = take(records)?;
        }
        Ok(goes_on)
    }
}

//! Blocks of packed states in a log: writing them, and reading them on all threads.

use crate::Reason;
use crate::limits::{Meter, WorkerPool};
use crate::persist::{Log, Place};
use crate::store::Framing;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const BLOCK_BYTES: usize = 32 << 10;
/// A block ends with its least and greatest hash, its number of states, and one of these bytes.
const RECORDS: u8 = 0;
const GAPS: u8 = 2;
const TRAILER: usize = 21;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    place: Place,
    pub(super) count: u32,
    /// No state of the block has a hash outside these two.
    pub(super) least: u64,
    pub(super) greatest: u64,
    /// For a block of rising ranks, stored as the gaps between them, the bytes of a rank's record.
    rank_width: Option<u8>,
}

impl Block {
    /// The block that a frame holds, if it holds one.
    pub(super) fn parse(place: Place, payload: &[u8], framing: Framing) -> Option<Self> {
        let (least, rest) = payload.last_chunk::<TRAILER>()?.split_first_chunk()?;
        let (greatest, rest) = rest.split_first_chunk()?;
        let (count, mark) = rest.split_first_chunk()?;
        let rank_width = match (mark, framing) {
            ([RECORDS], _) => None,
            ([GAPS], Framing::Fixed(width @ ..=8)) => Some(width as u8),
            _ => return None,
        };
        let [least, greatest] = [*least, *greatest].map(u64::from_le_bytes);
        Some(Self { place, count: u32::from_le_bytes(*count), least, greatest, rank_width })
    }

    /// Reads the block's records, using `buffer` as storage.
    pub(super) fn read<'b>(
        &self,
        log: &Log<'_>,
        buffer: &'b mut Vec<u8>,
    ) -> Result<&'b [u8], Reason> {
        let Some(width) = self.rank_width.map(usize::from) else {
            let payload = log.read(self.place, buffer)?;
            return Ok(&payload[..payload.len() - TRAILER]);
        };
        let payload = log.read(self.place, buffer)?;
        let (first, gaps) =
            payload[..payload.len() - TRAILER].split_first_chunk().ok_or(Reason::Disk)?;
        let mut rank = u64::from_le_bytes(*first);
        let mut records = Vec::with_capacity(self.count as usize * width);
        for gap in gaps.split_inclusive(|&byte| byte < 0x80) {
            rank += gap.iter().rfold(0, |gap, &byte| gap << 7 | u64::from(byte & 0x7F));
            records.extend_from_slice(&rank.to_le_bytes()[..width]);
        }
        *buffer = records;
        Ok(buffer)
    }
}

/// The bytes of the records in `blocks`.
pub(super) fn bytes_in(blocks: &[Block]) -> u64 {
    let bytes = |block: &Block| {
        block.rank_width.map_or(block.place.len, |width| block.count * u32::from(width))
    };
    blocks.iter().map(|block| u64::from(bytes(block))).sum()
}

/// Cuts packed states into blocks.
pub(crate) struct LayerWriter<'l, 'f> {
    log: &'l Log<'f>,
    framing: Framing,
    bytes: Vec<u8>,
    count: u32,
    /// The least and the greatest hash in the open block, as far as they were given.
    hashes: [u64; 2],
    pub(super) blocks: Vec<Block>,
}

impl<'l, 'f> LayerWriter<'l, 'f> {
    const NO_HASHES: [u64; 2] = [u64::MAX, 0];

    pub(super) fn new(log: &'l Log<'f>, framing: Framing) -> Self {
        Self {
            log,
            framing,
            bytes: Vec::new(),
            count: 0,
            hashes: Self::NO_HASHES,
            blocks: Vec::new(),
        }
    }

    /// Adds this many states, whose `records` are framed already.
    pub(crate) fn push_all(&mut self, records: &[u8], count: usize) -> Result<(), Reason> {
        self.bytes.extend_from_slice(records);
        self.count_records(count as u32)
    }

    /// Adds the bytes of one state.
    pub(crate) fn push(&mut self, record: &[u8]) -> Result<(), Reason> {
        self.framing.push(&mut self.bytes, record);
        self.count_records(1)
    }

    /// Adds a record whose hash lies between two bounds. `framing` is the writer's own, which the
    /// caller may know as a constant.
    #[inline(always)]
    pub(super) fn push_between(
        &mut self,
        framing: Framing,
        record: &[u8],
        [least, greatest]: [u64; 2],
    ) -> Result<(), Reason> {
        framing.push(&mut self.bytes, record);
        self.hashes = [self.hashes[0].min(least), self.hashes[1].max(greatest)];
        self.count_records(1)
    }

    #[inline(always)]
    fn count_records(&mut self, count: u32) -> Result<(), Reason> {
        self.count += count;
        if self.bytes.len() >= BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    /// Adds a block of `count` ranks. Each is the one before, or `first`, plus one of the `gaps`, which
    /// are in LEB128.
    pub(crate) fn push_ranks(&mut self, first: u64, gaps: &[u8], count: u32) -> Result<(), Reason> {
        self.end_block()?;
        self.bytes.extend_from_slice(&first.to_le_bytes());
        self.bytes.extend_from_slice(gaps);
        self.write_block(count, GAPS)
    }

    #[cold]
    pub(super) fn end_block(&mut self) -> Result<(), Reason> {
        let count @ 1.. = std::mem::take(&mut self.count) else { return Ok(()) };
        self.write_block(count, RECORDS)
    }

    fn write_block(&mut self, count: u32, mark: u8) -> Result<(), Reason> {
        let hashes = match std::mem::replace(&mut self.hashes, Self::NO_HASHES) {
            Self::NO_HASHES => [0, u64::MAX],
            hashes => hashes,
        };
        self.bytes.extend(hashes.map(u64::to_le_bytes).as_flattened());
        self.bytes.extend(count.to_le_bytes().into_iter().chain([mark]));
        let place = self.log.append(&self.bytes)?;
        self.blocks.push(Block::parse(place, &self.bytes, self.framing).ok_or(Reason::Packing)?);
        self.bytes.clear();
        Ok(())
    }
}

/// Visits the records of a block, and returns true to end the scan.
pub(super) type Visit<'v, T> = dyn Fn(&mut T, &[u8]) -> Result<bool, Reason> + Sync + 'v;

/// Scans `blocks` in parallel, one thread per worker. Returns true if a visit ended the scan.
pub(super) fn scan<T: Send>(
    log: &Log<'_>,
    blocks: &[Block],
    workers: &mut [T],
    pool: &WorkerPool,
    meter: &Meter<'_>,
    visit: &Visit<'_, T>,
) -> Result<bool, Reason> {
    let (next, has_ended) = (AtomicUsize::new(0), AtomicBool::new(false));
    pool.each(blocks.len() > 1, workers, &|_, worker| {
        let mut buffer = Vec::new();
        while let Some(block) = blocks.get(next.fetch_add(1, Relaxed)) {
            let ends = meter.check().and_then(|()| visit(worker, block.read(log, &mut buffer)?));
            if ends != Ok(false) {
                next.store(blocks.len(), Relaxed);
                has_ended.store(true, Relaxed);
                return ends.map(drop);
            }
        }
        Ok(())
    })?;
    Ok(has_ended.into_inner())
}

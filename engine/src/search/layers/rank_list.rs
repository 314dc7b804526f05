//! Sorted ranks, stored as the gaps between them: about a byte each.

use crate::Reason;
use crate::limits::Account;
use crate::persist::disk::LayerWriter;
use crate::store::BudgetedVec;

/// The ranks of a block are read together, and one thread takes a block at a time.
const BLOCK_LEN: u32 = 2048;

#[derive(Clone, Copy)]
pub(crate) struct Block {
    offset: usize,
    first: u64,
    len: u32,
}

/// Ascending runs of ranks, cut into blocks. Threads fill neighbouring lists, so each is
/// aligned to keep it off their cache lines.
#[repr(align(128))]
pub(crate) struct RankList {
    gaps: BudgetedVec<u8>,
    blocks: BudgetedVec<Block>,
    /// The block being written.
    open: Block,
    last: u64,
}

impl RankList {
    pub(crate) fn new(account: &Account) -> Self {
        let open = Block { offset: 0, first: 0, len: 0 };
        Self { gaps: BudgetedVec::new(account), blocks: BudgetedVec::new(account), open, last: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.gaps.clear();
        self.blocks.clear();
    }

    /// Adds a rank above the last of its run.
    #[inline(always)]
    pub(crate) fn push(&mut self, rank: u64) -> Result<(), Reason> {
        if self.open.len == 0 {
            self.open = Block { offset: self.gaps.len(), first: rank, len: 0 };
            self.last = rank;
        }
        let mut gap = rank - self.last;
        while gap >= 0x80 {
            self.gaps.push(gap as u8 | 0x80)?;
            gap >>= 7;
        }
        self.gaps.push(gap as u8)?;
        self.last = rank;
        self.open.len += 1;
        if self.open.len == BLOCK_LEN { self.end_run() } else { Ok(()) }
    }

    pub(crate) fn end_run(&mut self) -> Result<(), Reason> {
        if self.open.len > 0 {
            self.blocks.push(self.open)?;
            self.open.len = 0;
        }
        Ok(())
    }

    /// Moves the runs of `other` to the end of this list. Both must have ended their last run.
    pub(crate) fn append(&mut self, other: &mut Self) -> Result<(), Reason> {
        for block in other.blocks.iter() {
            self.blocks.push(Block { offset: self.gaps.len() + block.offset, ..*block })?;
        }
        self.gaps.extend_from_slice(&other.gaps)?;
        other.clear();
        Ok(())
    }

    pub(crate) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline]
    pub(crate) fn read(&self, block: Block) -> impl Iterator<Item = u64> {
        let (gaps, mut at, mut rank) = (&*self.gaps, block.offset, block.first);
        (0..block.len).map(move |_| {
            let mut shift = 0;
            loop {
                let byte = gaps[at];
                at += 1;
                rank += u64::from(byte & 0x7F) << shift;
                if byte < 0x80 {
                    return rank;
                }
                shift += 7;
            }
        })
    }

    /// Writes the blocks from the one at index `first` on.
    pub(crate) fn export(
        &self,
        first: usize,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason> {
        for (index, block) in self.blocks.iter().enumerate().skip(first) {
            let end = self.blocks.get(index + 1).map_or(self.gaps.len(), |next| next.offset);
            writer.push_ranks(block.first, &self.gaps[block.offset..end], block.len)?;
        }
        Ok(())
    }

    /// Returns true if the run made of `blocks` contains `rank`.
    pub(crate) fn holds(&self, blocks: &[Block], rank: u64) -> bool {
        let before = &blocks[..blocks.partition_point(|block| block.first <= rank)];
        before.last().is_some_and(|&block| self.read(block).any(|other| other == rank))
    }
}

pub(crate) fn count(blocks: &[Block]) -> u64 {
    blocks.iter().map(|block| u64::from(block.len)).sum()
}

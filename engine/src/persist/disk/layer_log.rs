//! The layers of one search in its log. A layer is valid only once its end frame is written.

use super::blocks::{Block, LayerWriter, bytes_in, scan};
use crate::Reason;
use crate::limits::{Meter, WorkerPool};
use crate::persist::{Log, Progress, SavedSearch};
use crate::store::Framing;
use std::ops::Range;
use std::sync::Arc;

/// A layer's end frame holds its width, whether it is sorted by hash, and this byte.
const END_MARK: u8 = 1;

struct Layer {
    blocks: Range<usize>,
    width: u64,
    is_ordered: bool,
}

pub(super) struct LayerLog<'f> {
    pub(super) log: Arc<Log<'f>>,
    pub(super) framing: Framing,
    blocks: Vec<Block>,
    layers: Vec<Layer>,
    /// Where the last whole layer ends.
    end: u64,
}

fn width_of(blocks: &[Block]) -> u64 {
    blocks.iter().map(|block| u64::from(block.count)).sum()
}

fn end_frame(width: u64, is_ordered: bool) -> Vec<u8> {
    [&width.to_le_bytes()[..], &[is_ordered.into(), END_MARK]].concat()
}

impl<'f> LayerLog<'f> {
    /// Reads and checks all that is saved.
    pub(super) fn open(
        saved_search: Arc<SavedSearch<'f>>,
        framing: Framing,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let (mut blocks, mut layers) = (Vec::new(), Vec::<Layer>::new());
        let first_loose = |layers: &[Layer]| layers.last().map_or(0, |layer| layer.blocks.end);
        let log = Log::open(saved_search, &mut |place, payload| {
            meter.check()?;
            if let Some(block) = Block::parse(place, payload, framing) {
                blocks.push(block);
                return Ok(Progress::Part);
            }
            let own = first_loose(&layers)..blocks.len();
            let (width, is_ordered) = (width_of(&blocks[own.clone()]), payload.get(8) == Some(&1));
            if payload != end_frame(width, is_ordered) {
                return Ok(Progress::Damaged);
            }
            layers.push(Layer { blocks: own, width, is_ordered });
            Ok(Progress::Whole)
        })?;
        blocks.truncate(first_loose(&layers));
        Ok(Self { end: log.len(), log: Arc::new(log), framing, blocks, layers })
    }

    pub(super) fn saved_search(&self) -> &SavedSearch<'f> {
        &self.log.saved_search
    }

    /// The number of whole layers.
    pub(super) fn len(&self) -> usize {
        self.layers.len()
    }

    pub(super) fn width(&self, depth: usize) -> u64 {
        self.layers[depth].width
    }

    /// Returns true if the layer is sorted by hash, as those built on disk are.
    pub(super) fn is_ordered(&self, depth: usize) -> bool {
        self.layers[depth].is_ordered
    }

    pub(super) fn bytes(&self, depth: usize) -> u64 {
        bytes_in(self.blocks(depth))
    }

    pub(super) fn blocks(&self, depth: usize) -> &[Block] {
        &self.blocks[self.layers[depth].blocks.clone()]
    }

    /// Adds the layer that `export` writes, in any order.
    pub(super) fn push(
        &mut self,
        export: &dyn Fn(&mut LayerWriter<'_, '_>) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let mut writer = LayerWriter::new(&self.log, self.framing);
        export(&mut writer)?;
        writer.end_block()?;
        let blocks = writer.blocks;
        self.end_layer(&blocks, false)
    }

    /// Makes a layer of `blocks`, which are the last in the log.
    pub(super) fn end_layer(&mut self, blocks: &[Block], is_ordered: bool) -> Result<(), Reason> {
        let (first, width) = (self.blocks.len(), width_of(blocks));
        self.log.append(&end_frame(width, is_ordered))?;
        // Once blocks have been written out, the end frame that validates them must follow
        // promptly.
        if blocks.len() > 2 {
            self.log.flush()?
        } else {
            self.log.flush_if_due()?
        }
        self.blocks.extend_from_slice(blocks);
        self.layers.push(Layer { blocks: first..self.blocks.len(), width, is_ordered });
        self.end = self.log.len();
        Ok(())
    }

    /// Calls `take` on the records of a layer, a block at a time and in order.
    pub(super) fn read(
        &self,
        depth: usize,
        meter: &Meter<'_>,
        take: &mut dyn FnMut(&[u8]) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let mut buffer = Vec::new();
        self.blocks(depth).iter().try_for_each(|block| {
            meter.check()?;
            take(block.read(&self.log, &mut buffer)?)
        })
    }

    /// Calls `visit` on the blocks of a layer, in parallel, until it returns true. Blocks that
    /// cannot hold any of `hashes` are skipped.
    pub(super) fn search(
        &self,
        depth: usize,
        hashes: Option<&[u64]>,
        pool: &WorkerPool,
        meter: &Meter<'_>,
        visit: &(dyn Fn(&[u8]) -> Result<bool, Reason> + Sync),
    ) -> Result<(), Reason> {
        let mut blocks = self.blocks(depth).to_vec();
        if let Some(hashes) = hashes {
            blocks.retain(|block| {
                hashes.iter().any(|hash| (block.least..=block.greatest).contains(hash))
            });
        }
        let workers = &mut vec![(); pool.size()];
        scan(&self.log, &blocks, workers, pool, meter, &|(), records| visit(records)).map(drop)
    }

    /// Drops what was written of a layer that is not whole.
    pub(super) fn drop_loose_blocks(&self) {
        self.log.truncate(self.end);
    }

    /// Closes the log. An unfinished search keeps its complete layers as a checkpoint.
    pub(super) fn close(&self, is_done: bool) {
        self.drop_loose_blocks();
        self.log.close(is_done);
    }
}

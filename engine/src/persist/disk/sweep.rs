//! Builds the next layer on disk: partitions the children into piles, and deduplicates each pile.

use super::blocks::{Block, LayerWriter, bytes_in, scan};
use super::layer_log::LayerLog;
use super::piles::Piles;
use super::sieve::{HashRange, Sieve};
use crate::Reason;
use crate::limits::{Meter, Reservation, WorkerPool};
use crate::persist::Log;
use crate::store::Framing;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The least and the most memory that a thread takes. Half is for its piles, and half for its sieve.
const LEAST_MEMORY: u64 = 16 << 10;
const MOST_MEMORY: u64 = 256 << 20;
/// A pile of this size is deduplicated within the processor's cache.
const SMALL_PILE: u64 = 512 << 10;
/// Piles are written in pieces of the first size where memory allows, and never below the second.
const GOOD_PIECE: usize = 32 << 10;
const LEAST_PIECE: usize = 1 << 10;
/// Each pile is compared with every run, so beyond this many runs the smaller half are merged.
const MOST_RUNS: usize = 16;

/// Receives packed children.
pub(crate) type Deal<'d> = dyn FnMut(&[u8]) -> Result<(), Reason> + 'd;
/// Generates the children of some packed states. Returns true if it found a goal.
pub(super) type Expand<'e> = dyn Fn(&[u8], &mut Deal<'_>) -> Result<bool, Reason> + Sync + 'e;

/// Old states, in blocks that are in the order of their hashes.
struct Run<'f> {
    log: Arc<Log<'f>>,
    blocks: Vec<Block>,
}

impl<'f> Run<'f> {
    fn new(log: &Arc<Log<'f>>, mut blocks: Vec<Block>) -> Self {
        blocks.sort_unstable_by_key(|block| block.least);
        // Neighbours may overlap a little. A binary search needs both bounds to rise.
        for at in 1..blocks.len() {
            blocks[at].greatest = blocks[at].greatest.max(blocks[at - 1].greatest);
        }
        Self { log: Arc::clone(log), blocks }
    }

    fn within(&self, range: HashRange) -> &[Block] {
        let blocks =
            &self.blocks[..self.blocks.partition_point(|block| block.least <= range.last())];
        &blocks[blocks.partition_point(|block| block.greatest < range.first)..]
    }
}

pub(super) struct DiskSweep<'a> {
    meter: &'a Meter<'a>,
    pool: WorkerPool,
    threads: usize,
    /// The bytes for each thread's piles. Its sieve gets the same amount.
    half_memory: usize,
    _reservation: Reservation,
    framing: Framing,
    /// Where moves can be undone, a child is old only if it is in one of the last two layers.
    is_reversible: bool,
    runs: Vec<Run<'a>>,
    /// The bytes of children for each byte of their parents, in the last layer.
    branching: f64,
}

impl<'a> DiskSweep<'a> {
    /// Makes a sweep, and reserves at most `most_memory` bytes for it.
    pub(super) fn new(
        framing: Framing,
        is_reversible: bool,
        most_memory: u64,
        meter: &'a Meter<'a>,
    ) -> Result<Self, Reason> {
        let mut memory =
            (meter.account().spare() / 8 * 5).min(MOST_MEMORY * meter.threads() as u64);
        memory = memory.min(most_memory);
        let reservation = loop {
            match meter.reserve(memory.max(LEAST_MEMORY)) {
                Err(_) if memory > LEAST_MEMORY => memory /= 2,
                reservation => break reservation?,
            }
        };
        let threads = meter.threads().min((memory / LEAST_MEMORY) as usize).max(1);
        Ok(Self {
            meter,
            pool: WorkerPool::new(meter),
            threads,
            half_memory: memory.max(LEAST_MEMORY) as usize / threads / 2,
            _reservation: reservation,
            framing,
            is_reversible,
            runs: Vec::new(),
            branching: 8.0,
        })
    }

    /// Makes runs of the old layers. Those that came from memory are put in order first.
    fn make_runs(&mut self, layers: &LayerLog<'a>) -> Result<(), Reason> {
        let first = if self.is_reversible { layers.len().saturating_sub(2) } else { 0 };
        let mut unordered = Vec::new();
        for depth in first..layers.len() {
            match layers.is_ordered(depth) {
                true => self.runs.push(Run::new(&layers.log, layers.blocks(depth).to_vec())),
                false => unordered.extend_from_slice(layers.blocks(depth)),
            }
        }
        if !unordered.is_empty() {
            self.runs.insert(0, self.put_in_order(&[(&layers.log, &unordered)])?);
        }
        Ok(())
    }

    /// Half of the sweep's memory, or `None` if that would be too little.
    pub(super) fn less_memory(&self) -> Option<u64> {
        Some((self.half_memory * self.threads) as u64).filter(|&half| half >= LEAST_MEMORY)
    }

    /// Adds the next layer to `layers`, unless `expand` meets a goal.
    pub(super) fn advance(
        &mut self,
        layers: &mut LayerLog<'a>,
        expand: &Expand<'_>,
    ) -> Result<(), Reason> {
        if self.runs.is_empty() {
            self.make_runs(layers)?;
        }
        self.limit_runs()?;
        let parents = layers.blocks(layers.len() - 1);
        let scratch = Log::scratch(&layers.log.saved_search);
        let mut piles = self.piles(&scratch, (bytes_in(parents) as f64 * self.branching) as u64);
        let visit = |piles: &mut Piles<'_, '_>, records: &[u8]| {
            expand(records, &mut |children| piles.deal(children))
        };
        if scan(&layers.log, parents, &mut piles, &self.pool, self.meter, &visit)? {
            return Ok(());
        }
        let dealt: u64 = piles.iter().flat_map(|piles| &piles.piles).map(|pile| pile.bytes()).sum();
        self.branching = dealt as f64 / bytes_in(parents).max(1) as f64;
        let blocks = self.sift(&piles, &scratch, &self.runs, &layers.log)?;
        layers.end_layer(&blocks, true)?;
        self.runs.push(Run::new(&layers.log, blocks));
        Ok(())
    }

    fn limit_runs(&mut self) -> Result<(), Reason> {
        if self.is_reversible {
            self.runs.drain(..self.runs.len().saturating_sub(2));
        } else if self.runs.len() > MOST_RUNS {
            self.runs.sort_by_cached_key(|run| std::cmp::Reverse(bytes_in(&run.blocks)));
            let small = self.runs.split_off(MOST_RUNS / 2);
            let sources: Vec<_> = small.iter().map(|run| (&run.log, &*run.blocks)).collect();
            self.runs.push(self.put_in_order(&sources)?);
        }
        Ok(())
    }

    /// Sorts the states in `sources` by hash, into one run in a scratch file.
    fn put_in_order(&self, sources: &[(&Arc<Log<'a>>, &[Block])]) -> Result<Run<'a>, Reason> {
        let [scratch, ordered] = [(); 2].map(|()| Log::scratch(&sources[0].0.saved_search));
        let mut piles = self.piles(&scratch, sources.iter().map(|source| bytes_in(source.1)).sum());
        for (log, blocks) in sources {
            let visit =
                |piles: &mut Piles<'_, '_>, records: &[u8]| piles.deal(records).map(|()| false);
            scan(log, blocks, &mut piles, &self.pool, self.meter, &visit)?;
        }
        let blocks = self.sift(&piles, &scratch, &[], &ordered)?;
        Ok(Run::new(&Arc::new(ordered), blocks))
    }

    /// Each thread's piles, for about this many `bytes` in all.
    fn piles<'l>(&self, scratch: &'l Log<'a>, bytes: u64) -> Vec<Piles<'l, 'a>> {
        let bits_for = |pile_bytes: u64| bytes.div_ceil(pile_bytes).next_power_of_two().ilog2();
        let bits_with = |piece_bytes: usize| (self.half_memory / piece_bytes).max(1).ilog2();
        // A sieve takes up to four times the bytes of its records.
        let needed = bits_for(self.half_memory as u64 / 4).min(bits_with(LEAST_PIECE));
        let bits = bits_for(SMALL_PILE).min(bits_with(GOOD_PIECE)).max(needed);
        let piece_bytes = (self.half_memory >> bits).min(2 * GOOD_PIECE);
        (0..self.threads).map(|_| Piles::new(scratch, self.framing, bits, piece_bytes)).collect()
    }

    /// Writes to `target`, once each, the states of `piles` that are in none of the `old` runs.
    fn sift(
        &self,
        piles: &[Piles<'_, 'a>],
        scratch: &Log<'a>,
        old: &[Run<'a>],
        target: &Log<'a>,
    ) -> Result<Vec<Block>, Reason> {
        let (count, next) = (piles[0].piles.len(), AtomicUsize::new(0));
        let mut writers: Vec<_> =
            piles.iter().map(|_| LayerWriter::new(target, self.framing)).collect();
        self.pool.each(count > 1, &mut writers, &|_, writer| {
            let (mut sieve, mut buffer) = (Sieve::default(), Vec::new());
            let mut sift_pile = |index: usize| {
                let parts = || piles.iter().map(|piles| &piles.piles[index]);
                let records = parts().map(|pile| pile.count).sum();
                let bytes = parts().map(|pile| pile.bytes()).sum();
                let mut ranges = vec![HashRange::nth(index, count.ilog2())];
                'ranges: while let Some(range) = ranges.pop() {
                    sieve.reset(range, records, bytes, self.half_memory);
                    for pile in parts() {
                        let mut add = |records: &[u8]| {
                            self.meter.check().map(|()| sieve.add(self.framing, records))
                        };
                        if !pile.read(scratch, &mut buffer, &mut add)? {
                            // The pile is too large for the sieve, and is read once for each half.
                            ranges.extend(range.halves().ok_or(Reason::Memory)?);
                            continue 'ranges;
                        }
                    }
                    for run in old {
                        for block in run.within(range) {
                            if sieve.may_hold(block.least, block.greatest) {
                                self.meter.check()?;
                                sieve.strike_out(self.framing, block.read(&run.log, &mut buffer)?);
                            }
                        }
                    }
                    sieve.write_new(self.framing, writer)?;
                }
                Ok(())
            };
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let sifted = indices.take_while(|&index| index < count).try_for_each(&mut sift_pile);
            sifted.inspect_err(|_| next.store(count, Relaxed))
        })?;
        Ok(writers.into_iter().flat_map(|writer| writer.blocks).collect())
    }
}

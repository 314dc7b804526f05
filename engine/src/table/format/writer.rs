//! Writes a tablebase file.

use super::block::{Block, MOST_ENTRIES, MOST_KEY_BYTES, encode_keys};
use super::header::{Listing, MAGIC, seal_directory};
use super::{Entries, Entry, Header, KeyCursor, KeyList, PartLabel, StateKey, frame};
use crate::limits::{Meter, WorkerPool};
use crate::persist::{Durability, write_atomically};
use crate::store::BudgetedVec;
use crate::{Reason, Stop};
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

/// This many blocks are compressed together, by all threads.
const ROUND: usize = 64;

/// One part of a file, compressed and ready to be written.
pub(crate) struct EncodedPart {
    pub(crate) label: PartLabel,
    entries: u64,
    blocks: BudgetedVec<u8>,
    index: Vec<u8>,
}

impl EncodedPart {
    pub(crate) fn of(label: PartLabel, entries: &Entries, meter: &Meter<'_>) -> Result<Self, Stop> {
        let (pool, index) = (WorkerPool::new(meter), &entries.index);
        let order = index.order(&pool, meter)?;
        let longest = match label.has_ranks() {
            true => 0,
            false => (0..index.len()).fold(0, |longest, state| {
                match index.key(state, &mut KeyCursor::default()) {
                    StateKey::Bytes(bytes) => longest.max(bytes.len()),
                    StateKey::Rank(_) => longest,
                }
            }),
        };
        if longest > MOST_KEY_BYTES {
            let why = format!("a state takes {longest} bytes, and a table allows {MOST_KEY_BYTES}");
            return Err(Stop::explained(Reason::Table, why));
        }
        let block = |places: Range<usize>| {
            let cursor = &mut KeyCursor::default();
            let states = places.map(|at| order.as_ref().map_or(at, |order| order[at] as usize));
            Block::of(states.map(|state| (index.key(state, cursor), entries.entry(state))))
        };
        let block_len = MOST_ENTRIES.min(MOST_KEY_BYTES / longest.max(1));
        Ok(Self::of_blocks(label, index.len(), block_len, &block, &pool, meter)?)
    }

    /// The part in which every rank below `len` has an `entry`.
    pub(crate) fn of_ranks(
        len: usize,
        entry: &(dyn Fn(usize) -> Entry + Sync),
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let label =
            PartLabel { packing: "rank".to_owned(), is_whole: true, ..PartLabel::default() };
        let block = |ranks: Range<usize>| {
            Block::of(ranks.map(|rank| (StateKey::Rank(rank as u64), entry(rank))))
        };
        Self::of_blocks(label, len, MOST_ENTRIES, &block, &WorkerPool::new(meter), meter)
    }

    fn of_blocks(
        label: PartLabel,
        len: usize,
        block_len: usize,
        block: &(dyn Fn(Range<usize>) -> Block + Sync),
        pool: &WorkerPool,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let mut blocks = BudgetedVec::new(meter.account());
        let (mut first_keys, mut sizes) = (KeyList::default(), Vec::<(u64, u64)>::new());
        for first in (0..len).step_by(ROUND * block_len) {
            let count = (len - first).div_ceil(block_len).min(ROUND);
            let mut round = vec![(KeyList::default(), 0, Vec::new()); count];
            pool.each(count > 1, &mut round, &|at, (first_key, entries, frame)| {
                let start = first + at * block_len;
                let block = block(start..len.min(start + block_len));
                first_key.push(block.keys.get(0));
                (*entries, *frame) = (block.keys.len() as u64, block.encode()?);
                meter.check()
            })?;
            for (first_key, entries, frame) in round {
                first_keys.push(first_key.get(0));
                sizes.push((frame.len() as u64, entries));
                blocks.extend_from_slice(&frame)?;
            }
        }
        let index = frame::seal(&(sizes, encode_keys(&first_keys, false)))?;
        Ok(Self { label, entries: len as u64, blocks, index })
    }

    pub(crate) fn entries(&self) -> u64 {
        self.entries
    }
}

/// Writes a file whose parts have these `listings`, and whose bytes `parts` writes.
pub(super) fn write_file(
    out: &mut dyn Write,
    header: &Header,
    input: &str,
    listings: Vec<Listing>,
    parts: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let opening = [&MAGIC[..], &header.version.to_le_bytes()].concat();
    out.write_all(&opening)?;
    let mut directory = opening.len() as u64 + header.write(input, out)?;
    parts(out)?;
    directory += listings.iter().map(|listing| listing.lens.0 + listing.lens.1).sum::<u64>();
    out.write_all(&seal_directory(listings).map_err(io::Error::other)?)?;
    out.write_all(&directory.to_le_bytes())
}

pub(crate) fn write_table(
    out: &mut dyn Write,
    header: &Header,
    input: &str,
    parts: &[&EncodedPart],
) -> io::Result<()> {
    let listing = |part: &&EncodedPart| Listing {
        label: part.label.clone(),
        entries: part.entries,
        lens: (part.blocks.len() as u64, part.index.len() as u64),
    };
    write_file(out, header, input, parts.iter().map(listing).collect(), &mut |out| {
        let mut pieces = parts.iter().flat_map(|part| [&*part.blocks, &*part.index]);
        pieces.try_for_each(|piece| out.write_all(piece))
    })
}

/// Saves a table of one part, with `about` in place of an input.
pub(crate) fn save_for_library(
    path: &Path,
    header: &Header,
    about: &str,
    part: &EncodedPart,
) -> Result<(), Stop> {
    write_atomically(path, Durability::PowerCut, &mut |out| {
        write_table(out, header, about, &[part])
    })
    .map_err(|error| {
        Stop::explained(Reason::Table, format!("cannot write {}: {error}", path.display()))
    })
}

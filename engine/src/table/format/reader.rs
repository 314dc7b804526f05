//! Reads a tablebase file a block at a time, and treats its bytes as untrusted.

use super::block::BlockCache;
use super::block::{Block, MOST_ENTRIES, decode_keys};
use super::frame::{self, damaged, unreadable};
use super::header::{FORMAT_VERSION, Listing, MAGIC, open_directory};
use super::writer::write_file;
use super::{Entries, Entry, Header, Index, KeyList, KeySet, Marks, PaletteCache};
use super::{PartLabel, RankSet, StateKey, TimedValue, ValueKind, Values, is_worth_a_bitmap};
use crate::limits::Meter;
use crate::persist::{Durability, RulesId, write_atomically};
use crate::{Limits, Reason, Stop};
use hashbrown::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use xxhash_rust::xxh3::Xxh3;

/// A long stretch of the file is read in pieces of this many bytes.
const PIECE: usize = 1 << 18;

/// A file, or its bytes in memory.
trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(crate) struct TableFile {
    /// The path of a file, and what it looked like when it was opened.
    origin: Option<(PathBuf, Metadata)>,
    file: Mutex<Box<dyn Source>>,
    /// The limits on whatever is loaded into memory.
    limits: Limits,
    pub(crate) len: u64,
    pub(crate) header: Header,
    /// Where the text of the input lies. The parts follow it, up to the directory.
    input: Range<u64>,
    directory: u64,
    parts: Vec<Part>,
    cache: Mutex<BlockCache>,
    digest: OnceLock<Result<u128, Stop>>,
}

struct Part {
    listing: Listing,
    offset: u64,
    index: OnceLock<Result<BlockIndex, Stop>>,
    /// All its entries, once a search has needed them.
    loaded: Mutex<Option<Arc<Entries>>>,
}

struct BlockIndex {
    first_keys: KeyList,
    /// The bytes of each block in the file, and its number of entries.
    blocks: Vec<(Range<u64>, u64)>,
}

/// Memory is taken only for bytes that the file really has, and only within the `limits`.
fn read(file: &mut dyn Source, bytes: Range<u64>, limits: &Limits) -> Result<Vec<u8>, Stop> {
    let len = bytes.end.saturating_sub(bytes.start);
    if len > PIECE as u64 && !limits.has_room(len) {
        return Err(Reason::Memory.into());
    }
    let mut buffer = Vec::with_capacity(len as usize);
    file.seek(SeekFrom::Start(bytes.start)).map_err(|error| unreadable(&error))?;
    file.take(len).read_to_end(&mut buffer).map_err(|error| unreadable(&error))?;
    Ok(buffer)
}

impl TableFile {
    pub(crate) fn open(path: &Path, limits: &Limits) -> Result<Self, Stop> {
        // Opening a pipe could wait for ever.
        if !path.metadata().map_err(|error| unreadable(&error))?.is_file() {
            return Err(Stop::explained(Reason::Table, "it is not a regular file".to_owned()));
        }
        let file = File::open(path).map_err(|error| unreadable(&error))?;
        let origin = Some((path.to_owned(), file.metadata().map_err(|error| unreadable(&error))?));
        Ok(Self { origin, ..Self::of_source(Box::new(file), limits)? })
    }

    pub(crate) fn of_bytes(
        bytes: impl AsRef<[u8]> + Send + 'static,
        limits: &Limits,
    ) -> Result<Self, Stop> {
        Self::of_source(Box::new(Cursor::new(bytes)), limits)
    }

    fn of_source(mut file: Box<dyn Source>, limits: &Limits) -> Result<Self, Stop> {
        const START: u64 = MAGIC.len() as u64 + 4;
        let refusal = |why: String| Err(Stop::explained(Reason::Table, why));
        let cut_short = || damaged("it is cut short, or has bytes added");
        let len = file.seek(SeekFrom::End(0)).map_err(|error| unreadable(&error))?;
        let opening = read(&mut file, 0..START + frame::HEAD as u64, limits)?;
        let Some(rest) = opening.strip_prefix(MAGIC) else {
            return refusal("it is not a table or a proof of gamesearch".to_owned());
        };
        let (&version, head) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(version);
        if !(1..=FORMAT_VERSION).contains(&version) {
            return refusal(format!(
                "its format has the version {version}, and this program reads 1 to {FORMAT_VERSION}"
            ));
        }
        let mut offset = START + frame::len_of(head).ok_or_else(cut_short)?;
        let trailer = read(&mut file, len - 8..len, limits)?;
        let directory = u64::from_le_bytes(trailer.try_into().map_err(|_| cut_short())?);
        if !(offset..len - 8).contains(&directory) {
            return Err(cut_short());
        }
        file.seek(SeekFrom::Start(opening.len() as u64)).map_err(|error| unreadable(&error))?;
        let (header, input_len) = Header::read(version, head, &mut file)?;
        let input = offset - input_len..offset;
        let mut parts = Vec::new();
        for listing in open_directory(&read(&mut file, directory..len - 8, limits)?)? {
            let (blocks, index) = listing.lens;
            parts.push(Part { listing, offset, index: OnceLock::new(), loaded: Mutex::default() });
            offset = offset.saturating_add(blocks).saturating_add(index);
        }
        if offset != directory {
            return Err(damaged("its parts do not fill it"));
        }
        let (cache, limits) = (Mutex::new(BlockCache::new(limits.account())), limits.clone());
        Ok(Self {
            origin: None,
            file: Mutex::new(file),
            limits,
            len,
            header,
            input,
            directory,
            parts,
            cache,
            digest: OnceLock::new(),
        })
    }

    /// The text of the input, or the `about` of a table that was saved through the library.
    pub(crate) fn input(&self) -> Result<String, Stop> {
        String::from_utf8(self.read(self.input.clone())?)
            .map_err(|_| damaged("the header is malformed"))
    }

    /// A digest of the input and the entries. It does not change when the file is [adopted](Self::adopt).
    pub(crate) fn digest(&self) -> Result<u128, Stop> {
        let digest = self.digest.get_or_init(|| {
            let mut hasher = Xxh3::new();
            for piece in self.pieces(self.input.start..self.directory) {
                hasher.update(&piece?);
            }
            Ok(hasher.digest128())
        });
        digest.clone()
    }

    /// The `limits` for a search that this table shapes, whose checkpoints no other search may use.
    pub(crate) fn shaping(&self, limits: &Limits) -> Result<Limits, Stop> {
        let digest = limits.work().map(|_| self.digest()).transpose()?;
        Ok(limits.clone().shaped_by(digest.unwrap_or(0) as u64))
    }

    /// Records in the file that it has been checked against these `rules`, whose samples of play
    /// the `labels` hold.
    pub(crate) fn adopt(&self, rules: &RulesId, labels: &[PartLabel]) -> io::Result<()> {
        let (path, opened) = self.origin.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        if File::options().write(true).open(path)?.metadata()?.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let header = Header { rules: rules.as_str().to_owned(), ..self.header.clone() };
        let input = self.input().map_err(io::Error::other)?;
        write_atomically(path, Durability::PowerCut, &mut |out| {
            let listings = (self.parts.iter().zip(labels))
                .map(|(part, label)| Listing { label: label.clone(), ..part.listing });
            write_file(out, &header, &input, listings.collect(), &mut |out| {
                let mut pieces = self.pieces(self.input.end..self.directory);
                pieces.try_for_each(|piece| out.write_all(&piece.map_err(io::Error::other)?))
            })?;
            // The check may have taken long, and a file that has replaced this one meanwhile must
            // be kept.
            let named = path.metadata()?;
            let is_same = (opened.len(), opened.modified()?) == (named.len(), named.modified()?);
            if is_same { Ok(()) } else { Err(io::Error::other("it has been replaced")) }
        })
    }

    fn pieces(&self, bytes: Range<u64>) -> impl Iterator<Item = Result<Vec<u8>, Stop>> {
        let end = bytes.end;
        bytes.step_by(PIECE).map(move |start| self.read(start..end.min(start + PIECE as u64)))
    }

    pub(crate) fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub(crate) fn label(&self, part: usize) -> &PartLabel {
        &self.parts[part].listing.label
    }

    /// The label of a table that a program has saved, which must have this `kind` and `about`.
    pub(crate) fn only_part(&self, kind: ValueKind, about: &str) -> Result<&PartLabel, Stop> {
        let why = match &self.header {
            Header { problem, .. } if !problem.is_empty() => {
                format!(
                    "it was made by the command, for {problem:?}; make one with `Spec::build` and `Table::save`"
                )
            }
            header if header.kind != kind => "it holds another kind of values".to_owned(),
            _ if self.part_count() != 1 => return Err(damaged("it has several parts")),
            _ => match self.input()? {
                saved if saved == about => return Ok(self.label(0)),
                saved => format!(
                    "it was saved for other rules, {:?}",
                    saved.chars().take(80).collect::<String>()
                ),
            },
        };
        Err(Stop::explained(Reason::Table, why))
    }

    pub(crate) fn entry_count(&self, part: usize) -> u64 {
        self.parts[part].listing.entries
    }

    /// [`entries`](Self::entries), after checking against the index that the file can hold that
    /// many.
    pub(crate) fn checked_entries(&self, part: usize) -> Result<u64, Stop> {
        self.index(part).map(|_| self.entry_count(part))
    }

    fn read(&self, bytes: Range<u64>) -> Result<Vec<u8>, Stop> {
        read(&mut *self.file.lock().unwrap_or_else(PoisonError::into_inner), bytes, &self.limits)
    }

    fn index(&self, part: usize) -> Result<&BlockIndex, Stop> {
        let Part { listing, offset, index, .. } = &self.parts[part];
        let load = || {
            let end = offset + listing.lens.0;
            let frame = self.read(end..end + listing.lens.1)?;
            let (sizes, keys): (Vec<(u64, u64)>, &[u8]) = frame::open(&frame, "an index")?;
            let first_keys = decode_keys(keys, listing.label.has_ranks(), sizes.len(), keys.len())?;
            let (mut blocks, mut at, mut total) = (Vec::new(), *offset, 0);
            for (len, entries) in sizes {
                blocks.push((at..at.saturating_add(len), entries));
                at = at.saturating_add(len);
                total += entries.min(MOST_ENTRIES as u64);
            }
            let is_small =
                |(bytes, _): &(Range<u64>, u64)| bytes.end - bytes.start < frame::HEAD as u64;
            if (at, total, first_keys.len()) != (end, listing.entries, blocks.len())
                || blocks.iter().any(is_small)
            {
                return Err(damaged("an index does not match its blocks"));
            }
            Ok(BlockIndex { first_keys, blocks })
        };
        index.get_or_init(load).as_ref().map_err(Stop::clone)
    }

    fn block(&self, part: usize, at: usize) -> Result<Block, Stop> {
        let BlockIndex { first_keys, blocks } = self.index(part)?;
        let (bytes, entries) = blocks[at].clone();
        let block = Block::decode(&self.read(bytes)?, self.label(part).has_ranks())?;
        let keys = &block.keys;
        let is_in_place = entries > 0
            && keys.len() as u64 == entries
            && keys.get(0) == first_keys.get(at)
            && first_keys.count_up_to(keys.get(keys.len() - 1)) == at + 1;
        if is_in_place { Ok(block) } else { Err(damaged("a block does not match its index")) }
    }

    /// The entry of `key`. This reads one block at most.
    pub(crate) fn find(&self, part: usize, key: StateKey<'_>) -> Result<Option<Entry>, Stop> {
        let index = self.index(part)?;
        let Some(at) = index.first_keys.count_up_to(key).checked_sub(1) else { return Ok(None) };
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = index.blocks[at].0.start;
        let cached = cache().get(offset);
        if let Some(block) = cached {
            return Ok(block.find(key));
        }
        let block = Arc::new(self.block(part, at)?);
        cache().insert(offset, Arc::clone(&block));
        Ok(block.find(key))
    }

    fn each_block(
        &self,
        part: usize,
        meter: &Meter<'_>,
        visit: &mut dyn FnMut(&Block) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        (0..self.index(part)?.blocks.len()).try_for_each(|at| {
            meter.check()?;
            visit(&self.block(part, at)?)
        })
    }

    /// Calls `visit` on every key of a part in order, with its entry.
    pub(crate) fn each(
        &self,
        part: usize,
        meter: &Meter<'_>,
        visit: &mut dyn FnMut(StateKey<'_>, Entry) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.each_block(part, meter, &mut |block| {
            let mut entries = block.keys.iter().zip(&block.codes);
            entries.try_for_each(|(key, &code)| visit(key, block.palette[usize::from(code)]))
        })
    }

    /// The keys and the entries of a part's block with this index, or none past the last block.
    pub(crate) fn listed(&self, part: usize, at: usize) -> Result<(KeyList, Vec<Entry>), Stop> {
        if at >= self.index(part)?.blocks.len() {
            return Ok(Default::default());
        }
        let Block { keys, codes, palette, .. } = self.block(part, at)?;
        Ok((keys, codes.iter().map(|&code| palette[usize::from(code)]).collect()))
    }

    /// How many states have each entry, in all parts.
    pub(crate) fn census(&self, meter: &Meter<'_>) -> Result<HashMap<Entry, u64>, Stop> {
        let mut census = HashMap::new();
        for part in 0..self.part_count() {
            self.each_block(part, meter, &mut |block| {
                let mut counts = vec![0; block.palette.len()];
                block.codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
                for (&entry, count) in block.palette.iter().zip(counts).filter(|used| used.1 > 0) {
                    *census.entry(entry).or_default() += count;
                }
                Ok(())
            })?;
        }
        Ok(census)
    }

    /// [`load`](Self::load), but only once: the entries stay in memory for later searches.
    pub(crate) fn keep_loaded(
        &self,
        part: usize,
        ranks: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Arc<Entries>, Stop> {
        let mut loaded = self.parts[part].loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let load = || self.load(part, ranks, meter).map(Arc::new);
        let entries = loaded.clone().map_or_else(load, Ok)?;
        Ok(Arc::clone(loaded.insert(entries)))
    }

    /// A number above the ranks of a part, which may be far below the number of all `ranks`.
    fn rank_span(&self, part: usize, ranks: u64) -> Result<u64, Stop> {
        let Some(last) = self.index(part)?.blocks.len().checked_sub(1) else { return Ok(ranks) };
        let greatest = self.block(part, last)?.keys.ranks.last().copied();
        Ok(greatest.map_or(ranks, |rank| ranks.min(rank.saturating_add(1))))
    }

    /// A whole part in memory. `ranks` is the number of ranks that the rules have, if keys are ranks.
    pub(crate) fn load(
        &self,
        part: usize,
        ranks: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Entries, Stop> {
        let len = self.checked_entries(part)? as usize;
        let ranks = ranks.map(|ranks| self.rank_span(part, ranks)).transpose()?;
        let index = match ranks.filter(|&ranks| is_worth_a_bitmap(len, ranks)) {
            Some(ranks) => {
                let mut marks = Marks::new(ranks, meter)?;
                self.each(part, meter, &mut |key, _| match key {
                    StateKey::Rank(rank) if rank < ranks => {
                        marks.add(rank, false);
                        Ok(())
                    }
                    _ => Err(Stop::explained(
                        Reason::FalseTable,
                        "it has a key that is no rank".to_owned(),
                    )),
                })?;
                Index::Ranked(RankSet::new(marks, meter)?)
            }
            None => {
                let mut set = KeySet::new(meter);
                self.each(part, meter, &mut |key, _| Ok(set.intern(key, meter).map(drop)?))?;
                Index::Hashed(set)
            }
        };
        let mut fault = None;
        let values = Values::filled_by(index.len(), meter, &mut |values| {
            let (cache, mut states) = (&mut PaletteCache::default(), 0..index.len());
            let filled = self.each_block(part, meter, &mut |block| {
                let cells = block.palette.iter().map(|&entry| values.cell_of(entry, cache));
                let cells = cells.collect::<Result<Vec<_>, _>>()?;
                for (&code, state) in block.codes.iter().zip(&mut states) {
                    values.store(state, cells[usize::from(code)]);
                }
                Ok(())
            });
            filled.map_err(|stop| fault.insert(stop).reason())
        });
        let values = values.map_err(|reason| {
            fault.take().filter(|stop| stop.reason() == reason).unwrap_or(reason.into())
        })?;
        Ok(Entries::new(index, values, Entry::exact(TimedValue::ZERO)))
    }
}

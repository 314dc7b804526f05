//! A block of entries sorted by key, and the cache of decoded blocks. Keys and values are
//! compressed separately, since their statistics differ.

use super::entry::FINITE;
use super::frame::{self, damaged, from_bytes, to_bytes};
use super::{Entry, KeyList, StateKey, TimedValue};
use crate::limits::{Account, Reservation};
use crate::{Reason, Stop};
use hashbrown::HashMap;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use std::sync::Arc;

pub(super) const MOST_ENTRIES: usize = 8192;
/// The most bytes of all keys of a block.
pub(super) const MOST_KEY_BYTES: usize = 1 << 20;
/// The most that either half of a block may inflate to.
const MOST_INFLATED: usize = 2 << 20;
const EFFORT: u8 = 5;

#[derive(Default)]
pub(super) struct Block {
    pub(super) keys: KeyList,
    pub(super) palette: Vec<Entry>,
    /// For each key, the place of its entry in the palette.
    pub(super) codes: Vec<u16>,
}

impl Block {
    pub(super) fn of<'k>(entries: impl Iterator<Item = (StateKey<'k>, Entry)>) -> Self {
        let (mut block, mut codes) = (Self::default(), HashMap::new());
        for (key, entry) in entries {
            block.keys.push(key);
            block.codes.push(*codes.entry(entry).or_insert_with(|| {
                block.palette.push(entry);
                block.palette.len() as u16 - 1
            }));
        }
        block
    }

    pub(super) fn find(&self, key: StateKey<'_>) -> Option<Entry> {
        let at = self.keys.count_up_to(key).checked_sub(1)?;
        (self.keys.get(at) == key).then(|| self.palette[usize::from(self.codes[at])])
    }

    /// Its approximate size in bytes.
    pub(super) fn size(&self) -> usize {
        self.keys.size() + size_of_val(&*self.palette) + size_of_val(&*self.codes)
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>, Reason> {
        let numbers =
            |&Entry { low, high }: &Entry| [low.amount, low.tempo, high.amount, high.tempo];
        let palette: Vec<[i64; 4]> = self.palette.iter().map(numbers).collect();
        let halves = [to_bytes(&(palette, &self.codes)), encode_keys(&self.keys, true)];
        frame::seal(&halves.map(|half| compress_to_vec(&half, EFFORT)))
    }

    pub(super) fn decode(frame: &[u8], are_ranks: bool) -> Result<Self, Stop> {
        let inflate = |half: &[u8]| {
            decompress_to_vec_with_limit(half, MOST_INFLATED)
                .map_err(|_| damaged("a block does not inflate"))
        };
        let (values, keys): (&[u8], &[u8]) = frame::open(frame, "a block")?;
        let (palette, codes): (Vec<[i64; 4]>, Vec<u16>) = from_bytes(&inflate(values)?, "a block")?;
        let keys = decode_keys(&inflate(keys)?, are_ranks, MOST_ENTRIES, MOST_KEY_BYTES)?;
        let palette: Option<Vec<Entry>> = palette.into_iter().map(entry_of).collect();
        let palette = palette.ok_or_else(|| damaged("a value is out of range"))?;
        if codes.len() != keys.len() || codes.iter().any(|&code| usize::from(code) >= palette.len())
        {
            return Err(damaged("a block's values do not match its keys"));
        }
        Ok(Self { keys, palette, codes })
    }
}

fn entry_of([low, low_tempo, high, high_tempo]: [i64; 4]) -> Option<Entry> {
    let worth = |amount: i64, tempo: i64| {
        let (worth, is_finite) = (TimedValue { amount, tempo }, |n: i64| n.unsigned_abs() < FINITE);
        (is_finite(amount) && is_finite(tempo)
            || [TimedValue::WORST, TimedValue::BEST].contains(&worth))
        .then_some(worth)
    };
    Some(Entry { low: worth(low, low_tempo)?, high: worth(high, high_tempo)? })
}

/// Ascending keys as numbers and bytes. A rank is its distance from the one before. Other keys give
/// the length of a prefix of the one before, the length of the rest, and the rest.
pub(super) fn encode_keys(keys: &KeyList, shares_prefixes: bool) -> Vec<u8> {
    let (mut numbers, mut rests) = (Vec::<u64>::new(), Vec::<u8>::new());
    let (mut last_rank, mut last_bytes) = (0, &[][..]);
    for key in keys.iter() {
        match key {
            StateKey::Rank(rank) => numbers.push(rank - std::mem::replace(&mut last_rank, rank)),
            StateKey::Bytes(bytes) => {
                let shared =
                    bytes.iter().zip(last_bytes).take_while(|(one, other)| one == other).count();
                numbers.extend([shared as u64, (bytes.len() - shared) as u64]);
                rests.extend_from_slice(&bytes[shared..]);
                last_bytes = if shares_prefixes { bytes } else { &[] };
            }
        }
    }
    to_bytes(&(numbers, rests))
}

/// At most `most` keys, of at most `most_bytes` in all.
pub(super) fn decode_keys(
    encoded: &[u8],
    are_ranks: bool,
    most: usize,
    mut most_bytes: usize,
) -> Result<KeyList, Stop> {
    let (numbers, mut rests): (Vec<u64>, &[u8]) = from_bytes(encoded, "a list of keys")?;
    let (mut keys, mut rank, mut bytes) = (KeyList::default(), 0_u64, Vec::new());
    let mut push = |numbers: &[u64]| {
        let key = match *numbers {
            [gap] if are_ranks => {
                rank = rank.checked_add(gap)?;
                StateKey::Rank(rank)
            }
            [shared, rest] if shared <= bytes.len() as u64 => {
                bytes.truncate(shared as usize);
                bytes.extend_from_slice(rests.split_off(..usize::try_from(rest).ok()?)?);
                most_bytes = most_bytes.checked_sub(bytes.len())?;
                StateKey::Bytes(&bytes)
            }
            _ => return None,
        };
        let ascends = keys.len().checked_sub(1).is_none_or(|last| keys.get(last) < key);
        (ascends && keys.len() < most).then(|| keys.push(key))
    };
    let is_sound =
        numbers.chunks(if are_ranks { 1 } else { 2 }).all(|numbers| push(numbers).is_some());
    if !is_sound || !rests.is_empty() {
        return Err(damaged("a list of keys is out of order, or too long"));
    }
    Ok(keys)
}

/// The cache may take this much without asking the memory budget.
const FREE_BYTES: u64 = 8 << 20;

/// The cache of decoded blocks. It doubles while memory is plentiful, to avoid decoding a block
/// twice.
pub(super) struct BlockCache {
    /// The blocks, by their offsets in the file.
    blocks: HashMap<u64, Arc<Block>>,
    bytes: u64,
    capacity: u64,
    account: Account,
    paid: Reservation,
}

impl BlockCache {
    pub(super) fn new(account: Account) -> Self {
        let paid = account.reservation();
        Self { blocks: HashMap::new(), bytes: 0, capacity: FREE_BYTES, account, paid }
    }

    pub(super) fn get(&self, offset: u64) -> Option<Arc<Block>> {
        self.blocks.get(&offset).cloned()
    }

    pub(super) fn insert(&mut self, offset: u64, block: Arc<Block>) {
        self.bytes += block.size() as u64;
        while self.bytes > self.capacity && !self.grow() {
            let Some((_, evicted)) = self.blocks.extract_if(|_, _| true).next() else { break };
            self.bytes -= evicted.size() as u64;
        }
        // Two threads may have decoded the same block.
        self.bytes -= self.blocks.insert(offset, block).map_or(0, |twin| twin.size() as u64);
    }

    /// Returns true if the capacity was doubled. Most of the memory is left to the searches.
    fn grow(&mut self) -> bool {
        let has_room = 4 * self.capacity <= self.account.spare()
            && self.paid.resize(2 * self.capacity - FREE_BYTES).is_ok();
        self.capacity <<= u32::from(has_room);
        has_room
    }
}

//! The hash set that removes the duplicates from one range of hashes.
//!
//! A record's slot rises with its hash, and probing never wraps around. So a scan of the slots
//! gives the records nearly in hash order, and old records, which arrive in that order, are looked
//! up without cache misses.

use super::blocks::LayerWriter;
use super::stable_hash;
use crate::Reason;
use crate::hardware::prefetch;
use crate::store::Framing;

/// A slot holds 32 bits of the hash, this mark, and where the record begins, plus 1.
const OLD: u64 = 1 << 31;
/// The spare slots at the end, which probing runs into since it never wraps around.
const SPARE: usize = 64;
/// How many records are hashed, and have their slots fetched, before any is looked up.
const GROUP: usize = 32;

/// The hashes that have the same top `bits`.
#[derive(Clone, Copy, Default)]
pub(super) struct HashRange {
    pub(super) first: u64,
    bits: u32,
}

impl HashRange {
    pub(super) fn nth(index: usize, bits: u32) -> Self {
        Self { first: (index as u64).unbounded_shl(64 - bits), bits }
    }

    pub(super) fn last(self) -> u64 {
        self.first | u64::MAX >> self.bits
    }

    pub(super) fn halves(self) -> Option<[Self; 2]> {
        let bits = Some(self.bits + 1).filter(|&bits| bits < 64)?;
        Some([0, 1].map(|half| Self { first: self.first | half << (64 - bits), bits }))
    }

    /// The next 32 bits of a hash in the range.
    #[inline(always)]
    fn tag(self, hash: u64) -> u64 {
        hash << self.bits >> 32
    }
}

#[derive(Default)]
pub(super) struct Sieve {
    range: HashRange,
    slots: Vec<u64>,
    homes: u64,
    records: Vec<u8>,
    most_bytes: usize,
    /// How many more records the slots take.
    room: u64,
}

impl Sieve {
    /// Empties the set, and sizes it for up to `count` records of `bytes` in all, within `memory`.
    pub(super) fn reset(&mut self, range: HashRange, count: u64, bytes: u64, memory: usize) {
        const SLOT_BYTES_A_RECORD: u64 = 12;
        let record_bytes = bytes.div_ceil(count.max(1));
        self.room = count.min(memory as u64 / (record_bytes + SLOT_BYTES_A_RECORD)).max(1);
        self.homes = self.room * SLOT_BYTES_A_RECORD / 8;
        self.most_bytes = (self.room * record_bytes) as usize;
        self.range = range;
        // Either array may have been larger for the last range, and together they must fit in
        // `memory`.
        let slots = self.homes as usize + SPARE;
        self.slots.clear();
        self.records.clear();
        if 8 * self.slots.capacity().max(slots) + self.records.capacity().max(self.most_bytes)
            > memory
        {
            (self.slots, self.records) = Default::default();
        }
        self.slots.reserve_exact(slots);
        self.slots.resize(slots, 0);
        self.records.reserve_exact(self.most_bytes);
    }

    #[inline(always)]
    fn home(&self, tag: u64) -> usize {
        ((tag * self.homes) >> 32) as usize
    }

    #[inline(always)]
    fn record_of(&self, framing: Framing, slot: u64) -> &[u8] {
        let rest = &self.records[(slot & (OLD - 1)) as usize - 1..];
        framing.split_first(rest).unwrap_or_default().0
    }

    /// The slot of `record`, or the empty one where it belongs. `None` past the last slot.
    #[inline(always)]
    fn probe(&self, framing: Framing, record: &[u8], tag: u64) -> Option<usize> {
        let home = self.home(tag);
        let is_its = |&slot: &u64| {
            slot == 0 || (slot >> 32 == tag && self.record_of(framing, slot) == record)
        };
        Some(home + self.slots[home..].iter().position(is_its)?)
    }

    /// Adds those of the `records` that are in the range. Returns false if the set is full.
    pub(super) fn add(&mut self, framing: Framing, records: &[u8]) -> bool {
        framing.tuned(
            #[inline(always)]
            |framing| {
                let range = self.range;
                let mut records = framing.records(records).peekable();
                while records.peek().is_some() {
                    let (mut group, mut len) = ([(&[][..], 0); GROUP], 0);
                    for record in records.by_ref().take(GROUP) {
                        let hash = stable_hash(record);
                        prefetch(self.slots.as_ptr().wrapping_add(self.home(range.tag(hash))));
                        group[len % GROUP] = (record, range.tag(hash));
                        len += usize::from((range.first..=range.last()).contains(&hash));
                    }
                    for &(record, tag) in &group[..len] {
                        let Some(at) = self.probe(framing, record, tag) else { return false };
                        if self.slots[at] != 0 {
                            continue;
                        }
                        let end = self.records.len() + record.len();
                        if self.room == 0 || (end > self.most_bytes && !self.records.is_empty()) {
                            return false;
                        }
                        self.room -= 1;
                        self.slots[at] = tag << 32 | (self.records.len() as u64 + 1);
                        framing.push(&mut self.records, record);
                    }
                }
                true
            },
        )
    }

    /// Returns true if a record of the set may have a hash between `least` and `greatest`.
    pub(super) fn may_hold(&self, least: u64, greatest: u64) -> bool {
        let range = self.range;
        if least > range.last() || greatest < range.first {
            return false;
        }
        let tags = range.tag(least.max(range.first))..=range.tag(greatest.min(range.last()));
        let (first, last) = (self.home(*tags.start()), self.home(*tags.end()));
        let slots = (first..).zip(&self.slots[first..]);
        let mut near = slots.take_while(|&(at, &slot)| at <= last || slot != 0);
        near.any(|(_, &slot)| slot != 0 && tags.contains(&(slot >> 32)))
    }

    /// Marks as old whichever of these `records` the set has.
    pub(super) fn strike_out(&mut self, framing: Framing, records: &[u8]) {
        framing.tuned(
            #[inline(always)]
            |framing| {
                for record in framing.records(records) {
                    let hash = stable_hash(record);
                    if (self.range.first..=self.range.last()).contains(&hash)
                        && let Some(at) = self.probe(framing, record, self.range.tag(hash))
                    {
                        self.slots[at] |= OLD * u64::from(self.slots[at] != 0);
                    }
                }
            },
        );
    }

    /// Writes the records that are not marked old. The set must be reset afterwards.
    pub(super) fn write_new(
        &mut self,
        framing: Framing,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason> {
        // Whether a slot is wanted cannot be predicted, so they are gathered without a branch.
        let mut len = 0;
        for at in 0..self.slots.len() {
            let slot = self.slots[at];
            self.slots[len] = slot;
            len += usize::from((slot as i32) > 0);
        }
        let HashRange { first, bits } = self.range;
        framing.tuned(
            #[inline(always)]
            |framing| {
                for (at, &slot) in self.slots[..len].iter().enumerate() {
                    let later = self.slots[(at + GROUP).min(len - 1)] as u32;
                    prefetch(self.records.as_ptr().wrapping_add(later as usize));
                    let bounds = [slot >> 32 << 32, slot | u64::from(u32::MAX)];
                    let bounds = bounds.map(|bound| first | bound >> bits);
                    writer.push_between(framing, self.record_of(framing, slot), bounds)?;
                }
                writer.end_block()
            },
        )
    }
}

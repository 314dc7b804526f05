//! The table of proof and disproof numbers. They only guide the search, so a hash suffices as the
//! key.

use super::BudgetedVec;
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::Meter;

const FIRST_BUCKETS: usize = 64;
const MOST_BYTES: u64 = 2 << 30;
/// No search comes near this number, and sums of it cannot overflow.
const MOST: u32 = 1 << 30;
/// The low bits of a slot's key hold the logarithm of its work, plus 1.
const WORK: u64 = 0x3F;

/// Estimates of the work left to prove, and to disprove, a claim about a position.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Numbers {
    pub(crate) proof: u32,
    pub(crate) disproof: u32,
}

impl Numbers {
    pub(crate) const NEW: Self = Self { proof: 1, disproof: 1 };
    /// The answer is in the transposition table, unless that has lost it.
    pub(crate) const SOLVED: Self = Self { proof: 0, disproof: 0 };
    pub(crate) const NO_LIMIT: Self = Self { proof: u32::MAX, disproof: u32::MAX };

    /// Converts the numbers between a parent's point of view and its child's.
    #[inline(always)]
    pub(crate) fn turned(self, same_player: bool) -> Self {
        if same_player { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    numbers: Numbers,
}

/// A new entry replaces the one of the four that took the least work.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct NumberTable {
    buckets: BudgetedVec<Bucket>,
    new_since_growth: usize,
}

impl NumberTable {
    pub(crate) fn new(meter: &Meter<'_>) -> Result<Self, Reason> {
        Self::with_buckets(FIRST_BUCKETS, meter)
    }

    fn with_buckets(len: usize, meter: &Meter<'_>) -> Result<Self, Reason> {
        Ok(Self { buckets: BudgetedVec::filled(len, Bucket::default, meter)?, new_since_growth: 0 })
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.buckets.as_ptr().wrapping_add(self.home(key)));
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Numbers {
        let mut slots = self.buckets[self.home(key)].0.iter();
        slots.find(|slot| slot.holds(key)).map_or(Numbers::NEW, |slot| slot.numbers)
    }

    /// Stores `numbers`, from a visit that searched `nodes` nodes.
    #[inline]
    pub(crate) fn set(&mut self, key: u64, numbers: Numbers, nodes: u64) {
        self.put(Slot { key: key & !WORK | u64::from((nodes | 1).ilog2() + 1), numbers });
    }

    #[inline]
    fn put(&mut self, new: Slot) {
        let home = self.home(new.key);
        let slots = &mut self.buckets[home].0;
        if let Some(old) = slots.iter_mut().find(|slot| slot.holds(new.key)) {
            *old = Slot { key: old.key.max(new.key), ..new };
        } else if let Some(old) = slots.iter_mut().min_by_key(|slot| slot.key & WORK) {
            *old = new;
            self.new_since_growth += 1;
        }
    }

    pub(crate) fn buckets(&self) -> u64 {
        self.buckets.len() as u64
    }

    /// The entries in use: each a key with its work, and two numbers.
    pub(crate) fn entries(&self) -> impl Iterator<Item = [u8; 16]> {
        let bytes = |&Slot { key, numbers: Numbers { proof, disproof } }: &Slot| {
            (u128::from(key) | u128::from(proof) << 64 | u128::from(disproof) << 96).to_le_bytes()
        };
        self.buckets.iter().flat_map(|bucket| &bucket.0).filter(|slot| slot.key != 0).map(bytes)
    }

    /// Inserts one of the [`entries`](Self::entries) of an earlier table.
    pub(crate) fn restore(&mut self, entry: [u8; 16]) {
        let word = u128::from_le_bytes(entry);
        let [proof, disproof] = [64, 96].map(|shift| MOST.min((word >> shift) as u32));
        self.put(Slot { key: word as u64, numbers: Numbers { proof, disproof } });
    }

    /// Doubles the table until it has this many `buckets`, as far as memory allows.
    pub(crate) fn grow_to(&mut self, buckets: u64, meter: &Meter<'_>) -> Result<(), Reason> {
        while self.buckets() < buckets && self.double(meter)? {}
        Ok(())
    }

    /// Doubles the table once it has had as many new entries as it has buckets.
    pub(crate) fn grow_if_full(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        if self.new_since_growth >= self.buckets.len() {
            self.new_since_growth = 0;
            self.double(meter)?;
        }
        Ok(())
    }

    /// Returns true if the table was doubled. It leaves memory for the transposition table.
    fn double(&mut self, meter: &Meter<'_>) -> Result<bool, Reason> {
        let bytes = size_of_val(&*self.buckets) as u64;
        if 2 * bytes > MOST_BYTES.min(meter.account().spare() / 2) {
            return Ok(false);
        }
        let mut larger = match Self::with_buckets(2 * self.buckets.len(), meter) {
            Err(Reason::Memory) => return Ok(false),
            other => other?,
        };
        for (step, bucket) in self.buckets.iter().enumerate() {
            meter.check_step(step)?;
            bucket.0.iter().filter(|slot| slot.key != 0).for_each(|&slot| larger.put(slot));
        }
        self.buckets = larger.buckets;
        Ok(true)
    }
}

impl Slot {
    #[inline(always)]
    fn holds(&self, key: u64) -> bool {
        (self.key ^ key) <= WORK && self.key != 0
    }
}

//! Numbers the states of a tablebase from 0, so that their values fit in an array.

use super::{KeyList, KeySet, Marks, StateKey};
use crate::Reason;
use crate::hardware::{prefetch, tuned};
use crate::limits::{Meter, WorkerPool};
use crate::store::{BudgetedVec, MOST_STATES};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The number of a key that is not in the index.
pub(crate) const MISSING: u32 = u32::MAX;
/// This many keys stay in the cache while they are sorted.
const SORTED_AT_ONCE: usize = 1 << 15;

pub(crate) enum Index {
    Hashed(KeySet),
    Ranked(RankSet),
}

/// Returns true if there are enough `states` to justify a bitmap of two bits for each of the
/// `ranks`. Hashing would still take less, but a search that has come this far is likely to find
/// many more.
pub(crate) fn is_worth_a_bitmap(states: usize, ranks: u64) -> bool {
    states as u64 > ranks / 128
}

/// A bitmap of ranks, which are numbered in their own order.
pub(crate) struct RankSet {
    /// The low half of a word has the bits of 32 ranks. The high half counts the bits before them.
    words: BudgetedVec<AtomicU64>,
    len: usize,
    /// True if there is no gap among the ranks, so that each is its own number.
    is_full: bool,
}

/// Where the last key was found, since the next one is often near.
#[derive(Default)]
pub(crate) struct KeyCursor(usize);

impl RankSet {
    pub(crate) fn new(marks: Marks, meter: &Meter<'_>) -> Result<Self, Reason> {
        if marks.count() >= MOST_STATES as u64 {
            return Err(Reason::Memory);
        }
        let (mut words, mut len) = (marks.words, 0);
        for (step, word) in words.iter_mut().map(AtomicU64::get_mut).enumerate() {
            meter.check_step(step)?;
            let bits = *word as u32;
            *word = len << 32 | u64::from(bits);
            len += u64::from(bits.count_ones());
        }
        let set = Self { words, len: len as usize, is_full: false };
        let last = len.saturating_sub(1);
        Ok(Self { is_full: set.number_of(last) == last as u32, ..set })
    }

    #[inline(always)]
    fn number_of(&self, rank: u64) -> u32 {
        let word = self.words.get((rank / 32) as usize).map_or(0, |word| word.load(Relaxed));
        let (bits, bit) = (word as u32, 1 << (rank % 32));
        let number = (word >> 32) as u32 + (bits & (bit - 1)).count_ones();
        if bits & bit == 0 { MISSING } else { number }
    }

    fn rank(&self, number: usize, KeyCursor(at): &mut KeyCursor) -> u64 {
        let begins_by = |word: &AtomicU64| (word.load(Relaxed) >> 32) as usize <= number;
        // The search gallops from the last word, in whichever direction.
        let (mut low, mut high, mut stride) = (*at, *at + 1, 1);
        while !begins_by(&self.words[low]) {
            (low, high, stride) = (low.saturating_sub(stride), low, 2 * stride);
        }
        while self.words.get(high).is_some_and(begins_by) {
            (low, high, stride) = (high, self.words.len().min(high + stride), 2 * stride);
        }
        *at = low + self.words[low + 1..high].partition_point(begins_by);
        let word = self.words[*at].load(Relaxed);
        let bits = ((word >> 32) as usize..number).fold(word as u32, |bits, _| bits & (bits - 1));
        32 * *at as u64 + u64::from(bits.trailing_zeros())
    }
}

impl Index {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Hashed(set) => set.len(),
            Self::Ranked(set) => set.len,
        }
    }

    #[inline]
    pub(crate) fn key(&self, number: usize, cursor: &mut KeyCursor) -> StateKey<'_> {
        match self {
            Self::Hashed(set) => set.key(number),
            Self::Ranked(set) if set.is_full => StateKey::Rank(number as u64),
            Self::Ranked(set) => StateKey::Rank(set.rank(number, cursor)),
        }
    }

    pub(crate) fn number_of(&self, key: StateKey<'_>) -> Option<usize> {
        match (self, key) {
            (Self::Hashed(set), _) => set.number_of(key),
            (Self::Ranked(set), StateKey::Rank(rank)) if set.is_full => {
                (rank < set.len as u64).then_some(rank as usize)
            }
            (Self::Ranked(set), StateKey::Rank(rank)) => {
                Some(set.number_of(rank)).filter(|&number| number != MISSING).map(|at| at as usize)
            }
            (Self::Ranked(_), StateKey::Bytes(_)) => None,
        }
    }

    /// Refills `numbers` with the number of each key, or [`MISSING`].
    pub(crate) fn numbers_of(&self, keys: &KeyList, numbers: &mut Vec<u32>) {
        numbers.clear();
        match self {
            Self::Hashed(set) => {
                set.prefetch(keys);
                numbers.extend(
                    keys.iter().map(|key| set.number_of(key).map_or(MISSING, |at| at as u32)),
                );
            }
            Self::Ranked(set) if set.is_full => {
                let len = set.len as u64;
                numbers.extend(
                    keys.ranks.iter().map(|&rank| if rank < len { rank as u32 } else { MISSING }),
                );
            }
            Self::Ranked(set) => tuned(
                #[inline(always)]
                || {
                    for &rank in &keys.ranks {
                        prefetch(set.words.as_ptr().wrapping_add((rank / 32) as usize));
                    }
                    for &rank in &keys.ranks {
                        numbers.push(set.number_of(rank));
                    }
                },
            ),
        }
    }

    /// The numbers in the order of their keys, unless that is their own order.
    pub(super) fn order(
        &self,
        pool: &WorkerPool,
        meter: &Meter<'_>,
    ) -> Result<Option<BudgetedVec<u32>>, Reason> {
        let Self::Hashed(set) = self else { return Ok(None) };
        let mut numbers = 0..;
        let mut order = BudgetedVec::filled(set.len(), || numbers.next().unwrap_or(0), meter)?;
        let key = |&number: &u32| set.key(number as usize);
        // Halving at the median gives short runs, which threads can share and limits can interrupt.
        let mut runs = vec![&mut order[..]];
        while runs[0].len() > SORTED_AT_ONCE {
            pool.each(true, &mut runs, &|_, run| {
                run.select_nth_unstable_by_key(run.len() / 2, key);
                meter.check()
            })?;
            let halves = runs.into_iter().map(|run| run.split_at_mut(run.len() / 2));
            runs = halves.flat_map(<[_; 2]>::from).collect();
        }
        pool.each(runs.len() > 1, &mut runs, &|_, run| {
            run.sort_unstable_by_key(key);
            meter.check()
        })?;
        Ok(Some(order))
    }
}

//! The storage of the transposition table: score bounds in two-entry buckets, keyed by states or
//! their bytes.

use super::{BudgetedVec, hash_of};
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::{Meter, NodeCounter};
use std::hash::Hash;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Beyond this size lookups leave the processor's caches, so growth waits for much more work.
const NEAR_BYTES: usize = 1 << 20;
const MOST_BYTES: u64 = 2 << 30;

/// The least and the most that a score can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: i32,
    pub(crate) high: i32,
}

impl Bounds {
    pub(crate) const ANY: Self = Self { low: -i32::MAX, high: i32::MAX };

    #[inline]
    pub(crate) fn meet(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// The bounds proved by a null-window search at `threshold` that returned `answer`, given that
    /// the score is at most `ceiling`.
    #[inline(always)]
    pub(crate) fn of_answer(answer: i32, threshold: i32, ceiling: i32) -> Self {
        if answer > threshold {
            Self { low: answer, high: ceiling }
        } else {
            Self { high: answer, ..Self::ANY }
        }
    }

    /// The bound that shows whether the score is above `threshold`, if one does.
    #[inline]
    pub(crate) fn answer(self, threshold: i32) -> Option<i32> {
        if self.low > threshold {
            Some(self.low)
        } else {
            (self.high <= threshold).then_some(self.high)
        }
    }
}

/// What the table holds for a state.
#[derive(Clone, Copy)]
pub(crate) struct Proved {
    pub(crate) bounds: Bounds,
    /// The index of the candidate move to try first.
    pub(crate) best: u8,
}

impl Proved {
    pub(crate) const NOTHING: Self = Self { bounds: Bounds::ANY, best: 0 };
}

impl From<Bounds> for Proved {
    #[inline(always)]
    fn from(bounds: Bounds) -> Self {
        Self { bounds, best: 0 }
    }
}

/// Two entries, of which a new one replaces the one that took less work. An unused entry holds any
/// state with [`Bounds::ANY`], which is true of every state.
#[repr(align(64))]
struct Bucket<S> {
    pair: Mutex<Pair<S>>,
    /// For each entry, 16 bits of its hash, its best move and a low byte for its work; 0 while unused.
    /// Most lookups miss, and threads learn that here without the lock.
    marks: [AtomicU32; 2],
}

struct Pair<S> {
    states: [S; 2],
    bounds: [Bounds; 2],
}

impl<S: Clone + Eq + Hash> Bucket<S> {
    fn empty(filler: &S) -> Self {
        let pair = Pair { states: [filler.clone(), filler.clone()], bounds: [Bounds::ANY; 2] };
        Self { pair: Mutex::new(pair), marks: Default::default() }
    }

    /// Gives up the entries that belong at the `index` of a table with `len` buckets.
    fn split_off(&mut self, (index, len): (usize, usize), filler: &S) -> Self {
        let mut new = Self::empty(filler);
        let [old_pair, new_pair] = [&mut self.pair, &mut new.pair]
            .map(|pair| pair.get_mut().unwrap_or_else(PoisonError::into_inner));
        for way in (0..2).filter(|&way| self.marks[way].load(Relaxed) != 0) {
            if home(hash_of(&old_pair.states[way]), len) == index {
                std::mem::swap(&mut old_pair.states[way], &mut new_pair.states[way]);
                std::mem::swap(&mut old_pair.bounds[way], &mut new_pair.bounds[way]);
                new.marks[way].store(self.marks[way].swap(0, Relaxed), Relaxed);
            }
        }
        new
    }
}

/// The bucket for a hash, of `buckets`, which is a power of two.
#[inline(always)]
fn home(hash: u64, buckets: usize) -> usize {
    hash as usize & (buckets - 1)
}

#[inline(always)]
fn mark(hash: u64, best: u8, work: u8) -> u32 {
    (hash >> 32) as u32 & !0xFFFF | u32::from(best) << 8 | u32::from(work)
}

/// Score bounds for states, shared by threads. It starts small enough for the processor's cache,
/// grows with the search, and evicts what no longer fits.
pub(super) struct Buckets<S> {
    buckets: BudgetedVec<Bucket<S>>,
    filler: S,
    pub(super) stores_since_growth: u64,
}

impl<S: Clone + Eq + Hash> Buckets<S> {
    pub(super) fn new(len: usize, filler: S, meter: &Meter<'_>) -> Result<Self, Reason> {
        let buckets = Self::empty_buckets(len, &filler, meter)?;
        Ok(Self { buckets, filler, stores_since_growth: 0 })
    }

    fn empty_buckets(
        len: usize,
        filler: &S,
        meter: &Meter<'_>,
    ) -> Result<BudgetedVec<Bucket<S>>, Reason> {
        BudgetedVec::filled(len, || Bucket::empty(filler), meter)
    }

    /// How many more stores the table accepts before it should grow.
    pub(super) fn room(&self) -> u64 {
        let (buckets, bytes) = (self.buckets.len() as u64, size_of_val(&*self.buckets));
        let patience = if bytes < NEAR_BYTES { 2 } else { 16 };
        (buckets * patience).saturating_sub(self.stores_since_growth)
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.len()
    }

    /// Calls `take` on each entry in use, with the logarithm of the nodes that it took to prove.
    pub(super) fn each(
        &mut self,
        take: &mut dyn FnMut(&S, Bounds, u8) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        for bucket in self.buckets.iter_mut() {
            let pair = bucket.pair.get_mut().unwrap_or_else(PoisonError::into_inner);
            for way in 0..2 {
                let mark @ 1.. = *bucket.marks[way].get_mut() else { continue };
                take(&pair.states[way], pair.bounds[way], mark as u8 - 1)?;
            }
        }
        Ok(())
    }

    /// Grows by a step, if it has no room and memory allows.
    pub(super) fn grow_if_full(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        if self.room() > 0 {
            return Ok(());
        }
        self.stores_since_growth = 0;
        // The table must leave memory for stacks, and for other searches that cannot evict.
        let affordable = MOST_BYTES.min(meter.account().spare() / 4 * 3);
        let bytes = size_of_val(&*self.buckets) as u64;
        let Some(factor) = [4, 2].into_iter().find(|factor| bytes * factor <= affordable) else {
            return Ok(());
        };
        let len = self.buckets.len() * factor as usize;
        let mut larger = match Self::empty_buckets(len, &self.filler, meter) {
            Err(Reason::Memory) => return Ok(()),
            other => other?,
        };
        for (step, bucket) in self.buckets.iter_mut().enumerate() {
            meter.check_step(step)?;
            let old = bucket.pair.get_mut().unwrap_or_else(PoisonError::into_inner);
            for way in 0..2 {
                let mark @ 1.. = *bucket.marks[way].get_mut() else { continue };
                let new = &mut larger[home(hash_of(&old.states[way]), len)];
                let pair = new.pair.get_mut().unwrap_or_else(PoisonError::into_inner);
                pair.put(&new.marks, old.states[way].clone(), old.bounds[way], mark);
            }
        }
        self.buckets = larger;
        Ok(())
    }

    /// Sets most of the spare memory aside for [`split_if_full`](Self::split_if_full).
    pub(super) fn reserve(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        let bytes = MOST_BYTES.min(meter.account().spare() / 4 * 3).min(isize::MAX as u64 / 2);
        let len = 1_usize << (bytes as usize / size_of::<Bucket<S>>()).max(1).ilog2();
        self.buckets.reserve(len.saturating_sub(self.len()))
    }

    /// Doubles within the memory that is set aside, once it is half full. Nothing is copied or freed, so
    /// a limit can stop it at any time. The table must then not be used until a later call succeeds.
    pub(super) fn split_if_full(&mut self, counter: &mut NodeCounter<'_>) -> Result<(), Reason> {
        const BUCKETS_A_NODE: usize = 64;
        let may_begin = self.stores_since_growth > self.len() as u64
            && 2 * self.len() <= self.buckets.capacity();
        if self.len().is_power_of_two() && !may_begin {
            return Ok(());
        }
        let old_len = 1 << self.len().ilog2();
        for index in self.len()..2 * old_len {
            if index % BUCKETS_A_NODE == 0 {
                counter.tick()?;
            }
            let new = self.buckets[index - old_len].split_off((index, 2 * old_len), &self.filler);
            self.buckets.push(new)?;
        }
        self.stores_since_growth = 0;
        Ok(())
    }
}

/// One thread's access to the buckets. A single-threaded search needs no locks.
pub(super) enum BucketAccess<'c, S> {
    Alone(&'c mut Buckets<S>),
    Shared(&'c Buckets<S>),
}

impl<S: Eq> BucketAccess<'_, S> {
    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket<S> {
        let buckets = match self {
            Self::Alone(table) => &table.buckets,
            Self::Shared(table) => &table.buckets,
        };
        &buckets[home(hash, buckets.len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    /// `None` if another thread holds the bucket: waiting would cost more than the entry saves.
    #[inline(always)]
    fn with_pair<T>(
        &mut self,
        hash: u64,
        work: impl FnOnce(&mut Pair<S>, &[AtomicU32; 2]) -> T,
    ) -> Option<T> {
        let mut guard;
        let (pair, marks) = match self {
            Self::Alone(table) => {
                let index = home(hash, table.buckets.len());
                let bucket = &mut table.buckets[index];
                (bucket.pair.get_mut().ok()?, &bucket.marks)
            }
            Self::Shared(table) => {
                let bucket = &table.buckets[home(hash, table.buckets.len())];
                guard = bucket.pair.try_lock().ok()?;
                (&mut *guard, &bucket.marks)
            }
        };
        Some(work(pair, marks))
    }

    #[inline(always)]
    pub(super) fn get(&mut self, state: &S, hash: u64) -> Proved {
        let differs = |way: usize| self.bucket(hash).marks[way].load(Relaxed) ^ mark(hash, 0, 0);
        if matches!(self, Self::Shared(_)) && differs(0).min(differs(1)) > 0xFFFF {
            return Proved::NOTHING;
        }
        let found = self.with_pair(
            hash,
            #[inline(always)]
            |pair, marks| {
                let of = |way: usize| {
                    let proved = Proved {
                        bounds: pair.bounds[way],
                        best: (marks[way].load(Relaxed) >> 8) as u8,
                    };
                    select_unpredictable(pair.states[way] == *state, proved, Proved::NOTHING)
                };
                let (one, other) = (of(0), of(1));
                Proved { bounds: one.bounds.meet(other.bounds), best: one.best | other.best }
            },
        );
        found.unwrap_or(Proved::NOTHING)
    }

    /// Records what took `nodes` to prove.
    #[inline(always)]
    pub(super) fn narrow(
        &mut self,
        state: S,
        hash: u64,
        Proved { bounds, best }: Proved,
        nodes: u64,
    ) {
        let mark = mark(hash, best, (nodes | 1).ilog2() as u8 + 1);
        self.with_pair(hash, |pair, marks| pair.put(marks, state, bounds, mark));
    }
}

impl<S: Eq> Pair<S> {
    #[inline(always)]
    fn put(&mut self, marks: &[AtomicU32; 2], state: S, bounds: Bounds, mark: u32) {
        let old = [marks[0].load(Relaxed), marks[1].load(Relaxed)];
        if let Some(way) = self.states.iter().position(|stored| *stored == state) {
            self.bounds[way] = self.bounds[way].meet(bounds);
            marks[way].store(mark & !0xFF | (old[way] & 0xFF).max(mark & 0xFF), Relaxed);
        } else {
            let way = usize::from((old[1] as u8) < old[0] as u8);
            (self.states[way], self.bounds[way]) = (state, bounds);
            marks[way].store(mark, Relaxed);
        }
    }
}

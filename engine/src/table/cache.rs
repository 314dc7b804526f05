use super::{Store, hash_of};
use crate::Reason;
use crate::hardware::prefetch;
use crate::limits::Meter;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

const FIRST_BUCKETS: usize = 256;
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

/// Two entries, of which a new one replaces the one that took less work. An unused entry holds any state
/// with [`Bounds::ANY`], which is true of every state.
struct Pair<S> {
    states: [S; 2],
    bounds: [Bounds; 2],
    work: [u8; 2],
}

#[repr(align(64))]
struct Bucket<S>(Mutex<Pair<S>>);

/// Score bounds for states, shared by threads. It starts small enough for the processor's cache,
/// grows with the search, and evicts what no longer fits.
pub(crate) struct Cache<S> {
    buckets: Store<Bucket<S>>,
    filler: S,
    stores_since_growth: u64,
}

impl<S: Clone + Eq + Hash> Cache<S> {
    pub(crate) fn new(filler: S, meter: &Meter<'_>) -> Result<Self, Reason> {
        let buckets = Self::empty_buckets(FIRST_BUCKETS, &filler, meter)?;
        Ok(Self { buckets, filler, stores_since_growth: 0 })
    }

    fn empty_buckets(
        len: usize,
        filler: &S,
        meter: &Meter<'_>,
    ) -> Result<Store<Bucket<S>>, Reason> {
        let states = || [filler.clone(), filler.clone()];
        let pair = || Pair { states: states(), bounds: [Bounds::ANY; 2], work: [0; 2] };
        Store::filled(len, || Bucket(Mutex::new(pair())), meter)
    }

    /// How many more stores the cache takes before it should grow.
    pub(crate) fn room(&self) -> u64 {
        let (buckets, bytes) = (self.buckets.len() as u64, size_of_val(&*self.buckets));
        let patience = if bytes < NEAR_BYTES { 2 } else { 32 };
        (buckets * patience).saturating_sub(self.stores_since_growth)
    }

    /// Counts `stores`, and grows if they have filled the cache and memory allows.
    pub(crate) fn grow_after(&mut self, stores: u64, meter: &Meter<'_>) -> Result<(), Reason> {
        self.stores_since_growth += stores;
        if self.room() > 0 {
            return Ok(());
        }
        self.stores_since_growth = 0;
        // A cache must leave room for stacks, and for searches that cannot do without.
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
            let old = bucket.0.get_mut().unwrap_or_else(PoisonError::into_inner);
            for way in (0..2).filter(|&way| old.work[way] > 0) {
                let home = &mut larger[hash_of(&old.states[way]) as usize & (len - 1)];
                let pair = home.0.get_mut().unwrap_or_else(PoisonError::into_inner);
                pair.put(old.states[way].clone(), old.bounds[way], old.work[way]);
            }
        }
        self.buckets = larger;
        Ok(())
    }
}

/// A cache as one thread sees it. Alone, it needs no locks.
pub(crate) enum Access<'c, S> {
    Alone(&'c mut Cache<S>),
    Shared(&'c Cache<S>),
}

impl<S: Eq> Access<'_, S> {
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        let buckets = match self {
            Self::Alone(cache) => &cache.buckets,
            Self::Shared(cache) => &cache.buckets,
        };
        prefetch(buckets.as_ptr().wrapping_add(hash as usize & (buckets.len() - 1)));
    }

    /// `None` if another thread holds the bucket: waiting would cost more than the entry saves.
    #[inline(always)]
    fn with_pair<T>(&mut self, hash: u64, work: impl FnOnce(&mut Pair<S>) -> T) -> Option<T> {
        let index = |cache: &Cache<S>| hash as usize & (cache.buckets.len() - 1);
        let mut guard;
        let pair = match self {
            Self::Alone(cache) => {
                let index = index(cache);
                cache.buckets[index].0.get_mut().ok()?
            }
            Self::Shared(cache) => {
                guard = cache.buckets[index(cache)].0.try_lock().ok()?;
                &mut *guard
            }
        };
        Some(work(pair))
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, state: &S, hash: u64) -> Bounds {
        let of = |pair: &Pair<S>, way: usize| {
            if pair.states[way] == *state { pair.bounds[way] } else { Bounds::ANY }
        };
        self.with_pair(hash, |pair| of(pair, 0).meet(of(pair, 1))).unwrap_or(Bounds::ANY)
    }

    /// Records bounds that took `nodes` to prove.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, state: S, hash: u64, bounds: Bounds, nodes: u64) {
        self.with_pair(hash, |pair| pair.put(state, bounds, (nodes | 1).ilog2() as u8 + 1));
    }
}

impl<S: Eq> Pair<S> {
    #[inline(always)]
    fn put(&mut self, state: S, bounds: Bounds, work: u8) {
        if let Some(way) = self.states.iter().position(|stored| *stored == state) {
            self.bounds[way] = self.bounds[way].meet(bounds);
            self.work[way] = self.work[way].max(work);
        } else {
            let way = usize::from(self.work[1] < self.work[0]);
            (self.states[way], self.bounds[way], self.work[way]) = (state, bounds, work);
        }
    }
}

//! The transposition table of minimax, over whole states or packed ones.

use super::NumberTable;
use super::buckets::{Bounds, BucketAccess, Buckets, Proved};
use super::{Key, Stored, hash_of};
use crate::Reason;
use crate::game::{Codec, is_bulky};
use crate::limits::{Meter, NodeCounter};
use smallvec::SmallVec;
use std::hash::Hash;

const FIRST_BUCKETS: usize = 256;

/// Two of these fill a bucket of two cache lines.
type Bytes = SmallVec<[u8; 40]>;

type TakeEntry<'f, S> = dyn FnMut(Stored<'_, S>, Bounds, u8) -> Result<(), Reason> + 'f;

pub(crate) struct TranspositionTable<S> {
    whole: Buckets<S>,
    /// The table of packed states. If present, it is used in place of `whole`.
    packed: Option<(Codec<S>, Buckets<Bytes>)>,
    /// The proof and disproof numbers of unsolved states, for df-pn.
    pub(crate) numbers: Option<NumberTable>,
}

fn pack<S: PartialEq>(codec: Codec<S>, state: &S) -> Result<Bytes, Reason> {
    Key::with_spare(|key| key.pack(codec, state).map(Bytes::from_slice))
}

impl<S: Clone + Eq + Hash> TranspositionTable<S> {
    /// Makes an empty table. `filler` is an arbitrary state for the unused entries.
    pub(crate) fn new(
        filler: &S,
        codec: Option<Codec<S>>,
        meter: &Meter<'_>,
    ) -> Result<Self, Reason> {
        let Some(codec) = codec else {
            return Ok(Self {
                whole: Buckets::new(FIRST_BUCKETS, filler.clone(), meter)?,
                packed: None,
                numbers: None,
            });
        };
        let bytes = pack(codec, filler)?;
        if (codec.unpack)(&bytes)? != *filler {
            return Err(Reason::Packing);
        }
        let packed = Some((codec, Buckets::new(FIRST_BUCKETS, bytes, meter)?));
        Ok(Self { whole: Buckets::new(1, filler.clone(), meter)?, packed, numbers: None })
    }

    /// A table of whole states for a search in slices, which grows by [`split_if_full`](Self::split_if_full).
    pub(crate) fn for_slices(filler: &S, meter: &Meter<'_>) -> Result<Self, Reason> {
        let mut table = Self::new(filler, None, meter)?;
        table.whole.reserve(meter).map(|()| table)
    }

    /// Grows in steps that a limit can interrupt. After that, it must be called again before any use.
    pub(crate) fn split_if_full(&mut self, counter: &mut NodeCounter<'_>) -> Result<(), Reason> {
        self.whole.split_if_full(counter)
    }

    /// Returns true unless a limit has interrupted its growth.
    pub(crate) fn is_usable(&self) -> bool {
        self.whole.len().is_power_of_two()
    }

    /// The number of buckets.
    pub(crate) fn len(&self) -> usize {
        self.packed.as_ref().map_or(self.whole.len(), |packed| packed.1.len())
    }

    /// How many more stores the table accepts before it should grow.
    pub(crate) fn room(&self) -> u64 {
        self.packed.as_ref().map_or(self.whole.room(), |packed| packed.1.room())
    }

    pub(crate) fn count_stores(&mut self, stores: u64) {
        match &mut self.packed {
            Some((_, packed)) => packed.stores_since_growth += stores,
            None => self.whole.stores_since_growth += stores,
        }
    }

    /// Grows if it has no room and memory allows.
    pub(crate) fn grow_if_full(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        match &mut self.packed {
            Some((_, packed)) => packed.grow_if_full(meter),
            None => self.whole.grow_if_full(meter),
        }
    }

    /// The number of buckets, and the number of stores since the table grew to that size.
    pub(crate) fn size(&self) -> [u64; 2] {
        let packed = self.packed.as_ref().map(|packed| packed.1.stores_since_growth);
        [self.len() as u64, packed.unwrap_or(self.whole.stores_since_growth)]
    }

    /// Grows to the [`size`](Self::size) of an earlier table, as far as memory allows.
    pub(crate) fn grow_to(
        &mut self,
        [len, stores]: [u64; 2],
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let mut before = 0;
        while (self.len() as u64) < len && self.len() > std::mem::replace(&mut before, self.len()) {
            self.count_stores(self.room());
            self.grow_if_full(meter)?;
        }
        self.count_stores(stores.min(self.room()));
        self.grow_if_full(meter)
    }

    /// Calls `take` on each entry, with the logarithm of the nodes that it took to prove.
    pub(crate) fn each(&mut self, take: &mut TakeEntry<'_, S>) -> Result<(), Reason> {
        match &mut self.packed {
            Some((_, packed)) => {
                packed.each(&mut |bytes, bounds, work| take(Stored::Packed(bytes), bounds, work))
            }
            None => {
                self.whole.each(&mut |state, bounds, work| take(Stored::Whole(state), bounds, work))
            }
        }
    }

    /// The table for the only thread.
    #[inline(always)]
    pub(crate) fn alone(&mut self) -> Access<'_, S> {
        let packed =
            self.packed.as_mut().map(|(codec, packed)| (*codec, BucketAccess::Alone(packed)));
        Access { whole: BucketAccess::Alone(&mut self.whole), packed }
    }

    /// The table for one of several threads.
    #[inline(always)]
    pub(crate) fn shared(&self) -> Access<'_, S> {
        let packed =
            self.packed.as_ref().map(|(codec, packed)| (*codec, BucketAccess::Shared(packed)));
        Access { whole: BucketAccess::Shared(&self.whole), packed }
    }
}

/// One thread's access to the transposition table. Each `hash` is that of the whole state.
pub(crate) struct Access<'t, S> {
    whole: BucketAccess<'t, S>,
    packed: Option<(Codec<S>, BucketAccess<'t, Bytes>)>,
}

impl<S: Eq> Access<'_, S> {
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        self.whole.prefetch(hash);
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, state: &S, hash: u64) -> Proved {
        if const { is_bulky::<S>() }
            && let Some((codec, packed)) = &mut self.packed
        {
            return pack(*codec, state)
                .map_or(Proved::NOTHING, |bytes| packed.get(&bytes, hash_of(&bytes)));
        }
        self.whole.get(state, hash)
    }

    /// Records what took `nodes` to prove.
    #[inline(always)]
    pub(crate) fn narrow(&mut self, state: S, hash: u64, proved: Proved, nodes: u64) {
        if const { is_bulky::<S>() }
            && let Some((codec, packed)) = &mut self.packed
        {
            // The table is only a cache, so a state with no bytes can be left out.
            if let Ok(bytes) = pack(*codec, &state) {
                let hash = hash_of(&bytes);
                packed.narrow(bytes, hash, proved, nodes);
            }
            return;
        }
        self.whole.narrow(state, hash, proved, nodes);
    }
}

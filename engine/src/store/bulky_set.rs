//! The set for states that are costly to hash, compare and copy, such as those that own memory.
//!
//! Each state is hashed once, and is moved into the set or packed there, never cloned.

use super::byte_list::ByteList;
use super::slots::Slots;
use super::{BudgetedVec, Identity, hash_of};
use crate::Reason;
use crate::game::Codec;
use crate::limits::{Account, Meter};
use std::borrow::Cow;
use std::cell::Cell;
use std::hash::Hash;

/// A state's lookup key. Reuse it, since it owns a buffer.
#[derive(Default)]
pub(crate) struct Key {
    hash: u32,
    /// Empty where states are stored whole.
    bytes: Vec<u8>,
}

impl Key {
    /// Lends out this thread's spare key, for a container that cannot keep its own.
    pub(super) fn with_spare<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Key> = Cell::default());
        let mut key = SPARE.take();
        let result = work(&mut key);
        SPARE.set(key);
        result
    }

    /// The shard that the state belongs in, of a number that is a power of two.
    #[inline]
    pub(super) fn shard(&self, shards: usize) -> usize {
        self.hash as usize & (shards - 1)
    }

    /// The bytes of `state`.
    pub(super) fn pack<S: PartialEq>(
        &mut self,
        codec: Codec<S>,
        state: &S,
    ) -> Result<&[u8], Reason> {
        self.bytes.clear();
        codec.pack_checked(state, &mut self.bytes)?;
        Ok(&self.bytes)
    }
}

/// A state as a table holds it.
pub(crate) enum Stored<'t, S> {
    Whole(&'t S),
    Packed(&'t [u8]),
}

/// What a lookup found.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    /// The state at this position equals or dominates the new one.
    Found(usize),
    /// The state is new. It may take the place of a weaker one in the index.
    New { weaker: Option<usize> },
}

/// States in the order they arrived, whole or packed, with an index to find them by.
pub(crate) struct BulkySet<S> {
    codec: Option<Codec<S>>,
    whole: BudgetedVec<S>,
    packed: ByteList,
    hashes: BudgetedVec<u32>,
    index: Slots,
}

/// The index takes bits from both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl<S: Clone + Eq + Hash> BulkySet<S> {
    pub(crate) fn new(codec: Option<Codec<S>>, account: &Account) -> Self {
        Self {
            codec,
            whole: BudgetedVec::new(account),
            packed: ByteList::new(account),
            hashes: BudgetedVec::new(account),
            index: Slots::new(account),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.hashes.len()
    }

    /// The states, unless they are packed.
    pub(crate) fn whole(&self) -> Option<&[S]> {
        self.codec.is_none().then_some(&self.whole)
    }

    /// The bytes at `position`, if states are packed.
    #[inline]
    pub(crate) fn bytes(&self, position: usize) -> Option<&[u8]> {
        self.codec.map(|_| self.packed.get(position))
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> Result<Cow<'_, S>, Reason> {
        match self.codec.zip(self.bytes(position)) {
            Some((codec, bytes)) => (codec.unpack)(bytes).map(Cow::Owned),
            None => Ok(Cow::Borrowed(&self.whole[position])),
        }
    }

    /// Fills `key` for `state`, and looks it up.
    #[inline]
    pub(crate) fn look_up(
        &self,
        state: &S,
        identity: impl Identity<S>,
        key: &mut Key,
    ) -> Result<Lookup, Reason> {
        self.fill_key(state, identity, key)?;
        self.look_up_key(state, identity, key)
    }

    #[inline]
    pub(super) fn fill_key(
        &self,
        state: &S,
        identity: impl Identity<S>,
        key: &mut Key,
    ) -> Result<(), Reason> {
        if let Some(codec) = self.codec {
            key.pack(codec, state)?;
        }
        let hash = match identity.split(state) {
            Some((part, _)) => hash_of(&part),
            None if self.codec.is_some() => hash_of(&*key.bytes),
            None => hash_of(state),
        };
        key.hash = hash as u32;
        Ok(())
    }

    /// Looks up a state whose `key` a set with the same packing has filled.
    #[inline]
    pub(super) fn look_up_key(
        &self,
        state: &S,
        identity: impl Identity<S>,
        key: &Key,
    ) -> Result<Lookup, Reason> {
        let is_equal = |position: usize| match self.bytes(position) {
            Some(bytes) => bytes == key.bytes,
            None => self.whole[position] == *state,
        };
        self.find(key.hash, is_equal, || Ok(identity.split(state)), identity)
    }

    #[inline(always)]
    fn find(
        &self,
        hash: u32,
        is_equal: impl Fn(usize) -> bool,
        split: impl Fn() -> Result<Option<(S, u32)>, Reason>,
        identity: impl Identity<S>,
    ) -> Result<Lookup, Reason> {
        let mut lookup = Ok(Lookup::New { weaker: None });
        let compare = |position: usize| {
            if is_equal(position) {
                return Ok(Some(Lookup::Found(position)));
            }
            let Some((part, strength)) = split()? else { return Ok(None) };
            let rival = identity.split(&*self.get(position)?).filter(|rival| rival.0 == part);
            Ok(rival.map(|(_, old_strength)| match strength > old_strength {
                true => Lookup::New { weaker: Some(position) },
                false => Lookup::Found(position),
            }))
        };
        self.index.find(spread(hash), |position| {
            compare(position).transpose().map(|found| lookup = found).is_some()
        });
        lookup
    }

    /// Adds a state that a lookup with `key` found to be new. Returns it, wherever it now is.
    #[inline]
    pub(crate) fn add(
        &mut self,
        state: S,
        key: &Key,
        weaker: Option<usize>,
        meter: &Meter<'_>,
    ) -> Result<Cow<'_, S>, Reason> {
        if self.codec.is_some() {
            self.add_packed(key, weaker, meter)?;
            return Ok(Cow::Owned(state));
        }
        self.make_room(meter)?;
        self.whole.push(state)?;
        self.list(key.hash, weaker)?;
        Ok(Cow::Borrowed(&self.whole[self.whole.len() - 1]))
    }

    /// [`add`](Self::add) for a set that packs its states.
    pub(super) fn add_packed(
        &mut self,
        key: &Key,
        weaker: Option<usize>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        self.add_bytes(&key.bytes, key.hash, weaker, meter)
    }

    fn add_bytes(
        &mut self,
        bytes: &[u8],
        hash: u32,
        weaker: Option<usize>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        self.make_room(meter)?;
        self.packed.push(bytes)?;
        self.list(hash, weaker)
    }

    /// Moves the new states of `other` into this set, in order, and leaves `other` empty. It calls
    /// `report` with each position in `other`, and whether that state was new.
    pub(super) fn absorb(
        &mut self,
        other: &mut Self,
        identity: impl Identity<S>,
        meter: &Meter<'_>,
        report: &mut dyn FnMut(usize, bool) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let mut key = Key::default();
        other.hashes.iter().for_each(|&hash| self.index.prefetch(spread(hash)));
        for (position, state) in other.whole.drain().enumerate() {
            key.hash = other.hashes[position];
            let found = self.look_up_key(&state, identity, &key)?;
            if let Lookup::New { weaker } = found {
                self.add(state, &key, weaker, meter)?;
            }
            report(position, matches!(found, Lookup::New { .. }))?;
        }
        for position in 0..other.codec.map_or(0, |_| other.len()) {
            let (hash, bytes) = (other.hashes[position], other.bytes(position));
            let split = || Ok(identity.split(&*other.get(position)?));
            let found = self.find(hash, |old| self.bytes(old) == bytes, split, identity)?;
            if let Lookup::New { weaker } = found {
                self.add_bytes(bytes.unwrap_or_default(), hash, weaker, meter)?;
            }
            report(position, matches!(found, Lookup::New { .. }))?;
        }
        other.clear();
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.whole.clear();
        self.packed.clear();
        self.hashes.clear();
        self.index.clear();
    }

    #[inline]
    fn make_room(&mut self, meter: &Meter<'_>) -> Result<(), Reason> {
        self.hashes.reserve(1)?;
        self.index.make_room(self.hashes.len(), &|position| spread(self.hashes[position]), meter)
    }

    /// Adds the last state's position to the index, which has room for it.
    #[inline]
    fn list(&mut self, hash: u32, weaker: Option<usize>) -> Result<(), Reason> {
        let (slot, _) = self.index.find(spread(hash), |old| Some(old) == weaker);
        self.index.set(slot, spread(hash), self.len());
        self.hashes.push(hash)
    }
}

//! States in the order they arrived, with an index to find them by. The list doubles as a
//! breadth-first queue, so each state is stored once.
//!
//! The index is open-addressed, with four bytes a slot:
//!
//! ```text
//! | more bits of the hash | position in the list + 1 |     0 is an empty slot
//!                          <-- log2(slots) bits --->
//! ```
//!
//! It is not hashbrown's because a slot's address must be known to prefetch it, and a large
//! search spends most of its time waiting for slots.

use super::{BudgetedVec, hash_of};
use crate::game::Game;
use crate::hardware::{prefetch, release_free_memory};
use crate::limits::{Account, Meter};
use crate::{GameState, Puzzle, Reason};
use std::hint::select_unpredictable;

/// How many steps ahead memory is prefetched.
const LEAD: usize = 16;
/// How many slots are searched without a branch.
const GLANCE: usize = 4;
/// How many states are added between two checks of the load factor and the limits.
const BLOCK: usize = 512;

/// Decides whether a new state is redundant, by equality or dominance.
pub(crate) trait Identity<S>: Copy + Sync {
    /// The part of a state that must match, and its strength; `None` if all of it must match.
    fn split(self, state: &S) -> Option<(S, u32)>;
}

/// A new state is redundant only if an equal one is stored.
#[derive(Clone, Copy)]
pub(crate) struct Whole;

impl<S> Identity<S> for Whole {
    #[inline]
    fn split(self, _: &S) -> Option<(S, u32)> {
        None
    }
}

/// In a puzzle, a new state is also redundant if a stored one dominates it.
impl<S: Puzzle> Identity<S> for Game<'_, S> {
    #[inline]
    fn split(self, state: &S) -> Option<(S, u32)> {
        self.dominance(state)
    }
}

enum Probe {
    /// The state at this position equals or dominates the new one.
    Found(usize),
    /// The new state belongs in this slot, which is empty or points to a weaker state.
    Vacant(usize),
}

pub(crate) struct StateSet<S> {
    states: BudgetedVec<S>,
    slots: BudgetedVec<u32>,
}

impl<S: GameState> StateSet<S> {
    pub(crate) fn new(account: &Account) -> Self {
        Self { states: BudgetedVec::new(account), slots: BudgetedVec::new(account) }
    }

    /// The index uses all but the top five bits, which are left for choosing among sets.
    #[inline]
    pub(crate) fn hash(state: &S, identity: impl Identity<S>) -> u64 {
        identity.split(state).map_or_else(|| hash_of(state), |(key, _)| hash_of(&key))
    }

    #[inline]
    pub(crate) fn states(&self) -> &[S] {
        &self.states
    }

    /// The position of `state`, or of a stored state that dominates it.
    pub(crate) fn position(&self, state: &S, identity: impl Identity<S>) -> Option<usize> {
        if self.slots.is_empty() {
            return None;
        }
        match self.probe(state, Self::hash(state, identity), identity) {
            Probe::Found(position) => Some(position),
            Probe::Vacant(_) => None,
        }
    }

    /// The position of `state`, which is added if it is new.
    #[inline]
    pub(super) fn insert_one(&mut self, state: &S, meter: &Meter<'_>) -> Result<usize, Reason> {
        self.make_room(1, Whole, meter)?;
        self.insert(state, Self::hash(state, Whole), Whole)
    }

    /// Adds the states that are new, in order, and appends the position of each to `placed`.
    pub(crate) fn insert_all(
        &mut self,
        states: &[S],
        identity: impl Identity<S>,
        meter: &Meter<'_>,
        mut placed: Option<&mut BudgetedVec<u32>>,
    ) -> Result<(), Reason> {
        // A set that fits the processor's cache has nothing to wait for.
        if states.len() < 2 * LEAD || (self.slots.len() < 1 << 14 && states.len() < BLOCK) {
            self.make_room(states.len(), identity, meter)?;
            for state in states {
                let place = self.insert(state, Self::hash(state, identity), identity)?;
                if let Some(placed) = &mut placed {
                    placed.push(place as u32)?;
                }
            }
            return Ok(());
        }
        let (mut hashes, mut places, mut unsure) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
        for block in states.chunks(BLOCK) {
            if block.len() == BLOCK {
                meter.check()?;
            }
            self.make_room(block.len(), identity, meter)?;
            let count = self.sift(block, identity, &mut hashes, &mut places, &mut unsure);
            for index in unsure[..count].iter().copied().map(usize::from) {
                places[index] = self.insert(&block[index], hashes[index], identity)? as u32;
            }
            if let Some(placed) = &mut placed {
                placed.extend_from_slice(&places[..block.len()])?;
            }
        }
        Ok(())
    }

    /// Hashes a block, finds the `places` of most of its old states, and lists the others.
    ///
    /// This is a pipeline with no branch to mispredict: a state's slots are fetched, later the
    /// state that they suggest, and later still the two are compared.
    #[inline(always)]
    fn sift(
        &self,
        block: &[S],
        identity: impl Identity<S>,
        hashes: &mut [u64; BLOCK],
        places: &mut [u32; BLOCK],
        unsure: &mut [u16; BLOCK],
    ) -> usize {
        let (slots, states, mut count) = (&*self.slots, &*self.states, 0);
        let mask = slots.len() - 1;
        for step in 0..block.len() + 2 * LEAD {
            if let Some(state) = block.get(step) {
                let hash = Self::hash(state, identity);
                // The slots that are looked at may straddle two cache lines.
                prefetch(slots.as_ptr().wrapping_add(hash as usize & mask));
                prefetch(slots.as_ptr().wrapping_add((hash as usize & mask) + GLANCE));
                hashes[step % BLOCK] = hash;
            }
            let index = step.wrapping_sub(LEAD);
            if index < block.len() {
                let hash = hashes[index % BLOCK];
                let first = (hash as usize & mask).min(slots.len() - GLANCE);
                let untagged = slots[first..first + GLANCE]
                    .iter()
                    .map(|slot| (slot ^ tag(hash, mask)).wrapping_sub(1));
                let likely = untagged.fold(u32::MAX, u32::min);
                places[index % BLOCK] =
                    select_unpredictable((likely as usize) < states.len(), likely, 0);
                prefetch(states.as_ptr().wrapping_add(places[index % BLOCK] as usize));
            }
            if let Some(index) = step.checked_sub(2 * LEAD) {
                let stored = states.get(places[index % BLOCK] as usize);
                unsure[count % BLOCK] = index as u16;
                count += usize::from(stored != Some(&block[index]));
            }
        }
        count
    }

    /// The position of `state`, or of one that dominates it. The set must have room to add it.
    #[inline(always)]
    fn insert(
        &mut self,
        state: &S,
        hash: u64,
        identity: impl Identity<S>,
    ) -> Result<usize, Reason> {
        match self.probe(state, hash, identity) {
            Probe::Found(position) => Ok(position),
            Probe::Vacant(slot) => {
                self.states.push(state.clone())?;
                self.slots[slot] = tag(hash, self.slots.len() - 1) | self.states.len() as u32;
                Ok(self.states.len() - 1)
            }
        }
    }

    #[inline(always)]
    fn probe(&self, state: &S, hash: u64, identity: impl Identity<S>) -> Probe {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Probe::Vacant(at);
            }
            let untagged = (slot ^ tag(hash, mask)) as usize;
            if untagged <= mask {
                let stored = &self.states[untagged - 1];
                match (identity.split(stored), identity.split(state)) {
                    (Some((old_key, old)), Some((key, new))) if old_key == key && old < new => {
                        return Probe::Vacant(at);
                    }
                    (Some((old_key, _)), Some((key, _))) if old_key == key => {
                        return Probe::Found(untagged - 1);
                    }
                    (None, None) if stored == state => return Probe::Found(untagged - 1),
                    _ => {}
                }
            }
            at = (at + 1) & mask;
        }
    }

    #[inline]
    fn make_room(
        &mut self,
        more: usize,
        identity: impl Identity<S>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let needed = self.states.len() + more;
        if needed > self.slots.len() / 8 * 5 {
            self.rebuild(needed, identity, meter)
        } else {
            Ok(())
        }
    }

    /// Builds a larger index from the list. The old one is freed first, to lower the peak.
    #[cold]
    fn rebuild(
        &mut self,
        needed: usize,
        identity: impl Identity<S>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        // For a small index, spare slots cost less than an early rebuild.
        let least = (4 * self.slots.len()).clamp(512, 1 << 13);
        let size = (needed * 8 / 5 + 8).next_power_of_two().max(least);
        let mask = u32::try_from(size - 1).map_err(|_| Reason::Memory)? as usize;
        self.slots = BudgetedVec::new(meter.account());
        if size >= 1 << 19 {
            // Shards outgrow their indexes together, so none can use what another has freed.
            release_free_memory();
        }
        self.slots = BudgetedVec::filled(size, || 0, meter)?;
        let mut hashes = [0; 4 * LEAD];
        for (number, block) in self.states.chunks(hashes.len()).enumerate() {
            meter.check_step(number)?;
            for (hash, state) in hashes.iter_mut().zip(block) {
                *hash = Self::hash(state, identity);
                prefetch(self.slots.as_ptr().wrapping_add(*hash as usize & mask));
            }
            for (offset, (&hash, state)) in hashes.iter().zip(block).enumerate() {
                if let Probe::Vacant(slot) = self.probe(state, hash, identity) {
                    self.slots[slot] =
                        tag(hash, mask) | (number * hashes.len() + offset + 1) as u32;
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 27) as u32 & !(mask as u32)
}

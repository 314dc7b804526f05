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

use super::{Store, hash_of};
use crate::limits::system::prefetch;
use crate::limits::{Account, Meter};
use crate::{GameState, Puzzle, Reason};

/// How many steps ahead of its use memory is fetched.
const LEAD: usize = 16;
/// How many states are added between two looks at the load and the limits.
const BLOCK: usize = 1024;

/// When a stored state makes a new one needless.
pub(crate) trait Identity<S>: Copy + Sync {
    /// The part of a state that must match, and its strength; `None` if all of it must match.
    fn split(self, state: &S) -> Option<(S, u32)>;
}

/// Only an equal state does.
#[derive(Clone, Copy)]
pub(crate) struct Whole;

impl<S> Identity<S> for Whole {
    #[inline]
    fn split(self, _: &S) -> Option<(S, u32)> {
        None
    }
}

/// So does one that dominates it.
pub(crate) struct Dominance<'r, S: GameState>(pub(crate) &'r S::Rules);

impl<S: GameState> Clone for Dominance<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: GameState> Copy for Dominance<'_, S> {}

impl<S: Puzzle> Identity<S> for Dominance<'_, S> {
    #[inline]
    fn split(self, state: &S) -> Option<(S, u32)> {
        state.dominance(self.0)
    }
}

enum Probe {
    /// The state at this position makes the new one needless.
    Found(usize),
    /// The new state belongs in this slot, which is empty or points to a weaker state.
    Vacant(usize),
}

pub(crate) struct StateSet<S> {
    states: Store<S>,
    slots: Store<u32>,
}

impl<S: GameState> StateSet<S> {
    pub(crate) fn new(account: &Account) -> Self {
        Self { states: Store::new(account), slots: Store::new(account) }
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

    pub(crate) fn position(&self, state: &S) -> Option<usize> {
        if self.slots.is_empty() {
            return None;
        }
        match self.probe(state, hash_of(state), Whole) {
            Probe::Found(position) => Some(position),
            Probe::Vacant(_) => None,
        }
    }

    /// Adds the states that are new, in order, and tells `placed` where each one is.
    #[inline]
    pub(crate) fn insert_all(
        &mut self,
        states: &[S],
        identity: impl Identity<S>,
        meter: &Meter<'_>,
        mut placed: impl FnMut(usize),
    ) -> Result<(), Reason> {
        for block in states.chunks(BLOCK) {
            if block.len() == BLOCK {
                meter.check()?;
            }
            self.make_room(block.len(), identity, meter)?;
            // A pipeline: a state's slot is fetched, later the state in that slot, and then it is
            // looked up, so that waiting for memory overlaps the work on others.
            let (mask, mut hashes) = (self.slots.len() - 1, [0; 4 * LEAD]);
            let lead = LEAD.min(block.len());
            for step in 0..block.len() + 2 * lead {
                if let Some(state) = block.get(step) {
                    let hash = Self::hash(state, identity);
                    prefetch(self.slots.as_ptr().wrapping_add(hash as usize & mask));
                    hashes[step % hashes.len()] = hash;
                }
                self.prefetch_state(hashes[step.wrapping_sub(lead) % hashes.len()]);
                let Some(index) = step.checked_sub(2 * lead) else { continue };
                let (state, hash) = (&block[index], hashes[index % hashes.len()]);
                match self.probe(state, hash, identity) {
                    Probe::Found(position) => placed(position),
                    Probe::Vacant(slot) => {
                        placed(self.states.len());
                        self.states.push(state.clone())?;
                        self.slots[slot] = tag(hash, mask) | self.states.len() as u32;
                    }
                }
            }
        }
        Ok(())
    }

    /// Most states that are here are in their first slot, or the next.
    #[inline(always)]
    fn prefetch_state(&self, hash: u64) {
        let mask = self.slots.len() - 1;
        let untagged = |at: usize| (self.slots[at & mask] ^ tag(hash, mask)) as usize;
        let likely = untagged(hash as usize).min(untagged((hash as usize).wrapping_add(1)));
        let position = std::hint::select_unpredictable(likely <= mask, likely, 1);
        prefetch(self.states.as_ptr().wrapping_add(position).wrapping_sub(1));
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

    /// Builds a larger index from the list. The old one goes first, so they never add up.
    #[cold]
    fn rebuild(
        &mut self,
        needed: usize,
        identity: impl Identity<S>,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let size = (needed * 8 / 5 + 8).next_power_of_two().max(512);
        let mask = u32::try_from(size - 1).map_err(|_| Reason::Memory)? as usize;
        self.slots = Store::new(meter.account());
        self.slots = Store::filled(size, || 0, meter)?;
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

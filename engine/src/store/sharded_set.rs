//! A set of bulky states with their parents, in shards that threads can fill side by side.
//!
//! A state's *place* names its shard and its position there. The set also remembers the order in
//! which states arrived, and that order does not depend on the number of shards.

use super::{BudgetedVec, BulkySet, Identity, Key, Lookup};
use crate::Reason;
use crate::game::Codec;
use crate::limits::{Meter, WorkerPool};
use std::borrow::Cow;
use std::hash::Hash;

/// A number that is the place of no state.
pub(crate) const NOWHERE: u32 = u32::MAX;

// Each thread writes to its own shard, so no two may share a cache line.
#[repr(align(128))]
struct Shard<S> {
    set: BulkySet<S>,
    /// The place of each state's parent. Once another set has absorbed the shard, it is the place
    /// that the state got there, or [`NOWHERE`].
    links: BudgetedVec<u32>,
}

#[repr(align(128))]
pub(crate) struct ShardedSet<S> {
    shards: Vec<Shard<S>>,
    shard_bits: u32,
    /// The places in the order of arrival. With one shard they ascend, and are not listed.
    order: BudgetedVec<u32>,
    key: Key,
}

impl<S: Clone + Eq + Hash + Send> ShardedSet<S> {
    /// An empty set. The number of `shards` must be a power of two.
    pub(crate) fn new(shards: usize, codec: Option<Codec<S>>, meter: &Meter<'_>) -> Self {
        let account = meter.account();
        let shard =
            || Shard { set: BulkySet::new(codec, account), links: BudgetedVec::new(account) };
        Self {
            shards: std::iter::repeat_with(shard).take(shards).collect(),
            shard_bits: shards.ilog2(),
            order: BudgetedVec::new(account),
            key: Key::default(),
        }
    }

    pub(crate) fn shards(&self) -> usize {
        self.shards.len()
    }

    pub(crate) fn len(&self) -> usize {
        if self.shard_bits == 0 { self.shards[0].set.len() } else { self.order.len() }
    }

    /// The place of the state that arrived after `count` others.
    #[inline]
    pub(crate) fn place(&self, count: usize) -> u32 {
        if self.shard_bits == 0 { count as u32 } else { self.order[count] }
    }

    #[inline]
    fn at(&self, place: u32) -> (&Shard<S>, usize) {
        (
            &self.shards[place as usize & (self.shards.len() - 1)],
            (place >> self.shard_bits) as usize,
        )
    }

    #[inline]
    pub(crate) fn get(&self, place: u32) -> Result<Cow<'_, S>, Reason> {
        let (shard, position) = self.at(place);
        shard.set.get(position)
    }

    /// The bytes of a state, if states are packed.
    pub(crate) fn bytes(&self, place: u32) -> Option<&[u8]> {
        let (shard, position) = self.at(place);
        shard.set.bytes(position)
    }

    pub(crate) fn parent(&self, place: u32) -> u32 {
        let (shard, position) = self.at(place);
        shard.links[position]
    }

    /// The place of `state`, or of one that dominates it.
    pub(crate) fn find(&self, state: &S, identity: impl Identity<S>) -> Option<u32> {
        let key = &mut Key::default();
        self.shards[0].set.fill_key(state, identity, key).ok()?;
        let shard = key.shard(self.shards.len());
        match self.shards[shard].set.look_up_key(state, identity, key) {
            Ok(Lookup::Found(position)) => place_at(shard, position, self.shard_bits).ok(),
            _ => None,
        }
    }

    /// Adds `state` and returns it, unless this set or the `known` one has it or a better one.
    #[inline]
    pub(crate) fn add(
        &mut self,
        (state, parent): (S, u32),
        known: Option<&Self>,
        identity: impl Identity<S>,
        meter: &Meter<'_>,
    ) -> Result<Option<Cow<'_, S>>, Reason> {
        let Self { shards, shard_bits, order, key } = self;
        shards[0].set.fill_key(&state, identity, key)?;
        let shard = key.shard(shards.len());
        if let Some(known) = known
            && let Lookup::Found(_) = known.shards[shard].set.look_up_key(&state, identity, key)?
        {
            return Ok(None);
        }
        let Shard { set, links } = &mut shards[shard];
        let Lookup::New { weaker } = set.look_up_key(&state, identity, key)? else {
            return Ok(None);
        };
        if *shard_bits > 0 {
            order.push(place_at(shard, set.len(), *shard_bits)?)?;
        }
        links.push(parent)?;
        set.add(state, key, weaker, meter).map(Some)
    }

    /// Moves the new states of `others` here, as if each were added in turn, and empties those sets.
    /// All sets must have the same number of shards. Each thread fills some of them.
    pub(crate) fn absorb(
        &mut self,
        others: &mut [Self],
        identity: impl Identity<S>,
        pool: &WorkerPool,
        meter: &Meter<'_>,
    ) -> Result<(), Reason> {
        let bits = self.shard_bits;
        let mut columns: Vec<_> = self.shards.iter_mut().map(|own| (own, Vec::new())).collect();
        for other in &mut *others {
            columns
                .iter_mut()
                .zip(&mut other.shards)
                .for_each(|(column, part)| column.1.push(part));
        }
        pool.each(true, &mut columns, &|shard, (own, parts)| {
            parts.iter_mut().try_for_each(|Shard { set, links }| {
                own.set.absorb(set, identity, meter, &mut |position, is_new| {
                    let parent = std::mem::replace(&mut links[position], NOWHERE);
                    if is_new {
                        links[position] = place_at(shard, own.links.len(), bits)?;
                        own.links.push(parent)?;
                    }
                    Ok(())
                })
            })
        })?;
        drop(columns);
        pool.each(true, others, &|_, other| {
            for count in 0..other.order.len() {
                other.order[count] = other.parent(other.order[count]);
            }
            other.order.retain(|&place| place != NOWHERE);
            other.shards.iter_mut().for_each(|shard| shard.links.clear());
            Ok(())
        })?;
        others.iter_mut().try_for_each(|other| {
            self.order.extend_from_slice(&other.order).map(|()| other.order.clear())
        })
    }

    pub(crate) fn clear(&mut self) {
        self.order.clear();
        for Shard { set, links } in &mut self.shards {
            set.clear();
            links.clear();
        }
    }
}

#[inline]
fn place_at(shard: usize, position: usize, shard_bits: u32) -> Result<u32, Reason> {
    let place = (position as u64) << shard_bits | shard as u64;
    u32::try_from(place).ok().filter(|&place| place != NOWHERE).ok_or(Reason::Memory)
}

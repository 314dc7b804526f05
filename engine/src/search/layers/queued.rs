//! Layers of bulky states, whole or packed, in the order of their arrival.
//!
//! Such states cost most where they are made and freed, so a child that is known is dropped at once,
//! while its memory is still in the cache. A wide layer is expanded in rounds. First each thread
//! gathers the new children of some parents in a small set, and then each moves some shards of those
//! sets into the visited set. The order of the states is the same on any number of threads.

use super::{Chain, FindGoal, Indexed, Layers, Pruning, Resident};
use crate::game::{Expansion, Game, Packer};
use crate::limits::{Meter, WorkerPool};
use crate::persist::disk::{Age, LayerWriter};
use crate::store::{NOWHERE, ShardedSet};
use crate::{GameState, Reason, Stop};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// How many parents a thread takes at a time.
const SHARE: usize = 128;
const SHARES_A_THREAD: usize = 32;
const SHARDS_A_THREAD: usize = 2;
const MOST_SHARDS: usize = 64;

/// What the threads of a sweep share.
struct Expander<'a, S: GameState, I> {
    game: Game<'a, S>,
    identity: I,
    meter: &'a Meter<'a>,
    /// The depth of the current layer.
    depth: u64,
}

pub(crate) struct QueuedLayers<'a, S: GameState, I> {
    expander: Expander<'a, S, I>,
    pool: WorkerPool,
    pub(crate) visited: ShardedSet<S>,
    /// The states of the current layer that are not expanded yet, by their order of arrival.
    waiting: Range<usize>,
    /// For each share of a round, the children that are new.
    pub(crate) shares: Vec<ShardedSet<S>>,
    /// The first share of the round that ends in a goal, and that goal.
    goal: Mutex<Option<(usize, S)>>,
}

impl<S: GameState, I: Pruning<S>> Expander<'_, S, I> {
    /// Adds a state with its parent to `set`, unless that or `known` has it. Returns it if it is
    /// new and a goal.
    #[inline]
    fn offer(
        &self,
        child: (S, u32),
        known: Option<&ShardedSet<S>>,
        set: &mut ShardedSet<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        let added = set.add(child, known, self.identity, self.meter)?;
        Ok(added
            .filter(|state| find_goal(std::slice::from_ref(state)).is_some())
            .map(Cow::into_owned))
    }

    /// Adds the children of `parents` to `set`, up to a goal, which it returns. The parents are in
    /// `known`, or else in `set` itself.
    fn expand(
        &self,
        parents: Range<usize>,
        known: Option<&ShardedSet<S>>,
        set: &mut ShardedSet<S>,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        let (mut counter, mut expansion) = (self.meter.node_counter(), Expansion::default());
        for count in parents {
            counter.tick()?;
            let parent = known.unwrap_or(set).place(count);
            let stored = known.unwrap_or(set).get(parent)?;
            let mut successors = expansion.candidates(self.game, &stored);
            let unpacked = if let Cow::Owned(state) = stored { Some(state) } else { None };
            for index in 0..successors.moves.len() {
                self.meter.check_move(index)?;
                // The set may grow between two children, so a parent in it is borrowed anew for each.
                let child = match &unpacked {
                    Some(state) => successors.play(state, index),
                    None => successors.play(&*known.unwrap_or(set).get(parent)?, index),
                };
                let child = self.game.canonical(child);
                if self.identity.keeps(&child, self.depth + 1)
                    && let Some(goal) = self.offer((child, parent), known, set, find_goal)?
                {
                    return Ok(Some(goal));
                }
            }
        }
        Ok(None)
    }
}

impl<'a, S: GameState, I: Pruning<S>> QueuedLayers<'a, S, I> {
    pub(crate) fn new(game: Game<'a, S>, identity: I, meter: &'a Meter<'a>) -> Self {
        let shards = match meter.threads() {
            1 => 1,
            threads => (SHARDS_A_THREAD * threads).min(MOST_SHARDS).next_power_of_two(),
        };
        Self::with_shards(shards, game, identity, meter)
    }

    /// A sweep whose visited set has this many `shards`. With one, a state's place is the number of
    /// states before it.
    pub(crate) fn with_shards(
        shards: usize,
        game: Game<'a, S>,
        identity: I,
        meter: &'a Meter<'a>,
    ) -> Self {
        Self {
            expander: Expander { game, identity, meter, depth: 0 },
            pool: WorkerPool::new(meter),
            visited: ShardedSet::new(shards, game.codec(), meter),
            waiting: 0..0,
            shares: Vec::new(),
            goal: Mutex::new(None),
        }
    }

    pub(crate) fn next_layer(&mut self) {
        self.waiting = self.waiting.end..self.visited.len();
        self.expander.depth += 1;
    }

    /// Expands a round of parents into the shares, on all threads, and returns those parents.
    pub(crate) fn expand_round(
        &mut self,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Range<usize>, Reason> {
        let Self { expander, pool, visited, waiting, shares, goal } = self;
        let goal = &*goal;
        let count = waiting.len().div_ceil(SHARE).min(SHARES_A_THREAD * pool.size());
        let new = || ShardedSet::new(visited.shards(), expander.game.codec(), expander.meter);
        shares.resize_with(count.max(shares.len()), new);
        let round = waiting.start..waiting.end.min(waiting.start + SHARE * count);
        waiting.start = round.end;
        pool.each(count > 1, &mut shares[..count], &|number, share| {
            let first = round.start + number * SHARE;
            let parents = first..round.end.min(first + SHARE);
            if let Some(found) = expander.expand(parents, Some(visited), share, find_goal)? {
                let mut goal = goal.lock().unwrap_or_else(PoisonError::into_inner);
                if goal.as_ref().is_none_or(|&(earlier, _)| number < earlier) {
                    *goal = Some((number, found));
                }
            }
            Ok(())
        })?;
        Ok(round)
    }

    /// Moves the shares into the visited set, up to the first that ends in a goal, and returns that.
    fn absorb_round(&mut self) -> Result<Option<S>, Reason> {
        let Expander { identity, meter, .. } = self.expander;
        let goal = self.goal.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((last, _)) = goal {
            self.shares[last + 1..].iter_mut().for_each(ShardedSet::clear);
        }
        self.visited.absorb(&mut self.shares, identity, &self.pool, meter)?;
        Ok(goal.map(|(_, goal)| goal))
    }

    /// Adds a state that no parent here has made. Returns it if it is new and a goal.
    pub(crate) fn add(
        &mut self,
        state: S,
        find_goal: &FindGoal<'_, S>,
    ) -> Result<Option<S>, Reason> {
        self.expander.offer((state, NOWHERE), None, &mut self.visited, find_goal)
    }

    /// The place of `state`, or of one that dominates it.
    pub(crate) fn place_of(&self, state: &S) -> Option<u32> {
        self.visited.find(state, self.expander.identity)
    }
}

impl<S: GameState, I: Pruning<S>> Layers<S> for QueuedLayers<'_, S, I> {
    fn width(&self) -> u64 {
        self.waiting.len() as u64
    }

    fn advance(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<Chain<S>>, Stop> {
        let goal = self.advance_to_goal(find_goal)?;
        Ok(goal.map(|goal| self.chain_to(goal)).transpose()?)
    }
}

impl<S: GameState, I: Pruning<S>> Resident<S> for QueuedLayers<'_, S, I> {
    fn admit(&mut self, states: &mut Vec<S>, age: Age) -> Result<(), Reason> {
        for state in states.drain(..) {
            self.add(state, &|_| None)?;
        }
        let len = self.visited.len();
        self.waiting = if age == Age::Old { len } else { self.waiting.start }..len;
        Ok(())
    }

    fn begin_at(&mut self, depth: u64) -> Result<(), Reason> {
        self.expander.depth = depth;
        Ok(())
    }

    fn export(
        &self,
        packer: &Packer<'_, S>,
        writer: &mut LayerWriter<'_, '_>,
    ) -> Result<(), Reason> {
        let mut bytes = Vec::new();
        for place in self.waiting.clone().map(|count| self.visited.place(count)) {
            match self.visited.bytes(place) {
                Some(packed) if !packer.is_ranks() => writer.push(packed)?,
                _ => {
                    bytes.clear();
                    packer.pack(&*self.visited.get(place)?, &mut bytes)?;
                    writer.push(&bytes)?;
                }
            }
        }
        Ok(())
    }
}

impl<S: GameState, I: Pruning<S>> Indexed<S> for QueuedLayers<'_, S, I> {
    fn contains(&self, state: &S) -> bool {
        self.place_of(state).is_some()
    }

    fn advance_to_goal(&mut self, find_goal: &FindGoal<'_, S>) -> Result<Option<S>, Reason> {
        while !self.waiting.is_empty() {
            let goal = if self.pool.size() == 1 || self.waiting.len() < 4 * SHARE {
                let parents = self.waiting.clone();
                self.waiting.start = parents.end;
                self.expander.expand(parents, None, &mut self.visited, find_goal)?
            } else {
                self.expand_round(find_goal)?;
                self.absorb_round()?
            };
            if goal.is_some() {
                return Ok(goal);
            }
        }
        self.next_layer();
        Ok(None)
    }

    fn chain_to(&self, last: S) -> Result<Chain<S>, Reason> {
        let mut place = self.place_of(&last).ok_or(Reason::UnsoundHook)?;
        let mut chain = Vec::new();
        while place != NOWHERE {
            self.expander.meter.check_step(chain.len())?;
            chain.push(self.visited.get(place)?.into_owned());
            place = self.visited.parent(place);
        }
        chain.reverse();
        Ok(chain)
    }
}
